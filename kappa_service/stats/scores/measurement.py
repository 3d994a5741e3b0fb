"""Measurement error in the scores' own units, and the agreement of two raters' scores."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, ndtr

from kappa_service.arrays import Floats
from kappa_service.stats.scores.icc import Intraclass, pool_factor, variances, without_error
from kappa_service.stats.scores.jackknife import Curve, LogSpread, correlation, difference, log_changes, student
from kappa_service.stats.scores.reml import Variances

LIMITS_OF_AGREEMENT = 1.96  # SDs either side of the bias, whatever the confidence of the intervals
_FEWEST_DF = 3  # of the SD of the differences, since one wild pair would otherwise leave it no upper limit


class Differences(NamedTuple):
    """The mean of two raters' differences, and the limits within which about 95% of them lie."""

    bias: Curve
    lower_limit: Curve
    upper_limit: Curve


def error_variance(icc: Intraclass) -> Curve:
    """Return the variance within subjects: the square of the standard error of measurement, for absolute agreement."""
    scores, form = icc.scores, icc.form
    whole = scores.anova.blended.within
    spread = _spread(icc, scores.without_each_unit.blended.within / whole, icc.normal_variance_of_error(form))
    error_factor = icc.error_factor() if icc.has_pool(form) and whole else None

    def at(z: Floats) -> Floats:
        by_raters = np.log(error_factor(z)) if error_factor else 0
        return np.asarray(np.exp(np.sign(z) * np.hypot(spread.at(z), by_raters)))

    return _scaled(whole * scores.range**2, spread.jackknife_variance, at)


def residual_variance(icc: Intraclass) -> Curve:
    """Return the variance within subjects that is left once the raters' offsets are taken out."""
    scores = icc.scores
    whole = scores.anova.two_way.residual
    spread = _spread(icc, scores.without_each_unit.two_way.residual / whole, icc.normal_variance_of_error("ICC3"))
    return _scaled(whole * scores.range**2, spread.jackknife_variance, lambda z: np.exp(spread.at(z)))


def subjects_variance(icc: Intraclass) -> Curve:
    """Return the subjects' variance. Its limits are those of their means' variance, less the part that is error."""
    scores, form = icc.scores, icc.form
    (means, noise, _), (means_left, noise_left, _) = (
        variances(anova, form) for anova in (scores.anova, scores.without_each_unit)
    )
    normal = icc.normal_variance_of_means(form) + np.fmin(noise / means, 1) ** 2 * icc.normal_variance_of_error(form)
    spread = _spread(icc, (means_left - noise_left + noise) / means, normal)
    of_means = _scaled(means, spread.jackknife_variance, lambda z: np.exp(spread.at(z)))
    return of_means.mapped(lambda value: np.maximum(value - noise, 0) * scores.range**2, scores.range**2)


def raters_variance(icc: Intraclass) -> Curve:
    """Return the variance of the pool that the raters came from: that of their offsets, less the offsets' own error."""
    scores, two_way = icc.scores, icc.scores.anova.two_way
    raters, df = float(two_way.within - two_way.residual), scores.df_pool
    of_offsets = icc.offsets_share * float(two_way.within)
    # Raters with few ratings add little to the pool's degrees of freedom, but their offsets add error.
    noise = float(two_way.residual / scores.df_within) * np.sqrt(2 * max(scores.df_raters - df, 0))

    def at(z: Floats) -> Floats:
        reach = np.hypot(of_offsets * (pool_factor(z, df) - 1), z * noise)
        return np.asarray(np.maximum(raters + np.sign(z) * reach, 0) * scores.range**2)

    se = np.hypot(of_offsets * np.sqrt(2 / df), noise)
    return Curve(max(raters, 0) * scores.range**2, float(se) * scores.range**2, at)


