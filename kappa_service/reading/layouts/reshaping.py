"""From a sheet's own shape to a row per rating."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from kappa_service.limits import check_limit
from kappa_service.reading.frame import Frame, as_text, is_filled, side_by_side
from kappa_service.reading.selection import one_spelling
from kappa_service.reading.source import ONLY_QUESTION, Hints, Question
from kappa_service.study.coded import Coded, encode

# The columns that reshaping makes. A sheet's own headings never start with a space.
LABEL, RATER, ROUND, ROW, ORIGIN = " label", " rater", " round", " row", " origin"


def gathered(frame: Frame, names: Sequence[str], facts: dict[str, Coded]) -> Frame:
    """A row for each filled cell of these columns. `facts` have a value for each of the columns."""
    labels = side_by_side([frame.columns[name] for name in names])
    cells = is_filled(labels).nonzero()[0]
    rows, places = np.divmod(cells, len(names))
    made = {name: fact.take(places) for name, fact in (facts | {ORIGIN: encode(names)}).items()}
    spread = set(names)
    return (
        frame.only(name for name in frame.columns if name not in spread)
        .take(rows)
        .with_columns(made | {LABEL: labels.take(cells)})
    )


def by_question(
    frame: Frame, columns: dict[str, Any], name: str, build: Callable[[Frame], Question]
) -> dict[str, Callable[[], Question]]:
    """The question of this name; or, where a column says which question each row answers, those."""
    if "question" not in columns:
        return {name: partial(build, frame)}
    asked = one_spelling(frame.columns[columns["question"]])
    check_limit("groups", len(asked.values), "questions", "Check `columns.question`.", "/file")
    is_only = name == ONLY_QUESTION or len(columns.get("label", ())) == 1

    def of_rows(code: int) -> Question:
        return build(frame.take((asked.codes == code).nonzero()[0]))

    texts = [as_text(value) or "(blank)" for value in asked.values]
    return {text if is_only else f"{text} / {name}": partial(of_rows, code) for code, text in enumerate(texts)}


def special_raters(columns: dict[str, Any], hints: Hints) -> tuple[list[str], dict[str, Any]]:
    """The columns of gold and of candidates that the analysis has a use for, and the options that name them."""
    implied: dict[str, Any] = {
        key: columns[key] for key in ("gold", "candidates") if key in columns and key in hints.roles_taken
    }
    names = [columns["gold"]] if "gold" in implied else []
    named = [name for name in [columns.get("gold"), *columns.get("candidates", ())] if name in hints.named_raters]
    return list(dict.fromkeys(names + implied.get("candidates", []) + named)), implied
