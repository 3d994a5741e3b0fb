"""Which way a bare array is laid out. Other packages take raters in rows, counts, or a row for each rating.

Read as a row per subject, each of those gives a wrong figure with no error, so an array that looks like one is asked
about. The caller settles it with `format`.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from kappa_service.arrays import Floats, Ints, used_keys
from kappa_service.dispatch.catalogue import ANALYSES
from kappa_service.problems import Choice, Problem, Refusal, refusal, show, show_some
from kappa_service.schemas.bulk import GridField
from kappa_service.study.data import LARGEST_COUNT, Grid
from kappa_service.study.options import Fields
from kappa_service.study.values import is_number

_FORMATS = ("wide", "raters-in-rows", "counts", "table")
_READING_CELLS = ("levels", "scale", "missing", "multi_label")
_GRID = GridField("")
_FAR_WIDER = 10  # columns for each row
_ENOUGH_ROWS = 10  # for a pattern that is not exact to be no accident
_CELLS_SEEN = 600  # A layout shows in the first rows.


def laid_out(request: Fields) -> Fields:
    """Return the request with its array in the field that `format` names. With no `format`, ask if in doubt."""
    request = dict(request)
    layout, given = request.pop("format", None), request["ratings"]
    if layout not in (None, *_FORMATS):
        raise refusal("/format", "invalid", f"An array's format is one of {show_some(_FORMATS)}, not {show(layout)}.")
    try:
        grid = request["ratings"] = _GRID.read(given)
    except Refusal:
        return request  # The analysis refuses it, along with any other problems.
    if layout in ("counts", "table"):
        request[layout] = request.pop("ratings")
    elif layout == "raters-in-rows":
        if np.ptp(grid.lengths):
            raise refusal("/ratings", "wrong_shape", "The raters' rows differ in length. Use None for not rated.")
        request["ratings"] = _transposed(grid)
    elif layout is None and grid.raters is None and grid.lengths[0] > 1 and not np.ptp(grid.lengths):
        _ask_if_in_doubt(grid, request)
    return request


def _codes(grid: Grid) -> Ints:
    return grid.cells.codes.reshape(len(grid.lengths), -1)


def _transposed(grid: Grid) -> Grid:
    codes = _codes(grid).T
    return Grid(replace(grid.cells, codes=codes.ravel()), np.full(len(codes), codes.shape[1]))


def _ask_if_in_doubt(grid: Grid, request: Fields) -> None:
    if not (doubts := list(_doubts(grid, request))):
        return
    n_rows, n_columns = _codes(grid).shape
    as_it_is = Choice("A row per subject and a column per rater", {"format": "wide"}, n_rows, n_columns)
    choices = (*(choice for _, choice in doubts if choice), as_it_is)
    ways = ", or ".join(f'format="{choice.options["format"]}" for {choice.label.lower()}' for choice in choices)
    message = f"This {n_rows:,} x {n_columns:,} array {doubts[0][0]}. Say which it is: {ways}."
    raise Refusal([Problem("/ratings", "ambiguous", message, choices=choices)])


def _doubts(grid: Grid, request: Fields) -> Iterator[tuple[str, Choice | None]]:
    """Yield each sign of another layout, with the choice that reads it so."""
    (n_rows, n_columns), levels = _codes(grid).shape, request.get("levels")
    seen = _codes(grid)[: max(_CELLS_SEEN // n_columns, 3), :_CELLS_SEEN]
    values = grid.cells.values
    if (top := _as_counts(seen, values)) is not None:
        if type(levels) is list and n_rows == n_columns == len(levels) and any(n not in levels for n in values):
            yield "has a row and a column for each level", Choice("Two raters' table of counts", {"format": "table"})
        if _look_like_counts(top):
            counts = Choice("A row per subject and a count per level", {"format": "counts"}, n_rows)
            yield "has rows that add up to much the same total, as counts of ratings do", counts
    if n_columns > n_rows > 1 and (n_columns >= _FAR_WIDER * n_rows or _agree_better_transposed(grid, request)):
        turned = Choice("A row per rater and a column per subject", {"format": "raters-in-rows"}, n_columns, n_rows)
        yield "looks as if it has raters in rows, as the krippendorff package takes them", turned
    if n_columns == 3 and _look_like_ids(seen, values):
        yield "looks like a row for each rating, which goes in `records` under subject, rater and label", None


def _as_counts(codes: Ints, values: list[Any]) -> Floats | None:
    """Return these cells as numbers, if each could be a count. Each distinct value is looked at once."""
    used = used_keys(codes.ravel(), len(values))
    cells_used = [values[code] for code in used.tolist()]
    if all(is_number(cell) and 0 <= cell <= LARGEST_COUNT and cell == int(cell) for cell in cells_used):
        return np.array(cells_used, float)[used.searchsorted(codes)]
    return None


def _look_like_counts(cells: Floats) -> bool:
    """Agreement makes the rows' totals vary more than independent cells would. Those of counts hardly vary."""
    from_mean = cells - cells.sum(0) / len(cells)
    totals = cells.sum(1)
    squares, if_independent = np.square(from_mean.sum(1)).sum(), np.vdot(from_mean, from_mean)
    if len(cells) < 3 or totals.max() < 2 or not if_independent:
        return False
    return bool((totals == totals[0]).all() or (len(cells) >= _ENOUGH_ROWS and squares < if_independent / 4))


def _agree_better_transposed(grid: Grid, request: Fields) -> bool:
    options = {"scale": "interval"} if "levels" not in request else {}
    options |= {name: request[name] for name in _READING_CELLS if name in request}
    with suppress(Refusal):
        as_it_is, turned = (
            ANALYSES["krippendorff"].answer(options | {"ratings": each, "bootstrap": False}).kappa or 0
            for each in (grid, _transposed(grid))
        )
        return bool(turned > as_it_is)
    return False


def _look_like_ids(codes: Ints, values: list[Any]) -> bool:
    """Tell whether the first two columns hold nearly every pair of their values, and each only once."""
    pairs: set[tuple[str, str]] = set()
    for first, second, _ in codes.tolist():
        if (pair := (str(values[first]), str(values[second]))) in pairs:
            return False
        pairs.add(pair)
    n_possible = len({first for first, _ in pairs}) * len({second for _, second in pairs})
    return len(pairs) >= max(_ENOUGH_ROWS, 0.75 * n_possible)
