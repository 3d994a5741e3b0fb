"""Lists the labels of a question as they were typed, with the likely typos and words for "not rated"."""

import re
from collections import Counter
from collections.abc import Hashable
from typing import Any

import numpy as np

from kappa_service.arrays import totals
from kappa_service.limits import LIMITS
from kappa_service.reading.frame import first_rows
from kappa_service.reading.source import FileRules, Question
from kappa_service.reading.suspect_cells import far_ends
from kappa_service.results.inspection import LabelCount, Place
from kappa_service.study.labels import NOT_RATED_NUMBERS, as_number, loose
from kappa_service.study.values import is_label, is_name

_MOST_COMPARED = 100  # labels, in the search for typos
_TIMES_COMMONER = 5
_SHEET_ERROR = re.compile(r"#[A-Z][A-Z/0]+[!?]")  # such as #REF!, #DIV/0! or #NAME?
_LIKE_DIGITS = str.maketrans("01", "ol")


def typed_labels(question: Question, rules: FileRules) -> tuple[list[LabelCount], int]:
    """List numbers in their order and words by how common they are, up to the limit on levels; and count them all."""
    values = question.labels.values
    counts = totals(question.labels.codes, question.label_counts, len(values))
    spelt: dict[Hashable, Counter[Any]] = {}
    first_cell: dict[Hashable, int] = {}
    for value, count, cell in zip(values, counts.tolist(), first_rows(question.labels).tolist(), strict=True):
        for label in value if type(value) is list else [value]:
            if is_label(label) and not rules.is_missing(label):
                spelt.setdefault(key := _key(label), Counter())[label] += count
                first_cell[key] = min(cell, first_cell.get(key, cell))
    keys = sorted(spelt, key=lambda key: -spelt[key].total())
    if sum(as_number(key) is None for key in keys[:_MOST_COMPARED]) < len(keys[:_MOST_COMPARED]) / 2:
        keys.sort(
            key=lambda key: (number is not None, number) if (number := as_number(key)) is not None else (False, 0)
        )
        del keys[LIMITS.levels // 2 : -LIMITS.levels // 2]  # a stray score is at one end or the other
    labels = [_counted(spelt[key], rules, _place(question, first_cell[key])) for key in keys[: LIMITS.levels]]
    return _with_typos(_as_numbers(labels), rules), len(spelt)


def _key(label: Any) -> Hashable:
    """Spellings of one label share a key. 1 and 1.0 do, but the codes 1.1 and 1.10 do not."""
    key = loose(label)
    return label if type(key) is float and type(label) is str and not _is_plain(label) else key


def _is_plain(text: str) -> bool:
    """The number is written as a program would write it, so nothing is lost in reading it as one."""
    number = as_number(text)
    return number is not None and abs(number) < 2**53 and text in (str(number), f"{number:.0f}")


def _place(question: Question, cell: int) -> Place | None:
    data = question.data
    if question.of_regions or data.keys().isdisjoint(("records", "ratings")) or cell == len(question.labels):
        return None
    spot, columns = question.spot_of(cell), getattr(data.get("ratings"), "raters", None)
    rater = data["records"].rater[cell] if "records" in data else columns and columns[cell % len(columns)]
    column = spot.column and spot.column.strip()
    return Place(file=spot.file, row=spot.row, column=column, rater=rater if is_name(rater) else None)


def _counted(spellings: Counter[Any], rules: FileRules, first: Place | None) -> LabelCount:
    label, *others = (label for label, _ in spellings.most_common(20))
    # An error cell is not among the words for not rated, or a rater's column of them would be passed over as blank.
    is_error = bool(_SHEET_ERROR.fullmatch(str(label))) and not rules.is_level(label)
    count, is_gap = round(spellings.total()), is_error or rules.looks_missing(label)
    return LabelCount(label=label, count=count, spellings=others or None, looks_not_rated=is_gap, first=first)


def _as_numbers(labels: list[LabelCount]) -> list[LabelCount]:
    """Where all are numbers, and no two are the same number, they are given as numbers."""
    numbers = [as_number(entry.label) for entry in labels if not entry.looks_not_rated]
    if None in numbers or len(set(numbers)) < len(numbers):
        return labels

    def converted(entry: LabelCount) -> LabelCount:
        number = as_number(entry.label)
        if number is None:
            return entry
        return entry.replace(label=int(number) if number.is_integer() and abs(number) < 2**53 else number)

    return list(map(converted, labels))


def _with_typos(labels: list[LabelCount], rules: FileRules) -> list[LabelCount]:
    """Mark each label that is a slip for a level, or for a far commoner label; and a code such as -99 beside scores."""
    numbers = [number for entry in labels if (number := as_number(entry.label)) is not None]
    strays = far_ends(np.unique(numbers))

    def marked(entry: LabelCount) -> LabelCount:
        number = as_number(entry.label)
        if rules.is_level(entry.label) or (number is not None and number not in strays):
            return entry
        if number in NOT_RATED_NUMBERS:
            return entry.replace(looks_not_rated=True)
        known = rules.levels or [other.label for other in compared if other.count >= _TIMES_COMMONER * entry.count]
        return entry.replace(typo_of=_slip_for(entry.label, known[:_MOST_COMPARED]))

    compared = labels[:_MOST_COMPARED]
    return [marked(entry) if i < _MOST_COMPARED or as_number(entry.label) else entry for i, entry in enumerate(labels)]


def _slip_for(label: Any, known: list[Any]) -> Any:
    """Give the one known label that this is with a slip of a letter, a key struck twice, or a letter for a digit."""
    text = str(label).casefold()
    meant = [other for other in known if type(other) is str and _is_slip(text, other.casefold())]
    meant = meant or [other for other in known if text in (str(other) * 2, str(other).translate(_LIKE_DIGITS))]
    return meant[0] if len(meant) == 1 else None


def _is_slip(label: str, other: str) -> bool:
    """A slip drops, adds, mistypes or swaps a letter. The digit of "grade 1" or the a of "atypical" is none."""
    first, second = label[:200], other[:200]
    is_prefixed = first == f"a{second}" or second == f"a{first}"
    while first and second and first[0] == second[0]:
        first, second = first[1:], second[1:]
    while first and second and first[-1] == second[-1]:
        first, second = first[:-1], second[:-1]
    is_near = max(len(first), len(second)) == 1 or (len(first) == 2 and first == second[::-1])
    is_word = len(other) > 2 or (len(other) == len(label) == 2 and len(first) == 1 and label[0] == other[0])
    return is_near and is_word and not is_prefixed and not any(mark in "0123456789+<>" for mark in first + second)


def level_meant(label: Any, rules: FileRules) -> Any:
    """Give the level that a label is a slip for, or is the start of; or else None."""
    levels, text = (rules.levels or [])[:_MOST_COMPARED], str(label).casefold()
    started = [level for level in levels if text.isalpha() and str(level).casefold().startswith(text)]
    meant = _slip_for(label, levels)
    return started[0] if meant is None and len(started) == 1 else meant
