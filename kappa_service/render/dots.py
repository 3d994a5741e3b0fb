"""Figures on one axis, each with its interval. The ticks carry no adjectives: those cut-offs are only a convention.

A page shows a plot as a table, whose labels wrap and whose rows survive a phone and a page break. An SVG file lays the
same marks out by itself.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kappa_service.lazy import lazy
from kappa_service.render import svg
from kappa_service.render.axis import Axis
from kappa_service.render.lists import Cut
from kappa_service.render.svg import BLUE, INK, LINE_HEIGHT, MUTED, ORANGE, PALE_BLUE, RULE, WIDTH, Drawing
from kappa_service.results.base import Figure, Limits
from kappa_service.words import decimal, for_people, short_names, span

_WIDEST_LABEL = 210
_WIDEST_NOTE = 96


@dataclass(frozen=True)
class Dot:
    label: str
    value: Figure
    limits: Limits | None = None
    notes: Sequence[str] = ()  # one for each of the plot's `note_titles`
    detail: str = ""  # under the label
    absent: str = "undefined"
    is_total: bool = False
    last_note_span: str = ""  # in a page, the interval of the last note
    margin: Figure = None  # dashed through this row, this far below 0


@dataclass(frozen=True)
class DotPlot:
    label_title: str
    value_title: str
    dots: Sequence[Dot]
    note_titles: Sequence[str] = ()
    cut: Cut | None = None
    band: Limits | None = None  # shaded behind every row
    rule: Figure = None  # dashed through every row
    scale: Axis | None = None  # default: that of a kappa
    write: Callable[[Figure], str] = decimal
    write_limits: Callable[[Figure], str] = decimal
    tick_name: Callable[[float], str] = Axis.tick_name
    as_bars: bool = False

    @lazy
    def axis(self) -> Axis:
        lower_limits = [dot.limits.lower for dot in self.dots if dot.limits]
        return self.scale or Axis.of_kappas([self.rule, *lower_limits, *(dot.value for dot in self.dots)])

    @property
    def rows(self) -> list[tuple[str, Dot]]:
        return list(zip(short_names(dot.label for dot in self.dots), self.dots, strict=True))

    @property
    def has_intervals(self) -> bool:
        return any(span(dot.limits) for dot in self.dots)

    @property
    def label_size(self) -> str:
        """A class in a page, which gives the labels their share of the width."""
        longest = max((len(text) for dot in self.dots for text in (dot.label, dot.detail)), default=0)
        return "short-labels" if longest <= 10 else "long-labels" if longest > 22 else ""

    def figure(self, dot: Dot) -> str:
        return dot.absent if dot.value is None else self.write(dot.value)

    def interval(self, dot: Dot) -> str:
        return span(dot.limits, self.write_limits)

    def tick_labels(self) -> str:
        ticks = [] if self.as_bars else self.axis.ticks
        return "".join(svg.text(self.axis.x(t), "50%", self.tick_name(t), "middle", 11, MUTED) for t in ticks)

    @lazy
    def _backdrop(self) -> str:
        x, parts = self.axis.x, []
        if self.band and self.band.lower is not None and self.band.upper is not None:
            width = self.axis.share(self.band.upper) - self.axis.share(self.band.lower)
            parts.append(f'<rect x="{x(self.band.lower)}" width="{width:.2%}" height="100%" fill="{PALE_BLUE}"/>')
        parts += [svg.line(x(tick), "0", x(tick), "100%", RULE if tick else MUTED) for tick in self.axis.ticks]
        return "".join(parts)

    def marks(self, dot: Dot) -> str:
        x, colour, backdrop = self.axis.x, INK if dot.is_total else BLUE, self._backdrop
        if (rule := self.rule if dot.margin is None else -dot.margin) is not None:
            backdrop += svg.line(x(rule), "0", x(rule), "100%", ORANGE, 1.5, dashed=True)
        if dot.value is None:
            return backdrop
        if self.as_bars:
            return svg.line("0", "50%", x(dot.value), "50%", BLUE, 12)
        interval = ""
        if dot.limits and dot.limits.lower is not None and dot.limits.upper is not None:
            interval = svg.line(x(dot.limits.lower), "50%", x(dot.limits.upper), "50%", colour, 2)
        return f'{backdrop}{interval}<circle cx="{x(dot.value)}" cy="50%" r="5" fill="{colour}" stroke="#fff"/>'

    def drawing(self) -> Drawing:
        figures = [self.figure(dot) + (f" ({self.interval(dot)})" if span(dot.limits) else "") for dot in self.dots]
        titles = [self.value_title, *self.note_titles]
        rows = [[figure, *dot.notes] for figure, dot in zip(figures, self.dots, strict=True)]
        rooms = [
            max(min(svg.text_width(title, 12), _WIDEST_NOTE), *map(svg.text_width, cells))
            for title, *cells in zip(titles, *rows, strict=True)
        ]
        rights = [WIDTH - sum(room + 16 for room in rooms[i + 1 :]) for i in range(len(rooms))]
        labels = [self.label_title, *(text for label, dot in self.rows for text in (label, dot.detail))]
        label_room = min(_WIDEST_LABEL, max(map(svg.text_width, labels)))
        left = label_room + 20
        width = rights[0] - rooms[0] - 20 - left

        heads = [svg.wrapped(title, room, 12) for title, room in zip(titles, rooms, strict=True)]
        top = LINE_HEIGHT * max(map(len, heads)) + 4.0
        parts = [svg.text(0, top - 12, self.label_title, size=12, fill=MUTED)]
        parts.append(svg.viewport(left, top - 22, width, 20, self.tick_labels()))
        for right, head in zip(rights, heads, strict=True):
            parts.append(svg.text_lines(right, top - 4 - LINE_HEIGHT * len(head) / 2, head, "end", 12, MUTED))
        for (label, dot), cells in zip(self.rows, rows, strict=True):
            lines = svg.wrapped(label, label_room)
            details = svg.wrapped(for_people(dot.detail), label_room, 11) if dot.detail else []
            height = LINE_HEIGHT * len(lines + details) + 8
            middle = top + height / 2
            parts += [
                svg.text_lines(0, middle - LINE_HEIGHT * len(details) / 2, lines),
                svg.text_lines(0, middle + LINE_HEIGHT * len(lines) / 2, details, size=11, fill=MUTED),
                svg.viewport(left, top, width, height, self.marks(dot)),
            ]
            parts += [svg.text(right, middle, cell, "end") for right, cell in zip(rights, cells, strict=True)]
            top += height
        if self.cut:
            parts.append(svg.text(0, top + 14, self.cut.note, size=12, fill=MUTED))
        return Drawing("".join(parts), top + (34 if self.cut else 12))
