"""Two raters' regions that may overlap, and which of them match."""

from dataclasses import dataclass

import numpy as np

from kappa_service.arrays import Flags, Floats, Ints, distinct
from kappa_service.stats.regions.marks import Marks
from kappa_service.stats.regions.matching import best_matching
from kappa_service.stats.regions.shapes import Shapes

TOLERANCE = 1e-9  # (0.3 - 0.1) / (0.5 - 0.1) is just under 1/2 in floats
_TOUCHING = 1e-12  # an IoU this small is the rounding error of shapes that share an edge
_IOU_STEPS = 10**12


@dataclass(frozen=True, eq=False)
class Matches:
    """Pairs of regions of `Marks`. The first is from the earlier record."""

    first: Ints
    second: Ints
    iou: Floats


class Links:
    """Pairs of `shapes`, each of which stands for a `region` of `marks`. The first is from the earlier record."""

    def __init__(self, marks: Marks, shapes: Shapes, region: Ints, first: Ints, second: Ints) -> None:
        bound = shapes.greatest_iou(first, second)
        overlapping = bound > _TOUCHING
        first, second = first[overlapping], second[overlapping]
        self._shapes, self._first, self._second, self._bound = shapes, first, second, bound[overlapping]
        self._iou = np.full(len(first), np.nan)  # worked out only where needed, since a polygon's is costly
        self._regions = region[first], region[second]
        self.same_level = marks.level[self._regions[0]] == marks.level[self._regions[1]]

        # A region is matched anew against each other rater, so it has a row or a column for each.
        first_rater, second_rater = (marks.n_earlier[marks.record[regions]] for regions in self._regions)
        self._rows, self._columns = _numbered(first, second_rater), _numbered(second, first_rater)

    def deepest_pile(self) -> tuple[int, int]:
        """Return the most regions that two raters both have on one place, and one of those regions.

        Matching can cost the cube of that number, so the caller checks it first.
        """
        depth = np.minimum(np.bincount(self._rows)[self._rows], np.bincount(self._columns)[self._columns])
        return (int(depth.max()), int(self._regions[0][depth.argmax()])) if len(depth) else (0, 0)

    def match(self, overlap: float, among: Flags | None = None) -> Ints:
        """Return the links of the matching with the most pairs, then the most IoU, then the most equal labels.

        Only the links flagged in `among`, and with an IoU of `overlap` or more, may be used.
        """
        least = max(overlap - TOLERANCE, _TOUCHING)
        links = np.flatnonzero(self._bound >= least if among is None else among & (self._bound >= least))
        unknown = links[np.isnan(self._iou[links])]
        self._iou[unknown] = self._shapes.iou(self._first[unknown], self._second[unknown])
        links = links[self._iou[links] >= least]
        gains = np.rint((self._iou[links] + TOLERANCE * self.same_level[links]) * _IOU_STEPS).astype(np.intp)
        return links[best_matching(self._rows[links], self._columns[links], gains)]

    def left_by(self, matched: Ints) -> Flags:
        """Flag the links between two regions that the links `matched` both left without a match."""
        rows, columns = self._rows, self._columns
        return ~(np.isin(rows, rows[matched], kind="table") | np.isin(columns, columns[matched], kind="table"))

    def matches(self, links: Ints) -> Matches:
        """Return the regions that these matched links join, and their IoU."""
        return Matches(self._regions[0][links], self._regions[1][links], self._iou[links])


def _numbered(shape: Ints, other_rater: Ints) -> Ints:
    """Number from 0 the distinct pairs of a shape and the rater that it is matched against."""
    if not len(shape):
        return shape
    keys = (shape - shape.min()) * (other_rater.max() + 1) + other_rater
    return distinct(keys, int(keys.max()) + 1)[1]
