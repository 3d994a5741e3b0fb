"""An estimator's formula applied to data: the estimate, each subject's influence, and the unrestricted SE."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from schemas.lazy import lazy
from schemas.ratings import Floats, Ints, Ratings, distinct
from service.stats.budget import charge
from service.stats.matrices import Matrix, level_counts, stack
from service.stats.model import Estimator, Model, Scale
from service.stats.patterns import Patterns, joined, units
from service.stats.prior import pseudo_subjects
from service.stats.terms import Term

_NO_PRIOR = np.zeros((0, 2))


def on_used_levels(ratings: Ratings, scale: Scale) -> tuple[Ratings, Scale]:
    """Drop the levels that nobody used; the rest keep their distances. A lone level keeps a neighbour."""
    places, level = distinct(ratings.level, ratings.n_levels)
    used = ratings.level[places]
    if len(used) == 1 < ratings.n_levels:
        first = min(used[0], ratings.n_levels - 2)
        used, level = np.array([first, first + 1]), ratings.level - first
    if len(used) < ratings.n_levels:
        ratings = replace(ratings, level=level, n_levels=len(used))
    return ratings, replace(scale, distance=scale.distance.among(used))


def kappa_of(observed: Floats, expected: Floats, least: float = 0) -> Floats:
    """NaN where chance disagreement is no more than `least`."""
    return np.where(expected > least, 1 - np.maximum(observed, 0) / expected, np.nan)


@dataclass(frozen=True, eq=False)
class Fit:
    """One model on several problems at once, such as a study's levels or its pairs of raters.

    A unit is what a bootstrap draws: a pattern, or a cluster.
    The model has a row for each, then for each pseudo-subject.
    """

    model: Model
    frequency: Floats  # (units, problems)
    n_informative: Floats  # per problem: clusters, or subjects with two or more ratings
    prior: Floats  # the shape and scale of each pseudo-subject's Gamma weight
    ddof: int

    @lazy
    def width(self) -> int:
        return sum(int(block.shape[1]) for block in self.model.statistics) + self.model.hidden_width

    @lazy
    def n(self) -> Floats:
        return np.asarray(self.frequency.sum(0))

    @lazy
    def _evaluated(self) -> tuple[list[Term], tuple[Term, Term]]:
        charge(40 * self.frequency.shape[1] * (self.width + len(self.frequency)))
        weights = np.concatenate([self.frequency, np.zeros((len(self.prior), len(self.n)))])
        sums = [Term(block.T @ weights) for block in self.model.statistics]
        return sums, self.model.formula(*sums)

    @property
    def observed(self) -> Floats:
        return np.asarray(np.maximum(self._evaluated[1][0].value[0], 0))

    @property
    def expected(self) -> Floats:
        return np.asarray(self._evaluated[1][1].value[0])

    @lazy
    def kappa(self) -> Floats:
        return kappa_of(self.observed, self.expected)

    @lazy
    def slopes(self) -> tuple[Floats, Floats]:
        """How observed and chance disagreement change with the weight of each row, at a fixed total."""
        sums, (observed, expected) = self._evaluated
        return self._slope(observed, sums), self._slope(expected, sums)

    def _slope(self, output: Term, sums: list[Term]) -> Floats:
        leaves: dict[Term, Floats] = {}
        output.add_slopes(np.ones_like(output.value), leaves)
        slope = np.zeros((len(self.frequency) + len(self.prior), len(self.n)))
        for block, term in zip(self.model.statistics, sums, strict=True):
            if term in leaves:
                slope += block @ leaves[term]
        slope -= np.einsum("ij,ij->j", slope[: len(self.frequency)], self.frequency) / self.n
        return slope

    @lazy
    def influence(self) -> Floats:
        """The gradient of kappa in each unit's weight: the delta method."""
        observed, expected = (slope[: len(self.frequency)] for slope in self.slopes)
        influence: Floats = ((1 - self.kappa) * expected - observed) / self.expected
        influence[abs(influence) * self.n < 1e-11] = 0  # rounding error must not pass for variance
        return influence

    def variance(self, influence: Floats) -> Floats:
        squares = np.einsum("ij,ij,ij->j", self.frequency, influence, influence)
        return np.where(self.n_informative > 1, squares * self.n / (self.n - self.ddof), np.nan)

    @lazy
    def se(self) -> Floats:
        return np.sqrt(self.variance(self.influence))

    def regrouped(self, loading: Matrix, frequency: Floats, n_informative: float) -> "Fit":
        """The same single problem with other units: `loading` is how much of each old unit a new one holds."""
        real = len(self.frequency)
        unit_size = float(self.n_informative[0]) / n_informative  # a pseudo-subject weighs as much as a mean unit
        blocks = [stack(loading @ block[:real], block[real:] * unit_size) for block in self.model.statistics]
        model = replace(self.model, statistics=blocks)
        return Fit(model, frequency[:, None], np.array([n_informative]), self.prior, self.ddof)

    def only(self, problem: int) -> "Fit":
        return replace(self, frequency=self.frequency[:, [problem]], n_informative=self.n_informative[[problem]])


def fit_patterns(
    estimator: Estimator, ratings: Ratings, scale: Scale, smoothed: bool, frequency: Floats | None = None
) -> Fit:
    """`ratings` and `scale` come from `on_used_levels`. `frequency` gives each problem's own, if there are several."""
    frequency = ratings.frequency[:, None] if frequency is None else frequency
    n_informative = (ratings.n_ratings >= 2) @ frequency
    prior = _NO_PRIOR
    if smoothed and ratings.n_levels > 1:
        pseudo, prior = pseudo_subjects(ratings, scale.distance)
        ratings = joined(ratings, pseudo)
    return Fit(estimator.model(ratings, scale), frequency, n_informative, prior, ddof=0 if estimator.two_raters else 1)


def on_shared_units(
    fits: Sequence[Fit], indexes: Sequence[Ints], frequency: Floats, clusters: Ints | None
) -> list[Fit]:
    """Fits that resample together: by cluster if there are any, else by subject.

    `indexes` map subjects to their units.
    """
    widths = [len(fit.frequency) for fit in fits]
    shared = units(indexes, widths, frequency, clusters)
    loading, ends = level_counts(shared), np.cumsum(widths)
    n = float(shared.frequency.sum())
    n = min(n, max(float(fit.n_informative[0]) for fit in fits))
    return [
        fit.regrouped(loading[:, end - width : end], shared.frequency, n)
        for fit, width, end in zip(fits, widths, ends, strict=True)
    ]


def by_cluster(fit: Fit, patterns: Patterns, frequency: Floats, clusters: Ints | None) -> Fit:
    return fit if clusters is None else on_shared_units([fit], [patterns.index], frequency, clusters)[0]
