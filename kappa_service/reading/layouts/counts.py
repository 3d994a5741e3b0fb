"""Numbers under a header of levels: counts for each subject, a cross-table, or a 0 or 1 for each rating."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np

from kappa_service.arrays import Floats
from kappa_service.lazy import once
from kappa_service.problems import did_you_mean, show, show_some
from kappa_service.reading.cells import as_counts, rough_numbers
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import Frame, as_text, combined, constant, side_by_side
from kappa_service.reading.headings import has_role, is_attribute_name, is_id_name, is_rater_name, is_unnamed
from kappa_service.reading.layouts import long
from kappa_service.reading.layouts.keys import SURE, key_candidates, rater_points
from kappa_service.reading.layouts.plan import (
    OF_RATINGS,
    OF_SUBJECTS,
    Branch,
    Fork,
    Layout,
    Plan,
    Proposal,
    Standing,
    settled,
    subject_clause,
)
from kappa_service.reading.layouts.profile import ColumnProfile, Profile, names_of
from kappa_service.reading.layouts.rows import by_rows, frequencies, frequency_column, row_forks, unique_id
from kappa_service.reading.source import ONLY_QUESTION, FileRules, Question, Source
from kappa_service.study.coded import Coded
from kappa_service.study.data import Grid
from kappa_service.study.labels import loose
from kappa_service.study.options import DEFAULT_MISSING

_TICKS = {0.0: 0, 1.0: 1, "false": 0, "true": 1, "x": 1, "": 0}


@once
def _level_columns(profile: Profile) -> list[ColumnProfile]:
    """Find the columns of numbers or ticks that are headed by levels, perhaps under one prefix as in `n_calm`."""
    rules = profile.rules
    if "levels" in profile.given:
        return profile.of_role("levels")
    columns = [c for c in profile.free if c.holds_numbers or c.vocabulary <= _TICKS.keys()]
    if not rules.levels or not profile.frame.has_header:
        return _counting(profile, columns) if rules.format or not rules.knows_ratings else []
    by_affix: dict[str, list[ColumnProfile]] = {}
    for column in columns:
        if level := _level_in(column.name, rules):
            by_affix.setdefault(column.name.removesuffix(level).removeprefix(level), []).append(column)
    whole = (heads for heads in by_affix.values() if len(heads) == len(rules.levels or ()))
    heads = by_affix.get("") or next((h for h in whole if not h[0].holds_ratings or _add_up_steadily(h)), [])
    return heads if len(heads) > 1 or rules.format else []


def _unheaded_counts(profile: Profile) -> list[ColumnProfile]:
    """Find as many columns as there are levels, under other headings or none, whose numbers add up steadily."""
    heads = [column for column in profile.free if column.holds_whole_numbers and _may_count(column)]
    are_as_many = 1 < len(heads) == len(profile.rules.levels or ()) and not any(is_rater_name(c.name) for c in heads)
    return heads if are_as_many and _add_up_steadily(heads) and any(not c.share_of_ratings > 0.9 for c in heads) else []


def _counting(profile: Profile, columns: list[ColumnProfile]) -> list[ColumnProfile]:
    """Without levels, find those of a cross-table, or else whole numbers that add up steadily."""
    heads = [c for c in columns if (c.holds_whole_numbers or not c.holds_numbers) and _may_count(c)]
    across = [column for column in heads if column is not profile.free[0]]
    if sum(loose(column.name) in profile.free[0].vocabulary for column in across) > 1 and _side(profile, across):
        return [column for column in across if loose(column.name) in profile.free[0].vocabulary]
    with_zeros = [column for column in heads if 0.0 in column.vocabulary]  # the rest may number groups, or be totals
    steady = next((h for h in (with_zeros, heads) if len(h) > 1 and _add_up_steadily(h)), [])
    return steady or heads if profile.rules.format else [] if any(is_rater_name(c.name) for c in steady) else steady


def _may_count(column: ColumnProfile) -> bool:
    name = column.name
    is_other = is_id_name(name) or is_attribute_name(name) or has_role(name, "label") or has_role(name, "cluster")
    return not (is_other or column.counts_rows)


def _level_in(name: str, rules: FileRules) -> str | None:
    parts = [name, *(part for mark in "_ .:" for part in (name.partition(mark)[2], name.rpartition(mark)[0]))]
    return next((part for part in parts if part and rules.is_level(part)), None)


def _sampled_counts(heads: list[ColumnProfile]) -> Floats:
    """Give a row of numbers for each column, in which a word such as "x" is a tick."""
    return np.array([np.nan_to_num(c.sample) if c.holds_numbers else c.is_among({"true", "x"}) for c in heads], float)


def _add_up_steadily(heads: list[ColumnProfile]) -> bool:
    """Tell whether the rows' sums vary far less than their cells do. Raters who agree make them vary more."""
    counts = _sampled_counts(heads)
    sums = counts.sum(0)
    if not np.ptp(sums):
        return len(sums) > 2 and counts.min() >= 0 and bool(np.ptp(counts, axis=1).any())
    is_steady = sums.var() < counts.var(1).sum() / 2 and counts.max() > 1 and (counts == 0).mean() > 0.1
    return bool(is_steady and counts.min() >= 0 and len(sums) > max(len(heads), 5))


