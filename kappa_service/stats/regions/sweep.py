"""The pairs of regions that may overlap, found without trying every pair.

Each subject is cut into horizontal bands, and the regions in a band are sorted by their left edge. A region can only
overlap those that start before it ends. Spans all lie in one band.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from kappa_service.arrays import Flags, Floats, Ints, ranges, starts_of, totals

_REGIONS_A_BAND = 64  # a subject with fewer is not worth cutting
_PAIRS_A_BATCH = 100_000


class Sweep:
    """The pairs that may overlap among regions with these `bounds`, which are sorted by `subject`.

    If `side` splits the regions in two, only pairs from opposite sides are found.
    """

    def __init__(self, subject: Ints, bounds: Floats, side: Flags | None = None) -> None:
        x1, y1, x2, y2 = bounds
        starts = np.flatnonzero(np.diff(subject, prepend=-1))
        sizes = np.diff(starts, append=len(subject))
        self._top_band, bottom_band = _bands(y1, y2, starts, sizes)
        n_bands = bottom_band - self._top_band + 1
        region, band = np.arange(len(subject)).repeat(n_bands), ranges(self._top_band, n_bands)

        # One key sorts by band and then by position. Rounding can add a pair, but never lose one.
        origin = np.minimum.reduceat(x1, starts).repeat(sizes)
        width = 2 * (np.maximum.reduceat(x2, starts).repeat(sizes) - origin)
        left, right = band + ((x1 - origin) / width)[region], band + ((x2 - origin) / width)[region]
        order = left.argsort()
        self._region, self._band = region[order], band[order]
        first, stop = np.arange(1, len(order) + 1), left[order].searchsorted(right[order], "right")

        self._partners = self._region
        if side is not None:
            self._partners, first, stop = _opposite(self._region, side[self._region], first, stop)
        self._first, self._n_partners = first, stop - first
        self._subject = subject[self._region]
        self.n_pairs = totals(self._subject, self._n_partners.astype(float))  # by subject

    def batches(self) -> Iterator[tuple[Ints, Ints]]:
        """Yield each pair once, with the lower index first. A batch holds whole subjects."""
        batch = (self.n_pairs.cumsum() - self.n_pairs) // _PAIRS_A_BATCH
        cuts = np.flatnonzero(np.diff(batch[self._subject], prepend=-1, append=-1))
        for start, stop in pairwise(cuts):
            n_partners = self._n_partners[start:stop]
            one = self._region[start:stop].repeat(n_partners)
            other = self._partners[ranges(self._first[start:stop], n_partners)]
            # Two regions may share several bands, and count in the first.
            is_first = np.maximum(self._top_band[one], self._top_band[other]) == self._band[start:stop].repeat(
                n_partners
            )
            one, other = one[is_first], other[is_first]
            yield np.minimum(one, other), np.maximum(one, other)


def _bands(y1: Floats, y2: Floats, starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Return each region's first and last band. A band is at least twice a region's mean height, so most lie in one."""
    top = np.minimum.reduceat(y1, starts)
    depth = np.maximum.reduceat(y2, starts) - top
    height = np.maximum(2 * np.add.reduceat(y2 - y1, starts), _REGIONS_A_BAND * depth) / sizes
    offset = starts_of((depth / height).astype(np.intp) + 1)[:-1].repeat(sizes)
    top, height = top.repeat(sizes), height.repeat(sizes)
    return offset + ((y1 - top) / height).astype(np.intp), offset + ((y2 - top) / height).astype(np.intp)


def _opposite(region: Ints, side: Flags, first: Ints, stop: Ints) -> tuple[Ints, Ints, Ints]:
    """List the regions one side after the other, and turn each range of partners into one in the opposite side."""
    n_true = starts_of(side.astype(np.intp))
    first, stop = (np.where(side, n_true[-1] + place - n_true[place], n_true[place]) for place in (first, stop))
    return np.concatenate([region[side], region[~side]]), first, stop
