"""Ratings that were added because a subject's first ratings disagreed.

A tie-break mostly sides with one of the first raters, so counting it raises any coefficient. The data do not say which
ratings came first, but a model of the protocol does: every subject gets b ratings, and then more with the chance p_d
if those are disputed, or p_s if they are settled. EM estimates both. Of the disputed subjects that got more, the share
1 - p_s / p_d would not have got them otherwise, and is cut back to b ratings. What remains is missing at random, so
nothing is cut where p_d = p_s, and everything where only disputes were followed up.

Which ratings of such a subject came first is drawn from the model, by an even sequence that the data alone fix. After
votes of A, A and B under a strict rule, the first two were A and B, and only the name of the rater is in doubt.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from math import comb

import numpy as np

from kappa_service.arrays import Floats, Ints, mixed_bits, ranges, starts_of, totals
from kappa_service.stats.design.panels import separate_panels
from kappa_service.stats.distances import Distance
from kappa_service.stats.patterns import Patterns, entry_hashes
from kappa_service.study.ratings import Ratings

# Hard subjects often get more ratings for reasons other than their first ones, which gives odds ratios of up to about
# 10. A protocol gives hundreds. Between these two, the cut is phased in, so that no single rating switches it on.
ODDS_RATIOS = 12, 36

_LEAST_SHARE_OF_SUBJECTS = 0.05  # that stopped at b ratings, for b to be a stage of a protocol
_MOST_RATINGS = 15  # of a subject that is cut; one with more is a test question, and not a tie
_MOST_SUBSETS = 40
_EM_STEPS = 40
_GOLDEN = 0.6180339887498949  # Its multiples, modulo 1, spread evenly.


def without_tie_breaks(ratings: Ratings, distance: Distance) -> tuple[Ratings, Ints] | None:
    """Return the first ratings, and the row that each of their rows came from; or None if none broke a tie.

    Sites can have protocols of their own, so each separate panel is looked at before the study as a whole.
    """
    sizes = ratings.n_ratings[ratings.n_ratings >= 2]
    if not len(sizes) or sizes.min() == sizes.max() or sizes.min() >= _MOST_RATINGS:
        return None
    if ratings.count is not None and sizes.max() > 10 * _MOST_RATINGS:  # Such tallies are no panel's votes.
        return None
    first, source = _one_entry_each(ratings), np.arange(len(ratings))
    panel = separate_panels(first) if first.rater is not None else np.zeros(len(first), np.intp)
    parts = np.split(panel.argsort(kind="stable"), np.flatnonzero(np.diff(np.sort(panel))) + 1)
    if len(parts) > 1:
        cut = [_cut_back(first.take(rows), distance) for rows in parts]
        source = np.concatenate([rows[origin] for rows, (_, origin) in zip(parts, cut, strict=True)])
        first = _end_to_end([part for part, _ in cut])
    first, origin = _cut_back(first, distance)
    if first.weight.sum() == ratings.weight.sum():
        return None
    order = source[origin].argsort(kind="stable")
    return first.take(order), source[origin][order]


def _one_entry_each(ratings: Ratings) -> Ratings:
    if ratings.count is None:
        return ratings
    level = ratings.level.repeat(ratings.count.astype(np.intp))
    return replace(ratings, starts=starts_of(ratings.n_ratings.astype(np.intp)), level=level, count=None)


def _end_to_end(parts: list[Ratings]) -> Ratings:
    sizes, level, frequency = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("sizes", "level", "frequency")
    )
    rater = None if parts[0].rater is None else np.concatenate([part.who for part in parts])
    return replace(parts[0], starts=starts_of(sizes), level=level, frequency=frequency, rater=rater)


def _cut_back(ratings: Ratings, distance: Distance) -> tuple[Ratings, Ints]:
    """Undo each stage of a protocol, the last first. Return the ratings, and the row that each row came from."""
    source, n_by_size = np.arange(len(ratings)), totals(ratings.sizes, ratings.frequency)
    stages = np.flatnonzero(n_by_size[:-1] >= _LEAST_SHARE_OF_SUBJECTS * n_by_size[2:].sum())
    for n_first in stages[(stages >= 2) & (stages < _MOST_RATINGS)][::-1].tolist():
        if cut := _cut_to(n_first, ratings, distance):
            ratings, source = cut[0], source[cut[1]]
    return ratings, source


def _cut_to(n_first: int, ratings: Ratings, distance: Distance) -> tuple[Ratings, Ints] | None:
    stopped, went_on = ratings.sizes == n_first, (ratings.sizes > n_first) & (ratings.sizes <= _MOST_RATINGS)
    if not (stopped.any() and went_on.any()):
        return None
    apart, frequency = distance.within(ratings).round(12), ratings.frequency
    at_stop, further = (np.average(apart, weights=frequency * rows) for rows in (stopped, went_on))
    if further <= 1.25 * at_stop:  # The odds ratio is then far below the least that counts.
        return None

    rows = np.flatnonzero(went_on)
    patterns = Patterns.of(ratings.take(rows))
    orders = _PossibleFirsts(patterns.ratings, n_first, distance, _share_given_first(ratings, n_first))
    # A dispute is any disagreement or, as where only distant scores are reviewed, more than was ever let stand.
    let_stand = np.quantile(apart[stopped], [0.95, 1], weights=frequency[stopped], method="inverted_cdf")
    fits = [orders.fit(bar, apart[stopped], frequency[stopped]) for bar in sorted({0.0, *let_stand.tolist()})]
    odds_ratio, chance_of_cut = max(fits, key=lambda fit: fit[0])
    strength = np.interp(np.log(odds_ratio), np.log(ODDS_RATIOS), (0, 1))
    return _drawn(ratings, rows, patterns, orders, strength * chance_of_cut) if strength else None


def _share_given_first(ratings: Ratings, n_first: int) -> Floats | None:
    """Return how often each rater is on a subject that stopped at `n_first` ratings. A tie-breaker never is."""
    if ratings.rater is None:
        return None
    size = ratings.each(ratings.sizes)
    stopped, in_all = (ratings.rater_sums(ratings.weight * rows) for rows in (size == n_first, size >= n_first))
    return np.asarray((stopped + 0.5 * stopped.sum() / in_all.sum()) / (in_all + 0.5))


@lru_cache(maxsize=128)
def _subsets(size: int, n_first: int) -> Ints:
    """Return each way to pick the first ratings from a row's, or an even sample of them."""
    every = np.array(list(combinations(range(size), n_first)))
    if comb(size, n_first) <= _MOST_SUBSETS:
        return every
    return every[np.random.default_rng(0).choice(len(every), _MOST_SUBSETS, replace=False)]