def _side(profile: Profile, heads: list[ColumnProfile]) -> tuple[ColumnProfile, int] | None:
    """Find the column whose first rows name a level each, as a cross-table's side does, and count those rows."""
    rules, across = profile.rules, {loose(column.name) for column in heads}
    for column in profile.of_role("label") or [
        c for c in profile.free[:2] if c not in heads and not is_id_name(c.name)
    ]:
        cells = [as_text(column.cells[row]) for row in range(min(len(profile), len(rules.levels or across) + 1))]
        down = list(takewhile(lambda cell: rules.is_level(cell) if rules.levels else loose(cell) in across, cells))
        is_all = len(down) == len(profile)
        is_square = set(map(loose, down)) == across
        numbers_subjects = column.rises and not (is_square and (is_all or not column.counts_rows))
        if len(set(down)) == len(down) > 1 and (is_all or is_square) and not (numbers_subjects and len(profile) > 5):
            return column, len(down)
    return None


def _are_ticks(profile: Profile, heads: list[ColumnProfile]) -> bool:
    """Tell whether each row is one rater's: it has only 0 and 1, and a rater's name or a single 1."""
    if not all(column.vocabulary <= _TICKS.keys() for column in heads):
        return False
    has_rater = "rater" in profile.given or any(rater_points(column) >= SURE for column in key_candidates(profile))
    return has_rater or profile.rules.multi_label or bool(_sampled_counts(heads).sum(0).max() <= 1)


def _standing(profile: Profile, heads: list[ColumnProfile]) -> Standing:
    """Weigh this against the reading that the columns are raters who are named by numbers that are levels too."""
    rules = profile.rules
    if not rules.format and not all(column.holds_whole_numbers or not column.holds_numbers for column in heads):
        return Standing.LIKELY  # shares, which are refused with that reason unless the votes are there too
    if rules.format or not rules.levels or not all(column.share_of_ratings > 0.9 for column in heads):
        return Standing.SHOWN
    if len(profile) >= 8 and not np.ptp(_sampled_counts(heads).sum(0)):
        return Standing.SHOWN
    is_whole = len(heads) == len(rules.levels) == len(profile.rating_columns(profile.free))
    return Standing.LIKELY if is_whole else Standing.POSSIBLE


def propose_table(profile: Profile) -> Iterator[Proposal]:
    heads = _level_columns(profile)
    side = _side(profile, heads) if heads else None
    if heads and (side or profile.rules.format):
        roles = {"levels": names_of(heads), "label": profile.given.get("label") or ([side[0].name] if side else [])}
        fork = settled("the sheet is a cross-table of two raters", **roles)
        if side and side[1] < len(profile) and profile.frame.delimiter and not profile.paths:
            last = int(profile.frame.rows[side[1] - 1])
            ending = Branch(f"the sheet is a cross-table that ends at row {last}", roles, {"last_row": last})
            fork = Fork([ending], f"There is more below what looks like a cross-table, which would end at row {last}.")
        yield Proposal("table", Standing.SHOWN, [fork])


