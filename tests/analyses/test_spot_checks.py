"""A judge against one person's labels on some of its subjects: its errors, its baseline and the corrected figures."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import cohen_kappa_score, confusion_matrix, precision_score, recall_score

from benchmarks.calibration.simulation import rows
from benchmarks.calibration.spot_checks import FIVE, Design, measure
from tests.conftest import codes

NAMES = {"levels": ["fail", "pass"]}


def counted(*cells, raters=("ann", "gpt"), **options):
    """Each cell is a subject's ratings, one letter for each rater, and how many subjects had them."""
    label = {"f": "fail", "p": "pass", "-": None}
    ratings = [[label[letter] for letter in letters] for letters, n in cells for _ in range(n)]
    return NAMES | {"ratings": ratings, "raters": list(raters), "candidates": list(raters[1:])} | options


ONE_PERSON = ("pp", 126), ("pf", 14), ("fp", 12), ("ff", 48)
AT_RANDOM = *ONE_PERSON, ("-p", 1400), ("-f", 600)
# Of 100 fails and 900 passes, 50 of each were checked. So the whole set has 80 + 90 true fails.
HALF_ON_FAILS = ("ff", 40), ("pf", 10), ("-f", 50), ("fp", 5), ("pp", 45), ("-p", 850)


def only(api, body):
    return api.judges(**body)["candidates"][-1]


def of_columns(scale, **columns):
    ratings = {name: rows(np.asarray(column, float)) for name, column in columns.items()}
    return scale | {"ratings": ratings, "candidates": list(columns)[1:]}


def test_one_person_gives_each_levels_errors_with_exact_intervals(api):
    found = only(api, counted(*ONE_PERSON))

    figures, passing = found["against_panel"], found["against_panel"]["by_level"][1]
    for name, hits, n in (("sensitivity", 126, 140), ("specificity", 48, 60), ("precision", 126, 138)):
        interval = passing[f"{name}_ci"]
        assert passing[name] == approx(hits / n)
        assert (interval["lower"], interval["upper"]) == approx(tuple(stats.binomtest(hits, n).proportion_ci()))
    assert figures["table"] == [[48, 12], [14, 126]]
    assert figures["confusions"][0] == {"people": "pass", "candidate": "fail", "count": 14}
    assert '"ann" 87% of the time' in found["message"]
    assert 'weakest on "fail": it finds 80%' in found["message"]
    assert "corrected" not in found


@pytest.mark.parametrize("scale", ["nominal", "ordinal"])
def test_each_of_many_levels_has_scikit_learns_figures(api, scale):
    person, judge, _ = Design("", prevalence=FIVE).labels(np.random.default_rng(0), 300)

    found = only(api, of_columns({"levels": [0, 1, 2, 3, 4], "scale": scale}, ann=person, gpt=judge))["against_panel"]

    assert [row["sensitivity"] for row in found["by_level"]] == approx(recall_score(person, judge, average=None))
    assert [row["precision"] for row in found["by_level"]] == approx(precision_score(person, judge, average=None))
    assert found["table"] == confusion_matrix(person, judge).tolist()


@pytest.mark.parametrize("endpoint", ["judges", "report"])
def test_gold_alone_is_the_reference(api, endpoint):
    answer = api.answer(endpoint, counted(*AT_RANDOM, gold="ann"))

    answer = answer.get("judges", answer)
    assert answer["candidates"] == api.judges(**counted(*AT_RANDOM))["candidates"]
    assert (answer["panel"], [rater["rater"] for rater in answer["left_out"]]) == (["ann"], ["gpt"])


def test_the_share_that_a_judge_skipped_is_given_and_said(api):
    found = only(api, counted(*ONE_PERSON, ("p-", 50)))
    assert (found["coverage"], "skipped 20%" in found["message"]) == (0.8, True)