class _PossibleFirsts:
    """For each row with more than `n_first` ratings, the subsets of them that may have come first."""

    def __init__(self, ratings: Ratings, n_first: int, distance: Distance, given_first: Floats | None) -> None:
        self.ratings, blocks = ratings, []
        for size in np.unique(ratings.sizes).tolist():
            starts = ratings.starts[:-1][ratings.sizes == size]
            blocks.append((starts[:, None, None] + _subsets(size, n_first)).reshape(-1, n_first))
        entries = np.concatenate(blocks)
        self.entries = entries[ratings.row[entries[:, 0]].argsort(kind="stable")]  # (subsets, n_first)
        self.row, level = ratings.row[self.entries[:, 0]], ratings.level[self.entries]
        pairs = list(combinations(range(n_first), 2))
        self._apart = (sum(distance.between(level[:, a], level[:, b]) for a, b in pairs) / np.array(len(pairs))).round(
            12
        )
        prior = np.ones(len(self.row)) if given_first is None else given_first[ratings.who[self.entries]].prod(1)
        self._prior = prior / totals(self.row, prior)[self.row]

    def fit(self, bar: float, stopped_apart: Floats, stopped_frequency: Floats) -> tuple[float, Floats]:
        """Fit the protocol, where ratings further apart than `bar` are a dispute.

        Return the odds ratio of a dispute's getting more ratings, and for each subset the chance that it came first
        and that the rest were added only because of it.
        """
        is_disputed, frequency = self._apart > bar, self.ratings.frequency
        prior = totals(self.row, self._prior * is_disputed).clip(0, 1)
        disputes_left = float(stopped_frequency @ (stopped_apart > bar))
        settled_left = float(stopped_frequency.sum()) - disputes_left
        if_disputed = if_settled = 0.5
        for _ in range(_EM_STEPS):
            likelihood = np.maximum(prior * if_disputed + (1 - prior) * if_settled, 1e-300)
            disputed = float(frequency @ (prior * if_disputed / likelihood))
            settled = max(float(frequency.sum()) - disputed, 0)
            if_disputed = disputed / max(disputed + disputes_left, 1e-300)
            if_settled = settled / max(settled + settled_left, 1e-300)
        # One more subject in each cell keeps a small study from showing a protocol by luck.
        odds_ratio = (disputed + 1) * (settled_left + 1) / ((settled + 1) * (disputes_left + 1))
        return odds_ratio, self._prior * is_disputed * max(if_disputed - if_settled, 0) / likelihood[self.row]


def _drawn(
    ratings: Ratings, rows: Ints, patterns: Patterns, orders: _PossibleFirsts, chance: Floats
) -> tuple[Ratings, Ints]:
    """Cut `rows` back to their subsets, each with its `chance`. A row that stands for many subjects is split."""
    pattern, first_subset = patterns.index, orders.row.searchsorted(np.arange(len(patterns.ratings) + 1))
    by_pattern = pattern.argsort(kind="stable")
    nth = np.empty(len(rows))
    nth[by_pattern] = np.arange(len(rows)) - pattern[by_pattern].searchsorted(pattern[by_pattern])
    start = mixed_bits(patterns.ratings.row_sums(entry_hashes(patterns.ratings))) / 2.0**64
    offset = (start[pattern] + _GOLDEN * nth) % 1

    n_subsets = np.diff(first_subset)[pattern]
    subset, own = ranges(first_subset[pattern], n_subsets), np.arange(len(rows)).repeat(n_subsets)
    up_to = chance.cumsum()
    up_to -= (up_to - chance)[first_subset[:-1]][orders.row]
    after, before = (
        np.floor(ratings.frequency[rows][own] * share[subset].round(6).clip(0, 1) + offset[own])
        for share in (up_to, up_to - chance)
    )
    is_drawn = after > before
    n_cut, row, subset = (after - before)[is_drawn], rows[own[is_drawn]], subset[is_drawn]

    n_whole = ratings.frequency - totals(row, n_cut, len(ratings))
    whole = np.flatnonzero(n_whole > 0)
    kept, source = orders.entries[subset].ravel(), patterns.ratings
    cut = replace(
        source,
        starts=np.arange(len(subset) + 1) * orders.entries.shape[1],
        level=source.level[kept],
        rater=None if source.rater is None else source.rater[kept],
        frequency=n_cut,
    )
    return _end_to_end([replace(ratings.take(whole), frequency=n_whole[whole]), cut]), np.concatenate([whole, row])
