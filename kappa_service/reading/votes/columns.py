"""Which columns hold the systems, the winner and the subject; and the votes in them, as a request's `records`."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np

from kappa_service.arrays import Flags
from kappa_service.lazy import lazy
from kappa_service.problems import Choice, Refusal, counted, show, show_some
from kappa_service.reading.cells import as_floats, as_ids, joined_ids
from kappa_service.reading.choices import ask
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import (
    Frame,
    Spot,
    as_text,
    cells_that,
    combined,
    concatenated,
    constant,
    count_distinct,
    find_name,
    is_filled,
    match_name,
    side_by_side,
)
from kappa_service.reading.headings import plain_name
from kappa_service.reading.long import Keys, subjects_groups
from kappa_service.reading.selection import kept
from kappa_service.reading.source import FileRules, Question
from kappa_service.reading.tables import abridged
from kappa_service.reading.votes.sides import ColumnPair, paired_headings, sides_named
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded, encode
from kappa_service.study.kinds.votes import CHOICES
from kappa_service.study.labels import as_number
from kappa_service.study.spellings import spelling_key
from kappa_service.study.votes import VoteRecords

KEYS = ("first", "second", "choice", "winner", "ranking", "first_length", "second_length")
_SUBJECTS = "subject question prompt query instruction item task example sample document doc source input context"
_PARTS = "turn"
_FILE_NAME = re.compile(r"\S+\.\w{3,4}")


def subject_columns(names: Collection[str]) -> list[str]:
    """Find the prompt's column, preferring its id to its text. Each turn of a conversation is a subject of its own."""
    for wanted in _SUBJECTS.split():
        if matches := [name for name in names if plain_name(name) == wanted]:
            return [max(matches, key=len), *filter(None, [match_name(_PARTS, names)])]
    return []


