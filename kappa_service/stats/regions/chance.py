"""What raters would reach by chance: in each comparison, one rater's regions are put elsewhere at random.

Regions keep their rater, subject and label, so every F1 keeps its denominator.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kappa_service.arrays import Flags, Floats, Ints, distinct, stable_order, totals
from kappa_service.stats.regions.links import Links
from kappa_service.stats.regions.marks import Marks, order_within
from kappa_service.stats.regions.shapes import Shapes
from kappa_service.stats.regions.sweep import Sweep
from kappa_service.stats.regions.words import Pieces

_MOST_DRAWS = 200
_DIGITS = 9  # of the longest subject's length, to which times are rounded
_ENOUGH_REGIONS = 10_000  # in all draws together; the simulation's SE is then at most 0.007


@dataclass(frozen=True, eq=False)
class SpanRoom:
    """Where the spans of each subject may lie."""

    lengths: Floats  # by subject; NaN where it is not known, and the subject is then left out
    pieces: tuple[Pieces, ...]  # of a text, the coarsest first; none for stretches of time


class Scattered:
    """Random draws of every subject. Spans move within their `room`, and the regions of images swap images.

    For images, `room` has a code for each subject, which those of one width and height share.
    """

    def __init__(self, marks: Marks, room: SpanRoom | Ints) -> None:
        is_drawn = ~np.isnan(room.lengths) if isinstance(room, SpanRoom) else np.ones(marks.n_subjects, bool)
        n_compared = int(marks.subject_size @ ((marks.n_raters - 1) * is_drawn))
        self.n_draws = min(_MOST_DRAWS, -(-_ENOUGH_REGIONS // max(n_compared, 1)))
        rng = np.random.default_rng(0)

        # The earlier record of a comparison stays and the later one moves, so most regions are needed both ways.
        is_needed = np.column_stack([marks.n_later[marks.record] > 0, marks.n_earlier[marks.record] > 0])
        is_needed &= is_drawn[marks.subject, None]
        draw, region, moves = np.broadcast_to(is_needed, (self.n_draws, *is_needed.shape)).nonzero()
        is_moved = moves == 1
        if isinstance(room, SpanRoom):
            self._shapes = _moved_along(marks, draw, region, is_moved, room, rng)
        else:
            source = region.copy()
            source[is_moved] = _lenders(marks, room, region[is_moved], rng)
            draw, region, is_moved = draw[source >= 0], region[source >= 0], is_moved[source >= 0]
            self._shapes = marks.shapes.roughly().take(source[source >= 0])
        self._marks, self._region, self._is_moved = marks, region, is_moved
        self.sweep = Sweep(draw * marks.n_subjects + marks.subject[region], self._shapes.bounds, is_moved)

    def links(self) -> Iterator[Links]:
        """Yield, in batches, the pairs of one rater's unmoved region and another's moved one that may overlap."""
        record = self._marks.record[self._region]
        for first, second in self.sweep.batches():
            wanted = (record[first] != record[second]) & self._is_moved[second]
            yield Links(self._marks, self._shapes, self._region, first[wanted], second[wanted])


def _moved_along(
    marks: Marks, draw: Ints, region: Ints, is_moved: Flags, room: SpanRoom, rng: np.random.Generator
) -> Shapes:
    """Return the span of each `region` in each `draw`, with those that `is_moved` put at random in their subject.

    A span of whole sentences keeps its number of sentences, one of whole words its number of words, and any other its
    length. Raters who mark such pieces at random meet far more often than spans that may start at any character.
    """
    subject, record = marks.subject[region], draw * len(marks.size) + marks.record[region]
    (start, _, end, _), lengths = marks.shapes.bounds[:, region], room.lengths[subject]
    if not room.pieces:
        start, end, lengths = _in_steps(start, end, lengths)

    def new_starts(moved: Ints, length: Floats, whole_length: Floats) -> Floats:
        """Shuffle a record's spans together or, if they do not fit side by side, as a layer for each label."""
        is_layered = totals(record[moved], length)[record[moved]] > whole_length
        layer = record[moved] * (marks.level.max() + 1) + is_layered * marks.level[region[moved]]
        return _shuffled(distinct(layer)[1], length, whole_length, rng)

    left = np.arange(len(region))
    for pieces in room.pieces:
        first, n_pieces = pieces.covered_by(subject[left], start[left], end[left])
        is_whole = n_pieces > 0
        own, first, n_pieces, left = left[is_whole], first[is_whole], n_pieces[is_whole], left[~is_whole]
        moves = is_moved[own]
        first[moves] = new_starts(own[moves], n_pieces[moves].astype(float), pieces.count(subject[own[moves]]))
        # A span that stays sheds the punctuation at its ends too, or no moved span could equal it.
        start[own], end[own] = pieces.bounds(subject[own], first, n_pieces)
    moved = left[is_moved[left]]
    length = (end - start)[moved]
    start[moved] = new_starts(moved, length, lengths[moved])
    end[moved] = start[moved] + length
    return Shapes.of_spans(start, end)


