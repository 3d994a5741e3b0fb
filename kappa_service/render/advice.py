"""The sentences that lead a page or a summary: the decision on any candidates, and the answer's own advice."""

from collections.abc import Iterator, Sequence

from kappa_service.problems import counted
from kappa_service.render.charts.judges import has_decisions, ranked_candidates
from kappa_service.render.charts.spot_checks import MOST_IN_DETAIL
from kappa_service.results.base import Answer
from kappa_service.results.batch import Batch
from kappa_service.results.judges import CandidateByCriteria, Judges
from kappa_service.results.report import Report
from kappa_service.words import called, for_people, listed

_DECISIONS = {
    True: "{} can stand in for the people.",
    False: "{} cannot stand in for the people.",
    None: "These subjects do not settle whether {} can stand in for the people.",
}


def messages(answer: Answer) -> list[str]:
    """Return the answer's own advice; empty for an answer that has none."""
    return [entry.message for entry in getattr(answer, "advice", None) or []]


def on_report(answer: Report) -> list[str]:
    return [*(on_judges(answer.judges) if answer.judges else ()), *messages(answer)]


def on_batch(answer: Batch) -> list[str]:
    has_people = any(cell.kappa_others is not None for row in answer.candidates or () for cell in row.criteria)
    return [*messages(answer), _best_candidate(answer.candidates or [])] if has_people else messages(answer)


def on_judges(answer: Judges) -> Iterator[str]:
    """Say who can stand in for whom, or else how good the best candidate is; then the baseline and the correction."""
    ranked = ranked_candidates(answer)
    yield " ".join(_decisions(answer)) if has_decisions(answer) else for_people(ranked[0].message or "")
    gates = [candidate.against_baseline for candidate in ranked if candidate.against_baseline]
    yield from (for_people(gate.message) for gate in gates[:MOST_IN_DETAIL])
    yield from [for_people(ranked[0].corrected.message)] if ranked[0].corrected else ()


def _decisions(answer: Judges) -> Iterator[str]:
    for decision, wording in _DECISIONS.items():
        if names := [
            called(candidate.rater) for candidate in ranked_candidates(answer) if candidate.can_stand_in is decision
        ]:
            yield wording.format(listed(names))
    yield f"The people are {listed([called(person) for person in answer.panel])}."


def _best_candidate(candidates: Sequence[CandidateByCriteria]) -> str:
    best = max(candidates, key=lambda row: row.n_can_stand_in)
    if not best.n_can_stand_in:
        return "No candidate is shown to stand in for the people on any question."
    return (
        f"{called(best.rater)}{' does best, and' * (len(candidates) > 1)} can stand in for the people on "
        f"{best.n_can_stand_in} of {counted(len(best.criteria), 'question')}."
    )
