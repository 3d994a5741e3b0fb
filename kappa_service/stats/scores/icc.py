"""The intraclass correlations (Shrout and Fleiss 1979).

m raters score n subjects. The mean squares are B between subjects, J between raters and E residual, and within subjects
W = (J + (n - 1) E) / n. Each ICC is the subjects' variance over that plus the error of one score:

    ICC1 = S1 / (S1 + W),  with  S1 = (B - W) / m      raters are not told apart
    ICC2 = S2 / (S2 + W),  with  S2 = (B - E) / m      a rater's steady offset is error
    ICC3 = S2 / (S2 + E)                               it is not

The mean of m scores has m ICC / (1 + (m - 1) ICC). The test against 0 has F = B / W for ICC1, and B / E for the others.
With gaps, S1, S2, W and E are REML estimates, which equal the above on complete data: see reml.py.

The standard error is the jackknife's. With odds = ICC / (1 - ICC), let q = B / (m error), and let q_i be q plus the
change in the odds when subject i is left out. Then

    SE^2 = q^2 (1 - ICC)^4 (n - 1) / n  sum (log q_i - their mean)^2.

The limits are set for log q and mapped back: see jackknife.py. Where the raters stand for a pool, ICC2's SE and limits
also allow for the chi-square error of J.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy.special import chdtri, fdtrc, fdtri, ndtr

from kappa_service.arrays import Floats
from kappa_service.lazy import lazy
from kappa_service.stats.scores.anova import Anova, Scores
from kappa_service.stats.scores.jackknife import Curve, LogSpread, log_changes, log_spread, log_variance

Form: TypeAlias = Literal["ICC1", "ICC2", "ICC3"]

# The share of an interval's misses that is spent on a pool of raters who differ more than those seen. The chi-square
# on few degrees of freedom is so skewed that equal tails would triple the upper limit of two raters' variance.
_TO_WIDER_POOL = 0.9
_MOST_REFITS, _MOST_REFITTED_RATINGS = 20, 500_000


class FTest(NamedTuple):
    """The classic test of an ICC against 0, and the limits that the F distribution gives."""

    f: float
    df1: float
    df2: float
    p_value: float
    lower: float
    upper: float


def variances(anova: Anova, form: Form) -> tuple[Floats, Floats, Floats]:
    """Return the variance of the subjects' means, the part of it that is error, and the error of one rating."""
    of_form = anova.one_way if form == "ICC1" else anova.blended if form == "ICC2" else anova.two_way
    return of_form.of_means, of_form.noise, of_form.residual if form == "ICC3" else of_form.within


def _share(subjects: Floats, error: Floats) -> Floats:
    """Return the subjects' share of the variance, or NaN where there is none."""
    return np.where(subjects + error > 0, subjects / (subjects + error), np.nan)


def value_of(anova: Anova, form: Form) -> Floats:
    """Return the ICC of this form, or NaN where the scores do not vary."""
    means, noise, error = variances(anova, form)
    return _share(means - noise, error)


def of_mean(value: Floats, k: float) -> Floats:
    """Return the reliability of the mean of k ratings, given that of one (Spearman and Brown)."""
    return np.where(1 + (k - 1) * value > 1e-12, k * value / (1 + (k - 1) * value), np.nan)


def without_error(n: Floats | float, z: Floats) -> Floats:
    """Return the limits at normal scores `z` where raters were equal on all n subjects: those of a binomial share."""
    return np.asarray(np.minimum(2 * ndtr(z), 1) ** (1 / n))


def pool_factor(z: Floats, df: float) -> Floats:
    """Return the limits at normal scores `z` of a variance among sampled raters, as multiples of its estimate."""
    tail = 2 * ndtr(-abs(z)) * np.where(z > 0, _TO_WIDER_POOL, 1 - _TO_WIDER_POOL)
    factor = df / chdtri(df, np.where(z > 0, 1 - np.maximum(tail, 1e-15), tail))
    # Near the estimate the two tails would cross, so the factor is faded in.
    return np.asarray(np.where(z > 0, np.maximum(factor, 1), np.minimum(factor, 1)) ** np.minimum(abs(z), 1))


