"""A group's entry in any analysis equals that analysis on the group's subjects alone."""

import csv
import io

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

WEEKS = ["2026-W10", "2026-W09"]
SCALE = {"levels": [0, 1, 2], "scale": "ordinal"}


def records(raters=("ann", "bo", "cy", "model"), rounds=(None,), n=80):
    rng = np.random.default_rng(3)
    return [
        {"subject": i, "rater": rater, "round": reading, "group": WEEKS[i % 2], "label": int(label)}
        for i, truth in enumerate(rng.integers(0, 3, n))
        for rater in raters
        for reading in rounds
        for label in [truth if rng.random() < 0.85 - 0.3 * (i % 2) else rng.integers(0, 3)]
    ]


def alone(given, week):
    return [record | {"group": None} for record in given if record["group"] == week]


def same(entry, whole, *names):
    assert {name: entry[name] for name in names} == pytest.approx({name: whole[name] for name in names})


@pytest.mark.parametrize("roles", [{}, {"gold": "ann"}, {"candidates": ["model"]}])
def test_each_rater_by_week(api, roles):
    by_week = api.raters(**SCALE, **roles, records=records())["raters"]
    assert [(entry["group"], entry["start"]) for entry in by_week[0]["groups"]] == [
        ("2026-W09", "2026-02-23"),
        ("2026-W10", "2026-03-02"),
    ]
    for place, week in enumerate(sorted(WEEKS)):
        own = api.raters(**SCALE, **roles, records=alone(records(), week))["raters"]
        for rater, expected in zip(by_week, own, strict=True):
            same(rater["groups"][place], expected, "n_subjects", "kappa", "p_o", "se_unrestricted")


def test_a_rater_against_gold_in_a_week_is_cohens_kappa(api):
    week = alone(records(), "2026-W09")
    gold, bo = ([record["label"] for record in week if record["rater"] == name] for name in ("ann", "bo"))
    entry = api.raters(**SCALE, gold="ann", records=records())["raters"][0]["groups"][0]
    assert entry["kappa"] == pytest.approx(cohen_kappa_score(gold, bo, weights="linear"))
    assert entry["accuracy"] == pytest.approx(np.mean(np.equal(gold, bo)))


def test_each_row_of_the_raters_sheet_names_its_rater_and_week(api):
    text = api.send("raters", SCALE | {"records": records(["ann", "bo"])}, headers={"Accept": "text/csv"}).text
    assert [(row["rater"], row["group"]) for row in csv.DictReader(io.StringIO(text))] == [
        (rater, week) for rater in ("ann", "bo") for week in ("", *sorted(WEEKS))
    ]


def test_a_rater_has_no_entry_for_a_week_off(api):
    given = [record for record in records() if (record["rater"], record["group"]) != ("bo", "2026-W09")]
    weeks = {
        r["rater"]: [entry["group"] for entry in r["groups"]] for r in api.raters(**SCALE, records=given)["raters"]
    }
    assert (weeks["ann"], weeks["bo"]) == (sorted(WEEKS), ["2026-W10"])


def test_a_candidate_is_not_taken_for_a_person_in_a_week_with_one_person(api):
    given = [r for r in records() if r["group"] == "2026-W10" or r["rater"] in ("ann", "model")]
    ann = api.raters(**SCALE, candidates=["model"], records=given)["raters"][0]
    assert [entry["group"] for entry in ann["groups"]] == ["2026-W10"]
    lone = api.judges(**SCALE, candidates=["model"], records=given)["candidates"][0]["groups"][0]
    assert (lone["group"], lone["kappa_others"]) == ("2026-W09", None)
    assert lone["kappa_candidate"] == pytest.approx(
        api.report(**SCALE, records=alone(given, "2026-W09"))["primary"]["kappa"]
    )


def test_a_judge_a_pair_and_a_comparison_by_week(api):
    sides = {"a": {"raters": ["ann", "bo"]}, "b": {"raters": ["ann", "model"]}}
    whole, week = SCALE | {"records": records()}, SCALE | {"records": alone(records(), "2026-W09")}
    judged, expected = (api.judges(**body, candidates=["model"])["candidates"][0] for body in (whole, week))
    same(judged["groups"][0], expected, "kappa_candidate", "kappa_others", "difference", "se", "exact_agreement")
    pair, expected = (api.pairwise(**body)["pairs"][2] for body in (whole, week))
    same(pair["groups"][0], expected, "kappa", "n_subjects", "se_unrestricted")
    same(api.compare(**whole, **sides)["groups"][0], api.compare(**week, **sides), "difference", "se")
    same(api.disputed(**whole)["groups"][0], api.disputed(**week), "n_subjects", "n_disputed")


