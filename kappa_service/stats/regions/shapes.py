"""The overlap of two shapes, which is all that the rest needs to know of them."""

from dataclasses import dataclass

import numpy as np

from kappa_service.arrays import Floats, Ints
from kappa_service.lazy import lazy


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

    def greatest_iou(self, first: Ints, second: Ints) -> Floats:
        """Return a quick upper bound on the IoU of each pair of shapes, from their bounding boxes."""
        x1, y1, x2, y2 = self.bounds
        width = np.minimum(x2[first], x2[second]) - np.maximum(x1[first], x1[second])
        height = np.minimum(y2[first], y2[second]) - np.maximum(y1[first], y1[second])
        area_first, area_second = self.area[first], self.area[second]
        shared = np.minimum(width.clip(0) * height.clip(0), np.minimum(area_first, area_second))
        return np.asarray(shared / (area_first + area_second - shared))

    def iou(self, first: Ints, second: Ints) -> Floats:
        """Return the intersection over union of each pair of shapes. For upright boxes, the bound is exact."""
        return self.greatest_iou(first, second)
