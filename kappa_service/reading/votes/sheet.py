"""A sheet or JSON records with a row for each vote: two systems and a winner, or a ranking."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from kappa_service.lazy import lazy
from kappa_service.problems import Choice, Problem, Refusal, counted, show, show_some
from kappa_service.reading.choices import ask
from kappa_service.reading.containers.nesting import is_nested, lists_in
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import (
    FILE,
    Frame,
    as_text,
    cells_that,
    combined,
    constant,
    count_distinct,
    is_filled,
    match_name,
)
from kappa_service.reading.headings import has_role, is_about_ratings, is_attribute_name, is_id_name, is_rater_id_name
from kappa_service.reading.inputs import Inputs, Reader
from kappa_service.reading.layouts.stack import stacked_tables, unnested
from kappa_service.reading.long import Keys, raters_in
from kappa_service.reading.paths import with_path_columns
from kappa_service.reading.region_files.request_file import around_records
from kappa_service.reading.selection import without_skipped_rows
from kappa_service.reading.source import ONLY_QUESTION, FileRules, Question, Source
from kappa_service.reading.votes.columns import KEYS, VoteColumns, subject_columns
from kappa_service.reading.votes.sides import paired_headings
from kappa_service.schemas.file_options import Condition
from kappa_service.study.coded import Coded
from kappa_service.study.kinds.votes import CHOICES
from kappa_service.study.labels import as_number

_WINNERS = ("winner", "choice", "preference", "preferred", "better", "vote", "verdict", "label", "result", "outcome")
_RANKINGS = ("ranking", "rank", "ranks", "order")
_HOW_TO_NAME = "Name them in `columns`: `first`, `second` and `choice`; or `ranking`."


class _Sheet:
    """Finds each column's role, under the caller's options."""

    def __init__(self, frame: Frame, rules: FileRules) -> None:
        ignored = [frame.find(name, "/columns/ignore") for name in rules.columns.get("ignore", ())]
        self.frame, self.rules = frame, rules
        self.names = [name for name in frame.columns if name not in ignored]
        self.columns = VoteColumns(frame, self.names, frame.columns.__getitem__, rules)
        self.subject = self.columns.named("subject") if "subject" in rules.columns else subject_columns(self.names)
        self.rankings = self.columns.named("ranking") or list(filter(self._holds_rankings, self.names))

    @lazy
    def rater(self) -> str | None:
        raters = [name for name in self.names if has_role(name, "rater") or is_rater_id_name(name)]
        raters = [name for name in raters if not match_name(name, ["model"]) and not self._holds_winners(name)]
        return next(iter(self.columns.named("rater") or raters), None)

    @lazy
    def winners(self) -> list[str]:
        named = [name for key in ("choice", "winner", "label", "raters") for name in self.columns.named(key)]
        return named or self._likely_winners()

    def _holds_winners(self, name: str) -> bool:
        """Raters' ids may be 1 and 2, or A and B. But then they have no tie, and share their subjects."""
        cells = self.frame.columns[name]
        if not self.columns.holds_winners(cells):
            return False
        return "tie" in self.columns.readings(cells)[0].values or len(self.subject_ids.values) == len(cells)

    def _holds_rankings(self, name: str) -> bool:
        cells = self.frame.columns[name].values[:20] if match_name(name, _RANKINGS) else []
        return any(type(cell) is list or ">" in as_text(cell) or as_text(cell).startswith("[") for cell in cells)

    def _likely_winners(self) -> list[str]:
        """Take a column that is headed as a winner is; or else each one whose cells name sides."""
        columns = self.columns
        headed = [name for heading in _WINNERS[:2] if (name := match_name(heading, self.names))]
        if headed and (self.rater or not columns.holds_winners(self.frame.columns[headed[0]])):
            return headed[:1]
        taken = {self.rater, *self.subject, *self.rankings, *self.rules.fields, *(columns.lengths or ())}
        taken |= {name for pair in paired_headings(self.names, "systems") for name in pair}
        others = [name for name in self.names if name not in taken and not is_id_name(name)]
        others = [name for name in others if not (is_about_ratings(name) or is_attribute_name(name))]
        fitting = [name for name in others if columns.holds_winners(self.frame.columns[name])]
        # Numbers such as 1 and 2 may be anything, so beside a column that is surely of votes they do not count.
        sure = [name for name in fitting if match_name(name, _WINNERS) or not columns.are_numbers([name])]
        return sure or fitting

    @lazy
    def subject_ids(self) -> Coded:
        return self.columns.subject_ids(self.subject)

    def raters(self) -> Coded | None:
        """Return each row's rater, or None where each has a column. A file that names none is one rater's."""
        if self.rater:
            return self.frame.columns[self.rater].mapped(lambda cell: cell[0] if cell and type(cell) is list else cell)
        return self.frame.files if len(self.winners) < 2 else None


