"""Does a candidate agree with the people as well as they agree with each other?

Both kappas are taken on the same subjects, with the same distance and the same model of chance. A candidate can stand
in if the interval of their difference clears a margin, and if nothing shows that it fails on a part of the task.
"""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.fits import on_study_units
from kappa_service.analyses.common.inference import DifferenceFields, difference, kappa_figures, verdict
from kappa_service.analyses.common.own_pairs import without_own_pairs
from kappa_service.analyses.estimate.by_level import level_fits
from kappa_service.analyses.judges.beside_people import BesidePeople
from kappa_service.analyses.method import Method
from kappa_service.arrays import Ints, totals
from kappa_service.problems import counted, show_some
from kappa_service.results.base import Figure, Label, figure
from kappa_service.results.intervals import BootstrapInterval, Verdict
from kappa_service.results.judges import CandidateVerdict
from kappa_service.stats.breakdowns.levels import LevelSplit
from kappa_service.stats.estimators import Estimator
from kappa_service.stats.estimators.candidate import AGAINST_PEOPLE, AMONG_PEOPLE, beside_people
from kappa_service.stats.inference.intervals import degrees_of_freedom, difference_samples
from kappa_service.stats.influence import Fit

# By default a candidate may fall 0.1 short, but never by more than a fifth of what the people achieve.
LARGEST_MARGIN, MARGIN_SHARE = 0.1, 0.2

_VERDICTS: dict[Verdict, CandidateVerdict] = {
    "below": "worse",
    "above": "better",
    "inconclusive": "inconclusive",
}
_NO_DIFFERENCE = DifferenceFields(difference=None, se=None, test=None, bootstrap_ci=None)
FEWEST_UNITS = 10  # subjects or clusters. With fewer, a classic bootstrap's interval can have no width.
_POWER = 0.8
_MOST_FURTHER = 10, 2000  # No plan asks for both over 10 times the study's subjects and over 2,000.
_LEVELS_JUDGED = 30  # Only this many of the commonest levels are judged one by one.


@dataclass(frozen=True)
class Judgement:
    n_subjects: int = 0
    kappa_candidate: Figure = None
    kappa_candidate_ci: BootstrapInterval | None = None
    kappa_others: Figure = None
    difference: DifferenceFields = field(default_factory=_NO_DIFFERENCE.copy)
    verdict: CandidateVerdict | None = None
    margin: Figure = None
    can_stand_in: bool | None = None
    more_subjects: int | None = None
    decision: str = ""  # a sentence on `can_stand_in`

    def fields(self) -> dict[str, Any]:
        """Return the fields of a candidate's result that follow from this, whether it gave labels or votes."""
        own = {name: value for name, value in vars(self).items() if name not in ("difference", "decision")}
        return own | dict(self.difference)


def margin_for(method: Method, people_kappa: Figure) -> float:
    """Return how far a candidate may fall short: the request's margin, or the default for the people's kappa."""
    default = LARGEST_MARGIN if people_kappa is None else min(LARGEST_MARGIN, MARGIN_SHARE * max(people_kappa, 0))
    asked = method.everyone.options.margin
    return default if asked is None else float(asked)


def judgement(beside: BesidePeople, method: Method) -> Judgement:
    """Judge a candidate that shares subjects with the people. Where none has two people, there is only its kappa."""
    its_subjects, beside = beside.people.rows, beside.with_two_people()
    context, shows_intervals = joint_context(beside, method), bool(beside.people.options.bootstrap)
    against, among = beside_people(method.estimator)
    with_people = fit_beside(context, against, method)
    own = kappa_figures(context, [with_people])[0]
    n = context.heading()["n_subjects"]
    judged = Judgement(n, own["kappa"], own["bootstrap_ci"] if shows_intervals else None)
    if not beside.people.has_overlap:
        return judged
    among_people = fit_beside(context, among, method)
    compared = difference(context, with_people, among_people, paired=True)
    kappa_others, gap, interval = figure(among_people.kappa[0]), compared["difference"], compared["bootstrap_ci"]
    shown: DifferenceFields = compared if shows_intervals else compared | {"bootstrap_ci": None}
    judged = replace(judged, kappa_others=kappa_others, difference=shown)
    if gap is None or interval is None or interval.lower is None or interval.upper is None:
        return judged

    margin = margin_for(method, kappa_others)
    judged = replace(judged, verdict=_VERDICTS[verdict(interval.lower, interval.upper, 0)], margin=margin)
    n_lacking = math.ceil(n * (FEWEST_UNITS / among_people.n_informative[0] - 1))
    side = verdict(interval.lower, interval.upper, -margin) if n_lacking <= 0 else "inconclusive"
    the_margin = f"the margin of {margin:.2g}"
    if side == "below":
        why = f"it falls short by more than {the_margin}"
        return replace(judged, can_stand_in=False, decision=f"It cannot stand in for them: {why}")
    if n_lacking <= 0 and (levels := _failed_levels(context, margin)):
        why = f"on {show_some(levels)} it falls short by more than {the_margin}"
        return replace(judged, can_stand_in=False, decision=f"It cannot stand in for them: {why}")
    if method.people_overlap and _skipped_harder_subjects(method, its_subjects, margin):
        why = "the people disagree more on the subjects that it skipped. Have it rate those too"
        return replace(judged, decision=f"There is no telling whether it can stand in for them, since {why}")
    if side == "above":
        if not ((limits := own["bootstrap_ci"]) and (limits.lower or 0) > 0):
            return replace(judged, decision=f"It is within {the_margin}, but not clearly better than chance")
        why = f"any shortfall is less than {the_margin}"
        return replace(judged, can_stand_in=True, decision=f"It can stand in for them: {why}")

    more = more_subjects(n, gap, interval, margin)
    if more is None:
        return replace(judged, decision=f"It sits on {the_margin}, where more subjects are unlikely to settle it")
    more = max(more, n_lacking)
    settle = f"about {counted(more, 'more subject')} would settle that"
    return replace(
        judged, more_subjects=more, decision=f"It may or may not fall short by more than {the_margin}; {settle}"
    )