def limits_at(z: Floats, ratio: Floats, shift: Floats, spread: LogSpread, pool_error: Floats | None) -> Floats:
    """Return an ICC's limits at normal scores `z`, where its odds are `ratio - shift` and log `ratio` has `spread`.

    `pool_error` is the limit of W at -z that the draw of raters sets, as a multiple of W.
    """
    reach = spread.at(z)
    if pool_error is not None:
        by_raters = np.log1p(np.maximum(ratio - shift, 0) / ratio * (1 / pool_error - 1))
        reach = np.sign(z) * np.hypot(reach, by_raters)
    lowest = np.minimum(_share(ratio - shift, np.ones(())), -1)
    return np.asarray(np.fmax(_share(ratio * np.exp(reach) - shift, np.ones(1)), lowest))


@dataclass(frozen=True, eq=False)
class Intraclass:
    """The ICCs of some scores, each worked out when it is asked for.

    With `raters_sampled`, ICC2's SE and interval hold for other raters from the same pool, as its model says.
    `readings` is how many rows a subject has on average, where it was read in several rounds.
    """

    scores: Scores
    raters_sampled: bool = True
    readings: float = 1.0

    @property
    def form(self) -> Form:
        """The form to report. As a crowd thins, ICC2 becomes ICC1 in value before it does in name."""
        return "ICC2" if self.scores.is_two_way else "ICC1"

    @property
    def forms(self) -> tuple[Form, ...]:
        return ("ICC1", "ICC2", "ICC3") if self.scores.is_two_way else ("ICC1",)

    @property
    def value(self) -> float:
        return self._value(self.form)

    def _value(self, form: Form) -> float:
        return float(value_of(self.scores.anova, form)) if self.scores.n_paired > 1 else np.nan

    @lazy
    def curve(self) -> Curve:
        return self.curve_of(self.form)

    def curve_of(self, form: Form, fixed_raters: bool = False) -> Curve:
        """Return a form's estimate and limits. `fixed_raters` asks for those that hold for these raters alone."""
        scores, anova = self.scores, self.scores.anova
        value = self._value(form)
        means, noise, error = variances(anova, form)
        if np.isnan(value) or scores.n_units < 2 or not means:
            return Curve(value, np.nan, lambda z: np.nan * z)
        if not error:
            return Curve(value, 0.0, lambda z: without_error(scores.n_units, z))
        ratio, shift = means / error, noise / error
        normal = self.normal_variance_of_means(form) + self.normal_variance_of_error(form)
        spread = self.spread(self._ratios_left(form), normal)
        has_pool, odds = self.has_pool(form) and not fixed_raters, np.maximum(ratio - shift, 0)
        # `at` must not refer to self, which keeps the curve: a cycle would hold a large study's arrays in memory.
        error_factor = self.error_factor() if has_pool else None

        def at(z: Floats) -> Floats:
            return limits_at(z, ratio, shift, spread, error_factor(-z) if error_factor else None)

        variance = spread.jackknife_variance + has_pool * (odds / ratio) ** 2 * self.pool_variance
        return Curve(value, float(np.sqrt(variance) * ratio * (1 - value) ** 2), at)

    def _ratios_left(self, form: Form) -> Floats:
        """Return q without each unit, as a share of the whole study's q."""
        means, noise, error = variances(self.scores.anova, form)
        means_left, noise_left, error_left = variances(self.scores.without_each_unit, form)
        return np.asarray(((means_left - noise_left) / error_left * error + noise) / means)

    def influence(self, form: Form) -> Floats:
        """Return each subject's or cluster's influence on log q."""
        changes, count = log_changes(self._ratios_left(form)), self.scores.count
        return np.asarray(changes - count @ changes / count.sum())

    def most_influential(self) -> tuple[int, float] | None:
        """Return a unit that holds most of the variance between subjects or within them, and the ICC without it."""
        whole, rest = self.scores.anova, self.scores.without_each_unit
        left = np.fmin(rest.blended.of_means / whole.blended.of_means, rest.blended.within / whole.blended.within)
        if not (left < 0.5).any():
            return None
        unit = int(np.nanargmin(left))
        return unit, float(value_of(rest, self.form)[unit])

    def spread(self, shares_left: Floats, normal_variance: Floats) -> LogSpread:
        """Return the spread of an estimate's log, given the share of it that is left without each unit."""
        return log_spread(shares_left, self.scores.count, self.scores.n_units, normal_variance)

    def normal_variance_of_means(self, form: Form) -> Floats:
        """Return the variance that log B would have if the scores were normal."""
        return log_variance(self._df_subjects(form) / self.readings)

    def _df_subjects(self, form: Form) -> float:
        return float(self.scores.n_subjects - (1 if form == "ICC1" else self.scores.n_panels))

    def normal_variance_of_error(self, form: Form) -> Floats:
        """Return the variance that the log of the error would have if the scores were normal.

        In ICC2, the part of the error that is the raters' offsets does not vary with the subjects drawn.
        """
        if form == "ICC3":
            return log_variance(self.scores.df_residual)
        share = np.fmin(self._residual_share, 1) if form == "ICC2" else np.ones(())
        return share * (2 - share) * log_variance(self.scores.df_within)

    @property
    def _residual_share(self) -> Floats:
        two_way = self.scores.anova.two_way
        return two_way.residual / two_way.within

    def has_pool(self, form: Form) -> bool:
        """Say whether this form's interval allows for other raters having been drawn."""
        return self.raters_sampled and form == "ICC2"

    @lazy
    def offsets_share(self) -> float:
        """The variance of the raters' estimated offsets, their own error included, as a share of W: J / (n W)."""
        return float(np.fmax(1 - self._residual_share * (1 - self.scores.df_pool / self.scores.df_within), 0))

    @property
    def pool_variance(self) -> float:
        """What the draw of raters adds to the variance of the log of the error."""
        return 2 / self.scores.df_pool * self.offsets_share**2 if self.scores.is_two_way else 0.0

    def error_factor(self) -> Callable[[Floats], Floats]:
        """Return a function from normal scores to the limits of W that the draw of raters sets, as multiples of W."""
        share, df = min(self.offsets_share, 1), self.scores.df_pool
        return lambda z: 1 + share * (pool_factor(z, df) - 1)

    def f_test(self, form: Form, confidence: float) -> FTest:
        """Return the classic test and limits, as R's psych and pingouin give them. They assume normal scores."""
        scores = self.scores
        means, noise, error = variances(scores.anova, form)
        f, df1 = means / noise, self._df_subjects(form)
        df2 = scores.df_within if form == "ICC1" else scores.df_residual
        df_error = self._satterthwaite() if form == "ICC2" else df2
        level = (1 + confidence) / 2
        quantiles: Floats = np.array([1 / fdtri(df1, df_error, level), fdtri(df_error, df1, level)])
        lower, upper = _share(quantiles * means - noise, error).tolist()
        return FTest(float(f), df1, float(df2), float(fdtrc(df1, df2, f)), lower, upper)

    def _satterthwaite(self) -> float:
        """Return Fleiss and Shrout's (1978) degrees of freedom for J and E together."""
        scores, value = self.scores, value_of(self.scores.anova, "ICC2")
        _, noise, within = variances(scores.anova, "ICC2")
        raters = value * within * (1 - self._residual_share * scores.df_residual / scores.df_within)
        residual = value * within + (1 - value) * noise - raters
        df = (raters + residual) ** 2 / (raters**2 / scores.df_raters + residual**2 / scores.df_residual)
        return float(df) if df > 0 else scores.df_residual

    def without_each_rater(self) -> Floats:
        """Return for each rater the ICC of the others. To refit once for each rater would take a crowd hours."""
        scores, m = self.scores, self.scores.given.n_raters
        if m < 3:
            return np.full(m, np.nan)
        is_small = m <= _MOST_REFITS and m * len(scores.scores) <= _MOST_REFITTED_RATINGS
        if is_small and not scores.ratings.is_complete:
            return np.array([Intraclass(scores.where(scores.given.who != j)).value for j in range(m)])
        rest, df_left = scores.without_each_rater()
        return np.where(df_left > 1, value_of(rest, self.form), np.nan)
