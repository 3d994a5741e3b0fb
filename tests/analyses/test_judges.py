"""Candidates against a panel of people."""

from statistics import multimode

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import accuracy_score, cohen_kappa_score, f1_score, recall_score

from benchmarks.calibration.judges import MARGIN, Design
from benchmarks.calibration.simulation import answers, rows
from tests.conftest import codes

NOMINAL = {"levels": [0, 1, 2, 3]}
ORDINAL = NOMINAL | {"scale": "ordinal"}
SCORES = {"scale": "interval"}


def scores(noise=(0.5,) * 4, n=200, seed=0):
    """A column for each rater's noise."""
    rng = np.random.default_rng(seed)
    return (rng.normal(size=(n, 1)) + np.array(noise) * rng.normal(size=(n, len(noise)))).round(3)


def grades(*noise, **sizes):
    return np.digitize(scores(*noise, **sizes), [-1, 0, 1]).astype(float)


def with_gaps(table, share=0.25):
    return np.where(np.random.default_rng(1).random(table.shape) < share, np.nan, table)


def judge(api, scale, table, **options):
    """The last column is the candidate."""
    return api.judges(**scale, ratings=rows(table), candidates=[table.shape[1] - 1], **options)["candidates"][0]


@pytest.mark.parametrize(("scale", "weights"), [(NOMINAL, None), (ORDINAL, "linear")])
def test_both_kappas_are_scikit_learns_on_the_studys_scale(api, scale, weights):
    first, second, model = (table := grades((0.5, 0.5, 0.9))).T

    found = judge(api, scale, table)

    assert found["kappa_others"] == approx(cohen_kappa_score(first, second, weights=weights))
    assert found["kappa_candidate"] == approx(cohen_kappa_score([*model, *model], [*first, *second], weights=weights))
    assert found["difference"] == approx(found["kappa_candidate"] - found["kappa_others"])
    assert found["kappa_candidate_ci"]["lower"] < found["kappa_candidate"] < found["kappa_candidate_ci"]["upper"]


@pytest.mark.parametrize("scale", ["interval", "ratio"])
def test_on_scores_the_peoples_figure_is_their_icc(api, scale):
    table = scores() + np.array([10, 10.5, 11, 10])

    found = judge(api, {"scale": scale}, table)

    assert found["kappa_others"] == approx(api.icc(ratings=rows(table[:, :3]))["icc"]["ICC2"]["value"])


def test_a_candidate_is_passed_failed_or_left_open(api):
    table = grades((0.5, 0.5, 0.5, 3, 0.1, 0.7), n=400)

    answer = api.judges(**ORDINAL, ratings=rows(table), raters=list("abcxyz"), candidates=list("xyz"))

    found = answer["candidates"]
    assert answer["panel"] == list("abc")
    assert [(c["rater"], c["rank"], c["verdict"], c["can_stand_in"]) for c in found] == [
        ("x", 3, "worse", False),
        ("y", 1, "better", True),
        ("z", 2, "worse", None),
    ]
    assert [c["more_subjects"] for c in found] == [None] * 3
    assert abs(found[2]["difference"] + 0.1) < found[2]["se"]
    assert "sits on the margin" in found[2]["message"]
    assert judge(api, ORDINAL, table[:, [0, 1, 2, 5]], margin=0.12)["more_subjects"] > 0
    assert judge(api, ORDINAL, table[:, [0, 1, 2, 5]], margin=0.25)["can_stand_in"] is True


def test_the_further_subjects_that_it_asks_for_settle_the_question(api):
    table = grades(n=60)
    open_question = judge(api, NOMINAL, table, margin=0.1)
    times = 1 + open_question["more_subjects"] / 60

    enough, too_few = (judge(api, NOMINAL, table, margin=0.1, frequencies=[round(n)] * 60) for n in (times, times / 3))

    assert enough["can_stand_in"] is not None
    assert too_few["can_stand_in"] is None


def test_a_handful_of_subjects_passes_nobody(api):
    found = judge(api, NOMINAL, np.arange(4.0).repeat(4).reshape(4, 4), bootstrap={"method": "percentile"})

    assert (found["difference"], found["can_stand_in"], found["more_subjects"]) == (0, None, 6)


