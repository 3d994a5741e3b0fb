"""Masks, and boxes or polygons that were turned into pixels to be compared with them."""

from dataclasses import dataclass

import numpy as np

from kappa_service.arrays import Floats, Ints, mixed_bits, ranges, starts_of, totals, uneven_chunks
from kappa_service.lazy import lazy
from kappa_service.stats.regions.runs import Runs, mask_of, place_of
from kappa_service.stats.regions.shapes import Contours, Shapes

_PARTS_OUTLINED = 50
_CORNERS_OUTLINED = 500


@dataclass(frozen=True, eq=False)
class Masks(Shapes):
    runs: Runs
    number: Ints  # of each shape's mask in `runs`, so that taking shapes copies no pixels

    @classmethod
    def of_runs(cls, runs: Runs, n_masks: int) -> "Masks":
        return cls(runs.bounds(n_masks), runs, np.arange(n_masks))

    @lazy
    def area(self) -> Floats:
        return self.runs.areas(self.number).astype(float)

    @property
    def detail(self) -> Ints:
        return 4 * self.runs.span(self.number)[1]

    def take(self, chosen: Ints) -> "Masks":
        return Masks(self.bounds.take(chosen, axis=1), self.runs, self.number[chosen])

    def features(self) -> Floats:
        digests = np.zeros(len(self.number))
        for part in uneven_chunks(self.detail):
            own = self.runs.renumbered(self.number[part], np.zeros_like(self.number[part]))
            hashes = mixed_bits((own.begin * 31 + own.end).astype(np.uint64)) >> np.uint64(40)
            digests[part] = np.diff(starts_of(hashes.astype(np.intp))[starts_of(self.detail[part] // 4)])
        return np.vstack([self.bounds, self.area, digests])

    def shared(self, first: Ints, second: Ints) -> Floats:
        x1, _, x2, _ = self.bounds
        left, right = np.maximum(x1[first], x1[second]), np.minimum(x2[first], x2[second])
        return self.runs.shared(self.number[first], self.number[second], left.astype(np.intp), right.astype(np.intp))

    def pieces(self, layer: Ints) -> tuple["Masks", Ints]:
        starts = starts_of(np.bincount(layer))
        if len(starts) > len(layer):
            return self, layer
        unions = []
        for part in uneven_chunks(totals(layer, self.detail)):
            own = slice(starts[part.start], starts[part.stop])
            piled = self.runs.renumbered(self.number[own], layer[own])
            unions.append(Runs.covering(piled.begin, piled.end))
        return Masks.of_runs(Runs.end_to_end(unions), len(starts) - 1), np.arange(len(starts) - 1)

    def contours(self) -> Contours:
        """Return the pixels' corners that lie on each outline, weighed as in marching squares, which cuts corners."""
        top, bottom = self.runs.renumbered(self.number, np.arange(len(self.number))).sides()
        n_points = bottom - top + 1
        starts, is_upright = starts_of(n_points), n_points > 1
        length = np.ones(starts[-1])
        length[starts[:-1][is_upright]] = length[starts[1:][is_upright] - 1] = np.sqrt(0.5)
        first = starts[mask_of(top).searchsorted(np.arange(len(self.number) + 1))]
        return Contours(first, np.array(place_of(ranges(top, n_points)), float), length, None)

    def outline(self, index: int) -> list[list[list[float]]]:
        """Trace the longest outlines of a mask and of its holes, with no more corners than a drawing shows."""
        top, bottom = self.runs.renumbered(self.number[[index]], np.zeros(1, np.intp)).sides()
        x, y = place_of(np.column_stack([top, bottom])[top < bottom].ravel())
        # An upright side joins the corners 2i and 2i + 1, and a level side joins two that are next in their row.
        by_row, across = np.lexsort((x, y)), np.empty(len(x), np.intp)
        across[by_row] = by_row[np.arange(len(x)) ^ 1]
        unvisited, rings = dict(enumerate(across.tolist())), []
        for corner in range(0, len(x), 2):
            ring = []
            while corner in unvisited:
                ring += [corner, corner ^ 1]
                del unvisited[corner]
                corner = unvisited.pop(corner ^ 1)
            rings += [ring] if ring else []
        rings = sorted(rings, key=len, reverse=True)[:_PARTS_OUTLINED]
        step = 2 * (sum(map(len, rings)) // (2 * _CORNERS_OUTLINED)) + 1
        points = np.column_stack([x, y]).astype(float)
        return [points[_thinned(points, ring, step)].tolist() for ring in rings]


def _thinned(points: Floats, ring: list[int], step: int) -> Ints:
    """Keep a corner for every `step` pixels along a ring, which keeps both ends of each side that is longer."""
    sides = abs(points[ring] - points[np.roll(ring, 1)]).sum(axis=1)
    is_kept = (np.diff(sides.cumsum() // step, prepend=-1) > 0) | (np.roll(sides, -1) >= step)
    return np.array(ring)[is_kept] if is_kept.sum() >= 4 else np.array(ring)