@dataclass(frozen=True, eq=False)
class VoteColumns:
    """A table with a row for each vote or ranking, or for each comparison if its raters have a column each."""

    places: Frame  # with the columns that `where` and the groups need
    names: list[str]
    cells: Callable[[str], Coded]
    rules: FileRules
    has_whole_texts: bool = True

    def named(self, key: str) -> list[str]:
        """Return the columns that the caller gave a role."""
        given = self.rules.columns.get(key, [])
        return [find_name(name, self.names, f"/columns/{key}") for name in ([given] if type(given) is str else given)]

    def _named_pair(self, first: str, second: str) -> ColumnPair | None:
        if len(names := self.named(first) + self.named(second)) == 1:
            raise bad_file(f"Name both `columns.{first}` and `columns.{second}`.", "required")
        return ColumnPair(*names) if names else None

    @lazy
    def systems(self) -> ColumnPair | None:
        """The columns of the systems' names. Names are preferred to numbers, where a file has both."""
        pairs = [pair for pair in paired_headings(self.names, "systems") if self._are_opponents(pair)]
        return self._named_pair("first", "second") or min(pairs, key=self.are_numbers, default=None)

    @lazy
    def answers(self) -> ColumnPair | None:
        return next(iter(paired_headings(self.names, "answers")), None)

    @lazy
    def lengths(self) -> ColumnPair | None:
        return self._named_pair("first_length", "second_length") or next(
            filter(self.are_numbers, paired_headings(self.names, "lengths")), None
        )

    def _are_opponents(self, pair: ColumnPair) -> bool:
        """Two models' labels stand under such headings too, but those are often the same."""
        both = side_by_side(list(map(self.cells, pair))).without_repeats()
        is_same = (both.codes[::2] == both.codes[1::2])[is_filled(both)[::2]]
        return bool(is_same.sum() <= max(len(is_same) / 5, 1))

    def are_numbers(self, names: Sequence[str]) -> bool:
        return are_numbers(map(self.cells, names))

    def readings(self, cells: Coded) -> tuple[Coded, Coded]:
        """Read the cells as sides, and as the names of each row's systems. A cell that is neither stays as it is."""
        cells = cells.mapped(lambda cell: None if self.rules.is_missing(cell := self.rules.relabelled(cell)) else cell)
        sides = sides_named(cells.values, self.systems or self.answers)
        by_side = Coded(cells.codes, [side or cell for side, cell in zip(sides, cells.values, strict=True)])
        if not self.systems:
            return by_side, by_side
        names = side_by_side([cells, *map(self.cells, self.systems)]).mapped(lambda cell: spelling_key(as_text(cell)))
        own, first, second = names.codes.reshape(-1, 3).T
        is_named, k = is_filled(cells) & ((own == first) | (own == second)), len(cells.values)
        codes = np.where(is_named, k + (own != first), cells.codes)
        by_name = Coded(codes, [*by_side.values, "first", "second"])
        return Coded(np.where(_are_votes(by_side), cells.codes, codes), by_name.values), by_name

    def holds_winners(self, cells: Coded) -> bool:
        """Tell whether most of the filled cells name a side, a tie or one of their row's systems."""
        if not 0 < len(cells.values) <= 5000 or any(type(cell) in (list, dict) for cell in cells.values):
            return False
        votes = self.readings(cells)[0]
        is_binary = {as_text(cell) for cell in cells.values} - {""} == {"0", "1"}
        return is_binary or bool(2 * _are_votes(votes).sum() > is_filled(votes).sum())

    def subject_ids(self, names: Sequence[str]) -> Coded:
        return joined_ids(list(map(self.cells, names))) if names else _each_row(len(self.places))

    def about_sides(self) -> str:
        if pair := self.systems or self.answers:
            return f"{show(pair.first)} was shown first, and {show(pair.second)} second"
        return "No column names the systems, so each side is taken for one"

    def sides_change(self, subject: Coded) -> bool:
        """Tell whether two systems were shown in both orders on one subject."""
        if not (pair := self.systems or self.answers):
            return False
        both = side_by_side(list(map(self.cells, pair))).mapped(lambda cell: spelling_key(as_text(cell)))
        shown = both.codes.reshape(-1, 2)
        as_shown, in_any_order = (
            count_distinct(subject, *(replace(both, codes=codes) for codes in order.T))
            for order in (shown, np.sort(shown))
        )
        return as_shown > in_any_order

    def question(
        self, keys: Keys, raters: Coded | None, choices: dict[str, Coded], rankings: dict[str, Coded]
    ) -> Question:
        """Read the choices and rankings in some columns. Without `raters`, each column of choices is a rater's."""
        size, subject, notices = len(self.places), self.subject_ids(keys.subjects), list[Notice]()
        frame = kept(self.places.with_columns({" subject": subject, " row": _each_row(size)}), self.rules)
        group = subjects_groups(frame, keys, frame.columns[" subject"], self.rules, notices)
        answers = [
            *(self._choices(name, cells) for name, cells in choices.items()),
            *map(self._ranking, rankings.values()),
        ]
        rows = np.array(frame.columns[" row"].values)[frame.columns[" row"].codes] - 1
        is_given = np.array([is_filled(cells)[rows] for cells in answers])
        if not is_given.any():
            raise bad_file(f"Nobody has answered {show_some([*choices, *rankings])}.", "no_overlap")
        if n_blank := int((~is_given.any(axis=0) & is_filled(frame.columns[" subject"])).sum()):
            notices.append(Notice("answers_left_out", f"Left out {counted(n_blank, 'row')} with no vote."))
        column, place = is_given.nonzero()
        row, is_choice = rows[place], column < len(choices)

        def only(cells: Coded, where: Flags) -> Coded:
            codes = np.where(where, cells.codes, len(cells.values))
            return replace(cells, codes=codes, values=[*cells.values, None]).trimmed()

        given = concatenated(answers).take(column * size + row)
        fields = {"choice": only(given, is_choice), "ranking": only(given, ~is_choice)}
        fields |= {key: only(cells.take(row), is_choice) for key, cells in (self._shown(subject) if choices else ())}
        fields |= {"cluster": as_ids(self.cells(keys.cluster).take(row))} if keys.cluster else {}
        fields |= {"group": group.take(place)} if group else {}
        rater = as_ids(raters.take(row)) if raters else Coded(column, list(choices)).trimmed()
        headings = {"subject": next(iter(keys.subjects), None), "rater": keys.rater, "cluster": keys.cluster}
        headings |= zip(KEYS, self.systems or (), strict=False)
        headings |= zip(KEYS[-2:], self.lengths or (), strict=False)

        def locate(steps: list[str]) -> Spot:
            record = int(steps[1])
            return self.places.spot(row[record], headings.get(steps[-1], [*choices, *rankings][column[record]]))

        records = VoteRecords(subject.take(row), rater, **fields)
        return Question({"records": records}, constant(None, 0), locate, notices=notices, of_votes=True)

    def _choices(self, name: str, cells: Coded) -> Coded:
        by_side, by_name = self.readings(cells)
        votes = by_name if "winner" in self.rules.columns else by_side
        differ = np.array(by_side.values, object)[by_side.codes] != np.array(by_name.values, object)[by_name.codes]
        if differ.any() and self.rules.columns.keys().isdisjoint(("choice", "winner")):
            message = f"In {show(name)}, {show(cells[int(differ.argmax())])} may be a side or a system's name."
            meanings = {"choice": "It is the side", "winner": "It is the system's name"}
            raise ask(message, [Choice(label, {"columns": {key: name}}) for key, label in meanings.items()])
        if (is_stray := is_filled(votes) & ~_are_votes(votes)).any():
            raise self._no_side(name, cells, is_stray)
        return votes

    def _no_side(self, name: str, cells: Coded, is_stray: Flags) -> Refusal:
        row, rules = int(is_stray.argmax()), self.rules
        strays = list(map(as_text, cells.take(np.flatnonzero(is_stray)).values))
        typed = as_text(cells[row])
        choices = [
            Choice(f"{show(typed)} means {words}", {"read_as": rules.read_as | {typed: side}})
            for side, words in (("tie", "a tie"), ("first", "the first won"), ("second", "the second won"))
        ]
        choices.insert(0, Choice(f"{show_some(strays[:8])} means no vote", {"missing": [*rules.missing, *strays[:8]]}))
        if set(strays) == {"0", "1"}:
            choices = [
                Choice(f"{one} means that the first won", {"read_as": rules.read_as | {one: "first", other: "second"}})
                for one, other in ("01", "10")
            ]
        fault = f"{show(cells[row])} is no side, no tie, and neither of this row's systems."
        return self.places.bad_cell(row, name, fault, "unknown_label", *choices)

    def _ranking(self, cells: Coded) -> Coded:
        return cells.mapped(lambda cell: None if self.rules.is_missing(cell) else as_ranking(cell))

    def _shown(self, subject: Coded) -> Iterator[tuple[str, Coded]]:
        """Yield the systems and the lengths. Unnamed systems go by their side, if each subject has one pair of answers.

        Otherwise only the answers themselves tell the comparisons and their orders apart.
        """
        sides = [constant(name, len(self.places)) for name in self.answers or ("left", "right")]
        if self.systems:
            sides = _split(as_ids(concatenated(list(map(self.cells, self.systems)))))
        elif self.answers and count_distinct(subject, *map(self.cells, self.answers)) > len(subject.values):
            sides = [self.cells(name).mapped(_as_name) for name in self.answers]
        yield from zip(KEYS, sides, strict=False)
        if self.lengths:
            yield from zip(KEYS[-2:], (self.cells(name).mapped(_as_length) for name in self.lengths), strict=True)
        elif self.answers and self.has_whole_texts:
            yield from zip(KEYS[-2:], (self._text_lengths(self.cells(name)) for name in self.answers), strict=True)

    def _text_lengths(self, cells: Coded) -> Coded:
        """Count each answer's characters. Of a conversation, that is the assistant's message in the row's turn."""
        turn = match_name(_PARTS, self.names)
        turns = self.cells(turn) if turn else constant(None, len(cells))
        pairs = combined(cells, turns)
        lengths = encode([_length_of(cells[row], turns[row]) for row in pairs.values])
        return lengths.take(pairs.codes)