def test_other_candidates_gold_and_those_off_the_panel_never_count(api):
    table = with_gaps(grades((0.5, 0.5, 0.5, 0.6, 0.1, 0, 2)))
    body = ORDINAL | {"ratings": rows(table), "raters": [*"abc", 3, "other", "key", "intern"]}

    answer = api.judges(**body, candidates=[3, "other"], gold="key", panel=list("abc"))

    alone = judge(api, ORDINAL, table[:, :4])
    assert answer["candidates"][0] | {"rank": 1, "message": alone["message"]} == alone
    assert 'the people ("a", "b", "c")' in answer["candidates"][0]["message"]
    assert [(r["rater"], r["role"]) for r in answer["left_out"]][2:] == [
        ("key", "gold"),
        ("intern", "not on the panel"),
    ]


@pytest.mark.parametrize(("scale", "table"), [(NOMINAL, grades()), (ORDINAL, grades()), (SCORES, scores())])
def test_judges_raters_and_the_report_give_one_answer(api, scale, table):
    body = scale | {"ratings": rows(with_gaps(table))}

    answer, report = api.judges(**body, candidates=[3]), api.report(**body, candidates=[3])

    expected = answer["candidates"][0] | {"candidate": 3}
    assert api.raters(**body, candidate=3)["stand_in"] == expected
    assert api.report(**body, candidate=3)["raters"]["stand_in"] == expected
    assert report["judges"]["candidates"] == answer["candidates"]
    assert answer["kappa"] == report["primary"]["kappa"]


def test_the_decision_does_not_need_the_interval_to_be_shown(api):
    shown, hidden = judge(api, NOMINAL, grades()), judge(api, NOMINAL, grades(), bootstrap=False)

    assert hidden == shown | {"bootstrap_ci": None, "kappa_candidate_ci": None}


@pytest.mark.parametrize("estimator", ["conger", "fleiss", "krippendorff", "gwet"])
def test_telling_two_sites_apart_earns_a_candidate_nothing(api, estimator):
    table = np.full((400, 5), np.nan)
    north, south = np.digitize(scores((0.5, 0.5), n=400) + np.repeat([[-1], [1]], 200, axis=0), [0]).reshape(2, 200, 2)
    table[:200, :2], table[200:, 2:4], table[:, 4] = north, south, np.repeat([0, 1], 200)

    (found,) = api.report(levels=[0, 1], ratings=rows(table), candidates=[4], estimator=estimator)["judges"][
        "candidates"
    ]

    assert (found["kappa_candidate"], found["can_stand_in"]) == (approx(0, abs=1e-9), False)


@pytest.mark.parametrize("design", [Design("a panel"), Design("a thin crowd", n_workers=600)], ids=lambda d: d.name)
def test_a_twin_is_mostly_passed_and_a_candidate_at_the_margin_seldom(design):
    """One who guesses a share q of the time has (1 - q) of the people's kappa, which is 2 asin(rho) / pi."""
    at_margin = MARGIN / (2 * np.arcsin(design.rho) / np.pi)

    def passed(fault):
        found = answers("judges", (design.study(np.random.default_rng(seed), fault) for seed in range(400)))
        return np.mean([answer.candidates[0].can_stand_in is True for answer in found])

    assert passed(0) >= 0.8
    assert passed(at_margin) <= 0.05


def test_a_twin_that_happens_to_match_the_majority_of_a_small_study_is_seldom_called_better():
    design = Design("high agreement", 50, rho=0.95)
    found = answers("judges", (design.study(np.random.default_rng(seed), 0) for seed in range(200)))
    assert np.mean([answer.candidates[0].verdict == "better" for answer in found]) <= 0.025


def alt_test_by_definition(table, score, epsilon):
    """Calderon, Reichart and Dror (2025), one subject at a time and with scipy's tests."""
    p_values, advantages = [], []
    for person in range(table.shape[1] - 1):
        wins = []
        for *people, model in table:
            others = np.array([x for j, x in enumerate(people) if j != person and not np.isnan(x)])
            if len(others) and not np.isnan(people[person] + model):
                lead = round(score(model, others) - score(people[person], others), 9)
                wins.append((lead >= 0, lead <= 0))
        if len(wins) >= 30:
            of_model, of_person = np.array(wins, float).T
            p_values.append(stats.ttest_1samp(of_person - of_model, epsilon, alternative="less").pvalue)
            advantages.append(of_model.mean())
    return np.mean(stats.false_discovery_control(p_values, method="by") <= 0.05), np.mean(advantages), len(p_values)