def fit_beside(context: Context, estimator: Estimator, method: Method) -> Fit:
    """Fit a `joint_context`, with its subjects or clusters as the units."""
    fit = on_study_units(context, context.by_subject(estimator), np.arange(len(context.study.ratings)))
    fit = replace(fit, pseudo_weight=context.study.pseudo_weight)
    # Without a subject's own pairs in its chance, Conger's kappa on squared distances is the ICC2.
    return without_own_pairs(fit, 1 / float(fit.n_subjects[0])) if method.uses_icc else fit


def joint_context(beside: BesidePeople, method: Method) -> Context:
    """Join the people and the candidate in one study, which has an interval even if the request shows none."""
    study = beside.as_one_study()
    plan = study.options.bootstrap or study.options.default_bootstrap
    study = study.with_options(bootstrap=plan, missing_rule="paired")
    context = Context(study)
    if not method.uses_icc:
        context.distance = method.context.distance_for(method.estimator)
    return context


def _failed_levels(context: Context, margin: float) -> list[Label]:
    """Return the levels on which the candidate clearly falls short by more than the margin, each against the rest."""
    study = context.study
    if len(study.levels) < (3 if study.is_categorical else 1):  # With two levels, each is the whole question.
        return []
    split = LevelSplit(context.paired, context.members, most=_LEVELS_JUDGED)
    tail, is_failed = (1 - context.confidence) / 2 / max(len(split.levels), 1), []
    for own, people in zip(*(level_fits(context, e, split) for e in (AGAINST_PEOPLE, AMONG_PEOPLE)), strict=True):
        samples = difference_samples(own, people, paired=True)
        # Each level's variance gains that of one more miss, so that a few rare ratings prove nothing.
        variance = own.variance(samples[0][1]) + (own.total_size * own.expected) ** -2.0
        reach = -stdtrit(degrees_of_freedom(samples), tail) * np.sqrt(variance)
        is_failed += (own.kappa - people.kappa + reach < -margin).tolist()
    return [study.levels[level] for level in split.levels[is_failed].tolist()]


def _skipped_harder_subjects(method: Method, its_subjects: Ints, margin: float) -> bool:
    """Say whether the people agree clearly more on the candidate's subjects than on all, and by enough to matter."""
    is_rated = np.isin(method.context.study.rows, its_subjects)
    if is_rated.all():
        return False
    fit, clusters = method.by_subject(), method.context.study.clusters
    share = fit.count @ is_rated / fit.count.sum()
    # With chance held fixed, each subject's part in the gap between the two kappas.
    part = (fit.observed * fit.size - fit.unit_observed) * (is_rated / share - 1) / (fit.total_size * fit.expected)
    variance = fit.count @ part**2 if clusters is None else np.sum(totals(clusters, fit.count * part) ** 2)
    return bool(fit.count @ part > max(2 * np.sqrt(variance), margin / 5))


def more_subjects(n: int, gap: float, interval: BootstrapInterval, margin: float) -> int | None:
    """Return how many more subjects would clear the margin in four studies of five, if the true gap is as estimated.

    Return None where the estimate sits on the margin.
    """
    reach = abs(gap - ((interval.lower if gap > -margin else interval.upper) or 0))
    room, z = abs(gap + margin), ndtri((1 + interval.confidence) / 2)
    needed = n * (reach / room * (1 + ndtri(_POWER) / z)) ** 2 - n if room > 1e-9 else math.inf
    return rounded_count(needed) if needed <= max(_MOST_FURTHER[0] * n, _MOST_FURTHER[1]) else None


def rounded_count(needed: float) -> int:
    """Round a planned number to the two digits that it can claim."""
    return int(float(f"{max(needed, 1):.2g}"))
