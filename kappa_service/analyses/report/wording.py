"""An answer in words: a coefficient's name, and the methods section of a paper."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np

from kappa_service import __version__
from kappa_service.analyses.choice import has_near_misses
from kappa_service.analyses.common.sampled_raters import are_sampled
from kappa_service.analyses.method import Method
from kappa_service.numerals import decimal
from kappa_service.problems import counted, show
from kappa_service.results.base import ConfidenceInterval, Label
from kappa_service.results.estimate import Coefficient, Estimate
from kappa_service.results.icc import IccAnswer
from kappa_service.results.intervals import BootstrapInterval
from kappa_service.results.judges import Judges
from kappa_service.results.method import MethodUsed, Role
from kappa_service.results.pairwise import Pairwise
from kappa_service.results.report import Report
from kappa_service.results.retest import Retest
from kappa_service.stats.estimators import ESTIMATORS
from kappa_service.stats.inference.exact import is_sparse

Primary = Coefficient | IccAnswer

_ICC_MODELS = {
    "ICC1": "ICC(1,1) (one-way random effects, single rating",
    "ICC2": "ICC(2,1) (two-way random effects, absolute agreement, single rating",
}
_BOOTSTRAPS = {
    "smoothed": "a Bayesian bootstrap (Rubin 1981) of {units} with a weak prior",
    "percentile": "a percentile bootstrap of {units}",
    "bca": "a bias-corrected and accelerated bootstrap (Efron 1987) of {units}",
}
_LEFT_OUT: dict[Role, str] = {
    "gold": "the reference standard",
    "candidate": "{} under evaluation",
    "tie-breaker": "{} called in mainly on disputed subjects",
    "not on the panel": "{} outside the panel",
}


def title(answer: Primary | Pairwise | Judges) -> str:
    """Return a coefficient's name with its weights or metric."""
    if isinstance(answer, IccAnswer):
        return f"Intraclass correlation ({answer.form})"
    if answer.estimator == "icc":
        return "Intraclass correlation"
    name, weights = ESTIMATORS[answer.estimator].title, answer.weights
    if answer.metric:
        return f"{name} ({'MASI distance' if answer.metric == 'masi' else answer.metric + ' metric'})"
    if weights == "unweighted":
        return f"{name} (unweighted)"
    return f"{name.replace('AC1', 'AC2')} ({weights if isinstance(weights, str) else 'custom'} weights)"


def limits_of(answer: Primary) -> ConfidenceInterval | None:
    """Return the interval to report, which is Wald's only where a kappa has no other."""
    return answer.bootstrap_ci or (None if isinstance(answer, IccAnswer) else answer.wald_ci)


def methods_text(method: Method, report: Report) -> str:
    """Write a paper's methods section: the result, and all that a reader needs to reproduce it."""
    primary = report.primary
    if method.is_unconfirmed:
        return "Only subjects with certain first ratings were rated again, so agreement was not measured."
    if not method.has_figure:
        return "No two people rated the same subject, so agreement among them was not measured."
    result = _with_limits(primary.kappa, limits_of(primary))
    sentences = [
        f"Agreement {_design(method, primary)}, measured by {_coefficient(method, primary)}, was {result}.",
        *_about_scale(method),
        *_about_data(method),
        *_about_gaps(method, primary),
        *_about_interval(method, report),
        *_about_test(primary),
        *_about_groups(report),
        *_about_rounds(report.retest),
        f"All figures were computed with kappa-service {__version__}.",
    ]
    return " ".join(sentences)


def for_a_table(method: Method, report: Report) -> MethodUsed:
    """Add the method's wording, without the figures and counts that a table of many variables holds."""
    if not method.has_figure:
        return report.method
    primary, merge = report.primary, method.context.options.merge
    sentences = [
        *([f"Agreement was that {_design(method, primary)}."] if _is_unusual(method) else ()),
        *([f"Levels were analysed{_merged(merge)[1:]}."] if merge else ()),
        *_about_data(method),
        *_about_gaps(method, primary, with_counts=False),
        *islice(_about_interval(method, report), 1),
    ]
    return report.method.replace(coefficient=_coefficient(method, primary), procedure=sentences)


def _is_unusual(method: Method) -> bool:
    return bool(method.comparison or method.context.study.rounds or method.context.study.raters_are_rounds)


def _with_limits(value: float | None, limits: ConfidenceInterval | None) -> str:
    if value is None:
        return "undefined"
    if limits is None or not (span := _span(limits)):
        return decimal(value, 3)
    return f"{decimal(value, 3)} ({100 * limits.confidence:g}% confidence interval {span})"


