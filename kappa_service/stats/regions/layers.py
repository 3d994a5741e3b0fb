"""What each rater covered with each label in each image, and how much of it two raters share.

A layer is the union of one rater's regions of one label in one image. Dice and the boundary distances compare layers,
so they need no matching, and do not depend on how a rater cut an area into regions.
"""

import numpy as np

from kappa_service.arrays import Floats, Ints, distinct, ranges, stable_order, starts_of, totals
from kappa_service.stats.regions.boundaries import boundary_distances
from kappa_service.stats.regions.marks import Marks
from kappa_service.stats.regions.shapes import Shapes
from kappa_service.stats.regions.sweep import Sweep

# Past so many pairs of layers, boundary distances are those of a random sample. All else about boxes is far quicker.
_PAIRS_MEASURED, _BOXES_MEASURED = 10_000, 1_000


class Layers:
    """Layers are sorted by cell, which is one label in one image. A pair is two layers of one cell."""

    def __init__(self, marks: Marks) -> None:
        cell = distinct(marks.subject * (marks.level.max(initial=0) + 1) + marks.level)[1]
        order = stable_order(cell)
        example, self._layer = distinct(cell[order] * len(marks.size) + marks.record[order])
        self._shapes = marks.shapes.take(order)
        self.cell, self.record, self.level = (values[order[example]] for values in (cell, marks.record, marks.level))
        self.n_later = np.bincount(self.cell).cumsum()[self.cell] - np.arange(len(example)) - 1

    def compare(self) -> tuple[Floats, Ints, Ints, Floats, Floats]:
        """Return each layer's area; and for each pair, its two layers, the area that they share and their distances.

        The distances are two rows, the mean and the 95% Hausdorff distance, with NaN for a pair that was not measured.
        """
        layers = np.arange(len(self.cell))
        first, second = layers.repeat(self.n_later), ranges(layers + 1, self.n_later)
        shared, distances = np.zeros(len(first)), np.full((2, len(first)), np.nan)
        if not len(layers):
            return np.zeros(0), first, second, shared, distances
        pieces, layer = self._shapes.pieces(self._layer)
        first_pair = starts_of(self.n_later)
        for one, other in Sweep(self.cell[layer], pieces.bounds).batches():
            may_meet = (layer[one] != layer[other]) & (pieces.shared_by_bounds(one, other) > 0)
            one, other = one[may_meet], other[may_meet]
            np.add.at(shared, first_pair[layer[one]] + layer[other] - layer[one] - 1, pieces.shared(one, other))

        if len(first):
            most = _BOXES_MEASURED if type(pieces) is Shapes else _PAIRS_MEASURED
            pairs = np.sort(np.random.default_rng(0).choice(len(first), min(len(first), most), replace=False))
            distances[:, pairs] = _distances(pieces, layer, first[pairs], second[pairs])
        return totals(layer, pieces.area), first, second, shared, distances


def _distances(pieces: Shapes, layer: Ints, first: Ints, second: Ints) -> tuple[Floats, Floats]:
    """Return the boundary distances of these pairs of layers, given the `layer` of each piece."""
    measured, ends = np.unique([first, second], return_inverse=True)
    own = np.flatnonzero(np.isin(layer, measured))
    shapes = pieces.take(own)
    if type(shapes) is Shapes:
        from kappa_service.stats.regions.polygons import Polygons

        shapes = Polygons.of_boxes(shapes.bounds).pieces(measured.searchsorted(layer[own]))[0]
    return boundary_distances(shapes, *ends.reshape(2, -1))
