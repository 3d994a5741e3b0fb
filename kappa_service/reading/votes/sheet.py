"""A sheet or JSON records with a row for each vote: two systems and a winner, or a ranking."""

from dataclasses import replace
from functools import partial

from kappa_service.problems import Choice, Problem, Refusal, counted, show, show_some
from kappa_service.reading.choices import ask
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import FILE, Frame, as_text, constant, count_distinct, is_filled, match_name
from kappa_service.reading.headings import has_role, is_about_ratings, is_attribute_name, is_id_name, is_rater_id_name
from kappa_service.reading.inputs import Inputs, Reader
from kappa_service.reading.layouts.stack import stacked_tables
from kappa_service.reading.long import Keys, raters_in
from kappa_service.reading.paths import with_path_columns
from kappa_service.reading.region_files.request_file import around_records
from kappa_service.reading.selection import without_skipped_rows
from kappa_service.reading.source import ONLY_QUESTION, Hints, Question, Source
from kappa_service.reading.votes.columns import KEYS, VoteColumns, subject_columns
from kappa_service.reading.votes.sides import paired_headings
from kappa_service.study.coded import Coded

_WINNERS = ("winner", "choice", "preference", "preferred", "better", "vote", "verdict", "label", "result", "outcome")
_RANKINGS = ("ranking", "rank", "ranks", "order")
_HOW_TO_NAME = "Name them in `columns`: `first`, `second` and `choice`; or `ranking`."


class _Sheet:
    """Finds each column's role, under the caller's options."""

    def __init__(self, frame: Frame, hints: Hints) -> None:
        ignored = [frame.find(name, "/columns/ignore") for name in hints.columns.get("ignore", ())]
        self.frame, self.hints = frame, hints
        self.names = [name for name in frame.columns if name not in ignored]
        self.columns = VoteColumns(frame, self.names, frame.columns.__getitem__, hints)
        raters = [name for name in self.names if has_role(name, "rater") or is_rater_id_name(name)]
        raters = [name for name in raters if not match_name(name, ["model"]) and not self._holds_winners(name)]
        self.rater = next(iter(self.columns.named("rater") or raters), None)
        self.subject = self.columns.named("subject") if "subject" in hints.columns else subject_columns(self.names)
        self.rankings = self.columns.named("ranking") or list(filter(self._holds_rankings, self.names))
        self.winners = [name for key in ("choice", "winner", "label", "raters") for name in self.columns.named(key)]
        self.winners = self.winners or self._likely_winners()

    def _holds_winners(self, name: str) -> bool:
        """Raters' ids may be 1 and 2, or A and B, but a column of them has no tie."""
        cells = self.frame.columns[name]
        return "tie" in self.columns.readings(cells)[0].values and self.columns.holds_winners(cells)

    def _holds_rankings(self, name: str) -> bool:
        cells = self.frame.columns[name].values[:20] if match_name(name, _RANKINGS) else []
        return any(type(cell) is list or ">" in as_text(cell) or as_text(cell).startswith("[") for cell in cells)

    def _likely_winners(self) -> list[str]:
        """Take a column that is headed as a winner is; or else each one whose cells name sides."""
        columns = self.columns
        headed = [name for heading in _WINNERS[:2] if (name := match_name(heading, self.names))]
        if headed and (self.rater or not columns.holds_winners(self.frame.columns[headed[0]])):
            return headed[:1]
        taken = {self.rater, *self.subject, *self.rankings, *self.hints.fields, *(columns.lengths or ())}
        taken |= {name for pair in paired_headings(self.names, "systems") for name in pair}
        others = [name for name in self.names if name not in taken and not is_id_name(name)]
        others = [name for name in others if not (is_about_ratings(name) or is_attribute_name(name))]
        fitting = [name for name in others if columns.holds_winners(self.frame.columns[name])]
        # Numbers such as 1 and 2 may be anything, so beside a column that is surely of votes they do not count.
        sure = [name for name in fitting if match_name(name, _WINNERS) or not columns.are_numbers([name])]
        return sure or fitting

    def subject_ids(self) -> Coded:
        return self.columns.subject_ids(self.subject)

    def raters(self) -> Coded | None:
        """Return each row's rater, or None where each has a column. A file that names none is one rater's."""
        if self.rater:
            return self.frame.columns[self.rater].mapped(lambda cell: cell[0] if cell and type(cell) is list else cell)
        return self.frame.files if len(self.winners) < 2 else None


