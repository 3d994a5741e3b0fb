"""A list as a workbook, in which text stays text."""

import io
import subprocess

import openpyxl
import pytest

from benchmarks.harness import COMMAND
from kappa_service.dispatch.analysis import XLSX

TEXTS = ["+ve", "-", "-afb2", "=1+1", "@x", "{=A1}", "007", "1e5", "2026-03-01", "http://a.example", "<r>&</r>", " 优 "]


def rows_of(content):
    header, *rows = openpyxl.load_workbook(io.BytesIO(content)).active.iter_rows()
    return [dict(zip((cell.value for cell in header), row, strict=True)) for row in rows]


def test_text_stays_text_and_figures_stay_numbers(api):
    body = {"levels": TEXTS, "subjects": TEXTS, "ratings": [[text, text] for text in TEXTS]}
    response = api.send("consensus", body, headers={"Accept": XLSX})

    assert response.content_type == XLSX
    rows = rows_of(response.data)
    for column in ("subject", "label"):
        assert [(row[column].value, row[column].data_type) for row in rows] == [(text, "s") for text in TEXTS]
    assert {row["support"].data_type for row in rows} == {"n"}


def test_a_long_whole_id_keeps_its_digits_and_the_disputed_say_who_said_what(api):
    body = {"levels": ["+ve", "-"], "subjects": [2**60 + 1, 7], "ratings": {"Ann": ["+ve", "-"], "Bo": ["-", "-"]}}
    (row,) = rows_of(api.send("disputed", body, headers={"Accept": XLSX}).data)

    assert (row["subject"].value, row["votes"].value) == (str(2**60 + 1), "+ve: Ann; -: Bo")


@pytest.mark.parametrize(("length", "status"), [(32_767, 200), (32_768, 422)])
def test_text_too_long_for_a_cell_is_refused_and_not_cut(api, length, status):
    body = {"levels": ["a", "b"], "subjects": ["x" * length, "y"], "ratings": [["a", "a"], ["b", "b"]]}

    assert api.send("consensus", body, headers={"Accept": XLSX}).status_code == status


def test_the_command_writes_a_workbook(tmp_path):
    (tmp_path / "ratings.csv").write_text("item,Ann,Bo\n-afb2,+ve,+ve\n-afb3,neg,neg\n")
    command = [COMMAND, "consensus", "ratings.csv", "--levels", "+ve,neg", "--xlsx", "final.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    rows = rows_of((tmp_path / "final.xlsx").read_bytes())
    assert [(row["subject"].value, row["label"].value) for row in rows] == [("-afb2", "+ve"), ("-afb3", "neg")]