def test_repeated_readings_by_week(api):
    given = records(rounds=(1, 2))
    entry, expected = (
        api.retest(**SCALE, records=given)["groups"][0],
        api.retest(**SCALE, records=alone(given, "2026-W09")),
    )
    for part in ("intra", "inter"):
        same(entry[part], expected[part], "kappa", "se_unrestricted", "n_subjects")
    same(entry["raters"][1], expected["raters"][1], "kappa", "n_subjects")


def test_one_raters_two_readings_get_a_report(api):
    given = records(raters=["ann"], rounds=(1, 2))
    first, second = ([record["label"] for record in given if record["round"] == reading] for reading in (1, 2))
    report = api.report(**SCALE, records=given)
    assert report["primary"]["kappa"] == pytest.approx(cohen_kappa_score(first, second, weights="linear"))
    assert "rounds_as_raters" in [warning["code"] for warning in report["warnings"]]
    assert "repeated readings by the same rater" in report["methods"]


def test_two_candidates_on_the_same_subjects_are_not_said_to_differ_in_subjects(api):
    ratings = {"gold": [0, 1] * 100, "strict": [0, 0, 0, 1] * 50, "lenient": [1, 1, 0, 1] * 50}
    sides = {"a": {"raters": ["gold", "strict"]}, "b": {"raters": ["gold", "lenient"]}}
    assert api.compare(levels=[0, 1], ratings=ratings, **sides)["warnings"] == []


def spans(n_scans, n_slices):
    """Raters agree on every slice of some scans, and on none of the others."""
    return [
        {
            "subject": f"{scan}/{layer}",
            "rater": rater,
            "cluster": scan,
            "group": "even" if scan % 2 == 0 else "odd",
            "regions": [{"start": 20 * place * (scan % 4 == 0), "end": 20 * place * (scan % 4 == 0) + 5}],
        }
        for scan in range(n_scans)
        for layer in range(n_slices)
        for place, rater in enumerate(["ann", "bo"])
    ]


def test_regions_by_group(api):
    groups = api.regions(levels=["x"], records=spans(28, 3))["groups"]
    assert [(g["group"], g["n_subjects"], g["labelled"]["f1"]) for g in groups] == [("even", 42, 0.5), ("odd", 42, 1)]
    assert [g["by_level"][0]["f1"] for g in groups] == [0.5, 1]


def test_the_slices_of_a_scan_count_as_one(api):
    """75% of 28 scans agree, whose exact binomial interval is 0.55 to 0.89; as 252 slices it would be 0.69 to 0.80."""
    answer = api.regions(levels=["x"], records=spans(28, 9))
    assert answer["n_clusters"] == 28
    for f1 in (answer["labelled"], answer["by_level"][0], answer["pairs"][0], answer["raters"][0]):
        assert (f1["lower"], f1["upper"]) == pytest.approx((0.55, 0.89), abs=0.03)


def test_every_row_of_a_batchs_sheet_names_its_weights_and_gives_exact_agreement(api):
    body = {"levels": [0, 1, 2], "ratings": [[0, 0], [0, 1], [2, 2], [2, 0]] * 10, "groups": ["a"] * 20 + ["b"] * 20}
    requests = [{"endpoint": "report", "body": body | {"scale": scale}} for scale in ("nominal", "ordinal")]
    text = api.send("batch", {"requests": requests}, headers={"Accept": "text/csv"}).text
    rows = list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))
    assert [(r["group"], r["estimator"], r["weights"], float(r["p_o"]), float(r["exact_agreement"])) for r in rows] == [
        (group, "cohen", weights, p_o, 0.5)
        for weights, p_o in (("unweighted", 0.5), ("linear", 0.625))
        for group in ("", "a", "b")
    ]


@pytest.mark.parametrize("endpoint", ["cohen", "report", "raters", "disputed"])
def test_the_headline_is_the_coefficient_with_its_interval(api, endpoint):
    """Cohen (1960), p. 45."""
    (headline,) = api.answer(endpoint, {"levels": [1, 2, 3], "table": [[88, 14, 18], [10, 40, 10], [2, 6, 12]]})[
        "headlines"
    ]
    assert (headline["value"], headline["n_subjects"], headline["confidence"]) == (
        pytest.approx(0.492, abs=5e-4),
        200,
        0.95,
    )
    assert (headline["lower"], headline["upper"]) == pytest.approx((0.392, 0.592), abs=0.02)


def test_each_rater_and_pair_is_held_to_the_bar(api):
    body = {"levels": [0, 1], "table": [[450, 50], [50, 450]], "bootstrap": False, "benchmark": "landis-koch"}
    for bar, verdict in ((0.7, "above"), (0.8, "inconclusive"), (0.9, "below")):
        for entry in (
            api.raters(**body, null_kappa=bar)["raters"][0],
            api.pairwise(**body, null_kappa=bar)["pairs"][0],
        ):
            assert (entry["test"]["verdict"], entry["benchmark"]["band"]) == (verdict, "substantial")
