"""How reliable the vote or the mean of so many raters would be."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from kappa_service.analyses.method import Method
from kappa_service.arrays import Floats
from kappa_service.results.estimate import Coefficient
from kappa_service.results.icc import IccAnswer
from kappa_service.results.sample_size import PanelSize
from kappa_service.stats.consensus.panel_sizes import model_weights, vote_kappas
from kappa_service.stats.estimators import ESTIMATORS
from kappa_service.stats.scores.icc import of_mean

MOST_VOTES = 15
_LISTED_MEANS, _LISTED_VOTES = (1, 2, 3, 4, 5, 7, 10), (1, 3, 5, 7, 9)


@dataclass(frozen=True, eq=False)
class OneRating:
    """The reliability of a single rating, from which that of several follows."""

    reliability: float  # above 0: an ICC or a quadratic kappa for a mean, and an unweighted kappa for a vote
    prevalence: Floats | None = None  # for a vote
    weights: Floats | None = None  # of the models of a vote, where ratings tell them apart

    def of_panels(self, sizes: Sequence[int] = ()) -> list[PanelSize]:
        if self.prevalence is None:
            means = {size: float(of_mean(np.array(self.reliability), size)) for size in sizes or _LISTED_MEANS}
            return [PanelSize(size, value, "mean") for size, value in means.items()]
        sizes = sizes or _LISTED_VOTES
        kappas = vote_kappas(self.prevalence, self.reliability, sizes, self.weights)
        return [PanelSize(size, value, "vote") for size, value in zip(sizes, kappas.tolist(), strict=True)]

    def raters_for(self, goal: float) -> int | None:
        """Return the smallest panel that reaches the goal, or None if no vote of up to `MOST_VOTES` does."""
        if self.prevalence is None:
            return max(1, ceil(goal * (1 - self.reliability) / (self.reliability * (1 - goal)) - 1e-9))
        panels = self.of_panels(range(1, MOST_VOTES + 1, 2))
        return next((panel.n_raters for panel in panels if panel.reliability >= goal - 1e-9), None)


def one_rating(method: Method, known: Sequence[Coefficient | IccAnswer] = ()) -> OneRating | None:
    """Take the figure from those `known` if it is among them. None where ratings have no mean and no plain vote."""
    context, study = method.context, method.context.study
    takes_mean = method.uses_icc or (study.is_ordered and len(study.levels) != 2)
    if not (method.has_figure and method.people_overlap and (takes_mean or study.is_categorical)):
        return None
    if study.is_categorical:
        value = _kappa_under(method, "quadratic" if takes_mean else "unweighted", known)
    else:
        value = (known[0].kappa if known else method.kappa()) if method.uses_icc else None
    if value is None or not value > 0:
        return None
    if takes_mean:
        return OneRating(value)
    return OneRating(value, context.pooled.mean_shares, model_weights(context.pooled, value))


def _kappa_under(method: Method, weights: str, known: Sequence[Coefficient | IccAnswer]) -> float | None:
    """Return a kappa whose chance is that of the raters' own shares, since only such a one is a reliability."""
    estimator = method.estimator
    estimator = ESTIMATORS["fleiss"] if estimator.own_metric or estimator.counts_levels else estimator
    for figure in known:
        if figure.estimator == estimator.name and figure.weights == weights:
            return figure.kappa
    return method.under(estimator, weights).kappa()
