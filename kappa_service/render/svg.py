"""SVG pieces. All text goes through `text`, which escapes it; styling is by attribute, which any CSP allows."""

import re
import textwrap
import unicodedata
from dataclasses import dataclass
from html import escape

INK, MUTED, RULE, BLUE, PALE_BLUE, ORANGE = "#1c2430", "#566170", "#d9dee5", "#1a5fa8", "#d6e6f5", "#b85400"
WIDTH = 800
LINE_HEIGHT = 17
_MARGIN = 16
_FONT = "system-ui, -apple-system, 'Segoe UI', 'Noto Sans', 'Noto Sans CJK SC', sans-serif"
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Drawing:
    """A part of an image, `WIDTH` wide."""

    body: str
    height: float


def image(title: str, parts: list[Drawing]) -> str:
    """Return an SVG file with the parts one below another."""
    body, top = [], 0.0
    for part in parts:
        body.append(f'<g transform="translate({_MARGIN} {top + _MARGIN:g})">{part.body}</g>')
        top += part.height
    width, height = WIDTH + 2 * _MARGIN, top + 2 * _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height:g}" '
        f'viewBox="0 0 {width} {height:g}" font-family="{_FONT}" font-size="13" fill="{INK}">'
        f'<title>{_escaped(title)}</title><rect width="100%" height="100%" fill="#fff"/>{"".join(body)}</svg>'
    )


def viewport(x: float, y: float, width: float, height: float, body: str) -> str:
    """Room for marks that are placed in percent, as they are to stretch in a page."""
    return f'<svg x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" overflow="visible">{body}</svg>'


def _escaped(label: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", label), quote=False)


def _ems(character: str) -> float:
    """No font is at hand to measure, so these are the widths of a wide one."""
    if unicodedata.east_asian_width(character) in "WF":
        return 1.02
    if character in "MWmw@%=+\N{MINUS SIGN}":
        return 0.95
    if character in " .,:;'ijltfr|()":
        return 0.36
    return 0.72 if character.isupper() else 0.62


def text_width(label: str, size: float = 13) -> float:
    return size * sum(map(_ems, label))


def wrapped(label: str, room: float, size: float = 13) -> list[str]:
    width = text_width(label, size)
    return [label] if width <= room else textwrap.wrap(label, max(1, int(0.95 * len(label) * room / width)))


def _length(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.1f}"


def text(
    x: float | str, y: float | str, label: str, anchor: str = "start", size: float = 13, fill: str = INK, more: str = ""
) -> str:
    """Draw a line of text, centred on `y`."""
    place = f'x="{_length(x)}" y="{_length(y)}" dy=".35em" text-anchor="{anchor}"'
    return f'<text {place} font-size="{size:g}" fill="{fill}" {more}>{_escaped(label)}</text>' if label else ""


def text_lines(x: float, y: float, lines: list[str], anchor: str = "start", size: float = 13, fill: str = INK) -> str:
    """Several lines, together centred on `y`."""
    first = y - LINE_HEIGHT * (len(lines) - 1) / 2
    return "".join(text(x, first + LINE_HEIGHT * i, label, anchor, size, fill) for i, label in enumerate(lines))


def line(x1: str, y1: str, x2: str, y2: str, stroke: str = RULE, width: float = 1, dashed: bool = False) -> str:
    dashes = ' stroke-dasharray="4 3"' if dashed else ""
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{stroke}" stroke-width="{width:g}"{dashes}/>'


def heading(title: str) -> Drawing:
    lines = wrapped(title, WIDTH, 18)
    body = (text(0, 16 + 22 * i, label, size=16, more='font-weight="600"') for i, label in enumerate(lines))
    return Drawing("".join(body), 22 * len(lines) + 8)


def caption(words: str) -> Drawing:
    lines = wrapped(words, WIDTH) if words else []
    height = LINE_HEIGHT * len(lines)
    return Drawing(text_lines(0, height / 2, lines, fill=MUTED), height + 8 if lines else 0)
