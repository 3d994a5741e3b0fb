"""Repeated readings."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score

from benchmarks.calibration.rounds import as_records, readings
from tests.analyses.test_icc import MINI, WRIGHT
from tests.conftest import codes

GRADES = {"levels": [0, 1, 2], "scale": "ordinal"}


def scores(n=60, m=3, rounds=2):
    return readings(np.random.default_rng(0), n, m, rounds) + np.arange(m)[:, None] / 2


def grades(**sizes):
    return np.digitize(scores(**sizes), [0, 1])


def width(found):
    return found["bootstrap_ci"]["upper"] - found["bootstrap_ci"]["lower"]


def test_each_rater_gets_scikit_learns_kappa_under_the_studys_weights(api):
    labels = grades()

    answer = api.retest(**GRADES, records=as_records(labels))

    peer = [cohen_kappa_score(*labels[:, j].T, weights="linear") for j in range(3)]
    assert [rater["kappa"] for rater in answer["raters"]] == approx(peer)
    assert (answer["weights"], answer["rounds"]) == ("linear", [1, 2])


def test_intra_takes_chance_within_each_rater(api):
    labels = grades()
    observed = abs(labels[..., 0] - labels[..., 1]).mean()
    to_others = abs(labels[:, None, :, 0] - labels[None, :, :, 1])[~np.eye(60, dtype=bool)].mean()
    expected = to_others + (observed - to_others) / 180  # Cohen's share of own pairs, once for the whole study

    intra = api.retest(**GRADES, records=as_records(labels))["intra"]

    assert (intra["kappa"], intra["n_subjects"]) == (approx(1 - observed / expected), 60)


def test_inter_is_between_raters_within_rounds_and_is_the_reports_headline(api):
    labels = grades(m=2)
    body = GRADES | {"records": as_records(labels)}

    inter, report = api.retest(**body)["inter"], api.report(**body)

    assert inter["kappa"] == approx(cohen_kappa_score(labels[:, 0].ravel(), labels[:, 1].ravel(), weights="linear"))
    assert (inter["kappa"], inter["bootstrap_ci"]) == (report["primary"]["kappa"], report["primary"]["bootstrap_ci"])
    assert report["retest"]["inter"] == inter
    assert (report["primary"]["n_subjects"], inter["n_subjects"]) == (60, 60)
    assert "rounds_pooled" in codes(report)


@pytest.mark.parametrize(("draw", "scale"), [(grades, GRADES), (scores, {"scale": "interval", "raters_are": "fixed"})])
def test_copied_rounds_and_copied_raters_add_no_precision(api, draw, scale):
    once, alone = draw(n=100, rounds=1), draw(n=100, m=1)
    plain, single = api.report(**scale, ratings=once[..., 0].tolist()), api.retest(**scale, records=as_records(alone))

    inter = api.retest(**scale, records=as_records(once.repeat(4, 2)))["inter"]
    intra = api.retest(**scale, records=as_records(alone.repeat(4, 1)))["intra"]

    for copied, original in (inter, plain["primary"]), (intra, single["intra"]):
        assert copied["kappa"] == approx(original["kappa"], abs=0.25 / 100)  # the most that own pairs can weigh
        assert width(copied) == approx(width(original), rel=0.1)


def test_a_single_rater_reads_twice(api):
    labels = grades(m=1)

    answer = api.retest(**GRADES, records=as_records(labels))

    peer = cohen_kappa_score(*labels[:, 0].T, weights="linear")
    assert (answer["raters"][0]["kappa"], answer["intra"]["kappa"]) == approx((peer, peer))
    assert answer["inter"] is None


def test_on_scores_it_is_the_icc_between_rounds(api):
    """Shrout and Fleiss' ICC(2,1) and SEM, from the mean squares."""
    own = scores(m=1, rounds=3)[:, 0]
    between, rounds = 3 * own.mean(1).var(ddof=1), 60 * own.mean(0).var(ddof=1)
    residual = (own.size * own.var() - 59 * between - 2 * rounds) / 118

    answer = api.retest(scale="interval", records=as_records(own[:, None]))

    icc = (between - residual) / (between + 2 * residual + 3 * (rounds - residual) / 60)
    assert (answer["raters"][0]["kappa"], answer["intra"]["kappa"]) == approx((icc, icc))
    assert answer["raters"][0]["sem"] == approx(own.var(1, ddof=1).mean() ** 0.5)


def test_a_raters_offset_is_not_taken_for_consistency_nor_a_rounds_drift_for_agreement(api):
    plain = api.retest(scale="interval", records=as_records(scores()))

    by_rater = api.retest(scale="interval", records=as_records(scores() + 9 * np.arange(3)[:, None]))
    by_round = api.retest(scale="interval", records=as_records(scores() + 9 * np.arange(2)))

    assert by_rater["intra"]["kappa"] == approx(plain["intra"]["kappa"])
    assert by_round["inter"]["kappa"] == approx(plain["inter"]["kappa"])


