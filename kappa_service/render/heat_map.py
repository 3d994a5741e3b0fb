"""A small matrix in shades of blue or orange, which colour-blind readers tell apart. Every cell has its figure."""

from collections.abc import Sequence
from dataclasses import dataclass

from kappa_service.render import svg
from kappa_service.render.svg import LINE_HEIGHT, MUTED, WIDTH, Drawing

MOST_IN_MATRIX = 10  # past this, a cell cannot be traced to its row and column
_WIDEST_LABEL, _LONGEST_WORD = 180, 110
# All are pale enough for dark figures, so that no step looks larger than another.
_BLUES = ("#f2f7fc", "#e4eef9", "#d3e4f4", "#c0d8ef", "#abcbe9", "#95bde2", "#7daddb", "#659dd3")
_ORANGES = ("#fef6ec", "#fdecd8", "#fbe1c2", "#f9d4aa", "#f6c691", "#f3b778", "#efa75e", "#ea9644")
FILLS = {
    "blank": "#f6f7f9",
    **{f"blue-{i}": fill for i, fill in enumerate(_BLUES)},
    **{f"orange-{i}": fill for i, fill in enumerate(_ORANGES)},
}


@dataclass(frozen=True)
class Cell:
    figure: str
    shade: str = "blank"  # a key of `FILLS`, and a class in a page
    note: str = ""  # under the figure

    @classmethod
    def shaded(cls, figure: str, depth: float, is_trouble: bool = False) -> "Cell":
        """`depth` runs from 0 to 1."""
        return cls(figure, f"{'orange' if is_trouble else 'blue'}-{min(int(depth * len(_BLUES)), len(_BLUES) - 1)}")


@dataclass(frozen=True)
class HeatMap:
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[Cell]]  # a triangle's rows are short
    row_title: str = ""
    column_title: str = ""

    @property
    def heading_width(self) -> float:
        """In pixels, for the columns' headings side by side, each broken at its spaces."""
        return sum(map(_least_width, self.columns))

    @property
    def letters(self) -> dict[str, str]:
        """A letter for each column, to stand in place of a heading that has no room."""
        return {name: chr(ord("A") + i) for i, name in enumerate(self.columns)}

    @property
    def legend(self) -> str:
        """What the letters stand for, where no row says so."""
        return "; ".join(f"{letter}: {name}" for name, letter in self.letters.items() if name not in self.rows)

    @property
    def has_long_words(self) -> bool:
        return max(map(_least_width, self.rows)) > _LONGEST_WORD

    def drawing(self) -> Drawing:
        room = min(_WIDEST_LABEL, max(map(svg.text_width, [*self.rows, self.row_title])))
        left = room + 10
        side = min(110, (WIDTH - left) / len(self.columns))
        keys = self.letters if max(map(_least_width, self.columns)) > side else {}
        heads = [[keys[name]] if keys else svg.wrapped(name, side - 4, 12) for name in self.columns]
        top = LINE_HEIGHT * (max(map(len, heads)) + bool(self.column_title)) + 6.0
        parts = [
            svg.text(left + side * len(heads) / 2, 8, self.column_title, "middle", 12, MUTED),
            svg.text(room, top - 12, self.row_title, "end", 12, MUTED),
        ]
        for j, head in enumerate(heads):
            middle = top - 4 - LINE_HEIGHT * len(head) / 2
            parts.append(svg.text_lines(left + side * (j + 0.5), middle, head, "middle", 12))
        for name, cells in zip(self.rows, self.cells, strict=True):
            lines = svg.wrapped(f"{name} ({keys[name]})" if name in keys else name, room)
            height = max(42 if any(cell.note for cell in cells) else 32, LINE_HEIGHT * len(lines) + 8)
            parts.append(svg.text_lines(room, top + height / 2, lines, "end"))
            parts += [svg.viewport(left + side * j, top, side - 2, height - 2, _marks(c)) for j, c in enumerate(cells)]
            top += height
        legend = svg.caption(self.legend if keys else "")
        parts.append(f'<g transform="translate(0 {top + 6:g})">{legend.body}</g>')
        return Drawing("".join(parts), top + legend.height + 12)


def _least_width(name: str) -> float:
    """Of a heading that is broken at its spaces into at most four lines."""
    return 4 + max([svg.text_width(name, 12) / 4, *(svg.text_width(word, 12) for word in name.split())])


def _marks(cell: Cell) -> str:
    figure = svg.text("50%", "32%" if cell.note else "50%", cell.figure, "middle", 13 if len(cell.figure) <= 6 else 10)
    note = svg.text("50%", "74%", cell.note, "middle", 11)
    return f'<rect width="100%" height="100%" rx="3" fill="{FILLS[cell.shade]}"/>{figure}{note}'
