"""Notices cells that an analysis would take as they are, though they may not mean what it would make of them."""

from typing import Any

import numpy as np

from kappa_service.arrays import Floats
from kappa_service.problems import Choice, Problem, counted, show, show_some
from kappa_service.reading.cells import as_floats
from kappa_service.reading.frame import as_text
from kappa_service.reading.source import FileRules, Question
from kappa_service.results.base import Notice
from kappa_service.study.labels import NOT_RATED_NUMBERS
from kappa_service.study.options import DEFAULT_MISSING


def not_rated_by_default(question: Question, rules: FileRules) -> list[Notice]:
    """Name the words that only the default of `missing` leaves out. NA may be a label, such as "not applicable"."""
    labels = question.labels
    if rules.missing is not DEFAULT_MISSING:
        return []
    codes = [code for code, cell in enumerate(labels.values) if type(cell) is str and cell and rules.is_missing(cell)]
    if not codes:
        return []
    words, n_cells = [labels.values[code] for code in codes], np.isin(labels.codes, codes).sum()
    message = (
        f"{show_some(list(dict.fromkeys(words)))} is read as not rated, in {counted(n_cells, 'cell')}. "
        "If it is a label, add it to `levels`; if not, listing it in `missing` ends this warning."
    )
    return [Notice("labels_not_rated", message)]


def far_ends(scores: Floats) -> list[float]:
    """List the highest and the lowest of some distinct, rising scores, if they lie far beyond all the others."""
    ends = ((scores[-1], scores[:-1]), (scores[0], scores[1:])) if len(scores) > 3 else ()
    return [
        end for end, rest in ends if abs(rest - end).min() > np.ptp(rest) * (0.5 if end in NOT_RATED_NUMBERS else 3)
    ]


def stray_score(question: Question, rules: FileRules, as_it_is: dict[str, Any]) -> Problem | None:
    """Find a score that lies far beyond all the others, as 44 does on a scale of 1 to 5, or -99 on one of 0 to 100."""
    if rules.levels is not None or not rules.needs_numbers or len(question.labels) < 20:
        return None
    numbers = as_floats(question.labels.values)
    numbers[np.isin(numbers, as_floats(rules.missing))] = np.nan
    scores = np.unique(numbers[~np.isnan(numbers)])
    for score in far_ends(scores):
        rest, cells = scores[scores != score], np.flatnonzero(numbers[question.labels.codes] == score)
        if len(cells) == 1 or score in NOT_RATED_NUMBERS:
            spot, typed = question.spot_of(int(cells[0])), question.labels[int(cells[0])]
            message = f"{as_text(typed)} lies far from the other scores, which run from {rest[0]:g} to {rest[-1]:g}."
            choices = (
                Choice(f"{as_text(typed)} means not rated", {"missing": [*rules.missing, typed]}),
                Choice(f"{as_text(typed)} is a score", as_it_is),
            )
            return spot.problem("ambiguous", f"{message} If it is a slip, correct it with `read_as`.", *choices)
    return None


def only_ticks(question: Question, rules: FileRules, as_it_is: dict[str, Any]) -> Problem | None:
    """Notice that one of two levels is never written, where cells are blank, as when raters tick what applies."""
    labels = question.labels.values
    used = {rules.level_of(cell) for cell in labels[:4] if cell not in ("", None)}
    if len(rules.levels or ()) != 2 or len(labels) != 2 or len(used) != 1 or None in used or "" not in labels:
        return None
    (other,) = (level for i, level in enumerate(rules.levels or ()) if i not in used)
    choices = (
        Choice(f"A blank cell means {show(other)}", {"read_as": rules.read_as | {"": other}}),
        Choice("A blank cell is not rated", as_it_is),
    )
    message = f"No cell holds {show(other)}, and some are blank. If a blank means that level, say so in `read_as`."
    return Problem("/file", "ambiguous", message, choices=choices)
