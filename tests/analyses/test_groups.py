"""Agreement by group."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score

import kappa_service
from benchmarks.harness import ROOT
from kappa_service.limits import LIMITS
from tests.conftest import codes

GRADES = {"levels": [0, 1, 2, 3]}
SITES = np.repeat(["north", "south", "east"], [40, 25, 35])


def scores(n=100, m=3, seed=0):
    rng = np.random.default_rng(seed)
    return (rng.normal(size=(n, 1)) + 0.6 * rng.normal(size=(n, m))).round(3)


def grades(**sizes):
    return np.digitize(scores(**sizes), [-1, 0, 1])


def width(found):
    return found["bootstrap_ci"]["upper"] - found["bootstrap_ci"]["lower"]


def of_groups(answer, field):
    return [group.get(field) for group in answer["groups"]]


def test_each_group_gets_scikit_learns_kappa(api):
    labels = grades(m=2)

    answer = api.cohen(**GRADES, weights="linear", ratings=labels.tolist(), groups=SITES.tolist())

    def peer(rows):
        return cohen_kappa_score(*labels[rows].T, weights="linear", labels=GRADES["levels"])

    assert of_groups(answer, "group") == ["east", "north", "south"]
    assert of_groups(answer, "n_subjects") == [35, 40, 25]
    assert of_groups(answer, "kappa") == approx([peer(site == SITES) for site in ("east", "north", "south")])
    assert answer["kappa"] == approx(peer(slice(None)))


@pytest.mark.parametrize(
    ("endpoint", "ratings", "options"),
    [
        ("scott", grades(m=2), GRADES),
        ("fleiss", grades(), GRADES | {"weights": "quadratic"}),
        ("conger", grades(), GRADES),
        ("conger", grades(m=5), GRADES | {"raters_are": "sampled"}),
        ("gwet", grades(), GRADES | {"weights": "linear"}),
        ("brennan-prediger", grades(), GRADES),
        ("krippendorff", grades(), GRADES | {"scale": "ordinal"}),
        ("krippendorff", scores(), {"scale": "interval"}),
        ("icc", scores(), {}),
        ("icc", scores(), {"bootstrap": False}),
        ("icc", grades(), GRADES),
    ],
)
def test_a_group_gets_what_it_would_get_alone(api, endpoint, ratings, options):
    answer = api.answer(endpoint, options | {"ratings": ratings.tolist(), "groups": SITES.tolist()})

    for group in answer["groups"]:
        alone = api.answer(endpoint, options | {"ratings": ratings[group["group"] == SITES].tolist()})
        for field in ("kappa", "se_unrestricted"):
            assert group[field] == approx(alone.get(field))
        assert width(group) == approx(width(alone))
    assert answer["homogeneity"]["n_groups"] == 3


@pytest.mark.parametrize("endpoint", ["fleiss", "conger", "gwet", "krippendorff", "report"])
def test_the_figure_within_groups_pools_their_disagreement(api, endpoint):
    answer = api.answer(endpoint, GRADES | {"ratings": grades().tolist(), "groups": SITES.tolist()})

    n, p_o, p_e = (np.array(of_groups(answer, field)) for field in ("n_subjects", "p_o", "p_e"))
    assert answer["within_groups"]["kappa"] == approx(1 - n @ (1 - p_o) / (n @ (1 - p_e)))


def test_raters_who_only_tell_the_groups_apart_have_no_agreement_within_them(api):
    example = (ROOT / "docs/groups.md").read_text().split("```")[1].removeprefix("json")

    answer = api.cohen(**json.loads(example))

    assert (answer["kappa"], answer["within_groups"]["kappa"]) == approx((0.64, 0))
    assert answer["homogeneity"]["p_value"] == approx(1)
    assert "between_groups" in codes(answer)


@pytest.mark.parametrize(("endpoint", "m"), [("cohen", 2), ("fleiss", 3), ("conger", 3), ("gwet", 3), ("icc", 3)])
def test_many_tiny_groups_of_like_subjects_are_corrected_to_the_overall_figure(api, endpoint, m):
    labels = grades(n=1200, m=m)

    answer = api.answer(endpoint, GRADES | {"ratings": labels.tolist(), "groups": (np.arange(1200) // 6).tolist()})

    interval = answer["within_groups"]["bootstrap_ci"]
    assert answer["within_groups"]["corrected"] == approx(answer["kappa"], abs=0.01)
    assert interval["lower"] < answer["kappa"] < interval["upper"]
    assert "between_groups" not in codes(answer)


def test_the_report_gives_every_group_the_method_of_the_whole(api):
    labels = grades(m=4).astype(object)
    labels[SITES == "south", 2:] = None
    body = GRADES | {"scale": "ordinal", "raters": list("abcd")}

    answer = api.report(**body, ratings=labels.tolist(), groups=SITES.tolist(), gold="d")

    alone = [
        api.conger(**GRADES, weights="linear", ratings=labels[site == SITES, :3].tolist())["kappa"]
        for site in ("east", "north", "south")
    ]
    assert of_groups(answer, "kappa") == approx(alone)


def test_the_report_gives_groups_of_scores_the_icc(api):
    body = {"scale": "interval", "ratings": scores().tolist(), "groups": SITES.tolist()}

    assert api.report(**body)["groups"] == api.icc(**body)["groups"]


def test_groups_of_label_sets_get_alpha(api):
    is_held = scores(m=6).reshape(100, 2, 3) > 0
    rows = [[np.flatnonzero(held).tolist() for held in row] for row in is_held]
    options = {"levels": [0, 1, 2], "multi_label": True}

    answer = api.report(**options, ratings=rows, groups=SITES.tolist())

    assert answer["groups"][1]["kappa"] == approx(api.krippendorff(**options, ratings=rows[:40])["kappa"])


@pytest.mark.parametrize("endpoint", ["fleiss", "icc"])
def test_a_group_that_cannot_be_judged_is_listed_with_the_reason(api, endpoint):
    parts = {
        "a": grades(n=30).tolist(),
        "b": grades(n=30, seed=1).tolist(),
        "few": grades(n=4).tolist(),
        "flat": [[1, 1, 1]] * 12,
        "lone": [[1, None, None]] * 3,
        "one": [[0, 1, 1]],
    }
    rows, groups = zip(*((row, name) for name, part in parts.items() for row in part), strict=True)

    answer = api.answer(endpoint, GRADES | {"ratings": rows, "groups": groups})

    assert of_groups(answer, "n_subjects") == [30, 30, 4, 12, 0, 1]
    assert [kappa is not None for kappa in of_groups(answer, "kappa")] == [True] * 3 + [False] * 3
    reasons = of_groups(answer, "reason")
    assert reasons[:2] == [None, None]
    for reason, words in zip(reasons[2:], ("4 subjects", "do not vary", "No subject", "1 subject"), strict=True):
        assert words in reason
    assert answer["homogeneity"]["n_groups"] == 2


@pytest.mark.parametrize("endpoint", ["fleiss", "icc", "report"])
@pytest.mark.parametrize("groups", [["all"] * 20, list(range(20))], ids=["one group", "a group each"])
def test_without_two_groups_to_judge_there_is_no_test(api, endpoint, groups):
    answer = api.answer(endpoint, GRADES | {"ratings": grades(n=20).tolist(), "groups": groups})

    assert answer["homogeneity"]["p_value"] is None


@pytest.mark.parametrize(("endpoint", "options"), [("fleiss", GRADES), ("icc", {})])
def test_a_group_of_guessers_is_found_to_differ(api, endpoint, options):
    ratings = grades() if options else scores()
    ratings[:40] = np.random.default_rng(0).permuted(ratings[:40], axis=0)

    answer = api.answer(endpoint, options | {"ratings": ratings.tolist(), "groups": SITES.tolist()})

    assert answer["homogeneity"]["p_value"] < 0.01


def test_copies_of_a_subject_in_one_cluster_do_not_narrow_the_interval(api):
    once = api.fleiss(**GRADES, ratings=grades().tolist(), groups=SITES.tolist())

    copied = api.fleiss(**GRADES, ratings=grades().tolist() * 4, groups=SITES.tolist() * 4, clusters=[*range(100)] * 4)

    assert width(copied["within_groups"]) == approx(width(once["within_groups"]), rel=0.1)
    assert copied["homogeneity"]["p_value"] == approx(once["homogeneity"]["p_value"], abs=0.05)


def test_sampled_raters_widen_the_interval_within_groups_as_they_do_the_overall_one(api):
    labels = grades(m=5)
    labels[::2, 0] = 0
    body = GRADES | {"ratings": labels.tolist(), "groups": SITES.tolist()}

    fixed, sampled = api.conger(**body), api.conger(**body, raters_are="sampled")

    assert sampled["within_groups"]["se_unrestricted"] == approx(sampled["se_unrestricted"], rel=0.1)
    assert width(sampled["within_groups"]) > 1.5 * width(fixed["within_groups"])


def test_sites_with_two_raters_each_have_an_interval_for_their_pool_only_together(api):
    records = [
        {"subject": i, "rater": f"{i % 5}{rater}", "label": label, "group": i % 5}
        for i, row in enumerate(grades(m=2).tolist())
        for rater, label in zip("ab", row, strict=True)
    ]

    answer = api.conger(**GRADES, records=records, raters_are="sampled")

    assert of_groups(answer, "bootstrap_ci") == [None] * 5
    assert all("two raters" in reason for reason in of_groups(answer, "reason"))
    assert width(answer["within_groups"]) > width(api.conger(**GRADES, records=records)["within_groups"])


@pytest.mark.parametrize(
    ("names", "starts"),
    [
        ([2, 10, 100], None),
        (["-1.5", "0.25", "3"], None),
        (["Site 2", "site 10", "Site 11"], None),
        (["Jan", "Feb", "Oct"], None),
        (["Jan", "Feb", "Oct", "(blank)"], None),
        (["Monday", "Friday", "Sunday"], None),
        (["2025-26", "2026-27"], None),
        (["2025-12-31", "2026-01-02"], ["2025-12-31", "2026-01-02"]),
        (["2025-W52", "2026-W01", "2026-W11"], ["2025-12-22", "2025-12-29", "2026-03-09"]),
        (["2025-12", "2026-01"], ["2025-12-01", "2026-01-01"]),
        (["Dec 2025", "Jan 2026", "Feb 2026"], ["2025-12-01", "2026-01-01", "2026-02-01"]),
        (["31.12.2025", "2.1.2026"], ["2025-12-31", "2026-01-02"]),
        (["30/12/2025", "01/02/2026"], ["2025-12-30", "2026-02-01"]),
        (["12/30/2025", "01/02/2026"], ["2025-12-30", "2026-01-02"]),
        (["01/02/2026", "02/01/2026"], None),
    ],
)
def test_groups_come_in_their_natural_order_and_dates_say_when_they_start(api, names, starts):
    answer = api.fleiss(levels=[0, 1], ratings=[[0, 1]] * len(names), groups=names[::-1])

    assert of_groups(answer, "group") == names
    assert of_groups(answer, "start") == (starts or [None] * len(names))


def test_a_files_dates_are_grouped_by_week(api):
    dates = pd.Timestamp("2025-12-22") + pd.to_timedelta(np.arange(100) % 21, "D")
    frame = pd.DataFrame(grades(), columns=["ann", "bo", "cy"]).assign(date=dates)
    options = GRADES | {"columns": {"group": "date"}, "period": "week"}

    answer = api.upload("report", frame.to_csv(index=False), **options)

    weeks = [f"{year}-W{week:02}" for year, week, _ in dates.isocalendar().to_numpy()]
    assert of_groups(answer, "start") == ["2025-12-22", "2025-12-29", "2026-01-05"]
    assert answer["groups"] == api.report(**GRADES, ratings=grades().tolist(), groups=weeks)["groups"]
    assert answer["groups"] == kappa_service.report(frame, **options).to_dict()["groups"]


def test_too_many_groups_are_refused(api, monkeypatch):
    monkeypatch.setattr(LIMITS, "groups", 2)

    (error,) = api.errors("fleiss", GRADES | {"ratings": grades().tolist(), "groups": SITES.tolist()})

    assert error["code"] == "limit"


def test_a_large_group_with_one_set_throughout_leaves_the_doubt_about_the_others(api):
    varied, constant = [[[0], [0]], [[1], [1]]] * 3, [[[2], [2]]] * 26
    groups = ["varied"] * 6 + ["constant"] * 26

    answer = api.cohen(**GRADES, multi_label=True, ratings=varied + constant, groups=groups)

    # Six agreements in six leave an exact lower limit of 0.025^(1/6) = 0.54 for p_o, which is 0.08 for kappa.
    assert answer["within_groups"]["kappa"] == 1
    assert 0 < answer["within_groups"]["bootstrap_ci"]["lower"] < 0.6
