"""The `records` of a request on regions, read from JSON all at once."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Annotated, Any

import msgspec

from kappa_service.problems import Problem, Refusal, refusal, refuse_any
from kappa_service.schemas.fields import LABEL, NAME, Strict, invalid
from kappa_service.study.coded import flattened
from kappa_service.study.region_records import NO_BOX, Point, RegionRecords, RunLengths


class _Mask(msgspec.Struct, gc=False):
    size: tuple[float, float]
    counts: Any


class _Region(msgspec.Struct, gc=False):
    label: Any = None
    start: float | None = None
    end: float | None = None
    box: tuple[float, float, float, float] | None = None
    polygon: Annotated[list[Point], msgspec.Meta(min_length=3)] | None = None
    mask: _Mask | None = None
    point: Annotated[list[float], msgspec.Meta(min_length=2, max_length=3)] | None = None


class _Record(msgspec.Struct, gc=False):
    subject: Any
    rater: Any
    regions: list[_Region]
    group: Any = None
    cluster: Any = None


_KNOWN_KEYS = {*_Region.__struct_fields__, *_Record.__struct_fields__, "id", "text"}
_NUMBER = {"type": "number"}
_COUNT = {"type": "integer", "minimum": 0}
_POINT = {"type": "array", "items": _NUMBER, "minItems": 2, "maxItems": 2}
_REGION = {
    "type": "object",
    "description": "`start` and `end` (half-open), `box`, `polygon`, `mask` or `point`. "
    "With one level, `label` may be left out.",
    "properties": {
        "label": LABEL,
        "start": _NUMBER,
        "end": _NUMBER,
        "box": {"type": "array", "items": _NUMBER, "minItems": 4, "maxItems": 4, "description": "[x1, y1, x2, y2]"},
        "polygon": {"type": "array", "items": _POINT, "minItems": 3},
        "mask": {
            "type": "object",
            "description": "COCO's run-length code, with `size` as [height, width].",
            "required": ["size", "counts"],
            "properties": {
                "size": {"type": "array", "items": _COUNT, "minItems": 2, "maxItems": 2},
                "counts": {"anyOf": [{"type": "string"}, {"type": "array", "items": _COUNT}]},
            },
        },
        "point": _POINT | {"maxItems": 3, "description": "[x, y] or [x, y, z]. The request needs a `radius`."},
    },
}


class RegionRecordsField(Strict):
    def __init__(self, description: str) -> None:
        keys = {"subject": NAME, "rater": NAME, "regions": {"type": "array", "items": _REGION}}
        record = {"type": "object", "required": list(keys), "properties": keys | {"group": NAME, "cluster": NAME}}
        super().__init__(description, {"type": "array", "items": record}, required=True)

    def read(self, value: Any) -> RegionRecords:
        if isinstance(value, RegionRecords):
            return value
        if type(value) is not list:
            invalid("a list of records", value)
        try:
            found = _columns(msgspec.convert(value, list[_Record]))
        except msgspec.ValidationError as error:
            raise _malformed(str(error)) from None
        found.other_keys = set().union(*value, *flattened(record["regions"] for record in value)) - _KNOWN_KEYS
        return found


def _columns(records: list[_Record]) -> RegionRecords:
    """Gather the records a key at a time, which takes half as long as a region at a time."""
    regions = [region for record in records for region in record.regions]
    found = RegionRecords(
        subjects=[record.subject for record in records],
        raters=[record.rater for record in records],
        sizes=[len(record.regions) for record in records],
        labels=[region.label for region in regions],
    )
    if any(record.group is not None for record in records):
        found.groups = [record.group for record in records]
    if any(record.cluster is not None for record in records):
        found.clusters = [record.cluster for record in records]
    spans = [(r.start, r.end) for r in regions if r.start is not None or r.end is not None]
    boxes = [r.box or NO_BOX for r in regions if r.box or r.polygon or r.mask]
    outlined = [i for i, region in enumerate(regions) if region.polygon]
    found.masks = {i: RunLengths(*r.mask.size, r.mask.counts) for i, r in enumerate(regions) if r.mask}
    found.points = [region.point for region in regions if region.point]
    n_by_kind = len(spans), len(boxes), len(found.points)
    has_two = any(regions[i].box or regions[i].mask for i in outlined) or any(regions[i].box for i in found.masks)
    if has_two or not sum(n_by_kind) == max(n_by_kind) == len(regions) or None in chain.from_iterable(spans):
        refuse_any(_without_one_shape(records))
    found.spans, found.boxes = _packed(spans), _packed(boxes)
    outlines = [regions[i].polygon or [] for i in outlined]
    found.ring_regions, found.ring_sizes = outlined, list(map(len, outlines))
    found.vertices = _packed(chain.from_iterable(outlines))
    return found


def _packed(rows: Iterable[Sequence[Any]]) -> "array[float]":
    return array("d", flattened(rows))  # type: ignore[arg-type]


def _without_one_shape(records: list[_Record]) -> Iterator[Problem]:
    for i, record in enumerate(records):
        for j, region in enumerate(record.regions):
            keys = [
                key for key in ("start", "end", "box", "polygon", "mask", "point") if getattr(region, key) is not None
            ]
            if keys not in (["start", "end"], ["box"], ["polygon"], ["mask"], ["point"]):
                message = "A region has either `start` and `end`, or one of `box`, `polygon`, `mask` and `point`."
                yield Problem(f"/{i}/regions/{j}", "invalid", message)


def _malformed(reason: str) -> Refusal:
    """Reword msgspec's "Expected `float`, got `str` - at `$[0].regions[1].start`"."""
    reason, _, path = reason.partition(" - at ")
    pointer = "".join(f"/{step}" for step in re.findall(r"\w+", path))
    if absent := re.search(r"missing required field `(\w+)`", reason):
        whole = "mask" if pointer.endswith("/mask") else "record"
        advice = " Send [] where the rater saw the subject and marked nothing." if absent[1] == "regions" else ""
        return refusal(
            f"{pointer}/{absent[1]}",
            "required",
            f"This {whole} has no `{absent[1]}`.{advice}",
        )
    return refusal(pointer, "invalid", reason.replace(" | null", "").replace("`float`", "a number") + ".")
