"""The labels of a question as they were typed, with the likely typos and words for "not rated"."""

from collections import Counter
from collections.abc import Hashable
from difflib import get_close_matches
from typing import Any

from kappa_service.arrays import totals
from kappa_service.limits import LIMITS
from kappa_service.problems import Choice, show, show_some
from kappa_service.reading.source import Hints, Question, is_numeric
from kappa_service.results.inspection import LabelCount
from kappa_service.schemas.fields import is_label
from kappa_service.study.coded import identity
from kappa_service.study.labels import DEFAULT_MISSING, as_number, loose

_MOST_COMPARED = 100  # labels, in the search for typos
_TIMES_COMMONER = 5
_CODES_FOR_NOT_RATED = (-1, -9, -99, -999, 9, 99, 999)


def typed_labels(question: Question, hints: Hints) -> tuple[list[LabelCount], int]:
    """Numbers in their order and words by how common they are, up to the limit on levels; and how many there are."""
    values = question.labels.values
    counts = totals(question.labels.codes, question.label_counts, len(values))
    spelt: dict[Hashable, Counter[Any]] = {}
    for value, count in zip(values, counts.tolist(), strict=True):
        for label in value if type(value) is list else [value]:
            if is_label(label) and not hints.is_missing(label):
                spelt.setdefault(_key(label), Counter())[label] += count
    keys = sorted(spelt, key=lambda key: -spelt[key].total())
    if sum(as_number(key) is None for key in keys[:_MOST_COMPARED]) < len(keys[:_MOST_COMPARED]) / 2:
        keys.sort(
            key=lambda key: (number is not None, number) if (number := as_number(key)) is not None else (False, 0)
        )
    labels = [_counted(spelt[key], hints) for key in keys[: LIMITS.levels]]
    return _with_typos(_as_numbers(labels), hints), len(keys)


def _key(label: Any) -> Hashable:
    """Spellings of one label share a key. 1 and 1.0 do, but the codes 1.1 and 1.10 do not."""
    key = loose(label)
    return label if type(key) is float and type(label) is str and not _is_plain(label) else key


def _is_plain(text: str) -> bool:
    """The number is written as a program would write it, so nothing is lost in reading it as one."""
    number = as_number(text)
    return number is not None and abs(number) < 2**53 and text in (str(number), f"{number:.0f}")


def _counted(spellings: Counter[Any], hints: Hints) -> LabelCount:
    label, *others = (label for label, _ in spellings.most_common(20))
    count = round(spellings.total())
    return LabelCount(label=label, count=count, spellings=others or None, looks_not_rated=hints.looks_missing(label))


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


def _may_mean_not_rated(value: Any, hints: Hints) -> bool:
    if hints.is_missing(value) or hints.is_level(value):
        return False
    is_among_numbers = type(value) is str and not is_numeric(value) and all(map(is_numeric, hints.levels or ()))
    return (
        hints.looks_missing(value)
        or (is_among_numbers and not any(map(str.isdecimal, value)))
        or (hints.levels is not None and as_number(value) in _CODES_FOR_NOT_RATED)
    )


def label_choices(question: Question, request: dict[str, Any]) -> list[Choice]:
    """What would settle the labels that are not levels, where they look like typos or like words for "not rated"."""
    levels, missing = request.get("levels"), request.get("missing", DEFAULT_MISSING)
    if type(missing) is not list or type(request.get("merge", {})) is not dict:
        return []
    hints = Hints(levels=levels, missing=missing)
    values = question.labels.values
    options: dict[str, Any] = {}
    said = []
    if 0 < len(unrated := [v for v in values if type(v) is not float and _may_mean_not_rated(v, hints)]) <= 8:
        options["missing"] = [*missing, *unrated]
        said.append(f"{show_some(unrated)} means not rated")
    typos = [entry for entry in typed_labels(question, hints)[0] if entry.typo_of is not None] if levels else []
    if typos and levels and "merge" not in request and type(request.get("weights", "")) is str:
        slips = {identity(level): [entry.label for entry in typos if entry.typo_of == level] for level in levels}
        options["levels"] = [label for level in levels for label in (level, *slips[identity(level)])]
        options["merge"] = {level: [level, *slips[level]] for level in levels if slips[identity(level)]}
        said += [f"{show(entry.label)} means {show(entry.typo_of)}" for entry in typos[:4]]
    return [Choice(", and ".join(said), options)] if options else []
