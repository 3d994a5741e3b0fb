"""Agreement on preferences, the voters' habits and the systems' strengths. All the votes are made up."""

import math

import evalica
import numpy as np
import pandas as pd
import pytest
from scipy.stats import kendalltau

import kappa_service
from kappa_service import Refusal
from kappa_service.dispatch.catalogue import ANALYSES, as_text
from kappa_service.stats.estimators.votes import BY_POSITION, vote_distance
from kappa_service.stats.fit import Studies
from kappa_service.study.ratings import Ratings

SIDES = ["first", "tie", "second"]


def vote(subject, rater, first, second, choice, **more):
    return {"subject": subject, "rater": rater, "first": first, "second": second, "choice": choice, **more}


def simulated(n, raters=("ann", "bo", "cy"), shuffled=True, lean=0.0, seed=0, systems="abcd"):
    rng, records = np.random.default_rng(seed), []
    for subject in range(n):
        x, y = rng.choice(len(systems), 2, replace=False)
        lead = (y - x) / 2 + rng.normal()
        for rater in raters:
            first, second, seen = (y, x, -lead) if shuffled and rng.random() < 0.5 else (x, y, lead)
            seen += lean + 0.7 * rng.normal()
            choice = "first" if seen > 0.3 else "second" if seen < -0.3 else "tie"
            records.append(vote(subject, rater, systems[first], systems[second], choice))
    return records


def wins(*counts):
    """Votes on subjects of their own, from (winner, loser, how many)."""
    pairs = [(winner, loser) for winner, loser, n in counts for _ in range(n)]
    return [vote(i, "ann", *pair, "first") for i, pair in enumerate(pairs)]


def as_labels(records):
    return [{"subject": r["subject"], "rater": r["rater"], "label": r["choice"]} for r in records]


def codes(answer):
    return [warning.code for warning in answer.warnings]


@pytest.mark.parametrize("weights", ["linear", "unweighted"])
def test_with_one_order_for_all_it_is_fleiss_kappa(weights):
    records = simulated(80, shuffled=False, lean=0.4)
    answer = kappa_service.preferences(records=records, weights=weights)
    fleiss = kappa_service.fleiss(records=as_labels(records), levels=SIDES, weights=weights)

    for name in ("p_o", "p_e", "kappa", "se_unrestricted"):
        assert getattr(answer, name) == pytest.approx(getattr(fleiss, name))


def test_with_one_order_a_rater_and_a_candidate_have_the_figures_of_labels():
    records = simulated(80, ("ann", "bo", "cy", "model"), shuffled=False, lean=0.4)
    answer = kappa_service.preferences(records=records, candidates=["model"])
    request = {"records": as_labels(records), "levels": SIDES, "scale": "ordinal"}
    raters = kappa_service.raters(**request, raters=["ann", "bo", "cy"]).raters
    judged = kappa_service.judges(**request, candidates=["model"]).candidates[0]

    assert [rater.kappa for rater in answer.raters] == pytest.approx([rater.kappa for rater in raters])
    assert [rater.se_unrestricted for rater in answer.raters] == pytest.approx([r.se_unrestricted for r in raters])
    assert answer.candidates[0].kappa_candidate == pytest.approx(judged.kappa_candidate)
    assert answer.candidates[0].kappa_others == pytest.approx(answer.kappa)


def test_raters_who_prefer_the_same_system_in_any_order_agree_fully():
    records = simulated(30)
    answer = kappa_service.preferences(records=[r | {"choice": SIDES[2 * (r["first"] > r["second"])]} for r in records])

    assert (answer.kappa, answer.without_ties.p_o, answer.without_ties.n_comparisons) == (1, 1, 30)


@pytest.mark.parametrize("shuffled", [True, False])
@pytest.mark.parametrize("raters", [3, 300])
def test_raters_who_all_pick_the_first_have_a_kappa_of_0(shuffled, raters):
    records = simulated(100, shuffled=shuffled)
    records = [record | {"choice": "first", "rater": i % raters} for i, record in enumerate(records)]

    assert kappa_service.preferences(records=records).kappa == pytest.approx(0, abs=1e-9)


def test_nothing_but_ties_has_no_kappa():
    answer = kappa_service.preferences(records=[record | {"choice": "tie"} for record in simulated(20)])

    assert (answer.kappa, codes(answer)) == (None, ["undefined"])


