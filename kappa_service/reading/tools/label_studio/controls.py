"""Each control's results as a question: of labels on the task, on its items or on its regions; or of regions."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import msgspec
import numpy as np

from kappa_service.problems import refusal, show, show_some
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import cells_that, combined
from kappa_service.reading.tools.annotations import STRUCTURED, Asked, Export, comparable, left_out
from kappa_service.reading.tools.label_studio.config import PATH_SEPARATOR, Config, Control
from kappa_service.reading.tools.label_studio.drawings import AREAS, DRAWN, Sketch, Values, drawing_of
from kappa_service.reading.tools.label_studio.values import Unplaced, Value, ValueSite, unread_kind
from kappa_service.study.coded import Coded, flattened

_UNPLACED = "answers that this format does not tie to their items, regions or branches: export as JSON"
_SHARED_REGIONS = 0.25  # of the answers on regions, the share that shows the regions to have been given, not drawn


@dataclass
class Results:
    """What either form of export holds."""

    export: Export
    cells: dict[str, Coded]  # by control, each annotation's results, or null
    values: Callable[[Any], list[Value]]  # of a cell
    whole_field: Callable[[str], Coded]
    is_flat: bool = False
    doubtful: set[str] = field(default_factory=set)  # may be a task's field
    scales: dict[str, str] = field(default_factory=dict)  # by control, for want of a config


def with_questions(results: Results, config: Config | None) -> Export:
    """Add a question to the export for each control, or name the control as skipped."""
    export, drawn = results.export, {}
    if config and (answered := [*results.cells, *export.skipped]) and not any(map(config.control, answered)):
        controls = show_some(list(config.controls))
        message = f"The config has the controls {controls}, but the export has answers to {show_some(answered)}."
        raise refusal("/config", "invalid_file", f"{message} Send this project's config.")
    if config:
        export.annotations.shown = [name for name in export.annotations.about if name in config.shown_fields]
    for name, cells in results.cells.items():
        control = config.control(name) if config else None
        try:
            if kind := control and unread_kind(control.tag):
                export.skipped[name] = kind
            else:
                drawn[name] = _Answers(results, name, cells, config)
                drawn[name].add_to(export)
        except Unplaced:
            export.skipped[name] = _UNPLACED
    _join_bare_shapes(export, {name: drawn[name] for name in export.drawings})
    _join_brush_and_outlines(export, {name: drawn[name] for name in export.drawings}, results.cells)
    # Beside other questions, one with nothing ticked may have been passed over.
    names = [name for name, control in config.controls.items() if _can_be_ticked(control)] if config else None
    asked_for = [name for name, asked in export.asked.items() if not (asked.is_text or name in results.doubtful)]
    n_questions = len(names or [*export.drawings, *asked_for])
    for asked in export.asked.values():
        asked.nothing_is_answer = n_questions == 1
    return export


def _can_be_ticked(control: Control) -> bool:
    return control.tag != "textarea" and not unread_kind(control.tag)


class _Answers:
    """One control's results in every annotation."""

    def __init__(self, results: Results, name: str, cells: Coded, config: Config | None) -> None:
        self._results, self._name, self._cells, self._config = results, name, cells, config
        self._control = config.control(name) if config else None
        self._is_flat, self.sketch = results.is_flat, Sketch()
        self._is_text, self._has_paths = self._control is not None and self._control.tag == "textarea", False
        self.unlabelled: Values = lambda _: []  # shapes that another control drew, and that no control labels

    def in_row(self, row: int) -> list[Value]:
        return self._values(self._cells.codes[row])

    def _values(self, code: int) -> list[Value]:
        cell = self._cells.values[code]
        try:
            return [] if cell is None else self._results.values(cell)
        except Unplaced as error:
            if self._control and self._control.is_set("allownested"):  # a nested choice's path is written bare
                return [Value(choices=[PATH_SEPARATOR.join(map(str, error.args[0]))])]
            raise
        except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
            if self._is_flat and not self._config:  # a task's field may hold any JSON
                raise Unplaced from None
            spot = self._results.export.annotations.places.spot(int(np.argmax(self._cells.codes == code)), None)
            place = f"{'row' if self._is_flat else 'item'} {spot.row}" + (f" of {show(spot.file)}" if spot.file else "")
            message = f"A result for {show(self._name)} in {place} is not of the form expected: {str(error)[:200]}."
            raise bad_file(message) from None

    def add_to(self, export: Export) -> None:
        sketch = self.sketch
        n_rows = np.bincount(self._cells.codes, minlength=len(self._cells.values)).tolist()
        answers, rankings = [], []
        for code, n_holding in enumerate(n_rows):
            values = self._values(code)
            sketch.add(values, n_holding)
            answers.append([(value.part, answer) for value in values if (answer := value.answer) is not None])
            self._is_text |= any(isinstance(value.text, list) for value in values)
            self._has_paths |= any(value.taxonomy for value in values)
            rankings.append(values[0].ranker if values else None)
        if any(rankings):
            self._add_rankings(export, rankings)
            return
        places = sketch.places
        if places.keys() <= {ValueSite.TASK}:
            self._add_labels(export, answers)
            return
        if self._is_text:
            export.skipped[self._name] = "free text on regions"
            return
        if self._is_flat and ValueSite.TASK in places:
            raise Unplaced
        if not places.keys() & DRAWN:
            export.skipped[self._name] = next(place.value for place in places if place is not ValueSite.TASK)
            return
        shown = self._config.object_of(self._name) if self._config else None
        about = export.annotations.about
        names = [name for name in about if shown and name.removeprefix("_data_") in shown.fields] or about
        texts = [partial(self._results.whole_field, name) for name in names]
        export.drawings[self._name] = drawing_of(
            self._cells, lambda row: self.in_row(row) + self.unlabelled(row), sketch, texts, self._control, shown
        )
        if any(answers):
            self._add_labels_of_regions(export, answers)

    def _add_rankings(self, export: Export, lists: list[dict[str, list[str | int]] | None]) -> None:
        """A <Ranker> with buckets sorts items into classes, and an export does not say which of those is the best."""
        if any(list(own) != [self._name] for own in lists if own):
            export.skipped[self._name] = "items in buckets"
            return
        export.skipped[self._name] = "a ranking"
        export.rankings[self._name] = replace(self._cells, values=[(own and own[self._name]) or None for own in lists])

    def _add_labels(self, export: Export, answers: list[list[tuple[str | None, Any]]]) -> None:
        control, sketch = self._control, self.sketch
        if sketch.places and not any(answers):
            export.skipped[self._name] = STRUCTURED
            return
        has_parts = any(part is not None for given in answers for part, _ in given)
        is_by_part = control and (control.is_set("peritem") or control.is_set("perregion"))
        if (is_by_part and self._is_flat) or any(_is_contradictory(given) for given in answers):
            raise Unplaced
        cells: list[Any] = [given[0][1] if given else [] for given in answers]
        if has_parts:
            cells = [{part or "0": answer for part, answer in given} for given in answers]
            export.remarks += f" For {show(self._name)}, each item of a task is a subject."
        implied = {"levels": ["left", "right"]} if sketch.is_pairwise else {}
        export.asked[self._name] = self._asked(cells, has_parts, implied)

    def _add_labels_of_regions(self, export: Export, answers: list[list[tuple[str | None, Any]]]) -> None:
        """Make subjects of regions that were given to the raters, as pre-annotations are."""
        annotations = export.annotations
        content = annotations.columns(annotations.shown or annotations.about)
        tasks = combined(*(field.mapped(comparable) for field in content)) if content else annotations.tasks
        parts = Counter(
            (task, part)
            for task, code in zip(tasks.codes.tolist(), self._cells.codes.tolist(), strict=True)
            for part, _ in answers[code]
        )
        n_alone = sum(count == 1 for count in parts.values())
        if n_alone > (1 - _SHARED_REGIONS) * parts.total():
            return
        asked = self._asked([{part or "0": answer for part, answer in given} for given in answers], True, {})
        message = f"For {show(self._name)}, a subject is a region that raters have with the very same bounds."
        export.remarks += f" {message}"
        if n_alone:
            advice = "/v1/regions also matches regions that only overlap."
            asked.notices = left_out(n_alone, "answer", f" on a region that no other rater has. {advice}")
        export.asked[self._name] = asked

    def _asked(self, cells: list[Any], has_parts: bool, implied: dict[str, Any]) -> Asked:
        control = self._control
        if scale := self._results.scales.get(self._name):
            implied = implied | {"scale": scale}
        return Asked(
            replace(self._cells, values=cells, is_text=True, has_repeats=True),
            is_multiple=control.is_multiple if control and control.tag == "choices" else None,
            has_parts=has_parts,
            is_text=self._is_text,
            has_paths=self._has_paths,
            may_be_text=self._is_flat and not self._config,
            is_doubtful=self._name in self._results.doubtful,
            implied=partial(_implied, control, cells) if control else implied.copy,
        )


