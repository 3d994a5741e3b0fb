"""An estimator's answer."""

from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import asdict

from kappa_service.analyses.common import warnings
from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.groups import with_groups
from kappa_service.analyses.common.inference import (
    bar_test,
    benchmark_by,
    bootstrap_ci,
    interval_of,
    least_p_of,
    verdict,
    z_test,
)
from kappa_service.analyses.common.sampled_raters import check_can_be_sampled, rater_variance
from kappa_service.analyses.common.shares import agreement_interval
from kappa_service.analyses.estimate.by_depth import by_depth
from kappa_service.analyses.estimate.by_level import by_level
from kappa_service.analyses.estimate.diagnostics import diagnostics, two_rater_table
from kappa_service.arrays import Floats
from kappa_service.problems import Refusal
from kappa_service.results.base import Figure, WaldInterval, figure
from kappa_service.results.estimate import Coefficient, Diagnostics, Estimate
from kappa_service.results.intervals import ZTest
from kappa_service.stats.estimators import Estimator
from kappa_service.stats.inference.exact import exact_p
from kappa_service.stats.inference.intervals import Interval
from kappa_service.stats.influence import Fit
from kappa_service.stats.scores.jackknife import Curve
from kappa_service.study.data import Data
from kappa_service.study.from_request import read_study
from kappa_service.study.options import Options
from kappa_service.study.shapes import with_distinct_rows


def estimate(context: Context, estimator: Estimator) -> Estimate:
    """Return the whole answer: the coefficient, each level's figures, the diagnostics and the warnings."""
    fit = context.by_pattern(estimator)
    kappa, p_o = float(fit.kappa[0]), 1 - float(fit.observed[0])
    levels = by_level(context, estimator)  # first, since it may be past a limit
    overall = coefficient(context, estimator)
    overall.warnings += [
        *warnings.about_coefficient(context, estimator, kappa, p_o),
        *warnings.about_scale(context, estimator),
        *warnings.about_input(context, context.uses_singles(estimator)),
    ]
    if error := overall.sampling_error:
        overall.warnings.append(warnings.about_sampling(context.distance_for(estimator).n_partners, error))
    table = two_rater_table(context)
    if overall.test and table is not None:
        overall.test.p_exact = _exact_p(context, estimator, table)
    return Estimate(
        **asdict(overall),
        by_level=levels,
        by_depth=by_depth(context, estimator),
        by_level_estimator=estimator.name,
        table=None if table is None else table.round().astype(int).tolist(),
        diagnostics=diagnostics(context, estimator, table),
    )


def without_figures(context: Context, estimator: Estimator) -> Estimate:
    """Return an answer that says what was analysed, for a study that has no one coefficient."""
    figures: dict[str, Any] = dict.fromkeys(Coefficient.__struct_fields__) | dict(context.heading(estimator))
    figures |= {"warnings": [], "headlines": []}
    return Estimate(**figures, by_level=[], by_level_estimator=estimator.name, table=None, diagnostics=Diagnostics())


def _exact_p(context: Context, estimator: Estimator, table: Floats) -> Figure:
    """Return the permutation test's p-value, or None where subjects are clustered or chance ignores the margins."""
    if context.study.clusters is not None or estimator.counts_levels:
        return None
    level, d_e = np.arange(len(table)), float(context.by_pattern(estimator).expected[0])
    if estimator.own_metric:
        d_e /= 1 - 1 / context.n_ratings  # alpha's small-sample factor moves its 0
    distances = context.distance_for(estimator).between(level[:, None], level)
    return figure(exact_p(table, distances, d_e, context.plan.seed if context.plan else 0))


