"""The request for agreement on preferences."""

from dataclasses import fields, replace
from typing import Any

from kappa_service.problems import Problem, refuse_any, show
from kappa_service.schemas.bulk import DistinctNames
from kappa_service.schemas.fields import NAME, Keyword, Strict, invalid
from kappa_service.schemas.judges import JudgingOptions, baseline_field
from kappa_service.schemas.requests import Bootstrap, confidence_field
from kappa_service.study.coded import encode
from kappa_service.study.data import checked_names
from kappa_service.study.kinds.votes import CHOICES
from kappa_service.study.votes import VoteRecords

_IDS = ("subject", "rater", "cluster", "group")
_RECORD = {
    "type": "object",
    "required": ["subject", "rater"],
    "properties": {
        **dict.fromkeys((*_IDS, "first", "second"), NAME),
        "choice": {"type": "string", "enum": CHOICES},
        "ranking": {"type": "array", "items": {"anyOf": [*NAME["anyOf"], {"type": "array", "items": NAME}]}},
        **{key: {"type": "number", "minimum": 0} for key in ("first_length", "second_length")},
    },
}


class VoteRecordsField(Strict):
    def __init__(self, description: str) -> None:
        super().__init__(description, {"type": "array", "items": _RECORD}, required=True)

    def read(self, value: Any) -> VoteRecords:
        records = value if isinstance(value, VoteRecords) else self._columns(value)
        given = {key: column for key in _IDS if (column := getattr(records, key))}
        return replace(records, **{key: checked_names(ids, f"/{{}}/{key}".format) for key, ids in given.items()})

    @staticmethod
    def _columns(records: Any) -> VoteRecords:
        if type(records) is not list or not records:
            invalid("a list of one or more records", records)
        if set(map(type, records)) != {dict}:
            refuse_any(
                Problem(f"/{i}", "invalid", f"Expected an object with a vote or a ranking, not {show(record)}.")
                for i, record in enumerate(records)
                if type(record) is not dict
            )
        keys = {"subject", "rater"}.union(*records) & {field.name for field in fields(VoteRecords)}
        columns = {key: encode([record.get(key) for record in records]) for key in keys}
        return VoteRecords(
            **{key: cells for key, cells in columns.items() if cells.values != [None] or key in _IDS[:2]}
        )


class Candidates(DistinctNames):
    """The people's votes make a whole answer, so the list may be empty."""

    def read(self, value: Any) -> Any:
        return value if value == [] else super().read(value)


class PreferencesRequest(JudgingOptions):
    records = VoteRecordsField(
        "One vote each: the systems `first` and `second` in the order shown, and the `choice`. Or a `ranking` from the "
        "best, in which an inner list is a tie. A rater may vote on a pair several times, in either order."
    )
    candidates = Candidates("Raters, such as model judges, to set against the people.")
    baseline = baseline_field()
    raters = DistinctNames("Picks and orders the raters. Default: all, by id.")
    weights = Keyword(
        "Whether a tie against a win is half a disagreement (`linear`, the default) or a whole one.",
        ("linear", "unweighted"),
    )
    confidence = confidence_field()
    bootstrap = Bootstrap("false, or the options of the kappas' intervals. On by default.")
