"""What a result's methods do: show it in a notebook, turn it into a frame or a number, and save it."""

import math
import os
from pathlib import Path
from typing import Any

from kappa_service.dispatch.analysis import JSON, SUFFIXES
from kappa_service.dispatch.catalogue import analysis_of
from kappa_service.problems import refusal
from kappa_service.render.page import framed
from kappa_service.render.sheets import of_figure, sheet_columns
from kappa_service.results.base import Answer, to_json


def _with_headlines(answer: Answer) -> Answer:
    """Give a part of an answer, such as a report's `raters`, the headlines that it would have by itself."""
    analysis = analysis_of(answer)
    return answer.replace(headlines=analysis.headlines(answer)) if analysis and not answer.headlines else answer


class LibraryPresenter:
    def for_notebook(self, answer: Answer) -> str | None:
        """Return HTML that shows the result in a notebook's cell, or None for one that has no picture."""
        analysis = analysis_of(answer)
        if analysis and analysis.page:
            return framed(analysis.page(_with_headlines(answer)))
        return analysis.chart(answer) if analysis and analysis.chart else None

    def as_number(self, answer: Answer) -> float:
        figures = _with_headlines(answer).headlines
        if not (figures or "kappa" in answer.__struct_fields__):
            raise TypeError(f"A {type(answer).__name__} leads with no figure.")
        value = figures[0].value if figures else answer.to_dict()["kappa"]
        return math.nan if value is None else float(value)

    def as_frame(self, answer: Answer) -> Any:
        import pandas

        analysis = analysis_of(answer)
        if not (rows := analysis.rows if analysis else of_figure):
            raise TypeError(f"A {type(answer).__name__} has no list. Use to_dict().")
        return pandas.DataFrame(sheet_columns(rows(answer)))

    def save(self, answer: Answer, path: str | os.PathLike[str]) -> None:
        file, analysis = Path(path).expanduser(), analysis_of(answer)
        kinds = {SUFFIXES[kind]: kind for kind in (*(analysis.media_types if analysis else ()), JSON)}
        if (kind := kinds.get(file.suffix.lower())) is None:
            raise refusal("", "invalid", f"End the name in {', '.join(kinds)} to save this {type(answer).__name__}.")
        file.write_bytes(analysis.written(_with_headlines(answer), kind) if analysis else to_json(answer))
