"""How many subjects does a study need, and how many raters a reliable label?"""

from collections.abc import Iterator

from kappa_service.analyses.common.context import whole
from kappa_service.analyses.expectation import Expectation, ExpectedKappa
from kappa_service.analyses.panel_sizes import MOST_VOTES
from kappa_service.problems import Choice, Problem, Refusal, counted, refusal
from kappa_service.results.base import Notice
from kappa_service.results.sample_size import Assumptions, Pilot, SampleSize, SubjectsByModel
from kappa_service.stats.inference.planning import (
    PlannedStudy,
    clear_or_not,
    guessing,
    latent_score,
    subjects_for_power,
    subjects_for_width,
)
from kappa_service.stats.scores.planning import PlannedScores

_MODEL = (
    "The most demanding of three models. Guessing: each rater sees a subject's level with probability sqrt(kappa), "
    "and otherwise guesses by prevalence. Latent score: each rater sees a normal score with error, and cuts it into "
    "the levels in their order. Clear or not: a share kappa of the subjects is clear to all, and on the rest raters "
    "guess. Raters are interchangeable, and subjects independent."
)
_OF_SCORES = (
    "Every rater scores every subject, and the coefficient is ICC(2,1). Subjects are independent, and scores are "
    "normal, or have tails as heavy as the pilot's."
)
_FEW = 10
_NEAREST_BAR = 1e-4


def sample_size(expected: Expectation) -> SampleSize:
    goal, labels = expected.options, expected.labels
    needs = _subjects_by_model(expected, expected.value) if goal.asks_for_subjects else {}
    if goal.asks_for_subjects and not needs:
        raise _out_of_reach(expected)
    n = max(needs.values(), default=None)
    assumptions = Assumptions(
        kappa=expected.value,
        prevalence=labels.prevalence.tolist() if labels else None,
        n_raters=expected.n_raters,
        weights=labels.weights if labels else None,
        offsets_share=None if labels else expected.offsets_share,
        raters_are=None if labels else goal.raters_are or "sampled",
        confidence=goal.confidence,
        half_width=goal.half_width,
        null_kappa=goal.null_kappa,
        power=goal.wanted_power,
        reliability=goal.reliability,
        model=_MODEL if labels else _OF_SCORES,
    )
    answer = SampleSize(
        n_subjects=n,
        n_ratings=n and whole(n * expected.n_raters),
        by_model=SubjectsByModel(**needs) if labels and needs else None,
        assumptions=assumptions,
        pilot=_pilot(expected),
        warnings=[*expected.notices, *(_rare_level(n, labels) if n and labels else ())],
    )
    if goal.reliability and expected.single:
        answer.panel_sizes = expected.single.of_panels()
        answer.raters_needed = expected.single.raters_for(goal.reliability)
        if answer.raters_needed is None:
            message = f"No vote of up to {MOST_VOTES} raters reaches {goal.reliability:g}. Raise their agreement first."
            answer.warnings.append(Notice("out_of_reach", message))
    return answer


def _subjects_by_model(expected: Expectation, value: float) -> dict[str, int]:
    """Return the subjects that each model needs if the coefficient has this value; nothing if no number would do."""
    goal, labels, bar = expected.options, expected.labels, expected.options.null_kappa
    power, half_width = goal.wanted_power or 0, goal.half_width or 0
    if bar is not None and bar > value - _NEAREST_BAR:
        return {}
    if labels is None:
        is_sampled = goal.raters_are != "fixed"
        scores = PlannedScores(
            value, expected.n_raters, expected.offsets_share, is_sampled, goal.confidence, expected.tails
        )
        n = scores.subjects_for_width(half_width) if bar is None else scores.subjects_for_power(bar, power)
        return {} if n is None else {"scores": n}
    needs = {}
    for model in (guessing, latent_score, clear_or_not):
        study = PlannedStudy(labels.prevalence[labels.prevalence > 0], labels.distances, expected.n_raters, model)
        needs[model.__name__] = (
            subjects_for_width(study, value, half_width, goal.confidence)
            if bar is None
            else subjects_for_power(study, value, bar, power, goal.confidence)
        )
    return needs


def _out_of_reach(expected: Expectation) -> Refusal:
    bar = expected.options.null_kappa
    if bar is not None and bar > expected.value - _NEAREST_BAR:
        whose = (
            "the pilot's figure" if expected.pilot else f"the {'kappa' if expected.labels else 'ICC'} that you expect"
        )
        return refusal("/null_kappa", "invalid", f"The bar must be below {whose}, {expected.value:.4g}.")
    if expected.options.raters_are == "fixed":
        return refusal("", "invalid", "This goal would take over a billion subjects.")
    message = (
        f"No number of subjects would do: {counted(expected.n_raters, 'rater')} with steady offsets say too little "
        "about others from their pool. Plan for more raters, or for an interval that holds for these raters only."
    )
    choices = (Choice("For these raters only", {"raters_are": "fixed"}),)
    return Refusal([Problem("/n_raters", "invalid", message, choices=choices)])


def _pilot(expected: Expectation) -> Pilot | None:
    """A pilot's figure is rough, so say what the plan would be at its lower limit."""
    if expected.pilot is None:
        return None
    limits = expected.pilot.bootstrap_ci
    has_goal = expected.options.asks_for_subjects
    needs = (
        _subjects_by_model(expected, max(limits.lower, 0)) if has_goal and limits and limits.lower is not None else {}
    )
    return expected.pilot.replace(n_subjects_at_lower=max(needs.values(), default=None))


def _rare_level(n_subjects: int, labels: ExpectedKappa) -> Iterator[Notice]:
    if (n_rarest := n_subjects * labels.prevalence[labels.prevalence > 0].min()) < _FEW:
        yield Notice(
            "small_sample",
            f"At this size the rarest level has about {n_rarest:.0f} subjects, so precision will vary from study to "
            "study. Add a margin, or over-sample that level.",
        )
