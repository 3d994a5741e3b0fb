"""A batch's table of candidates by criteria."""

from collections.abc import Iterable

from kappa_service.results.base import Name
from kappa_service.results.batch import BatchResult
from kappa_service.results.judges import CandidateByCriteria, Judges, OnCriterion
from kappa_service.results.report import Report


def by_criteria(results: Iterable[BatchResult]) -> list[CandidateByCriteria] | None:
    """A row for each candidate; None if no answer has any."""
    rows: dict[Name, list[OnCriterion]] = {}
    for result in results:
        answer = result.body.judges if isinstance(result.body, Report) else result.body
        for found in answer.candidates if isinstance(answer, Judges) else ():
            cell = OnCriterion(
                criterion=result.id,
                kappa_candidate=found.kappa_candidate,
                kappa_others=found.kappa_others,
                difference=found.difference,
                bootstrap_ci=found.bootstrap_ci,
                can_stand_in=found.can_stand_in,
                passes_alt_test=found.alt_test.passes if found.alt_test else None,
            )
            rows.setdefault(found.rater, []).append(cell)
    table = [
        CandidateByCriteria(rater=rater, n_can_stand_in=sum(bool(cell.can_stand_in) for cell in cells), criteria=cells)
        for rater, cells in rows.items()
    ]
    return table or None
