"""Agreement by group: each group's figure, the figure within groups, and whether the groups differ."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import starmap
from typing import TypeVar

import numpy as np

from kappa_service.analyses.common.by_group import GroupKey, each_group
from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.fits import kappas_without
from kappa_service.analyses.common.inference import bootstrap_ci, interval_of
from kappa_service.analyses.common.own_pairs import unbiased, with_expected
from kappa_service.analyses.common.sampled_raters import are_sampled, rating_noise, variance_over_raters
from kappa_service.arrays import Floats
from kappa_service.problems import counted
from kappa_service.results.base import Figure, Name, Notice, figure
from kappa_service.results.estimate import Estimate
from kappa_service.results.groups import Group, Homogeneity, WithinGroups
from kappa_service.results.icc import IccAnswer
from kappa_service.results.intervals import BootstrapInterval
from kappa_service.results.report import Report
from kappa_service.stats.estimators import Estimator
from kappa_service.stats.inference.homogeneity import homogeneity
from kappa_service.stats.inference.sampled_raters import RaterVariance
from kappa_service.stats.influence import Fit, pooled
from kappa_service.stats.scores.icc import Intraclass
from kappa_service.study.kinds.scores import ContinuousScores
from kappa_service.study.study import Study

FEWEST_SUBJECTS, FEWEST_CLUSTERS = 10, 5  # in a group that can be judged
_MUCH_HIGHER = 0.05

Grouped = TypeVar("Grouped", Estimate, IccAnswer, Report)
IccOf = Callable[[Study], Intraclass]


@dataclass(frozen=True)
class _FittedGroup:
    group: Group
    fit: Fit | None = None  # None where no subject has two ratings
    unbiased: Fit | None = None  # None for a single subject too
    without: dict[Name, float] | None = None  # its kappa without each rater, where raters are a sample
    noise: float = 0  # the variance of its kappa from single ratings, where raters are a sample


def with_groups(answer: Grouped, context: Context, estimator: Estimator, icc_of: IccOf | None = None) -> Grouped:
    """Add to an answer the figures of the study's groups, if it has any.

    With `icc_of`, each group gets the ICC that this function fits, and `estimator` must be alpha.
    """
    study = context.study
    if study.groups is None:
        return answer
    is_one_way = icc_of is not None and icc_of(study).form == "ICC1"
    if icc_of:  # The ICC squares differences, and always has the jackknife's interval.
        as_scores = replace(study, kind=ContinuousScores(study.positions), scale="interval")
        context = Context(as_scores.with_options(bootstrap=study.options.default_bootstrap))

    def analysed(group: GroupKey, part: Study | None) -> _FittedGroup:
        if part is None or not part.has_overlap:
            return _FittedGroup(_blank(group, 0).replace(reason="No subject in it has two ratings."))
        if icc_of:
            narrowed = part.narrowed()
            return _icc_of_group(group, Context(narrowed), estimator, icc_of(narrowed), is_one_way)
        return _kappa_of_group(group, Context(part.narrowed()), estimator)

    fitted_groups = list(starmap(analysed, each_group(context.study)))
    judged = [each.unbiased for each in fitted_groups if each.unbiased and each.group.reason is None]
    p_value = figure(homogeneity(judged, not context.study.levels)) if len(judged) > 1 else None
    within: WithinGroups = _within_groups(context, fitted_groups, are_sampled(context) and not icc_of)
    return answer.replace(
        groups=[each.group for each in fitted_groups],
        within_groups=within,
        homogeneity=Homogeneity(p_value=p_value, n_groups=len(judged)),
        warnings=[*answer.warnings, *_notices(answer, within)],
    )


def _blank(group: GroupKey, n: int) -> Group:
    return Group(
        **group.fields(), n_subjects=n, p_o=None, p_e=None, kappa=None, se_unrestricted=None, bootstrap_ci=None
    )


def _kappa_of_group(key: GroupKey, context: Context, estimator: Estimator) -> _FittedGroup:
    fit, group = context.fitted(estimator), _blank(key, context.heading()["n_subjects"])
    group.p_o, group.p_e = figure(1 - fit.observed[0]), figure(1 - fit.expected[0])
    group.exact_agreement = context.exact_agreement
    if group.n_subjects == 1:
        return _FittedGroup(group.replace(reason=_too_few(1, "subject")), fit)
    raters, without, noise = RaterVariance(), None, 0.0
    if are_sampled(context):
        kappas = kappas_without(context, estimator) if context.n_raters > 2 else np.full(2, np.nan)
        noise = rating_noise(context, estimator)
        raters, without = (
            variance_over_raters(context, kappas, noise),
            dict(zip(context.study.raters, kappas, strict=True)),
        )
    group.kappa = figure(fit.kappa[0])
    group.se_unrestricted, group.bootstrap_ci = _se_and_interval(context, fit, raters)
    group.reason = _why_not_judged(group, context, fit)
    if group.reason is None and np.isnan(raters.variance):
        group.reason = "Its figure hangs on one or two raters, so it says nothing of others from the same pool."
    return _FittedGroup(group, fit, unbiased(fit, context, estimator), without, noise)


def _icc_of_group(key: GroupKey, context: Context, alpha: Estimator, icc: Intraclass, is_one_way: bool) -> _FittedGroup:
    """Fit a group's ICC. For pooling, interval alpha's fit is given the total variance that makes it the ICC."""
    fit, group = context.fitted(alpha), _blank(key, context.heading()["n_subjects"])
    if group.n_subjects == 1:
        return _FittedGroup(group.replace(reason=_too_few(1, "subject")))
    curve = icc.curve_of("ICC1") if is_one_way else icc.curve
    group.kappa, group.se_unrestricted = figure(curve.estimate), figure(curve.se)
    group.bootstrap_ci = None if group.se_unrestricted is None else bootstrap_ci(curve, context.plan)
    group.reason = _why_not_judged(group, context, fit)
    if curve.estimate < 1 - 1e-9:
        fit = with_expected(fit, fit.observed / (1 - curve.estimate))
    return _FittedGroup(group, fit, fit)


def _se_and_interval(context: Context, fit: Fit, raters: RaterVariance) -> tuple[Figure, BootstrapInterval | None]:
    interval = interval_of(context, fit, context.plan, raters)
    return figure(raters.total_se(float(fit.se[0]))), bootstrap_ci(interval, context.plan)


def _why_not_judged(group: Group, context: Context, fit: Fit) -> str | None:
    if group.kappa is None:
        return "Its ratings do not vary, so there is no agreement beyond chance to measure."
    if group.n_subjects < FEWEST_SUBJECTS:
        return _too_few(group.n_subjects, "subject")
    if context.study.clusters is not None and fit.n_informative[0] < FEWEST_CLUSTERS:
        return _too_few(int(fit.n_informative[0]), "cluster")
    return None


def _too_few(n: int, unit: str) -> str:
    return f"It has only {counted(n, unit)} with two or more ratings, which is too few to judge."


def _within_groups(context: Context, groups: list[_FittedGroup], is_sampled: bool) -> WithinGroups:
    """Pool the groups' p_o and p_e into one figure. Its SE and interval come from the fits corrected for bias."""
    listed, fits = [each.fit for each in groups if each.fit], [each.unbiased for each in groups if each.unbiased]
    kappa = figure(pooled(listed).kappa[0]) if listed else None
    within = WithinGroups(
        kappa=kappa,
        corrected=None,
        se_unrestricted=None,
        bootstrap_ci=None,
        raters_are="sampled" if is_sampled else "fixed",
    )
    if kappa is None or not fits:
        return within
    fit = pooled(fits)
    if keys := [own.key for own in fits if own.key is not None]:
        fit = fit.regrouped(np.concatenate(keys))
    raters = RaterVariance()
    if is_sampled:
        weight = np.array([own.n_subjects[0] * own.expected[0] for own in listed])
        noise = np.nansum((weight / weight.sum()) ** 2 * [each.noise for each in groups if each.fit])
        raters = variance_over_raters(context, _without_each_rater(context.study, groups), float(noise))
    se, interval = _se_and_interval(context, fit, raters)
    if interval and interval.lower is not None and interval.upper is not None:
        interval = interval.replace(lower=min(interval.lower, kappa), upper=max(interval.upper, kappa))
    return within.replace(corrected=figure(fit.kappa[0]), se_unrestricted=se, bootstrap_ci=interval)