def test_a_random_sample_keeps_its_plain_figures_and_corrects_the_share(api):
    answer = api.judges(**counted(*AT_RANDOM))

    found = answer["candidates"][0]
    failing, passing = found["corrected"]["by_level"]
    assert found["kappa_candidate"] == only(api, counted(*ONE_PERSON))["kappa_candidate"]
    assert list(codes(answer)) == ["panel_too_small"]
    assert (passing["raw"], passing["share"]) == approx((1538 / 2200, (1538 * 126 / 138 + 662 * 14 / 62) / 2200))
    assert (failing["share"], failing["lower"]) == approx((1 - passing["share"], 1 - passing["upper"]))


@pytest.mark.parametrize("cells", [AT_RANDOM, HALF_ON_FAILS, (("pp", 90), ("ff", 10), ("-p", 900), ("-f", 100))])
def test_the_limits_are_those_of_jeffreys_posteriors(api, cells):
    n, rng = dict.fromkeys(["pf", "fp"], 0) | dict(cells), np.random.default_rng(0)
    passed, right, missed = (
        rng.beta(a + 0.5, b + 0.5, 400_000)
        for a, b in ([sum(n[x + y] for x in "pf-") for y in "pf"], (n["pp"], n["fp"]), (n["pf"], n["ff"]))
    )
    lower, upper = np.quantile(passed * right + (1 - passed) * missed, [0.025, 0.975])

    found = only(api, counted(*cells))["corrected"]["by_level"][1]

    assert (found["lower"], found["upper"]) == approx((lower, upper), abs=0.04 * (upper - lower))


def test_checks_on_the_judges_fails_are_weighted_up_to_the_whole_set(api):
    answer = api.judges(**counted(*HALF_ON_FAILS))

    found = answer["candidates"][0]
    failing = found["against_panel"]["by_level"][0]
    whole = cohen_kappa_score([0, 1, 0, 1], [0, 0, 1, 1], sample_weight=[80, 20, 90, 810])
    assert (found["kappa_candidate"], found["n_subjects"]) == (approx(whole), 100)
    assert (failing["sensitivity"], failing["specificity"], failing["precision"]) == approx((80 / 170, 810 / 830, 0.8))
    assert (found["against_panel"]["table"], failing["false_negatives"]) == ([[40, 5], [10, 45]], 5)
    assert found["corrected"]["by_level"][0]["share"] == approx(0.17)
    assert "checks_selected" in codes(answer)


def test_counted_rows_give_what_the_subjects_themselves_do(api):
    body = counted(*((letters, 1) for letters, _ in HALF_ON_FAILS), frequencies=[n for _, n in HALF_ON_FAILS])

    found, expected = only(api, body), only(api, counted(*HALF_ON_FAILS))

    assert found["corrected"]["by_level"][0] == approx(expected["corrected"]["by_level"][0])
    assert found["kappa_candidate_ci"] == approx(expected["kappa_candidate_ci"])


def test_one_judges_fails_weight_the_other_judge_too(api):
    """The new judge passes everything, so its own ratings show nothing of how the checks were picked."""
    body = counted(*((letters + "p", n) for letters, n in HALF_ON_FAILS), raters=("ann", "old", "new"))

    found = only(api, body)

    assert (found["corrected"]["by_level"][0]["share"], found["exact_agreement"]) == approx((0.17, 0.83))


def test_a_judge_that_ran_only_on_the_checked_subjects_is_still_judged(api):
    cells = [(letters + ("-" if letters[0] == "-" else letters[1]), n) for letters, n in HALF_ON_FAILS]

    old, new = api.judges(**counted(*cells, raters=("ann", "old", "new")))["candidates"]

    assert new["kappa_candidate"] == approx(old["kappa_candidate"])


