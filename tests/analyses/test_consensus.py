"""Final labels."""

from collections import Counter

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from benchmarks.consensus import CROWDS, Crowd, accuracies, even
from kappa_service.limits import LIMITS
from tests.conftest import codes

ABC = {"levels": ["a", "b", "c"]}
SPAMMED = Crowd("", 400, 25, 5, even(3), spammers=0.4, habit=0.5)


def labels(answer):
    return [subject["label"] for subject in answer["subjects"]]


def test_a_subject_gets_its_label_and_who_voted_what(api):
    ratings = {"ann": ["a", "c"], "bo": ["b", None], "cy": ["b", None]}

    answer = api.consensus(**ABC, ratings=ratings, subjects=["x", "y"], method="majority")

    assert answer["subjects"] == [
        {
            "subject": "x",
            "label": "b",
            "support": (2 - 1) / (3 + 1),
            "votes": [
                {"level": "b", "count": 2, "raters": ["bo", "cy"]},
                {"level": "a", "count": 1, "raters": ["ann"]},
            ],
        },
        {"subject": "y", "label": "c", "support": 1 / 2, "votes": [{"level": "c", "count": 1, "raters": ["ann"]}]},
    ]
    assert [(r["n_subjects"], r["estimated_accuracy"]) for r in answer["raters"]] == [(2, 0), (1, 1), (1, 1)]
    assert codes(answer) == ["incomplete_subjects"]


@pytest.mark.parametrize(
    ("body", "method"),
    [
        (ABC | {"ratings": [["a", "b"], ["a", "a"]]}, "dawid-skene"),
        (ABC | {"counts": [[2, 1, 0], [0, 0, 3]]}, "majority"),
        (ABC | {"ratings": [["a", "b"], ["a", "a"]], "scale": "ordinal"}, "dawid-skene"),
        (ABC | {"counts": [[2, 1, 0], [0, 0, 3]], "scale": "ordinal"}, "median"),
        ({"ratings": [[1.5, 2], [3, 4.5]], "scale": "interval"}, "adjusted-median"),
        (ABC | {"ratings": [[["a"], ["a", "b"]], [[], ["c"]]], "multi_label": True}, "majority"),
    ],
)
def test_the_method_follows_from_the_scale_and_the_design(api, body, method):
    assert api.consensus(**body)["method"] == method


def test_the_majority_is_a_commonest_vote_and_ties_are_marked(api):
    rows = np.random.default_rng(0).integers(3, size=(100, 4)).tolist()

    answer = api.consensus(levels=[0, 1, 2], ratings=rows, method="majority")

    for row, found in zip(rows, answer["subjects"], strict=True):
        votes = Counter(row)
        assert {vote["level"]: vote["count"] for vote in found["votes"]} == votes
        assert votes[found["label"]] == max(votes.values())
        assert found.get("is_tied", False) == (list(votes.values()).count(max(votes.values())) > 1)
    assert "tied_votes" in codes(answer)


def test_scores_get_numpys_median(api):
    scores = np.random.default_rng(0).normal(size=(40, 4)).round(3)
    scores[::3, 1] = np.nan

    answer = api.consensus(scale="interval", ratings=np.where(np.isnan(scores), None, scores).tolist(), method="median")

    median = np.nanmedian(scores, axis=1)
    assert labels(answer) == approx(median)
    assert [rater["mae"] for rater in answer["raters"]] == approx(np.nanmean(abs(scores - median[:, None]), axis=0))


def graded(seed, offsets=0.8, n_raters=20):
    """Return 300 true scores, the raters' offsets, and records of three scores each with an error of 0.4."""
    rng = np.random.default_rng(seed)
    truth, lean, who = rng.normal(size=300), offsets * rng.normal(size=n_raters), rng.random((300, n_raters)).argsort(1)
    lean -= lean.mean()
    scores = truth[:, None] + lean[who[:, :3]] + 0.4 * rng.normal(size=(300, 3))
    records = [{"subject": i, "rater": int(who[i, j]), "label": scores[i, j]} for i in range(300) for j in range(3)]
    return truth, lean, records