def test_on_strict_rankings_it_is_the_mean_of_kendalls_tau():
    rng = np.random.default_rng(1)
    scores = rng.normal(size=(30, 1, 5)) + rng.normal(size=(30, 2, 5))
    records = [
        {"subject": i, "rater": g, "ranking": scores[i, g].argsort().tolist()} for i in range(30) for g in (0, 1)
    ]
    answer = kappa_service.preferences(records=records)

    assert answer.kappa == pytest.approx(np.mean([kendalltau(*pair).statistic for pair in scores]))
    assert (answer.n_subjects, answer.n_comparisons, answer.people.first_share) == (30, 300, None)


def test_a_ranking_with_a_tie_meets_pairwise_votes():
    records = [
        {"subject": 1, "rater": "ann", "ranking": ["b", ["a", "c"]]},
        vote(1, "bo", "a", "b", "second"),
        vote(1, "bo", "c", "a", "first"),
    ]
    answer = kappa_service.preferences(records=records)

    assert (answer.n_comparisons, answer.p_o, answer.without_ties.n_comparisons) == (2, 0.75, 1)


def test_the_names_and_the_order_of_the_records_move_no_figure():
    records = simulated(60, ("ann", "bo", "cy", "model"), lean=0.5)
    changed = [r | {side: r[side].translate(str.maketrans("abcd", "zywx")) for side in SIDES[::2]} for r in records]
    one, other = (kappa_service.preferences(records=r, candidates=["model"]) for r in (records, changed[::-1]))

    def figures(answer):
        judged = answer.candidates[0]
        own = judged.difference, judged.se, judged.systems_tau, judged.against_panel.accuracy
        return [answer.kappa, answer.se_unrestricted, *own, *(s.upper for s in answer.systems)]

    assert figures(one) == pytest.approx(figures(other))


@pytest.mark.parametrize("formula", [BY_POSITION.disagreement, BY_POSITION.last_against_rest])
def test_a_comparisons_part_in_chance_is_the_derivative_of_chance(formula):
    rng = np.random.default_rng(2)
    level = rng.choice(9, 120, p=np.array([1, 1, 0.3, 1, 1, 1, 1, 1, 6]) / 13.3)

    def chance(frequency):
        return formula(Studies.one(Ratings(np.arange(0, 121, 3), level, frequency, 9), vote_distance(0.5)))

    plain = chance(np.ones(40))
    slopes = [(chance(1 + 1e-6 * row).d_e[0] - plain.d_e[0]) * 40e6 for row in np.eye(40)]
    assert plain.e - plain.d_e[0] == pytest.approx(slopes, abs=1e-5)


def test_kappa_without_a_rater_is_that_of_the_rest():
    records = simulated(40, ("ann", "bo", "cy", "di"), lean=0.6)[::-1][:-30:]
    records = [record for i, record in enumerate(records) if i % 7 > 1]

    for rater in kappa_service.preferences(records=records).raters:
        rest = kappa_service.preferences(records=[record for record in records if record["rater"] != rater.rater])
        assert rater.kappa_without == pytest.approx(rest.kappa)


def test_a_rater_who_saw_both_orders_is_not_compared_with_themself():
    records = [vote(1, "ann", "a", "b", "first"), vote(1, "ann", "b", "a", "second"), vote(1, "bo", "a", "b", "second")]
    answer = kappa_service.preferences(records=records)

    assert (answer.p_o, answer.n_comparisons, answer.raters[0].swap_consistency) == (0, 1, 1)
    assert kappa_service.preferences(records=records[:2]).kappa is None


def test_habits_of_a_judge_that_follows_position_on_a_quarter_and_length_on_the_rest():
    records = []
    for i in range(80):
        lengths = {"first_length": 900, "second_length": 100}
        swapped = {"first_length": 100, "second_length": 900}
        records += [vote(i, person, "long", "short", SIDES[2 * (i % 2)], **lengths) for person in ("ann", "bo")]
        records += [vote(i, "model", "long", "short", "first", **lengths)]
        records += [vote(i, "model", "short", "long", "first" if i < 20 else "second", **swapped)]
    answer = kappa_service.preferences(records=records, candidates=["model"])
    model = answer.candidates[0]

    assert (model.first_share, model.tie_share, model.swap_consistency) == (100 / 160, 0, 0.75)
    assert (model.longer_share, answer.people.longer_share) == (140 / 160, 0.5)
    assert model.longer_than_people.difference == pytest.approx(140 / 160 - 0.5)
    assert (model.leans[-1].kind, model.n_subjects, model.can_stand_in) == ("longer", 80, False)
    assert model.swap_consistency_ci.lower < 0.75 < model.swap_consistency_ci.upper


