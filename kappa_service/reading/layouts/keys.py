"""Scores the columns that may name the subject and the rater, on one scale for every layout.

Under the right keys, no rater comes twice to a subject, subjects have several raters, and a subject's labels are more
alike than chance. Headings add to that, and settle nothing by themselves.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kappa_service.arrays import Ints
from kappa_service.lazy import once
from kappa_service.problems import show
from kappa_service.reading.frame import as_text, combined, count_distinct, is_filled, match_name
from kappa_service.reading.headings import (
    has_role,
    is_about_ratings,
    is_attribute_name,
    is_id_name,
    is_key_name,
    is_numbered_label,
    is_rater_id_name,
    is_rater_name,
    is_reference_name,
    words,
)
from kappa_service.reading.layouts.plan import Branch, Fork, joined
from kappa_service.reading.layouts.profile import FEW_VALUES, ColumnProfile, Profile, likeness, names_of
from kappa_service.reading.long import KEEP_LAST, ORDER
from kappa_service.study.coded import Coded

CLEAR_LEAD = 0.5  # by which one pair of keys must outscore another to be taken unasked
SURE = 0.6  # the points for a heading that names a rater and nothing else
_MOST_CANDIDATES = 8
_MOST_SECOND_KEYS = 3
_MOST_QUESTIONS = 100  # or rounds, that a column is offered as
_ROWS_SCORED = 2000


@dataclass(frozen=True)
class KeyScore:
    subject: list[ColumnProfile]
    second: list[ColumnProfile]  # what else is needed to tell a rater's rows for one subject apart
    rater: ColumnProfile | None
    distinct: float  # the share of rows that repeat no rater on a subject
    shared: float  # the share of rows whose subject has another rater too
    alike: float  # the likeness of a subject's labels
    score: float  # about 0 for perfect keys of unrelated labels under headings that say nothing


@once
def key_candidates(profile: Profile) -> list[ColumnProfile]:
    """List the columns that may be keys. Numbers that could be ratings need a heading or a design's pattern too."""
    levels, ends = profile.rules.levels, profile.at_either_end
    # Raters' texts recur where they agree, as an id does. Beside a real id, a column headed `text` is no key.
    texts_are_rated = profile.rules.needs_text and any(is_id_name(name) for name in profile.columns)

    def may_be_key(column: ColumnProfile) -> bool:
        name = column.name
        is_shown = column.holds_texts and 2 * column.n_values < column.n_rows  # unlike a remark, it recurs
        is_rated = has_role(name, "label") or is_numbered_label(name) or is_reference_name(name)
        is_rated |= texts_are_rated and has_role(name, "wording")
        if column.n_values < 2 or is_rated or (is_about_ratings(name) and not (is_shown and all(column.cells.values))):
            return False
        could_be_ratings = column.share_of_ratings > 0.8 if levels else column.n_values <= FEW_VALUES
        could_be_ratings |= column.may_list and len(column.vocabulary) < column.n_values
        if not (could_be_ratings and column.may_be_ids) or is_key_name(name):
            return column.may_be_ids
        alike = [other for other in ends if other is not column and (other.n_values <= FEW_VALUES or other.may_list)]
        alike = [other for other in alike if 2 * len(other.vocabulary & column.vocabulary) > len(column.vocabulary)]
        if not column.holds_numbers:
            return not alike
        is_named = is_id_name(name) or any(has_role(name, role) for role in ("rater", "round", "question"))
        follows = (likeness(column.sample, other.sample) > 0.3 for other in alike[:5])
        return (is_named or column.is_patterned) and not any(follows)

    return list(filter(may_be_key, ends))


def _may_be_subjects(column: ColumnProfile, profile: Profile) -> bool:
    """Without levels, a few words under an unknown heading may be labels, unless they are laid out by design."""
    is_designed = column.is_patterned or not np.ptp(np.bincount(column.cells.codes))
    return bool(
        profile.rules.knows_ratings or column.n_values > FEW_VALUES or subject_points(column) > 0 or is_designed
    )


def subject_points(column: ColumnProfile) -> float:
    name = column.name
    if rater_points(column) >= SURE:
        return -1
    if is_criterion(column) or has_role(name, "condition") or has_role(name, "round"):
        return -0.2
    if is_id_name(name) and "name" not in words(name)[:1]:
        return 0.3
    if column.holds_texts or has_role(name, "wording"):
        return 0.2
    return -0.5 if column.holds_dates or (column.holds_numbers and is_attribute_name(name)) else 0