def error_of(answer, truth, scale=np.asarray):
    return np.sqrt(np.mean((scale(labels(answer)) - truth) ** 2))


def test_final_scores_allow_for_harsh_and_lenient_graders(api):
    """With the true offsets, the median of three normal errors of 0.4 would have an SD of 0.27."""
    truth, lean, records = graded(0)

    answer = api.consensus(scale="interval", records=records)

    assert (
        error_of(answer, truth)
        < 0.3
        < 0.45
        < error_of(api.consensus(scale="interval", records=records, method="median"), truth)
    )
    assert [r["offset"] for r in answer["raters"]] == approx(lean[[r["rater"] for r in answer["raters"]]], abs=0.2)


@pytest.mark.parametrize(("offsets", "n_raters"), [(0, 20), (0, 400), (0.4, 400)])
def test_allowing_for_graders_costs_nothing_where_there_is_little_to_learn(api, offsets, n_raters):
    truth, _, records = graded(1, offsets, n_raters)

    default, plain = (api.consensus(scale="interval", records=records, **how) for how in ({}, {"method": "median"}))

    assert error_of(default, truth) < 1.02 * error_of(plain, truth)


def test_a_mistyped_score_does_not_move_its_graders_other_subjects(api):
    truth, _, records = graded(0)
    records[0]["label"] = -999

    assert error_of(api.consensus(scale="interval", records=records), truth) < 0.31


def test_on_a_ratio_scale_a_graders_offset_is_a_factor(api):
    truth, _, records = graded(0)

    answer = api.consensus(scale="ratio", records=[record | {"label": np.exp(record["label"])} for record in records])

    assert error_of(answer, truth, np.log) < 0.3


def test_a_site_with_higher_scores_keeps_them(api):
    truth, _, records = graded(0)
    other = [{"subject": 300 + r["subject"], "rater": 20 + r["rater"], "label": r["label"] + 3} for r in records]

    assert error_of(api.consensus(scale="interval", records=records + other), np.r_[truth, truth + 3]) < 0.3


def test_scores_at_the_floor_stay_there(api):
    ratings = [[0, 0], [0, 0], [1, 3], [2, 4], [4, 6], [5, 7], [7, 9]]

    assert labels(api.consensus(scale="interval", ratings=ratings))[:2] == [0, 0]


@pytest.mark.parametrize("crowd", [SPAMMED, Crowd("", 600, 40, 6, even(5), (0.1, 0.8))])
def test_calling_the_levels_ordinal_does_not_let_guesses_pull_labels_to_the_middle(api, crowd):
    truth, worker, label = crowd.draw(np.random.default_rng(0))
    body = crowd.request(worker, label) | {"scale": "ordinal"}

    default, majority, median = (
        np.mean(labels(api.consensus(**body, **how)) == truth)
        for how in ({}, {"method": "majority"}, {"method": "median"})
    )

    assert default > max(majority - 0.01, median + 0.05)


@pytest.mark.parametrize(("k", "m"), [(5, 3), (9, 5), (101, 3)])
def test_on_near_misses_the_default_is_as_close_as_the_median(api, k, m):
    rng = np.random.default_rng(0)
    truth = rng.uniform(0, k - 1, 1000)
    rows = (truth[:, None] + k / 8 * rng.normal(size=(1000, m))).round().clip(0, k - 1).astype(int)
    body = {"levels": list(range(k)), "scale": "ordinal", "ratings": rows.tolist()}

    default, median = api.consensus(**body), api.consensus(**body, method="median")

    assert error_of(default, truth) < 1.05 * error_of(median, truth)


def test_ordered_votes_get_the_median_and_not_the_commonest(api):
    answer = api.consensus(levels=[1, 2, 3, 4, 5], scale="ordinal", counts=[[2, 0, 1, 1, 1], [0, 0, 0, 5, 0]])

    assert labels(answer) == [3, 4]
    assert answer["subjects"][0]["support"] < answer["subjects"][1]["support"]