def test_two_systems_differ_by_the_log_odds_with_a_tie_as_half_a_win():
    records = [
        *wins(("a", "b", 14), ("b", "a", 4)),
        vote("x", "ann", "a", "b", "tie"),
        vote("y", "ann", "b", "a", "tie"),
    ]
    answer = kappa_service.preferences(records=records)

    assert [s.strength for s in answer.systems] == pytest.approx([math.log(3) / 2, -math.log(3) / 2])
    assert (answer.systems[0].win_share, codes(answer)) == (0.75, ["panel_too_small"])


def test_strengths_are_those_of_evalica():
    records = simulated(200, systems="abcdef")
    winners = {"first": evalica.Winner.X, "second": evalica.Winner.Y, "tie": evalica.Winner.Draw}
    xs, ys = ([record[side] for record in records] for side in SIDES[::2])
    scores = np.log(
        evalica.bradley_terry(xs, ys, [winners[r["choice"]] for r in records], tolerance=1e-12, limit=10**4).scores
    )

    found = {entry.system: entry.strength for entry in kappa_service.preferences(records=records).systems}
    assert found == pytest.approx((scores - scores.mean()).to_dict(), abs=1e-6)


def test_copies_of_a_vote_do_not_narrow_a_strengths_interval():
    once = wins(("a", "b", 40), ("b", "a", 20))
    copied = [record | {"rater": rater} for record in once for rater in range(5)]
    one, five = (kappa_service.preferences(records=records).systems[0] for records in (once, copied))

    assert (five.lower, five.upper) == pytest.approx((one.lower, one.upper))
    assert one.upper - one.strength == pytest.approx(2.001 * math.sqrt((1 / 40 + 1 / 20) * 60 / 59) / 2, rel=1e-3)


def test_a_system_that_never_lost_has_no_upper_limit():
    answer = kappa_service.preferences(records=wins(("top", "a", 6), ("a", "b", 9), ("b", "a", 7)))
    top = answer.systems[0]

    assert (top.system, top.upper, top.lower is None) == ("top", None, False)
    assert '"top" never lost' in answer.warnings[codes(answer).index("unbeaten_systems")].message


def test_systems_that_no_votes_link_have_scales_of_their_own():
    counts = ("a", "b", 3), ("b", "a", 1), ("b", "c", 2), ("c", "b", 2), ("x", "y", 9), ("y", "x", 1)
    answer = kappa_service.preferences(records=wins(*counts))

    assert [entry.linked_set for entry in answer.systems] == [1, 1, 1, 2, 2]
    assert answer.systems[3].strength == pytest.approx(math.log(9) / 2)
    assert "unlinked_systems" in codes(answer) and "unbeaten_systems" not in codes(answer)


def test_a_group_has_the_figures_of_its_votes_alone():
    records = [r | {"group": r["subject"] % 2} for r in simulated(90, ("ann", "bo", "cy", "model"))]
    answer = kappa_service.preferences(records=records, candidates=["model"])
    alone = kappa_service.preferences(records=[r for r in records if r["group"]], candidates=["model"])

    assert answer.groups[1].kappa == pytest.approx(alone.kappa)
    assert answer.groups[1].systems[0].strength == pytest.approx(alone.systems[0].strength)
    assert answer.raters[0].groups[1].kappa == pytest.approx(alone.raters[0].kappa)
    assert answer.candidates[0].groups[1].difference == pytest.approx(alone.candidates[0].difference)


def test_copies_of_a_subject_in_one_cluster_add_nothing():
    records = simulated(50)
    copies = [r | {"subject": f"{r['subject']}.{k}", "cluster": r["subject"]} for r in records for k in range(3)]
    plain, clustered = (kappa_service.preferences(records=own) for own in (records, copies))

    assert (clustered.n_subjects, clustered.n_clusters) == (150, 50)
    assert clustered.se_unrestricted == pytest.approx(plain.se_unrestricted)


def test_one_person_is_enough_to_compare_two_judges():
    records = simulated(200, ("ann", "old", "new"))
    records = [r | {"choice": "first"} if r["rater"] == "new" and r["subject"] % 2 else r for r in records]
    answer = kappa_service.preferences(records=records, candidates=["old", "new"], baseline="old")

    assert [candidate.rank for candidate in answer.candidates] == [1, 2]
    assert answer.candidates[1].against_baseline.no_worse is False
    assert answer.headlines[0].value == answer.candidates[0].kappa_candidate


