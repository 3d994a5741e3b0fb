"""A batch's table of candidates by criteria."""

from collections.abc import Iterable

from kappa_service.results.base import Name
from kappa_service.results.batch import BatchResult
from kappa_service.results.judges import CandidateByCriteria, Judges, OnCriterion
from kappa_service.results.report import Report


def by_criteria(results: Iterable[BatchResult]) -> list[CandidateByCriteria] | None:
    """Return a row for each candidate with a cell for each question of the batch, or None if it has no candidate."""
    rows: dict[Name, list[OnCriterion]] = {}
    for result in results:
        answer = result.body.judges if isinstance(result.body, Report) else result.body
        for candidate in answer.candidates if isinstance(answer, Judges) else ():
            cell = OnCriterion(
                criterion=result.id,
                kappa_candidate=candidate.kappa_candidate,
                kappa_others=candidate.kappa_others,
                difference=candidate.difference,
                bootstrap_ci=candidate.bootstrap_ci,
                can_stand_in=candidate.can_stand_in,
                passes_alt_test=candidate.alt_test.passes if candidate.alt_test else None,
                against_baseline=candidate.against_baseline,
            )
            rows.setdefault(candidate.rater, []).append(cell)
    table = [
        CandidateByCriteria(rater=rater, n_can_stand_in=sum(bool(cell.can_stand_in) for cell in cells), criteria=cells)
        for rater, cells in rows.items()
    ]
    return table or None