def propose_one_hot(profile: Profile) -> Iterator[Proposal]:
    heads = _level_columns(profile)
    if heads and (profile.rules.format or (_are_ticks(profile, heads) and not _side(profile, heads))):
        ticks = settled("a 1 marks the level that was chosen", levels=names_of(heads))
        for proposal in long.propose(profile.with_given(profile.given | ticks.branches[0].columns), "one-hot"):
            yield replace(proposal, forks=[*proposal.forks, ticks], support=proposal.support + 1)


def propose_counts(profile: Profile) -> Iterator[Proposal]:
    heads, given, rules = _level_columns(profile) or _unheaded_counts(profile), profile.given, profile.rules
    if not heads or (not rules.format and (_side(profile, heads) or _are_ticks(profile, heads))):
        return
    free = [column for column in profile.free if column not in heads]
    subject = None if "subject" in given else unique_id(profile, free)
    frequency = next((c for c in [frequency_column(profile, free)] if c and has_role(c.name, "frequency")), None)
    roles = {"subject": given.get("subject", [subject.name] if subject else []), "levels": names_of(heads)}
    # A level with no column counts 0, unless another column of numbers may be that level, mistyped.
    lost = [c for c in free if c not in (subject, frequency) and c.holds_whole_numbers and _may_count(c)]
    lost = [c for c in lost if c.name not in rules.missing]
    lost = [c for c in lost if len(heads) < len(rules.levels or ()) or (0.0 in c.vocabulary and not is_unnamed(c.name))]
    doubt = ""
    if not _level_columns(profile):
        doubt = f"Do {show_some(names_of(heads))} count the levels, in the order of `levels`?"
    elif lost and rules.levels and "levels" not in given:
        doubt = f"{show(lost[0].name)} holds numbers, but is not in levels; {did_you_mean(lost[0].name, rules.levels)}"
    label = f"a row is a subject, with how many raters chose each of {show_some(names_of(heads))}"

    def n_votes() -> Floats:
        return np.asarray(sum(rough_numbers(column.cells, 0) for column in heads))

    forks = [settled(label, doubt, **roles), *row_forks(profile, frequency, heads, n_votes, bool(roles["subject"]))]
    yield Proposal("counts", _standing(profile, heads), forks, 1 if _add_up_steadily(heads) else -1)


def _in_order(names: list[str], rules: FileRules) -> list[str | None]:
    """Give the name that stands for each level, or None where none does. Names that are no levels go by their order."""
    are_no_levels = all(is_unnamed(name) or not _level_in(name, rules) for name in names)
    if rules.levels is None or (are_no_levels and len(names) == len(rules.levels)):
        return list(names)
    by_level: dict[int | None, str] = {}
    for name in (name for name in names if name not in rules.missing or rules.is_level(name)):
        if (level := _level_in(name, rules)) is None:
            if rules.missing is not DEFAULT_MISSING and rules.is_missing(name):
                continue  # The caller said that this heading means not rated.
            raise bad_file(f"{show(name)} is not in levels; {did_you_mean(name, rules.levels)}", "unknown_label")
        if by_level.setdefault(rules.level_of(level), name) != name:
            raise bad_file(f"{show(by_level[rules.level_of(level)])} and {show(name)} count the same level.")
    return [by_level.get(level) for level in range(len(rules.levels))]


def _counts(frame: Frame, names: list[str | None], rules: FileRules) -> Coded:
    cells = side_by_side([frame.columns[name] if name else constant(0, len(frame)) for name in names])
    return as_counts(frame, [name or "" for name in names], cells, rules, blank=0)


def _labels(names: list[str | None], rules: FileRules) -> Coded:
    labels = [as_text(level) if name else "" for name, level in zip(names, rules.levels or names, strict=True)]
    return Coded(np.arange(len(names)), labels, is_text=True)


