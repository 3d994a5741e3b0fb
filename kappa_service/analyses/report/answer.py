"""The whole analysis: the coefficient that suits the study, why, and the breakdowns."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from kappa_service import __version__
from kappa_service.analyses.advice.report import report_advice
from kappa_service.analyses.choice import choose, has_near_misses
from kappa_service.analyses.common import warnings
from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.groups import with_groups
from kappa_service.analyses.common.inference import interval_of
from kappa_service.analyses.common.own_readings import rounds_as_raters, with_readers_apart, without_lone_clusters
from kappa_service.analyses.common.sampled_raters import are_sampled, rating_noise, variance_over_raters
from kappa_service.analyses.disputed import disputes
from kappa_service.analyses.estimate.answer import coefficient, estimate
from kappa_service.analyses.estimate.diagnostics import pair_table
from kappa_service.analyses.icc.answer import icc, intraclass
from kappa_service.analyses.judges.answer import judge_candidates
from kappa_service.analyses.method import Method
from kappa_service.analyses.panel_sizes import one_rating
from kappa_service.analyses.report.lists import listed_pairs, listed_panels, listed_raters, listed_rounds
from kappa_service.analyses.report.wording import for_a_table, methods_text, needs_exact_p
from kappa_service.numerals import percent
from kappa_service.problems import Refusal, show, show_some
from kappa_service.results.base import Notice
from kappa_service.results.estimate import Coefficient, Estimate
from kappa_service.results.icc import IccAnswer
from kappa_service.results.report import Report, SampledRaters
from kappa_service.stats.estimators import ESTIMATORS
from kappa_service.study.data import Data
from kappa_service.study.from_request import read_study
from kappa_service.study.kinds.base import NUMERIC_SCALES
from kappa_service.study.options import Options, is_named
from kappa_service.study.study import Factor

Section = TypeVar("Section")

_POOL_OF_RATERS = 10
_OWN_READINGS = Notice(
    "rounds_as_raters",
    "No two raters rated a subject in the same round, so each round stands as a rater. The figures show how well a "
    "rater repeats themself, and not whether another would agree.",
)


def read_for_report(data: Data, options: Options) -> Context:
    """Read a report's study. Where raters never meet but read subjects again, their rounds stand as the raters."""
    if data.records and data.records.round and not options.names_roles:
        study = read_study(data, options, needs_overlap=False)
        if study.has_overlap:
            return Context(study)
        if study.rounds:
            turned, reader = rounds_as_raters(study)
            apart = with_readers_apart(without_lone_clusters(turned), Factor(reader, study.raters))
            return Context(replace(apart, options=options, notices=[*study.notices, _OWN_READINGS]))
    return Context(read_study(data, options))


def report(context: Context) -> Report:
    method = choose(context)
    primary, described = method.headline(), method.described()
    notices = list(primary.warnings)
    if primary.test and needs_exact_p(primary):
        primary.test.p_value = primary.test.p_exact

    def section(name: str, build: Callable[[Method], Section]) -> Section | None:
        """Build a breakdown, or leave it out if it is past a limit, so that the caller still gets the coefficient."""
        try:
            return build(method)
        except Refusal as error:
            if error.problems[0].code != "limit":
                raise
            message = f"The study is too large for the report to hold {name}. It has {error.problems[0].message}"
            notices.append(Notice("section_left_out", message))
            return None

    raters = section("the figures by rater", listed_raters) if method.panel else None
    if raters and raters.n_not_listed and isinstance(primary, Estimate) and primary.diagnostics.rater_shares:
        listed = {rater.rater for rater in raters.raters}
        primary.diagnostics.rater_shares = [own for own in primary.diagnostics.rater_shares if own.rater in listed]
    # Without people who meet, the groups have no figures but those of the candidates.
    judged = partial(judge_candidates, by_group=method.has_groups and not method.people_overlap)
    judges = section("the candidates", judged) if context.options.candidates is not None else None
    retest = section("each rater against themself", listed_rounds) if context.study.rounds else None
    said = ("list_cut", "panel_too_small")  # by the list itself, and by the method
    of_sections = [notice for part in (judges, retest) if part for notice in part.warnings]
    notices += [notice for notice in of_sections if notice.code not in said and notice not in notices]
    answer = Report(
        primary=primary,
        advice=[],
        rationale=" ".join([*described.reasons, *_about_others(method)]),
        method=described,
        sampled_raters=_for_sampled_raters(method),
        panels=listed_panels(method) or None,
        n_panels=method.n_panels or None,
        pair_table=pair_table(method.context),
        pairwise=section("the pairs of raters", listed_pairs) if method.panel else None,
        raters=raters,
        disputed=section("the disputed subjects", disputes),
        retest=retest,
        judges=judges,
        others=list(_others(method)),  # last, since on a million scores alpha's fit is large
        methods="",
        version=__version__,
        warnings=notices,
    )
    if single := one_rating(method, [primary, *answer.others]):
        answer.panel_sizes = single.of_panels()
    if method.has_figure:
        answer = with_groups(answer, method.context, method.estimator, intraclass if method.uses_icc else None)
    answer.method = for_a_table(method, answer)
    return answer.replace(advice=report_advice(method, answer), methods=methods_text(method, answer))