def test_where_only_fails_were_checked_there_are_only_limits_and_a_precision(api):
    cells = ("fff", 40), ("pff", 10), ("-ff", 50), ("-pp", 900)

    old, new = api.judges(**counted(*cells, raters=("ann", "old", "new"), baseline="old"))["candidates"]

    failing, share = old["against_panel"]["by_level"][0], old["corrected"]["by_level"][0]
    assert (old["kappa_candidate"], failing["sensitivity"], failing["precision"]) == (None, None, approx(0.8))
    assert (share["share"], share["lower"] < 0.08, share["upper"] > 0.98) == (None, True, True)
    assert new["against_baseline"]["no_worse"] is None


def test_the_further_labels_that_it_asks_for_halve_the_interval(api):
    def passing(times):
        checked = [(letters, round(n * times)) for letters, n in ONE_PERSON]
        unchecked = ("-p", 13800 - round(138 * times)), ("-f", 6200 - round(62 * times))
        return only(api, counted(*checked, *unchecked))["corrected"]["by_level"][1]

    before = passing(1)
    after = passing(1 + before["more_labels"] / 200)

    assert after["upper"] - after["lower"] == approx((before["upper"] - before["lower"]) / 2, rel=0.04)
    assert only(api, counted(*ONE_PERSON, ("-p", 140), ("-f", 60)))["corrected"]["by_level"][1]["more_labels"] is None


@pytest.mark.parametrize(("levels", "mean"), [([0, 5, 10], 5 * 0.92), (["bad", "fair", "good"], 1 + 0.92)])
def test_the_corrected_mean_is_in_the_levels_own_numbers(api, levels, mean):
    """People give the judge's 60% of middles 2/3 of a step, and its 40% of highs 1.3 steps: 0.92 in all."""
    low, middle, high = levels
    ratings = [[low, middle]] * 10 + [[middle, middle]] * 20 + [[middle, high]] * 14 + [[high, high]] * 6
    ratings += [[None, middle]] * 270 + [[None, high]] * 180

    found = only(api, {"levels": levels, "scale": "ordinal", "ratings": ratings, "candidates": [1]})["corrected"]

    assert found["mean"]["value"] == approx(mean)


def test_on_scores_a_judge_that_is_off_by_a_line_is_corrected_exactly(api):
    truth = np.random.default_rng(0).normal(50, 10, 500).round(2)
    person = np.where(np.arange(500) < 40, truth, np.nan)

    found = only(api, of_columns({"scale": "interval"}, ann=person, gpt=truth / 2 + 40))["corrected"]

    assert (found["mean"]["value"], found["mean"]["raw"]) == approx((truth.mean(), truth.mean() / 2 + 40))
    assert found["by_level"] == []


def test_each_tag_of_a_set_is_corrected(api):
    ratings = [[["a"], ["a", "b"]]] * 30 + [[["a", "b"], ["a", "b"]]] * 10 + [[[], []]] * 40
    ratings += [[None, ["a", "b"]]] * 400 + [[None, []]] * 400

    found = only(api, {"levels": ["a", "b"], "multi_label": True, "ratings": ratings, "candidates": [1]})

    assert [(row["raw"], row["share"]) for row in found["corrected"]["by_level"]] == [
        approx((0.5, 0.5)),
        approx((0.5, 0.125)),
    ]


def test_each_system_is_corrected_by_its_own_checks(api):
    """The judge passes its own system's failures. A third system was never checked."""
    fair, own = (
        (("pp", 40), ("ff", 10), ("-p", 400), ("-f", 100)),
        (("pp", 25), ("fp", 15), ("ff", 10), ("-p", 400), ("-f", 100)),
    )
    groups = ["fair"] * 550 + ["own"] * 550 + ["third"] * 100

    answer = api.judges(**counted(*fair, *own, ("-p", 80), ("-f", 20), groups=groups))

    shares = {group["group"]: group["corrected"]["by_level"][1]["share"] for group in answer["candidates"][0]["groups"]}
    assert shares == approx({"fair": 0.8, "own": 0.5})
    assert "groups_unchecked" in codes(answer)