@pytest.mark.parametrize("epsilon", [0.05, 0.1, 0.2])
@pytest.mark.parametrize(
    ("scale", "draw", "score"),
    [
        (NOMINAL, grades, lambda label, others: np.mean(label == others)),
        (ORDINAL, grades, lambda label, others: -np.sqrt(np.mean((label - others) ** 2))),
        (SCORES, scores, lambda label, others: -np.sqrt(np.mean((label - others) ** 2))),
    ],
)
def test_the_alt_test_follows_its_definition(api, scale, draw, score, epsilon):
    table = with_gaps(draw((0.2, 0.4, 0.6, 0.8, 1.2, 0.5, 0.55)))
    table[40:, 5] = np.nan  # too few to be tested

    found = judge(api, scale, table, epsilon=epsilon)["alt_test"]

    winning_rate, advantage, n_people = alt_test_by_definition(table, score, epsilon)
    assert 0 < winning_rate < 1
    assert (found["winning_rate"], found["advantage"], found["n_people"]) == approx((winning_rate, advantage, n_people))
    assert (found["passes"], n_people) == (winning_rate >= 0.5, 5)


def test_with_too_few_subjects_the_alt_test_gives_its_reason(api):
    found = judge(api, NOMINAL, grades(n=29))

    assert found["alt_test"] is None
    assert "30 or more" in found["why_no_alt_test"]


def test_accuracy_and_f1_are_scikit_learns_against_the_majority_with_ties_shared(api):
    table = grades()
    leaders = [multimode(row) for row in table[:, :3]]
    *pair, weight = np.array(
        [(level, given, 1 / len(top)) for top, given in zip(leaders, table[:, 3], strict=True) for level in top]
    ).T

    found = judge(api, NOMINAL, table)["against_panel"]

    assert found["accuracy"] == approx(accuracy_score(*pair, sample_weight=weight))
    assert found["macro_f1"] == approx(f1_score(*pair, average="macro", sample_weight=weight))
    assert found["n_tied"] == sum(len(top) > 1 for top in leaders) > 0
    assert found["n_subjects"] == 200


def test_with_two_people_accuracy_is_the_mean_of_that_against_each(api):
    first, second, model = (table := grades((0.5, 0.5, 0.5))).T

    found = judge(api, NOMINAL, table)["against_panel"]

    pair = [*first, *second], [*model, *model]
    assert found["accuracy"] == approx(accuracy_score(*pair))
    assert [row["sensitivity"] for row in found["by_level"]] == approx(recall_score(*pair, average=None))


def test_a_random_person_settles_the_tied_levels_of_a_set(api):
    """The candidate matches one of two people, neither of them, both, and a majority of four that ties on "b"."""
    a, b, ab = ["a"], ["b"], ["a", "b"]
    ratings = [[a, b, None, None, a], [a, b, None, None, ab], [ab, ab, None, None, ab], [a, ab, ab, [], a]]

    found = api.judges(levels=ab, multi_label=True, ratings=ratings, candidates=[4])["candidates"][0]

    assert found["against_panel"]["accuracy"] == approx((1 / 2 + 0 + 1 + 1 / 2) / 4)
    assert found["against_panel"]["n_tied"] == 3


def test_copies_of_a_subject_in_one_cluster_add_nothing_to_the_alt_test(api):
    table = grades((0.2, 0.4, 0.6, 0.8, 1.2, 0.55), n=60)
    copies = table.repeat(10, axis=0)

    clustered = judge(api, NOMINAL, copies, clusters=np.arange(60).repeat(10).tolist())["alt_test"]

    assert clustered == approx(judge(api, NOMINAL, table)["alt_test"])
    assert clustered["winning_rate"] < judge(api, NOMINAL, copies)["alt_test"]["winning_rate"]


def test_a_tie_breaker_settles_the_majority_but_stays_out_of_the_kappas(api):
    table = 1.0 * (scores(n=400) > 0)
    majority = np.median(table[:, :3], axis=1)
    table[table[:, 0] == table[:, 1], 2] = np.nan

    found = judge(api, {"levels": [0, 1]}, table)

    assert found["kappa_others"] == approx(cohen_kappa_score(table[:, 0], table[:, 1]))
    assert found["against_panel"]["accuracy"] == approx(accuracy_score(majority, table[:, 3]))


