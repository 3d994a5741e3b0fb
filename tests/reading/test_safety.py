"""Files that are damaged, or small but built to swell, get a refusal and cause no crash."""

import datetime
import io
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from pytest import approx

from kappa_service.limits import LIMITS
from tests.reading.saving import as_xlsx, first_choices, problem, read, zipped
from tests.reading.test_layouts import Study

S = Study(0)
SHEET = "xl/worksheets/sheet1.xml"


def parts_of(book):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def saved(book):
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def opened(rows):
    return openpyxl.load_workbook(io.BytesIO(as_xlsx(Data=rows)))


def parquet(**columns):
    pyarrow.parquet.write_table(pyarrow.table(columns), buffer := io.BytesIO(), store_schema="note" not in columns)
    return buffer.getvalue()


def by_rater():
    return dict(zip(S.raters, map(list, zip(*S.rows, strict=True)), strict=True))


@pytest.mark.parametrize("kind", [pyarrow.timestamp("ns"), pyarrow.time64("ns"), pyarrow.duration("ns")])
def test_parquet_may_hold_nanoseconds(kind):
    times = pyarrow.array([1_000_000_001 + i for i in range(len(S.rows))], kind)
    nested = pyarrow.StructArray.from_arrays([times], ["at"])
    for extra in ({"time": times}, {"meta": nested}):
        assert read(parquet(item=S.ids, **extra, **by_rater()), levels=S.levels).kappa == approx(S.alpha)


def test_a_damaged_parquet_file_is_named():
    assert "damaged" in problem(parquet(**by_rater())[:-20], levels=S.levels).message


def test_a_duration_too_long_for_one_is_named():
    book = opened([[*row, datetime.timedelta(1) if i else "took"] for i, row in enumerate(S.wide())])
    book["Data"]["E2"] = 1_700_000_000
    book["Data"]["E2"].number_format = "[h]:mm:ss"
    assert "duration" in problem(saved(book), levels=S.levels).message


@pytest.mark.parametrize("encoding", ["idna", "undefined", "punycode", "zlib", "rot13", "nothing", "a\0"])
def test_a_codec_that_no_file_is_saved_in(encoding):
    assert problem(S.wide(), levels=S.levels, encoding=encoding).pointer == "/encoding"


def test_one_long_text_shared_by_many_cells_of_a_workbook():
    parts = parts_of(as_xlsx(Data=[["a", "b"]]))
    rows = b"".join(b'<row r="%d"><c r="A%d" t="s"><v>0</v></c></row>' % (i, i) for i in range(1, 100_001))
    parts[SHEET] = b"<worksheet><sheetData>" + rows + b"</sheetData></worksheet>"
    parts["xl/sharedStrings.xml"] = b"<sst><si><t>" + b"x" * 32_000 + b"</t></si></sst>"
    assert "once unpacked" in problem(zipped(parts), levels=S.levels).message


def test_one_long_text_shared_by_many_cells_of_parquet_is_held_once():
    n = 100_000 // len(S.rows)
    note = pyarrow.DictionaryArray.from_arrays([0] * (n * len(S.rows)), ["x" * 32_000])
    content = parquet(note=note, **{rater: labels * n for rater, labels in by_rater().items()})
    assert read(content, levels=S.levels).n_subjects == n * len(S.rows)
    assert pyarrow.default_memory_pool().max_memory() < 2**30


def test_merges_that_overlap():
    parts = parts_of(as_xlsx(Data=S.wide()))
    merges = b"<mergeCells>" + b'<mergeCell ref="A1:D20"/>' * 50_000 + b"</mergeCells>"
    parts[SHEET] = parts[SHEET].replace(b"</sheetData>", b"</sheetData>" + merges)
    assert "overlap" in problem(zipped(parts), levels=S.levels).message


def test_a_zip_may_swell_only_so_far():
    assert "times as many bytes" in problem(zipped({"a.csv": b"a" * (2**27 + 1)}), levels=S.levels).message


def test_a_row_may_be_only_so_long():
    assert "no sheet" in problem(b"a,b\n" + b"a" * 2**27 + b",b\n", levels=S.levels).message


def test_a_sheet_may_have_only_so_many_cells(monkeypatch):
    monkeypatch.setattr(LIMITS, "table_cells", 4 * len(S.wide()))
    assert read(S.wide(), levels=S.levels).kappa == approx(S.alpha)
    assert problem([*S.wide(), ["one", "more", "row", ""]], levels=S.levels).code == "limit"


@pytest.mark.parametrize(("cell", "shown"), [("#REF!", "#REF!"), ("=A1", "#UNCALCULATED!")])
def test_a_workbooks_broken_cell_is_no_gap(cell, shown):
    book = saved(opened([*S.wide(), ["extra", cell, "low", ""]]))
    found = problem(book, levels=S.levels)
    assert (found.row, found.column, shown in found.message) == (len(S.rows) + 2, S.raters[0], True)
    assert first_choices(book, levels=S.levels)[0].kappa == approx(S.alpha)


def test_an_id_that_is_merged_down_its_rows():
    book = opened([["Pilot study"], *S.long()])
    book["Data"].merge_cells("A1:C1")
    for row in range(3, 3 + 3 * len(S.rows), 3):
        book["Data"].merge_cells(f"A{row}:A{row + 2}")
    assert read(saved(book), levels=S.levels).kappa == approx(S.alpha)