def _is_contradictory(given: list[tuple[str | None, Any]]) -> bool:
    """Tell whether one task or item has two answers."""
    last = dict(given)
    return any(last[part] != answer for part, answer in given)


def _implied(control: Control, cells: list[Any]) -> dict[str, Any]:
    answers = flattened(list(cell.values()) if type(cell) is dict else [cell] for cell in cells)
    levels = control.levels(set(flattened(answer if type(answer) is list else [answer] for answer in answers)))
    sets = {"multi_label": True} if control.is_multiple else {}
    return {"scale": control.scale} | sets | ({"levels": levels} if levels else {})


def _join_bare_shapes(export: Export, controls: dict[str, _Answers]) -> None:
    """Fold a <Rectangle> into the <Labels> that repeats its boxes. A box that was left with no label still counts."""
    bare = {name: answers for name, answers in controls.items() if not answers.sketch.labels}
    labelling = [answers for name, answers in controls.items() if name not in bare]
    rows = range(len(export.annotations.places))

    def unrepeated(shapes: list[_Answers], repeats: list[_Answers], row: int) -> list[Value]:
        places = {value.part for answers in repeats for value in answers.in_row(row)}
        return [value for answers in shapes for value in answers.in_row(row) if value.part not in places]

    def repeats(labels: _Answers, shapes: _Answers) -> bool:
        are_alike = not labels.sketch.places.keys().isdisjoint(shapes.sketch.places)
        return are_alike and any(unrepeated([shapes], [labels], row) != shapes.in_row(row) for row in rows)

    for labels in labelling:
        if names := [name for name, shapes in bare.items() if repeats(labels, shapes)]:
            labels.unlabelled = partial(unrepeated, [bare[name] for name in names], labelling)
            export.drawings = {name: drawing for name, drawing in export.drawings.items() if name not in names}


