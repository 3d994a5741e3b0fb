"""Corrections for the pairs in chance disagreement that set a subject against itself: its own pairs.

Chance disagreement is a mean over all pairs of subjects, and 1 / n of them are own pairs. That biases kappa by a term
in 1 / n. It is small in one study, but pooling many small ones does not shrink it.
"""

from dataclasses import replace

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.arrays import Floats
from kappa_service.stats.estimators import Estimator
from kappa_service.stats.estimators.gwet import weight_factor
from kappa_service.stats.influence import Fit


def with_expected(fit: Fit, expected: Floats) -> Fit:
    """Return a fit with another chance disagreement for each study, and each unit's part in it scaled to match."""
    factor = np.where(fit.expected > 0, expected / fit.expected, 1)
    return replace(fit, expected=expected, unit_expected=factor[fit.study] * fit.unit_expected, refit=None)


def unbiased(fit: Fit, context: Context, estimator: Estimator) -> Fit:
    """Return the estimator's fit with the own pairs taken out of its chance disagreement."""
    # Own pairs are `share` of all pairs, and their mean disagreement is `own`.
    n, per_subject = context.n_subjects, context.n_ratings / context.n_subjects
    share, unlike = 1 / n, 1 - 1 / per_subject  # `unlike`: the share of its pairs that are not one rating twice
    if estimator.name == "brennan-prediger":
        return fit
    if estimator.name == "gwet":
        own = np.array([1 - unlike * context.mismatch * weight_factor(context.distance)])
    elif estimator.own_metric:
        share, own = (per_subject - 1) / (context.n_ratings - 1), fit.observed
    elif estimator.by_rater:
        own = fit.observed
    else:
        own = unlike * fit.observed
    return with_expected(fit, np.maximum((fit.expected - share * own) / (1 - share), fit.expected / 2))


def without_own_pairs(fit: Fit, share: float) -> Fit:
    """Take out of a fit's chance disagreement the `share` of it that is really observed disagreement."""
    if share > 1 - 1e-9:
        return fit
    return replace(
        fit,
        expected=(fit.expected - share * fit.observed) / (1 - share),
        unit_expected=(fit.unit_expected - share * fit.unit_observed) / (1 - share),
        refit=None,
    )
