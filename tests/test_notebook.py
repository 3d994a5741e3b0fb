"""The library takes what a notebook holds, and its results behave as a notebook's user expects."""

import io
import json
import math
import pickle
import subprocess
import sys
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score, make_scorer
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

import kappa_service
from kappa_service import Refusal
from kappa_service.dispatch.analysis import SUFFIXES
from kappa_service.dispatch.catalogue import ANALYSES
from kappa_service.stub import stub_text
from tests.test_library import FRAME, LEVELS, WITH_JSON, function

LONG = FRAME.rename_axis("subject").reset_index().melt("subject", var_name="rater", value_name="label")
GRADES = ["low", "mid", "unused", "high"]
GRADED = {"ann": ["low", "mid", "high", "mid", "low"] * 4, "bo": ["low", "high", "high", "mid", "mid"] * 4}


def rated(n_subjects, n_raters, n_levels=4, seed=0):
    rng = np.random.default_rng(seed)
    guesses = rng.integers(n_levels, size=(n_subjects, n_raters))
    return np.where(rng.random(guesses.shape) < 0.8, rng.integers(n_levels, size=(n_subjects, 1)), guesses)


class DataSet:
    """The methods of a Hugging Face data set that the library calls."""

    num_rows = len(FRAME)

    def with_format(self, name):
        return {"arrow": pa.table(FRAME)}[name]


@pytest.mark.parametrize(
    "make",
    [
        lambda frame: pl.from_pandas(frame),
        lambda frame: pa.table(frame),
        lambda frame: pa.table(frame).to_reader(7),
        lambda frame: frame.to_dict("records"),
        lambda frame: io.StringIO(frame.to_csv(index=False)),
        lambda frame: io.BytesIO(frame.to_parquet()),
    ],
)
@pytest.mark.parametrize("frame", [FRAME, LONG], ids=["wide", "long"])
def test_frames_records_and_open_files(make, frame):
    assert float(kappa_service.cohen(make(frame), levels=LEVELS)) == approx(3 / 8)


def test_a_dict_of_dicts_is_matched_by_its_keys():
    by_rater = {
        rater: {f"s{i}": label for i, label in FRAME[rater][::step].items()} for rater, step in (("ann", 1), ("bo", -1))
    }

    assert float(kappa_service.cohen(by_rater, levels=LEVELS)) == approx(3 / 8)


def test_the_calls_that_the_manual_sets_beside_the_peers():
    array = rated(30, 3)
    counts = aggregate_raters(array)[0]
    long = pd.DataFrame(array).rename_axis("item").reset_index().melt("item", var_name="judge", value_name="score")

    alpha = kappa_service.krippendorff(counts=counts, levels=range(4), scale="interval")
    icc = kappa_service.icc(long, columns={"subject": "item", "rater": "judge", "label": "score"})

    assert float(alpha) == approx(krippendorff.alpha(value_counts=counts))
    assert float(icc) == approx(float(kappa_service.icc(array)))


def test_other_frames_as_keywords():
    for data in (
        {"ratings": pl.from_pandas(FRAME)},
        {"ratings": DataSet()},
        {"records": pa.table(LONG).to_reader()},
        {"table": pl.DataFrame({"yes": [60, 15], "no": [10, 15]})},
    ):
        assert float(kappa_service.cohen(levels=LEVELS, **data)) == approx(3 / 8)
    counted = kappa_service.fleiss(counts=pl.DataFrame({"no": [0, 3, 1], "yes": [3, 0, 2]}), levels=[*LEVELS, "?"])
    assert [level.prevalence for level in counted.by_level] == approx([5 / 9, 4 / 9, 0])


@pytest.mark.parametrize("make", [list, tuple, np.array, pd.Series, pd.Categorical, pl.Series, pa.array])
def test_a_sequence_for_each_rater(make):
    result = kappa_service.cohen(make(FRAME.ann.tolist()), make(FRAME.bo.tolist()), levels=LEVELS)

    assert result.table == [[60, 10], [15, 15]]


