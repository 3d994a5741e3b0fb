"""What the readers of COCO and CVAT make of a file: its images, and the shapes on each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from kappa_service.reading.files import Upload, bad_file
from kappa_service.study.region_records import RegionRecords, RunLengths


@dataclass(slots=True)
class Shape:
    """One object: a point, a mask, its outlines if it has any, or else its box."""

    label: str | int
    attributes: dict[str, Any]
    box: Sequence[float] = ()  # left, top, right and bottom, before any turn
    degrees: float = 0  # by which the box is turned clockwise about its centre
    outlines: Sequence[Sequence[float]] = ()  # each has x and y in turn; a partly hidden object may have several
    mask: RunLengths | None = None
    point: Sequence[float] = ()
    line: int = 0

    def add_to(self, records: RegionRecords, label: Any, as_box: bool) -> None:
        """Add the shape as a region; with `as_box`, add the box that encloses it."""
        if self.point:
            records.point(label, *self.point)
        elif self.mask and not as_box:
            records.mask(label, self.mask)
        elif self.outlines and not as_box:
            records.polygon(label, *(zip(outline[::2], outline[1::2], strict=True) for outline in self.outlines))
        elif self.box:
            left, top, right, bottom = self.box
            records.centred_box(label, left, top, right, bottom, self.degrees)
        elif not self.outlines:
            raise bad_file("A mask has no `bbox`, so its box cannot be compared. Leave `question` out.")
        else:
            xs, ys = ([number for outline in self.outlines for number in outline[axis::2]] for axis in (0, 1))
            records.box(label, min(xs), min(ys), max(xs), max(ys))


@dataclass(slots=True)
class Image:
    """An image that a file lists, which its rater therefore saw."""

    name: str
    width: float  # 0 if unknown
    height: float
    fields: dict[str, Any]  # what else the file says of it, such as its annotator or its video
    shapes: list[Shape] = field(default_factory=list)


@dataclass
class ImageFile:
    upload: Upload
    images: list[Image] = field(default_factory=list)
    labels: list[str | int] = field(default_factory=list)  # those that the project declares
    skipped: Counter[str] = field(default_factory=Counter)  # by kind, such as "video track"
