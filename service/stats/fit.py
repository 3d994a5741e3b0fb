"""An estimator's formula applied to data: the estimate, each subject's influence, and the unrestricted SE."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from schemas.arrays import Floats, Ints, renumbered
from schemas.lazy import lazy
from schemas.ratings import Ratings
from service.stats.budget import charge
from service.stats.matrices import Matrix, stack
from service.stats.model import Estimator, Model, Scale, Subjects
from service.stats.patterns import joined
from service.stats.prior import pseudo_subjects
from service.stats.terms import Term
from service.stats.weighting import Weighting

_NO_PRIOR = np.zeros((0, 2))


def on_used_levels(ratings: Ratings, scale: Scale, study: Ratings | None = None) -> tuple[Ratings, Scale]:
    """Drop the levels that nobody used, here or else in the `study` that these ratings are part of.

    The rest keep their distances. A lone level keeps a neighbour.
    """
    used = (ratings if study is None else study).used_levels
    if len(used) == 1 < ratings.n_levels:
        used = min(used[0], ratings.n_levels - 2) + np.arange(2)
    if len(used) < ratings.n_levels:
        ratings = replace(ratings, level=renumbered(ratings.level, used), n_levels=len(used))
    return ratings, replace(scale, distance=scale.distance.among(used))


def kappa_of(observed: Floats, expected: Floats, least: Floats | float = 0) -> Floats:
    """NaN where chance disagreement is no more than `least`."""
    kappa: Floats = np.minimum(1 - observed / expected, 1)
    kappa[expected <= least] = np.nan
    return kappa


@dataclass(frozen=True, eq=False)
class Fit:
    """One model on several problems at once.

    A unit is what a bootstrap draws: a pattern, or a cluster.
    The model has a row for each, then for each pseudo-subject.
    """

    model: Model
    weighting: Weighting
    n_informative: Floats  # per problem: clusters, or subjects with two or more ratings
    unit_size: Floats  # per problem: subjects in a mean unit, and so in a pseudo-subject
    prior: Floats  # the shape and scale of each pseudo-subject's Gamma weight
    ddof: int

    @lazy
    def width(self) -> int:
        return sum(int(block.shape[1]) for block in self.model.statistics) + self.model.hidden_width

    @lazy
    def _evaluated(self) -> tuple[list[Term], tuple[Term, Term]]:
        charge(10 * len(self.weighting) * self.width + 100 * len(self.weighting.unit))
        sums = list(map(Term, self.weighting.sums(self.model.statistics)))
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
    def slopes(self) -> tuple["Slope", "Slope"]:
        """Those of observed and of chance disagreement."""
        observed, expected = self._evaluated[1]
        return self._slope(observed), self._slope(expected)

    def _slope(self, output: Term) -> "Slope":
        leaves: dict[Term, Floats] = {}
        output.add_slopes(np.ones_like(output.value), leaves)
        used = [
            (block, leaves[term])
            for block, term in zip(self.model.statistics, self._evaluated[0], strict=True)
            if term in leaves
        ]
        return Slope([block for block, _ in used], [factor for _, factor in used], self.weighting, len(self.prior))

    @lazy
    def influence(self) -> Floats:
        """The gradient of kappa in each entry's weight: the delta method."""
        each, (observed, expected) = self.weighting.each, self.slopes
        influence: Floats = (each(1 - self.kappa) * expected.of_entries - observed.of_entries) / each(self.expected)
        return self.without_rounding(influence)

    def without_rounding(self, influence: Floats) -> Floats:
        """Rounding error must not pass for variance."""
        influence[abs(influence) < self.weighting.each(1e-11 / self.weighting.n)] = 0
        return influence

    def variance(self, influence: Floats) -> Floats:
        n = self.weighting.n
        return np.where(self.n_informative > 1, self.weighting.total(influence**2) * n / (n - self.ddof), np.nan)

    @lazy
    def se(self) -> Floats:
        return np.sqrt(self.variance(self.influence))

    def regrouped(self, loading: Matrix, weighting: Weighting, n_informative: Floats) -> "Fit":
        """The same problems with other units: `loading` is how much of each old unit a new one holds."""
        real = self.weighting.n_units
        blocks = [stack(loading @ block[:real], block[real:]) for block in self.model.statistics]
        model, unit_size = replace(self.model, statistics=blocks), self.unit_size * self.n_informative / n_informative
        return replace(self, model=model, weighting=weighting, n_informative=n_informative, unit_size=unit_size)

    def only(self, problems: Ints) -> "Fit":
        n_informative, unit_size = self.n_informative[problems], self.unit_size[problems]
        return replace(
            self, weighting=self.weighting.take(problems)[0], n_informative=n_informative, unit_size=unit_size
        )


@dataclass(frozen=True, eq=False)
class Slope:
    """How a part of the formula changes with the weight of each row, at a fixed total."""

    blocks: list[Matrix]
    factors: list[Floats]  # its gradient in each block's sums
    weighting: Weighting
    n_pseudo: int

    @lazy
    def _plain(self) -> tuple[Floats, Floats]:
        weighting = self.weighting
        found = weighting.products(self.blocks, self.factors) if self.blocks else np.zeros(len(weighting.unit))
        return found, weighting.total(found) / weighting.n

    @lazy
    def of_entries(self) -> Floats:
        return self._plain[0] - self.weighting.each(self._plain[1])

    def of_pseudo_subjects(self, size: Floats) -> Floats:
        """(problems, pseudo-subjects), where each stands for `size` subjects."""
        return np.asarray(self._per_pseudo_subject * size - self._plain[1]).T

    @lazy
    def _per_pseudo_subject(self) -> Floats:
        found = np.zeros((self.n_pseudo, len(self.weighting)))
        for block, factor in zip(self.blocks, self.factors, strict=True) if self.n_pseudo else ():
            found += block[self.weighting.n_units :] @ factor
        return found


def influence_on(fits: Sequence[Fit]) -> Floats:
    """The influence on one fit's kappa, or on the difference between two on the same units."""
    return fits[0].influence if len(fits) == 1 else fits[0].without_rounding(fits[0].influence - fits[1].influence)


def fit_patterns(
    estimator: Estimator, ratings: Ratings, scale: Scale, smoothed: bool, weighting: Weighting | None = None
) -> Fit:
    """`ratings` and `scale` come from `on_used_levels`. Without a `weighting`, the patterns are one problem."""
    weighting = weighting or Weighting.single(ratings.frequency)
    n_informative = weighting.n
    if estimator.can_use_singles:
        n_informative = weighting.total((ratings.n_ratings >= 2).take(weighting.unit).astype(float))
    prior = _NO_PRIOR
    if smoothed and ratings.n_levels > 1:
        pseudo, prior = pseudo_subjects(ratings, scale.distance)
        ratings = joined(ratings, pseudo)
    model = estimator.model(Subjects(ratings, scale))
    return Fit(model, weighting, n_informative, np.ones(len(weighting)), prior, ddof=0 if estimator.two_raters else 1)
