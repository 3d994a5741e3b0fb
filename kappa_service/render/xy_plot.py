"""A plot with two axes. In a page it takes the width that there is, and its text keeps its size."""

from collections.abc import Sequence
from dataclasses import dataclass

from kappa_service.render import svg
from kappa_service.render.axis import Axis
from kappa_service.render.svg import MUTED, RULE, WIDTH, Drawing

_HEIGHT, _RIGHT, _ABOVE, _BELOW = 220, 40, 30, 50


@dataclass(frozen=True)
class XyPlot:
    x_axis: Axis
    y_axis: Axis
    x_ticks: Sequence[tuple[float, str]]
    x_title: str
    y_title: str
    behind: str  # marks under the grid lines
    in_front: str

    @property
    def widest_tick(self) -> str:
        """The label on the upright axis that needs the most room."""
        return max(map(self.y_axis.tick_name, self.y_axis.ticks), key=svg.text_width)

    def marks(self) -> str:
        x, y, parts = self.x_axis.x, self.y_axis.y, [self.behind]
        for tick in self.y_axis.ticks:
            parts.append(svg.line("0", y(tick), "100%", y(tick), RULE if tick else MUTED))
            parts.append(svg.text(-8, y(tick), self.y_axis.tick_name(tick), "end", 11, MUTED))
        is_crowded = sum(len(name) + 2 for _, name in self.x_ticks) > 32
        for i, (tick, name) in enumerate(self.x_ticks):
            kind = 'class="minor"' if is_crowded and i % 2 else ""  # a phone has no room for these
            parts.append(f'<g transform="translate(0 4)">{svg.line(x(tick), "98%", x(tick), "100%", MUTED)}</g>')
            parts.append(svg.text(x(tick), "100%", name, "middle", 11, MUTED, f'transform="translate(0 15)" {kind}'))
        return "".join(parts) + self.in_front

    def drawing(self) -> Drawing:
        left = max(40, svg.text_width(self.widest_tick, 11) + 12)
        parts = [
            svg.text(0, 8, self.y_title, size=12, fill=MUTED),
            svg.viewport(left, _ABOVE, WIDTH - left - _RIGHT, _HEIGHT, self.marks()),
            svg.text((WIDTH + left - _RIGHT) / 2, _ABOVE + _HEIGHT + 36, self.x_title, "middle", 12, MUTED),
        ]
        return Drawing("".join(parts), _ABOVE + _HEIGHT + _BELOW)
