"""Numbers under a header of levels: counts for each subject, a cross-table, or a 0 or 1 for each rating."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from kappa_service.arrays import Floats
from kappa_service.problems import Choice, Problem, Refusal, did_you_mean, refusal, show, show_some
from kappa_service.reading.cells import as_counts, rough_numbers
from kappa_service.reading.choices import ask
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import Frame, as_text, combined, constant, side_by_side
from kappa_service.reading.headings import (
    has_role,
    is_attribute_name,
    is_id_name,
    is_rater_name,
    is_total_name,
    is_unnamed,
)
from kappa_service.reading.layouts.long import long_source, plan_long
from kappa_service.reading.layouts.long_keys import long_keys, rater_ids
from kappa_service.reading.layouts.plan import Plan, choice, subject_clause
from kappa_service.reading.layouts.rows import by_rows, frequencies, row_roles, unique_id
from kappa_service.reading.layouts.survey import Column, Survey, names_of
from kappa_service.reading.selection import kept
from kappa_service.reading.source import ONLY_QUESTION, Hints, Question, Source, is_numeric
from kappa_service.schemas.bulk import Grid
from kappa_service.study.coded import Coded
from kappa_service.study.labels import loose

_TICKS = {0.0: 0, 1.0: 1, "false": 0, "true": 1, "x": 1, "": 0}


def plan_counts(survey: Survey, layout: str | None) -> Plan | None:
    """`layout` is the caller's."""
    given = survey.given
    heads = [survey.columns[name] for name in given.get("levels", ())] or _level_columns(survey, layout)
    if not heads:
        if layout:
            raise bad_file("No columns are headed by the levels. Check `levels`, or list them in `columns.levels`.")
        return None
    free = [column for column in survey.free if column not in heads]
    roles = given | {"levels": names_of(heads)}
    side = next((column for column in free[:2] if _names_rows(survey, column, heads)), None)
    if layout == "table" or (layout is None and side and "subject" not in given):
        return Plan("table", roles | {"label": given.get("label") or ([side.name] if side else [])})
    is_one_hot = layout == "one-hot" or "rater" in given or (layout is None and _are_ticks(survey, heads))
    if is_one_hot and (keys := long_keys(survey, free, insists=True)):
        return plan_long(Survey(survey.frame, replace(survey.hints, columns=roles)), keys, "one-hot")
    subject = None if "subject" in given else unique_id(survey, free)
    free = [column for column in free if column is not subject]
    if "levels" not in given:
        _check_no_level_lost(survey, free, heads)
    has_id = bool(subject or given.get("subject"))
    roles |= row_roles(survey, free, names_of(heads), has_id, partial(_n_votes, heads), may_be_unnamed=False)
    return Plan("counts", {"subject": [subject.name] if subject else []} | roles)


def _n_votes(heads: list[Column]) -> Floats:
    return np.asarray(sum(rough_numbers(column.cells, 0) for column in heads))


def _level_columns(survey: Survey, layout: str | None) -> list[Column]:
    hints = survey.hints
    if not survey.frame.has_header and layout:
        numbers = [column for column in survey.free if column.holds_numbers]
        return numbers if len(numbers) == len(hints.levels or numbers) else []
    if hints.levels is None:
        return _without_levels(survey, layout) if survey.frame.has_header and not hints.needs_numbers else []
    heads = [column for column in survey.free if hints.is_level(column.name)]
    heads = heads or _with_prefix(survey)
    if len(heads) < 2 - bool(layout) or not all(c.holds_numbers or c.vocabulary <= _TICKS.keys() for c in heads):
        return []
    filled = [column for column in heads if not column.is_blank]
    if (
        layout
        or not all(column.fit > 0.9 for column in filled)
        or any(_names_rows(survey, c, heads) for c in survey.free[:1] if c not in heads)
    ):
        return heads
    is_one_total = len(survey) >= 8 and not np.ptp(_n_votes(heads))
    if is_one_total or (rater_ids(survey, survey.free) and _are_ticks(survey, heads)):
        return heads
    if len(heads) < len(hints.levels) or any(c.is_rated for c in survey.free if c not in heads):
        return []
    message = (
        f"The columns {show_some(names_of(heads))} could be raters, or counts of those levels. "
        'Set `format` to "wide" or "counts".'
    )
    choices = [Choice("They are raters", {"format": "wide"}), Choice("They are counts", {"format": "counts"})]
    raise ask(message, choices[:: -1 if _look_like_counts(heads) else 1])


def _with_prefix(survey: Survey) -> list[Column]:
    """Such as `n_calm` and `n_tense`, or pandas' `label_calm`: one for every level."""
    found: dict[str, list[Column]] = {}
    for column in survey.free:
        if (level := _level_in(column.name, survey.hints)) and (
            column.vocabulary <= _TICKS.keys() if is_numeric(level) else column.holds_numbers
        ):
            found.setdefault(column.name.removesuffix(level).removeprefix(level), []).append(column)
    whole = (heads for heads in found.values() if len(heads) == len(survey.hints.levels or ()))
    return next((heads for heads in whole if not any(c.holds_ratings for c in heads) or _look_like_counts(heads)), [])


