"""A row per rater and a column per subject, as a form's export has."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from kappa_service.problems import show, show_some
from kappa_service.reading.frame import Frame, is_filled
from kappa_service.reading.header import JOIN
from kappa_service.reading.headings import (
    has_role,
    is_about_ratings,
    is_id_name,
    is_numbered_rater,
    is_rater_name,
    is_subject_heading,
)
from kappa_service.reading.layouts.crossed import questions_by_subject
from kappa_service.reading.layouts.keys import key_candidates, rater_points
from kappa_service.reading.layouts.long import long_source
from kappa_service.reading.layouts.plan import Branch, Fork, Layout, Plan, Proposal, Standing, left_out
from kappa_service.reading.layouts.profile import ColumnProfile, Profile, names_of
from kappa_service.reading.layouts.rows import LABEL, ORIGIN, ROW, gathered, with_row_names
from kappa_service.reading.source import ONLY_QUESTION, FileRules, Source
from kappa_service.study.coded import encode

_SUBJECT, _QUESTION = " subject", " question"
_SELDOM_RATERS = 8  # this many columns of ratings, and fewer rows, may well be subjects


def propose(profile: Profile) -> Iterator[Proposal]:
    given, rules = profile.given, profile.rules
    named = profile.of_role("subjects", "questions")
    rated = named or profile.rating_columns(profile.free)
    subjects = named or _subject_columns(rated)
    if (len(subjects) < 2 and not named) or ("questions" in given and not rules.format):
        return
    is_pinned = rules.format and named
    candidates = profile.of_role("rater") or ([] if is_pinned else key_candidates(profile))
    usable = [c for c in candidates if c not in subjects[:60] and not c.holds_dates and _answers_once(c, subjects)]
    who = max(usable, key=rater_points, default=None)
    headings, row_names = names_of(subjects), [str(name) for name, _ in who.examples] if who else []
    is_told = rules.format or "subjects" in given or ("rater" in given and who)
    if not is_told and ("rater" in given or _are_most(is_numbered_rater, headings) or rules.named_raters & {*headings}):
        return
    rows_are_raters = bool(who and is_rater_name(who.name) and rater_points(who) > 0) or _are_most(
        is_numbered_rater, row_names
    )
    columns_are_subjects = _are_most(is_subject_heading, headings)
    rows_are_subjects = bool(who and is_id_name(who.name) and not has_role(who.name, "person"))
    is_flat = len(subjects) >= max(_SELDOM_RATERS, len(profile) + 1) and JOIN not in headings[0]
    is_form = len(subjects) > 4 and any(column.holds_dates for column in profile.free[:3])
    # An object of objects has no way up of its own, and subjects' ids mostly have digits in them.
    is_turned = profile.may_be_turned and _are_most(_has_digits, headings) and not _are_most(_has_digits, row_names)
    if is_told or (rows_are_raters and columns_are_subjects and len(subjects) > 2):
        standing = Standing.SHOWN
    elif rows_are_raters or columns_are_subjects or is_turned or ((is_flat or is_form) and not rows_are_subjects):
        standing = Standing.LIKELY
    else:
        return
    roles = {"rater": who.name} if who else {}
    label = f"a row is a rater's{f', named by {show(who.name)}' if who else ''}"
    lost = left_out(names_of(set(rated).difference(subjects)), "it is not headed like the subjects")
    branches = [Branch(f"{label}, and a column a subject", roles | ({} if named else {"subjects": headings}), {}, lost)]
    if not named and (questions := questions_by_subject(headings)):
        label += f", and each subject has a column for {show_some(list(questions), 4)}"
        branches.insert(0, Branch(label, roles | {"questions": questions}, {}, lost))
    yield Proposal("raters-in-rows", standing, [Fork(branches)], 2)


def _subject_columns(rated: list[ColumnProfile]) -> list[ColumnProfile]:
    """Leave out a form's own numbers, such as `Finished`, where most headings are numbered or are questions."""
    alike = [column for column in rated if _has_digits(column.name) or is_subject_heading(column.name)]
    return alike if 2 * len(alike) > len(rated) else [c for c in rated if not is_about_ratings(c.name)]


def _answers_once(who: ColumnProfile, subjects: list[ColumnProfile]) -> bool:
    """Tell whether a name seldom answers one subject twice. It may still have a row for each sitting."""
    answers = (who.cells.codes[is_filled(column.cells)] for column in subjects[:5])
    return who.is_unique or sum(int(np.count_nonzero(np.bincount(names))) - 0.7 * len(names) for names in answers) > 0


def _are_most(holds: Callable[[str], bool], names: list[str]) -> bool:
    return 2 * sum(map(holds, names[:100])) > len(names[:100])


def _has_digits(name: str) -> bool:
    return any(map(str.isdecimal, name))


def read(frame: Frame, plan: Plan, rules: FileRules) -> Source:
    columns = plan.columns
    frame = frame if "rater" in columns else with_row_names(frame)
    sets = columns.get("questions") or {ONLY_QUESTION: {name: name for name in columns["subjects"]}}
    cells = [(name, subject, question) for question, own in sets.items() for subject, name in own.items()]
    names, subjects, questions = zip(*cells, strict=True)
    long = gathered(frame, names, {_SUBJECT: encode(subjects), _QUESTION: encode(questions)}, rules)
    long = long.with_columns({ONLY_QUESTION: long.columns[LABEL]})
    roles = {"rater": ROW} | columns | {"subject": [_SUBJECT], "label": [ONLY_QUESTION], "question": _QUESTION}
    who = show(columns["rater"]) if "rater" in columns else "its row"
    summary = (
        f"A row per rater, named by {who}. The subjects are the columns {show_some(list(dict.fromkeys(subjects)), 3)}."
    )
    return long_source(long, replace(plan, columns=roles), rules, summary, ORIGIN)


RATERS_IN_ROWS = Layout(
    "raters-in-rows", frozenset({"rater", "subjects", "questions", "round", "ignore"}), propose, read
)