def _sheet(inputs: Inputs) -> _Sheet:
    hints = inputs.hints
    frame, paths = stacked_tables(inputs.required_tables(), hints)
    frame = with_path_columns(frame, paths, hints.columns | {"where": list(hints.where)})
    frame = without_skipped_rows(frame, hints)
    if not len(frame):
        raise bad_file("The file has a header, but no rows.")
    if {"subject", "rater"} <= frame.columns.keys():  # A request's records name their own groups and clusters.
        own = {"group": ["group"], "cluster": "cluster"}
        hints = replace(hints, columns={key: own[key] for key in own if key in frame.columns} | hints.columns)
    return _Sheet(frame, hints)


def _recognises(inputs: Inputs) -> bool:
    """Tell whether a file holds votes that must not, or that the caller did not mean to, be read as labels."""
    tables, hints = inputs.tables, inputs.hints
    if not tables or hints.needs_votes or not hints.columns.keys().isdisjoint(KEYS):
        return bool(tables)
    names = tables[0].names
    if not (paired_headings(names, "systems") or paired_headings(names, "answers") or match_name("ranking", names)):
        return False
    sheet = _sheet(inputs)
    columns, may_send = sheet.columns, hints.takes_votes and not hints.knows_ratings
    if sheet.rankings:
        return may_send
    if not any(columns.holds_winners(sheet.frame.columns[name]) for name in sheet.winners):
        return False
    # Numbers under "left" and "right" may well be measurements.
    is_sure = not (columns.systems and columns.are_numbers(columns.systems)) or match_name(
        sheet.winners[0], _WINNERS[:5]
    )
    return bool(is_sure and ((may_send and columns.systems) or columns.sides_change(sheet.subject_ids())))


def _read(inputs: Inputs) -> Source:
    sheet = _sheet(inputs)
    frame, columns, hints = sheet.frame, sheet.columns, sheet.hints
    if not (sheet.rankings or (sheet.winners and (columns.systems or columns.answers or hints.columns))):
        message = f"No columns were found with two systems and a winner, or with a ranking. {_HOW_TO_NAME}"
        raise Refusal([Problem("/file", "no_ratings", message)])
    raters = sheet.raters()
    if not (sheet.subject or "subject" in hints.columns) and raters and len(raters.values) > 1:
        raise _ask_for_subject(sheet)
    cluster = columns.named("cluster") or sheet.subject[:-1] * bool(match_name("turn", sheet.subject[1:]))
    keys = Keys(tuple(sheet.subject), sheet.rater, next(iter(cluster), None))
    implied = around_records(inputs)[0]

    def question(winners: list[str], rankings: list[str]) -> Question:
        only_rater = None if len(winners) > 1 else constant(inputs.tables[0].name, len(frame))
        choices, ranks = ({name: frame.columns[name] for name in names} for names in (winners, rankings))
        return replace(columns.question(keys, raters or only_rater, choices, ranks), implied=implied)

    questions = {ONLY_QUESTION: partial(question, sheet.winners, sheet.rankings[:1])}
    if raters and len(sheet.winners) > 1:
        questions = {name: partial(question, [name], []) for name in sheet.winners}
    roles = dict.fromkeys(sheet.subject, "subject") | dict.fromkeys(sheet.rankings[:1], "ranking")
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
        len(sheet.subject_ids().values),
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


def _summary(sheet: _Sheet) -> str:
    sentences = [f"{counted(len(sheet.frame), 'row')} of preferences"]
    sentences += [f"The ranking is in {show(name)}" for name in sheet.rankings[:1]]
    if sheet.winners:
        sentences += [f"The winner is in {show_some(sheet.winners)}", sheet.columns.about_sides()]
    subject = f"named by {show_some(sheet.subject)}" if sheet.subject else "a row"
    rater = f"named by {show(sheet.rater)}" if sheet.rater else "a column" if len(sheet.winners) > 1 else "a file"
    return ". ".join([*sentences, f"A subject is {subject}, and a rater is {rater}."])


_COLUMNS = ("subject", "rater", "raters", "label", "ignore", "group", "cluster", *KEYS)
READER = Reader(
    "preferences", _recognises, _read, frozenset({"where", "skip_rows", *(f"columns.{key}" for key in _COLUMNS)})
)
