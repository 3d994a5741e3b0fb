"""Lenient reading, warnings, and refusals that name their cause and place."""

import gzip
import json
from itertools import pairwise

import pytest
from pytest import approx

from kappa_service.limits import LIMITS
from tests.conftest import codes
from tests.data import DIAGNOSES, YES_NO, random_rows

ROWS = [["yes", "yes"]] * 3 + [["yes", "no"]] + [["no", "no"]] * 2  # kappa is 2/3
BODY = {"levels": YES_NO, "ratings": ROWS}
RECORDS = [
    {"subject": i, "rater": rater, "label": label}
    for i, row in enumerate(ROWS)
    for rater, label in zip("ab", row, strict=True)
]


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"ratings": [[" YES", "ｙｅｓ"], *ROWS[1:]]}, "labels_normalised"),  # noqa: RUF001
        ({"levels": [1, 0], "ratings": [["1", 1.0], [1, 1], [1, 1], [1, 0], [0, 0], [0, 0]]}, "labels_normalised"),
        ({"levels": [True, 1], "ratings": [[True, True]] * 3 + [[True, 1]] + [[1, 1.0]] * 2}, "small_sample"),
        ({"ratings": [*ROWS, ["NA", "yes"], [None, None]]}, "incomplete_subjects"),
        ({"ratings": [*ROWS, [-99, "yes"]], "missing": [-99]}, "incomplete_subjects"),
        ({"ratings": None, "records": [*RECORDS, RECORDS[0]]}, "duplicates_merged"),
        (
            {"ratings": None, "records": [*RECORDS, RECORDS[0] | {"label": "no"}], "duplicates": "first"},
            "duplicates_merged",
        ),
        (
            {"ratings": None, "records": [RECORDS[0] | {"label": "no"}, *RECORDS], "duplicates": "last"},
            "duplicates_merged",
        ),
        ({"ratings": None, "records": [RECORDS[0] | {"subject": "0"}, *RECORDS[1:]]}, "small_sample"),
        (
            {
                "levels": ["yes", "no", "never"],
                "ratings": [*ROWS[:-1], ["no", "never"]],
                "merge": {"no": ["no", "never"]},
            },
            "small_sample",
        ),
    ],
)
def test_lenient_reading_keeps_the_value(api, change, warning):
    answer = api.answer("cohen", BODY | change)
    assert answer["kappa"] == approx(2 / 3)
    assert warning in codes(answer)


@pytest.mark.parametrize(
    ("endpoint", "body", "warning", "words"),
    [
        ("cohen", {"table": [[9, 0], [0, 0]]}, "undefined", 'Every rating is "yes"'),
        ("cohen", {"table": [[88, 5], [5, 2]]}, "skewed_prevalence", "93%"),
        ("cohen", {"table": [[17, 6], [0, 0]]}, "constant_rater", "Rater 0"),
        ("cohen", {"table": [[10, 40], [40, 10]]}, "negative_kappa", "-0.600"),
        ("fleiss", DIAGNOSES, "rater_bias", "at the same rates"),
        ("gwet", {"levels": [*YES_NO, "maybe"], "ratings": ROWS}, "unused_levels", "raises this coefficient"),
        ("fleiss", DIAGNOSES | {"scale": "nominal", "weights": "linear"}, "weights_on_nominal", "nominal"),
        ("fleiss", DIAGNOSES | {"scale": "ordinal"}, "ordinal_unweighted", "linear"),
        ("cohen", {"ratings": ROWS, "weights": "linear"}, "order_assumed", '"yes", "no"'),
        (
            "cohen",
            {"levels": ["1", "10", "2"], "ratings": [["1", "2"]], "weights": "linear"},
            "levels_out_of_order",
            '"10"',
        ),
        ("fleiss", {"ratings": list(zip(*ROWS, strict=True))}, "more_raters_than_subjects", "6 raters and 2 subjects"),
    ],
)
def test_a_warning_gives_this_datas_figures(api, endpoint, body, warning, words):
    messages = {
        found["code"]: found["message"] for found in api.answer(endpoint, {"levels": YES_NO} | body)["warnings"]
    }
    assert words in messages[warning]


def test_a_rater_who_was_given_other_subjects_is_not_called_biased(api):
    rows = [["yes", "yes", None], ["no", None, "no"], ["yes", "no", None], ["no", "yes", None]]
    assert "rater_bias" not in codes(api.fleiss(levels=YES_NO, ratings=rows, frequencies=[100, 100, 8, 8]))


