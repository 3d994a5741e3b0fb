"""What the layouts share: a row's id, frequency, cluster and group, and the way from a row per subject to ratings."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from kappa_service.arrays import Floats
from kappa_service.limits import check_limit
from kappa_service.problems import show
from kappa_service.reading.cells import as_counts, as_ids, joined_ids, rough_numbers
from kappa_service.reading.frame import (
    Frame,
    Spot,
    as_text,
    check_cells,
    concatenated,
    count_distinct,
    is_filled,
)
from kappa_service.reading.headings import has_role, is_about_ratings, is_id_name, is_rater_name
from kappa_service.reading.layouts.plan import Branch, Fork, Roles, settled
from kappa_service.reading.layouts.profile import ColumnProfile, Profile, names_of
from kappa_service.reading.selection import group_columns, groups, one_spelling
from kappa_service.reading.source import ONLY_QUESTION, FileRules, Question
from kappa_service.study.coded import Coded, encode

# These name the columns that reshaping makes. A sheet's own headings never start with a space.
LABEL, RATER, ROUND, ROW, ORIGIN = " label", " rater", " round", " row", " origin"


def unique_id(profile: Profile, columns: list[ColumnProfile]) -> ColumnProfile | None:
    """Find the column that best names each row: an id, then other words, then a count of the rows, then a text."""

    def rank(column: ColumnProfile) -> int | None:
        name = column.name
        if name in profile.rules.named_raters or has_role(name, "frequency") or column.holds_dates:
            return None
        if column.counts_rows or has_role(name, "index"):
            return 0 if is_id_name(name) and not has_role(name, "index") else 2
        if is_id_name(name):
            return 1 if column.holds_texts else 0
        if column.holds_numbers:
            return 1 if column is profile.free[0] and column.share_of_ratings < 0.5 else None
        is_other = is_rater_name(name) or is_about_ratings(name) or (len(profile) < 3 and column is not profile.free[0])
        return 3 if column.holds_texts else None if is_other else 1

    ranks = {column: place for column in columns if column.is_unique and (place := rank(column)) is not None}
    return min(ranks, key=ranks.__getitem__, default=None)


def frequency_column(profile: Profile, columns: list[ColumnProfile]) -> ColumnProfile | None:
    """Find a column that may count subjects: by its heading, or as the last beside labels whose rows never repeat."""
    named = [column for column in columns if has_role(column.name, "frequency") and column.holds_numbers]
    if named or "frequency" in profile.given or len(columns) < 3 or len(columns) < len(profile.columns):
        return named[0] if named and "frequency" not in profile.given else None
    *rated, last = columns
    is_apart = last.share_of_ratings < 1 if profile.rules.levels else not any(c.holds_numbers for c in rated)
    are_patterns = len(rated) < 10 and len(profile) > 3 and all(c.may_be_labels and not c.is_unique for c in rated)
    is_count = is_apart and last.holds_whole_numbers and not last.rises and are_patterns
    return last if is_count and count_distinct(*(column.cells for column in rated)) == len(profile) else None


def row_forks(
    profile: Profile,
    frequency: ColumnProfile | None,
    rated: list[ColumnProfile],
    n_ratings: Callable[[], Floats],
    has_id: bool,
) -> list[Fork]:
    """Say which column is the cluster, and whether `frequency` is one. A column `n` may count a row's ratings too."""
    clusters = [column.name for column in profile.free if has_role(column.name, "cluster")]
    forks = [settled(cluster=clusters[0])] if clusters and "cluster" not in profile.given else []
    if frequency is None:
        return forks
    name = frequency.name
    counting = Branch(f"{show(name)} says how many subjects a row stands for", {"frequency": name})
    ignoring = Branch(f"{show(name)} is no frequency", {"ignore": [*profile.given.get("ignore", ()), name]})
    if np.array_equal(rough_numbers(frequency.cells, 0), n_ratings()):
        return [*forks, Fork([ignoring])]
    facts = [c for c in profile.free if c.n_values < len(profile) and not c.holds_numbers] + profile.of_role("group")
    are_patterns = count_distinct(*(column.cells for column in rated + facts)) == len(profile)
    # Among this many real subjects, some would have been rated alike.
    is_beyond_chance = math.comb(len(profile), 2) >= 1.5 * math.prod(column.n_values for column in rated[:20])
    is_likely = are_patterns and not (has_id and len(profile) > 4)
    if is_likely and (has_role(name, "frequency") or is_beyond_chance):
        return [*forks, Fork([counting])]
    doubt = f"Does {show(name)} say how many subjects a row stands for?"
    branches = [counting, ignoring] if is_likely else [ignoring, counting]
    if frequency.holds_ratings and not has_role(name, "frequency"):
        rating = Branch(f"{show(name)} is a rater too", {"raters": [*names_of(rated), name]})
        branches.insert(0 if frequency.share_of_ratings > 0.8 else 1, rating)
    return [*forks, Fork(branches, doubt)]


