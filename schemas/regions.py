"""The request for agreement on regions."""

from typing import Any

from marshmallow import Schema

from kappa_service.problems import Problem, pointer_to, refuse_any, show
from kappa_service.schemas.bulk import DistinctNames
from kappa_service.schemas.fields import Between, Keyword, Labels, Levels, Merge, Name, Strict, Whole, invalid
from kappa_service.schemas.region_records import RegionRecordsField
from kappa_service.schemas.requests import Bootstrap, confidence_field
from kappa_service.study.values import is_number

_SIZES = ("length", "width", "height")


class RegionLevels(Levels):
    """One level is enough, since raters can still differ on where it lies."""

    def read(self, value: Any) -> Any:
        if not Labels.read(self, value):
            invalid("one or more levels", value)
        return value if len(value) == 1 else super().read(value)


class Documents(Strict):
    def __init__(self, description: str) -> None:
        keys = {"text": {"type": "string"}} | {size: {"type": "number", "minimum": 0} for size in _SIZES}
        document = {"type": "object", "properties": keys, "additionalProperties": False}
        super().__init__(description, {"type": "object", "additionalProperties": document}, load_default=dict)

    def read(self, value: Any) -> Any:
        if type(value) is not dict:
            invalid('an object such as {"d1": {"text": "Mira flew home."}}', value)
        refuse_any(
            Problem(pointer_to(name), "invalid", fault)
            for name, document in value.items()
            if (fault := self._fault(document))
        )
        return {str(name): document for name, document in value.items()}

    @staticmethod
    def _fault(document: Any) -> str | None:
        if type(document) is not dict:
            return f"Expected an object with `text` or `length`, not {show(document)}."
        for key, value in document.items():
            if key != "text" and key not in _SIZES:
                return f"{show(key)} is not a field here; a document has `text`, `length`, or `width` and `height`."
            if value is not None and not (type(value) is str if key == "text" else is_number(value) and value >= 0):
                return f"`{key}` is {'a string' if key == 'text' else 'a number of 0 or more'}, not {show(value)}."
        text, length = document.get("text"), document.get("length")
        if text is not None and length not in (None, len(text)):
            return f"The text has {len(text):,} code points, but `length` is {show(length)}."
        return None


class RegionsRequest(Schema):
    levels = RegionLevels("Every label that a region may have. One is enough.", required=True)
    records = RegionRecordsField(
        "One for each subject that a rater saw. `regions: []` is seen, with nothing marked; no record is not seen."
    )
    documents = Documents("By subject: its `text` or its `length`; or an image's `width` and `height`.")
    kind = Keyword(
        "What the regions lie in. Default: `text` for spans with whole-number bounds, and `time` for other spans.",
        ("text", "time", "image"),
    )
    overlap = Between("The least IoU of a match: 1 for exact, 0 for any overlap.", 0, 1, load_default=0.5)
    radius = Between("For points: how far apart two may be, in their own units, and still match.", 0, 1e13)
    raters = DistinctNames("Picks and orders the raters. Default: all, by id.")
    gold = Name("The rater whose regions are taken as true. They are left out of the other figures.")
    merge = Merge('Levels to join before computing, such as {"place": ["LOC", "GPE"]}.')
    duplicates = Keyword(
        "What to do when a rater has two different records of one subject.",
        ("error", "first", "last"),
        load_default="error",
    )
    confidence = confidence_field()
    bootstrap = Bootstrap("false, or the options of the intervals of `labels` and `extent`. On by default.")
    limit = Whole("The most disputed subjects to list.", 1, 100_000, load_default=20)
    min_overlap = Whole("Leave out pairs that share fewer subjects. Default: 1, or more in a large crowd.", 1, 10**15)
