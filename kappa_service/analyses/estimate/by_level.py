"""Each level against the rest."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.inference import KappaFields, check_intervals, kappa_figures
from kappa_service.analyses.common.own_pairs import with_expected
from kappa_service.analyses.common.shares import share_intervals, specific_agreement_sums
from kappa_service.arrays import distinct, totals
from kappa_service.results.base import figures
from kappa_service.results.estimate import LevelFigures
from kappa_service.stats.breakdowns.levels import PRESENT_OR_NOT, LevelSplit
from kappa_service.stats.estimators import Estimator, conger
from kappa_service.stats.estimators.fleiss import FLEISS
from kappa_service.stats.inference.prior import pseudo_subjects
from kappa_service.stats.influence import Fit
from kappa_service.stats.patterns import Patterns
from kappa_service.study.ratings import Ratings

_MOST_CELLS_BY_RATER = 5_000_000


def by_level(context: Context, estimator: Estimator) -> list[LevelFigures]:
    """Return the same coefficient, unweighted, for each level against the rest."""
    if not (levels := context.study.levels):
        return []
    kappas, sums = _kappas(context, estimator), specific_agreement_sums(context)
    prevalence = (sums.whole / context.pooled.frequency.sum()).tolist()
    # A rare level's agreement lies in the few subjects on which all give it, and a small study may have none.
    agreement, agreement_ci = figures(sums.share), share_intervals(context, sums, unseen=1)
    return [
        LevelFigures(
            level=level,
            prevalence=prevalence[i],
            specific_agreement=agreement[i],
            specific_agreement_ci=agreement_ci[i],
            kappa=own["kappa"] if (own := kappas.get(i)) else None,
            se_unrestricted=own["se_unrestricted"] if own else None,
            bootstrap_ci=own["bootstrap_ci"] if own else None,
        )
        for i, level in enumerate(levels)
    ]


def _kappas(context: Context, estimator: Estimator) -> dict[int, KappaFields]:
    """Return the figures of each level that was given, by its place in the scale."""
    members, ratings = context.members, context.patterns_for(estimator).ratings
    if members is not None and not members[ratings.used_levels].nnz:
        return {}
    is_large_crowd = estimator.by_rater_set and _is_large_crowd(ratings, len(context.study.levels))
    split = LevelSplit(context.patterns_for(FLEISS).ratings if is_large_crowd else ratings, members)
    check_intervals(context, len(split.levels))
    fits = _fits_of_crowd(context, estimator, split) if is_large_crowd else level_fits(context, estimator, split)
    return dict(zip(split.levels.tolist(), kappa_figures(context, fits), strict=True))


def _is_large_crowd(ratings: Ratings, n_levels: int) -> bool:
    """Each subject's part in Conger's chance costs the number of levels times the members of all the rater sets."""
    if len(ratings.level) * n_levels <= _MOST_CELLS_BY_RATER:
        return False
    rater_sets = Patterns.of(replace(ratings, level=np.zeros_like(ratings.level), n_levels=1)).ratings
    return len(rater_sets.level) * n_levels > _MOST_CELLS_BY_RATER


def _fits_of_crowd(context: Context, estimator: Estimator, split: LevelSplit) -> Iterator[Fit]:
    """Yield fits that have Conger's own chance for each level, with the subjects' parts in it taken from Fleiss'."""
    members = context.members
    if members is None:
        members = sparse.csr_array(sparse.eye_array(len(context.study.levels)))
    expected = conger.expected_by_level(context.as_seen_by(estimator), members)[split.levels]
    for fit in level_fits(context, FLEISS, split):
        own, expected = np.split(expected, [len(fit)])
        yield with_expected(fit, own * (own > 1e-9 * fit.expected))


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
