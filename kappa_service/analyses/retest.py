"""Raters who read subjects more than once: each against themself, and against each other."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from kappa_service.analyses.advice.rounds import retest_advice
from kappa_service.analyses.choice import choose
from kappa_service.analyses.common import warnings
from kappa_service.analyses.common.by_group import each_group
from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.inference import kappa_figures
from kappa_service.analyses.common.own_readings import rounds_as_raters, with_readers_apart, without_lone_clusters
from kappa_service.analyses.common.roles import named_roles
from kappa_service.analyses.estimate.answer import coefficient
from kappa_service.analyses.icc.answer import benchmark_of, curve_test, icc, icc_interval, intraclass
from kappa_service.analyses.method import Method
from kappa_service.analyses.raters.answer import lowest
from kappa_service.numerals import offset_unit
from kappa_service.problems import counted, refusal, show, show_some
from kappa_service.results.base import Name, Notice, figure
from kappa_service.results.estimate import Coefficient
from kappa_service.results.icc import IccAnswer
from kappa_service.results.retest import Repeatability, Retest, RetestInGroup, RoundsAgreement
from kappa_service.stats.estimators import ESTIMATORS, Estimator
from kappa_service.stats.inference.sampled_raters import RaterVariance, rater_influence
from kappa_service.stats.scores.icc import variances
from kappa_service.stats.scores.jackknife import Curve, student, widened
from kappa_service.study.study import Factor, Study

_FOR_MORE_THAN_TWO = {"cohen": "conger", "scott": "fleiss"}


def retest(context: Context) -> Retest:
    study = context.study
    if study.rounds is None:
        raise refusal(
            study.pointer,
            "no_rounds",
            "No rater read a subject in two rounds. Send `records` that each have a `round`, or name a file's "
            "`columns.round`. If two columns hold one rater's two readings, send them to cohen or icc.",
        )
    method = choose(context if study.has_overlap else Context(rounds_as_raters(study)[0]))
    study = replace(study, weights=method.everyone.study.weights)  # With nobody to compare with, rounds settle them.
    answer = retest_of(method) if study.has_overlap else _within_raters(study, method)
    answer.warnings[:0] = study.notices
    if answer.inter is None and len(study.raters) > 1:
        message = "The raters share fewer than two subjects in any round, so only agreement within raters is given."
        answer.warnings.append(Notice("raters_not_compared", message))
    groups = list(_by_group(study, method)) if study.groups else None
    return answer.replace(groups=groups, advice=retest_advice(context, answer))


def _by_group(study: Study, method: Method) -> Iterator[RetestInGroup]:
    between = dict(method.by_group()) if study.has_overlap else {}
    for group, part in each_group(study):
        if part is None:
            continue
        within = _within_raters(part, method) if len(rounds_as_raters(part)[1]) else None
        compared = between.get(group)
        yield RetestInGroup(
            **group.fields(),
            n_subjects=len(np.unique(part.rows)),
            raters=within.raters if within else [],
            intra=within.intra if within else None,
            inter=_inter(compared) if compared else None,
        )


def _inter(method: Method) -> RoundsAgreement | None:
    study = method.context.study
    return _agreement(study, method.with_interval()) if study.n_subjects_compared() > 1 else None


def retest_of(method: Method, most: int | None = None) -> Retest:
    """Return agreement within and between raters who share a reading. With `most`, only that many are listed."""
    answer = _within_raters(method.everyone.study, method)
    if most is not None and len(answer.raters) > most:
        kappas, n_subjects = np.array([(rater.kappa, rater.n_subjects) for rater in answer.raters], float).T
        answer.n_not_listed = len(answer.raters) - most
        answer.raters = [answer.raters[i] for i in lowest(kappas, n_subjects, most)]
    return answer.replace(inter=_inter(method), method=method.described())


def _within_raters(study: Study, method: Method) -> Retest:
    turned, reader = rounds_as_raters(study)
    starts = reader.searchsorted(np.arange(len(study.raters) + 1))
    raters = [
        _repeatability(name, turned.select(np.arange(start, stop)), method)
        for name, start, stop in zip(study.raters, starts[:-1], starts[1:], strict=True)
    ]
    roles, notices = named_roles(study), list(_notices(turned, raters))
    counting = np.isin(reader, list(roles), invert=True).nonzero()[0]
    intra = _intra(turned.select(counting), Factor(reader[counting], study.raters), method) if len(counting) else None
    if intra and study.options.raters_are == "sampled":
        pool = [rater for i, rater in enumerate(raters) if i not in roles and rater.kappa is not None]
        if len(pool) > 1:
            intra = _for_sampled_raters(intra, pool, method.context)
        else:
            message = "One rater says nothing of the pool, so agreement within raters holds for that rater only."
            notices.append(Notice("few_raters", message))
    heading = Context(turned).heading(method.estimator)
    return Retest(
        scale=study.scale,
        weights=heading["weights"],
        metric=heading["metric"],
        levels=heading["levels"],
        n_subjects=len(np.unique(study.rows)),
        n_raters=len(study.raters),
        n_ratings=len(study.ratings.level),
        rounds=turned.raters,
        raters=raters,
        intra=intra,
        inter=None,
        method=None,
        warnings=notices,
    )


def _estimator(method: Method, is_pair: bool) -> Estimator:
    """Return the caller's coefficient, or alpha for sets and scores, or else Cohen's and Conger's kappa."""
    study = method.everyone.study
    name = method.estimator.name if study.options.estimator is not None or not study.is_categorical else "cohen"
    return ESTIMATORS[name if is_pair else _FOR_MORE_THAN_TWO.get(name, name)]


