"""The overlap of two shapes, which is all that the rest needs to know of them."""

from dataclasses import dataclass

import numpy as np

from kappa_service.arrays import Floats, Ints, starts_of
from kappa_service.lazy import lazy
from kappa_service.stats.regions.sweep import Sweep


@dataclass(frozen=True, eq=False)
class Contours:
    """The outlines of some shapes, as short straight stretches."""

    starts: Ints  # each shape's first stretch, followed by the number of stretches
    centre: Floats  # two rows: x and y
    length: Floats
    direction: Floats | None  # two rows; None for masks, whose distances run from one pixel's corner to another


@dataclass(frozen=True, eq=False)
class Shapes:
    """Upright boxes. A span is a box of height 1, which has the same IoU."""

    bounds: Floats  # four rows: x1, y1, x2, y2

    @classmethod
    def of_spans(cls, start: Floats, end: Floats) -> "Shapes":
        return Shapes(np.stack([start, np.zeros(len(start)), end, np.ones(len(start))]))

    @lazy
    def area(self) -> Floats:
        x1, y1, x2, y2 = self.bounds
        return np.asarray((x2 - x1) * (y2 - y1))

    def take(self, chosen: Ints) -> "Shapes":
        return Shapes(self.bounds.take(chosen, axis=1))

    def features(self) -> Floats:
        """Return rows of numbers, with a column for each shape, that tell one shape from another."""
        return self.bounds

    def outline(self, index: int) -> list[list[list[float]]] | None:
        """Return the points of each part of one shape, or None if it is an upright box."""
        return None

    def roughly(self) -> "Shapes":
        """Return shapes that are nearly these and quicker to compare, which is good enough for simulating chance."""
        return self

    def shared_by_bounds(self, first: Ints, second: Ints) -> Floats:
        """Return the area that the bounding boxes of each pair of shapes share."""
        x1, y1, x2, y2 = self.bounds
        width = np.minimum(x2[first], x2[second]) - np.maximum(x1[first], x1[second])
        height = np.minimum(y2[first], y2[second]) - np.maximum(y1[first], y1[second])
        return np.asarray(width.clip(0) * height.clip(0))

    def shared(self, first: Ints, second: Ints) -> Floats:
        """Return the area that each pair of shapes share."""
        return self.shared_by_bounds(first, second)

    def greatest_iou(self, first: Ints, second: Ints) -> Floats:
        """Return a quick upper bound on the IoU of each pair of shapes, from their bounding boxes."""
        return self._over_union(self.shared_by_bounds(first, second), first, second)

    def iou(self, first: Ints, second: Ints) -> Floats:
        """Return the intersection over union of each pair of shapes."""
        return self._over_union(self.shared(first, second), first, second)

    def _over_union(self, shared: Floats, first: Ints, second: Ints) -> Floats:
        area_first, area_second = self.area[first], self.area[second]
        shared = np.minimum(shared, np.minimum(area_first, area_second))
        return np.asarray(shared / (area_first + area_second - shared))

    def pieces(self, layer: Ints) -> tuple["Shapes", Ints]:
        """Return shapes that cover each layer just once, and the layer of each. `layer` rises from 0 with no gaps.

        Where two boxes of a layer overlap, the larger is cut out of the smaller, which leaves up to four boxes.
        """
        overlaps = [np.zeros((2, 0), np.intp)]
        for pairs in map(np.array, Sweep(layer, self.bounds).batches()):
            overlaps.append(pairs[:, self.shared(*pairs) > 0])
        one, other = np.hstack(overlaps)
        smaller, larger = np.where(self.area[one] < self.area[other], [one, other], [other, one])
        larger = larger[np.lexsort((-self.area[larger], smaller))]
        cuts = starts_of(np.bincount(smaller, minlength=len(layer)))

        bounds, box = self.bounds, np.arange(len(layer))
        finished: list[tuple[Floats, Ints]] = []
        while len(box):
            cut = cuts[box] + len(finished)
            is_finished = cut == cuts[box + 1]
            finished.append((bounds[:, is_finished], box[is_finished]))
            bounds, origin = _outside(bounds[:, ~is_finished], self.bounds[:, larger[cut[~is_finished]]])
            box = box[~is_finished][origin]
        bounds, box = (np.hstack(parts) for parts in zip(*finished, strict=True))
        order = box.argsort(kind="stable")
        return Shapes(bounds[:, order]), layer[box[order]]

    @property
    def detail(self) -> Ints:
        """About how many stretches each shape's contour has."""
        raise NotImplementedError("Boxes are outlined as polygons.")

    def contours(self) -> Contours:
        raise NotImplementedError("Boxes are outlined as polygons.")


def _outside(boxes: Floats, holes: Floats) -> tuple[Floats, Ints]:
    """Return the parts of each box to the left, right, top and bottom of its hole, and the box that each came from."""
    x1, y1, x2, y2 = boxes
    left, top, right, bottom = holes.clip(boxes[[0, 1, 0, 1]], boxes[[2, 3, 2, 3]])
    left, right = np.where((left < right) & (top < bottom), [left, right], x2)
    parts = np.hstack([[x1, y1, left, y2], [right, y1, x2, y2], [left, y1, right, top], [left, bottom, right, y2]])
    kept = np.flatnonzero((parts[0] < parts[2]) & (parts[1] < parts[3]))
    return parts[:, kept], kept % max(len(x1), 1)
