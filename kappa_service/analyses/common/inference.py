"""Fits as the fields of results: kappas with their intervals, differences and tests."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NotRequired, TypedDict

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.arrays import Floats
from kappa_service.limits import check_limit
from kappa_service.results.base import Figure, figure, figures
from kappa_service.results.estimate import Benchmark
from kappa_service.results.intervals import BootstrapInterval, Verdict, ZTest
from kappa_service.stats.inference.intervals import (
    LANDIS_KOCH,
    Interval,
    LimitsAt,
    band_of,
    band_probabilities,
    degrees_of_freedom,
    difference_interval,
    difference_samples,
    intervals,
    inverted_p,
    normal_below,
    two_sided_p,
)
from kappa_service.stats.inference.resampling import BootstrapPlan
from kappa_service.stats.inference.sampled_raters import RaterVariance
from kappa_service.stats.influence import Fit, on_same_units
from kappa_service.stats.scores.jackknife import Curve
from kappa_service.stats.scores.score_intervals import curves, difference_curve

_CONVENTION = "Landis and Koch (1977) chose these bands as a convention. What is good enough depends on the use."
_NEARLY_NORMAL_DF = 40
_CLASSIC_COST = 50  # smoothed resamples that take as long as a classic one
_FIXED = RaterVariance()


class KappaFields(TypedDict):
    p_o: Figure
    p_e: Figure
    kappa: Figure
    se_unrestricted: Figure
    bootstrap_ci: BootstrapInterval | None
    test: NotRequired[ZTest]
    benchmark: NotRequired[Benchmark]


class DifferenceFields(TypedDict):
    difference: Figure
    se: Figure
    test: ZTest | None
    bootstrap_ci: BootstrapInterval | None


def _takes_jackknife(context: Context, plan: BootstrapPlan | None) -> bool:
    """Say whether the interval is the ICC's jackknife, as it is for ratings with no levels to spread a prior over."""
    return context.study.kind.default_interval == "jackknife" and (plan is None or plan.smoothed)


def _intervals(context: Context, fit: Fit, plan: BootstrapPlan) -> Iterator[Interval | Curve | None]:
    return curves(fit, context.study.scale != "text") if _takes_jackknife(context, plan) else intervals(fit, plan)


def interval_of(
    context: Context, fit: Fit, plan: BootstrapPlan | None, raters: RaterVariance
) -> Interval | Curve | None:
    """Return the interval of a fit of one study, widened by the variance over `raters`, or None without a plan."""
    return raters.widened(next(_intervals(context, fit, plan))) if plan else None


def jackknife_ci(curve: Curve, confidence: float, seed: int = 0) -> BootstrapInterval:
    """Return a curve's limits in the shape of a kappa's interval. Nothing is resampled."""
    lower, upper = map(figure, curve.limits(confidence))
    return BootstrapInterval(lower, upper, confidence, method="jackknife", resamples=0, seed=seed, linearised=False)


def bootstrap_ci(interval: Interval | Curve | None, plan: BootstrapPlan | None) -> BootstrapInterval | None:
    if interval is None or plan is None:
        return None
    if isinstance(interval, Curve):
        return jackknife_ci(interval, plan.confidence, plan.seed)
    lower, upper = interval.limits(plan.confidence)
    return BootstrapInterval(
        lower,
        upper,
        plan.confidence,
        method=plan.method,
        resamples=plan.resamples,
        seed=plan.seed,
        linearised=interval.linearised,
        groups=interval.groups,
        undefined_resamples=plan.resamples - len(interval.values) or None,
    )


def check_intervals(context: Context, n_intervals: int) -> None:
    """Refuse a request whose list of `n_intervals` figures would take too many resamples in all."""
    plan = context.plan
    if plan and not _takes_jackknife(context, plan):
        amount = n_intervals * plan.resamples * (1 if plan.smoothed else _CLASSIC_COST)
        what = f"resamples in {n_intervals:,} intervals, where one of `percentile` or `bca` counts as {_CLASSIC_COST}"
        check_limit("all_resamples", amount, what, "Ask for fewer, or send `bootstrap: false`.", "/bootstrap")


def kappa_figures(context: Context, fits: Iterable[Fit], is_judged: bool = False) -> list[KappaFields]:
    """Return the figures of each study of each fit. `is_judged` adds the test and the band that the request wants."""
    listed: list[KappaFields] = []
    plan = context.plan_for_test if is_judged else context.plan
    for fit in fits:
        columns = zip(*map(figures, (1 - fit.observed, 1 - fit.expected, fit.kappa, fit.se)), strict=True)
        its_intervals = _intervals(context, fit, plan) if plan else [None] * len(fit)
        for (p_o, p_e, kappa, se), interval in zip(columns, its_intervals, strict=True):
            shown = bootstrap_ci(interval, context.plan)
            listed.append({"p_o": p_o, "p_e": p_e, "kappa": kappa, "se_unrestricted": se, "bootstrap_ci": shown})
            if is_judged and kappa is not None:
                _add_judgement(listed[-1], context, kappa, se or 0, interval)
    return listed