def _span(limits: ConfidenceInterval | None) -> str:
    if limits is None or limits.lower is None or limits.upper is None:
        return ""
    return f"{decimal(limits.lower, 3)} to {decimal(limits.upper, 3)}"


def _design(method: Method, primary: Primary) -> str:
    context, study = method.context, method.context.study
    subjects = counted(primary.n_subjects, "subject")
    if study.rounds is not None:
        subjects += f", read in {counted(len(study.rounds.names), 'round')}"
    if primary.n_clusters and study.sampling_unit == "cluster":
        subjects += f" in {counted(primary.n_clusters, 'cluster')}"
    if method.comparison:
        measured, reference = method.comparison
        noun = "candidate" if measured == method.named("candidate") else "rater"
        others = "the reference standard" if reference == method.named("gold") else counted(len(reference), "rater")
        return f"of {counted(len(measured), noun)} with {others} on {subjects}"
    if study.raters_are_rounds:
        return f"between repeated readings by the same rater, on {subjects}"
    if study.raters:
        return f"{'between' if context.n_raters == 2 else 'among'} {counted(context.n_raters, 'rater')} on {subjects}"
    return f"on {subjects}, with {_ratings_each(method)} ratings each from unidentified raters"


def _ratings_each(method: Method) -> str:
    r = method.context.paired.n_ratings
    return f"{r.min():,.0f}" if r.min() == r.max() else f"{r.min():,.0f} to {r.max():,.0f}"


def _coefficient(method: Method, primary: Primary) -> str:
    if isinstance(primary, IccAnswer):
        return f"the intraclass correlation {_ICC_MODELS[primary.form]}; Shrout and Fleiss 1979)"
    estimator, context = method.estimator, method.context
    name, sources = estimator.title.replace("Brennan", "the Brennan"), [estimator.source]
    if primary.metric:
        return f"{name} ({estimator.source}) with {context.study.kind.metric_in_words(context.study.metric_scale)}"
    is_weighted = context.study.is_weighted
    # Under Conger's kappa gaps are treated by a rule of our own, which `_about_gaps` gives.
    has_gaps = np.ptp(context.paired.n_ratings) > 0 and not _follows_panels(method)
    if is_weighted and estimator.name == "cohen":
        sources = ["Cohen 1968"]
    elif is_weighted or has_gaps:
        sources.append("as generalised by Gwet 2014")
    if is_weighted:
        weights = f"{primary.weights} weights" if isinstance(primary.weights, str) else "custom weights"
        name = f"{name.replace('AC1', 'AC2')} with {weights}"
    elif has_near_misses(context.study):
        name += " without weights"
    return f"{name} ({', '.join(sources)})"


def _follows_panels(method: Method) -> bool:
    return method.name == "conger" and not method.context.uses_singles(method.estimator)


def _about_scale(method: Method) -> Iterator[str]:
    study = method.context.study
    if scale := study.kind.scale_in_words(study.scale):
        yield f"The scale had {scale}{_merged(study.options.merge)}."


def _about_data(method: Method) -> Iterator[str]:
    study = method.context.study
    n_by_role = Counter(method.roles.values())
    left_out = [words.format(counted(n, "rater")) for role, words in _LEFT_OUT.items() if (n := n_by_role[role])]
    if left_out and method.people_overlap:
        yield f"These raters do not include {' or '.join(left_out)}."
    if method.n_tie_breaks and not n_by_role["tie-breaker"]:
        yield f"The analysis left out {counted(method.n_tie_breaks, 'rating')} that had been added to break ties."
    if any(notice.code == "duplicates_merged" for notice in study.notices) and study.options.duplicates != "error":
        yield f"Where a rater rated a subject more than once, the {study.options.duplicates} rating was used."


def _merged(merge: Mapping[str, list[Label]]) -> str:
    joins = [f"{' and '.join(map(show, members))} into {show(name)}" for name, members in merge.items()]
    return f", after merging {'; '.join(joins)}" if joins else ""


