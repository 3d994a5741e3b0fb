"""The `records` of a request on regions, as columns, which a file's reader or the schema fills."""

import math
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kappa_service.results.base import Label, Name

Point = tuple[float, float]
NO_BOX = (0.0, 0.0, 0.0, 0.0)


def turned(points: Iterable[Point], degrees: float, about: Point) -> list[Point]:
    """Turn the points about a centre, clockwise on a screen whose y runs down."""
    angle = math.radians(degrees % 360)  # an infinite angle becomes NaN, which is refused with the other coordinates
    cos, sin, (x0, y0) = math.cos(angle), math.sin(angle), about
    return [(x0 + (x - x0) * cos - (y - y0) * sin, y0 + (x - x0) * sin + (y - y0) * cos) for x, y in points]


class RunLengths(NamedTuple):
    """A mask as the lengths of its runs of unmarked and marked pixels in turn, and the size of its image."""

    height: float
    width: float
    counts: Any  # numbers, or COCO's string of them
    by_rows: bool = False  # COCO's runs go down each column
    window: tuple[int, int, int, int] | None = None  # the left, top, width and height of the part that the runs fill
    more: tuple["RunLengths", ...] = ()  # the other parts of one object


@dataclass
class RegionRecords:
    """Call `seen` for a rater and a subject, then `span`, `box`, `mask` and so on for each region that they marked.

    Nothing is checked until the request is read, and problems then point to /records/I/regions/J.
    """

    subjects: list[Any] = field(default_factory=list)
    raters: list[Any] = field(default_factory=list)
    groups: list[Any] = field(default_factory=list)  # of each record; empty if there are none
    clusters: list[Any] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)  # regions in each record
    labels: list[Any] = field(default_factory=list)
    spans: "array[float]" = field(default_factory=lambda: array("d"))  # start, end
    boxes: "array[float]" = field(default_factory=lambda: array("d"))  # x1, y1, x2, y2; zeros if not a box
    ring_regions: list[int] = field(default_factory=list)  # the region that each outline belongs to
    ring_sizes: list[int] = field(default_factory=list)
    vertices: "array[float]" = field(default_factory=lambda: array("d"))  # x, y
    masks: dict[int, RunLengths] = field(default_factory=dict)  # by region
    points: list[Sequence[float]] = field(default_factory=list)  # x, y and perhaps z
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
        """Add a box that is [x1, y1, x2, y2] before it is turned about a point."""
        x1, y1, x2, y2 = box
        if degrees % 360 == 0:
            self.box(label, x1, y1, x2, y2)
            return
        self.polygon(label, turned([(x1, y1), (x2, y1), (x2, y2), (x1, y2)], degrees, about))

    def centred_box(self, label: Label | None, x1: float, y1: float, x2: float, y2: float, degrees: float) -> None:
        """Add a box that is turned about its own centre."""
        self.turned_box(label, (x1, y1, x2, y2), degrees, ((x1 + x2) / 2, (y1 + y2) / 2))

    def polygon(self, label: Label | None, *parts: Iterable[Sequence[float]]) -> None:
        """Add a region whose parts are outlines of (x, y) points. An object that is partly hidden may have several."""
        for points in parts:
            before = len(self.vertices)
            for x, y in points:
                self.vertices.extend((x, y))
            self.ring_regions.append(len(self.labels))
            self.ring_sizes.append((len(self.vertices) - before) // 2)
        self.box(label, *NO_BOX)

    def mask(self, label: Label | None, mask: RunLengths) -> None:
        self.masks[len(self.labels)] = mask
        self.box(label, *NO_BOX)

    def point(self, label: Label | None, *coordinates: float) -> None:
        self.points.append(coordinates)
        self._count(label)

    def _count(self, label: Label | None) -> None:
        self.labels.append(label)
        self.sizes[-1] += 1
