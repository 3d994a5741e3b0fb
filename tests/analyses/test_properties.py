"""What must not change an answer, and what no request may cause."""

import re
from random import Random

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from kappa_service import Refusal
from kappa_service.dispatch.analysis import XLSX
from kappa_service.dispatch.catalogue import ANALYSES, IN_A_BATCH, as_text
from tests.analyses.odd_studies import odd_request
from tests.conftest import codes, on_schema
from tests.data import ESTIMATORS, as_records, random_rows

FIGURES = ("kappa", "p_o", "p_e", "se_null", "se_unrestricted", "n_subjects")


def figures(answer):
    return {key: answer[key] for key in FIGURES}


@st.composite
def studies(draw, cells=None):
    m = draw(st.integers(2, 5))
    return draw(
        st.lists(
            st.lists(st.sampled_from([0, 1, 2, None]) if cells is None else cells, min_size=m, max_size=m),
            min_size=1,
            max_size=12,
        )
    )


@pytest.mark.parametrize("name", ESTIMATORS)
def test_every_shape_and_order_gives_the_same_answer(api, name):
    m = 2 if name in ("cohen", "scott") else 4
    rows = random_rows(1, 90, m, 3, missing=0.2)
    distinct = {row: rows.count(list(row)) for row in map(tuple, rows)}
    shapes = [
        {"ratings": rows[::-1]},
        {"ratings": {f"r{j}": [row[j] for row in rows] for j in range(m)}},
        {"records": as_records(rows)[::-1]},
        {"ratings": list(distinct), "frequencies": list(distinct.values())},
    ]
    if name not in ("cohen", "conger"):
        shapes.append({"counts": [[row.count(level) for level in range(3)] for row in rows]})
        shapes.append({"ratings": [[x for x in row if x is not None] for row in rows]})
    if m == 2:
        shapes.append({"table": [[rows.count([a, b]) for b in range(3)] for a in range(3)]})
    expected = api.answer(name, {"levels": [0, 1, 2], "ratings": rows})
    for shape in shapes:
        answer = api.answer(name, {"levels": [0, 1, 2], **shape})
        for key in (*FIGURES, "bootstrap_ci", "by_level"):
            assert answer[key] == expected[key]


@given(studies(), st.sampled_from(ESTIMATORS), st.permutations([0, 1, 2]))
def test_renaming_levels_and_reordering_raters_changes_nothing(api, rows, name, order):
    rows = [row[:2] for row in rows] if name in ("cohen", "scott") else rows
    assume(any(len(row) - row.count(None) > 1 for row in rows))
    renamed = [[None if x is None else "abc"[x] for x in reversed(row)] for row in rows]
    first = api.answer(name, {"levels": [0, 1, 2], "ratings": rows, "bootstrap": False})
    second = api.answer(name, {"levels": ["abc"[x] for x in order], "ratings": renamed, "bootstrap": False})
    assert figures(first) == approx(figures(second), abs=1e-7)
    assert (first["kappa"] is None) == ("undefined" in codes(first))


@given(studies(), st.sampled_from(ESTIMATORS[2:]))
def test_the_default_interval_holds_its_estimate(api, rows, name):
    assume(sum(len(row) - row.count(None) > 1 for row in rows) > 1)
    answer = api.answer(name, {"levels": [0, 1, 2], "ratings": rows})
    assume(answer["kappa"] is not None)
    assert answer["bootstrap_ci"]["lower"] <= answer["kappa"] <= answer["bootstrap_ci"]["upper"] <= 1
    assert answer["bootstrap_ci"]["lower"] < answer["bootstrap_ci"]["upper"]


OPTIONS = {
    "scale": st.sampled_from(["nominal", "ordinal", "interval", "ratio"]),
    "weights": st.sampled_from(
        ["linear", "quadratic", "bipolar", "ratio", "circular", [1, 1, 0], [[1, 1, 0], [1, 1, 0], [0, 0, 1]]]
    ),
    "missing_rule": st.just("gwet"),
    "bootstrap": st.sampled_from(
        [False, True, {"method": "bca", "resamples": 50}, {"method": "percentile", "resamples": 10}]
    ),
    "benchmark": st.just("landis-koch"),
    "null_kappa": st.just(0.5),
    "merge": st.sampled_from([{"0.5": [0, 1]}, {"x": [0, 2]}]),
}
OWN_OPTIONS = {
    "estimator": st.sampled_from(ESTIMATORS),
    "gold": st.integers(0, 2),
    "candidate": st.integers(0, 2),
    "paired": st.booleans(),
    "min_overlap": st.integers(1, 4),
}
ON_STUDIES = [name for name in IN_A_BATCH if name != "sample-size"]