def frequencies(frame: Frame, columns: Roles) -> Floats:
    return rough_numbers(frame.columns.get(columns.get("frequency", "")), len(frame))


def by_rows(question: Question, frame: Frame, columns: Roles, rules: FileRules) -> Question:
    """Add to a question the data of which each row has one: its frequency, subject, cluster and group."""
    data: dict[str, Any] = {}
    if "frequency" in columns:
        data["frequencies"] = as_counts(frame, [columns["frequency"]], frame.columns[columns["frequency"]], rules, None)
    if columns["subject"]:
        data["subjects"] = joined_ids([frame.columns[name] for name in columns["subject"]])
    if "cluster" in columns:
        data["clusters"] = as_ids(frame.columns[columns["cluster"]])
    if row_groups := groups(group_columns(frame, rules)):
        data["groups"] = row_groups
    sources = {"frequencies": "frequency", "subjects": "subject", "clusters": "cluster", "groups": "group"}

    def locate(steps: list[str]) -> Spot:
        if steps[0] not in data:
            return question.locate(steps)
        name = columns[sources[steps[0]]]
        return frame.spot(steps[1], name if isinstance(name, str) else name[0])

    implied = {} if columns["subject"] or frame.delimiter is None else {"subjects": RowNames(frame)}
    return replace(question, data=question.data | data, locate=locate, implied=question.implied | implied)


class RowNames(Sequence[str]):
    """Names rows as a spreadsheet numbers them, so that a person can find them. Few of a million are ever needed."""

    def __init__(self, frame: Frame) -> None:
        self._rows, self._files = frame.rows, frame.files

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, i: Any) -> Any:
        return f"{self._files[i]}, row {self._rows[i]}" if self._files else f"row {self._rows[i]}"


def with_row_names(frame: Frame) -> Frame:
    return frame.with_columns({ROW: Coded(np.arange(len(frame)), list(RowNames(frame)))})


def gathered(frame: Frame, names: Sequence[str], facts: dict[str, Coded], rules: FileRules) -> Frame:
    """Make a row for each cell of these columns that holds a label. `facts` have a value for each of the columns."""
    columns = [frame.columns[name] for name in names]
    filled = [np.arange(len(frame)) if "" in rules.read_as else is_filled(column).nonzero()[0] for column in columns]
    check_cells(sum(map(len, filled)))
    labels = concatenated([column.take(own) for column, own in zip(columns, filled, strict=True)])
    rows = np.concatenate(filled)
    cells = rows.argsort(kind="stable")
    rows, places = rows[cells], np.arange(len(names)).repeat(list(map(len, filled)))[cells]
    made = {name: fact.take(places) for name, fact in (facts | {ORIGIN: encode(names)}).items()}
    others = frame.columns.keys() - set(names)
    kept = frame.only(name for name in frame.columns if name in others)
    return kept.take(rows).with_columns(made | {LABEL: labels.take(cells)})


def by_question(
    frame: Frame, columns: Roles, name: str, build: Callable[[Frame], Question]
) -> dict[str, Callable[[], Question]]:
    """Give the question of this name; or, where a column says which question each row answers, those."""
    if "question" not in columns:
        return {name: partial(build, frame)}
    asked = one_spelling(frame.columns[columns["question"]])
    check_limit("groups", len(asked.values), "questions", "Check `columns.question`.", "/file")
    is_only = name == ONLY_QUESTION or len(columns.get("label", ())) == 1

    def of_rows(code: int) -> Question:
        return build(frame.take((asked.codes == code).nonzero()[0]))

    commonest_first = np.argsort(-np.bincount(asked.codes), kind="stable").tolist()
    texts = {as_text(asked.values[code]) or "(blank)": code for code in commonest_first}
    return {text if is_only else f"{text} / {name}": partial(of_rows, code) for text, code in texts.items()}


def special_raters(columns: Roles, rules: FileRules) -> tuple[list[str], dict[str, Any]]:
    """Return the columns of gold and of candidates that the analysis has a use for, and the options that name them."""
    implied = {key: columns[key] for key in sorted(rules.roles_taken) if key in columns}
    names = [columns["gold"]] if "gold" in implied else []
    named = [name for name in [columns.get("gold"), *columns.get("candidates", ())] if name in rules.named_raters]
    return list(dict.fromkeys(names + implied.get("candidates", []) + named)), implied
