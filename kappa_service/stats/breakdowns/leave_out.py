"""The coefficient without each rater in turn, from what their ratings add to its sums.

To refit once for each rater would take a crowd hours.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from kappa_service.arrays import Floats, totals
from kappa_service.lazy import lazy
from kappa_service.stats.distances import Distance
from kappa_service.stats.fit import Estimator, Studies
from kappa_service.stats.influence import kappa_of


def kappas_without(estimator: Estimator, study: Studies, with_all: float) -> Floats:
    """Return the kappa of one study without each of its known raters in turn, or NaN where the rest have none.

    `with_all` is the study's chance disagreement.
    """
    if study.ratings.n_raters < 3:
        return np.full(study.ratings.n_raters, np.nan)
    d_o, d_e = estimator.without_each_rater(study)
    kappas = kappa_of(d_o, d_e)
    # Where one rater made nearly all the chance disagreement, taking theirs away leaves mostly rounding error.
    for rater in (~(d_e > 1e-6 * with_all) & (with_all > 0)).nonzero()[0].tolist():
        kappas[rater] = _refitted(estimator, study, rater)
    return np.where(np.isfinite(kappas), kappas, np.nan)


def _refitted(estimator: Estimator, study: Studies, rater: int) -> float:
    rest = study.ratings.where(study.ratings.who != rater)[0]
    if not len(rest) or rest.sizes.max() < 2:
        return np.nan
    rest = rest if study.gwet_rule else rest.take((rest.sizes >= 2).nonzero()[0])
    parts = estimator.disagreement(replace(study, ratings=rest, study=study.study[: len(rest)]))
    return float(kappa_of(parts.d_o, parts.d_e)[0])


class WithoutEachRater:
    """Means over subjects, with a value for each rater left out. Subjects weigh alike, or else `by_ratings`."""

    def __init__(self, study: Studies, by_ratings: bool = False) -> None:
        self._ratings, self._distance = study.ratings, study.distance
        r = study.ratings.n_ratings
        self._left = study.ratings.each(r - 1)
        stays = self._left >= (1 if study.gwet_rule else 2)
        # A subject's weight; and for each entry, its subject's weight once the entry is gone.
        self._size = r if by_ratings else np.ones(len(r))
        self._size_after = stays * (self._left if by_ratings else 1.0)

    def total(self, value: Floats, value_after: Floats) -> Floats:
        ratings = self._ratings
        return ratings.frequency @ value + ratings.rater_sums(ratings.weight * (value_after - ratings.each(value)))

    @lazy
    def total_size(self) -> Floats:
        return self.total(self._size, self._size_after)

    def observed(self) -> Floats:
        """Return d_o without each rater. A rating takes with it twice its distance to the rest of its subject."""
        ratings, r, left = self._ratings, self._ratings.n_ratings, self._left
        to_rest = self._distance.to_rest(ratings)
        apart = ratings.row_sums(to_rest)
        size, size_after = self._size * (r >= 2), self._size_after * (left >= 2)
        within = apart / np.maximum(r * (r - 1), 1)
        within_after = (ratings.each(apart) - 2 * to_rest) / np.maximum(left * (left - 1), 1)
        return self.total(size * within, size_after * within_after) / self.total(size, size_after)

    @lazy
    def margin(self) -> Floats:
        """The pooled margin with every rater."""
        ratings = self._ratings
        return totals(ratings.level, ratings.weight * ratings.each(self._size / ratings.n_ratings), ratings.n_levels)

    @lazy
    def margin_change(self) -> "sparse.csr_array[np.float64]":
        """The change in the margin (columns) without each rater (rows), whose subjects' other ratings weigh more."""
        ratings, tallies = self._ratings, self._ratings.tallied()
        (m, k), n = (ratings.n_raters, ratings.n_levels), len(ratings)
        per_rating_after = ratings.weight * self._size_after / np.maximum(self._left, 1)
        gain = per_rating_after - ratings.weight * ratings.each(self._size / ratings.n_ratings)
        changed = gain.nonzero()[0]
        gains = sparse.csr_array((gain[changed], (ratings.who[changed], ratings.row[changed])), (m, n))
        counts = sparse.csr_array((tallies.votes, tallies.level, tallies.starts), (n, k))
        own = sparse.csr_array((per_rating_after, (ratings.who, ratings.level)), (m, k))
        return sparse.csr_array(gains @ counts - own)

    def pooled_chance(self, distance: Distance) -> Floats:
        """Return pi' D pi without each rater, by expanding (margin + change)' D (margin + change)."""
        change, to_margin = self.margin_change, distance.apply(self.margin)
        rater = np.arange(change.shape[0]).repeat(np.diff(change.indptr))
        to_change = distance.to_group(rater, change.indices.astype(np.intp), change.data)
        squared = totals(rater, change.data * to_change, change.shape[0])
        return np.asarray((self.margin @ to_margin + 2 * (change @ to_margin) + squared) / self.total_size**2)
