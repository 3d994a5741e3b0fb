"""Reads xlsx, xls and ods workbooks with calamine."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, time
from itertools import chain
from typing import Any

from kappa_service.lazy import lazy
from kappa_service.problems import Choice, Problem, Refusal, did_you_mean, show
from kappa_service.reading.containers.workbook_xml import check_size, uncalculated_cells
from kappa_service.reading.files import Upload, bad_file, check_file_count, members
from kappa_service.reading.frame import match_name
from kappa_service.reading.tables import RawSheet
from kappa_service.study.coded import encode

UNCALCULATED = "#UNCALCULATED!"  # stands for a formula that has no stored value, as #REF! does for a broken one


def workbook_sheets(file: Upload, named: list[str] | None) -> list[RawSheet]:
    """Read the sheets that the caller named, or else all that are visible and hold a table."""
    import python_calamine

    check_size(file)
    uncalculated = uncalculated_cells(file)
    has_merges = all(part.name != "content.xml" for part in members(file))  # calamine does not read those of ods
    with _refusing_damage(file):
        book = python_calamine.load_workbook(Upload("", file.whole()).open())
        about = [sheet for sheet in book.sheets_metadata if sheet.typ == python_calamine.SheetTypeEnum.WorkSheet]
    check_file_count(len(about), "sheets")
    visible = [sheet.name for sheet in about if sheet.visible == python_calamine.SheetVisibleEnum.Visible]
    sheets = []
    for name in [_find(name, [sheet.name for sheet in about]) for name in named or ()] or visible:
        with _refusing_damage(file):
            sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
            grid = _Grid(sheet.to_python(skip_empty_area=False, preserve_errors=True), uncalculated.get(name, []))
        grid.fill_merges(sheet.merged_cell_ranges if has_merges else [], file)
        if named or sum(len(row) - row.count("") > 1 for row in grid.rows) > 1:
            columns = [replace(encode(cells), is_text=True) for cells in zip(*grid.rows, strict=True)]
            sheets.append(RawSheet(name, f"Sheet {show(name)}", columns, {"sheet": name}, workbook=file.stem))
    if not sheets:
        raise bad_file(f"{file.title} has no sheet with a table in it.")
    return sheets


def _find(name: str, names: list[str]) -> str:
    if (match := match_name(name, names)) is not None:
        return match
    message = f"The workbook has no sheet {show(name)}; {did_you_mean(name, names)}"
    choices = tuple(Choice(f"Sheet {show(other)}", {"sheet": other}) for other in names)
    raise Refusal([Problem("/sheet", "invalid", message, choices=choices)])


@contextmanager
def _refusing_damage(file: Upload) -> Iterator[None]:
    try:
        yield
    except OverflowError:
        message = "has a cell that is formatted as a date or a duration, but whose number is too large for one."
        raise bad_file(f"{file.title} {message} Format its column as numbers, or save the sheet as CSV.") from None
    except BaseException as error:  # a panic in calamine is no Exception, and has no class to import
        if not type(error).__module__.startswith(("python_calamine", "pyo3_runtime", "_python_calamine")):
            raise
        raise bad_file(f"{file.title} is not a workbook that can be read: it may be damaged or encrypted.") from None


class _Grid:
    """A worksheet's cells as text, row by row."""

    def __init__(self, cells: list[list[Any]], uncalculated: list[tuple[int, int]]) -> None:
        self._width = max([len(cells[0]) if cells else 0, *(column + 1 for _, column in uncalculated)])
        cells += [[]] * (max((row + 1 for row, _ in uncalculated), default=0) - len(cells))
        self.rows = [[*map(_text, row), *[""] * (self._width - len(row))] for row in cells]
        for row, column in uncalculated:
            self.rows[row][column] = UNCALCULATED

    @lazy
    def _n_cells_with(self) -> Counter[str]:
        return Counter(chain.from_iterable(self.rows))

    def fill_merges(self, merges: list[Any], file: Upload) -> None:
        """Copy a merged cell's value into all that it covers, as for an id down its rows or a label that two share.

        A title or a note, which stands alone in its row and nowhere else, stays in its corner.
        """
        area = 0
        for (top, left), (bottom, right) in merges:
            rows, width = self.rows[top : bottom + 1], min(right + 1, self._width) - left
            if not rows or width <= 0 or not (value := rows[0][left]):
                continue
            if (area := area + len(rows) * width) > len(self.rows) * self._width:
                raise bad_file(f"{file.title} is damaged: its merged cells overlap.")
            if width == 1 or self._n_cells_with[value] > 1 or rows[0].count("") < self._width - 1:
                for row in rows:
                    row[left : left + width] = [value] * width


def _text(cell: Any) -> str:
    """Write a cell as a spreadsheet shows it, which is to 15 digits."""
    if type(cell) is str:
        return cell
    if type(cell) is float:
        return f"{cell:.15g}" if abs(cell) < 1e15 else f"{cell:.0f}"
    if type(cell).__name__ == "CellError":
        return str(cell.value)
    return cell.isoformat() if isinstance(cell, date | time) else str(cell).lower()
