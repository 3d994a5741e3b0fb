"""Finds the columns of a sheet that hold several raters' versions of the same texts."""

from itertools import islice

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from kappa_service.arrays import Ints
from kappa_service.reading.frame import as_text, is_filled
from kappa_service.study.coded import Coded

_ROWS_COMPARED, _CHARACTERS_COMPARED, _COLUMNS_MET = 60, 200, 30
_LEAST_AGREEMENT = 0.15  # beyond chance


def resembling(columns: dict[str, Coded]) -> list[str]:
    """Name the largest set of columns whose texts are nearer to each other's in the same row than in other rows.

    Of two sets as large, the later is taken, since an id and its file's name are alike too, and come first.
    """
    filled = {name: is_filled(cells) for name, cells in columns.items()}

    def agree(name: str, other: str) -> bool:
        rows = np.flatnonzero(filled[name] & filled[other])
        return _agree(columns[name], columns[other], rows[:: len(rows) // _ROWS_COMPARED + 1])

    sets: dict[str, list[str]] = {}
    for name in columns:
        sets[name] = next((sets[other] for other in islice(sets, _COLUMNS_MET) if agree(name, other)), [])
        sets[name].append(name)
    largest = max(reversed(sets.values()), key=len, default=[])
    return largest if len(largest) > 1 else []


def _agree(first: Coded, second: Coded, rows: Ints) -> bool:
    own, theirs = ([as_text(cells[row])[:_CHARACTERS_COMPARED] for row in rows] for cells in (first, second))
    half = len(rows) // 2
    same, chance = (
        cpdist(own, texts, scorer=Levenshtein.normalized_distance).sum()
        for texts in (theirs, theirs[half:] + theirs[:half])
    )
    return bool(same < (1 - _LEAST_AGREEMENT) * chance)
