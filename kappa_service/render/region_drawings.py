"""One subject with each rater's regions: under its text, on a timeline, or as outlines on a blank frame."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from kappa_service.render import svg
from kappa_service.render.axis import Axis
from kappa_service.results.regions import DisputedRegions, MarkedRegion
from kappa_service.words import name_of, rater_name

_LINE_WIDTH = 36  # in narrow characters: what a phone has room for. A wider page sets two lines end to end.
_FRAME_SIZE = 200
_LABELS_IN_FRAME = 12
_WORD = re.compile(r"\s*(?:[^\s\u2e80-\U0010ffff]{1,24}|\S)\s*|\s+")  # Chinese and Japanese may break anywhere


def tone(region: MarkedRegion) -> str:
    """Return the CSS class for how many other raters agree."""
    return "agreed" if region.agreement == 1 else "split" if region.agreement else "alone"


class Tags:
    """What a region is labelled with. A narrow one cuts its tag short, so labels that start alike are numbered."""

    def __init__(self, subjects: list[DisputedRegions], may_be_cut: bool) -> None:
        names = sorted({name_of(r.label) for subject in subjects for marks in subject.marks for r in marks.regions})
        are_alike = may_be_cut and len({name[:1] for name in names}) < len(names)
        self._tags = {name: f"{i} {name}" if are_alike else name for i, name in enumerate(names, 1)}
        self.key = list(self._tags.values()) if are_alike else []

    def of(self, region: MarkedRegion) -> str:
        return self._tags[name_of(region.label)]


def _bounds(region: MarkedRegion) -> tuple[float, float]:
    return region.start or 0, region.end or 0


def lanes(regions: list[MarkedRegion], first: float, last: float) -> list[list[MarkedRegion]]:
    """Lay a rater's spans within a stretch in as few rows as keep them apart. They come sorted by start."""
    rows: list[list[MarkedRegion]] = []
    for region in regions:
        start, end = _bounds(region)
        if start < last and end > first:
            row = next((row for row in rows if _bounds(row[-1])[1] <= start), None)
            if row is None:
                rows.append([region])
            else:
                row.append(region)
    return rows or [[]]


@dataclass(frozen=True)
class Piece:
    """Some of a line. In a rater's lane it is invisible, and gives a bar the width of the words above in any font."""

    text: str
    region: MarkedRegion | None


@dataclass(frozen=True)
class Line:
    text: str
    lanes: list[tuple[str, list[Piece]]]  # a rater's name heads the first of their lanes

    @property
    def is_bare(self) -> bool:
        return not any(piece.region for _, pieces in self.lanes for piece in pieces)


def text_lines(subject: DisputedRegions) -> list[list[Line]]:
    """Return the window's text in pairs of lines. The two lines of a pair have the same lanes, so they can join up."""
    text, origin = re.sub(r"[\s\x00-\x1f]", " ", subject.text or ""), int(subject.window[0])
    breaks = list(_line_breaks(text))
    pairs = []
    for i in range(0, len(breaks) - 1, 2):
        edges = breaks[i : i + 3]
        rows = [
            (rater_name(marks.rater) if place == 0 else "", lane)
            for marks in subject.marks
            for place, lane in enumerate(lanes(marks.regions, origin + edges[0], origin + edges[-1]))
        ]
        if not any(lane for _, lane in rows):
            rows = []
        pairs.append(
            [
                Line(text[a:b], [(name, list(_pieces(text[a:b], origin + a, lane))) for name, lane in rows])
                for a, b in pairwise(edges)
            ]
        )
    return pairs


def _line_breaks(text: str) -> Iterator[int]:
    yield 0
    used = 0
    for word in _WORD.finditer(text):
        width = sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in word[0])
        if used and used + width > _LINE_WIDTH:
            yield word.start()
            used = 0
        used += width
    yield len(text)


