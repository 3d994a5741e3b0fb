"""Answers that are lists of regions, which Argilla, doccano, Prodigy and MTurk write in much the same way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from kappa_service.arrays import Ints
from kappa_service.problems import show
from kappa_service.reading.files import bad_file
from kappa_service.reading.tools.annotations import Field
from kappa_service.reading.tools.passages import Marked, passages_in, text_canvases
from kappa_service.reading.tools.shapes import Box, Canvas, Label, Outline, RegionQuestion, Span
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded
from kappa_service.study.labels import as_number

_SPAN_KEYS = (("start", "end"), ("start_offset", "end_offset"), ("startOffset", "endOffset"))
_BOX_KEYS = (("x", "y", "width", "height"), ("left", "top", "width", "height"))
_KINDS = {Marked: "text", Span: "time", Box: "image", Outline: "image"}


def with_regions(answer: Any, is_timed: bool = False) -> Any:
    """Parse an answer if it is a list of regions, and return any other as it is. A malformed one is a ValueError."""
    if not (type(answer) is list and answer and _region(answer[0], is_timed)):
        return answer
    regions = [_region(item, is_timed) for item in answer]
    if None in regions:
        raise ValueError("a region has no bounds")
    return regions


def _region(item: Any, is_timed: bool) -> Marked | Span | Box | Outline | None:
    if type(item) is not dict:
        return None
    label = msgspec.convert(item.get("label"), Label | None)
    if points := item.get("points") or item.get("vertices"):
        return _outline(label, msgspec.convert(points, list[Any]))
    for keys in (*_SPAN_KEYS, *_BOX_KEYS):
        if None not in (numbers := list(map(item.get, keys))):
            if keys in _BOX_KEYS:
                return Box(label, *msgspec.convert(numbers, list[float]))
            start, end = msgspec.convert(numbers, list[float])
            return Span(label, start, end) if is_timed or start % 1 or end % 1 else Marked(label, int(start), int(end))
    return None


def _outline(label: Label | None, points: list[Any]) -> Box | Outline:
    """Parse points that are pairs, objects with an x and a y, or numbers in turn. Prodigy's boxes are four points."""
    if type(points[0]) is dict:
        points = [(point.get("x"), point.get("y")) for point in msgspec.convert(points, list[dict[str, Any]])]
    elif type(points[0]) is not list:
        points = list(zip(points[::2], points[1::2], strict=True))
    corners = msgspec.convert(points, list[tuple[float, float]])
    xs, ys = map(set, zip(*corners, strict=True))
    if len(xs) == len(ys) == 2 and len(set(corners)) == 4:
        return Box(label, min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
    return Outline(label, corners)


def listed_drawing(
    name: str, cells: Coded, texts: Sequence[Field] = (), size: Sequence[Coded] = (), counts_utf16: bool = False
) -> RegionQuestion | None:
    """Make a question of regions from answers that `with_regions` has parsed, or return None if they hold none.

    Spans lie in one of the fields `texts`. `size` has the images' widths and their heights, where those are known.
    """
    kinds = {_KINDS.get(type(item)) for cell in cells.values if cell for item in (cell if type(cell) is list else [0])}
    if kinds <= {None}:
        return None
    if kinds == {"text", "time"}:  # Bounds with fractions are times, and so the whole ones are too.
        kinds = {"time"}
        cells = replace(cells, values=[cell and [Span(*span[:3]) for span in cell] for cell in cells.values])
    if len(kinds) > 1:
        raise bad_file(f"{show(name)} mixes one kind of region with other answers. Export each data set by itself.")
    kind = str(kinds.pop())

    def canvas(row: int) -> list[Canvas]:
        sides = {side: as_number(column[row]) or 0 for side, column in zip(("width", "height"), size, strict=False)}
        return [Canvas(cells[row] or (), dict(sides) if len(sides) == 2 and min(sides.values()) > 0 else None)]

    def draw(rows: Ints, notices: list[Notice]) -> Iterator[list[Canvas]]:
        if kind != "text":
            return map(canvas, rows.tolist())
        candidates = [passages_in(text()) for text in texts]
        return text_canvases(rows, lambda row: cells[row] or (), candidates, notices, counts_utf16)

    return RegionQuestion(kind, cells, draw)