def test_as_many_checks_from_a_small_system_as_from_a_large_one_are_weighted(api):
    cells = ("pp", 25), ("fp", 25), ("-p", 50), ("pp", 50), ("-p", 850)
    found = only(api, counted(*cells, groups=["small"] * 100 + ["large"] * 900))
    assert found["corrected"]["by_level"][1]["share"] == approx(0.95)


def test_runs_give_the_judges_agreement_with_itself_on_all_its_subjects(api):
    person, *runs = Design("").labels(np.random.default_rng(0), 300).astype(int)
    records = [{"subject": i, "rater": "ann", "label": int(x)} for i, x in enumerate(person[:100])]
    records += [
        {"subject": i, "rater": "gpt", "round": k + 1, "label": int(x)} for k in (0, 1) for i, x in enumerate(runs[k])
    ]

    found = only(api, {"levels": [0, 1], "records": records, "candidates": ["gpt"]})

    assert found["self_agreement"]["kappa"] == approx(cohen_kappa_score(*runs))
    assert (found["self_agreement"]["n_subjects"], found["corrected"]["n_checked"]) == (300, 100)
    assert found["corrected"]["by_level"][1]["raw"] == approx(np.mean(runs))
    assert found["against_panel"]["by_level"][1]["sensitivity"] == approx(
        np.mean(runs, axis=0)[:100][person[:100] == 1].mean()
    )


def test_a_rater_with_rounds_on_only_some_records_is_refused(api):
    records = [{"subject": i, "rater": rater, "round": 1, "label": i % 2} for i in range(4) for rater in "ab"]
    del records[3]["round"]

    errors = api.errors("judges", {"levels": [0, 1], "records": records, "candidates": ["b"]})

    assert errors[0]["pointer"].startswith("/records/3")


def test_the_column_beside_a_series_of_candidates_is_the_person(api):
    sheet = "item,Ann,prompt 1,prompt 2\n" + "".join(f"s{i},{i % 2},{i % 2},{i % 3 % 2}\n" for i in range(30))
    options = {"levels": [0, 1], "candidates": ["prompt 1", "prompt 2"]}

    assert api.upload("judges", sheet, **options)["panel"] == ["Ann"]


@pytest.mark.parametrize(
    "design",
    [Design("at random", 100, 600), Design("on the fails", 100, 600, (0.15, 0.85), checks="fails")],
    ids=lambda design: design.name,
)
def test_the_corrected_share_covers_and_is_as_narrow_as_prediction_powered_inference(design):
    coverage, wide, _, peers_width, *others = measure(150, np.random.default_rng(0), design)

    assert min(coverage, *others) >= 0.9
    assert design.checks == "fails" or wide < 1.06 * peers_width


def prompts(flipped, n=600):
    """A person, a prompt, and another that repeats it but for a share of flipped answers."""
    rng = np.random.default_rng(0)
    person, old, _ = Design("", rho=0.95).labels(rng, n)
    return person, old, np.where(rng.random(n) < flipped, 1 - old, old)


def gate(api, person, old, new, **options):
    answer = api.judges(**of_columns({"levels": [0, 1]}, ann=person, old=old, new=new), baseline="old", **options)
    assert "against_baseline" not in answer["candidates"][0]
    return answer["candidates"][1]["against_baseline"]


@pytest.mark.parametrize(("flipped", "verdict"), [(0.01, True), (0.05, None), (0.2, False)])
def test_the_baseline_gives_the_paired_difference_and_a_verdict(api, flipped, verdict):
    person, old, new = prompts(flipped)

    found = gate(api, person, old, new)

    assert found["difference"] == approx(cohen_kappa_score(person, new) - cohen_kappa_score(person, old))
    assert found["lower"] < found["difference"] < found["upper"]
    assert found["no_worse"] is verdict
    assert gate(api, person, old, new, bootstrap=False) == found


