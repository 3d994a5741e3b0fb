"""What the layouts with a row per subject share: the subject's id, its frequency, cluster and group."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kappa_service.arrays import Floats
from kappa_service.problems import Refusal, show
from kappa_service.reading.cells import as_counts, as_ids, joined_ids, rough_numbers
from kappa_service.reading.choices import ask
from kappa_service.reading.frame import Frame, is_filled
from kappa_service.reading.headings import (
    has_role,
    is_about_ratings,
    is_attribute_name,
    is_id_name,
    is_rater_name,
    is_unnamed,
)
from kappa_service.reading.layouts.plan import choice
from kappa_service.reading.layouts.survey import Column, Survey, names_of
from kappa_service.reading.selection import group_columns, groups
from kappa_service.reading.source import Hints, Question, Spot
from kappa_service.study.coded import Coded


def unique_id(survey: Survey, free: list[Column]) -> Column | None:
    """The column that names each row. A bare row number comes after any other name."""
    hints, first = survey.hints, next(iter(survey.columns.values()))

    def rank(column: Column) -> int | None:
        name = column.name
        if not column.is_unique or name in hints.named_raters or hints.is_level(name) or has_role(name, "frequency"):
            return None
        if is_id_name(name):
            return 3 if column.is_row_number else 2 if column.is_free_text else 0
        if is_rater_name(name) or is_about_ratings(name) or column.holds_dates:
            return None
        if column.counts_rows and (
            len(survey) > 5 or (len(survey.columns) > 2 and (is_unnamed(name) or column.fit < 1))
        ):
            return 3
        if column.holds_numbers:
            return 1 if column is first and column.holds_whole_numbers and column.fit < 0.5 else None
        return None if len(survey) < 3 and column is not first else 4 if column.is_free_text else 1

    ranked = [(found, i) for i, column in enumerate(free) if (found := rank(column)) is not None]
    return free[min(ranked)[1]] if ranked else None


def row_roles(
    survey: Survey,
    free: list[Column],
    rated: list[str],
    has_id: bool,
    n_ratings: Callable[[], Floats],
    may_be_unnamed: bool,
) -> dict[str, Any]:
    """`frequency` and `cluster`. A column `n` may also hold each row's number of ratings.

    One that is named like a frequency and is none goes in `ignore`, so that the plan, sent back, leaves no doubt.
    """
    clusters = [column.name for column in survey.named("cluster") if column in free and "cluster" not in survey.given]
    roles: dict[str, Any] = {"cluster": clusters[0]} if clusters else {}
    ignored = list(survey.given.get("ignore", ()))
    facts = [column.name for column in free if column.n_values < len(survey) and not column.holds_numbers]
    for column in free if "frequency" not in survey.given else ():
        is_named = has_role(column.name, "frequency") and column.holds_numbers
        if not is_named and (has_id or not may_be_unnamed or not _may_count(survey, column, rated)):
            continue
        is_named = is_named or counts_patterns(survey, column)
        are_patterns = survey.tell_rows_apart([*rated, *facts, *survey.given.get("group", ())])
        if np.array_equal(rough_numbers(column.cells, 0), n_ratings()):
            ignored += [column.name] * is_named
        elif is_named and are_patterns and "frequency" not in roles and not (has_id and len(survey) > 4):
            roles["frequency"] = column.name
        elif is_named or are_patterns:
            raise _ask_about_frequency(column.name, ignored, is_likely=are_patterns and not has_id)
    return roles | ({"ignore": ignored} if ignored else {})


def _ask_about_frequency(name: str, ignored: list[str], is_likely: bool) -> Refusal:
    choices = [
        choice("It says how many subjects the row stands for", frequency=name),
        choice("It describes the subject", ignore=[*ignored, name]),
    ]
    message = f"Does {show(name)} say how many subjects a row stands for?"
    return ask(f"{message} Name it in `columns.frequency`, or in `columns.ignore`.", choices[:: 1 if is_likely else -1])


def counts_patterns(survey: Survey, column: Column) -> bool:
    """Whatever its heading: the sheet has only it and ratings, whose rows differ as real subjects' would not."""
    rated = [other for other in survey.columns.values() if other is not column]
    if not (1 < len(rated) < 10 and 3 < len(survey) == len(column.sample) and column.holds_whole_numbers):
        return False
    if (column.fit == 1 and survey.hints.levels) or not survey.tell_rows_apart(names_of(rated)):
        return False
    if not (column.numbers >= 0).all() or column.rises or any(c.is_unique or not c.may_be_labels for c in rated):
        return False
    if survey.hints.levels is None and any(other.holds_numbers for other in rated):
        return False
    n_patterns = math.prod(other.n_values for other in rated)
    if math.comb(len(survey), 2) >= 1.5 * n_patterns:  # that many pairs of subjects would be alike by chance
        return True
    agree = np.array([len(set(row)) == 1 for row in zip(*(other.sample for other in rated), strict=True)])
    counts = column.numbers
    return bool(0 < agree.mean() < 1 and np.median(counts[~agree]) == 1 and counts[agree].mean() >= 2.5)


def _may_count(survey: Survey, column: Column, rated: list[str]) -> bool:
    """Whole numbers, beside ratings that never repeat."""
    is_other = is_id_name(column.name) or column.rises or column.is_patterned or is_about_ratings(column.name)
    is_known = is_attribute_name(column.name) and "count" not in column.name.casefold()
    return (
        (survey.hints.levels is not None or not any(survey.columns[name].holds_numbers for name in rated))
        and len(survey) > 3
        and column.holds_whole_numbers
        and not (is_other or is_known)
    )


def n_filled(survey: Survey, names: list[str]) -> Floats:
    return np.asarray(sum(is_filled(survey.frame.columns[name]) for name in names), float)


def frequencies(frame: Frame, columns: dict[str, Any]) -> Floats:
    return rough_numbers(frame.columns.get(columns.get("frequency", "")), len(frame))


def by_rows(question: Question, frame: Frame, columns: dict[str, Any], hints: Hints) -> Question:
    """The question, with the data that each row has one of."""
    data: dict[str, Any] = {}
    if "frequency" in columns:
        data["frequencies"] = as_counts(frame, [columns["frequency"]], frame.columns[columns["frequency"]], hints, None)
    if columns["subject"]:
        data["subjects"] = joined_ids([frame.columns[name] for name in columns["subject"]])
    if "cluster" in columns:
        data["clusters"] = as_ids(frame.columns[columns["cluster"]])
    if found := groups(group_columns(frame, hints)):
        data["groups"] = found
    sources = {"frequencies": "frequency", "subjects": "subject", "clusters": "cluster", "groups": "group"}

    def locate(steps: list[str]) -> Spot:
        if steps[0] not in data:
            return question.locate(steps)
        name = columns[sources[steps[0]]]
        return frame.spot(steps[1], name if isinstance(name, str) else name[0])

    implied = {} if columns["subject"] or frame.delimiter is None else {"subjects": RowNames(frame)}
    return replace(question, data=question.data | data, locate=locate, implied=question.implied | implied)


class RowNames(Sequence[str]):
    """As a spreadsheet numbers them, so that a person can find the subject. Few of a million are ever needed."""

    def __init__(self, frame: Frame) -> None:
        self._rows, self._files = frame.rows, frame.files

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, i: Any) -> Any:
        return f"{self._files[i]}, row {self._rows[i]}" if self._files else f"row {self._rows[i]}"


def row_names(frame: Frame) -> Coded:
    return Coded(np.arange(len(frame)), list(RowNames(frame)))