def _without_each_rater(study: Study, groups: list[_FittedGroup]) -> Floats:
    """Return the kappa within groups, without each rater in turn.

    It is the mean of the groups' kappas, weighted by chance disagreement. A group of two raters leaves with either.
    """
    number = {name: i for i, name in enumerate(study.raters)}
    parts = [(each.fit, each.without) for each in groups if each.fit and each.without and each.fit.expected[0] > 0]
    kappa, weight = np.array([(fit.kappa[0], fit.n_subjects[0] * fit.expected[0]) for fit, _ in parts]).reshape(-1, 2).T
    total, weights = np.full(len(number), weight @ kappa), np.full(len(number), weight.sum())
    for (_, without), own, its_weight in zip(parts, kappa, weight, strict=True):
        raters, left = [number[name] for name in without], np.array(list(without.values()))
        total[raters] += its_weight * (np.nan_to_num(left) - own)
        weights[raters] -= its_weight * np.isnan(left)
    return np.asarray(total / np.where(weights > 1e-9 * weight.sum(), weights, np.nan))


def _notices(answer: Estimate | IccAnswer | Report, within: WithinGroups) -> Iterator[Notice]:
    overall = answer.primary.kappa if isinstance(answer, Report) else answer.kappa
    if overall is not None and within.corrected is not None and overall - within.corrected > _MUCH_HIGHER:
        yield Notice(
            "between_groups",
            f"Agreement is {overall:.2f} over all the subjects, but {within.kappa:.2f} within groups. Part of the "
            "first is only that the groups get different ratings. If raters know a subject's group, report the second.",
        )