def rater_points(column: ColumnProfile) -> float:
    name = column.name
    if column.holds_texts and not has_role(name, "rater") and column.share(lambda cell: len(str(cell)) > 30) > 0.5:
        return -1
    if has_role(name, "rater") or is_rater_id_name(name):
        return 0.3 if has_role(name, "condition") else SURE  # a `model` may be the judge, or what is judged
    if is_rater_name(name) or has_role(name, "respondent") or words(name)[-1:] == ["name"]:
        return 0.3
    is_other = any(has_role(name, role) for role in ("subject", "condition", "round", "question", "cluster"))
    return -0.3 if is_other or is_attribute_name(name) or column.holds_dates else 0


def is_criterion(column: ColumnProfile) -> bool:
    """Tell whether it is headed like the question of a row. `question_id`, or many questions, name subjects."""
    are_few = column.n_values <= FEW_VALUES and not is_key_name(column.name)
    return has_role(column.name, "question") and (are_few or not has_role(column.name, "subject"))


def ranked_keys(
    profile: Profile, candidates: list[ColumnProfile], raters: Sequence[ColumnProfile | None]
) -> list[KeyScore]:
    """Score each of `candidates`, or the caller's subject, with each of `raters`, and list the best first.

    A rater of None stands for rows that do not say who rated.
    """
    likeliest = [column for column in candidates if _may_be_subjects(column, profile)]
    likeliest = sorted(likeliest, key=lambda column: (-subject_points(column), -column.n_values))[:_MOST_CANDIDATES]
    subjects = [profile.of_role("subject")] if profile.given.get("subject") else [[column] for column in likeliest]
    scores = []
    for subject in subjects:
        rows = rows_of_some_subjects(subject[0])
        for rater in (rater for rater in raters if rater not in subject):
            others = [column for column in candidates if column not in subject and column is not rater]
            scores.append(_scored(profile, subject, rater, others, rows))
    return sorted(scores, key=lambda keys: -keys.score)


def rows_of_some_subjects(subject: ColumnProfile) -> Ints:
    """Pick every row of a random share of the subjects, since single rows would not show which subjects recur."""
    is_picked, codes = is_filled(subject.cells), subject.cells.codes
    is_picked |= not is_picked.any()  # blank ids are refused later, with their rows
    if (n_rows := np.count_nonzero(is_picked)) > _ROWS_SCORED:
        draws = np.random.default_rng(0).random(subject.n_values)
        is_picked &= (draws <= max(_ROWS_SCORED / n_rows, np.partition(draws, 2 % len(draws))[:3].max()))[codes]
    return np.flatnonzero(is_picked)[: 5 * _ROWS_SCORED]


def _scored(
    profile: Profile, subject: list[ColumnProfile], rater: ColumnProfile | None, others: list[ColumnProfile], rows: Ints
) -> KeyScore:
    fields = subject + profile.of_role("question", "round")
    second = second_keys(fields, rater, others, rows)
    key = key_of(fields + second, rows)
    distinct, shared = _overlap(key, rater, rows)
    labels = profile.of_role("label") or [c for c in profile.free if c not in fields + second and c is not rater]
    labels = [column for column in labels[:60] if has_role(column.name, "label")] or profile.rating_columns(labels[:60])
    # Perfect likeness marks a fact about the subject, or its known answer.
    alike = max((a for column in labels[:4] if (a := likeness_within(column, key, rows)) < 0.999), default=0)
    score = alike + 1.5 * (distinct - 1) + shared - 1 - 0.15 * len(second)
    score += subject_points(subject[0]) + float(is_filled(subject[0].cells).mean() - 1) / 2
    if rater:
        score += rater_points(rater) + 0.15 * (subject[0].n_values > rater.n_values)
    return KeyScore(subject, second, rater, distinct, shared, alike, score)


def key_of(columns: Sequence[ColumnProfile], rows: Ints | None = None) -> Coded:
    """Code the combinations of these columns' values, in all the rows or in some."""
    return combined(*(c.cells if rows is None else Coded(c.cells.codes[rows], c.cells.values) for c in columns))


def _overlap(key: Coded, rater: ColumnProfile | None, rows: Ints) -> tuple[float, float]:
    """Return the shares `distinct` and `shared`."""
    visits = combined(key, Coded(rater.cells.codes[rows], rater.cells.values)).values if rater else slice(None)
    n_raters = np.bincount(key.codes[visits])
    return float(n_raters.sum() / len(rows)), float((n_raters[key.codes] > 1).mean())


def likeness_within(column: ColumnProfile, key: Coded, rows: Ints) -> float:
    """Measure the likeness of a column's cells between rows that have the same key."""
    order = key.codes.argsort(kind="stable")[:_ROWS_SCORED]
    cells, are_pairs = column.at(rows[order]), np.diff(key.codes[order]) == 0
    return likeness(cells[:-1][are_pairs], cells[1:][are_pairs])