def test_a_rater_who_read_once_is_listed_without_a_figure(api):
    records = [record for record in as_records(grades()) if (record["rater"], record["round"]) != (2, 2)]

    answer = api.retest(**GRADES, records=records)

    assert (answer["raters"][2]["n_subjects"], answer["raters"][2]["kappa"]) == (0, None)
    assert "not_repeated" in codes(answer)


def test_sets_of_levels_get_alpha(api):
    labels = grades(m=1)[:, 0].tolist()
    sets = {"levels": [0, 1, 2], "multi_label": True}
    records = [record | {"label": [*range(record["label"] + 1)]} for record in as_records(np.array(labels)[:, None])]

    intra = api.retest(**sets, records=records)["intra"]

    assert intra["kappa"] == approx(
        api.krippendorff(**sets, ratings=[[[*range(x + 1)] for x in row] for row in labels])["kappa"]
    )


def test_from_a_file(api):
    records = as_records(grades())
    sheet = "case,reader,session,grade\n" + "".join(
        "c{subject},r{rater},{round},{label}\n".format(**r) for r in records
    )
    columns = {"subject": "case", "rater": "reader", "round": "session", "label": "grade"}

    answer = api.upload("retest", sheet, **GRADES, columns=columns)

    assert answer["intra"]["kappa"] == approx(api.retest(**GRADES, records=records)["intra"]["kappa"])


def test_without_rounds_it_is_refused(api):
    assert api.errors("retest", GRADES | {"ratings": [[0, 1], [1, 1]]})[0]["code"] == "no_rounds"


@pytest.mark.parametrize(("draw", "scale"), [(grades, GRADES), (scores, {"scale": "interval"})])
def test_rounds_that_are_dates_count_in_their_order(api, draw, scale):
    numbered = as_records(draw())
    dated = [r | {"round": f"2026-0{r['round']}-{1 + (r['subject'] + r['rater']) % 28:02}"} for r in numbered[::-1]]

    plain, by_date = (api.retest(**scale, records=records) for records in (numbered, dated))

    for part in ("intra", "inter"):
        assert by_date[part]["kappa"] == approx(plain[part]["kappa"])
    assert (by_date["rounds"], codes(by_date)) == ([1, 2], ["rounds_numbered"])


def test_a_second_round_of_one_subject_leaves_the_pool_of_raters_as_it_was(api):
    records = [record for record in as_records(scores()) if record["round"] == 1 or record["subject"] == 0]

    inter = api.retest(scale="interval", records=records)["inter"]

    assert width(inter) == approx(width(api.icc(ratings=scores()[..., 0].tolist())), rel=0.1)


def test_a_drift_between_rounds_is_named(api):
    drifted = scores() + np.array([0, 2])

    (notice,) = api.retest(scale="interval", records=as_records(drifted))["warnings"]

    assert notice["code"] == "round_drift"
    assert (
        f"In round 2, raters rated the same subjects {np.diff(drifted).mean():.3g} points higher" in notice["message"]
    )


def test_raters_with_subjects_of_their_own_are_not_compared(api):
    records = [record | {"subject": "{rater}-{subject}".format(**record)} for record in as_records(grades())]

    answer = api.retest(**GRADES, records=records)

    assert (answer["inter"], answer["intra"]["n_subjects"], codes(answer)) == (None, 180, ["raters_not_compared"])


def test_sampled_raters_add_the_jackknife_over_raters(api):
    labels = grades(m=4)
    body = GRADES | {"records": as_records(labels)}
    without = [api.retest(**GRADES, records=as_records(np.delete(labels, j, 1)))["intra"]["kappa"] for j in range(4)]

    fixed, sampled = (api.retest(**body, raters_are=kind)["intra"] for kind in ("fixed", "sampled"))

    assert sampled["se_unrestricted"] ** 2 - fixed["se_unrestricted"] ** 2 == approx(3 * np.var(without), rel=0.01)
    assert width(sampled) > width(fixed)


def test_bland_altman_1986_repeatability(api):
    """Lancet 327, table 1: each meter read twice. Their coefficient is twice the root mean square difference."""
    wright = [490, 397, 512, 401, 470, 611, 415, 431, 638, 429, 420, 633, 275, 492, 165, 372, 421]
    mini = [525, 415, 508, 444, 500, 625, 460, 390, 642, 432, 420, 605, 227, 467, 268, 370, 443]
    flows = np.array([[WRIGHT, wright], [MINI, mini]]).transpose(2, 0, 1)

    raters = api.retest(scale="interval", records=as_records(flows))["raters"]

    assert [2**0.5 * rater["sem"] for rater in raters] == approx([43.2 / 2, 56.4 / 2], abs=0.06)