@pytest.mark.parametrize(
    ("endpoint", "change", "pointer", "code", "words"),
    [
        ("cohen", {"ratings": [["yes", "yse"]]}, "/ratings/0/1", "unknown_label", 'did you mean "yes"'),
        ("cohen", {"ratings": {"a/b": ["yes", "?"], "c": ["no", "no"]}}, "/ratings/a~1b/1", "unknown_label", '"?"'),
        ("cohen", {"levels": [0, 1], "ratings": [[1, True]]}, "/ratings/0/1", "unknown_label", "true"),
        ("cohen", {"levels": ["a", "A"], "ratings": [["a", "a "]]}, "/ratings/0/1", "unknown_label", "could be"),
        ("cohen", {"ratings": list(zip(*ROWS, strict=True))}, "/ratings", "rater_count", "swapped"),
        ("conger", {"ratings": [["yes", "no", "no"], ["no", "no"]]}, "/ratings/1", "wrong_shape", "null"),
        ("cohen", {"ratings": None, "table": [[0.5, 0.1], [0.1, 0.3]]}, "/table/0/0", "invalid", "proportions"),
        ("conger", {"ratings": None, "counts": [[2, 1]]}, "/counts", "wrong_shape", "who rated"),
        ("cohen", {"weights": [[0, 1], [1, 0]]}, "/weights", "invalid_weights", "disagreement"),
        ("cohen", {"weights": [[1, 0.5], [0.2, 1]]}, "/weights/0/1", "invalid_weights", "symmetric"),
        ("krippendorff", {"weights": "linear"}, "/weights", "invalid_weights", "scale"),
        ("cohen", {"weight": "linear"}, "/weight", "unknown_field", '"weights"'),
        ("cohen", {"levels": None}, "/levels", "required", "never inferred"),
        ("cohen", {"levels": [1, 1.0]}, "/levels/1", "duplicate_level", "twice"),
        ("cohen", {"confidence": "0.9"}, "/confidence", "invalid", "number"),
        ("cohen", {"bootstrap": {"resamples": 10**6}}, "/bootstrap/resamples", "limit", "100,000"),
        ("cohen", {"frequencies": [1, 2]}, "/frequencies", "wrong_shape", "2 values for 6 rows"),
        ("cohen", {"clusters": [1] * 6}, "/clusters", "invalid", "one cluster"),
        ("fleiss", {"ratings": [["yes", None], [None, "no"]]}, "/ratings", "no_overlap", "two ratings"),
        (
            "cohen",
            {"ratings": None, "records": [*RECORDS, RECORDS[0] | {"label": "no"}]},
            "/records/12",
            "duplicate_rating",
            "`duplicates`",
        ),
        (
            "cohen",
            {"ratings": None, "records": [{"subject": 1, "label": "no"}]},
            "/records/0/rater",
            "required",
            "rater",
        ),
        (
            "cohen",
            {"ratings": None, "records": [*RECORDS, RECORDS[0] | {"cluster": 1}]},
            "/records/0/cluster",
            "invalid",
            "blank",
        ),
        ("raters", {"ratings": None, "records": RECORDS, "gold": "c"}, "/gold", "invalid", '"a", "b"'),
    ],
)
def test_a_refusal_names_its_cause_and_place(api, endpoint, change, pointer, code, words):
    error = api.errors(endpoint, BODY | change)[0]
    assert (error["pointer"], error["code"]) == (pointer, code)
    assert words in error["message"]


def test_problems_come_together_up_to_twenty(api):
    errors = api.errors("cohen", BODY | {"confidence": 95, "ratings": [["yes", "oui"]] * 50 + [["non", "no"]]})
    assert len(errors) == 20
    assert {"/confidence", "/ratings/0/1", "/ratings/50/0"} <= {error["pointer"] for error in errors}


