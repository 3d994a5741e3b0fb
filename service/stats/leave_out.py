"""The coefficient without each rater in turn."""

from collections.abc import Callable

import numpy as np

from schemas.arrays import Floats, Ints
from schemas.lazy import lazy
from schemas.ratings import Ratings
from service.stats.budget import charge, reserve
from service.stats.distances import Distance
from service.stats.estimators.conger import chance_without
from service.stats.estimators.krippendorff import ordinal_after
from service.stats.fit import fit_patterns, kappa_of, on_used_levels
from service.stats.matrices import Matrix, chunks, dense, rows_of, stack, summed
from service.stats.model import Estimator, Scale, Subjects
from service.stats.patterns import Sample
from service.stats.terms import Term

_REMEDY = "Pick fewer raters with `raters`, or use the estimator fleiss."


def kappas_without(estimator: Estimator, sample: Sample, scale: Scale, singles: bool) -> Floats:
    """The sample's raters are known. `singles`: a subject left with one rating stays in."""
    if sample.ratings.n_raters < 3:
        return np.full(sample.ratings.n_raters, np.nan)
    if estimator.by_rater:
        kappas = _by_rater(estimator, *on_used_levels(sample.patterns(singles=singles).ratings, scale), singles)
    else:
        kappas = _by_changed_sums(estimator, sample, scale, singles)
    return np.where(np.isfinite(kappas), kappas, np.nan)


def _by_rater(estimator: Estimator, ratings: Ratings, scale: Scale, singles: bool) -> Floats:
    """The others' margins stay as they are, unless a subject drops out with the rater. Then they are fitted anew."""
    f, r = ratings.frequency, ratings.n_ratings
    subjects = Subjects(ratings, scale)
    left = ratings.each(subjects.within) - 2 * scale.distance.to_rest(ratings)
    change = left * ratings.each((r > 2) / np.maximum((r - 1) * (r - 2), 1)) - ratings.each(subjects.disagreement)
    apart = f @ subjects.disagreement + ratings.rater_sums(ratings.weight * change)
    n_dropped = ratings.rater_sums(ratings.weight * ratings.each(r == 2))
    expected = np.where(n_dropped, 0, chance_without(ratings, scale))
    kappas = kappa_of(apart / (f @ (r >= 2) - n_dropped), expected, 1e-12 * expected.max())
    refitted = n_dropped.nonzero()[0]
    charge((150 + 8 * ratings.n_levels) * len(refitted) * len(ratings.level), _REMEDY)
    kappas[refitted] = [_refit(estimator, ratings, scale, singles, rater) for rater in refitted.tolist()]
    return kappas


def _refit(estimator: Estimator, ratings: Ratings, scale: Scale, singles: bool, rater: int) -> float:
    rest = ratings.where(ratings.who != rater)[0]
    if rest.sizes.max() < 2:
        return np.nan
    rest = rest if singles else rest.take((rest.sizes >= 2).nonzero()[0])
    return float(fit_patterns(estimator, rest, scale, smoothed=False).kappa[0])


class _WithOneFewer(Subjects):
    """The patterns, and then for each of some entries its pattern with one rating fewer there."""

    def __init__(self, ratings: Ratings, scale: Scale, entries: Ints) -> None:
        super().__init__(ratings, scale)
        self._entries, self._source = entries, ratings.row.take(entries)
        self.frequency = np.concatenate([ratings.frequency, np.zeros(len(entries))])

    @lazy
    def n_ratings(self) -> Floats:
        return np.concatenate([self.ratings.n_ratings, self.ratings.n_ratings.take(self._source) - 1])

    def margins(self, distance: Distance) -> Matrix:
        whole = super().margins(distance)
        sizes = np.minimum(self.ratings.sizes, whole.shape[1])
        reserve(float(sizes @ self.ratings.sizes), "cells in the patterns without a rater", _REMEDY)
        removed = distance.margins_alone(self.ratings.level.take(self._entries))
        return stack(whole, rows_of(whole, self._source) - removed)

    @lazy
    def within(self) -> Floats:
        to_rest = self.scale.distance.to_rest(self.ratings)
        whole = self.ratings.row_sums(self.ratings.weighted(to_rest))
        return np.concatenate([whole, whole.take(self._source) - 2 * to_rest.take(self._entries)])


def _by_changed_sums(estimator: Estimator, sample: Sample, scale: Scale, singles: bool) -> Floats:
    """Leaving a rater out swaps each of their subjects' patterns for the one with a rating fewer."""
    known, m = sample.patterns(singles=singles).ratings, sample.ratings.n_raters
    pooled, entry = sample.pooled_entries(singles)
    pooled, scale = on_used_levels(pooled, scale)
    stays = pooled.each(pooled.n_ratings > (1 if singles else 2))
    subjects = _WithOneFewer(pooled, scale, stays.nonzero()[0])
    formula, width = (ordinal_after(subjects), 4 * pooled.n_levels) if scale.by_rank else _after(estimator, subjects)
    least = 1e-12 * formula(np.zeros((1, len(subjects.frequency))))[1].value[0, 0]
    charge(20 * m * width, _REMEDY)

    swapped = np.concatenate([pooled.row.take(entry), (stays.cumsum() + len(pooled) - 1).take(entry)])
    weight = np.concatenate([-known.weight, known.weight * stays.take(entry)])
    change = summed(np.tile(known.who, 2), swapped, weight, (m, len(subjects.frequency)))
    kappas = np.empty(m)
    for part in chunks(m, width, 1 << 18):
        observed, expected = formula(change if part == slice(0, m) else change[part])
        kappas[part] = kappa_of(observed.value[0], expected.value[0], least)
    return kappas


def _after(estimator: Estimator, subjects: Subjects) -> tuple[Callable[[Matrix], tuple[Term, Term]], int]:
    """The formula after each row of changes to the patterns' frequencies, and how many sums it takes."""
    model = estimator.model(subjects)
    whole = [block.T @ subjects.frequency[:, None] for block in model.statistics]

    def formula(change: Matrix) -> tuple[Term, Term]:
        sums = (total + dense(change @ block).T for total, block in zip(whole, model.statistics, strict=True))
        return model.formula(*map(Term, sums))

    return formula, sum(map(len, whole))
