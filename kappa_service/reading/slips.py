"""Lists the labels of a question as they were typed, with the likely typos and words for "not rated"."""

from collections import Counter
from collections.abc import Hashable
from difflib import get_close_matches
from typing import Any

from kappa_service.arrays import totals
from kappa_service.limits import LIMITS
from kappa_service.reading.frame import first_rows
from kappa_service.reading.source import Hints, Question
from kappa_service.results.inspection import LabelCount, Place
from kappa_service.study.labels import as_number, loose
from kappa_service.study.values import is_label, is_name

_MOST_COMPARED = 100  # labels, in the search for typos
_TIMES_COMMONER = 5


def typed_labels(question: Question, hints: Hints) -> tuple[list[LabelCount], int]:
    """List numbers in their order and words by how common they are, up to the limit on levels; and count them all."""
    values = question.labels.values
    counts = totals(question.labels.codes, question.label_counts, len(values))
    spelt: dict[Hashable, Counter[Any]] = {}
    first_cell: dict[Hashable, int] = {}
    for value, count, cell in zip(values, counts.tolist(), first_rows(question.labels).tolist(), strict=True):
        for label in value if type(value) is list else [value]:
            if is_label(label) and not hints.is_missing(label):
                spelt.setdefault(key := _key(label), Counter())[label] += count
                first_cell[key] = min(cell, first_cell.get(key, cell))
    keys = sorted(spelt, key=lambda key: -spelt[key].total())
    if sum(as_number(key) is None for key in keys[:_MOST_COMPARED]) < len(keys[:_MOST_COMPARED]) / 2:
        keys.sort(
            key=lambda key: (number is not None, number) if (number := as_number(key)) is not None else (False, 0)
        )
    labels = [_counted(spelt[key], hints, _place(question, first_cell[key])) for key in keys[: LIMITS.levels]]
    return _with_typos(_as_numbers(labels), hints), len(keys)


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


def _counted(spellings: Counter[Any], hints: Hints, first: Place | None) -> LabelCount:
    label, *others = (label for label, _ in spellings.most_common(20))
    count, is_gap = round(spellings.total()), hints.looks_missing(label)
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


def _with_typos(labels: list[LabelCount], hints: Hints) -> list[LabelCount]:
    words = [entry for entry in labels[:_MOST_COMPARED] if type(loose(entry.label)) is str]

    def meant(entry: LabelCount) -> Any:
        if hints.levels is None:
            known = [other.label for other in words if other.count >= _TIMES_COMMONER * entry.count]
        else:
            known = [] if hints.is_level(entry.label) else hints.levels[:_MOST_COMPARED]
        return next((other for other in _nearest(entry.label, known) if _is_slip(entry.label, other)), None)

    return [entry.replace(typo_of=meant(entry)) if entry in words else entry for entry in labels]


def _nearest(label: Any, known: list[Any]) -> list[Any]:
    by_text = {str(other)[:60].casefold(): other for other in known if type(other) is str}
    return [by_text[text] for text in get_close_matches(str(label)[:60].casefold(), by_text, n=3, cutoff=0.65)]


def _is_slip(label: Any, other: str) -> bool:
    """A letter left out, added or mistyped, or two swapped. Not the digit of "grade 1", nor the a of "atypical"."""
    first, second = str(label).casefold(), other.casefold()
    is_prefixed = first == f"a{second}" or second == f"a{first}"
    while first and second and first[0] == second[0]:
        first, second = first[1:], second[1:]
    while first and second and first[-1] == second[-1]:
        first, second = first[:-1], second[:-1]
    is_near = max(len(first), len(second)) == 1 or (len(first) == 2 and first == second[::-1])
    return (
        is_near and len(other) > 2 and not is_prefixed and not any(mark in "0123456789+<>" for mark in first + second)
    )


def level_meant(label: Any, hints: Hints) -> Any:
    """Give the level that a label is a slip for, is the start of, or is with its key struck twice; or else None."""
    levels, text = (hints.levels or [])[:_MOST_COMPARED], str(label).casefold()
    meant = [level for level in _nearest(label, levels) if _is_slip(label, level)]
    meant = meant or [level for level in levels if str(level) * 2 == text]
    meant = meant or [level for level in levels if text.isalpha() and str(level).casefold().startswith(text)]
    return meant[0] if len(meant) == 1 else None
