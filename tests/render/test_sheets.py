"""`Accept: text/csv`."""

import csv
import io

import pytest
from pytest import approx

from kappa_service.dispatch.analysis import XLSX
from kappa_service.dispatch.catalogue import ANALYSES

# In the first group p_o = 3/4 and p_e = 1/2; in the second the raters always agree.
GROUPED = {
    "levels": ["a", "b"],
    "ratings": [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"], ["a", "a"], ["b", "b"]],
    "frequencies": [30, 10, 10, 30, 20, 20],
    "groups": ["north"] * 4 + ["south"] * 2,
}


def sheet(api, endpoint, body):
    response = api.send(endpoint, body, headers={"Accept": "text/csv"})
    assert (response.status_code, response.content_type) == (200, "text/csv; charset=utf-8"), response.text
    return list(csv.DictReader(io.StringIO(response.data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("endpoint", [name for name, analysis in ANALYSES.items() if analysis.rows])
def test_every_cell_is_a_plain_value(api, endpoint):
    rows = sheet(api, endpoint, ANALYSES[endpoint].example)

    assert rows
    assert not [cell for row in rows for cell in row.values() if cell in ("None", "nan") or "=" in cell]


@pytest.mark.parametrize("endpoint", ["cohen", "report"])
def test_a_row_for_each_group(api, endpoint):
    rows = sheet(api, endpoint, GROUPED)

    assert [(row["group"], float(row["kappa"])) for row in rows] == [("north", approx(0.5)), ("south", 1)]
    assert float(rows[0]["bootstrap_ci.lower"]) < 0.5 < float(rows[0]["bootstrap_ci.upper"])


def test_a_batch_has_a_row_for_a_refusal_too(api):
    requests = [{"endpoint": "cohen", "body": body} for body in (ANALYSES["cohen"].example, {"table": [[1]]})]

    good, bad = sheet(api, "batch", {"requests": requests})

    assert (good["status"], float(good["kappa"]), good["error"]) == ("200", approx(0.375), "")
    assert (bad["status"], bad["kappa"]) == ("422", "")
    assert "levels" in bad["error"]


@pytest.mark.parametrize("text", ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1", " =1", "\uff1d1"])
def test_what_a_spreadsheet_would_run_stays_text(api, text):
    body = {"levels": [text, "b"], "ratings": {text: [text, "b"], "bo": [text, "b"]}, "subjects": [text, "two"]}

    first = sheet(api, "consensus", body)[0]

    assert (first["subject"], first["label"]) == (f"'{text}", f"'{text}")
    assert first["votes"].startswith("'")


def test_a_negative_number_stays_a_number(api):
    (row,) = sheet(api, "pairwise", {"levels": [0, 1], "table": [[0, 5], [5, 0]]})

    assert row["kappa"] == "-1.0"


def test_a_refusal_stays_a_problem_document(api):
    response = api.send("consensus", {}, headers={"Accept": "text/csv"})

    assert (response.status_code, response.mimetype) == (422, "application/problem+json")


def test_a_sheet_of_disputes_has_them_all(api):
    body = {"levels": [0, 1], "ratings": [[0, 1]] * 45 + [[1, 1]] * 5}

    assert len(sheet(api, "disputed", body)) == 45
    assert len(sheet(api, "disputed", body | {"limit": 7})) == 7


def test_an_offset_has_its_mean_beside_its_limits(api):
    body = {"levels": [1, 2, 3], "scale": "ordinal", "ratings": [[2, 1], [3, 2], [2, 2], [3, 3]]}

    assert [float(row["offset.mean"]) for row in sheet(api, "raters", body)] == [0.5, -0.5]


def test_an_interval_keeps_its_columns_where_there_is_none(api):
    with_interval, without = (sheet(api, "cohen", GROUPED | {"bootstrap": on})[0] for on in (True, False))

    assert list(without) == list(with_interval)
    assert without["bootstrap_ci.lower"] == ""


def test_the_bands_keep_their_columns_where_a_group_has_none(api):
    body = GROUPED | {"benchmark": "landis-koch", "frequencies": [30, 10, 10, 30, 20, 0]}

    rows = sheet(api, "raters", body)

    assert [bool(row["benchmark.probabilities.fair"]) for row in rows] == [True, True, False] * 2
    assert api.send("raters", body, headers={"Accept": XLSX}).status_code == 200