def read_counts(frame: Frame, plan: Plan, rules: FileRules) -> Source:
    columns = plan.columns

    def build() -> Question:
        names = _in_order(columns["levels"], rules)
        cells = _counts(frame, names, rules)
        totals = frequencies(frame, columns) @ rough_numbers(cells, 0).reshape(len(frame), -1)
        data = {"counts": Grid(cells, np.full(len(frame), len(names)))}
        question = Question(data, _labels(names, rules), lambda at: frame.spot(at[1], names[int(at[2])]), totals)
        return by_rows(question, frame, columns, rules)

    summary = (
        f"A row per subject, {subject_clause(columns['subject'])}, with how many raters chose each of "
        f"{show_some(columns['levels'])}."
    )
    return Source("counts", int(frequencies(frame, columns).sum()), [], {ONLY_QUESTION: build}, summary=summary)


def read_table(frame: Frame, plan: Plan, rules: FileRules) -> Source:
    """Read a cross-table. A column of levels names its rows, and without one they follow the header."""
    across, side = plan.columns["levels"], plan.columns["label"]
    down = [as_text(frame.columns[side[0]][i]) for i in range(len(frame))] if side else across
    if len(set(down)) != len(frame):
        listed = show_some(list(dict.fromkeys(down)))
        message = f"A table has one row for each level, but this has {len(frame):,} rows for {listed}."
        raise bad_file(message, "wrong_shape")
    levels = rules.levels or list({loose(name): name for name in [*down, *across]}.values())
    told = replace(rules, levels=levels)
    names, rows = _in_order(across, told), _in_order(down, told)
    order = [down.index(name) if name else len(frame) for name in rows]
    cells = _counts(frame, names, rules)
    padded = np.vstack([cells.codes.reshape(len(frame), -1), np.full(len(names), len(cells.values))])
    cells = Coded(padded[order].ravel(), [*cells.values, 0], has_repeats=True).trimmed()
    table = rough_numbers(cells, 0).reshape(len(names), -1)
    labels = _labels([name or row for name, row in zip(names, rows, strict=True)], told)
    totals = table.sum(0) + table.sum(1)
    data = {"table": Grid(cells, np.full(len(names), len(names)))}
    question = Question(data, labels, lambda steps: frame.spot(order[int(steps[1])], names[int(steps[2])]), totals)
    summary = (
        f"A cross-table of two raters: the first's {show_some(down)} down, and the second's {show_some(across)} across."
    )
    return Source("table", int(table.sum()), [0, 1], {ONLY_QUESTION: lambda: question}, summary=summary)


def read_one_hot(frame: Frame, plan: Plan, rules: FileRules) -> Source:
    columns, names = plan.columns, plan.columns["levels"]
    level_of = dict(zip(_in_order(names, rules), rules.levels or names, strict=True))
    pattern = combined(*(frame.columns[name] for name in names))

    def ticked(row: int) -> Any:
        ticks = {name: _TICKS.get(loose(as_text(frame.columns[name][row]))) for name in names}
        for name in (name for name, tick in ticks.items() if tick is None):
            raise frame.bad_cell(row, name, f"expected 0 or 1, not {show(frame.columns[name][row])}.")
        return [as_text(level_of[name]) for name, tick in ticks.items() if tick and name in level_of]

    sets = [ticked(row) for row in list(pattern.values)]
    are_sets = rules.multi_label or any(len(members) > 1 for members in sets)
    values = sets if are_sets else [members[0] if members else None for members in sets]
    labels = Coded(pattern.codes, values, is_text=True, has_repeats=True).without_repeats()
    who = f"the rater by {show(columns['rater'])}" if "rater" in columns else "the rows do not say who rated"
    summary = (
        f"A row per rating, with a 1 under each of {show_some(names)} that was chosen. "
        f"The subject is {subject_clause(columns['subject'])}, and {who}."
    )
    ticked_plan = replace(plan, columns=columns | {"label": [ONLY_QUESTION]})
    return long.long_source(frame.with_columns({ONLY_QUESTION: labels}), ticked_plan, rules, summary)


COUNTS = Layout("counts", OF_SUBJECTS | {"levels", "frequency"}, propose_counts, read_counts)
TABLE = Layout("table", frozenset({"levels", "label", "ignore"}), propose_table, read_table)
ONE_HOT = Layout("one-hot", OF_RATINGS - {"label"} | {"levels"}, propose_one_hot, read_one_hot)