def _for_sampled_raters(method: Method) -> SampledRaters | None:
    """Return the interval for other raters from the same pool, if there are so many that they are likely a sample."""
    context = method.context
    if method.uses_icc or are_sampled(context) or len(method.panel) < _POOL_OF_RATERS or not method.people_overlap:
        return None
    fit = method.fitted()
    raters = variance_over_raters(context, method.without_each_rater, rating_noise(context, method.estimator))
    se, confidence = float(fit.se[0]), context.confidence
    if np.isnan(raters.total_se(se)):
        return None
    interval = interval_of(context, fit, context.plan, raters)
    limits = interval.limits(confidence) if interval else raters.wald_limits(method.kappa(), se, confidence)
    return SampledRaters(*limits, confidence, se=raters.total_se(se))


def _others(method: Method) -> Iterator[Coefficient | IccAnswer]:
    """Yield the other coefficients to read beside the headline, on the same raters."""
    context, estimator = method.context, method.estimator
    study = context.study
    if not method.has_figure:
        return
    if method.uses_icc:
        yield estimate(context.with_metric_of_scale(), method.estimator)
        return
    if has_near_misses(study):
        kappa = ESTIMATORS["fleiss"] if estimator.own_metric else estimator
        for weights in ("unweighted", "linear", "quadratic"):
            if estimator.own_metric or not is_named(study.weights, weights):
                yield method.under(kappa, weights).with_interval()
    if warnings.dominant_level(context) or (study.is_categorical and np.count_nonzero(context.level_totals) == 1):
        for other in ESTIMATORS.values():
            if other.counts_levels and other is not estimator:
                yield method.under(other, "unweighted").with_interval()
    takes_icc = study.shape != "counts" and context.n_subjects > 1 and study.options.weights is None
    if study.scale in NUMERIC_SCALES and study.is_ordered and takes_icc:
        yield icc(context.under("unweighted"))
    if estimator.name == "conger" and study.options.estimator is None and method.people_overlap:
        yield from (coefficient(context, ESTIMATORS[name]) for name in ("fleiss", "krippendorff"))


def _about_others(method: Method) -> Iterator[str]:
    context, study = method.context, method.context.study
    if method.uses_icc:
        yield "Krippendorff's alpha stands beside it."
    if not study.is_categorical:
        return
    if has_near_misses(study):
        yield "The figures under other weights stand beside it."
    if dominant := warnings.dominant_level(context):
        level, share = dominant
        yield (
            f"The level {show(study.label(level))} takes {percent(share)} of the ratings, so two coefficients "
            "that a rare level does not hold down stand beside the headline figure."
        )
    if unused := [study.label(level) for level in np.flatnonzero(context.level_totals == 0).tolist()]:
        yield f"The scale was not used in full, and keeps the place of {show_some(unused)}."