def _in_steps(start: Floats, end: Floats, lengths: Floats) -> tuple[Floats, Floats, Floats]:
    """Count time in the longest step that all bounds lie on, such as a frame, a second or an epoch of sleep.

    A subject's own end may fall between two steps.
    """
    tick = 10 ** max(np.ceil(np.log10(lengths.max())) - _DIGITS, -300)
    start, end, lengths = (np.rint(times / tick) for times in (start, end, lengths))
    step = np.gcd.reduce(np.append(start, end[end < lengths]).astype(np.int64)) or 1
    start = start / step
    end = np.maximum(np.ceil(end / step), start + 1)
    return start, end, np.maximum(np.ceil(lengths / step), end)


def _shuffled(layer: Ints, length: Floats, room: Floats, rng: np.random.Generator) -> Floats:
    """Return new starts for spans of these lengths: each layer's lie in a random order, with random gaps between.

    Raters seldom mark one place twice, so spans that were dropped one by one would pile up and meet too few of
    another rater's. Where a layer's spans are too long to lie side by side in their `room`, they overlap evenly.
    """
    share = rng.random(len(layer))
    order = order_within(layer, share)
    length_by_layer = totals(layer, length)
    before = np.empty(len(layer))
    before[order] = length[order].cumsum() - length[order]
    before -= (length_by_layer.cumsum() - length_by_layer)[layer]
    slack = room - length_by_layer[layer]
    start = before + share * (np.maximum(slack, 0) + 1)
    is_crowded = slack < 0
    start[is_crowded] = before[is_crowded] * (room - length)[is_crowded] / (room - length - slack)[is_crowded]
    return np.asarray(np.clip(np.floor(start), 0, room - length))


def _lenders(marks: Marks, size_code: Ints, region: Ints, rng: np.random.Generator) -> Ints:
    """Draw for each region one of another subject, whose outline it takes. Return -1 where there is no other.

    Raters who never looked would still draw where such things usually are. So the lender has the same label and lies
    in an image of the same size, or else has the same label, or else is any region.
    """
    share, lender, n = rng.random(len(region)), np.full(len(region), -1), marks.n_subjects
    label_and_size = marks.level * (size_code.max() + 1) + size_code[marks.subject]
    for stratum in (label_and_size, marks.level, np.zeros_like(marks.level)):
        left, order = np.flatnonzero(lender < 0), stable_order(stratum)
        keys, of_stratum = (stratum * n + marks.subject)[order], stratum[region[left]] * n
        of_subject = of_stratum + marks.subject[region[left]]
        pool, own = keys.searchsorted([of_stratum, of_stratum + n]), keys.searchsorted([of_subject, of_subject + 1])
        # The place is a `share` of the way through the pool, passing over the subject's own regions.
        n_own = own[1] - own[0]
        n_others = pool[1] - pool[0] - n_own
        place = pool[0] + (share[left] * n_others).astype(np.intp)
        lender[left[n_others > 0]] = order[(place + n_own * (place >= own[0]))[n_others > 0]]
        if n_others.all():
            break
    return lender
