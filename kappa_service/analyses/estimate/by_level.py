"""Each level against the rest."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.inference import check_intervals, kappa_figures
from kappa_service.analyses.common.shares import specific_agreement_intervals
from kappa_service.arrays import distinct, totals
from kappa_service.results.base import figures
from kappa_service.results.estimate import LevelFigures
from kappa_service.stats.breakdowns.levels import PRESENT_OR_NOT, LevelSplit
from kappa_service.stats.estimators import Estimator
from kappa_service.stats.estimators.fleiss import FLEISS
from kappa_service.stats.inference.prior import pseudo_subjects
from kappa_service.stats.influence import Fit
from kappa_service.stats.patterns import Patterns

_MOST_CELLS_BY_RATER = 5_000_000


def level_estimator(context: Context, estimator: Estimator) -> Estimator:
    """Return the estimator for each level's figure: the study's own, or Fleiss' where that would take too long.

    Conger's kappa costs the number of levels times the members of all the distinct sets of raters.
    """
    ratings, k = context.patterns_for(estimator).ratings, len(context.study.levels)
    if not estimator.by_rater_set or len(ratings.level) * k <= _MOST_CELLS_BY_RATER:
        return estimator
    rater_sets = Patterns.of(replace(ratings, level=np.zeros_like(ratings.level), n_levels=1)).ratings
    return estimator if len(rater_sets.level) * k <= _MOST_CELLS_BY_RATER else FLEISS


def by_level(context: Context, estimator: Estimator) -> list[LevelFigures]:
    """Return the same coefficient, unweighted, for each level against the rest."""
    levels, members, ratings = context.study.levels, context.members, context.patterns_for(estimator).ratings
    listed = [
        LevelFigures(
            level=level,
            prevalence=0.0,
            kappa=None,
            se_unrestricted=None,
            specific_agreement=None,
            specific_agreement_ci=None,
            bootstrap_ci=None,
        )
        for level in levels
    ]
    if not levels or (members is not None and not members[ratings.used_levels].nnz):
        return listed
    split = LevelSplit(ratings, members)
    check_intervals(context, len(split.levels))
    kappas = kappa_figures(context, level_fits(context, estimator, split))
    shares = map(figures, split.prevalence_and_agreement())
    agreement_intervals = specific_agreement_intervals(context)
    for level, kappa, prevalence, agreement in zip(split.levels.tolist(), kappas, *shares, strict=True):
        listed[level] = LevelFigures(
            level=levels[level],
            prevalence=prevalence,
            specific_agreement=agreement,
            specific_agreement_ci=agreement_intervals[level],
            kappa=kappa["kappa"],
            se_unrestricted=kappa["se_unrestricted"],
            bootstrap_ci=kappa["bootstrap_ci"],
        )
    return listed


def level_fits(context: Context, estimator: Estimator, split: LevelSplit) -> Iterator[Fit]:
    """Fit the estimator to each of the split's levels against the rest, some levels at a time."""
    study, patterns, gwet_rule = context.study, context.patterns_for(estimator), context.uses_singles(estimator)
    pseudo = pseudo_subjects(estimator, patterns.ratings, np.arange(2), PRESENT_OR_NOT) if context.smoothed else None
    if study.clusters is None:
        return split.fits(estimator, gwet_rule, pseudo)
    rows = (patterns.index >= 0).nonzero()[0]
    cluster, pattern = study.clusters[rows], patterns.index[rows]
    examples, alike = distinct(cluster * len(patterns.ratings) + pattern)
    count = totals(alike, study.ratings.frequency[rows])
    return split.clustered_fits(estimator, gwet_rule, pseudo, cluster[examples], pattern[examples], count)
