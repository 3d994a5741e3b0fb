"""The columns of a sheet that say where a region lies, and their cells as numbers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from kappa_service.arrays import Floats
from kappa_service.problems import refusal, show
from kappa_service.reading.cells import as_labels
from kappa_service.reading.frame import Frame, side_by_side
from kappa_service.reading.headings import words
from kappa_service.reading.source import FileRules
from kappa_service.study.labels import as_number

NEAR, FAR = ("start", "centre"), ("end", "last", "size")
KEYS = (*NEAR, *FAR, "polygon", "point")
Bounds = dict[str, list[str]]  # some of KEYS, each with its columns

_STARTS = {"start", "begin", "onset", "from", "first", "tmin", "anfang", "début", "inicio"}
_ENDS = {"end", "stop", "to", "finish", "last", "tmax", "ende", "fin"}
_TIMES = {"time", "onset", "s", "sec", "secs", "seconds", "ms", "msec", "frame", "tmin", "duration"}
_CORNERS = ["x1 y1 x2 y2", "xmin ymin xmax ymax", "minx miny maxx maxy", "xtl ytl xbr ybr", "left top right bottom"]
_CORNERS += ["x0 y0 x1 y1"]
_ORIGINS = {
    "start": ["x y", "left top", "xmin ymin", "x1 y1"],
    "centre": ["cx cy", "xc yc", "xcenter ycenter", "centerx centery", "xcentre ycentre"],
}
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]?\d(?:[.,]\d+)?)")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")


def named_bounds(frame: Frame, rules: FileRules) -> Bounds:
    """Return the columns of bounds that the caller named."""
    given = {key: rules.columns[key] for key in KEYS if key in rules.columns}
    return {
        key: [frame.find(name, f"/columns/{key}") for name in ([names] if key == "polygon" else names)]
        for key, names in given.items()
    }


def fitting_bounds(frame: Frame, free: list[str], rules: FileRules) -> list[Bounds]:
    """List the bounds that the caller named, or else what the headings suggest."""
    named = named_bounds(frame, rules)
    if _is_whole(named):
        return [named]
    if not named:
        numeric = [name for name in free if _holds_numbers(frame, name)]
        areas = [*_boxes(free), *_polygons(free)] or [*_spans(numeric)]
        return (_points(numeric) or areas) if rules.needs_points else (areas or _points(numeric))
    message = (
        "Name `start` or `centre`, and `end`, `last` or `size`: one column each for spans, and two each for boxes. "
        "Or name `polygon` alone, or two or three columns in `point`."
    )
    raise refusal(f"/columns/{next(iter(named))}", "invalid", message)


def _is_whole(bounds: Bounds) -> bool:
    if "polygon" in bounds:
        return len(bounds) == 1
    if "point" in bounds:
        return len(bounds) == 1 and len(bounds["point"]) in (2, 3)
    sizes = [len(names) for names in bounds.values()]
    has_both = len(bounds.keys() & NEAR) == 1 and ("centre" not in bounds or "size" in bounds)
    return has_both and sizes in ([1, 1], [2, 2])


def _spans(names: list[str]) -> Iterator[Bounds]:
    """`start_char` goes with `end_char`, and `onset` with `offset`."""
    for start in names:
        own = set(words(start))
        if own & _STARTS:
            others = {name: set(words(name)) for name in names if name != start}
            marks = _ENDS | ({"offset"} if "onset" in own else set())
            ends = [name for name, its in others.items() if its & marks]
            ends = [name for name in ends if others[name] - marks == own - _STARTS] or ends
            sizes = [name for name, its in others.items() if its & {"duration", "length", "len"}]
            if ends:
                yield {"start": [start], "last" if "last" in others[ends[0]] else "end": ends[:1]}
            elif sizes:
                yield {"start": [start], "size": sizes[:1]}


def rising_pairs(frame: Frame, names: list[str]) -> list[Bounds]:
    """For headings that say nothing, find neighbouring columns that are blank together, and rise and fall together."""
    numbers = {
        name: np.array(list(map(_number, cells.values)), float)[cells.codes]
        for name, cells in frame.columns.items()
        if name in names and _holds_numbers(frame, name) and len(cells.values) >= 5
    }

    def are_bounds(start: Floats, end: Floats) -> bool:
        is_filled = ~np.isnan(start)
        if (is_filled == np.isnan(end)).any() or not (start < end)[is_filled].all() or is_filled.sum() < 5:
            return False
        return bool(np.std((end - start)[is_filled]) < np.std(start[is_filled]))

    pairs = (pair for pair in pairwise(frame.columns) if numbers.keys() >= set(pair))
    return [{"start": [a], "end": [b]} for a, b in pairs if are_bounds(numbers[a], numbers[b])]


def _boxes(names: list[str]) -> list[Bounds]:
    """Beside two corners, a width and a height are the image's."""
    bare = {re.sub(r"^b?box|\(.*|[\W_]", "", name.casefold()): name for name in reversed(names)}

    def columns(headings: str) -> list[str]:
        return [bare[heading] for heading in headings.split()] if bare.keys() >= set(headings.split()) else []

    if corners := next(filter(None, map(columns, _CORNERS)), None):
        return [{"start": corners[:2], "end": corners[2:]}]
    size = columns("w h") or columns("width height")
    origins = ((key, origin) for key, pairs in _ORIGINS.items() for origin in map(columns, pairs) if origin)
    return [{key: origin, "size": size} for key, origin in origins if size]