def coefficient(context: Context, estimator: Estimator) -> Coefficient:
    """Return the coefficient with its errors, test and intervals."""
    fit, raters, confidence = context.fitted(estimator), rater_variance(context, estimator), context.confidence
    kappa, se_of_subjects = float(fit.kappa[0]), float(fit.se[0])
    se = raters.total_se(se_of_subjects)
    sampling_error = _sampling_error(context, estimator, fit)
    se_null = np.nan if np.isnan(kappa) or sampling_error is not None else _null_se(context, estimator, fit)
    plan = context.plan_for_test
    for_test = interval_of(context, fit, plan, raters)
    interval = for_test if context.plan else None
    study = context.study
    is_clustered = study.clusters is not None and (study.n_sampled is None or study.sampling_unit == "cluster")
    n_clusters = int(fit.n_informative[0]) if is_clustered else None
    return Coefficient(
        **context.heading(estimator),
        kappa=figure(kappa),
        p_o=figure(1 - fit.observed[0]),
        p_o_ci=agreement_interval(context, fit),
        exact_agreement=context.exact_agreement,
        p_e=figure(1 - fit.expected[0]),
        se_unrestricted=figure(se),
        se_null=figure(se_null),
        test=_test(context, kappa, se, se_null, for_test, n_clusters and n_clusters - 1),
        wald_ci=WaldInterval(*raters.wald_limits(kappa, se_of_subjects, confidence), confidence) if se > 0 else None,
        bootstrap_ci=bootstrap_ci(interval, plan),
        n_clusters=n_clusters,
        sampling_error=sampling_error,
        benchmark=benchmark_by(interval, kappa, se)
        if context.options.benchmark is not None and not np.isnan(kappa)
        else None,
        warnings=[],
    )


def _sampling_error(context: Context, estimator: Estimator, fit: Fit) -> Figure:
    """Bound the SE that sampled chance gives kappa. Distances from 0 to 1 have a variance of d_e (1 - d_e) at most."""
    n_draws = context.distance_for(estimator).n_partners * len(context.patterns_for(estimator).ratings.level)
    return figure((1 - fit.kappa[0]) * np.sqrt((1 / fit.expected[0] - 1) / n_draws)) if n_draws else None


def _null_se(context: Context, estimator: Estimator, fit: Fit) -> float:
    """Return the SE under no agreement, which with clusters is multiplied by the root of the design effect.

    Where there is no variance to measure that by, the subjects in a cluster are taken as copies.
    """
    se = estimator.null_se(context.as_seen_by(estimator))
    if context.study.clusters is None:
        return se
    plain, clustered = (float(f.total(f.influence**2)[0]) for f in (context.by_pattern(estimator), fit))
    is_measured = context.by_pattern(estimator).se[0] > 0 and fit.se[0] > 0
    return se * float(np.sqrt(clustered / plain if is_measured else fit.n_subjects[0] / fit.n_informative[0]))


def _test(
    context: Context, kappa: float, se: float, se_null: float, interval: Interval | Curve | None, df: int | None
) -> ZTest | None:
    """Test kappa against 0 by the classic z test, or against another bar by inverting the interval."""
    bar, confidence = context.options.null_kappa, context.confidence
    if bar:
        if interval is None:
            return None
        return bar_test(kappa, se, bar, confidence, interval.limits, least_p_of(interval)).replace(df=df)
    test = z_test(kappa, se_null, df)
    if bar is not None and interval:
        test = (test or ZTest(z=None, p_value=None)).replace(verdict=verdict(*interval.limits(confidence), 0))
    return test and test.replace(null_kappa=0)


def read_for(estimator: Estimator, data: Data, options: Options) -> Context:
    """Read a study as briefly as an estimator allows, since it lists no subject."""
    if shorter := with_distinct_rows(data):
        with suppress(Refusal):  # A refusal must point to the rows as they were sent.
            return Context(read_study(shorter, options, takes_scores=estimator.own_metric))
    return Context(read_study(data, options, takes_scores=estimator.own_metric))


def textbook_estimate(estimator: Estimator, context: Context) -> Estimate:
    """Return the answer of the estimator's own endpoint, which takes every rating as it comes."""
    context.check_suits(estimator)
    check_can_be_sampled(context)
    answer = estimate(context, estimator)
    answer.warnings += warnings.about_selection(context)
    return with_groups(answer, context, estimator)