def _with_one_winner(frame: Frame) -> Frame:
    """Join the columns of 0 and 1 that Chatbot Arena's files may have, such as `winner_model_a`, into one."""
    names = [match_name(f"winner_{side}", frame.columns) for side in ("model_a", "tie", "model_b")]
    if None in names or match_name("winner", frame.columns):
        return frame
    is_marked = [cells_that(frame.columns[str(name)], lambda cell: as_number(cell) == 1) for name in names]
    codes = np.where(np.sum(is_marked, axis=0) == 1, np.argmax(is_marked, axis=0), 3)
    others = frame.only(name for name in frame.columns if name not in names)
    return others.with_columns({"winner": Coded(codes, [*CHOICES, "not one winner"]).trimmed()})


def _sheet(inputs: Inputs) -> _Sheet:
    rules = inputs.rules
    # Records that hold a list of votes are expanded. Those that are votes themselves keep their conversations whole.
    tables = [
        table if any(match_name(name, (*_WINNERS, *_RANKINGS)) for name in table.names) else unnested(table, rules)
        for table in inputs.required_tables()
    ]
    frame, paths = stacked_tables(tables, rules)
    frame = with_path_columns(frame, paths, rules.columns | {"where": list(rules.where)})
    frame = _with_one_winner(without_skipped_rows(frame, rules))
    if not len(frame):
        raise bad_file("The file has a header, but no rows.")
    if {"subject", "rater"} <= frame.columns.keys():  # A request's records name their own groups and clusters.
        own = {"group": ["group"], "cluster": "cluster"}
        rules = replace(rules, columns={key: own[key] for key in own if key in frame.columns} | rules.columns)
    return _Sheet(frame, rules)


def _recognises(inputs: Inputs) -> bool:
    """Tell whether a file holds votes that must not, or that the caller did not mean to, be read as labels."""
    tables, rules = inputs.tables, inputs.rules
    if not tables or rules.needs_votes or not rules.columns.keys().isdisjoint(KEYS):
        return bool(tables)
    lists = lists_in(tables[0].first) if is_nested(tables[0]) else {}
    names = [*tables[0].names, *(key for members in lists.values() for key in members[0])]
    if not (paired_headings(names, "systems") or paired_headings(names, "answers") or match_name("ranking", names)):
        return False
    sheet = _sheet(inputs)
    columns, may_send = sheet.columns, rules.takes_votes and not rules.knows_ratings
    if sheet.rankings:
        return may_send
    has_winner_heading = any(match_name(name, _WINNERS[:5]) for name in sheet.names)
    if not has_winner_heading and columns.systems and columns.are_numbers(columns.systems):
        return False  # Numbers under "left" and "right", or "x" and "y", may well be measurements.
    if not any(columns.holds_winners(sheet.frame.columns[name]) for name in sheet.winners):
        return False
    return bool((may_send and columns.systems) or columns.sides_change(sheet.subject_ids))


def _read(inputs: Inputs) -> Source:
    sheet = _sheet(inputs)
    frame, columns, rules = sheet.frame, sheet.columns, sheet.rules
    if not (sheet.rankings or (sheet.winners and (columns.systems or columns.answers or rules.columns))):
        message = f"No columns were found with two systems and a winner, or with a ranking. {_HOW_TO_NAME}"
        raise Refusal([Problem("/file", "no_ratings", message)])
    raters = sheet.raters()
    if not (sheet.subject or "subject" in rules.columns) and raters and len(raters.values) > 1:
        raise _ask_for_subject(sheet)
    if not rules.format:
        _ask_about_repeats(sheet, raters)
    cluster = columns.named("cluster") or sheet.subject[:-1] * bool(match_name("turn", sheet.subject[1:]))
    keys = Keys(tuple(sheet.subject), sheet.rater, next(iter(cluster), None))
    implied = around_records(inputs)[0]

    def question(winners: list[str], rankings: list[str], where: dict[str, Condition] | None = None) -> Question:
        only_rater = None if len(winners) > 1 else constant(inputs.tables[0].name, len(frame))
        choices, ranks = ({name: frame.columns[name] for name in names} for names in (winners, rankings))
        own = replace(columns, rules=replace(rules, where=rules.where | where)) if where else columns
        return replace(own.question(keys, raters or only_rater, choices, ranks), implied=implied)

    questions = {ONLY_QUESTION: partial(question, sheet.winners, sheet.rankings[:1])}
    if raters and len(sheet.winners) > 1:
        questions = {name: partial(question, [name], []) for name in sheet.winners}
    for name in columns.named("question"):
        of_one = partial(question, sheet.winners, sheet.rankings[:1])
        criteria = filter(None, map(as_text, frame.columns[name].values))
        questions = {criterion: partial(of_one, {name: Condition([criterion])}) for criterion in criteria}
    roles = (
        dict.fromkeys(columns.named("question"), "question")
        | dict.fromkeys(sheet.subject, "subject")
        | dict.fromkeys(sheet.rankings[:1], "ranking")
    )
    roles |= dict.fromkeys(sheet.winners, "label" if raters or len(sheet.winners) < 2 else "raters")
    roles |= zip(columns.systems or (), KEYS, strict=False)
    roles |= zip(columns.lengths or (), KEYS[-2:], strict=False)
    roles |= {
        name: role for name, role in ((sheet.rater, "rater"), (keys.cluster, "cluster")) if name and name not in roles
    }
    pinned = {role: name for name, role in roles.items() if role in (*KEYS, "rater")} | {"subject": sheet.subject}
    pinned |= {"label": sheet.winners} if sheet.winners else {}
    return Source(
        "preferences",
        len(sheet.subject_ids.values),
        raters_in(raters) if raters else [*(sheet.winners if len(sheet.winners) > 1 else [inputs.tables[0].name])],
        questions={},
        votes=dict(questions),
        summary=_summary(sheet),
        options={"columns": pinned},
        roles=roles,
        fields=[name for name in sheet.names if name not in roles or name in sheet.subject[1:]],
        cells_of=frame.columns.__getitem__,
    )


