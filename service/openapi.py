"""`openapi.yaml`, generated from the schemas. `make spec` writes it."""

import copy
import sys
from collections import defaultdict
from typing import Any

import msgspec
import yaml
from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin
from marshmallow import fields

from kappa_service import __version__
from kappa_service.dispatch.analysis import JSON, Analysis
from kappa_service.dispatch.catalogue import ANALYSES, IN_A_BATCH
from kappa_service.results.estimate import Estimate
from kappa_service.results.preferences import Preferences
from kappa_service.results.problems import ProblemDocument
from kappa_service.results.regions import Regions
from kappa_service.results.report import Report
from kappa_service.schemas import requests
from kappa_service.schemas.batch import BatchItem
from kappa_service.schemas.fields import Part
from kappa_service.schemas.file_options import FileOptions
from kappa_service.schemas.subjects import QuestionRequest
from kappa_service.service.errors import PROBLEM
from kappa_service.service.result_schemas import JsonSchema, ResultSchemas, reference
from kappa_service.service.shared_shapes import share_shapes

_ABOUT = (
    "How well do raters agree? Send ratings or a table with an explicit list of levels, and get kappa with both "
    "standard errors, a bootstrap interval and warnings. Nothing is stored, and the same request always gets the same "
    "answer. A field set to null counts as left out."
)
_FAILURES = {
    "400": "The body is not JSON.",
    "401": "The server wants an API key.",
    "413": "The body is too large.",
    "422": "The request cannot be answered; `errors` says where and why.",
    "503": "Too many large requests are waiting.",
}
_REQUEST_ID = {
    "name": "X-Request-ID",
    "description": (
        "Logged and echoed, if it is up to 64 letters, digits, dots, dashes and underscores. Else one is made."
    ),
    "schema": {"type": "string"},
}
_FILE = {"type": "string", "format": "binary"}
_CONFIG = _FILE | {"description": "A Label Studio labelling config, which supplies levels and scales."}


def _form(options: str, **files: str) -> JsonSchema:
    """The form at /docs starts from `options`."""
    about = "JSON: the endpoint's request without its data, and any fields of FileOptions."
    parts: JsonSchema = {name: _FILE | {"description": description} for name, description in files.items()}
    parts |= {"options": {"type": "string", "description": about, "examples": [options]}, "config": _CONFIG}
    required: JsonSchema = {"required": ["file"]} if len(files) == 1 else {}
    return {"type": "object", "properties": parts} | required


def _file(columns: str) -> str:
    return f"A tool's export, or a sheet with columns such as {columns}. For several, send a zip or repeat this part."


_YES_NO = '{"levels": ["yes", "no"]}'
_FORMS = {
    "Upload": _form(_YES_NO, file=_file("item, ann, bo")),
    "UploadWithoutLevels": _form("{}", file=_file("item, ann, bo")),
    "JudgesUpload": _form('{"levels": ["yes", "no"], "candidates": ["model"]}', file=_file("item, ann, bo, model")),
    "PreferencesUpload": _form("{}", file=_file("question, judge, model_a, model_b, winner")),
    "PilotUpload": _form('{"levels": ["yes", "no"], "half_width": 0.1}', file=_file("item, ann, bo")),
    "RetestUpload": _form(_YES_NO, file=_file("item, rater, round, label")),
    "RegionsUpload": _form('{"levels": ["PER", "LOC"]}', file=_file("document, rater, label, start, end")),
    "ComparedUploads": _form(
        _YES_NO,
        a="The ratings of one side.",
        b="The ratings of the other.",
        file="In place of `a` and `b`: one file, whose sides the options tell apart.",
    ),
}


