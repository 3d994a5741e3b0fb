"""A control's spans, stretches of time, shapes, masks and points, in the units of the analysis."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from kappa_service.arrays import Ints
from kappa_service.reading.tools.annotations import Field, left_out
from kappa_service.reading.tools.collecting import parsed_cell
from kappa_service.reading.tools.label_studio.brush import brush_mask
from kappa_service.reading.tools.label_studio.config import Control, Shown
from kappa_service.reading.tools.label_studio.values import Value, ValueSite
from kappa_service.reading.tools.passages import Marked, as_paragraphs, passages_in, text_canvases
from kappa_service.reading.tools.shapes import (
    Box,
    Brushed,
    Canvas,
    Keypoint,
    Label,
    Outline,
    RegionQuestion,
    Shape,
    Span,
)
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded

AREAS = {ValueSite.BOX, ValueSite.POLYGON, ValueSite.MASK}
_ON_IMAGES = {*AREAS, ValueSite.KEYPOINT}
DRAWN = {ValueSite.SPAN, ValueSite.HTML, ValueSite.PARAGRAPHS, *_ON_IMAGES}
_TIMED_TAGS = ("audio", "audioplus", "video", "timeseries")
_TAG = re.compile(r"<[/!a-zA-Z][^<>]*>")
_BREAK_TAG = re.compile(r"<br\b[^<>]*>", re.IGNORECASE)

Values = Callable[[int], list[Value]]  # of a row


@dataclass
class Sketch:
    """What a control's results are like: where they lie, and what they carry."""

    places: Counter[ValueSite] = field(default_factory=Counter)
    labels: set[Label] = field(default_factory=set)
    is_timed: bool = False
    is_pairwise: bool = False

    def add(self, values: list[Value], n_times: int) -> None:
        for value in values:
            self.places[value.place] += n_times
            self.labels.update(value.region_labels if value.place in DRAWN else ())
            self.is_pairwise = self.is_pairwise or value.selected is not None
            self.is_timed = self.is_timed or value.is_timed


def drawing_of(
    cells: Coded,
    values_in: Values,
    sketch: Sketch,
    texts: Sequence[Field],
    control: Control | None,
    shown: Shown | None,
) -> RegionQuestion:
    """Make a question of a control's commonest kind of region. `texts` are the fields that spans may lie in."""
    main = max(sketch.places.keys() & DRAWN, key=lambda place: (sketch.places[place], place.value))
    drawn = AREAS if main in AREAS else {main}
    is_timed = main is ValueSite.SPAN and (shown.tag in _TIMED_TAGS if shown else sketch.is_timed)
    kind = "image" if main in _ON_IMAGES else "time" if is_timed else "text"

    def values_of(row: int) -> list[Value]:
        return [value for value in values_in(row) if value.place in drawn]

    def spans_of(row: int) -> list[Marked]:
        return [_marked(value, label) for value in values_of(row) for label in _labels(value)]

    def draw(rows: Ints, notices: list[Notice]) -> Iterator[list[Canvas]]:
        for place, count in sketch.places.items():
            if place not in drawn:
                notices += left_out(count, "result", f" of a kind that is not compared with these: {place.value}.")
        if kind == "text":
            return text_canvases(rows, spans_of, [passages_in(text(), _reader(main, shown)) for text in texts], notices)
        return map(_on_images if kind == "image" else _in_time, map(values_of, rows.tolist()))

    # Where a control is left blank, the task was still seen.
    seen = replace(cells, values=[cell or [] for cell in cells.values])
    return RegionQuestion(kind, seen, draw, control.levels if control else tuple, in_percent=kind == "image")


def _labels(value: Value) -> Sequence[Label | None]:
    """List a region's labels. With two, it counts once for each."""
    return value.region_labels or [None]


def _in_time(values: list[Value]) -> list[Canvas]:
    length = next((value.original_length for value in values if value.original_length), None)
    spans = [Span(label, float(v.start or 0), float(v.end or 0)) for v in values for label in _labels(v)]
    return [Canvas(spans, {"length": length} if length else None)]


def _on_images(values: list[Value]) -> list[Canvas]:
    by_item: defaultdict[int | None, list[Value]] = defaultdict(list)
    for value in values:
        by_item[value.item_index].append(value)
    return [_on_image(item, given) for item, given in by_item.items()]


def _on_image(item: int | None, values: list[Value]) -> Canvas:
    width, height = next(
        ((v.original_width, v.original_height) for v in values if v.original_width and v.original_height), (None, None)
    )
    shapes: list[Shape] = []
    for v in values:
        for label in _labels(v):
            if v.rle is not None:
                size = v.original_width or width or 0, v.original_height or height or 0
                shapes.append(Brushed(label, partial(brush_mask, v.rle, *size)))
            elif v.place is ValueSite.KEYPOINT:
                shapes.append(Keypoint(label, v.x or 0, v.y or 0))
            elif v.x is None:
                shapes.append(Outline(label, v.points or []))
            else:
                shapes.append(Box(label, v.x, v.y or 0, v.width or 0, v.height or 0, v.rotation or 0))
    return Canvas(shapes, {"width": width, "height": height} if width and height else None, item)


def _marked(value: Value, label: Label | None) -> Marked:
    quote = value.text if type(value.text) is str else None
    if value.global_offsets:
        return Marked(label, value.global_offsets.start, value.global_offsets.end, quote)
    start, end = int(value.start or 0), int(value.end or 0)
    if value.start_offset is None:
        return Marked(label, start, end, quote)
    return Marked(label, value.start_offset, value.end_offset or 0, quote, (start, end))


def _reader(place: ValueSite, shown: Shown | None) -> Callable[[Any], list[str] | None]:
    settings = shown.settings if shown else {}
    if settings.get("valuetype", "").casefold() == "url":  # the text is elsewhere, and is never fetched
        return lambda _: None
    if place is ValueSite.PARAGRAPHS:
        return partial(_turns_of_dialogue, settings.get("textkey", "text"))
    return _shown_text if place is ValueSite.HTML else as_paragraphs


def _turns_of_dialogue(key: str, cell: Any) -> list[str] | None:
    turns = parsed_cell(cell)
    if type(turns) is not list or not all(type(turn) is dict and type(turn.get(key)) is str for turn in turns):
        return None
    return [turn[key] for turn in turns]


def _shown_text(cell: Any) -> list[str] | None:
    """Return what `globalOffsets` count: the text between the tags, with one character for each <br>."""
    return [html.unescape(_TAG.sub("", _BREAK_TAG.sub("\n", cell)))] if type(cell) is str else None