def _join_brush_and_outlines(export: Export, controls: dict[str, _Answers], cells: dict[str, Coded]) -> None:
    """Make one question of a brush and the other tools that draw its labels, since raters may use either.

    Where most annotations use several of them, as for a box and a mask of each object, each stays a question too.
    """
    areas = {name: answers for name, answers in controls.items() if answers.sketch.places.keys() <= AREAS}
    brushed = set().union(*(own.sketch.labels for own in areas.values() if ValueSite.MASK in own.sketch.places))
    tools = {name: own for name, own in sorted(areas.items()) if own.sketch.labels & brushed}
    if len(tools) < 2:
        return
    n_used = sum(cells_that(cells[name], bool).astype(int) for name in tools)
    levels = [level for name in tools for level in export.drawings[name].levels()]
    if 2 * np.count_nonzero(np.greater(n_used, 1)) <= np.count_nonzero(n_used):
        export.drawings = {name: drawing for name, drawing in export.drawings.items() if name not in tools}

    def values_in(row: int) -> list[Value]:
        return [value for own in tools.values() for value in own.in_row(row) + own.unlabelled(row)]

    sketch = Sketch(sum((own.sketch.places for own in tools.values()), Counter()))
    drawing = drawing_of(Coded(np.minimum(n_used, 1), [[], "drawn"]), values_in, sketch, [], None, None)
    export.drawings[" + ".join(tools)] = replace(drawing, levels=lambda: levels)