def are_numbers(columns: Iterable[Coded]) -> bool:
    values = [value for cells in columns for value in cells.values[:50] if value not in ("", None)]
    return not np.isnan(as_floats(list(map(as_text, values)))).any()


def _are_votes(cells: Coded) -> Flags:
    return cells_that(cells, CHOICES.__contains__)


def _split(cells: Coded) -> list[Coded]:
    return [replace(cells, codes=half) for half in cells.codes.reshape(2, -1)]


def _each_row(size: int) -> Coded:
    return Coded(np.arange(size), list(range(1, size + 1)))


def as_ranking(cell: Any) -> Any:
    """Read a list, as it is or as JSON, or a text such as "b > a = c". Anything else is left to be refused."""
    if type(cell) is str and cell.startswith("["):
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(cell if '"' in cell else cell.replace("'", '"'))
    if type(cell) is str and (">" in cell or "=" in cell):
        return [[name.strip() or None for name in tied.split("=")] for tied in cell.split(">")]
    return cell


def _as_name(answer: Any) -> Any:
    return abridged(answer if type(answer) is str else msgspec.json.encode(answer).decode()) if answer else None


def _as_length(cell: Any) -> Any:
    return None if cell in ("", None) else cell if (number := as_number(cell)) is None else number


def _length_of(answer: Any, turn: Any) -> int | None:
    """A text that holds every turn, or that names a file, is no measure of the answer."""
    if type(answer) is str:
        is_whole = turn is None or not answer.startswith("[")
        return len(answer) if answer and is_whole and not _FILE_NAME.fullmatch(answer) else None
    if type(answer) is not list or not all(type(message) is dict for message in answer):
        return None
    lengths = [len(as_text(message.get("content"))) for message in answer if message.get("role") == "assistant"]
    number = as_number(turn)
    return lengths[int(number) - 1] if number and 1 <= number <= len(lengths) else sum(lengths) or None
