"""The library gives the server's answers, from whatever Python holds its ratings in."""

import inspect
import json
import math
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score

import kappa_service
from kappa_service.dispatch.catalogue import ANALYSES
from kappa_service.results.base import Result

LEVELS = ["yes", "no"]
# 60, 10, 15 and 15 subjects: p_o = 3/4 and p_e = 3/5, so kappa = 3/8.
PAIRS = [["yes", "yes"]] * 60 + [["yes", "no"]] * 10 + [["no", "yes"]] * 15 + [["no", "no"]] * 15
FRAME = pd.DataFrame(PAIRS, columns=["ann", "bo"])
WITH_JSON = [name for name in ANALYSES if name != "inspect"]


def function(endpoint):
    return getattr(kappa_service, endpoint.replace("-", "_"))


def numbers_in(value):
    if isinstance(value, Result):
        value = [getattr(value, name) for name in value.__struct_fields__]
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [number for item in value for number in numbers_in(item)]
    assert not isinstance(value, np.ndarray | np.integer | np.bool_), "a result holds Python's own types"
    return [value] if isinstance(value, float) else []


@pytest.mark.parametrize("endpoint", WITH_JSON)
def test_each_function_gives_its_endpoints_answer(api, endpoint):
    request = ANALYSES[endpoint].example
    before = json.dumps(request)

    result = function(endpoint)(**request)

    assert isinstance(result, ANALYSES[endpoint].result)
    assert result.to_dict() == api.answer(endpoint, request)
    assert all(map(math.isfinite, numbers_in(result)))
    assert json.dumps(request) == before
    assert pickle.loads(pickle.dumps(result)) == result


def test_an_undefined_figure_is_none_and_numpy_stays_quiet():
    with np.errstate(all="raise"):
        result = kappa_service.report(levels=LEVELS, ratings=[["yes", "yes", "yes"]] * 5)
    assert result.primary.kappa is None
    assert all(map(math.isfinite, numbers_in(result)))


@pytest.mark.parametrize(
    "data",
    [
        PAIRS,
        [tuple(pair) for pair in PAIRS],
        np.array(PAIRS),
        np.array(PAIRS, object),
        FRAME,
        FRAME.astype(object),
        FRAME.astype("category"),
        FRAME.astype(pd.CategoricalDtype(["no", "unused", "yes"])),
        FRAME.sample(frac=1, random_state=0),
        FRAME.set_axis([f"item {i}" for i in range(100)]),
        FRAME.set_axis([0, 1], axis=1),
        FRAME.rename_axis("item").reset_index(),
        FRAME.rename_axis("item").reset_index().melt("item", var_name="rater", value_name="label"),
        {"ann": FRAME["ann"], "bo": FRAME["bo"]},
        {"ann": FRAME["ann"].to_numpy(), "bo": FRAME["bo"].tolist()},
    ],
)
def test_every_container_gives_one_answer(data):
    result = kappa_service.cohen(data, levels=LEVELS)

    assert (result.kappa, result.n_subjects) == (approx(3 / 8), 100)
    assert result.bootstrap_ci == kappa_service.cohen(levels=LEVELS, table=[[60, 10], [15, 15]]).bootstrap_ci


@pytest.mark.parametrize("dtype", ["float64", "float32", "Int64", "Float64", "category", object])
def test_nan_is_not_rated(dtype):
    rng = np.random.default_rng(0)
    scores = rng.integers(1, 4, (50, 2)).astype(float)
    scores[:7, 0] = np.nan
    expected = cohen_kappa_score(scores[7:, 0], scores[7:, 1])

    for data in (scores, np.ma.masked_invalid(scores), pd.DataFrame(scores, columns=["ann", "bo"]).astype(dtype)):
        result = kappa_service.cohen(data, levels=np.arange(1, 4))
        assert (result.kappa, result.n_subjects) == (approx(expected), 43)


def test_frames_and_arrays_as_keywords():
    records = FRAME.rename_axis("subject").reset_index().melt("subject", var_name="rater", value_name="label")
    distinct = FRAME.value_counts().reset_index()

    for data in (
        {"records": records},
        {"table": np.array([[60, 10], [15, 15]])},
        {"ratings": distinct[["ann", "bo"]], "frequencies": distinct["count"]},
    ):
        assert kappa_service.cohen(levels=LEVELS, **data).kappa == approx(3 / 8)


