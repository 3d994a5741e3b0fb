"""Intervals for percent agreement and other shares, as the fields of results."""

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.arrays import Floats, Ints, distinct, totals
from kappa_service.results.base import ConfidenceInterval
from kappa_service.stats.inference.shares import ShareSums, share_limits
from kappa_service.stats.influence import Fit
from kappa_service.stats.matrices import rows_by_levels


def share_intervals(context: Context, sums: ShareSums, unseen: float = 0) -> list[ConfidenceInterval | None]:
    """Return the interval of each share in `sums`, or None for a share that has no trials."""
    confidence = context.confidence
    limits = share_limits(sums, confidence, context.study.clusters is not None, unseen)
    lower, upper = (x.ravel().tolist() for x in limits)
    return [
        ConfidenceInterval(low, high, confidence) if low <= high else None
        for low, high in zip(lower, upper, strict=True)
    ]


def agreement_interval(context: Context, fit: Fit) -> ConfidenceInterval | None:
    """Return the interval of p_o for a fit of one study, or None on continuous scores, where p_o is not a share."""
    if not context.study.levels:
        return None
    share_paired = fit.n_subjects[0] / fit.total_size[0]  # a subject with one rating is no trial
    whole, part = fit.size * share_paired, (fit.size - fit.unit_observed) * share_paired
    part += whole * (1 - fit.observed[0] - fit.count @ part / (fit.count @ whole))  # alpha's small-sample factor
    return share_intervals(context, _sums(fit.study, part, whole, fit.count, 1))[0]


def specific_agreement_sums(context: Context) -> ShareSums:
    """Sum for each level its share of a subject's ratings, which is the whole, and the part that another matches."""
    study, k = context.study, len(context.study.levels)
    ratings = context.pooled if study.clusters is None else study.ratings
    if context.members is None:
        tallies = context.tallies if study.clusters is None else ratings.tallied()
        row, level, votes = tallies.row, tallies.level, tallies.votes
    else:
        by_set = rows_by_levels(ratings)
        held = (by_set @ context.members).tocoo()
        row, level, votes = held.row.astype(np.intp), held.col.astype(np.intp), held.data.astype(float)
    r, count = ratings.n_ratings[row], ratings.frequency[row]
    whole = votes / r * (r >= 2)
    part = whole * (votes - 1) / np.maximum(r - 1, 1)
    if study.clusters is not None:
        examples, unit = distinct(study.clusters[row] * k + level, (study.clusters.max() + 1) * k)
        level, part, whole = level[examples], totals(unit, count * part), totals(unit, count * whole)
        count = np.ones_like(whole)
    return _sums(level, part, whole, count, k)


def _sums(share: Ints, part: Floats, whole: Floats, count: Floats, n_shares: int) -> ShareSums:
    terms = part, whole, part**2, part * whole, whole**2
    return ShareSums(*(totals(share, count * term, n_shares) for term in terms))
