"""A batch: a figure for each question, and candidates by criteria."""

from collections.abc import Sequence

from kappa_service.render.charts.coefficients import in_plain_words
from kappa_service.render.charts.judges import DECISIONS
from kappa_service.render.charts.spot_checks import VERDICTS
from kappa_service.render.dots import Dot, DotPlot
from kappa_service.render.heat_map import Cell, HeatMap
from kappa_service.render.lists import shortlist
from kappa_service.results.batch import Batch, BatchResult
from kappa_service.results.judges import CandidateByCriteria, OnCriterion
from kappa_service.results.problems import ProblemDocument
from kappa_service.words import NO_FIGURE, decimal, name_of, rater_name, short_names, signed

CANDIDATES_ABREAST = 4  # as many as a phone has room for
_SHADES = {True: "blue-4", False: "orange-4", None: "blank"}


def _headline(result: BatchResult) -> tuple[Dot, int]:
    """Return the result's first figure, and its number of subjects."""
    name, body = name_of(result.id), result.body
    if isinstance(body, ProblemDocument):
        return Dot(name, None, notes=(NO_FIGURE,), absent="not answered"), 0
    if not body.headlines:
        return Dot(name, None, notes=(NO_FIGURE,), absent="no single figure"), 0
    first = body.headlines[0]
    return Dot(
        name, first.value, first.interval, (f"{first.n_subjects:,}",), in_plain_words(first.name)
    ), first.n_subjects


def each_question(answer: Batch) -> DotPlot:
    shown, cut = shortlist(
        list(map(_headline, answer.results)),
        "questions",
        lambda row: row[0].value,
        lambda row: row[1],
        lambda row: {"question": row[0].label, "measure": row[0].detail, "value": row[0].value, "n_subjects": row[1]},
    )
    return DotPlot("Question", "Agreement", [dot for dot, _ in shown], ("Subjects",), cut)


def lowest_questions(answer: Batch) -> list[tuple[BatchResult, Dot]]:
    figures = [(result, _headline(result)[0]) for result in answer.results]
    return sorted((row for row in figures if row[1].value is not None), key=lambda row: row[1].value or 0)


def refused(answer: Batch) -> list[tuple[str, str]]:
    return [
        (name_of(result.id), result.body.errors[0].message)
        for result in answer.results
        if isinstance(result.body, ProblemDocument)
    ]


def by_criteria(candidates: Sequence[CandidateByCriteria]) -> list[HeatMap]:
    """Return a row for each criterion. The candidates who can stand in most often come first, a few to a table."""
    ranked = sorted(candidates, key=lambda row: -row.n_can_stand_in)
    criteria = list(dict.fromkeys(cell.criterion for row in ranked for cell in row.criteria))
    names = short_names(rater_name(row.rater) for row in ranked)
    columns = [{cell.criterion: _cell(cell) for cell in row.criteria} for row in ranked]
    return [
        HeatMap(
            short_names(map(name_of, criteria)),
            names[i : i + CANDIDATES_ABREAST],
            [[column.get(name, Cell("")) for column in columns[i : i + CANDIDATES_ABREAST]] for name in criteria],
        )
        for i in range(0, len(ranked), CANDIDATES_ABREAST)
    ]


def _cell(found: OnCriterion) -> Cell:
    if found.kappa_others is None:  # With one person there is no gap to the people.
        gate = found.against_baseline
        return Cell(
            decimal(found.kappa_candidate), *((_SHADES[gate.no_worse], VERDICTS[gate.no_worse]) if gate else ())
        )
    return Cell(signed(found.difference), _SHADES[found.can_stand_in], DECISIONS[found.can_stand_in])