@pytest.mark.parametrize(("n_skipped", "verdict"), [(54, True), (66, None)])
def test_a_prompt_that_skips_more_than_the_margin_does_not_pass(api, n_skipped, verdict):
    person, old, new = prompts(0.01)
    new[:n_skipped] = np.nan

    found = gate(api, person, old, new)

    assert found["kappa_baseline"] == approx(cohen_kappa_score(person[n_skipped:], old[n_skipped:]))
    assert (found["no_worse"], found["n_subjects"]) == (verdict, 600 - n_skipped)


def test_a_handful_of_subjects_passes_no_prompt(api):
    labels = np.arange(8) % 2
    assert gate(api, labels, labels, labels, bootstrap={"method": "percentile"})["no_worse"] is None


@pytest.mark.parametrize("baseline", ["ann", "nobody", "gpt"])
def test_a_baseline_that_is_not_one_of_several_candidates_is_refused(api, baseline):
    assert api.errors("judges", counted(*ONE_PERSON, baseline=baseline))[0]["pointer"] == "/baseline"


# HALF_ON_FAILS stands for 80 ff, 20 pf, 90 fp and 810 pp: p_o = 0.89, and p_e = 0.17 x 0.1 + 0.83 x 0.9 = 0.764.
WHOLE_KAPPA = (0.89 - 0.764) / (1 - 0.764)


@pytest.mark.parametrize("roles", [{}, {"gold": "ann"}, {"gold": "ann", "candidates": None}])
def test_the_list_of_raters_weights_a_spot_checked_judge(api, roles):
    body = {key: value for key, value in counted(*HALF_ON_FAILS, **roles).items() if value}

    answer = api.raters(**body, groups=["all"] * 1000)

    gpt = answer["raters"][-1]
    assert (gpt["kappa"], gpt["groups"][0]["kappa"], answer["kappa"]) == approx([WHOLE_KAPPA] * 3)
    assert gpt["n_subjects"] == 100
    if roles:
        assert (gpt["accuracy"], gpt["by_level"][0]["sensitivity"]) == approx((0.89, 80 / 170))


def test_a_spot_checked_judge_beside_two_people_has_one_figure(api):
    cells = [(letters[0] + letters, n) for letters, n in HALF_ON_FAILS]
    body = counted(*cells, raters=("ann", "bo", "gpt"), candidates=["gpt"])

    answer = api.raters(**body)

    assert answer["raters"][-1]["kappa"] == approx(WHOLE_KAPPA)
    assert "checks_selected" in codes(answer)
    assert codes(api.report(**body)).count("checks_selected") == 1


def test_a_judge_whose_passes_nobody_checked_has_no_accuracy(api):
    gpt = api.raters(**counted(("ff", 40), ("pf", 10), ("-p", 900), gold="ann"))["raters"][0]

    assert (gpt["kappa"], gpt.get("accuracy"), gpt.get("by_level")) == (None, None, None)


def test_the_headline_weights_groups_that_were_checked_unevenly(api):
    """Both groups have 1,000 subjects. The judge is right on 70% of the first, and on all of the second."""
    hard = ("pp", 175), ("ff", 175), ("pf", 75), ("fp", 75), ("-p", 250), ("-f", 250)
    easy = ("pp", 25), ("ff", 25), ("-p", 475), ("-f", 475)

    answer = api.report(**counted(*hard, *easy), groups=["hard"] * 1000 + ["easy"] * 1000)

    assert (answer["primary"]["kappa"], answer["judges"]["candidates"][0]["kappa_candidate"]) == approx((0.7, 0.7))


def test_people_get_the_judges_weights_against_gold(api):
    cells = [(letters + letters[1], n) for letters, n in HALF_ON_FAILS]

    answer = api.raters(**counted(*cells, raters=("ann", "gpt", "bo"), candidates=["gpt"], gold="ann"))

    assert [rater["accuracy"] for rater in answer["raters"]] == approx([0.89, 0.89])