def _ask_for_subject(sheet: _Sheet) -> Refusal:
    taken = {sheet.rater, FILE, *sheet.winners, *sheet.rankings, *(sheet.columns.systems or ())}
    others = [name for name in sheet.names if name not in taken and is_filled(sheet.frame.columns[name]).all()]
    others = [name for name in others if 1 < count_distinct(sheet.frame.columns[name]) < len(sheet.frame)]
    choices = [Choice(f"The subject is {show(name)}", {"columns": {"subject": [name]}}) for name in others]
    choices.sort(key=lambda choice: not is_id_name(choice.options["columns"]["subject"][0]))
    message = "Which column names the prompt that the answers were given to? Name it in `columns.subject`."
    return ask(message, [*choices[:7], Choice("Each row has a prompt of its own", {"columns": {"subject": []}})])


def _ask_about_repeats(sheet: _Sheet, raters: Coded | None) -> None:
    """Where a rater's rows often repeat a comparison, a column that tells them apart may be a criterion or a rater."""
    frame, columns, rules = sheet.frame, sheet.columns, sheet.rules
    names = [*(columns.systems or columns.answers or ()), *columns.named("question"), *rules.where]
    others = [frame.columns[frame.find(name, "/where")] for name in names]
    key = combined(sheet.subject_ids, *others, *([raters] if raters else []))
    n_repeats = len(frame) - len(key.values)
    for name in sheet.names if n_repeats >= len(frame) / 10 else ():
        cells = frame.columns[name]
        is_read = name in (*sheet.winners, *sheet.rankings) or has_role(name, "round") or match_name(name, ["run"])
        if is_read or len(cells.values) > len(frame) / 2 or len(frame) - count_distinct(key, cells) > n_repeats / 10:
            continue
        meanings: dict[str, dict[str, Any]] = {
            "names the rater": {} if sheet.rater else {"rater": name},
            "names the question": {"question": name},
            "is part of the subject": {"subject": [*sheet.subject, name]},
            "only numbers repeated votes": {"ignore": [*rules.columns.get("ignore", ()), name]},
        }
        choices = [Choice(f"{show(name)} {words}", {"columns": roles}) for words, roles in meanings.items() if roles]
        raise ask(f"Many rows repeat a comparison, and differ in {show(name)}. What does it hold?", choices)


def _summary(sheet: _Sheet) -> str:
    sentences = [f"{counted(len(sheet.frame), 'row')} of preferences"]
    sentences += [f"The ranking is in {show(name)}" for name in sheet.rankings[:1]]
    if sheet.winners:
        sentences += [f"The winner is in {show_some(sheet.winners)}", sheet.columns.about_sides()]
    subject = f"named by {show_some(sheet.subject)}" if sheet.subject else "a row"
    rater = f"named by {show(sheet.rater)}" if sheet.rater else "a column" if len(sheet.winners) > 1 else "a file"
    return ". ".join([*sentences, f"A subject is {subject}, and a rater is {rater}."])


_COLUMNS = ("subject", "rater", "raters", "label", "question", "ignore", "group", "cluster", *KEYS)
READER = Reader(
    "preferences",
    _recognises,
    _read,
    frozenset({"where", "skip_rows", "expand", *(f"columns.{key}" for key in _COLUMNS)}),
)
