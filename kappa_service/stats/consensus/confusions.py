"""The raters' confusion matrices, each drawn towards a simpler one so that a few ratings cannot overfit it.

Rater r gave level g to c_rtg subjects whose true level is t. The chance that they do so is estimated as

    (c_rtg + s q_rtg) / (c_rt. + s),

where q is what the rater's overall skill implies, and that skill is in turn drawn towards the crowd's. Each prior's
strength, such as s, comes from the method of moments: the less the raters really differ, the stronger it is.
"""

import numpy as np
from scipy.sparse import csr_array

from kappa_service.arrays import Floats, distinct, ranges, starts_of, totals
from kappa_service.study.ratings import Ratings

_PSEUDO_RATINGS = 2, 100  # the weakest and the strongest prior


class Confusions:
    """The matrices of nominal levels. Only the cells (rater, true level, given level) that can occur are kept.

    `options` has an entry for each subject and each level that may be its true one. For each of those entries, `truth`
    is the number of subjects that are taken to have that level.
    """

    def __init__(self, ratings: Ratings, options: Ratings, truth: Floats) -> None:
        k, sizes = ratings.n_levels, ratings.sizes[options.row]
        keys = (ratings.who * k * k + ratings.level)[ranges(ratings.starts[options.row], sizes)]
        keys += (options.level * k).repeat(sizes)
        places, cell = distinct(keys, ratings.n_raters * k * k)
        self._in_cell = csr_array((np.ones(len(cell)), cell, starts_of(sizes)), shape=(len(sizes), len(places)))
        self._by_cell = self._in_cell.T

        rater_and_true, given = np.divmod(keys[places], k)
        self._rater, self._true = np.divmod(rater_and_true, k)
        self._n_levels, self._steps_off, self._is_hit = k, abs(given - self._true), given == self._true
        self._first_of_row, self._row = distinct(rater_and_true, ratings.n_raters * k)
        self.n_wrong_levels = max(len(ratings.used_levels) - 1, 1)

        counts = self._counts(truth)
        self.workload = totals(self._rater, counts, ratings.n_raters)
        self._skill_prior = self._strength_for_skill(counts)
        self._row_prior = self._strength_for_rows(counts)

    def log_likelihood(self, truth: Floats) -> Floats:
        """Fit the matrices to `truth`, and return the log chance of a subject's ratings under each of its options."""
        counts, strength = self._counts(truth), self._row_prior
        chance = (counts + strength * self._implied(counts)[0]) / (totals(self._row, counts)[self._row] + strength)
        return np.asarray(self._in_cell @ np.log(chance))

    def final_accuracy(self, truth: Floats) -> Floats:
        """Return each rater's accuracy. The prior is fitted anew, as raters differ more than the first vote showed."""
        counts = self._counts(truth)
        return self._accuracy(counts, self._strength_for_skill(counts))

    def _counts(self, truth: Floats) -> Floats:
        return np.asarray(self._by_cell @ truth)

    def _hits(self, counts: Floats) -> tuple[Floats, float]:
        """Return each rater's hits, and the crowd's accuracy. With nothing to go by, that is taken as 3 in 4."""
        hits = totals(self._rater, counts * self._is_hit, len(self.workload))
        return hits, float((hits.sum() + 0.75) / (self.workload.sum() + 1))

    def _accuracy(self, counts: Floats, strength: float) -> Floats:
        hits, crowd = self._hits(counts)
        return (hits + strength * crowd) / (self.workload + strength)

    def _implied(self, counts: Floats) -> tuple[Floats, Floats]:
        """Return each cell's q, and the sum of q^2 over its whole row. Errors fall evenly on the wrong levels."""
        accuracy = self._accuracy(counts, self._skill_prior)
        miss = (1 - accuracy) / self.n_wrong_levels
        squares = accuracy**2 + self.n_wrong_levels * miss**2
        return np.where(self._is_hit, accuracy[self._rater], miss[self._rater]), squares[self._rater]

    def _strength_for_skill(self, counts: Floats) -> float:
        hits, crowd = self._hits(counts)
        return _strength(float(np.sum((hits - self.workload * crowd) ** 2)), self.workload, crowd * (1 - crowd))

    def _strength_for_rows(self, counts: Floats) -> float:
        n, (implied, squares) = totals(self._row, counts), self._implied(counts)
        squares = squares[self._first_of_row]
        # The sum of (count - n q)^2 is multiplied out, so that it takes in the cells that cannot occur.
        return _strength(float(counts @ (counts - 2 * n[self._row] * implied) + n**2 @ squares), n, 1 - squares)


class OrderedConfusions(Confusions):
    """The matrices of ordered levels, on which a near miss is likelier than a far one."""

    def _implied(self, counts: Floats) -> tuple[Floats, Floats]:
        """Return q and its rows' sums of squares, where a miss is less likely by a factor with each further step.

        The factor is a geometric distribution's, for the crowd's mean miss. It is scaled to be 1 for guesses.
        """
        k, accuracy = self._n_levels, self._accuracy(counts, self._skill_prior)[self._rater]
        mean_miss, if_guessed = (counts @ self._steps_off + 1.5) / (counts @ ~self._is_hit + 1), (k + 1) / 3
        factor = min((1 - 1 / mean_miss) / (1 - 1 / if_guessed), 0.999)

        def over_misses(x: float) -> Floats:
            """Sum x to the power of the steps off, over the wrong levels of each cell's row."""
            return np.asarray(x * (2 - x**self._true - x ** (k - 1 - self._true)) / (1 - x))

        scale = (1 - accuracy) / over_misses(factor)
        miss = np.maximum(scale * factor**self._steps_off, 1e-300)
        return np.where(self._is_hit, accuracy, miss), accuracy**2 + scale**2 * over_misses(factor**2)


def _strength(squares: float, n: Floats, variance: Floats | float) -> float:
    """Return the strength s of a Dirichlet prior, by the method of moments.

    Counts out of n then have squared deviations of n variance (1 + (n - 1) / (s + 1)), on average.
    """
    least, most = _PSEUDO_RATINGS
    excess = squares - np.sum(n * variance)
    if excess <= 0:
        return most
    return float(np.clip(np.sum(n * (n - 1) * variance) / excess - 1, least, most))
