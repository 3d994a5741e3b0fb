"""The `records` of a request on regions, as columns: filled by a file's reader, or from JSON all at once."""

import math
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Annotated, Any

import msgspec

from kappa_service.problems import Problem, Refusal, refusal, refuse_any
from kappa_service.results.base import Label, Name
from kappa_service.schemas.fields import LABEL, NAME, Strict, invalid
from kappa_service.study.coded import flattened

Point = tuple[float, float]
_NO_BOX = (0.0, 0.0, 0.0, 0.0)


def turned(points: Iterable[Point], degrees: float, about: Point) -> list[Point]:
    """Clockwise on the screen, where y runs down."""
    angle = math.radians(degrees % 360)  # an infinite angle becomes NaN, which is refused with the other coordinates
    cos, sin, (x0, y0) = math.cos(angle), math.sin(angle), about
    return [(x0 + (x - x0) * cos - (y - y0) * sin, y0 + (x - x0) * sin + (y - y0) * cos) for x, y in points]


@dataclass
class RegionRecords:
    """Call `seen` for a rater and a subject, then `span`, `box` or `polygon` for each region that they marked there.

    Nothing is checked until the request is read, and problems then point to /records/I/regions/J.
    """

    subjects: list[Any] = field(default_factory=list)
    raters: list[Any] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)  # regions in each record
    labels: list[Any] = field(default_factory=list)
    spans: "array[float]" = field(default_factory=lambda: array("d"))  # start, end
    boxes: "array[float]" = field(default_factory=lambda: array("d"))  # x1, y1, x2, y2; zeros for a polygon
    ring_regions: list[int] = field(default_factory=list)  # the region that each outline belongs to
    ring_sizes: list[int] = field(default_factory=list)
    vertices: "array[float]" = field(default_factory=lambda: array("d"))  # x, y
    other_keys: set[str] = field(default_factory=set)  # in JSON, and not used
    is_text: bool = False  # from a format without types, where "1" is how the number 1 is written

    def seen(self, subject: Name, rater: Name) -> None:
        self.subjects.append(subject)
        self.raters.append(rater)
        self.sizes.append(0)

    def span(self, label: Label | None, start: float, end: float) -> None:
        self.spans.extend((start, end))
        self._count(label)

    def box(self, label: Label | None, x1: float, y1: float, x2: float, y2: float) -> None:
        self.boxes.extend((x1, y1, x2, y2))
        self._count(label)

    def turned_box(self, label: Label | None, box: Sequence[float], degrees: float, about: Point) -> None:
        """`box` is [x1, y1, x2, y2] before the turn."""
        x1, y1, x2, y2 = box
        if degrees % 360 == 0:
            self.box(label, x1, y1, x2, y2)
            return
        self.polygon(label, turned([(x1, y1), (x2, y1), (x2, y2), (x1, y2)], degrees, about))

    def centred_box(self, label: Label | None, x1: float, y1: float, x2: float, y2: float, degrees: float) -> None:
        """Turned about its own centre."""
        self.turned_box(label, (x1, y1, x2, y2), degrees, ((x1 + x2) / 2, (y1 + y2) / 2))

    def polygon(self, label: Label | None, *parts: Iterable[Sequence[float]]) -> None:
        """Each part is an outline of (x, y) points. An object that is partly hidden may have several."""
        for points in parts:
            before = len(self.vertices)
            for x, y in points:
                self.vertices.extend((x, y))
            self.ring_regions.append(len(self.labels))
            self.ring_sizes.append((len(self.vertices) - before) // 2)
        self.box(label, *_NO_BOX)

    def _count(self, label: Label | None) -> None:
        self.labels.append(label)
        self.sizes[-1] += 1


class _Region(msgspec.Struct, gc=False):
    label: Any = None
    start: float | None = None
    end: float | None = None
    box: tuple[float, float, float, float] | None = None
    polygon: Annotated[list[Point], msgspec.Meta(min_length=3)] | None = None


class _Record(msgspec.Struct, gc=False):
    subject: Any
    rater: Any
    regions: list[_Region]


_KNOWN_KEYS = {*_Region.__struct_fields__, *_Record.__struct_fields__, "id", "text"}
_NUMBER = {"type": "number"}
_POINT = {"type": "array", "items": _NUMBER, "minItems": 2, "maxItems": 2}
_REGION = {
    "type": "object",
    "description": "`start` and `end` (half-open), or `box`, or `polygon`. With one level, `label` may be left out.",
    "properties": {
        "label": LABEL,
        "start": _NUMBER,
        "end": _NUMBER,
        "box": {"type": "array", "items": _NUMBER, "minItems": 4, "maxItems": 4, "description": "[x1, y1, x2, y2]"},
        "polygon": {"type": "array", "items": _POINT, "minItems": 3},
    },
}


class RegionRecordsField(Strict):
    def __init__(self, description: str) -> None:
        keys = {"subject": NAME, "rater": NAME, "regions": {"type": "array", "items": _REGION}}
        record = {"type": "object", "required": list(keys), "properties": keys}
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
    """A key at a time, which takes half as long as a region at a time."""
    regions = [region for record in records for region in record.regions]
    found = RegionRecords(
        [record.subject for record in records],
        [record.rater for record in records],
        [len(record.regions) for record in records],
        [region.label for region in regions],
    )
    spans = [(r.start, r.end) for r in regions if r.start is not None or r.end is not None]
    boxes = [r.box or _NO_BOX for r in regions if r.box or r.polygon]
    outlined = [i for i, region in enumerate(regions) if region.polygon]
    is_one_each = len(spans) + len(boxes) == len(regions) and not any(regions[i].box for i in outlined)
    if not is_one_each or (spans and boxes) or None in chain.from_iterable(spans):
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
            keys = [key for key in ("start", "end", "box", "polygon") if getattr(region, key) is not None]
            if keys not in (["start", "end"], ["box"], ["polygon"]):
                message = "A region has either `start` and `end`, or `box`, or `polygon`."
                yield Problem(f"/{i}/regions/{j}", "invalid", message)


def _malformed(reason: str) -> Refusal:
    """From msgspec's "Expected `float`, got `str` - at `$[0].regions[1].start`"."""
    reason, _, path = reason.partition(" - at ")
    pointer = "".join(f"/{step}" for step in re.findall(r"\w+", path))
    if absent := re.search(r"missing required field `(\w+)`", reason):
        advice = " Send [] where the rater saw the subject and marked nothing." if absent[1] == "regions" else ""
        return refusal(f"{pointer}/{absent[1]}", "required", f"This record has no `{absent[1]}`.{advice}")
    return refusal(pointer, "invalid", reason.replace(" | null", "").replace("`float`", "a number") + ".")
