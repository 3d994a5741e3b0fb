"""Spans of text, in code points.

A browser counts UTF-16 units, in which an emoji is two. Some tools and versions store those, and no export says so.
Each span is therefore checked against the words that it quotes, or else against the edges of words.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate, islice
from typing import Any, NamedTuple

from kappa_service.arrays import Ints
from kappa_service.problems import counted
from kappa_service.reading.tools.annotations import cannot_tell
from kappa_service.reading.tools.shapes import Canvas, Label, Span
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_SPACE = re.compile(r"\\n|\s")  # a quote may write a line break as a backslash and an n
_LONGEST_PARAGRAPH = 10**6  # keeps paragraphs apart where their text is not known
_ROWS_TRIED = 200

Bounds = tuple[int, int]


class Marked(NamedTuple):
    """A span as the tool stored it."""

    label: Label | None
    start: int
    end: int
    quote: str | None = None
    paragraphs: Bounds = (0, 0)  # those in which `start` and `end` are counted


class Passage:
    """A text; or paragraphs, with a line break between each two."""

    def __init__(self, paragraphs: list[str]) -> None:
        self.text = "\n".join(paragraphs)
        self._starts = dict(enumerate(accumulate((len(paragraph) + 1 for paragraph in paragraphs[:-1]), initial=0)))
        self._wide = [] if self.text.isascii() else [wide.start() for wide in _TWO_UNITS.finditer(self.text)]
        self._wide_in_units = [place + n_before for n_before, place in enumerate(self._wide)]

    def readings(self, span: Marked) -> tuple[Bounds, Bounds]:
        """Return a span's bounds as they are if it counts code points, and if it counts UTF-16 units."""
        first, last = self._starts.get(span.paragraphs[0], 0), self._starts.get(span.paragraphs[1], 0)
        as_given = (first + span.start, last + span.end)
        if not self._wide:
            return as_given, as_given
        return as_given, (self._after_units(first, span.start), self._after_units(last, span.end))

    def _after_units(self, origin: int, n_units: int) -> int:
        unit = origin + bisect_left(self._wide, origin) + n_units
        return unit - bisect_left(self._wide_in_units, unit)

    def fit(self, bounds: Bounds, quote: str | None) -> int:
        """Score bounds from 0, where they cannot be right, to 2, where they lead to the quote or to whole words."""
        text, (start, end) = self.text, bounds
        if quote is None:
            is_inside = 0 <= start <= end <= len(text)
            return is_inside + (is_inside and self._is_edge(start, start) and self._is_edge(end, end - 1))
        there = text[start:end]
        return 2 if there == quote and end <= len(text) else int(_SPACE.sub("", there) == _SPACE.sub("", quote))

    def _is_edge(self, place: int, inner: int) -> bool:
        around = self.text[max(place - 1, 0) : place + 1]
        return not (len(around) == 2 and around.isalnum()) and not self.text[inner : inner + 1].isspace()


Spans = Callable[[int], Sequence[Marked]]  # of a row
Passages = Callable[[int], Passage | None]


def as_paragraphs(cell: Any) -> list[str] | None:
    return [cell] if type(cell) is str and cell else None


def passages_in(texts: Coded, read: Callable[[Any], list[str] | None] = as_paragraphs) -> Passages:
    @cache
    def of_code(code: int) -> Passage | None:
        paragraphs = read(texts.values[code])
        return Passage(paragraphs) if paragraphs else None

    return lambda row: of_code(texts.codes[row])


def _likeliest(candidates: Sequence[Passages], rows: Ints, spans_of: Spans) -> Passages:
    """Pick the task's field that a sample of the spans fit; or none, if two fit alike or the best does not fit."""
    tried = [(row, span) for row in islice(filter(spans_of, rows.tolist()), _ROWS_TRIED) for span in spans_of(row)[:20]]

    def fit(passage_of: Passages) -> int:
        return sum(
            max(passage.fit(bounds, span.quote) for bounds in passage.readings(span))
            for row, span in tried
            if (passage := passage_of(row))
        )

    fits = list(map(fit, candidates))
    best = max(fits, default=0)
    is_quoted = any(span.quote for _, span in tried)
    if 2 * best >= len(tried) and best and (fits.count(best) == 1 or is_quoted):
        return candidates[fits.index(best)]
    return lambda _: None


def text_canvases(
    rows: Ints, spans_of: Spans, candidates: Sequence[Passages], notices: list[Notice], counts_utf16: bool = False
) -> Iterator[list[Canvas]]:
    """Yield each row's spans in its text. `counts_utf16` is the tool's way, for where the spans do not show it."""
    passages = list(zip(rows.tolist(), map(_likeliest(candidates, rows, spans_of), rows.tolist()), strict=True))
    misquoted: set[Passage] = set()
    votes = 0
    for row, passage in passages:
        if passage is None:
            continue
        for span in spans_of(row):
            as_given, converted = passage.readings(span)
            if span.quote is not None or as_given != converted:
                fit = passage.fit(as_given, span.quote)
                other_fit = fit if as_given == converted else passage.fit(converted, span.quote)
                votes += other_fit - fit
                if span.quote is not None and not (fit or other_fit):
                    misquoted.add(passage)
    counts_utf16 = votes > 0 or (votes == 0 and counts_utf16)
    n_converted = 0
    for row, passage in passages:
        if passage is None or passage in misquoted:
            yield [Canvas([_as_stored(span) for span in spans_of(row)])]
            continue
        shapes = []
        for span in spans_of(row):
            bounds, converted = passage.readings(span)
            if bounds != converted:
                lead = passage.fit(converted, span.quote) - passage.fit(bounds, span.quote) if span.quote else 0
                if lead > 0 or (lead == 0 and counts_utf16):
                    bounds, n_converted = converted, n_converted + 1
            shapes.append(Span(span.label, *bounds))
        yield [Canvas(shapes, {"text": passage.text})]
    if n_converted:
        message = f"The offsets of {counted(n_converted, 'span')} count an emoji or a rare character as two."
        notices.append(Notice("offsets_converted", f"{message} They are given here in code points."))
    if misquoted:
        message = f"In {counted(len(misquoted), 'text')}, a span's offsets do not lead to the words that it quotes."
        notices.append(cannot_tell(f"{message} The offsets are compared as they are, without those texts."))


def _as_stored(span: Marked) -> Span:
    first, last = span.paragraphs
    return Span(span.label, first * _LONGEST_PARAGRAPH + span.start, last * _LONGEST_PARAGRAPH + span.end)