def test_a_split_between_neighbours_goes_towards_the_middle_of_the_ratings(api):
    answer = api.consensus(levels=[1, 2, 3, 4, 5], scale="ordinal", ratings=[[1, 2], [4, 5], [1, 5]], method="median")

    assert labels(answer) == [2, 4, 3]
    assert all(subject["is_tied"] for subject in answer["subjects"])


@pytest.mark.parametrize("method", ["majority", "dawid-skene"])
def test_sets_are_decided_level_by_level(api, method):
    rows = [[["a", "b"], ["a", "c"], ["b", "c"]], [["a"], [], []], *[[["a"]] * 3, [["b"]] * 3, [["c"]] * 3] * 3]

    answer = api.consensus(**ABC, ratings=rows, multi_label=True, method=method)

    assert labels(answer)[:3] == [["a", "b", "c"], [], ["a"]]


def test_a_gold_label_is_final_even_with_no_other_vote(api):
    ratings = {"ann": ["a", "a", None], "bo": ["a", "a", None], "key": ["b", None, "c"]}

    answer = api.consensus(**ABC, ratings=ratings, gold="key", method="majority")

    assert labels(answer) == ["b", "a", "c"]
    assert [(s.get("is_gold", False), len(s["votes"])) for s in answer["subjects"]] == [
        (True, 1),
        (False, 1),
        (True, 0),
    ]
    assert [(r["rater"], r["estimated_accuracy"]) for r in answer["raters"]] == [("ann", 0.5), ("bo", 0.5)]


def test_known_answers_let_one_careful_rater_outvote_two_who_copy_each_other(api):
    rng = np.random.default_rng(0)
    truth, guess = rng.integers(3, size=(2, 300)).tolist()
    ratings = {"careful": truth, "first": guess, "copy": guess, "key": truth[:60] + [None] * 240}

    answer = api.consensus(levels=[0, 1, 2], ratings=ratings, gold="key")

    assert np.mean(np.equal(labels(answer), truth)) > 0.95


@pytest.mark.parametrize("crowd", CROWDS, ids=lambda crowd: crowd.name)
def test_the_default_is_never_clearly_worse_than_the_majority(crowd):
    majority, default = accuracies(crowd, 8)

    assert default > majority - 0.015


def test_the_default_sees_through_spammers():
    majority, default = accuracies(SPAMMED, 4)

    assert default > majority + 0.06


@pytest.mark.parametrize(("n", "k", "slips"), [(60, 2, 0), (200, 2, 0.1), (100, 4, 0)])
def test_two_careful_raters_outvote_three_who_nearly_always_give_one_level(api, n, k, slips):
    rng = np.random.default_rng(0)
    truth, guesses, luck = rng.integers(k, size=(n, 1)), rng.integers(k, size=(n, 5)), rng.random((n, 5))
    rows = np.where(luck < [0.1, 0.1, slips, slips, slips], guesses, truth * [1, 1, 0, 0, 0])

    answer = api.consensus(levels=list(range(k)), ratings=rows.tolist())

    assert np.mean(np.equal(labels(answer), truth[:, 0])) > 0.87


def test_careful_raters_who_seldom_give_a_rare_level_outvote_one_who_guesses(api):
    rng = np.random.default_rng(0)
    truth, guess = (1 * (rng.random(200) < 0.02)).tolist(), rng.integers(2, size=200).tolist()

    assert labels(api.consensus(levels=[0, 1], ratings={"a": truth, "b": truth, "c": guess})) == truth


def test_support_is_not_overconfident_where_hard_subjects_mislead_many_raters(api):
    crowd = Crowd("", 2000, 50, 7, even(2), (0.6, 0.9), hard=0.4)
    truth, worker, label = crowd.draw(np.random.default_rng(0))

    answer = api.consensus(**crowd.request(worker, label))

    assert np.mean([s["support"] for s in answer["subjects"]]) == approx(np.mean(labels(answer) == truth), abs=0.04)


