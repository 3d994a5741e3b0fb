"""The sentences that lead a page or a summary: the decision on any candidates, and the answer's own advice."""

from collections.abc import Iterator, Sequence

from kappa_service.problems import counted
from kappa_service.render.charts.judges import ranked_candidates
from kappa_service.results.base import Answer
from kappa_service.results.batch import Batch
from kappa_service.results.judges import CandidateByCriteria, Judges
from kappa_service.results.report import Report
from kappa_service.words import called, listed

_DECISIONS = {
    True: "{} can stand in for the people.",
    False: "{} cannot stand in for the people.",
    None: "For {}, these subjects do not settle it.",
}


def messages(answer: Answer) -> list[str]:
    """The answer's own advice; empty for an answer that has none."""
    return [entry.message for entry in getattr(answer, "advice", None) or []]


def on_report(answer: Report) -> list[str]:
    return [" ".join(on_judges(answer.judges)), *messages(answer)] if answer.judges else messages(answer)


def on_batch(answer: Batch) -> list[str]:
    return [*messages(answer), _best_candidate(answer.candidates)] if answer.candidates else messages(answer)


def on_judges(answer: Judges) -> Iterator[str]:
    """Say who can stand in for the people, who cannot, and for whom that is not settled."""
    ranked = ranked_candidates(answer)
    for decision, wording in _DECISIONS.items():
        if names := [called(candidate.rater) for candidate in ranked if candidate.can_stand_in is decision]:
            yield wording.format(listed(names))


def _best_candidate(candidates: Sequence[CandidateByCriteria]) -> str:
    best = max(candidates, key=lambda row: row.n_can_stand_in)
    if not best.n_can_stand_in:
        return "No candidate is shown to stand in for the people on any question."
    return (
        f"{called(best.rater)}{' does best, and' * (len(candidates) > 1)} can stand in for the people on "
        f"{best.n_can_stand_in} of {counted(len(best.criteria), 'question')}."
    )