def test_true_is_not_1_however_far_apart(api):
    records = [{"subject": i // 2, "rater": i % 2, "label": 1} for i in range(6000)]
    error = api.errors("cohen", {"levels": [0, 1], "records": [*records, {"subject": 0, "rater": 0, "label": True}]})[0]
    assert (error["pointer"], error["code"]) == ("/records/6000/label", "unknown_label")


def test_a_bare_nan_is_pointed_at(api):
    (error,) = api.errors("cohen", BODY | {"ratings": [["yes", "no"], ["no", float("nan")]]}, status=400)
    assert error["pointer"] == "/ratings/1/1"


@pytest.mark.parametrize("n_before", [0, 9, 39, 900])
def test_a_rater_named_twice_is_refused_at_any_size(api, n_before):
    item = '{"endpoint": "fleiss", "body": {"levels": [1, 2], "ratings": {"a": [1], "b": [1], "%s": [2]}}}'
    items = ",".join([item % "c"] * n_before + [item % "a"])
    response = api.client.post("/v1/batch", data=f'{{"requests": [{items}]}}')
    assert response.status_code == 400
    assert "duplicate key" in response.text


@pytest.mark.parametrize(
    "sent",
    [
        {"data": b"\xef\xbb\xbf" + json.dumps(BODY).encode()},
        {"data": json.dumps(BODY), "content_type": "application/x-www-form-urlencoded"},
        {"data": gzip.compress(json.dumps(BODY).encode()), "headers": {"Content-Encoding": "gzip"}},
    ],
)
def test_bodies_as_tools_send_them(api, sent):
    assert api.client.post("/v1/cohen", **sent).json["kappa"] == approx(2 / 3)


@pytest.mark.parametrize(
    ("method", "path", "status"), [("GET", "/v1/cohen", 405), ("POST", "/v1/kohen", 404), ("POST", "/v1/cohen", 400)]
)
def test_every_failure_is_a_problem_document(api, method, path, status):
    response = api.client.open(path, method=method)
    assert (response.status_code, response.mimetype, response.json["status"]) == (
        status,
        "application/problem+json",
        status,
    )


@pytest.mark.parametrize(
    ("limit", "value", "endpoint", "options", "status"),
    [
        ("values", 100, "fleiss", {}, 413),
        ("levels", 3, "fleiss", {}, 422),
        ("raters", 4, "fleiss", {}, 422),
        ("pairs", 9, "pairwise", {}, 422),
        ("cells", 10, "pairwise", {}, 422),
        ("distinct_values", 3, "krippendorff", {"scale": "ratio", "levels": None}, 422),
    ],
)
def test_a_limit_is_named(api, monkeypatch, limit, value, endpoint, options, status):
    monkeypatch.setattr(LIMITS, limit, value)
    (error,) = api.errors(endpoint, {"levels": [0, 1, 2, 3], "ratings": random_rows(0, 40, 5, 4), **options}, status)
    assert error["code"] == "limit"
    assert f"LIMITS.{limit}" in error["message"]


def test_true_is_not_1_in_a_long_list(api):
    rows = [[0, 1], [1, 1], [0, None]] * 1000 + [[1, True]]
    assert api.errors("cohen", {"levels": [0, 1], "ratings": rows})[0]["pointer"] == "/ratings/3000/1"
    sets = {"levels": [1, True], "multi_label": True, "ratings": [[[1], [True]], [[1], [1]]]}
    assert api.disputed(**sets)["n_disputed"] == 1


def test_every_label_keeps_its_level_among_very_many(api):
    levels = [f"level {i}" for i in range(2000)]
    rows = [[levels[0]] * 2] * 500 + [[level] * 2 for level in levels] + list(pairwise(levels))
    answer = api.cohen(levels=levels, ratings=rows, bootstrap=False)
    assert answer["p_o"] == approx(2500 / 4499)
    assert [row["prevalence"] for row in answer["by_level"][1:-1]] == approx([2 / 4499] * 1998)


@pytest.mark.parametrize("cell", [True, False, 10**19, 10**400, 1e101, [1.5]])
def test_a_score_is_a_number_of_ordinary_size(api, cell):
    assert api.errors("icc", {"ratings": [[0.5, 1], [0, 2.5], [3, cell]]})[0]["pointer"] == "/ratings/2/1"


def test_close_scores_stay_apart_beside_a_far_one(api):
    rows = [[i / 7, i / 7] for i in range(400, 0, -1)] + [[1e18, 1e18], [0.25, 1e18]]
    found = api.disputed(scale="interval", ratings=rows)
    assert (found["n_disputed"], [vote["level"] for vote in found["subjects"][0]["votes"]]) == (1, [0.25, 1e18])


@pytest.mark.parametrize(
    ("endpoint", "body", "advice"),
    [
        ("consensus", {"table": [[1, 0], [0, 1]]}, "does not take `table`"),
        ("cohen", {"ratings": [[0, 1, 1]], "raters": ["x", "y"]}, "an object with a list per rater"),
        ("conger", {"counts": [[1, 2]]}, "use fleiss, which does not."),
        ("raters", {"ratings": {"x": [0], "y": [1], "z": [1]}, "raters": ["x", "y"], "gold": "z"}, "among `raters`"),
    ],
)
def test_a_refusal_names_the_true_cause(api, endpoint, body, advice):
    assert advice in api.errors(endpoint, {"levels": [0, 1]} | body)[0]["message"]


@pytest.mark.parametrize("n_repeats", [1, 5000])
@pytest.mark.parametrize(
    ("shape", "data"),
    [
        ("table", [[3, 1], [0, 2]]),
        ("counts", [[2, 0], [1, 1]]),
        ("records", [{"subject": 1, "rater": 1, "label": "y"}]),
    ],
)
def test_a_second_shape_is_refused_beside_ratings_of_any_length(api, shape, data, n_repeats):
    body = {"levels": ["y", "n"], "ratings": [["y", "y"], ["y", "n"], ["n", "n"]] * n_repeats, shape: data}
    assert [error["pointer"] for error in api.errors("fleiss", body)] == [f"/{shape}"]