def _pieces(line: str, origin: int, lane: list[MarkedRegion]) -> Iterator[Piece]:
    done = 0
    for region in lane:
        start, end = (min(max(int(bound) - origin, 0), len(line)) for bound in _bounds(region))
        if start < end:
            yield Piece(line[done:start], None)
            yield Piece(line[start:end], region)
            done = end
    yield Piece(line[done:], None)


class Timeline:
    def __init__(self, subject: DisputedRegions, tags: Tags) -> None:
        first, last = subject.window
        self._tags = tags
        self._axis = Axis(first, last, Axis.around([first, last]).step)
        self.rows = [
            (rater_name(marks.rater) if place == 0 else "", "".join(map(self._bar, lane)))
            for marks in subject.marks
            for place, lane in enumerate(lanes(marks.regions, first, last))
        ]

    def _bar(self, region: MarkedRegion) -> str:
        start, end = map(self._axis.share, _bounds(region))
        label = svg.text(3, "50%", self._tags.of(region)[:60], size=11) if end - start > 0.015 else ""
        return (  # an inner svg cuts off a label that is longer than its bar
            f'<svg x="{start:.2%}" width="{max(end - start, 0.003):.2%}" height="100%" class="{tone(region)}">'
            f'<rect width="100%" height="100%"/>{label}</svg>'
        )

    def ticks(self) -> str:
        axis = self._axis
        return "".join(svg.text(axis.x(t), "50%", axis.tick_name(t), "middle", 11, svg.MUTED) for t in axis.ticks)


class Viewport:
    """A blank frame, since the image itself is never loaded. Points in three dimensions are seen along z."""

    def __init__(self, subject: DisputedRegions, tags: Tags | None) -> None:
        self._left, self._top, right, bottom = subject.window
        self._scale = _FRAME_SIZE / max(right - self._left, bottom - self._top)
        width, height = self._point(right, bottom)
        self._width = width
        self.view_box = f"-3 -3 {width + 6:.1f} {height + 6:.1f}"
        everybody = [region for marks in subject.marks for region in marks.regions]
        self.panels = [("Together", self._drawn(everybody, None))]
        self.panels += [
            (f"{rater_name(marks.rater)} marked {marks.n_regions:,}", self._drawn(marks.regions, tags))
            for marks in subject.marks
        ]

    def _point(self, x: float, y: float) -> tuple[float, float]:
        return round((x - self._left) * self._scale, 1), round((y - self._top) * self._scale, 1)

    def _rings(self, region: MarkedRegion) -> list[list[tuple[float, float]]]:
        if region.point:
            return [[self._point(*region.point[:2])]]
        if region.box:
            x1, y1, x2, y2 = region.box
            return [[self._point(x1, y1), self._point(x2, y1), self._point(x2, y2), self._point(x1, y2)]]
        # Points that round to one place are drawn once, which keeps a traced outline small.
        return [list(dict.fromkeys(self._point(x, y) for x, y in ring)) for ring in region.polygons or []]

    def _drawn(self, regions: list[MarkedRegion], tags: Tags | None) -> str:
        outlines, labels = [], []
        for region in sorted(regions, key=lambda region: -region.agreement):
            rings = self._rings(region)
            path = "".join("M" + " ".join(f"{x:g} {y:g}" for x, y in ring) + "Z" for ring in rings)
            if region.point:
                path = f"{path[:-1]}m-3 0a3 3 0 0 0 6 0a3 3 0 0 0 -6 0"  # a small circle
            outlines.append(f'<path class="{tone(region)}" d="{path}"/>')
            if tags:
                x, y = min(rings[0], key=sum)
                anchor = "end" if x > 0.75 * self._width else "start"
                x, y = (x + (4 if anchor == "start" else -6), y - 5) if region.point else (x, y)
                labels.append(svg.text(x + 2, y + 7, tags.of(region)[:16], anchor, size=10))
        return "".join(outlines + labels[-_LABELS_IN_FRAME:])
