"""openapi.yaml is current, its examples work, the service keeps to it, and a client generated from it can call."""

import importlib
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
from pytest import approx

from benchmarks.harness import ROOT
from kappa_service.results.codes import ErrorCode, WarningCode
from kappa_service.service.openapi import spec_text
from tests.conftest import SPEC

TOOLS = Path(sys.executable).parent
JSON_BODIES = {
    path.removeprefix("/v1/"): body
    for path, item in SPEC["paths"].items()
    if "post" in item and (body := item["post"]["requestBody"]["content"].get("application/json"))
}


def test_the_committed_spec_is_current():
    assert (ROOT / "openapi.yaml").read_text() == spec_text(), "run `make spec`"


@pytest.mark.parametrize("endpoint", JSON_BODIES)
def test_every_example_works(api, endpoint):
    answer = api.answer(endpoint, JSON_BODIES[endpoint]["example"])
    assert all(result["status"] == 200 for result in answer.get("results", []))


def test_schemathesis_finds_no_failure(live, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = [
        "--checks",
        checks,
        "--phases",
        "examples,fuzzing",
        "--max-examples",
        "10",
        "--seed",
        "1",
        "--suppress-health-check",
        "all",
    ]
    run = subprocess.run(
        [TOOLS / "schemathesis", "run", f"{live.url}/openapi.yaml", *options],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    """Imports a module of the Python client."""
    folder = tmp_path_factory.mktemp("client")
    (folder / "config.yaml").write_text("post_hooks: []")
    options = ["--path", ROOT / "openapi.yaml", "--meta", "none", "--output-path", folder / "generated"]
    options += ["--config", folder / "config.yaml", "--fail-on-warning"]
    run = subprocess.run([TOOLS / "openapi-python-client", "generate", *options], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield lambda name="": importlib.import_module(f"generated{name}")


def test_a_generated_client_calls_the_service(live, generated):
    models, cohen, report, batch = map(
        generated, (".models", ".api.estimators.cohen", ".api.analyses.report", ".api.analyses.batch")
    )
    study = models.StudyRequest(levels=["yes", "no"], table=[[60, 10], [15, 15]], scale=models.Scale.NOMINAL)
    records = [models.RatingRecord(subject, rater, label=subject) for subject in "ab" for rater in ("ann", "bo")]
    requests = [
        models.StudyRequestInBatch(models.StudyRequestInBatchEndpoint.COHEN, study),
        models.SubjectsRequestInBatch(
            models.SubjectsRequestInBatchEndpoint.SUBJECTS, models.SubjectsRequest(records=records)
        ),
        models.IccRequestInBatch(models.IccRequestInBatchEndpoint.ICC, models.IccRequest()),
    ]

    with generated().Client(live.url) as client:
        answer = cohen.sync(client=client, body=study)
        whole = report.sync(client=client, body=models.ReportRequest(levels=["a", "b"], records=records))
        first, second, refused = batch.sync(client=client, body=models.BatchRequest(requests)).results

    assert (answer.kappa, answer.bootstrap_ci.method) == (approx(0.375), "smoothed")
    assert whole.primary.kappa == 1
    assert (first.body.headlines[0].value, second.body.subjects[0].agreement) == (approx(0.375), 1)
    assert refused.body.errors[0].code == models.ErrorCode.REQUIRED


def test_a_generated_client_takes_a_code_that_is_newer_than_itself(generated):
    models = generated(".models")

    assert models.Notice.from_dict({"code": "newer", "message": ""}).code == "newer"
    assert models.ProblemEntry.from_dict({"pointer": "", "code": "newer", "message": ""}).code == "newer"


def test_a_generated_client_has_one_class_for_a_record_and_one_for_the_scale(generated):
    names = generated(".models").__all__

    assert [name for name in names if "RecordsItem" in name or "RecordsType" in name] == []
    assert [name for name in names if name.endswith("Scale")] == ["IccRequestScale", "Scale"]


def test_the_enums_hold_every_code_in_the_source_and_in_the_manual():
    """A code that is chosen at run time escapes the search, but every answer in these tests is checked on the spec."""
    source = "".join(
        path.read_text() for folder in ("kappa_service", "schemas", "service") for path in (ROOT / folder).rglob("*.py")
    )
    warnings, _, errors = (ROOT / "docs/warnings.md").read_text().partition("## Errors")
    error_cells = "".join(re.findall(r"^\| \d[^|]*\|([^|]*)", errors, re.MULTILINE))

    assert set(get_args(WarningCode)) == set(re.findall(r"^\| `(\w+)` \|", warnings, re.MULTILINE))
    assert set(get_args(ErrorCode)) == set(re.findall(r"`(\w+)`", error_cells))
    assert set(get_args(ErrorCode)) >= set(re.findall(r'(?:Problem|refusal)\(\s*[^,]+,\s*"(\w+)",', source))
