"""A row per subject, with all its votes listed in one cell."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from kappa_service.arrays import Ints, ranges, starts_of
from kappa_service.problems import counted, show, show_some
from kappa_service.reading.frame import Frame, check_cells
from kappa_service.reading.headings import has_role, is_key_name
from kappa_service.reading.layouts.keys import SURE, key_candidates, rater_points
from kappa_service.reading.layouts.long import long_source
from kappa_service.reading.layouts.plan import OF_SUBJECTS, Layout, Plan, Proposal, Standing, settled, subject_clause
from kappa_service.reading.layouts.profile import ColumnProfile, Profile, names_of
from kappa_service.reading.layouts.rows import ROW, unique_id, with_row_names
from kappa_service.reading.source import FileRules, Question, Source, split_set
from kappa_service.study.coded import Coded, encode, flattened


def propose(profile: Profile) -> Iterator[Proposal]:
    given, rules = profile.given, profile.rules
    columns = profile.of_role("label", "rater") + profile.free[:100]
    listing = [c for c in columns if not c.holds_numbers and c.share(lambda cell: len(_members(cell, rules)) > 1) > 0.5]
    lists = {column: [_members(cell, rules) for cell, _ in column.examples] for column in listing}
    who = [c for c in lists if c.name == given.get("rater") or has_role(c.name.removesuffix("s"), "rater")][:1]
    votes = [
        c for c in profile.of_role("label") or lists if c in lists and c not in who and _are_votes(c, lists[c], rules)
    ]
    if rules.format:
        votes = profile.of_role("label") or votes
        who = [] if "label" in given and "subject" in given else who
    else:  # a row that is one rater's, or several raters' columns, may list a set of labels
        names_raters = any(rater_points(c) >= SURE for c in key_candidates(profile) if votes and c not in lists)
        # Scores, and labels that repeat within a cell, are no set.
        has_repeats = rules.needs_numbers or any(_share_with_repeats(lists[column]) for column in votes)
        if rules.multi_label or names_raters or ("rater" in given and not who):
            return
        if not has_repeats and (len({*votes, *profile.rating_columns(profile.free)}) > 1 or profile.paths):
            return
    if votes:
        subject = names_of(filter(None, [unique_id(profile, [c for c in profile.free if c not in lists])]))
        roles = {"subject": subject, "label": names_of(votes)} | ({"rater": who[0].name} if who else {}) | given
        is_sure = rules.format or has_repeats or roles["subject"] or who
        doubt = "" if is_sure else f"Does a cell of {show(votes[0].name)} list votes, or one rater's set of labels?"
        label = f"a row is a subject, with its votes listed in {show_some(names_of(votes))}"
        yield Proposal("votes", Standing.SHOWN, [settled(label, doubt, **roles)])


def _members(cell: Any, rules: FileRules) -> list[Any]:
    if type(cell) is list:
        return cell
    if rules.is_missing(cell):
        return []
    if type(cell) is not str or not re.search("[][,;|#]", cell) or rules.is_level(cell):
        return [cell]
    if "\n" in cell and not cell.startswith("["):  # a text, whose tables or code may hold numbers
        return [cell]
    if cell.startswith("[") and not re.search('[,;|#"]', cell):  # as numpy prints an array
        cell = "|".join(re.findall(r"'[^']*'|[^][\s]+", cell))
    return [None if vote in ("None", "null") and not rules.is_level(vote) else vote for vote in split_set(cell)]


def _share_with_repeats(cells: list[list[Any]]) -> float:
    """Votes repeat within a cell, and the members of a set of labels do not."""
    return sum(len(set(map(str, members))) < len(members) for members in cells) / len(cells)


def _are_votes(column: ColumnProfile, cells: list[list[Any]], rules: FileRules) -> bool:
    members = [member for members in cells for member in members if not rules.looks_missing(member)]
    if is_key_name(column.name.removesuffix("s")):
        return False
    if rules.knows_ratings:
        return 2 * sum(map(rules.is_rating, members)) > len(members)
    texts = set(map(str, members))
    are_labels = all(len(text) < 60 for text in texts) and not has_role(column.name, "text")
    return are_labels and _share_with_repeats(cells) > 0.3 and len(texts) < min(len(members) / 2, 100)


def _spread(column: Coded, rules: FileRules) -> tuple[Coded, Ints]:
    """Return all the listed members in order, and how many each row has."""
    lists = [_members(cell, rules) for cell in column.values]
    sizes = np.array(list(map(len, lists)), np.intp)
    lengths = sizes[column.codes]
    check_cells(int(lengths.sum()))
    members = encode(flattened(lists))
    codes = members.codes[ranges(starts_of(sizes)[column.codes], lengths)]
    return Coded(codes, members.values, any(type(cell) is str for cell in column.values)).trimmed(), lengths


def read(frame: Frame, plan: Plan, rules: FileRules) -> Source:
    columns = plan.columns
    frame = frame if columns["subject"] else with_row_names(frame)

    def source(name: str) -> Source:
        votes, lengths = _spread(frame.columns[name], rules)
        made = {name: votes}
        if rater := columns.get("rater"):
            made[rater], n_raters = _spread(frame.columns[rater], replace(rules, levels=None))
            for row in (lengths != n_raters).nonzero()[0][:1].tolist():
                fault = (
                    f"it lists {counted(lengths[row], 'vote')}, and {show(rater)} {counted(n_raters[row], 'rater')}."
                )
                raise frame.bad_cell(row, name, fault, "wrong_shape")
        long = frame.take(np.arange(len(frame)).repeat(lengths)).with_columns(made)
        roles = columns | {"subject": columns["subject"] or [ROW], "label": [name]}
        return long_source(long, replace(plan, columns=roles), rules, "")

    first = source(columns["label"][0])

    def build(name: str) -> Question:
        return (first if name in first.questions else source(name)).questions[name]()

    who = f"{show(columns['rater'])} lists who gave them" if "rater" in columns else "it is not known who gave which"
    summary = f"A row per subject, {subject_clause(columns['subject'])}. "
    summary += f"Its votes are listed in {show_some(columns['label'])}, and {who}."
    questions: dict[str, Callable[[], Question]] = {name: partial(build, name) for name in columns["label"]}
    return replace(first, n_subjects=len(frame), questions=questions, summary=summary)


VOTES = Layout("votes", OF_SUBJECTS | {"label", "rater"}, propose, read)