@st.composite
def requests(draw):
    """Small, degenerate studies under any mix of options."""
    endpoint = draw(st.sampled_from([*ON_STUDIES, "report", "report", "raters", "compare"]))
    kind = draw(st.sampled_from(["levels", "levels", "levels", "sets", "scores", "counts"]))
    choices = OPTIONS | {key: values for key, values in OWN_OPTIONS.items() if key in ANALYSES[endpoint].fields}
    body = {key: draw(choices[key]) for key in draw(st.lists(st.sampled_from(sorted(choices)), max_size=3))}
    body |= {"sets": {"multi_label": True}, "scores": {"scale": "interval"}}.get(kind, {})
    body |= {} if kind == "scores" else {"levels": [0, 1, 2]}
    cells = {
        "sets": st.sampled_from([[], [0], [0, 1], [2, 1], None]),
        "scores": st.sampled_from([0, 0.1, 0.3, 1e99, -1e-200, None]),
    }.get(kind)

    def data():
        if kind == "counts":
            found = {
                "counts": draw(
                    st.lists(
                        st.lists(st.sampled_from([0, 0, 1, 2, 10**9]), min_size=3, max_size=3), min_size=1, max_size=5
                    )
                )
            }
        else:
            found = {"ratings": draw(studies(cells))}
        n = len(next(iter(found.values())))
        extra = {"frequencies": st.sampled_from([0, 1, 3, 10**12]), "clusters": st.integers(0, 3)}
        return found | {
            key: draw(st.lists(values, min_size=n, max_size=n))
            for key, values in extra.items()
            if draw(st.integers(0, 3)) == 3
        }

    first = data()
    return endpoint, body | (
        {"a": first, "b": draw(st.sampled_from([first, data()]))} if endpoint == "compare" else first
    )


@given(requests())
def test_degenerate_studies_get_an_answer_or_a_refusal(api, request_):
    endpoint, body = request_
    response = api.send(endpoint, body)
    on_schema(response, endpoint)
    pictures = [kind for kind in ("text/html", "image/svg+xml") if kind in ANALYSES[endpoint].media_types]
    if response.status_code == 200 and pictures:
        picture = api.send(endpoint, body, headers={"Accept": pictures[0]})
        assert picture.status_code == 200
        assert "nan" not in picture.text.replace("Brennan", "")


ODD_REQUESTS = st.integers(0, 2**32).map(odd_request)


def answer_to(endpoint, body):
    try:
        return ANALYSES[endpoint].answer(body)
    except Refusal:
        return None


@given(ODD_REQUESTS, st.booleans())
def test_features_that_meet_get_a_refusal_or_an_answer_in_every_form(api, request_, in_a_batch):
    endpoint, body = request_
    if in_a_batch:
        endpoint, body = "batch", {"requests": [{"endpoint": endpoint, "body": body}]}
    document = on_schema(api.send(endpoint, body), endpoint)
    assert all(result["status"] < 500 for result in document.get("results", []))
    if (answer := answer_to(endpoint, body)) is None:
        return
    analysis = ANALYSES[endpoint]
    forms = {kind: analysis.written(answer, kind) for kind in analysis.media_types}
    texts = ["\n".join(as_text(answer)), *(form.decode() for kind, form in forms.items() if kind != XLSX)]
    assert not any(re.search(r"[ ,>\"(](nan|inf|None)[ ,.<\")%]", text) for text in texts)


@given(ODD_REQUESTS)
def test_the_order_of_records_and_the_interval_move_no_headline(request_):
    endpoint, body = request_
    assume(answer := answer_to(endpoint, body))
    shuffled = {"records": Random(0).sample(body["records"], len(body["records"]))}
    no_interval = {"bootstrap": False} if "bootstrap" in ANALYSES[endpoint].fields else {}

    other = ANALYSES[endpoint].answer(body | shuffled | no_interval)

    first, second = ({line.name: line.value for line in each.headlines} for each in (answer, other))
    assert first == approx(second, abs=1e-6)


ANY_JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=4)
    | st.sampled_from(["yes", "ann", 10**30]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["a", "subject", "rater", "label", "method", "ratings"]), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(st.sampled_from([*IN_A_BATCH, "batch"]), st.data())
def test_any_value_in_any_place_gets_an_answer_or_a_refusal(api, endpoint, data):
    def spoiled(value, names=()):
        keys = [*value, *names] if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
        if not keys or (not names and data.draw(st.integers(0, 3)) == 0):
            return data.draw(ANY_JSON)
        key, changed = data.draw(st.sampled_from(keys)), value.copy()
        changed[key] = spoiled(value.get(key) if isinstance(value, dict) else value[key])
        return changed

    names = list(ANALYSES[endpoint].fields)
    on_schema(api.send(endpoint, spoiled(ANALYSES[endpoint].example, names)), endpoint)


def test_a_seed_fixes_the_interval_and_another_moves_it_a_little(api):
    body = {"levels": [0, 1, 2], "ratings": random_rows(2, 60, 3, 3)}
    limits = [api.fleiss(**body, bootstrap={"seed": seed})["bootstrap_ci"]["lower"] for seed in (0, 1, 0)]
    assert limits[0] == limits[2] != limits[1]
    assert np.ptp(limits) < 0.03