@pytest.mark.parametrize(
    ("record", "pointer", "words"),
    [
        (vote(1, "ann", "a", "a", "tie"), "second", "compared with itself"),
        (vote(1, "ann", "a", "b", "left"), "choice", "is no side"),
        (vote(1, "ann", "a", "b", ["first"]), "choice", "is no side"),
        (vote(1, "ann", "a", None, "tie"), "second", "has no `second`"),
        (vote(1, "ann", "", "b", "tie"), "first", "has no `first`"),
        (vote(1, "ann", 1.5, "b", "tie"), "first", "a string or an integer"),
        (vote(None, "ann", "a", "b", "tie"), "subject", "blank"),
        (vote(1, "ann", "a", "b", "tie", first_length="long"), "first_length", "a number"),
        (vote(1, "ann", "a", "b", "tie", ranking=["a", "b"]), "first", "takes no `first`"),
        ({"subject": 1, "rater": "ann", "ranking": ["a", ["b", "a"]]}, "ranking", 'lists "a" twice'),
        ({"subject": 1, "rater": "ann", "ranking": ["a"]}, "ranking", "two or more"),
        ({"subject": 1, "rater": "ann", "ranking": ["a", [["b"]]]}, "ranking", "a string or an integer"),
        ({"subject": 1, "rater": "ann", "ranking": "a, b"}, "ranking", "a list"),
    ],
)
def test_a_faulty_record_is_refused_by_its_place(record, pointer, words):
    with pytest.raises(Refusal) as refusal:
        kappa_service.preferences(records=[vote(0, "bo", "a", "b", "first"), record])

    problem = refusal.value.problems[0]
    assert problem.pointer == f"/records/1/{pointer}" and words in problem.message


@pytest.mark.parametrize("seed", range(25))
def test_any_small_study_is_answered_in_every_form(seed):
    rng, names = np.random.default_rng(seed), ["<b>", "=x", "c", 4]
    records = [vote(0, "ann", "c", 4, "first"), vote(seed % 2, "model", "c", 4, "tie")]
    for _ in range(rng.integers(25)):
        systems = [names[i] for i in rng.permutation(4)]
        record = vote(
            int(rng.integers(4)), str(rng.choice(["ann", "bo", "model"])), *systems[:2], SIDES[rng.integers(3)]
        )
        ranking = {"subject": record["subject"], "rater": record["rater"], "ranking": [systems[0], systems[1:3]]}
        records.append(ranking if rng.random() < 0.3 else record | {"first_length": 1, "second_length": 2})
    answer = kappa_service.preferences(records=[r | {"group": r["subject"] % 2} for r in records], candidates=["model"])

    analysis = ANALYSES["preferences"]
    page, chart, sheet, *_ = (analysis.written(answer, kind) for kind in analysis.media_types)
    assert b"<b>\n" not in page and b"<b>" not in chart and b",=x" not in sheet
    assert "nan" not in " ".join(as_text(answer)).split()
    assert answer.people.n_votes + answer.candidates[0].n_votes == sum(3 if "ranking" in r else 1 for r in records)


def test_a_frame_of_votes_gives_the_same_in_every_way():
    records = simulated(30)
    frame, wanted = pd.DataFrame(records), kappa_service.preferences(records=records, candidates=[])
    answers = [kappa_service.preferences(frame), kappa_service.preferences(records=frame), kappa_service.report(frame)]

    assert [answer.kappa for answer in answers] == pytest.approx([wanted.kappa] * 3)
    assert f"{wanted.kappa:.4f}"[:-1] in ANALYSES["batch"].written(kappa_service.batch(frame), "text/csv").decode()
    assert "Position and length" in ANALYSES["preferences"].written(wanted, "text/html").decode()


def test_a_few_unanimous_votes_for_one_system_are_no_certainty():
    orders = [("a", "b", "first"), ("b", "a", "second")]
    records = [vote(i, rater, *orders[(i // (1 + j)) % 2]) for i in range(12) for j, rater in enumerate(("ann", "bo"))]

    answer = kappa_service.preferences(records=records)

    # Twelve agreements in twelve leave an exact lower limit of 0.025^(1/12) = 0.74 for p_o, which is 0.47 for kappa.
    assert answer.kappa == 1
    assert 0.3 < answer.bootstrap_ci.lower < 0.75
    assert all(rater.bootstrap_ci.lower < 0.75 for rater in answer.raters)