def test_a_crosstab_is_read_by_its_labels():
    """pandas sorts the labels, which is seldom the order of the scale."""
    first = ["low"] * 4 + ["mid"] * 3 + ["high"] * 3
    second = ["low"] * 3 + ["mid"] * 3 + ["high"] * 3 + ["mid"]
    expected = cohen_kappa_score(first, second, labels=["low", "mid", "high"], weights="linear")
    table = pd.crosstab(pd.Series(first, name="ann"), pd.Series(second, name="bo"))

    result = kappa_service.cohen(table=table, levels=["low", "mid", "high"], weights="linear")

    assert result.kappa == approx(expected)


def test_counts_are_read_by_their_labels():
    counts = pd.DataFrame({"no": [0, 3, 1], "yes": [3, 0, 2]})

    result = kappa_service.fleiss(counts=counts, levels=["yes", "no", "unsure"])

    assert [level.prevalence for level in result.by_level] == approx([5 / 9, 4 / 9, 0])


def test_series_with_other_subjects_are_refused():
    with pytest.raises(ValueError, match="different indexes"):
        kappa_service.cohen({"ann": FRAME["ann"], "bo": FRAME["bo"][::-1]}, levels=LEVELS)


def test_a_path_gives_the_uploads_answer(api, tmp_path):
    sheet = FRAME.rename_axis("item").to_csv()
    (tmp_path / "ratings.csv").write_text(sheet)

    for path in (tmp_path / "ratings.csv", str(tmp_path / "ratings.csv"), [tmp_path / "ratings.csv"], tmp_path):
        assert kappa_service.report(path, levels=LEVELS).to_dict() == api.upload("report", sheet, levels=LEVELS)


def test_a_file_for_each_rater_and_for_each_side(tmp_path):
    for rater in FRAME:
        FRAME[rater].rename("label").rename_axis("id").to_csv(tmp_path / f"{rater}.csv")
    files = sorted(tmp_path.iterdir())

    assert kappa_service.cohen(files, levels=LEVELS).kappa == approx(3 / 8)
    perfect = FRAME.assign(bo=FRAME["ann"])
    assert kappa_service.compare(a=perfect, b=files, levels=LEVELS, paired=False).difference == approx(5 / 8)


def test_bad_input_is_a_value_error_with_the_problems(tmp_path):
    with pytest.raises(ValueError, match='"ys" is not in levels') as raised:
        kappa_service.cohen([["yes", "ys"], ["no", "no"]], levels=LEVELS)
    assert [(p.pointer, p.code) for p in raised.value.problems] == [("/ratings/0/1", "unknown_label")]
    with pytest.raises(kappa_service.Refusal, match='did you mean "levels"'):
        kappa_service.cohen(PAIRS, level=LEVELS)
    with pytest.raises(kappa_service.Refusal, match="No such file"):
        kappa_service.cohen(tmp_path / "absent.csv", levels=LEVELS)
    with pytest.raises(kappa_service.Refusal, match="/ratings/1/0"):
        kappa_service.icc(np.array([[1, 2], [np.inf, 3], [2, 2]]))


def test_a_limit_holds_in_the_library_too(monkeypatch):
    monkeypatch.setattr(kappa_service.LIMITS, "raters", 2)
    with pytest.raises(ValueError, match=r"kappa_service\.LIMITS\.raters"):
        kappa_service.fleiss(np.ones((4, 3), int), levels=[0, 1])


def test_a_report_shows_itself_in_a_notebook():
    page = kappa_service.report(FRAME.set_axis(["<b>ann", "bo"], axis=1), levels=LEVELS)._repr_html_()

    assert "0.375" in page
    assert "<b>ann" not in page


def test_help_lists_the_fields():
    assert {"levels", "weights", "bootstrap"} <= set(inspect.signature(kappa_service.cohen).parameters)
    assert "half_width" in kappa_service.sample_size.__doc__