def _repeatability(name: Name, own: Study, method: Method) -> Repeatability:
    n = len(own.ratings)
    if n < 2:
        return Repeatability(rater=name, n_subjects=n, kappa=None, se_unrestricted=None, bootstrap_ci=None)
    own = without_lone_clusters(own)
    if method.uses_icc:
        fitted = intraclass(own)
        means, noise, error = (float(part) for part in variances(fitted.scores.anova, fitted.form))
        sem, sd = np.sqrt([error, means - noise + error]) * fitted.scores.range
        return Repeatability(
            rater=name,
            n_subjects=n,
            kappa=figure(fitted.value),
            se_unrestricted=figure(fitted.curve.se),
            bootstrap_ci=icc_interval(fitted.curve, method.context.confidence),
            sem=figure(sem),
            sd=figure(sd),
        )
    context = Context(own)
    own_figures = kappa_figures(context, [context.fitted(_estimator(method, len(own.raters) == 2))])[0]
    return Repeatability(
        rater=name,
        n_subjects=n,
        kappa=own_figures["kappa"],
        se_unrestricted=own_figures["se_unrestricted"],
        bootstrap_ci=own_figures["bootstrap_ci"],
        p_o=own_figures["p_o"],
        p_e=own_figures["p_e"],
    )


def _intra(turned: Study, reader: Factor, method: Method) -> RoundsAgreement | None:
    """Return all the raters' agreement with themselves, with chance taken within each."""
    if len(np.unique(turned.rows)) < 2:
        return None
    turned, n_readers = without_lone_clusters(turned), len(np.unique(reader.codes))
    if method.uses_icc:
        return _agreement(turned, icc(Context(replace(turned, rounds=reader) if n_readers > 1 else turned)))
    apart = with_readers_apart(turned, reader)
    return _agreement(turned, coefficient(Context(apart), _estimator(method, len(apart.raters) == 2)))


def _for_sampled_raters(intra: RoundsAgreement, raters: list[Repeatability], context: Context) -> RoundsAgreement:
    """Add the jackknife variance over raters, from each one's own kappa and chance disagreement."""
    if intra.kappa is None or intra.se_unrestricted is None:
        return intra
    kappas, n = np.array([(rater.kappa, rater.n_subjects) for rater in raters], float).T
    chance = n * np.array([(rater.sd or 0) ** 2 if rater.p_e is None else 1 - rater.p_e for rater in raters])
    without_each = (chance @ kappas - chance * kappas) / (chance.sum() - chance)
    pool = RaterVariance.of(rater_influence(without_each), n)

    kappa, interval, quantile = intra.kappa, intra.bootstrap_ci, ndtri((1 + context.confidence) / 2)
    down = up = intra.se_unrestricted
    if interval and interval.lower is not None and interval.upper is not None:
        down, up = (kappa - interval.lower) / quantile, (interval.upper - kappa) / quantile
    fixed = Curve(kappa, intra.se_unrestricted, lambda z: kappa + z * np.where(z < 0, down, up))
    curve = widened(fixed, pool.variance, lambda z: pool.variance**0.5 * student(z, pool.df), bound=1)
    lower, upper = map(figure, curve.limits(context.confidence))
    return intra.replace(
        raters_are="sampled",
        se_unrestricted=figure(curve.se),
        bootstrap_ci=interval and interval.replace(lower=lower, upper=upper),
        test=curve_test(context, curve),
        benchmark=intra.benchmark and benchmark_of(curve),
    )


def _agreement(study: Study, result: Coefficient | IccAnswer) -> RoundsAgreement:
    return RoundsAgreement(
        estimator=result.estimator,
        n_subjects=study.n_subjects_compared(),
        kappa=result.kappa,
        se_unrestricted=result.se_unrestricted,
        bootstrap_ci=result.bootstrap_ci,
        raters_are=result.raters_are if isinstance(result, IccAnswer) else study.options.raters_are or "fixed",
        fixed_raters_ci=result.fixed_raters_ci
        if isinstance(result, IccAnswer) and result.raters_are == "sampled"
        else None,
        test=result.test,
        benchmark=result.benchmark,
        p_o=result.p_o if isinstance(result, Coefficient) else None,
        exact_agreement=result.exact_agreement if isinstance(result, Coefficient) else None,
        measurement=result.measurement if isinstance(result, IccAnswer) else None,
    )


def _notices(turned: Study, raters: list[Repeatability]) -> Iterator[Notice]:
    if few := [rater.rater for rater in raters if rater.n_subjects < 2]:
        message = f"{counted(len(few), 'rater')} read fewer than two subjects again, too few for a figure"
        yield Notice("not_repeated", f"{message}: {show_some(few)}.")
    if flat := [rater.rater for rater in raters if rater.n_subjects >= 2 and rater.kappa is None]:
        message = f"The ratings of {show_some(flat)} never vary, so agreement beyond chance is 0/0, and null."
        yield Notice("undefined", message)
    drift = warnings.rater_offsets(Context(turned))
    if drift and len(drift.clear):
        at = 1 if len(turned.raters) == 2 else drift.clear[0]
        rest = f"round {show(turned.raters[0])}" if len(turned.raters) == 2 else "the other rounds"
        size = f"{abs(drift.mean[at]):.3g} {offset_unit(turned.scale)}"
        yield Notice(
            "round_drift",
            f"In round {show(turned.raters[at])}, raters rated the same subjects {size} "
            f"{'higher' if drift.mean[at] > 0 else 'lower'} than in {rest}. That counts as disagreement with "
            "themselves. Check whether the subjects or the instructions changed in between.",
        )
    if (n := len(np.unique(turned.rows))) <= warnings.SMALL_SAMPLE:
        message = f"With only {counted(n, 'subject')} read again, the estimates are imprecise. Report their intervals."
        yield Notice("small_sample", message)