def _about_gaps(method: Method, primary: Primary, with_counts: bool = True) -> Iterator[str]:
    context, everyone = method.context, method.everyone.study
    if method.panel and not context.is_complete:
        rule = ""
        if isinstance(primary, IccAnswer):
            rule = ", with variances fitted by restricted maximum likelihood"
        elif _follows_panels(method):
            rule = (
                ", and chance agreement set each rating against what the subject's other raters gave to other subjects"
            )
        counts = f" ({context.n_ratings:,} ratings, {_ratings_each(method)} a subject)" * with_counts
        yield f"Not every rater rated every subject{counts}; all {'of these' if counts else 'ratings'} were used{rule}."
    if method.n_panels:
        yield f"The raters formed {method.n_panels:,} separate panels."
    ratings = context.study.ratings
    n_single = round(context.study.n_in_rows @ (ratings.n_ratings == 1))
    n_dropped = round(everyone.ratings.frequency.sum() + everyone.n_unrated - ratings.frequency.sum())
    unit = everyone.row_noun
    if method.checks:
        yield (
            "People checked some kinds of subject more often than others, so each checked subject was weighted by the "
            "inverse of its chance of a check (Begg and Greenes 1983)."
        )
        n_dropped, n_single = 0, n_single * method.people_overlap  # The unchecked subjects are not excluded.
    if method.weighs_second_reads:
        n_dropped, n_others = 0, round(method.voters.study.ratings.frequency.sum()) - context.n_subjects
        yield (
            f"A second rating depended on earlier ones, so {unit}s were weighted by the inverse of their chance of "
            f"one, to stand for {counted(n_others, f'other {unit}')} with one rating too."
        )
    elif n_single and method.uses_icc:
        others = counted(n_single, f"other {unit}")
        yield f"The ICC is that of the whole set, with {others} that had one rating, by restricted maximum likelihood."
    elif n_single and context.uses_singles(method.estimator):
        others = counted(n_single, f"other {unit}")
        yield f"The analysis counted {others} with one rating only towards chance agreement (Gwet 2014)."
    else:
        n_dropped += n_single
    if n_dropped:
        dropped = counted(n_dropped, f"other {unit}") if with_counts else f"{unit}s"
        yield f"The analysis excluded {dropped} with fewer than two ratings."


def interval_source(limits: ConfidenceInterval, units: str) -> str:
    if not isinstance(limits, BootstrapInterval):
        return f"the delta method over {units}"
    if limits.method == "jackknife":
        return f"a jackknife over {units} on the log of the variance ratio"
    resamples = f"{limits.resamples:,} {'linearised ' if limits.linearised else ''}resamples, seed {limits.seed}"
    return f"{_BOOTSTRAPS[limits.method].format(units=units)} ({resamples})"


def _about_interval(method: Method, report: Report) -> Iterator[str]:
    primary = report.primary
    if (limits := limits_of(primary)) is None:
        return
    source = interval_source(limits, f"{method.context.study.sampling_unit}s")
    is_sampled = primary.raters_are == "sampled" if isinstance(primary, IccAnswer) else are_sampled(method.context)
    if is_sampled and not isinstance(primary, IccAnswer):
        source += " and a jackknife over raters"
    scope = "for other raters from the same pool too" if is_sampled else "for these raters only"
    yield f"The interval comes from {source}, and holds {scope}."
    if span := _span(report.sampled_raters):
        yield f"For other raters from the same pool, with a jackknife over raters added, it is {span}."


def needs_exact_p(primary: Primary) -> bool:
    """Say whether the table is too sparse for the z test of 0, which `test.p_exact` then replaces."""
    if not isinstance(primary, Estimate) or primary.table is None or primary.test is None:
        return False
    return primary.test.p_exact is not None and not primary.test.null_kappa and is_sparse(np.array(primary.table))


def _about_test(primary: Primary) -> Iterator[str]:
    """Describe the test. One of no agreement is seldom of interest, so it is given only if asked for or exact."""
    if (test := primary.test) is None:
        return
    if test.null_kappa:
        side = "could not be told from" if test.verdict == "inconclusive" else f"was {test.verdict}"
        yield f"Agreement {side} {test.null_kappa:g} (two-sided {_p(test.p_value)}, by inverting the interval)."
    elif needs_exact_p(primary):
        yield (
            "Some expected counts were under 5, so agreement beyond chance was tested by the exact permutation test "
            f"(two-sided {_p(test.p_exact)})."
        )
    elif test.verdict and test.p_value is not None:
        yield f"The two-sided test of agreement beyond chance gave {_p(test.p_value)}."


def _about_groups(report: Report) -> Iterator[str]:
    if not (report.groups and report.within_groups and len(report.groups) > 1):
        return
    within = _with_limits(report.within_groups.kappa, report.within_groups.bootstrap_ci)
    yield f"Pooled within the {len(report.groups):,} groups of subjects, agreement was {within}."
    if (test := report.homogeneity) and test.p_value is not None:
        yield f"A score test of equal agreement in {test.n_groups:,} groups gave {_p(test.p_value)}."


def _about_rounds(retest: Retest | None) -> Iterator[str]:
    if retest and retest.intra:
        within = _with_limits(retest.intra.kappa, retest.intra.bootstrap_ci)
        yield f"Raters were compared within rounds; their agreement with themselves between rounds was {within}."


def _p(value: float | None) -> str:
    return "p < 0.001" if value is None or value < 0.001 else f"p = {value:.3f}"