def test_support_ranks_wrong_labels_low_and_accuracy_follows_the_truth(api):
    truth, worker, label = SPAMMED.draw(np.random.default_rng(1))

    answer = api.consensus(**SPAMMED.request(worker, label))

    assert roc_auc_score(np.equal(labels(answer), truth), [s["support"] for s in answer["subjects"]]) > 0.8
    true_accuracy = [np.mean((label == truth[:, None])[worker == rater["rater"]]) for rater in answer["raters"]]
    assert abs(np.subtract([rater["estimated_accuracy"] for rater in answer["raters"]], true_accuracy)).mean() < 0.05


def test_among_many_levels_a_lone_rating_is_supported_as_far_as_its_rater_is_accurate(api):
    crowd = Crowd("", 300, 5, 3, even(40))
    body = crowd.request(*crowd.draw(np.random.default_rng(0))[1:])
    body["records"].append({"subject": 300, "rater": 0, "label": 7})

    answer = api.consensus(**body)

    assert answer["subjects"][-1]["support"] == approx(answer["raters"][0]["estimated_accuracy"], abs=0.15)


def test_the_order_of_the_records_changes_no_label(api):
    body = SPAMMED.request(*SPAMMED.draw(np.random.default_rng(2))[1:])

    answers = api.consensus(**body), api.consensus(**body | {"records": body["records"][::-1]})

    first, second = ({s["subject"]: s["label"] for s in answer["subjects"]} for answer in answers)
    assert first == second


def test_frequencies_stand_for_repeated_rows(api):
    rows, frequencies = [list(row) for row in ("aab", "abb", "ccc", "aaa", "bca")], [3, 9, 20, 11, 2]

    short = api.consensus(**ABC, ratings=rows, frequencies=frequencies)
    long = api.consensus(**ABC, ratings=np.repeat(rows, frequencies, axis=0).tolist())

    assert [s["frequency"] for s in short["subjects"]] == frequencies
    assert np.repeat([s["support"] for s in short["subjects"]], frequencies) == approx(
        [s["support"] for s in long["subjects"]]
    )


def test_subjects_with_one_rating_each_keep_it(api):
    answer = api.consensus(**ABC, ratings={"ann": ["a", "a", "a", None], "bo": [None, None, None, "c"]})

    assert labels(answer) == ["a", "a", "a", "c"]
    assert [rater["estimated_accuracy"] for rater in answer["raters"]] == [None, None]


def test_of_several_rounds_a_raters_last_counts(api):
    readings = [("ann", 1, "a"), ("ann", 2, "b"), ("bo", 1, "b"), ("cy", 1, "a")]
    records = [{"subject": "x", "rater": rater, "round": n, "label": label} for rater, n, label in readings]

    answer = api.consensus(**ABC, records=records, method="majority")

    assert answer["subjects"][0]["votes"][0] == {"level": "b", "count": 2, "raters": ["ann", "bo"]}
    assert "rounds_merged" in codes(answer)


@pytest.mark.parametrize(
    ("body", "pointer"),
    [
        (ABC | {"ratings": [["a", "b"]], "method": "median"}, "/method"),
        ({"scale": "interval", "ratings": [[1.5, 2]], "method": "majority"}, "/method"),
        (ABC | {"counts": [[1, 2, 0]], "method": "dawid-skene"}, "/counts"),
        (ABC | {"ratings": {"ann": ["a"], "bo": ["a"]}, "gold": "cy"}, "/gold"),
        (ABC | {"records": [{"subject": 1, "rater": "ann", "label": "a"}], "gold": "ann"}, "/gold"),
    ],
)
def test_what_cannot_be_done_is_refused(api, body, pointer):
    assert api.errors("consensus", body)[0]["pointer"] == pointer


def test_a_model_too_large_to_fit_offers_the_majority(api, monkeypatch):
    monkeypatch.setattr(LIMITS, "cells", 5)

    (error,) = api.errors("consensus", ABC | {"ratings": [["a", "b", "c"]]})

    assert (error["code"], "majority" in error["message"]) == ("limit", True)