def test_a_short_float_is_the_level_that_was_typed():
    frame = pl.DataFrame({"ann": [0.1, 0.2, 0.1], "bo": [0.1, 0.2, None]}).cast(pl.Float32)

    assert float(kappa_service.cohen(ratings=frame, levels=[0.1, 0.2])) == 1


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([pl.from_pandas(FRAME).lazy()], "not a LazyFrame. Call its collect"),
        ([{"train": DataSet()}], "one split"),
        ([["yes", "no"], ["yes"]], "1 cell, but the first has 2"),
        ([np.ones((2, 2)), np.ones((2, 2))], "not one rater's sequence"),
        ([{"yes", "no"}, ["yes", "no"]], "not a set"),
    ],
)
def test_what_is_not_ratings_is_refused_by_name(data, message):
    with pytest.raises(Refusal, match=message):
        kappa_service.cohen(*data, levels=LEVELS)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_an_ordered_type_is_the_list_of_levels(library):
    expected = cohen_kappa_score(*GRADED.values(), labels=GRADES, weights="linear")
    kind = pl.Enum(GRADES) if library == "polars" else pd.CategoricalDtype(GRADES, ordered=True)
    wide = pd.DataFrame(GRADED).astype(pd.CategoricalDtype(GRADES, ordered=True))
    long = wide.rename_axis("subject").reset_index().melt("subject", var_name="rater", value_name="label")
    if library == "polars":
        wide, long = pl.DataFrame(GRADED).cast(kind), pl.from_pandas(long).cast({"label": kind})

    for data, keywords in (
        ([wide], {}),
        ([long], {}),
        ([wide["ann"], wide["bo"]], {}),
        ([], {"ratings": wide}),
        ([], {"records": long}),
        ([GRADED], {"levels": kind}),
        ([GRADED], {"levels": wide["ann"]}),
    ):
        assert float(kappa_service.cohen(*data, weights="linear", **keywords)) == approx(expected)


def test_categories_with_no_order_or_two_orders_are_no_levels():
    frame = pd.DataFrame(GRADED)
    two = {"ann": pd.CategoricalDtype(GRADES, ordered=True), "bo": pd.CategoricalDtype(sorted(GRADES), ordered=True)}
    for data in (frame.astype("category"), frame.astype(two), dict(frame.astype(two))):
        with pytest.raises(Refusal, match="List the levels"):
            kappa_service.cohen(data)


def asked(analysis, *data, **options):
    with pytest.raises(Refusal) as refused:
        analysis(*data, **options)
    assert refused.value.problems[0].code == "ambiguous"
    return refused.value.problems[0].choices[0].options


@pytest.mark.parametrize("shape", [(200, 3), (12, 4), (8, 5), (40, 2)])
def test_raters_in_rows_are_asked_about(shape):
    array, levels = rated(*shape).T.astype(float), [0, 1, 2, 3]
    array[0, 0] = np.nan
    expected = krippendorff.alpha(array, level_of_measurement="nominal")

    for data in (array, array.tolist()):
        choice = asked(kappa_service.krippendorff, data, levels=levels)
        assert float(kappa_service.krippendorff(data, levels=levels, **choice)) == approx(expected)
    assert asked(kappa_service.icc, ratings=array) == {"format": "raters-in-rows"}


def test_counts_are_asked_about():
    counts, levels = aggregate_raters(rated(60, 3))[0], [0, 1, 2, 3]

    choice = asked(kappa_service.fleiss, counts, levels=levels)

    assert float(kappa_service.fleiss(counts, levels=levels, **choice)) == approx(fleiss_kappa(counts))
    assert kappa_service.fleiss(counts, levels=levels, format="wide").n_raters == 4
    with_gaps = counts - (counts == 3) * (np.arange(60) % 2)[:, None]
    assert asked(kappa_service.fleiss, with_gaps, levels=levels) == choice


def test_a_confusion_matrix_and_a_row_for_each_rating_are_asked_about():
    table = np.array([[60, 10], [15, 15]])
    choice = asked(kappa_service.cohen, table, levels=LEVELS)

    assert float(kappa_service.cohen(table, levels=LEVELS, **choice)) == approx(3 / 8)
    with pytest.raises(Refusal, match="records"):
        kappa_service.icc([[rater, subject, subject + rater / 3] for subject in range(9) for rater in range(2)])


