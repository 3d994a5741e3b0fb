"""One analysis as a record: all that the server, the library, the command and the spec need to know of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np
from marshmallow import Schema

from kappa_service.problems import Refusal
from kappa_service.render.sheets import Row, sheet_text, sheet_workbook
from kappa_service.results.base import Answer, Headline, to_json_line
from kappa_service.schemas.fields import load
from kappa_service.study.data import Data
from kappa_service.study.options import Fields

Input = TypeVar("Input")
Output = TypeVar("Output", bound=Answer)

JSON, HTML, SVG, CSV = "application/json", "text/html", "image/svg+xml", "text/csv"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MARKDOWN = "text/markdown"
SUFFIXES = {JSON: ".json", HTML: ".html", SVG: ".svg", CSV: ".csv", XLSX: ".xlsx", MARKDOWN: ".md"}
_SHAPING_THE_STUDY = {*Data.__dataclass_fields__, "raters", "levels", "scale", "missing", "duplicates", "merge"}
_SHAPING_THE_STUDY |= {"multi_label", "parents", "off_scale", "distances", "unit", "a", "b"}


@dataclass(frozen=True, kw_only=True)
class Analysis(Generic[Input, Output]):
    name: str  # of its route, its function and its command
    summary: str
    description: str
    request: Schema | None  # None if it takes only files
    result: type[Output]
    read: Callable[[Fields], Input]  # checks the data against the options
    run: Callable[[Input], Output]
    headlines: Callable[[Output], list[Headline]] = lambda answer: []
    lines: Callable[[Output], Iterable[Iterable[str]]]  # the paragraphs that the command prints under the headlines
    rows: Callable[[Output], Sequence[Row]] | None = None  # of its sheet
    page: Callable[[Output], str] | None = None
    chart: Callable[[Output], str] | None = None
    markdown: Callable[[Output], str] | None = None  # a table and a methods paragraph, for a paper
    defaults: Mapping[str, Fields] = field(default_factory=dict)  # By media type, fields to put under the caller's own.
    example: Fields | None = None  # a request, for the spec
    sides: tuple[str, ...] = ()  # the fields that each take a study or files, where it compares several
    upload: str = "Upload"  # the name of its form in the spec

    @np.errstate(all="ignore")  # 0/0 is NaN, and is answered as undefined.
    def answer(self, body: Any, is_disposable: bool = False) -> Output:
        """Answer a request, or refuse it with the problems in its options and those in its data at once."""
        fields, problems = load(self.request, body) if self.request else ({}, [])
        if is_disposable and fields:
            body.clear()  # Its rows are arrays now, and the analysis can use their memory.
        if not problems:
            study = self.read(fields)
            del fields  # The study has the ratings as arrays, which take a fraction of the memory of their cells.
            answer = self.run(study)
            answer.headlines = self.headlines(answer)
            return answer
        if "missing" in fields and not any(p.pointer.split("/")[1] in _SHAPING_THE_STUDY for p in problems):
            try:
                self.read(fields)
            except Refusal as error:
                problems += error.problems
        raise Refusal(problems)

    @property
    def fields(self) -> Mapping[str, Any]:
        """The fields of its request, by name."""
        return self.request.fields if self.request else {}

    @property
    def media_types(self) -> list[str]:
        """What it can answer in, beside JSON."""
        writers = {HTML: self.page, SVG: self.chart, CSV: self.rows, XLSX: self.rows, MARKDOWN: self.markdown}
        return [kind for kind, write in writers.items() if write]

    def written(self, answer: Output, media_type: str) -> bytes:
        """Write an answer as JSON, or as one of `media_types`."""
        if media_type == CSV and self.rows:
            return sheet_text(self.rows(answer)).encode()
        if media_type == XLSX and self.rows:
            return sheet_workbook(self.rows(answer))
        draw = {HTML: self.page, SVG: self.chart, MARKDOWN: self.markdown}.get(media_type)
        return draw(answer).encode() if draw else to_json_line(answer)
