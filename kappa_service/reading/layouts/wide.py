"""A row per subject, and a column per rater."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from kappa_service.problems import pointer_to, refusal, show, show_some
from kappa_service.reading.cells import as_labels
from kappa_service.reading.frame import Frame, count_distinct, side_by_side
from kappa_service.reading.headings import has_role, is_id_name
from kappa_service.reading.layouts.crossed import crossed_roles, other_readings
from kappa_service.reading.layouts.plan import Plan, left_out, subject_clause
from kappa_service.reading.layouts.rater_columns import check_raters, rating_columns, set_aside
from kappa_service.reading.layouts.reshaping import (
    LABEL,
    ORIGIN,
    RATER,
    ROUND,
    ROW,
    by_question,
    gathered,
    special_raters,
)
from kappa_service.reading.layouts.rows import (
    by_rows,
    counts_patterns,
    frequencies,
    n_filled,
    row_names,
    row_roles,
    unique_id,
)
from kappa_service.reading.layouts.second_key import in_wide_sheet
from kappa_service.reading.layouts.survey import Column, Survey, finest, names_in, names_of
from kappa_service.reading.long import Keys, question_of
from kappa_service.reading.selection import kept
from kappa_service.reading.source import ONLY_QUESTION, Hints, Question, Source, Spot
from kappa_service.schemas.bulk import Grid
from kappa_service.study.coded import encode

_RATED = ("raters", "questions", "rounds")


def plan_wide(survey: Survey) -> Plan:
    given = survey.given
    if len(told := [key for key in _RATED if key in given]) > 1:
        raise refusal(f"/columns/{told[1]}", "invalid", f"Send either `columns.{told[0]}` or `columns.{told[1]}`.")
    subject = None if "subject" in given else unique_id(survey, survey.free)
    repeated = None if "subject" in given or (subject and not subject.is_row_number) else _repeated_id(survey)
    free = [column for column in survey.free if column not in (subject, repeated)]
    plan = Plan("wide", dict(given)) if told else _with_raters(survey, free)
    columns = plan.columns
    rated = names_in([columns.get(key, ()) for key in _RATED])
    has_id = bool(subject or given.get("subject"))
    columns |= row_roles(survey, _without_role(free, plan), rated, has_id, partial(n_filled, survey, rated), not told)
    if repeated and "frequency" not in columns:
        columns |= in_wide_sheet(survey, _without_role(free, plan), repeated, rated, bool(told))
    columns.setdefault("subject", [subject.name] if subject else [])
    return plan


def _without_role(free: list[Column], plan: Plan) -> list[Column]:
    roles = plan.roles
    return [column for column in free if column.name not in roles]


def _repeated_id(survey: Survey) -> Column | None:
    return finest(
        column
        for column in survey.free
        if column.name not in survey.hints.named_raters and not has_role(column.name, "rater")
        if (is_id_name(column.name) and column.may_be_key) or survey.leads_sets_of_rows(column)
        if 1 < column.n_values < len(survey) and not column.is_criterion
    )


def _with_raters(survey: Survey, free: list[Column]) -> Plan:
    given, hints = survey.given, survey.hints
    free = [c for c in free if not (c.holds_numbers and (has_role(c.name, "frequency") or has_role(c.name, "cluster")))]
    free = [column for column in free if column is not free[-1] or not counts_patterns(survey, column)]
    if hints.raters and survey.frame.has_header and not hints.named_raters.isdisjoint(survey.columns):
        return Plan("wide", given | {"raters": [name for name in survey.columns if name in hints.named_raters]})
    found = rating_columns(survey, free)
    raters, references, summaries = set_aside(survey, found)
    if roles := crossed_roles(survey, free, raters):
        paired = set(names_in(roles))
        lost = [column.name for column in raters if column.name not in paired]
        others = other_readings(roles["questions"], raters) if "questions" in roles else []
        return Plan("wide", given | roles, left_out(lost, "its heading does not pair a question with a rater"), others)
    if hints.raters and survey.frame.has_header:  # they are not columns, which the request's own check will say
        return Plan("wide", given | {"raters": names_of(found if len(found) > 1 else survey.columns.values())})
    if len(raters) != 1 or not ("gold" in given or "candidates" in given):
        check_raters(survey, raters, [column for column in free if column not in found])
    columns = given | {"raters": names_of(raters)}
    if len(references) == 1 and "gold" not in given and not hints.names_gold:
        columns["gold"] = references.pop().name
    fitting = [c.name for c in summaries + references if hints.levels and c.holds_ratings]
    return Plan("wide", columns, left_out(fitting, "by its heading, it is about the ratings and is no rater"))


def read_wide(frame: Frame, plan: Plan, hints: Hints) -> Source:
    columns = plan.columns
    special, implied = special_raters(columns, hints)
    aside = names_in([columns.get("gold", ()), columns.get("candidates", ())])
    names = [name for name in columns.get("raters", ()) if name not in aside]
    if "raters" in columns and not names:
        raise refusal("/columns/raters", "invalid", "Beside gold and the candidates, no rater is left.")
    is_renamed = not frame.has_header and hints.raters and len(hints.raters) == len(names) and hints.raters != names
    by_rater = dict(zip(hints.raters if is_renamed and hints.raters else names, names, strict=True))
    sets = columns.get("questions") or {ONLY_QUESTION: by_rater}

    def build(rounds: dict[str, dict[str, str]], rows: Frame) -> Question:
        rounds = {name: found | {name: name for name in special} for name, found in rounds.items()}
        question = _question(kept(rows, hints), rounds, columns, hints)
        return replace(question, implied=question.implied | implied)

    questions: dict[str, Callable[[], Question]] = {}
    for name, found in sets.items():
        questions |= by_question(frame, columns, name, partial(build, columns.get("rounds") or {"": found}))
    crossing = columns.get("questions") or columns.get("rounds") or sets
    raters = list(dict.fromkeys(rater for found in crossing.values() for rater in found))
    summary = f"A row per subject, {subject_clause(columns['subject'])}. The raters are {show_some(raters)}"
    if kind := next((key for key in ("questions", "rounds") if key in columns), None):
        summary += f", each with a column for the {kind} {show_some(list(crossing))}"
    summary += f", and {show(columns['question'])} says which question a row answers." if "question" in columns else "."
    subjects = [frame.columns[name] for name in columns["subject"]]
    n_subjects = (
        count_distinct(*subjects) if subjects and "frequency" not in columns else frequencies(frame, columns).sum()
    )
    return Source("wide", int(n_subjects), raters + special, questions, summary=summary)


def _question(frame: Frame, rounds: dict[str, dict[str, str]], columns: dict[str, Any], hints: Hints) -> Question:
    subjects = [frame.columns[name] for name in columns["subject"]]
    if len(rounds) > 1 or "round" in columns or (subjects and count_distinct(*subjects) < len(frame)):
        return _as_records(frame, rounds, columns, hints)
    (by_rater,) = rounds.values()
    names = list(by_rater.values())
    labels = as_labels(frame, names, side_by_side([frame.columns[name] for name in names]), hints)
    by_step = {pointer_to(rater)[1:]: name for rater, name in by_rater.items()}

    def locate(steps: list[str]) -> Spot:
        return frame.spot(steps[2], by_step[steps[1]])

    grid = Grid(labels, np.full(len(frame), len(names)), list(by_rater))
    counts = frequencies(frame, columns).repeat(len(names)) if "frequency" in columns else None
    return by_rows(Question({"ratings": grid}, labels, locate, counts), frame, columns, hints)


def _as_records(frame: Frame, rounds: dict[str, dict[str, str]], columns: dict[str, Any], hints: Hints) -> Question:
    """Where a rater may have read a subject more than once."""
    if "frequency" in columns:
        raise refusal("/columns/frequency", "invalid", "Frequencies do not go with rounds, or with ids that repeat.")
    if "round" in columns and not columns["subject"]:
        raise refusal("/columns/subject", "required", "Rounds need the subject's id. Name its column.")
    cells = [(name, rater, round_) for round_, by_rater in rounds.items() for rater, name in by_rater.items()]
    names, raters, round_names = zip(*cells, strict=True)
    frame = frame if columns["subject"] else frame.with_columns({ROW: row_names(frame)})
    long = gathered(frame, names, {RATER: encode(raters), ROUND: encode(round_names)})
    roles = columns | ({"round": ROUND} if len(rounds) > 1 else {})
    keys = Keys(tuple(columns["subject"]) or ROW, RATER, origin=ORIGIN)
    return question_of(long, keys, LABEL, replace(hints, columns=roles, where={}))