def test_importing_and_using_it_changes_nothing_in_the_process():
    script = """
import csv, gc, logging, os, signal, sys, threading, warnings
import numpy, scipy.sparse, scipy.special

def state():
    return (dict(os.environ), gc.isenabled(), gc.get_threshold(), numpy.geterr(), sys.getrecursionlimit(),
            threading.active_count(), signal.getsignal(signal.SIGINT), list(logging.root.handlers), list(sys.path),
            numpy.random.get_state()[1].tolist())

before = state()
import kappa_service
assert kappa_service.report(levels=[0, 1], table=[[60, 10], [15, 15]])._repr_html_()
assert state() == before
print(sorted({"flask", "gunicorn", "werkzeug", "pandas"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-P", "-c", script], text=True) == "[]\n"


def test_a_frames_index_names_the_subjects_of_a_keyword_too():
    rest = FRAME.iloc[58:62]

    for frame, disputed in ((rest, [60, 61]), (rest.set_axis([*"wxyz"]), ["y", "z"])):
        assert [row.subject for row in kappa_service.disputed(ratings=frame, levels=LEVELS).subjects] == disputed


def test_a_side_of_a_file_keeps_the_gold_standard_that_it_picks():
    frame = FRAME.assign(expert=FRAME.ann)
    sides = {"a": {"raters": ["expert", "ann"]}, "b": {"raters": ["ann", "bo"]}}

    assert kappa_service.compare(frame, levels=LEVELS, gold="expert", **sides).difference == approx(1 - 3 / 8)


def test_threads_get_the_answers_that_they_would_get_alone():
    def answer(seed):
        ratings = np.random.default_rng(seed).integers(3, size=(20 + seed, 4))
        return kappa_service.report(ratings, levels=[0, 1, 2], bootstrap={"seed": seed % 5}).to_dict()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(answer, range(40))) == list(map(answer, range(40)))


def nested(depth, wrap):
    value = 1
    for _ in range(depth):
        value = wrap(value)
    return value


NOT_JSON = {
    "a deep list": nested(5000, lambda value: [value]),
    "a deep object": nested(5000, lambda value: {"a": value}),
    "a huge number": 10**5000,
    "a huge key": {10**5000: 1},
    "a huge number in an array": np.array([[10**5000, 1]], object),
    "undecoded text": "caf\udce9",
    "undecoded text in an array": np.array([["caf\udce9", "yes"]]),
}


@pytest.mark.parametrize("name", NOT_JSON)
@pytest.mark.parametrize("field", ["levels", "ratings", "confidence", "bootstrap"])
def test_what_json_could_not_hold_is_refused_at_its_field(name, field):
    with pytest.raises(kappa_service.Refusal) as refused:
        kappa_service.cohen(**{"levels": LEVELS, "ratings": PAIRS, field: NOT_JSON[name]})

    assert [problem.pointer for problem in refused.value.problems] == [f"/{field}"]
    assert str(refused.value).isascii()


def test_a_frame_or_a_side_is_held_to_the_same():
    with pytest.raises(kappa_service.Refusal, match="thousands of digits"):
        kappa_service.icc(pd.DataFrame({"ann": pd.Series([10**5000, 1, 2], dtype=object), "bo": [1, 1, 2]}))
    with pytest.raises(kappa_service.Refusal, match="nested"):
        kappa_service.compare(levels=LEVELS, a=NOT_JSON["a deep object"], b={"ratings": PAIRS})


@pytest.mark.parametrize("path", ["no\0such", "x" * 5000, "caf\udce9.csv"], ids=["null", "long", "Latin-1"])
def test_a_path_that_names_no_file_is_refused(path):
    with pytest.raises(kappa_service.Refusal, match="cannot be read") as refused:
        kappa_service.cohen(path, levels=LEVELS)

    assert str(refused.value).isascii()


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not UTF-8")
def test_raters_whose_files_are_named_in_latin_1_stay_apart(tmp_path):
    for seat, name in enumerate(["Zoé.csv", "Zoë.csv"]):
        rows = "".join(f"s{i},{pair[seat]}\n" for i, pair in enumerate(PAIRS))
        (tmp_path / os.fsdecode(name.encode("latin-1"))).write_text(f"id,label\n{rows}")

    assert kappa_service.cohen(tmp_path, levels=LEVELS).to_dict()["kappa"] == approx(0.375)
