"""The request for each subject's agreement."""

from typing import Any

from marshmallow import fields, missing

from kappa_service.limits import check_limit
from kappa_service.problems import pointer_to, refuse_any
from kappa_service.schemas.bulk import RecordsField
from kappa_service.schemas.fields import Between, Strict, invalid, load
from kappa_service.schemas.preferences import VoteRecordsField
from kappa_service.schemas.region_records import RegionRecordsField
from kappa_service.schemas.regions import RegionLevels, RegionsRequest
from kappa_service.schemas.requests import StudyRequest
from kappa_service.study.options import Fields
from kappa_service.study.region_records import RegionRecords
from kappa_service.study.votes import VoteRecords

_OF_LABELS, _OF_REGIONS, _OF_VOTES = RecordsField(""), RegionRecordsField(""), VoteRecordsField("")
_REGION_FIELDS = RegionsRequest().fields


class AnyRecords(Strict):
    """Records of labels, of regions or of votes. The keys of the first say which."""

    def __init__(self, description: str) -> None:
        lists = [{"type": "array", "items": each.metadata["items"]} for each in (_OF_LABELS, _OF_REGIONS, _OF_VOTES)]
        super().__init__(description, {"anyOf": lists})

    def read(self, value: Any) -> Any:
        keys = value[0] if type(value) is list and value and type(value[0]) is dict else {}
        if isinstance(value, RegionRecords) or "regions" in keys:
            return _OF_REGIONS.read(value)
        if isinstance(value, VoteRecords) or ("label" not in keys and ("choice" in keys or "ranking" in keys)):
            return _OF_VOTES.read(value)
        return _OF_LABELS.read(value)


class QuestionRequest(StudyRequest):
    records = AnyRecords("One rating each; or as `regions` or `preferences` takes them.")  # type: ignore[assignment]
    levels = RegionLevels("Every level in the scale's order. Needed only for an order, and for `counts`.")
    tolerance = Between(
        "Two scores agree if they differ by this or less. On an ordinal scale it counts steps.", 0, 1e18
    )
    documents, kind, overlap, radius = (_REGION_FIELDS[name] for name in ("documents", "kind", "overlap", "radius"))

    class Meta:
        exclude = (
            "table",
            "frequencies",
            "missing_rule",
            "confidence",
            "bootstrap",
            "raters_are",
            "benchmark",
            "null_kappa",
        )

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        """Leave the defaults to `Options`, since each kind of rating refuses any option of the others that it finds."""
        field_obj.load_default = missing


class Questions(Strict):
    schema = QuestionRequest()

    def read(self, value: Any) -> dict[str, Fields]:
        if type(value) is not dict or not value:
            invalid('a request for each question, such as {"tone": {"ratings": [["kind", "rude"]]}}', value)
        check_limit("batch", len(value), "questions", "Send fewer at a time.")
        loaded = {name: load(self.schema, request) for name, request in value.items()}
        refuse_any(problem.under(pointer_to(name)) for name, (_, problems) in loaded.items() for problem in problems)
        return {name: own for name, (own, _) in loaded.items()}


class SubjectsRequest(QuestionRequest):
    questions = Questions(
        "By name, each question's data and options. The fields beside `questions` hold for all of them. With a file: "
        "each question's own options, or false to leave it out.",
        {"type": "object", "additionalProperties": {"$ref": "#/components/schemas/QuestionRequest"}},
    )
