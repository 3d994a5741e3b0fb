"""Decides whether two ids are one, for JSON requests and for every kind of file.

Two Unicode forms of the same letters are always one id, since nobody can see a difference. Ids that differ in letter
case, in surrounding spaces or in a closing full stop are one too, unless the ratings show them to be two.
"""

import unicodedata
from collections.abc import Hashable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from kappa_service.arrays import Ints
from kappa_service.problems import counted, show
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded, encode

_MOST_LISTED = 8


class Respelt(NamedTuple):
    """Each row's subject and rater in one spelling, with a warning that lists what was changed."""

    subjects: Coded
    raters: Coded
    notices: list[Notice]


def spelling_key(name: Any) -> Hashable:
    """Return a key that all the spellings of one id share. A number is its own key."""
    if type(name) is not str:
        return name if isinstance(name, Hashable) else repr(name)
    return unicodedata.normalize("NFKC", name).casefold().lstrip().rstrip(". \t\r\n") or name


def one_spelling(subjects: Coded, raters: Coded, rounds: Coded | None = None, rows_are_ratings: bool = True) -> Respelt:
    """Give each subject and each rater one spelling, which is their commonest.

    A rater rates a subject once a round, so two spellings that meet there show that spelling tells these ids apart,
    and then none is changed. Without `rows_are_ratings`, as where each row is one region of many, nothing can meet.
    """
    changes: dict[str, str] = {}
    subjects, raters = (_joined(ids, _groups(ids, by_form_alone=True), changes) for ids in (subjects, raters))

    def meet(ids: Coded, groups: Ints, others: Coded) -> bool:
        places = others.codes * len(rounds.values) + rounds.codes if rounds else others.codes
        return rows_are_ratings and _n_pairs(groups[ids.codes], places) < _n_pairs(ids.codes, places)

    if (groups := _groups(raters)) is not None and not meet(raters, groups, subjects):
        raters = _joined(raters, groups, changes)
    if (groups := _groups(subjects)) is not None and not meet(subjects, groups, raters):
        # Generated ids can differ in case alone. Where no meeting could show that, or nobody typed them, it is enough
        # that several raters use each of two spellings.
        is_typed = subjects.is_text and rows_are_ratings
        if is_typed or not _two_are_shared(subjects, groups, raters):
            subjects = _joined(subjects, groups, changes)
    return Respelt(subjects, raters, _about(changes))


def _groups(ids: Coded, by_form_alone: bool = False) -> Ints | None:
    """Number the distinct ids so that spellings of one id share a number. Return None if no two of them do."""
    if _cannot_clash(ids.values, by_form_alone):
        return None
    keys = encode(list(map(_composed if by_form_alone else spelling_key, ids.values)))
    return keys.codes if len(keys.values) < len(ids.values) else None


def _composed(name: Any) -> Any:
    return unicodedata.normalize("NFC", name) if type(name) is str else name


def _cannot_clash(names: list[Any], by_form_alone: bool) -> bool:
    """Tell from the characters of all the ids together, which spares most requests a key for each of a million ids."""
    try:
        text = "\n".join(["", *names, ""])
    except TypeError:
        return str not in set(map(type, names))
    if by_form_alone:
        return unicodedata.is_normalized("NFC", text)
    if not text.isascii() or any(edge in text for edge in ("\n ", " \n", ".\n", "\t")):
        return False
    return not any(letter in text and letter.upper() in text for letter in "abcdefghijklmnopqrstuvwxyz")


def _n_pairs(first: Ints, second: Ints) -> int:
    return len(np.unique(first * (second.max() + 1) + second))


def _two_are_shared(subjects: Coded, groups: Ints, raters: Coded) -> bool:
    """Tell whether some subject has two spellings that are each used by several raters."""
    visits = np.unique(subjects.codes * len(raters.values) + raters.codes)
    is_shared = np.bincount(visits // len(raters.values), minlength=len(groups)) > 1
    return bool((np.bincount(groups, is_shared) > 1).any())


def _joined(ids: Coded, groups: Ints | None, changes: dict[str, str]) -> Coded:
    """Replace each id by the commonest spelling in its group, and record the replacements in `changes`."""
    if groups is None:
        return ids
    commonest_first = np.argsort(-np.bincount(ids.codes, minlength=len(groups)), kind="stable")
    usual = commonest_first[np.unique(groups[commonest_first], return_index=True)[1]]
    for code in np.flatnonzero(usual[groups] != np.arange(len(groups))).tolist():
        changes[ids.values[code]] = ids.values[usual[groups[code]]]
    return replace(ids, codes=groups[ids.codes], values=[ids.values[code] for code in usual.tolist()])


def _about(changes: dict[str, str]) -> list[Notice]:
    if not changes:
        return []
    listed = ", ".join(f"{show(typed)} as {show(usual)}" for typed, usual in list(changes.items())[:_MOST_LISTED])
    message = (
        f"Read {counted(len(changes), 'id')} as another that differs only in letter case, spacing or Unicode form: "
        f"{listed}."
    )
    return [Notice("labels_normalised", message)]
