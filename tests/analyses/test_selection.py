"""The headline where a subject's first ratings decided who else rated it, and where no two people met."""

from functools import partial

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score

from benchmarks.calibration import designs
from benchmarks.calibration.latent import Cutters
from benchmarks.calibration.simulation import ask
from tests.analyses.designs import BINARY, graded, spread, with_tie_breaker
from tests.conftest import codes
from tests.data import as_records

RATERS = Cutters.with_kappa(0.4, (0.8, 0.2))


def headline(**data):
    return ask("report", BINARY | {"bootstrap": False} | data).primary


def two_by_two_kappa(table):
    return cohen_kappa_score([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=np.ravel(table))


def second_reading(checked, unchecked):
    """A table of the subjects that both readers saw, and the counts by level of those that only the first did."""
    rows, frequencies = [[0, 0], [0, 1], [1, 0], [1, 1], [0, None], [1, None]], [*np.ravel(checked), *unchecked]
    kept = np.flatnonzero(frequencies)
    return {"ratings": [rows[i] for i in kept], "frequencies": [int(frequencies[i]) for i in kept]}


def followed_up(n_of_disputes, n_of_settled):
    """Of 200 disputed and 400 settled subjects, so many got a third vote. The first two votes have a kappa of 1/3."""
    split, same = n_of_disputes // 2, n_of_settled // 2
    counts = [[1, 1], [2, 1], [1, 2], [2, 0], [0, 2], [3, 0], [0, 3]]
    frequencies = [200 - 2 * split, split, split, 200 - same, 200 - same, same, same]
    kept = np.flatnonzero(frequencies)
    return {"counts": [counts[i] for i in kept], "frequencies": [frequencies[i] for i in kept]}


@pytest.mark.parametrize(
    "design",
    [
        partial(designs.at_sites, n=200, n_sites=2, per_site=2),
        partial(designs.at_sites, n=200, n_sites=2, per_site=30),
        partial(designs.at_sites, n=150, n_sites=1, per_site=400, per_subject=3),
        partial(designs.tie_breaks, n=200),
        partial(designs.tie_breaks, n=200, n_workers=5),
        partial(designs.tie_breaks, n=200, n_workers=5, followed=0.8, audited=0.15),
        partial(designs.second_reading, n=400, sampled=0.3),
        partial(designs.second_reading, n=200, sampled=0.6),
    ],
    ids=lambda design: f"{design.func.__name__} {design.keywords}",
)
def test_one_rating_added_or_changed_moves_the_headline_by_less_than_its_se(design):
    rng = np.random.default_rng(0)
    data = design(rng, RATERS)
    records = data.get("records") or as_records(data["ratings"])
    before, raters = headline(records=records), {record["rater"] for record in records}

    for i in rng.choice(len(records), 6, replace=False):
        record = records[i]
        absent = sorted(raters - {other["rater"] for other in records if other["subject"] == record["subject"]})
        added = [record | {"rater": rater, "label": int(rng.integers(2))} for rater in (9999, *absent[-1:])]
        changed = [*records[:i], record | {"label": 1 - record["label"]}, *records[i + 1 :]]
        for after in (changed, *([*records, new] for new in added)):
            assert headline(records=after).kappa == approx(before.kappa, abs=0.75 * before.se_unrestricted)


def test_ties_that_raters_break_in_turn_are_left_out(api):
    rows = with_tie_breaker(graded(1, 400, 3))
    first_two = cohen_kappa_score(*np.array(graded(1, 400, 3)).T[:2])
    body = BINARY | {"ratings": spread(1, rows, 5)}

    answer, plain = api.answer("report", body), api.answer("conger", body)

    assert answer["primary"]["kappa"] == approx(first_two, abs=0.005)
    assert (answer["method"]["left_out"], codes(answer)) == ([], ["extra_ratings_on_disputes"])
    assert plain["kappa"] > first_two + 0.1
    assert "extra_ratings_on_disputes" in codes(plain)


@pytest.mark.parametrize("seed", range(5))
def test_no_worker_is_called_a_tie_breaker_for_a_few_ratings_on_disputes(seed):
    data = designs.tie_breaks(np.random.default_rng(seed), RATERS, 400, n_workers=200, audited=0.3)
    assert ask("raters", BINARY | data | {"bootstrap": False}).method.left_out == []


def test_tie_breaks_are_cut_by_degrees_as_the_protocol_gets_plainer():
    found = [headline(**followed_up(160, n_settled)) for n_settled in range(0, 201, 4)]
    assert found[0].kappa == approx(1 / 3, abs=0.005)
    assert found[-1].kappa == ask("fleiss", BINARY | followed_up(160, 200)).kappa
    assert np.abs(np.diff([primary.kappa for primary in found])).max() < found[0].se_unrestricted


def test_a_selected_second_reading_is_weighted_up_to_the_whole_set(api):
    """Begg and Greenes (1983): each row of the table is scaled to the first reader's whole margin."""
    body = BINARY | second_reading([[90, 10], [60, 140]], [900, 0])

    answer, plain = api.answer("report", body), api.answer("cohen", body)

    assert answer["primary"]["kappa"] == approx(two_by_two_kappa([[900, 100], [60, 140]]))
    assert answer["primary"]["n_subjects"] == 300
    assert "second_reading_selected" in codes(answer)
    assert "rater_bias" not in codes(answer)
    assert plain["kappa"] == approx(two_by_two_kappa([[90, 10], [60, 140]]))
    assert "second_reading_selected" in codes(plain)


def test_weights_come_in_by_degrees_as_selection_gets_plainer():
    checked = [[90, 10], [30, 70]]
    found = [headline(**second_reading(checked, [100 + more, 100])) for more in range(0, 400, 10)]
    assert found[0].kappa == approx(two_by_two_kappa(checked))
    assert found[-1].kappa == approx(two_by_two_kappa(np.multiply(checked, [[5.9], [2]])))
    assert np.abs(np.diff([primary.kappa for primary in found])).max() < found[0].se_unrestricted / 4


def test_a_few_checks_that_found_nothing_do_not_rule_out_missed_cases():
    """With 0 of 16 missed, a rate of 17% is still possible at 5%, and 12.5% gives a kappa of 0.47."""
    found = headline(**second_reading([[16, 0], [160, 240]], [1584, 0]), bootstrap=True)
    assert found.bootstrap_ci.lower < two_by_two_kappa([[1400, 200], [160, 240]])


@pytest.mark.parametrize(("n_unflagged_checked", "has_figure"), [(0, False), (5, True)])
def test_a_second_reader_of_only_the_flagged_gives_no_figure_and_no_blame(api, n_unflagged_checked, has_figure):
    body = BINARY | second_reading([[n_unflagged_checked, 0], [20, 40]], [240, 0])

    answer = api.answer("report", body)

    assert (answer["primary"]["kappa"] is not None) == has_figure
    assert "second_reading_selected" in codes(answer)
    if not has_figure:
        assert not {"rater_bias", "constant_rater"} & set(codes(answer))
        assert "rater" not in [entry["kind"] for entry in answer["advice"]]
        assert "not measured" in answer["methods"]
        raters = api.answer("raters", body)
        assert [(rater["kappa"], rater["overused"]) for rater in raters["raters"]] == [(None, [])] * 2
        for textbook in raters, api.answer("cohen", body):
            assert {"rater_bias", "constant_rater", "second_reading_selected"} & set(codes(textbook)) == {
                "second_reading_selected"
            }
        assert api.send("report", body, headers={"Accept": "text/html"}).status_code == 200


def apart_with(n_more):
    """Two people share out the subjects, and `n_more` further raters see them all."""
    rows = graded(2, 120, 1 + n_more)
    return rows, [[*([own, None] if i % 2 else [None, own]), *more] for i, (own, *more) in enumerate(rows)]


def test_people_who_never_meet_are_set_against_gold_and_not_against_a_model(api):
    rows, wide = apart_with(2)

    answer = api.report(**BINARY, ratings=wide, gold=2, candidates=[3])

    assert answer["primary"]["kappa"] == approx(cohen_kappa_score(*np.array(rows).T[:2]), abs=0.01)
    assert answer["primary"]["n_raters"] == 2
    assert "Agreement of 2 raters with the reference standard" in answer["methods"]
    assert "panel_too_small" in codes(answer)


def test_two_models_beside_people_who_never_meet_have_a_figure_each_and_none_together(api):
    rows, wide = apart_with(2)

    answer = api.report(**BINARY, ratings=wide, candidates=[2, 3])

    own, *models = np.array(rows).T
    assert (answer["primary"]["kappa"], answer["others"]) == (None, [])
    assert "not measured" in answer["methods"]
    found = [candidate["kappa_candidate"] for candidate in answer["judges"]["candidates"]]
    assert found == approx([cohen_kappa_score(own, model) for model in models], abs=0.01)


def test_the_order_of_subjects_does_not_decide_whose_tie_break_is_cut(api):
    rng, people, records = np.random.default_rng(0), ["ann", "bo", "cy", "di"], []
    for subject in range(200):
        truth, raters = rng.integers(2), [*rng.permutation(people)[:3].tolist(), "gpt"]
        labels = np.where(rng.random(4) < 0.2, 1 - truth, truth).tolist()
        given = [0, 1, 3] if labels[0] == labels[1] else range(4)
        records += [{"subject": subject, "group": subject % 3, "rater": raters[i], "label": labels[i]} for i in given]

    def figures(records):
        answer = api.report(levels=[0, 1], records=records, candidates=["gpt"], bootstrap=False)
        assert "extra_ratings_on_disputes" in codes(answer)
        return [answer["judges"]["candidates"][0]["kappa_candidate"], *(group["kappa"] for group in answer["groups"])]

    assert figures(records) == approx(figures(records[::-1]))
