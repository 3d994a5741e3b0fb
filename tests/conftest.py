import io
import json
import os
import shutil
from functools import cache

import jsonschema_rs
import pytest
import yaml
from hypothesis import HealthCheck, settings

from benchmarks import harness
from kappa_service.dispatch.catalogue import ANALYSES
from kappa_service.service.app import App
from kappa_service.service.openapi import spec_text
from kappa_service.service.settings import Access, JobLimits

SPEC = yaml.safe_load(spec_text())

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", deadline=None, max_examples=5000, suppress_health_check=list(HealthCheck))
settings.load_profile("quick")


def _no_constants(name):
    raise AssertionError(f"{name} is not JSON")


class Api:
    """The application in-process. `api.cohen(...)` is the answer, which must be a 200."""

    def __init__(self):
        self.client = App(Access(), JobLimits()).test_client()
        for name in ANALYSES:
            setattr(self, name.replace("-", "_"), lambda name=name, **body: self.answer(name, body))

    def send(self, endpoint, body, **options):
        return self.client.post(f"/v1/{endpoint}", data=json.dumps(body), **options)

    def send_file(self, endpoint, content, options=None, headers=None, **parts):
        """`content` is a file's text or bytes, or several by name."""
        files = content if isinstance(content, dict) else {"ratings.csv": content}
        form = {name: _file("part", value) for name, value in parts.items()}
        form |= {"file": [_file(name, value) for name, value in files.items()], "options": json.dumps(options or {})}
        return self.client.post(f"/v1/{endpoint}", data=form, headers=headers, content_type="multipart/form-data")

    def answer(self, endpoint, body):
        return _checked(self.send(endpoint, body), 200, endpoint)

    def upload(self, endpoint, content, **options):
        return _checked(self.send_file(endpoint, content, options), 200, endpoint)

    def errors(self, endpoint, body, status=422):
        return _checked(self.send(endpoint, body), status)["errors"]

    def upload_error(self, endpoint, content, status=422, **options):
        return _checked(self.send_file(endpoint, content, options), status)["errors"][0]


def _file(name, content):
    return io.BytesIO(content.encode() if isinstance(content, str) else content), name


@cache
def _validator(endpoint):
    schema = {"$ref": "#/components/schemas/ProblemDocument"}
    if endpoint:
        schema = SPEC["paths"][f"/v1/{endpoint}"]["post"]["responses"]["200"]["content"]["application/json"]["schema"]
    return jsonschema_rs.Draft202012Validator(schema | {"components": SPEC["components"]})


def on_schema(response, endpoint):
    """The response's document, which must be strict JSON of the shape that the spec gives."""
    is_answer = response.status_code == 200
    assert response.status_code < 500, response.text
    assert response.mimetype == ("application/json" if is_answer else "application/problem+json")
    document = json.loads(response.text, parse_constant=_no_constants)
    _validator(endpoint if is_answer else None).validate(document)
    return document


def _checked(response, status, endpoint=None):
    assert response.status_code == status, response.text
    return on_schema(response, endpoint)


def codes(answer):
    return [warning["code"] for warning in answer["warnings"]]


@pytest.fixture(scope="session")
def api():
    return Api()


@pytest.fixture(scope="session")
def live():
    with harness.service(workers=2) as server:
        yield server


def program(*names):
    """The path of an outside program. Without it the test skips, unless REQUIRE_TOOLS is set."""
    found = next(
        filter(None, (shutil.which(name) or shutil.which(name, path="/usr/sbin") for name in names if name)), None
    )
    if not found:
        (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(
            f"needs {names[-1]}: on Debian, apt-get install chromium nginx nodejs"
        )
    return found