def test_two_candidates_beside_one_person_are_not_set_against_each_other(api):
    """The two always agree with each other, and the person's table with either has p_o = 0.87 and p_e = 0.576."""
    body = counted(*((letters + letters[1], n) for letters, n in ONE_PERSON), raters=("ann", "new", "old"))

    _, *candidates = api.raters(**body, groups=["all"] * 200)["raters"]

    kappa = (0.87 - 0.576) / (1 - 0.576)
    assert [[own["kappa"] for own in (rater, *rater["groups"])] for rater in candidates] == [approx([kappa] * 2)] * 2


def test_the_peoples_own_kappa_is_weighted_to_all_subjects_too(api):
    """All 100 fails were checked, and one pass in nine."""
    fails, passes = (
        [("fff", 50), ("fpf", 20), ("pff", 20), ("ppf", 10)],
        [("ppp", 94), ("fpp", 2), ("pfp", 2), ("ffp", 2)],
    )
    names = {"raters": ("ann", "bo", "gpt"), "candidates": ["gpt"]}
    body = counted(*fails, *passes, ("--p", 800), **names)

    answer, report = api.judges(**body), api.report(**body)

    whole_set = counted(*fails, *((letters, 9 * n) for letters, n in passes), **names)
    ann, bo, _ = zip(*whole_set["ratings"], strict=True)
    assert answer["kappa"] == report["primary"]["kappa"] == approx(cohen_kappa_score(ann, bo))
    found, unselected = answer["candidates"][0], only(api, whole_set)
    assert found["kappa_others"] == approx(answer["kappa"])
    assert found["kappa_candidate"] == approx(unselected["kappa_candidate"])
    assert found["alt_test"]["advantage"] == approx(unselected["alt_test"]["advantage"])
    assert (answer["n_subjects"], codes(report).count("checks_selected")) == (200, 1)
    assert "inverse of its chance of a check" in report["methods"]


TWO_PEOPLE = {"raters": ("ann", "bo", "gpt"), "candidates": ["gpt"]}
DISPUTES = ("ffp", 30), ("fpp", 30), ("ppf", 40), ("pff", 20)


@pytest.mark.parametrize(
    ("all_read", "sampled", "cause"),
    [
        (DISPUTES, [("fff", 20), ("fpf", 4), ("ppp", 50), ("pfp", 6)], 'how far its first lay from that of "gpt"'),
        (
            [("fff", 60), ("fpf", 10), ("ppf", 30), ("pff", 20)],
            [("ffp", 5), ("fpp", 5), ("ppp", 60)],
            'how "gpt" rated',
        ),
    ],
)
def test_second_readings_that_a_judges_ratings_decided_on_are_weighted_to_all(api, all_read, sampled, cause):
    """Ann and the judge rated everything. Bo read all subjects of one kind, and a tenth of the rest."""
    unread = [(f"{letters[0]}-{letters[2]}", 9 * n) for letters, n in sampled]

    answer = api.judges(**counted(*all_read, *sampled, *unread, **TWO_PEOPLE))

    whole = api.judges(**counted(*all_read, *((letters, 10 * n) for letters, n in sampled), **TWO_PEOPLE))
    found, expected = answer["candidates"][0], whole["candidates"][0]
    assert (answer["kappa"], found["kappa_candidate"]) == approx((whole["kappa"], expected["kappa_candidate"]))
    assert found["against_panel"]["accuracy"] == approx(expected["against_panel"]["accuracy"])
    assert any(cause in warning["message"] for warning in answer["warnings"])


def test_a_second_person_who_read_only_the_judges_disputes_gives_no_verdict(api):
    body = counted(*DISPUTES, ("f-f", 240), ("p-p", 560), **TWO_PEOPLE)

    answer, against_ann = api.judges(**body), only(api, body | {"panel": ["ann"]})

    found = answer["candidates"][0]
    assert (answer["kappa"], found["kappa_candidate"], found["can_stand_in"]) == (None, None, None)
    assert "`panel`" in found["message"]
    ann, _, gpt = zip(*body["ratings"], strict=True)
    assert against_ann["kappa_candidate"] == approx(cohen_kappa_score(ann, gpt))