def _own_fields(converter: Any, field: fields.Field[Any], ret: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Refer to the schemas of nested parts; and leave defaults to the server, since some depend on other fields."""
    if "default" in ret:
        ret["description"] += f" Default: {msgspec.json.encode(ret.pop('default')).decode()}."
    if not isinstance(field, Part):
        return {}
    part = converter.resolve_nested_schema(field.schema)
    return {"oneOf": [{"type": "boolean"}, part]} if isinstance(field, requests.Bootstrap) else part


def _operation(name: str, about: Analysis[Any, Any], results: ResultSchemas) -> dict[str, Any]:
    bodies: dict[str, Any] = {}
    if about.request:
        bodies[JSON] = {"schema": about.request, "example": copy.deepcopy(about.example)}
    bodies["multipart/form-data"] = {"schema": reference(about.upload)}
    answer = results.of_answer(about.result)
    if about.result is Report:  # A file's question may be one of regions, or of preferences.
        answer = {"anyOf": [answer, results.of_answer(Regions), results.of_answer(Preferences)]}
    # Generators join all of a response's media types into one type, so any but JSON would make the answer a string too.
    others = ", ".join(f"`{kind}`" for kind in about.media_types)
    description = "The answer." + f" With an `Accept` header it also comes as {others}." * bool(others)
    return {
        "operationId": name.replace("-", "_"),
        "tags": ["estimators" if about.result is Estimate else "analyses"],
        "summary": about.summary,
        "description": about.description,
        "parameters": ["RequestId"],
        "requestBody": {"required": True, "content": bodies},
        "responses": {"200": {"description": description, "content": {JSON: {"schema": answer}}}}
        | {status: f"Problem{status}" for status in _FAILURES},
    }


def _batch_schemas() -> dict[str, JsonSchema]:
    """Give a batch's requests and results a form for each type of body, which `endpoint` and `status` tell apart."""
    by_request: defaultdict[str, list[str]] = defaultdict(list)
    by_answer: defaultdict[str, list[str]] = defaultdict(list)
    for name, about in IN_A_BATCH.items():
        by_request[type(about.request).__name__] += [name, f"/v1/{name}"]
        by_answer[about.result.__name__].append(name)

    def form(body: str, **keys: JsonSchema) -> JsonSchema:
        properties = {"id": dict(BatchItem().fields["id"].metadata), **keys, "body": reference(body)}
        required = [key for key in properties if key != "id" or "status" in keys]
        return {"type": "object", "properties": properties, "required": required}

    items = {body: form(body, endpoint={"type": "string", "enum": names}) for body, names in by_request.items()}
    results = {
        body: form(body, status={"type": "integer", "const": 200}, endpoint={"type": "string", "enum": names})
        for body, names in by_answer.items()
    }
    results["ProblemDocument"] = form("ProblemDocument", status={"type": "integer", "enum": list(map(int, _FAILURES))})
    unions = {"BatchItem": items, "BatchResult": results}
    schemas = {name: {"oneOf": [reference(f"{body}InBatch") for body in own]} for name, own in unions.items()}
    return schemas | {f"{body}InBatch": schema for body, schema in (items | results).items()}


def _plain(name: str, summary: str, media_type: str, kind: str) -> dict[str, Any]:
    answer = {"description": "The answer.", "content": {media_type: {"schema": {"type": kind}}}}
    return {"get": {"operationId": name, "tags": ["operation"], "summary": summary, "responses": {"200": answer}}}


def spec_text() -> str:
    plugin = MarshmallowPlugin()
    spec = APISpec(
        "kappa-service", __version__, "3.1.0", [plugin], info={"description": _ABOUT}, security=[{}, {"apiKey": []}]
    )
    plugin.converter.add_attribute_function(_own_fields)  # type: ignore[union-attr]
    spec.components.security_scheme(
        "apiKey", {"type": "http", "scheme": "bearer", "description": "Only where the server sets keys."}
    )
    spec.components.parameter("RequestId", "header", dict(_REQUEST_ID))
    for name, form in _FORMS.items():
        spec.components.schema(name, form)
    for schema in (FileOptions, QuestionRequest):
        spec.components.schema(schema.__name__, schema=schema)
    results = ResultSchemas({about.result for about in ANALYSES.values()})
    results.components |= _batch_schemas()
    for status, description in _FAILURES.items():
        content = {PROBLEM: {"schema": results.of(ProblemDocument)}}
        spec.components.response(f"Problem{status}", {"description": description, "content": content})
    for name, about in ANALYSES.items():
        spec.path(f"/v1/{name}", operations={"post": _operation(name, about, results)})
    for name, result in sorted(results.components.items()):
        spec.components.schema(name, result)
    spec.path("/healthz", operations=_plain("health", "Is the server up?", JSON, "object"))
    spec.path("/metrics", operations=_plain("metrics", "Prometheus metrics", "text/plain", "string"))
    # The round trip through JSON undoes shared objects, which YAML would write as aliases.
    document = msgspec.json.decode(msgspec.json.encode(spec.to_dict()))
    share_shapes(document["components"]["schemas"])
    document = {key: document[key] for key in ("openapi", "info", "security", "paths", "components")}
    return yaml.safe_dump(document, sort_keys=False, width=120, default_flow_style=None)


if __name__ == "__main__":
    sys.stdout.write(spec_text())