@pytest.mark.parametrize(("scale", "table"), [(ORDINAL, grades()), (SCORES, scores().round(1))])
def test_the_correlations_are_scipys_against_the_mean(api, scale, table):
    mean, model = table[:, :3].mean(axis=1).round(9), table[:, 3]

    found = judge(api, scale, table)["against_panel"]

    assert found["spearman"] == approx(stats.spearmanr(model, mean).statistic)
    assert found["kendall"] == approx(stats.kendalltau(model, mean).statistic)
    assert found["mae"] == approx(abs(model - mean).mean())


def test_label_sets_are_scored_as_scikit_learn_scores_them(api):
    is_held = np.stack([scores(seed=seed) > 0.3 for seed in range(4)], axis=2)
    sets = [[np.flatnonzero(held).tolist() for held in row] for row in is_held]
    options = NOMINAL | {"multi_label": True}

    found = api.judges(**options, ratings=sets, candidates=[3])["candidates"][0]

    pair = is_held[:, :3].sum(axis=1) >= 2, is_held[:, 3]
    assert found["against_panel"]["accuracy"] == approx(accuracy_score(*pair))
    assert found["against_panel"]["macro_f1"] == approx(f1_score(*pair, average="macro"))
    assert found["kappa_others"] == approx(api.conger(**options, ratings=[row[:3] for row in sets])["kappa"])
    assert (found["verdict"], found["alt_test"]["n_people"]) == ("inconclusive", 3)


def test_a_steady_offset_explains_a_low_kappa_beside_a_high_correlation(api):
    table = grades()
    table[:, 3] += 2

    found = judge(api, {"levels": list(range(6)), "scale": "ordinal"}, table)

    assert found["kappa_candidate"] < 0.2 < 0.7 < found["against_panel"]["spearman"]
    lean = found["leans"][0]
    assert (lean["kind"], lean["candidate"] - lean["panel"]) == (
        "higher",
        approx(table[:, 3].mean() - table[:, :3].mean()),
    )


def test_an_overused_level_is_named_and_a_twin_does_not_lean(api):
    table = grades()
    assert judge(api, ORDINAL, table)["leans"] == []
    table[::3, 3] = 2

    lean = judge(api, NOMINAL, table)["leans"][0]

    assert (lean["kind"], lean["level"], lean["candidate"]) == ("overuses", 2, approx(np.mean(table[:, 3] == 2)))


def test_against_one_person_there_are_figures_but_no_decision(api):
    table = grades()

    answer = api.judges(**NOMINAL, ratings=rows(table), candidates=[1, 2], panel=[0])

    found = answer["candidates"][0]
    assert found["kappa_candidate"] == approx(cohen_kappa_score(table[:, 0], table[:, 1]))
    assert found["against_panel"]["accuracy"] == approx(accuracy_score(table[:, 0], table[:, 1]))
    assert (answer["kappa"], answer["n_raters"], found["can_stand_in"]) == (None, 1, None)
    assert "panel_too_small" in codes(answer)


def test_people_who_hardly_agree_set_no_standard(api):
    assert "weak_panel" in codes(api.judges(**NOMINAL, ratings=rows(grades((3,) * 4)), candidates=[3]))


def test_a_candidate_who_met_nobody_does_not_cost_the_others_their_answer(api):
    table = grades()
    table[:20, :3], table[20:, 3] = np.nan, np.nan

    absent, present = api.judges(**NOMINAL, ratings=rows(table), candidates=[3, 2])["candidates"]

    assert (absent["n_subjects"], absent["rank"], absent["can_stand_in"]) == (0, None, None)
    assert (present["n_subjects"], present["rank"]) == (180, 1)


@pytest.mark.parametrize(
    ("options", "pointer"),
    [
        ({}, "/candidates"),
        ({"candidates": []}, "/candidates"),
        ({"candidates": [3, "gpt"]}, "/candidates/1"),
        ({"candidates": [3], "panel": [0, 3]}, "/panel/1"),
        ({"candidates": [3], "gold": 3}, "/candidates/0"),
        ({"candidates": [0, 1, 2, 3]}, ""),
        ({"candidates": [3], "margin": -0.1}, "/margin"),
    ],
)
def test_roles_that_make_no_sense_are_refused(api, options, pointer):
    assert api.errors("judges", NOMINAL | {"ratings": rows(grades())} | options)[0]["pointer"] == pointer


