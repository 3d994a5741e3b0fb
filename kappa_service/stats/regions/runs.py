"""Masks as runs of pixels down each column, so that the work follows their outlines and not their areas.

A pixel has one key, made of its mask's number, its column and its row. The runs of all the masks are then one sorted
list of intervals, and the union or the intersection of many pairs of masks is one merge.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kappa_service.arrays import Floats, Ints, ranges, starts_of, totals, uneven_chunks
from kappa_service.lazy import lazy
from kappa_service.limits import check_limit

LONGEST_SIDE = 1_000_000  # in pixels; it leaves a gap between the keys of one column and those of the next
_BITS = 20
_COLUMN, _MASK = 1 << _BITS, 1 << 2 * _BITS


def key_of(mask: Ints | int, x: Ints | int, y: Ints | int) -> Ints:
    return np.asarray(mask * _MASK + x * _COLUMN + y)


def mask_of(key: Ints) -> Ints:
    return key >> 2 * _BITS


def place_of(key: Ints) -> tuple[Ints, Ints]:
    """Return the column and the row of each key."""
    return key >> _BITS & _COLUMN - 1, key & _COLUMN - 1


def check_runs(amount: float) -> None:
    check_limit("runs", amount, "runs of pixels or more", "Send smaller masks, or the images in parts.", "/records")


@dataclass(frozen=True, eq=False)
class Runs:
    """Half-open intervals of keys, in rising order, of which no two touch."""

    begin: Ints
    end: Ints

    @classmethod
    def covering(cls, begin: Ints, end: Ints) -> "Runs":
        """Return the union of intervals that may overlap, be empty or come in any order."""
        is_filled = begin < end
        begin, end = np.sort(begin[is_filled], kind="stable"), np.sort(end[is_filled], kind="stable")
        is_first = np.ones(len(begin), bool)
        is_first[1:] = begin[1:] > end[:-1]
        return cls(begin[is_first], end[np.roll(is_first, -1)])

    @classmethod
    def between(cls, edges: Ints) -> "Runs":
        """Return what lies inside, given every place where a column crosses an outline."""
        edges = np.sort(edges)
        return cls.covering(edges[::2], edges[1::2])

    @classmethod
    def end_to_end(cls, parts: Sequence["Runs"]) -> "Runs":
        return cls(np.concatenate([part.begin for part in parts]), np.concatenate([part.end for part in parts]))

    @classmethod
    def of_segments(cls, mask: Ints, start: Floats, stop: Floats, sizes: Ints) -> "Runs":
        """Return the pixels whose centres lie inside outlines, given as segments from one point to another.

        `sizes` has, for each segment, the width and the height of the image to which its mask is cut.
        """
        columns = np.ceil(np.column_stack([start[:, 0], stop[:, 0]]) - 0.5).clip(0, sizes[:, :1]).astype(np.intp)
        n_crossed = abs(columns[:, 1] - columns[:, 0])
        check_runs(n_crossed.sum() / 2)
        segment, x = np.arange(len(mask)).repeat(n_crossed), ranges(columns.min(axis=1), n_crossed)
        (x1, y1), (x2, y2) = start[segment].T, stop[segment].T
        y = np.ceil(y1 + (x + 0.5 - x1) * (y2 - y1) / (x2 - x1) - 0.5).clip(0, sizes[segment, 1])
        return cls.between(key_of(mask[segment], x, y.astype(np.intp)))

    @lazy
    def _covered(self) -> Ints:
        return starts_of(self.end - self.begin)

    def span(self, mask: Ints, left: Ints | int = 0, right: Ints | int = LONGEST_SIDE) -> tuple[Ints, Ints]:
        """Return the first run of each of these masks between two columns, and its number of runs there."""
        first = self.begin.searchsorted(key_of(mask, left, 0))
        return first, (self.begin.searchsorted(key_of(mask, right, 0)) - first).clip(0)

    def areas(self, mask: Ints) -> Ints:
        first, n_runs = self.span(mask)
        return np.asarray(self._covered[first + n_runs] - self._covered[first])

    def bounds(self, n_masks: int) -> Floats:
        """Return rows of x1, y1, x2 and y2, with a column for each mask. An empty mask has zeros."""
        first, n_runs = self.span(np.arange(n_masks))
        bounds, is_filled = np.zeros((4, n_masks)), n_runs > 0
        first, last = first[is_filled], (first + n_runs - 1)[is_filled]
        top, bottom = self.begin & _COLUMN - 1, self.end & _COLUMN - 1
        left, right = place_of(self.begin[first])[0], place_of(self.begin[last])[0] + 1
        bounds[:, is_filled] = left, np.minimum.reduceat(top, first), right, np.maximum.reduceat(bottom, first)
        return bounds

    def renumbered(self, mask: Ints, number: Ints, left: Ints | int = 0, right: Ints | int = LONGEST_SIDE) -> "Runs":
        """Return the runs of these masks under new numbers. They are in order only if the numbers rise."""
        first, n_runs = self.span(mask, left, right)
        runs, shift = ranges(first, n_runs), ((number - mask) * _MASK).repeat(n_runs)
        return Runs(self.begin[runs] + shift, self.end[runs] + shift)

    def shared(self, one: Ints, other: Ints, left: Ints, right: Ints) -> Floats:
        """Count the pixels that each pair of masks share, all of which lie between the columns `left` and `right`."""
        shared = np.zeros(len(one))
        for part in uneven_chunks(self.span(one, left, right)[1] + self.span(other, left, right)[1], 1 << 16):
            pair = np.arange(len(one[part]))
            both = Runs.end_to_end([self.renumbered(m[part], pair, left[part], right[part]) for m in (one, other)])
            begin, end = np.sort(both.begin, kind="stable")[1:], np.sort(both.end, kind="stable")[:-1]
            shared[part] = totals(mask_of(begin), np.maximum(end - begin, 0), len(pair))
        return shared

    def sides(self) -> tuple[Ints, Ints]:
        """Return the top and the bottom of each upright stretch of outline, where a column differs from the last.

        A stretch of no length is a point on a level part of the outline.
        """
        edges = np.column_stack([self.begin, self.end]).ravel()
        edges = np.sort(np.concatenate([edges, edges + _COLUMN]), kind="stable")
        top, bottom = edges[::2], edges[1::2]
        check_runs((bottom - top).sum() / 2)
        return top, bottom

    def transposed(self) -> "Runs":
        """Swap columns and rows, for the formats whose runs go along each row."""
        top, bottom = self.sides()
        edges = ranges(top, bottom - top)
        x, y = place_of(edges)
        return Runs.between(key_of(mask_of(edges), y, x))