@pytest.mark.parametrize("shape", [(10, 14), (8, 30), (6, 4), (12, 2), (30, 3), (4, 4)])
def test_a_row_per_subject_is_not_asked_about(shape):
    for seed in range(10):
        assert kappa_service.fleiss(rated(*shape, seed=seed), levels=range(4), bootstrap=False).n_subjects == shape[0]


def test_a_scikit_learn_scorer():
    labels = rated(90, 2)
    ours = make_scorer(lambda a, b: float(kappa_service.cohen(a, b, levels=range(4), bootstrap=False)))
    scores = [
        cross_val_score(DecisionTreeClassifier(), labels[:, :1], labels[:, 1], scoring=scorer, cv=3)
        for scorer in (ours, make_scorer(cohen_kappa_score))
    ]

    assert scores[0] == approx(scores[1])
    assert pickle.loads(pickle.dumps(kappa_service.cohen)) is kappa_service.cohen


def test_a_result_as_a_number():
    report = kappa_service.report(FRAME, levels=LEVELS)

    assert float(report) == float(report.primary) == approx(3 / 8)
    assert math.isnan(float(kappa_service.cohen(["yes"] * 3, ["yes"] * 3, levels=LEVELS)))
    with pytest.raises(TypeError, match="no figure"):
        float(kappa_service.consensus(FRAME, levels=LEVELS))


@pytest.mark.parametrize("endpoint", WITH_JSON)
def test_a_result_is_saved_in_each_of_its_forms(endpoint, tmp_path):
    analysis = ANALYSES[endpoint]
    result = function(endpoint)(**analysis.example)

    for suffix in (".json", *map(SUFFIXES.get, analysis.media_types)):
        result.save(tmp_path / f"out{suffix}")

    assert json.loads((tmp_path / "out.json").read_text()) == result.to_dict()
    if analysis.rows:
        sheet, frame = pd.read_csv(tmp_path / "out.csv"), result.to_frame()
        assert (list(frame), len(frame)) == (list(sheet), len(sheet))
    with pytest.raises(Refusal, match=r"\.json"):
        result.save(tmp_path / "out.docx")
    assert len(repr(result).splitlines()) <= 24


def test_a_part_of_a_report_is_a_frame_too():
    report = kappa_service.report(FRAME.assign(cy=FRAME.ann), levels=LEVELS)

    assert report.raters.to_frame().rater.tolist() == ["ann", "bo", "cy"]
    assert report.pairwise.to_frame().kappa.tolist() == approx([3 / 8, 1, 3 / 8])
    assert report.others[0].to_frame().kappa[0] == float(report.others[0])


def test_a_repr_does_not_grow_with_the_study():
    text = repr(kappa_service.consensus(rated(2000, 3), levels=range(4)))

    assert len(text) < 1000
    assert "2,000 in all" in text


def test_the_stub_is_up_to_date():
    assert Path(kappa_service.__file__).with_suffix(".pyi").read_text() == stub_text(), "run `make spec`"
    assert {name for name in kappa_service.__all__ if name.islower()} == {n.replace("-", "_") for n in ANALYSES}


def test_a_type_checker_and_the_interpreter_know_the_same_names(tmp_path):
    lines = [
        "import kappa_service",
        "report: kappa_service.Report = kappa_service.report('a.csv', levels=[0, 1], sheet='one')",
        "kappa_service.cohen([0], [1], levles=[0, 1])",
        "kappa_service.cohen([0], [1], scale='ordnal')",
        "kappa_service.Reprot",
    ]
    (tmp_path / "use.py").write_text("\n".join(lines))
    (tmp_path / "kappa_service.pyi").write_text(stub_text())
    mypy = [sys.executable, "-m", "mypy", "--ignore-missing-imports", "--no-site-packages", "use.py"]

    printed = subprocess.run(mypy, cwd=tmp_path, capture_output=True, text=True).stdout

    assert [line.split(":")[1] for line in printed.splitlines() if ": error" in line] == ["3", "4", "5"]
    assert type(kappa_service.report(FRAME, levels=LEVELS)) is kappa_service.Report
    assert not hasattr(kappa_service, "Reprot")
