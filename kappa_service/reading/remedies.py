"""Points a request's problems back at its file's cells, with one error for each cause and the ways to settle it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from kappa_service.problems import Choice, Problem, Refusal, counted, show, show_some
from kappa_service.reading.frame import as_text, cells_that, is_filled
from kappa_service.reading.slips import level_meant
from kappa_service.reading.source import FileRules, Question, Source
from kappa_service.study.labels import NOT_RATED_NUMBERS, as_number

_MOST_LABELS = 8  # that one choice lists
_MOST_ROWS = 20
_MOST_CELLS = 400


@contextmanager
def placed(
    question: Question,
    body: dict[str, Any],
    prefix: str = "",
    source: Source | None = None,
    rules: FileRules | None = None,
) -> Iterator[None]:
    """Turn pointers into the question's data into rows and columns of its file, and add the remedies.

    `body` is the request, of which `prefix` points to the part that holds the question.
    """
    try:
        yield
    except Refusal as error:
        causes: dict[Any, Problem] = {}
        for problem in error.problems:
            steps = problem.pointer.removeprefix(prefix).split("/")[1:]
            if not (problem.pointer.startswith(prefix) and steps and steps[0] in question.data):
                causes[problem] = problem
            elif len(steps) < (3 if steps[0] in ("ratings", "counts", "table") else 2):
                causes[problem] = replace(problem, pointer="/file")
            elif (cause := problem.code if problem.code == "duplicate_rating" else problem.message) not in causes:
                causes[cause] = question.locate(steps).problem(problem.code, problem.message)
        first, *rest = causes.values()
        if question.of_regions and first.code == "duplicate_rating":
            first, rest = replace(first, choices=tuple(question.if_repeated()) or None), []
        elif first.row is not None and not (question.of_regions or question.of_votes):
            cells = _FaultyCells(question, body, source, rules or FileRules())
            choices = question.if_repeated() if first.code == "duplicate_rating" else cells.remedies()
            if choices and cells.have_one_cause:
                first, rest = replace(first, message=f"{first.message} {cells.extent}".strip()), []
            first = replace(first, choices=tuple(map(cells.with_sizes, choices)) or None)
        raise Refusal([first, *rest], error.status) from None


class _FaultyCells:
    """The cells of a question that hold no rating, and its rows that lack an id."""

    def __init__(self, question: Question, body: dict[str, Any], source: Source | None, rules: FileRules) -> None:
        lists: Any = {key: body[key] for key in ("levels", "missing") if type(body.get(key)) is list}
        self._rules = FileRules(
            **lists, multi_label=body.get("multi_label") is True, needs_text=body.get("scale") == "text"
        )
        self._question, self._source, self._given = question, source, rules
        has_cells = bool(question.data.keys() & {"records", "ratings"})
        cells = np.flatnonzero(cells_that(question.labels, self._is_unknown)) if has_cells else np.zeros(0, np.intp)
        self._labels = question.labels.take(cells).values
        self._n_cells, self._spots = len(cells), [question.spot_of(cell) for cell in cells[:_MOST_CELLS].tolist()]
        self._blank_ids = [
            question.locate(["records", str(row), key])
            for key in (("subject", "rater") if "records" in question.data else ())
            for row in np.flatnonzero(~is_filled(getattr(question.data["records"], key)))[:_MOST_CELLS].tolist()
        ]
        self.have_one_cause = False

    def _is_unknown(self, cell: Any) -> bool:
        is_score = type(cell) is float and self._rules.levels is None
        return not (is_score or self._rules.needs_text or self._rules.is_missing(cell) or self._rules.is_rating(cell))

    @property
    def extent(self) -> str:
        held = f"In all, {counted(self._n_cells, 'cell')} hold {show_some(self._labels, 4)}."
        return held if self._n_cells > 1 and not self._blank_ids else ""

    def with_sizes(self, choice: Choice) -> Choice:
        """Add the study's size to a choice that leaves its rows and columns as they are."""
        if self._source and choice.options.keys().isdisjoint(("columns", "where", "skip_rows", "last_row")):
            return self._source.sized(choice)
        return choice

    def remedies(self) -> list[Choice]:
        """List what would settle them, the likeliest first. Those that lose no rating come before the rest."""
        rules, labels, losing = self._rules, self._labels, self._of_rows_and_columns()
        if self._blank_ids or not labels:
            self.have_one_cause = bool(self._blank_ids)
            return losing
        if not rules.multi_label and all(type(label) is list or rules.lists_levels(label) for label in labels):
            self.have_one_cause = True
            return [Choice("A cell may hold a set of labels", {"multi_label": True}), *losing]
        words = [label for label in labels[: 10 * _MOST_LABELS] if type(label) not in (list, dict)]
        unrated = [word for word in words if rules.looks_missing(word) or as_number(word) in NOT_RATED_NUMBERS]
        slips = {as_text(w): level for w in words if w not in unrated and (level := level_meant(w, rules)) is not None}
        others = [word for word in words if word not in unrated and as_text(word) not in slips]
        self.have_one_cause = not others or any("last_row" in choice.options for choice in losing)
        likely = [self._relabelling(unrated, slips)] if unrated or slips else []
        return (
            likely + losing + ([self._relabelling(unrated + others, slips)] if 0 < len(others) <= _MOST_LABELS else [])
        )

    def _relabelling(self, unrated: list[Any], slips: dict[str, Any]) -> Choice:
        said = [f"{show_some(unrated)} means not rated"] if unrated else []
        said += [f"{show(typed)} means {show(level)}" for typed, level in list(slips.items())[:_MOST_LABELS]]
        options: dict[str, Any] = {"missing": [*self._rules.missing, *unrated]} if unrated else {}
        return Choice(", and ".join(said), options | ({"read_as": self._given.read_as | slips} if slips else {}))

    def _of_rows_and_columns(self) -> list[Choice]:
        """Offer to end the table, to skip rows, or to ignore a column, where that takes away every faulty cell."""
        spots, given, choices = self._spots + self._blank_ids, self._given, []
        if not (spots and self._source and self._source.is_of_sheets):
            return []
        rows = sorted({(spot.file or "", spot.row or 0) for spot in spots})
        if (end := self._source.tables[0].first_block_end) and all(not file and row > end for file, row in rows):
            choices.append(Choice(f"The table ends at row {end}", {"last_row": end}))
        if len(rows) <= _MOST_ROWS and len(spots) < _MOST_CELLS:
            skipped = {file: list(own) for file, own in given.skip_rows.items()}
            for file, row in rows:
                skipped.setdefault(file, []).append(row)
            label = f"Skip {'row' if len(rows) == 1 else 'rows'} {show_some([row for _, row in rows])}"
            choices.append(Choice(label, {"skip_rows": skipped[""] if list(skipped) == [""] else skipped}))
        elif self._blank_ids:
            name = self._blank_ids[0].column
            choices.append(Choice(f"Skip the rows with no {show(name)}", given.narrowed(str(name), {"not": ""})))
        raters, columns = self._source.options["columns"].get("raters", []), {spot.column for spot in spots}
        if len(raters) > 2 and len(columns) == 1 and columns <= set(raters) and self._n_cells > 1:
            others = [name for name in raters if name not in columns]
            choices.append(Choice(f"Ignore the column {show(spots[0].column)}", {"columns": {"raters": others}}))
        return choices
