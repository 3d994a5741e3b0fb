"""Many requests in one, and the slices of one question."""

import numpy as np
from pytest import approx

import kappa_service
from tests.analyses.designs import BINARY, NOMINAL, graded, ordinal, spread
from tests.data import DIAGNOSES, as_records
from tests.definitions import coefficient, linear


def reports(api, *bodies):
    results = api.batch(requests=[{"endpoint": "report", "body": body} for body in bodies])["results"]
    return [result["body"] for result in results]


def test_one_bad_request_does_not_fail_the_batch(api):
    requests = [
        {"id": "x", "endpoint": "fleiss", "body": DIAGNOSES},
        {"endpoint": "/v1/cohen", "body": DIAGNOSES},
        {"id": 7, "endpoint": "batch", "body": {}},
        3,
    ]
    results = api.batch(requests=requests)["results"]
    assert [(result["id"], result["status"]) for result in results] == [("x", 200), (1, 422), (7, 422), (3, 422)]
    assert results[0]["body"] == api.fleiss(**DIAGNOSES)


def test_weeks_share_one_method_though_cells_or_a_rater_are_missing(api):
    weeks = [graded(week, 50, 3, [0.2] * 5) for week in range(3)]
    weeks[1][0][0] = None
    weeks[2] = [[a, b, None] for a, b, _ in weeks[2]]
    found = [answer["primary"] for answer in reports(api, *(ordinal(5) | {"ratings": rows} for rows in weeks))]
    assert {primary["weights"] for primary in found} == {"linear"}
    assert [primary["kappa"] for primary in found] == approx([coefficient("conger", rows, linear(5)) for rows in weeks])


def test_a_thin_week_has_the_same_coefficient_as_the_rest(api):
    weeks = [graded(1, 50, 3), spread(2, graded(2, 50, 3), 60)]
    found = reports(api, *(BINARY | {"records": as_records(rows)} for rows in weeks))
    assert [week["primary"]["kappa"] for week in found] == approx([coefficient("conger", w, NOMINAL) for w in weeks])


def test_other_questions_keep_their_own_method(api):
    bodies = [
        BINARY | {"ratings": graded(1, 50, 2), "raters": ["ann", "bo"]},
        BINARY | {"ratings": graded(2, 50, 3), "raters": ["cy", "di", "ed"]},
        ordinal(3) | {"ratings": graded(3, 50, 3), "raters": ["ann", "bo", "cy"]},
        BINARY | {"counts": [[3, 0], [1, 2], [0, 3]]},
        BINARY | {"table": [[20, 5], [5, 20]]},
    ]
    assert reports(api, *bodies) == [api.answer("report", body) for body in bodies]


def test_a_slice_with_no_kappa_is_answered_quietly():
    unanimous = {"ann": [0, 0, 0], "bo": [0, 0, 0]}
    slices = [unanimous, unanimous | {"cy": [0, 1, 1]}]
    requests = [{"endpoint": "report", "body": {"levels": [0, 1], "ratings": ratings}} for ratings in slices]

    with np.errstate(all="raise"):
        first = kappa_service.batch(requests=requests).results[0].body.primary

    assert (first.estimator, first.kappa) == ("cohen", None)