def _level_in(name: str, hints: Hints) -> str | None:
    parts = [name, *(part for mark in "_ .:" for part in (name.partition(mark)[2], name.rpartition(mark)[0]))]
    return next((part for part in parts if part and hints.is_level(part)), None)


def _without_levels(survey: Survey, layout: str | None) -> list[Column]:
    def may_count(column: Column) -> bool:
        name = column.name
        is_other = is_id_name(name) or is_attribute_name(name) or is_unnamed(name) or is_total_name(name)
        if is_other or has_role(name, "label") or column.is_blank or (column.counts_rows and len(survey) > 5):
            return False
        return column.holds_whole_numbers or column.vocabulary <= _TICKS.keys()

    first, heads = next(iter(survey.free), None), list(filter(may_count, survey.free))
    across = [column for column in heads if column is not first]
    if first and len(across) > 1 and _names_rows(survey, first, across):
        return across
    with_zeros = [column for column in heads if 0.0 in column.vocabulary]
    if len(with_zeros) > 1 and _look_like_counts(with_zeros):  # the rest are a group's number, or a total
        heads = with_zeros
    if layout:
        return heads
    is_counted = len(heads) > 1 and not any(is_rater_name(column.name) for column in heads) and _look_like_counts(heads)
    return heads if is_counted else []


def _look_like_counts(heads: list[Column]) -> bool:
    """Whole numbers, many of them 0, whose sum varies far less than they do."""
    counts = np.array(
        [[_TICKS.get(cell, cell if type(cell) is float else 0) for cell in c.sample] for c in heads], float
    )
    sums = counts.sum(0)
    is_steady = sums.var() < counts.var(1).sum() / 2 if counts.max() > 1 else (sums == 1).all() and len(sums) > 3
    return bool(
        counts.min() >= 0
        and ((counts == 0).mean() > 0.1 or not sums.var())
        and is_steady
        and (len(sums) > max(len(heads), 5) or (len(sums) > 2 and not sums.var()))
    )


def _names_rows(survey: Survey, column: Column, heads: list[Column]) -> bool:
    """It holds each level once, as the side of a cross-table does."""
    if column.n_values != len(survey) or len(survey) < 2 or is_id_name(column.name):
        return False
    across = {loose(head.name) for head in heads}
    if survey.hints.levels is not None:
        numbers_subjects = column.counts_rows and across != column.vocabulary and not np.ptp(_n_votes(heads))
        return column.fit == 1 and not numbers_subjects
    return len(across & column.vocabulary) >= max(2, min(len(across), len(survey)), len(survey) / 2)


def _are_ticks(survey: Survey, heads: list[Column]) -> bool:
    """No row has two votes, or each row is known to be one rater's."""
    if not all(column.vocabulary <= _TICKS.keys() for column in heads):
        return False
    if rater_ids(survey, survey.free) or survey.hints.multi_label:
        return True
    return bool(sum(np.array([_TICKS.get(cell, 0) for cell in column.sample]) for column in heads).max() <= 1)  # type: ignore[union-attr]


def _check_no_level_lost(survey: Survey, free: list[Column], heads: list[Column]) -> None:
    """A level with no column counts 0, unless another column of numbers may be it, mistyped."""
    levels = survey.hints.levels
    for column in free if levels else ():
        name = column.name
        is_other = (
            is_id_name(name) or is_attribute_name(name) or has_role(name, "frequency") or has_role(name, "cluster")
        )
        has_zeros = 0.0 in column.vocabulary and not (column.is_row_number or has_role(name, "label"))
        if column.holds_whole_numbers and not is_other and (len(heads) < len(levels or ()) or has_zeros):
            message = (
                f"The column {show(name)} holds numbers, but is not in levels; {did_you_mean(name, levels or ())} "
                "If it is no level, list it in `columns.ignore`."
            )
            ignoring = choice(f"{show(name)} counts no level", ignore=[*survey.given.get("ignore", ()), name])
            raise Refusal([Problem("/file", "unknown_label", message, column=name, choices=(ignoring,))])


def _in_order(names: list[str], hints: Hints, has_header: bool, pointer: str = "/file") -> list[str | None]:
    """The name for each level, or None where it has none."""
    if hints.levels is None:
        return list(names)
    if not has_header and len(names) == len(hints.levels):
        return list(names)
    found: dict[int | None, str] = {}
    for name in names:
        if (level := _level_in(name, hints)) is None:
            raise refusal(
                pointer, "unknown_label", f"{show(name)} is not in levels; {did_you_mean(name, hints.levels)}"
            )
        if found.setdefault(hints.level_of(level), name) != name:
            raise bad_file(f"{show(found[hints.level_of(level)])} and {show(name)} count the same level.")
    return [found.get(level) for level in range(len(hints.levels))]


