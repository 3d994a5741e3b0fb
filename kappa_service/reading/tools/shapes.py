"""The regions in an export, in the units of the analysis: code points, seconds or pixels."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from kappa_service.arrays import Ints
from kappa_service.limits import check_limit
from kappa_service.problems import show
from kappa_service.reading.frame import Frame
from kappa_service.reading.long import Keys
from kappa_service.reading.region_files.question import add_groups, name_the_unlabelled, region_question
from kappa_service.reading.source import FileRules, Question
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded
from kappa_service.study.region_records import Point, RegionRecords, RunLengths

Label = str | int | float | bool  # with `int`, or a decoder would turn 1 into 1.0
Document = dict[str, str | float]  # a text, a length, or a width and a height


class Span(NamedTuple):
    label: Label | None
    start: float
    end: float

    def add_to(self, records: RegionRecords, _scale: Point) -> None:
        records.span(self.label, self.start, self.end)


class Box(NamedTuple):
    label: Label | None
    x: float
    y: float
    width: float
    height: float
    degrees: float = 0  # clockwise, about (x, y)

    def add_to(self, records: RegionRecords, scale: Point) -> None:
        x, y = self.x * scale[0], self.y * scale[1]
        # A box that was dragged up or to the left may have a negative side.
        left, right = sorted((x, x + self.width * scale[0]))
        top, bottom = sorted((y, y + self.height * scale[1]))
        records.turned_box(self.label, (left, top, right, bottom), self.degrees, (x, y))


class Outline(NamedTuple):
    label: Label | None
    points: Sequence[Sequence[float]]

    def add_to(self, records: RegionRecords, scale: Point) -> None:
        records.polygon(self.label, [(x * scale[0], y * scale[1]) for x, y in self.points])


class Keypoint(NamedTuple):
    label: Label | None
    x: float
    y: float

    def add_to(self, records: RegionRecords, scale: Point) -> None:
        records.point(self.label, self.x * scale[0], self.y * scale[1])


class Brushed(NamedTuple):
    label: Label | None
    mask: Callable[[str], RunLengths]  # given the words for its place, in case it must be refused

    def add_to(self, records: RegionRecords, _scale: Point) -> None:
        records.mask(self.label, self.mask(f"{show(records.subjects[-1])} by {show(records.raters[-1])}"))


Shape = Span | Box | Outline | Keypoint | Brushed


class Canvas(NamedTuple):
    """What one annotation marked on one text, recording or image."""

    shapes: Sequence[Shape]
    document: Document | None = None
    item: int | None = None  # which one, where a task shows several


@dataclass
class RegionQuestion:
    """A question of regions."""

    kind: str  # "text", "time" or "image"
    cells: Coded  # by row: something, if it has regions; [] if it has none; null if the rater was not asked
    draw: Callable[[Ints, list[Notice]], Iterable[list[Canvas]]]  # the canvases of these rows, adding any notices
    levels: Callable[[], Sequence[Label]] = tuple  # where the project declares them
    nothing_is_answer: bool = True  # whether a row with no regions was seen, unless the caller says
    doubts: list[Notice] = field(default_factory=list)  # about that
    in_percent: bool = False  # of the image's width and height


def drawn_question(frame: Frame, rows: Ints, name: str, drawing: RegionQuestion, rules: FileRules) -> Question:
    """Build the question a subject at a time, to save memory. `frame` starts with the subject and rater of `rows`."""
    (subject_name, subjects), (rater_name, raters), *_ = frame.columns.items()
    order = subjects.codes.argsort(kind="stable")
    notices: list[Notice] = []
    drawn = zip(subjects.codes[order].tolist(), order.tolist(), drawing.draw(rows[order], notices), strict=True)
    records, documents, places = RegionRecords(is_text=True), {}, []
    for code, annotations in groupby(drawn, itemgetter(0)):
        by_place = {place: {canvas.item: canvas for canvas in canvases} for _, place, canvases in annotations}
        for item, document in _items(by_place.values()).items():
            subject = subjects.values[code] if item is None else f"{subjects.values[code]} / {item}"
            scale = (1.0, 1.0)
            if document:
                documents[subject] = document
                if drawing.in_percent:
                    scale = (float(document["width"]) / 100, float(document["height"]) / 100)
            for place, canvases in by_place.items():
                records.seen(subject, raters[place])
                places.append(place)
                for shape in canvases[item].shapes if item in canvases else ():
                    shape.add_to(records, scale)
        check_limit("regions", len(records.labels), "regions or more", "Send a part, or use `where`.", "/file")
    notices += name_the_unlabelled(records)
    question = region_question(
        records, documents, drawing.kind, lambda record, _: frame.spot(places[record], name), drawing.levels(), notices
    )
    add_groups(question, frame, Keys(subject_name, rater_name), subjects, rules, places)
    return question


def _items(annotations: Iterable[dict[int | None, Canvas]]) -> dict[int | None, Document | None]:
    """List the items of a task that anyone marked, with their documents. Whoever submitted the task saw each."""
    items: dict[int | None, Document | None] = {}
    for canvases in annotations:
        for item, canvas in canvases.items():
            items[item] = items.get(item) or canvas.document
    return items or {None: None}