def second_keys(
    fields: list[ColumnProfile], rater: ColumnProfile | None, others: list[ColumnProfile], rows: Ints
) -> list[ColumnProfile]:
    """Find the fewest columns that tell apart most repeats of a rater, and cost no more shared rows than they gain."""
    distinct, shared = before = _overlap(key_of(fields, rows), rater, rows)
    keys: list[ColumnProfile] = []
    while distinct < 1 and len(keys) < _MOST_SECOND_KEYS:
        trials = {c: _overlap(key_of([*fields, *keys, c], rows), rater, rows) for c in others if c not in keys}
        gains = [
            c for c, (d, s) in trials.items() if d - distinct > 0.05 * (1 - distinct) and d + s > sum(before) - 0.02
        ]
        if not gains:
            break
        keys.append(max(gains, key=lambda column: (round(sum(trials[column]), 2), -column.n_values)))
        distinct, shared = trials[keys[-1]]
    return keys if 1 - distinct < 0.3 * (1 - before[0]) and (shared or (rater and rater.n_values == 1)) else []


def different_keys(ranked: list[KeyScore]) -> Iterator[KeyScore]:
    """Yield the best scores, each with the finest subject that nests in its own, and none that says the same again.

    An id and its text are one key, and a patient's lesions are subjects where the patient is not.
    """
    left = ranked[: 2 * _MOST_CANDIDATES]
    while left:
        best, *rest = left
        left = []
        for other in rest:
            if other.score < ranked[0].score - 4 * CLEAR_LEAD:
                continue
            n_own, n_other, n_both = _sizes(best.subject + best.second, other.subject + other.second)
            raters = [keys.rater.cells for keys in (best, other) if keys.rater]
            is_one_rater = best.rater is other.rater or count_distinct(*raters) == min(len(r.values) for r in raters)
            if not is_one_rater or n_both > 1.1 * max(n_own, n_other):
                left.append(other)
            elif n_other > 1.2 * n_own and other.shared >= 0.8 * best.shared and not other.second:
                best = replace(other, rater=best.rater, score=best.score)
        yield best


def _sizes(first: list[ColumnProfile], second: list[ColumnProfile]) -> list[int]:
    return [count_distinct(*(column.cells for column in columns)) for columns in (first, second, first + second)]


def conditions(
    fields: list[ColumnProfile], rater: ColumnProfile | None, others: list[ColumnProfile]
) -> list[ColumnProfile]:
    """Find a column that cuts subjects into sets of one size, or into sets under a heading such as `system`.

    In a crowd, no rater need see both outputs for one prompt, so there is no repeat to give such a column away.
    """
    rows = rows_of_some_subjects(fields[0])
    n_subjects = len(key_of(fields, rows).values)
    for column in others:
        n_sets_by_size = np.bincount(np.bincount(key_of([*fields, column], rows).codes))
        n_sets = n_sets_by_size.sum()
        is_of_the_rater = rater and len(key_of([rater, column], rows).values) == len(key_of([rater], rows).values)
        is_even = n_sets_by_size[2:].max(initial=0) > 0.9 * n_sets and not is_of_the_rater
        is_named = has_role(column.name, "condition") or is_criterion(column) or subject_points(column) == 0.2
        if n_sets > 1.2 * n_subjects and (is_even or (is_named and n_sets_by_size[1] < n_sets / 2)):
            return [column]
    return []


def second_key_fork(
    profile: Profile, subject: list[str], second: list[ColumnProfile], is_subject: bool = False
) -> Fork:
    """Say what the second keys are: the question, the round, or the rest of the subject's id.

    `is_subject` tells that other signs settle it for the last of these.
    """
    rules, roles = profile.rules, dict[str, Any](subject=subject)
    for column in second:
        is_asked_for = rules.question and match_name(rules.question, list(map(as_text, column.cells.values[:200])))
        if (is_criterion(column) or is_asked_for) and "question" not in roles | profile.given:
            roles["question"] = column.name
    names = [name for name in names_of(second) if name not in roles.values()]
    if not names or rules.duplicates in ("first", "last") or profile.given.get("round") == ORDER:
        return Fork([Branch("", roles)])
    branches = [Branch(f"a subject is {joined(subject + names)}", roles | {"subject": subject + names})]
    for name in reversed(names):
        rest = {"subject": [*subject, *(other for other in names if other != name)]}
        for role, label in (("question", "says which question a row answers"), ("round", "is the round")):
            if role not in roles | profile.given and profile.columns[name].n_values <= _MOST_QUESTIONS:
                is_hinted = has_role(name, role) or (role == "question" and has_role(name, "field"))
                branch = Branch(f"{show(name)} {label}", roles | rest | {role: name})
                branches.insert(0 if is_hinted else len(branches), branch)
    branches.append(Branch(KEEP_LAST.lower(), roles, {"duplicates": "last"}))
    if is_subject and branches[0].columns["subject"] == subject + names:
        return Fork(branches[:1])
    return Fork(branches, f"Rows repeat {joined(subject)}, and {joined(names)} tells them apart.")
