"""A row per subject, with all its votes listed in one cell."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from kappa_service.arrays import Ints, ranges, starts_of
from kappa_service.problems import Choice, Problem, Refusal, counted, show, show_some
from kappa_service.reading.choices import ask
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import Frame, check_cells
from kappa_service.reading.headings import has_role, is_key_name
from kappa_service.reading.layouts.long import long_source
from kappa_service.reading.layouts.long_keys import rater_ids
from kappa_service.reading.layouts.plan import Plan, subject_clause
from kappa_service.reading.layouts.reshaping import ROW
from kappa_service.reading.layouts.rows import row_names, unique_id
from kappa_service.reading.layouts.survey import Column, Survey
from kappa_service.reading.source import Hints, Question, Source, split_set
from kappa_service.study.coded import Coded, encode, flattened


def _votes(cell: Any, hints: Hints) -> list[Any]:
    if type(cell) is list:
        return cell
    if hints.is_missing(cell):
        return []
    if type(cell) is not str or not re.search("[][,;|#]", cell) or hints.is_level(cell):
        return [cell]
    if "\n" in cell and not cell.startswith("["):  # a text, whose tables or code may hold numbers
        return [cell]
    if cell.startswith("[") and not re.search('[,;|#"]', cell):  # as numpy prints an array
        cell = "|".join(re.findall(r"'[^']*'|[^][\s]+", cell))
    return [None if vote in ("None", "null") and not hints.is_level(vote) else vote for vote in split_set(cell)]


class _Listed:
    """A column whose cells may list several things."""

    def __init__(self, column: Column, hints: Hints) -> None:
        self.column, self.name, self._hints = column, column.name, hints
        self._lists = [_votes(cell, hints) for cell in column.some]
        self._members = [member for members in self._lists for member in members if not hints.looks_missing(member)]

    @property
    def has_lists(self) -> bool:
        if 2 * sum(len(members) > 1 for members in self._lists) <= len(self._lists):
            return False
        return not (self.column.holds_ratings and type(self.column.some[0]) is str)  # 1,5 is a number

    @property
    def share_with_repeats(self) -> float:
        """Votes repeat within a cell; the members of a set of labels do not."""
        return sum(len(set(map(str, members))) < len(members) for members in self._lists) / len(self._lists)

    @property
    def holds_votes(self) -> bool:
        if is_key_name(self.name.removesuffix("s")) or not self._members:
            return False
        if self._hints.knows_ratings:
            return 2 * sum(map(self._hints.is_rating, self._members)) > len(self._members)
        texts = set(map(str, self._members))
        are_labels = all(len(text) < 60 and "\n" not in text for text in texts) and not has_role(self.name, "text")
        return are_labels and self.share_with_repeats > 0.3 and len(texts) < min(len(self._members) / 2, 100)

    @property
    def holds_raters(self) -> bool:
        is_named = has_role(self.name.removesuffix("s"), "rater")
        return is_named and not self.share_with_repeats


def plan_votes(survey: Survey, insists: bool) -> Plan | None:
    given, hints = survey.given, survey.hints
    if hints.multi_label and not insists:
        return None
    labels = [_Listed(survey.columns[name], hints) for name in given.get("label", ())]
    listed = [
        found for column in survey.free[:100] if not column.is_blank and (found := _Listed(column, hints)).has_lists
    ]
    who = next((found for found in listed if found.holds_raters), None)
    votes = [found for found in labels or listed if found is not who and not found.column.is_blank]
    votes = labels if insists and labels else [found for found in votes if found.has_lists and found.holds_votes]
    if not votes:
        if insists:
            raise bad_file("No column lists several votes in a cell. Name it in `columns.label`.")
        return None
    single = [column for column in survey.free if column not in [found.column for found in listed]]
    subject = None if "subject" in given else unique_id(survey, single)
    if not insists and not _are_votes(survey, votes, single, has_id=bool(subject or who) or "subject" in given):
        return None
    rater = {"rater": who.name} if who and not (insists and labels and "subject" in given) else {}
    roles = {"subject": [subject.name] if subject else [], "label": [found.name for found in votes]}
    return Plan("votes", roles | rater | given)


def _are_votes(survey: Survey, votes: list[_Listed], single: list[Column], has_id: bool) -> bool:
    """Or else a cell is one rater's set of labels."""
    rater = survey.columns.get(survey.given.get("rater", ""))
    if rater_ids(survey, single) or (rater and not _Listed(rater, survey.hints).has_lists):
        return False
    if any(found.share_with_repeats for found in votes):
        return True
    if len(votes) == 1 and not has_id:
        message = f"Does a cell of {show(votes[0].name)} list votes, or one rater's labels?"
        choices = [
            Choice("Several raters' votes", {"format": "votes"}),
            Choice("One rater's set of labels", {"multi_label": True}),
        ]
        raise ask(f'{message} Set `format` to "votes", or `multi_label` to true.', choices)
    return len(votes) == 1


def _spread(column: Coded, hints: Hints) -> tuple[Coded, Ints]:
    """All the listed members in order, and how many each row has."""
    lists = [_votes(cell, hints) for cell in column.values]
    sizes = np.array(list(map(len, lists)), np.intp)
    lengths = sizes[column.codes]
    check_cells(int(lengths.sum()))
    members = encode(flattened(lists))
    codes = members.codes[ranges(starts_of(sizes)[column.codes], lengths)]
    return Coded(
        codes, members.values, column.is_text or any(type(cell) is str for cell in column.values)
    ).trimmed(), lengths


def read_votes(frame: Frame, plan: Plan, hints: Hints) -> Source:
    columns = plan.columns
    frame = frame if columns["subject"] else frame.with_columns({ROW: row_names(frame)})

    def source(name: str) -> Source:
        votes, lengths = _spread(frame.columns[name], hints)
        made = {name: votes}
        if rater := columns.get("rater"):
            made[rater], n_raters = _spread(frame.columns[rater], replace(hints, levels=None))
            for row in (lengths != n_raters).nonzero()[0][:1].tolist():
                spot = frame.spot(row, name)
                n_votes, n_named = counted(lengths[row], "vote"), counted(n_raters[row], "rater")
                message = f"Row {spot.row} lists {n_votes}, and {n_named} in {show(rater)}."
                raise Refusal([Problem("/file", "wrong_shape", message, spot.row, name, spot.excerpt)])
        long = frame.take(np.arange(len(frame)).repeat(lengths)).with_columns(made)
        roles = columns | {"subject": columns["subject"] or [ROW], "label": [name]}
        return long_source(long, replace(plan, columns=roles), hints, "")

    first = source(columns["label"][0])

    def build(name: str) -> Question:
        return (first if name in first.questions else source(name)).questions[name]()

    who = f"{show(columns['rater'])} lists who gave them" if "rater" in columns else "it is not known who gave which"
    summary = f"A row per subject, {subject_clause(columns['subject'])}. "
    summary += f"Its votes are listed in {show_some(columns['label'])}, and {who}."
    questions: dict[str, Callable[[], Question]] = {name: partial(build, name) for name in columns["label"]}
    return replace(first, n_subjects=len(frame), questions=questions, summary=summary)
