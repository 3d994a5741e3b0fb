"""A square matrix as shades of one blue, with orange for negative values: safe for colour-blind readers and in grey."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from service.web.svg import INK, MUTED, WIDTH, Drawing, is_known, text, text_width

_BLUES = ("#eef4fb", "#d6e6f5", "#b7d3ec", "#92bce0", "#69a2d3", "#2f74b5", "#1f5c9e", "#124680", "#0a305c")
_NEGATIVE, _UNDEFINED = "#f3c08f", "#dddddd"
_OTHER_COLOURS = {_NEGATIVE: "below 0", _UNDEFINED: "undefined"}
_DARK = _BLUES[5:]
_MOST_WITH_NUMBERS = 40

Cells = dict[tuple[int, int], float | None]


def heat_map(
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Cells,
    top: float,
    write: Callable[[float | None], str],
    titles: tuple[str, str] = ("", ""),
    mark_diagonal: bool = False,
) -> Drawing:
    """`top` is the value of the darkest shade, and `titles` name the rows and the columns; a triangle has none."""
    n = max(len(rows), len(columns))
    size = 13 if n <= 16 else 11
    room = min(200 if n <= 16 else 130, max(text_width(label, size) for label in (*rows, *columns)) + 1)
    left = room + (30 if titles[0] else 8)
    side = min(
        max(64 if n <= 6 else 44, min(room + 10, 110) if n <= 4 else 0),
        (WIDTH - left - (0 if n <= 4 else 0.5 * room)) / n,
    )
    side = max(side, 19) if n <= _MOST_WITH_NUMBERS else side
    tall = min(side, 44)
    is_flat = room + 6 <= side or n <= 3
    above = (24 if is_flat else 0.87 * room + 18) + (20 if titles[1] else 0)
    width, height = side * len(columns), tall * len(rows)

    shapes: defaultdict[str, list[str]] = defaultdict(list)
    numbers = []
    gap = 1 if side >= 8 else 0
    box = f"h{side - gap:.1f}v{tall - gap:.1f}h{gap - side:.1f}z"

    def outlines(places: Iterable[tuple[int, int]], stroke: str) -> str:
        path = "".join(f"M{left + j * side:.1f} {above + i * tall:.1f}{box}" for i, j in places)
        return f'<path fill="none" stroke="{stroke}" stroke-width="{1 if gap else 0.3}" d="{path}"/>'

    for (i, j), value in cells.items():
        colour, x, y = _shade(value, top), left + j * side, above + i * tall
        shapes[colour].append(f"M{x:.1f} {y:.1f}{box}")
        if n <= _MOST_WITH_NUMBERS:
            figure = write(value)
            font = min(size, (side - 3) / max(len(figure), 2) / 0.64)
            numbers.append(
                text(
                    x + (side - 1) / 2,
                    y + tall / 2,
                    figure,
                    "middle",
                    round(font, 1),
                    "#fff" if colour in _DARK else INK,
                )
            )
    parts = [f'<path fill="{colour}" d="{"".join(boxes)}"/>' for colour, boxes in shapes.items()] + numbers
    if n <= _MOST_WITH_NUMBERS:
        blanks = ((i, j) for i in range(n) for j in range(n if titles[0] else i + 1) if (i, j) not in cells)
        parts.append(outlines(blanks, "#eef1f5"))
    if mark_diagonal:
        parts.append(outlines(((i, i) for i in range(n)), INK))

    every = math.ceil((size + 2) / tall)
    parts += [
        text(left - 7, above + (i + 0.5) * tall, rows[i], "end", size, room=room) for i in range(0, len(rows), every)
    ]
    for j in range(0, len(columns), every):
        x = left + (j + 0.5) * side
        if is_flat:
            parts.append(text(x, above - 12, columns[j], "middle", size, room=side - 4))
        else:
            parts.append(
                text(
                    x,
                    above - 7,
                    columns[j],
                    size=size,
                    room=room,
                    extra=f' transform="rotate(-60 {x:.1f} {above - 7:.1f})"',
                )
            )
    if titles[0]:
        middle = above + height / 2
        parts.append(
            text(8, middle, titles[0], "middle", 12, MUTED, height + 30, f' transform="rotate(-90 8 {middle:.1f})"')
        )
        parts.append(text(left + width / 2, 8, titles[1], "middle", 12, MUTED, max(width, 150)))
    drawing = Drawing("".join(parts), above + height + 8, left + width + (2 if is_flat else 0.5 * room))
    return drawing.above(_legend(left, top, write, shapes)) if n > 6 else drawing


def _shade(value: float | None, top: float) -> str:
    if value is None or not is_known(value):
        return _UNDEFINED
    return _NEGATIVE if value < -0.005 else _BLUES[min(int(max(value, 0) / top * len(_BLUES)), len(_BLUES) - 1)]


def _legend(left: float, top: float, write: Callable[[float | None], str], used: Iterable[str]) -> Drawing:
    swatches = [(left + 16 + 18 * i, colour) for i, colour in enumerate(_BLUES)]
    parts = [
        text(left + 10, 10, "0", "end", 12, MUTED),
        text(left + 184, 10, "1" if top == 1 else write(top), size=12, fill=MUTED),
    ]
    for i, colour in enumerate(colour for colour in _OTHER_COLOURS if colour in used):
        swatches.append((left + 230 + 96 * i, colour))
        parts.append(text(left + 254 + 96 * i, 10, _OTHER_COLOURS[colour], size=12, fill=MUTED))
    parts += [f'<rect x="{x:.1f}" y="4" width="18" height="12" fill="{colour}"/>' for x, colour in swatches]
    return Drawing("".join(parts), 22, swatches[-1][0] + 90)