def _add_judgement(
    fields: KappaFields, context: Context, kappa: float, se: float, interval: Interval | Curve | None
) -> None:
    if interval and (bar := context.options.null_kappa) is not None:
        fields["test"] = bar_test(kappa, se, bar, context.confidence, interval.limits, least_p_of(interval))
    if context.options.benchmark:
        fields["benchmark"] = benchmark_by(interval, kappa, se)


def difference(context: Context, a: Fit, b: Fit, paired: bool, raters: RaterVariance = _FIXED) -> DifferenceFields:
    """Return the kappa of `a` less that of `b`, with its SE, test and interval. Paired fits must share their keys.

    Where few units carry the variance, as with a rare level, z is referred to Student's t.
    """
    a, b = on_same_units(a, b) if paired else (a, b)
    samples, plan, on_scores = difference_samples(a, b, paired), context.plan, _takes_jackknife(context, context.plan)
    gap = float(a.kappa[0] - b.kappa[0])
    se = float(np.sqrt(sum(fit.variance(influence)[0] for fit, influence in samples)))
    df = raters.total_df(se) if raters.variance else float(degrees_of_freedom(samples)[0])
    se = raters.total_se(se)
    test = z_test(gap, se, df if df < _NEARLY_NORMAL_DF else None)
    interval: Interval | Curve | None = None
    if on_scores:
        interval = difference_curve(a, b, paired, context.study.scale != "text")
    elif plan:
        interval = difference_interval(a, b, paired, plan)
    interval = raters.widened(interval, largest=2)
    if test and interval and (on_scores or raters.variance):  # In these cases z rejects too often.
        test.p_value, test.df = inverted_p(interval.limits, 0, context.confidence, least_p_of(interval)), None
    elif test and test.df and isinstance(interval, Interval) and interval.method == "smoothed":
        # A side with no disagreement has an SE of 0, which only the prior makes up for.
        beyond_zero = min((interval.values <= 0).mean(), (interval.values >= 0).mean())
        test.p_value = max(test.p_value or 0, min(2 * float(beyond_zero), 1.0))
    return {"difference": figure(gap), "se": figure(se), "test": test, "bootstrap_ci": bootstrap_ci(interval, plan)}


def least_p_of(interval: Interval | Curve) -> float:
    """Return the smallest p-value that an interval can resolve."""
    return 2 / (len(interval.values) + 1) if isinstance(interval, Interval) else 1e-12


def z_test(difference: float, se: float, df: float | None = None) -> ZTest | None:
    """Test a difference against 0, or return None if its SE is 0. With `df`, z is referred to Student's t."""
    if not se > 0:
        return None
    return ZTest(z=figure(difference / se), p_value=figure(two_sided_p(difference / se, df)), df=df)


def verdict(lower: float, upper: float, bar: float) -> Verdict:
    return "above" if lower > bar else "below" if upper < bar else "inconclusive"


def bar_test(
    estimate: float, se: float, bar: float, confidence: float, limits: LimitsAt, least_p: float = 1e-12
) -> ZTest:
    """Test an estimate against a bar, in such a way that the test and the interval never disagree.

    The p-value is the level at which the interval's `limits` reach the bar, and is no smaller than `least_p`.
    """
    return ZTest(
        null_kappa=bar,
        z=figure((estimate - bar) / se) if se > 0 else None,
        p_value=inverted_p(limits, bar, confidence, least_p),
        verdict=verdict(*limits(confidence), bar),
    )


def benchmark(kappa: float, shares: Floats | None) -> Benchmark:
    """Return kappa's Landis-Koch band, with the probability of each band if those are given as `shares`."""
    probabilities = None if shares is None else dict(zip(LANDIS_KOCH, shares.tolist(), strict=True))
    return Benchmark(name="landis-koch", band=band_of(kappa), probabilities=probabilities, note=_CONVENTION)


def benchmark_by(interval: Interval | Curve | None, kappa: float, se: float) -> Benchmark:
    """Return kappa's band, with probabilities that follow the interval or, without one, the normal curve."""
    below = interval.below if interval else partial(normal_below, kappa, se)
    return benchmark(kappa, band_probabilities(below) if interval or se > 0 else None)