def _spread(icc: Intraclass, shares_left: Floats, normal_variance: Floats) -> LogSpread:
    """Return the spread of a variance's log, with more room above it than a ratio gets.

    The extreme subjects that a study lacks partly cancel in a ratio, and not in a variance on its own.
    """
    spread = icc.spread(shares_left, normal_variance)
    return replace(spread, se_up=np.sqrt(spread.se_up**2 + 1 / icc.scores.n_units))


def _scaled(value: Floats, log_variance: Floats, factor: Callable[[Floats], Floats]) -> Curve:
    """Return the curve whose limits are `value` times `factor`.

    A variance of 0 has no limits, since the data do not show how large an error would be.
    """
    return Curve(float(value), float(value * np.sqrt(log_variance)), lambda z: (value or np.nan) * factor(z))


def bland_altman(pairs: Intraclass) -> Differences:
    """Describe the first rater's scores less the second's, for two raters without gaps (Bland and Altman 1986).

    A limit's interval joins the t interval of the bias to the chi-square interval of the SD (Zou 2013). Long tails or
    clusters make the SD less precise, so its degrees of freedom fall as the jackknife's variance exceeds that of
    normal scores.
    """
    scores = pairs.scores
    frequency, n = scores.ratings.frequency, scores.n_paired
    differences = scores.scores[0::2] - scores.scores[1::2]
    mean = frequency @ differences / n
    influence = scores.by_unit(differences - mean) / n
    se = np.sqrt(scores.count @ influence**2 * np.divide(scores.n_units, scores.n_units - 1))
    bias = Curve(
        float(mean * scores.range),
        float(se * scores.range),
        lambda z: (mean + se * student(z, scores.n_units - 1)) * scores.range,
    )

    residual = scores.anova.two_way.residual  # half the variance of the differences
    shares_left = scores.without_each_unit.two_way.residual / residual
    spread = pairs.spread(shares_left, np.zeros(()))
    if_normal = np.divide(2, n - 1)
    # A study tends to lack the longest tails, so what the jackknife adds is raised by its own standard error.
    excess = np.fmax(spread.jackknife_variance - if_normal, 0) * (1 + np.sqrt(2 / spread.df))
    df, half_width = 2 / (if_normal + np.nan_to_num(excess)), LIMITS_OF_AGREEMENT * np.sqrt(2 * residual) * scores.range
    df = np.maximum(df, min(scores.n_units - 1, _FEWEST_DF))
    reach = _scaled(half_width, 1 / (2 * df), lambda z: np.sqrt(df / chdtri(df, ndtr(z))))
    negated = Curve(-reach.estimate, reach.se, lambda z: -reach.at(-z))
    together = correlation(influence, log_changes(shares_left), scores.count)
    return Differences(bias, difference(bias, reach, together), difference(bias, negated, -together))


def concordance(pairs: Intraclass) -> Curve:
    """Return Lin's (1989) coefficient, 2 s12 / (s1^2 + s2^2 + (m1 - m2)^2), for two raters without gaps."""
    scores = pairs.scores

    def odds(two_way: Variances, n: Floats | float) -> Floats:
        """Return (1 + ccc) / (1 - ccc) for n subjects. Its log is twice Fisher's z."""
        return 1 + 2 * (n - 1) / n * (two_way.of_means - two_way.noise) / two_way.within

    whole = odds(scores.anova.two_way, scores.n_paired)
    if np.isinf(whole):
        return Curve(1.0, 0.0, lambda z: without_error(scores.n_units, z))
    normal = pairs.normal_variance_of_means("ICC2") + pairs.normal_variance_of_error("ICC2")
    n_left = scores.n_paired - scores.by_unit(np.ones(len(scores.size)))
    spread = pairs.spread(odds(scores.without_each_unit.two_way, n_left) / whole, normal)
    of_odds = _scaled(whole, spread.jackknife_variance, lambda z: np.exp(spread.at(z)))
    return of_odds.mapped(lambda value: (value - 1) / (value + 1), float(2 / (whole + 1) ** 2))