def test_a_batch_has_a_table_of_candidates_by_criteria(api):
    tables = {"tone": grades((0.5, 0.5, 0.1, 0.1)), "facts": grades((0.5, 0.5, 0.1, 3))}
    requests = [
        {"id": name, "endpoint": "judges", "body": ORDINAL | {"ratings": rows(table), "candidates": [2, 3]}}
        for name, table in tables.items()
    ]

    answer = api.batch(requests=[*requests, {"endpoint": "judges", "body": {}}])

    assert [
        (row["rater"], row["n_can_stand_in"], [(cell["criterion"], cell["can_stand_in"]) for cell in row["criteria"]])
        for row in answer["candidates"]
    ] == [(2, 2, [("tone", True), ("facts", True)]), (3, 1, [("tone", True), ("facts", False)])]


def test_so_has_a_file_with_several_criteria(api):
    tables = {"tone": grades((0.5, 0.5, 0.1)), "facts": grades((0.5, 0.5, 3))}
    frame = pd.DataFrame(
        {"item": f"i{i}", "rater": rater, "criterion": name, "label": int(label)}
        for name, table in tables.items()
        for i, row in enumerate(table)
        for rater, label in zip(("ann", "bo", "gpt"), row, strict=True)
    )

    (row,) = api.upload("batch", frame.to_csv(index=False), **ORDINAL, candidates=["gpt"])["candidates"]

    assert {cell["criterion"]: cell["difference"] for cell in row["criteria"]} == approx(
        {name: judge(api, ORDINAL, table)["difference"] for name, table in tables.items()}
    )


@pytest.mark.parametrize("endpoint", ["raters", "report"])
def test_one_person_beside_gold_and_a_candidate_is_answered_as_judges_does(api, endpoint):
    table = grades((0.1, 0.5, 0.5))
    body = NOMINAL | {"ratings": rows(table), "gold": 0}

    answer = api.answer(endpoint, body | {"candidate": 2})

    found = (answer["raters"] if endpoint == "report" else answer)["stand_in"]
    assert found["kappa_candidate"] == approx(cohen_kappa_score(table[:, 1], table[:, 2]))
    assert found["difference"] is None
    assert found == api.judges(**body, candidates=[2])["candidates"][0] | {"candidate": 2}


@pytest.mark.parametrize(("noise", "is_capped"), [(0.5, True), (1.2, False)])
def test_the_default_margin_is_a_fifth_of_the_peoples_kappa_up_to_a_tenth(api, noise, is_capped):
    found = judge(api, ORDINAL, grades((noise,) * 4, n=400))
    assert found["margin"] == approx(0.1 if is_capped else found["kappa_others"] / 5)


@pytest.mark.parametrize("margin", [{}, {"margin": 0.2}])
def test_one_answer_for_everything_passes_beside_no_panel_however_weak(api, margin):
    table = grades((2.5,) * 4, n=2000)
    table[:, 3] = 1
    assert judge(api, NOMINAL, table, **margin)["can_stand_in"] is not True


def test_a_candidate_that_never_gives_one_level_fails_on_it(api):
    table = grades((0.5, 0.5, 0.5, 0.1), n=800)
    table[table[:, 3] == 3, 3] = 2

    found = judge(api, NOMINAL, table)

    assert found["bootstrap_ci"]["lower"] > -found["margin"]
    assert found["can_stand_in"] is False
    assert "on 3 it falls short" in found["message"]


@pytest.mark.parametrize(("skips_the_hard", "decision"), [(True, None), (False, True)])
def test_skipping_costs_the_verdict_only_if_the_skipped_were_harder(api, skips_the_hard, decision):
    table = np.vstack([grades((0.2,) * 4, n=600), grades((0.8,) * 4, n=600, seed=1)])
    table[np.arange(1200) >= 600 if skips_the_hard else np.arange(1200) % 2 == 1, 3] = np.nan
    assert judge(api, ORDINAL, table)["can_stand_in"] is decision


def test_every_run_of_a_judge_counts_when_the_people_rated_once(api):
    first, second, *runs = (table := grades((0.5, 0.5, 0.3, 0.9, 2))).T
    columns = [("a", 1), ("b", 1), ("model", 1), ("model", 2), ("model", 3)]
    records = [
        {"subject": subject, "rater": rater, "round": run, "label": int(label)}
        for subject, row in enumerate(table)
        for (rater, run), label in zip(columns, row, strict=True)
    ]

    found = api.judges(**NOMINAL, records=records, candidates=["model"])["candidates"][0]

    assert found["n_subjects"] == 200
    assert found["kappa_candidate"] == approx(
        cohen_kappa_score(np.tile(np.ravel(runs), 2), np.repeat([first, second], 3, 0).ravel())
    )