def _counts(frame: Frame, names: list[str | None], hints: Hints) -> Coded:
    cells = side_by_side([frame.columns[name] if name else constant(0, len(frame)) for name in names])
    return as_counts(frame, [name or "" for name in names], cells, hints, blank=0)


def _labels(names: list[str | None], totals: Floats, hints: Hints) -> tuple[Coded, Floats]:
    labels = [(name and (_level_in(name, hints) or name)) or "" for name in names]
    return Coded(np.arange(len(names)), labels, is_text=True), totals


def read_counts(frame: Frame, plan: Plan, hints: Hints) -> Source:
    columns = plan.columns

    def build() -> Question:
        rows, names = kept(frame, hints), _in_order(columns["levels"], hints, frame.has_header)
        cells = _counts(rows, names, hints)
        labels, totals = _labels(
            names, frequencies(rows, columns) @ rough_numbers(cells, 0).reshape(len(rows), -1), hints
        )
        data = {"counts": Grid(cells, np.full(len(rows), len(names)))}
        question = Question(data, labels, lambda steps: rows.spot(steps[1], names[int(steps[2])]), totals)
        return by_rows(question, rows, columns, hints)

    summary = (
        f"A row per subject, {subject_clause(columns['subject'])}, with how many raters chose each of "
        f"{show_some(columns['levels'])}."
    )
    return Source("counts", int(frequencies(frame, columns).sum()), [], {ONLY_QUESTION: build}, summary=summary)


def read_table(frame: Frame, plan: Plan, hints: Hints) -> Source:
    """A column of levels names the rows; without one, they follow the header."""
    frame, across, side = kept(frame, hints), plan.columns["levels"], plan.columns["label"]
    down = [as_text(frame.columns[side[0]][i]) for i in range(len(frame))] if side else across
    if len(set(down)) != len(frame):
        listed = show_some(list(dict.fromkeys(down)))
        message = f"A table has one row for each level, but this has {len(frame):,} rows for {listed}."
        raise bad_file(message, "wrong_shape")
    levels = hints.levels or list({loose(name): name for name in [*down, *across]}.values())
    told = replace(hints, levels=levels)
    names, rows = _in_order(across, told, frame.has_header), _in_order(down, told, frame.has_header or bool(side))
    order = [down.index(name) if name else len(frame) for name in rows]
    cells = _counts(frame, names, hints)
    padded = np.vstack([cells.codes.reshape(len(frame), -1), np.full(len(names), len(cells.values))])
    cells = Coded(padded[order].ravel(), [*cells.values, 0], has_repeats=True).trimmed()
    table = rough_numbers(cells, 0).reshape(len(names), -1)
    labels, totals = _labels(
        [name or row for name, row in zip(names, rows, strict=True)], table.sum(0) + table.sum(1), told
    )
    data = {"table": Grid(cells, np.full(len(names), len(names)))}
    question = Question(data, labels, lambda steps: frame.spot(order[int(steps[1])], names[int(steps[2])]), totals)
    summary = (
        f"A cross-table of two raters: the first's {show_some(down)} down, and the second's {show_some(across)} across."
    )
    return Source("table", int(table.sum()), [0, 1], {ONLY_QUESTION: lambda: question}, summary=summary)


def read_one_hot(frame: Frame, plan: Plan, hints: Hints) -> Source:
    columns, names = plan.columns, plan.columns["levels"]
    _in_order(names, hints, True, "/columns/levels")
    pattern = combined(*(frame.columns[name] for name in names))

    def ticked(row: int) -> Any:
        ticks = {name: _TICKS.get(loose(as_text(frame.columns[name][row]))) for name in names}
        for name in (name for name, tick in ticks.items() if tick is None):
            spot = frame.spot(row, name)
            message = f"Row {spot.row}, column {show(name)}: expected 0 or 1, not {show(frame.columns[name][row])}."
            raise Refusal([Problem("/file", "invalid", message, spot.row, name, spot.excerpt)])
        return [_level_in(name, hints) or name for name, tick in ticks.items() if tick]

    sets = [ticked(row) for row in list(pattern.values)]
    are_sets = hints.multi_label or any(len(members) > 1 for members in sets)
    values = sets if are_sets else [members[0] if members else None for members in sets]
    labels = Coded(pattern.codes, values, is_text=True, has_repeats=True).without_repeats()
    who = f"the rater by {show(columns['rater'])}" if "rater" in columns else "the rows do not say who rated"
    summary = (
        f"A row per rating, with a 1 under each of {show_some(names)} that was chosen. "
        f"The subject is {subject_clause(columns['subject'])}, and {who}."
    )
    long = replace(plan, columns=columns | {"label": [ONLY_QUESTION]})
    return long_source(frame.with_columns({ONLY_QUESTION: labels}), long, hints, summary)