def _polygons(names: list[str]) -> list[Bounds]:
    return [{"polygon": [name]} for name in names if name.casefold() in ("polygon", "outline", "vertices")]


def _points(names: list[str]) -> list[Bounds]:
    """Find headings that differ only in their axis, such as `x` and `y`, or `pos_x_mm`, `pos_y_mm` and `pos_z_mm`."""
    by_words = {tuple(words(name)): name for name in reversed(names)}
    fitting = []
    for own in (own for own in reversed(by_words) if "x" in own):
        x, y, z = (by_words.get(tuple(axis if word == "x" else word for word in own)) for axis in "xyz")
        fitting += [{"point": [x, y, *([z] if z else [])]}] if x and y else []
    return fitting


def _holds_numbers(frame: Frame, name: str) -> bool:
    cells = [str(cell) for cell in frame.columns[name].values[:100] if cell not in ("", None)]
    return 2 * sum(bool(re.fullmatch(r"[+\-\N{MINUS SIGN}]?[\d.][\d.,:'\seE+]*", cell)) for cell in cells) >= len(cells)


def is_of_time(frame: Frame, bounds: Bounds) -> bool:
    """Whole seconds or milliseconds would otherwise be taken for characters."""
    names = [name for names in bounds.values() for name in names]
    has_clock = any(_CLOCK.fullmatch(str(cell)) for cell in frame.columns[names[0]].values[:100])
    return has_clock or any(_TIMES.intersection(words(name)) for name in names)


def corners(frame: Frame, bounds: Bounds, rules: FileRules) -> Floats:
    """Return for each row a start and an end, a box's corners, or a point's coordinates; or NaN with no region."""
    if "point" in bounds:
        return _numbers(frame, bounds["point"], rules)
    (near_key, near), (far_key, far) = sorted(bounds.items(), key=lambda item: item[0] in FAR)
    first, second = np.hsplit(_numbers(frame, near + far, rules), 2)
    if near_key == "centre":
        first = first - second / 2
    return np.hstack([first, first + second if far_key == "size" else second + (far_key == "last")])


def _numbers(frame: Frame, names: list[str], rules: FileRules) -> Floats:
    cells = side_by_side([frame.columns[name] for name in names])
    cells = as_labels(frame, names, cells, replace(rules, levels=None, multi_label=False))
    values = np.array([_number(cell) for cell in cells.values], float)
    is_blank = np.zeros(len(values), bool)
    for code in np.flatnonzero(np.isnan(values)).tolist():
        is_blank[code] = rules.looks_missing(cells.values[code])
    numbers, blanks = (by_value[cells.codes].reshape(len(frame), -1) for by_value in (values, is_blank))
    for cell in np.flatnonzero(np.isnan(numbers) & ~blanks.all(axis=1, keepdims=True))[:1].tolist():
        row, column = divmod(cell, len(names))
        fault = (
            "This bound is blank, but the row has others"
            if blanks[row, column]
            else f"{show(cells[cell])} is not a number"
        )
        raise frame.bad_cell(row, names[column], f"{fault}.", "invalid_region")
    return numbers


def _number(cell: Any) -> float | None:
    if (number := as_number(cell)) is not None or type(cell) is not str or not (clock := _CLOCK.fullmatch(cell)):
        return number
    return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3].replace(",", "."))


def outline(frame: Frame, row: int, name: str) -> list[tuple[float, float]]:
    """Parse `[[x, y], ...]`, `x,y;x,y` or any other list of x and y in turn."""
    cell = frame.columns[name][row]
    numbers = list(map(float, _NUMBER.findall(text := str(cell))))
    if len(numbers) % 2 or len(numbers) < 6 or re.search(r"[\])]\s*[\])]\s*,|\)\s*,\s*\(\D*\d+ \d", text):
        fault = f"{show(cell)} is not one outline of three or more points, each an x and a y."
        raise frame.bad_cell(row, name, fault, "invalid_region")
    return list(zip(numbers[::2], numbers[1::2], strict=True))
