"""What the pages say. tests/service/browser/test_layout.py checks how they look."""

import base64
import csv
import io
import re

import pytest

from kappa_service.dispatch.analysis import HTML
from kappa_service.render import advice
from tests.render.pages import answer_for, answer_to, draw, page_for, report_on, words_of
from tests.render.studies import HARMS, SENTIMENT, STUDIES, crowd, labels, scores

HOSTILE = ['</td><script>alert("x")</script>', "a & b\x07 ]]>", '`code` "quoted"', "优秀"]


def advice_on(kind):
    leads = {"report": advice.on_report, "judges": advice.on_judges, "batch": advice.on_batch}
    return list(leads.get(STUDIES[kind][0], advice.messages)(answer_for(kind)))


def download(page, name):
    found = re.search(rf'href="data:text/csv;base64,([^"]*)" download="{name}"', page)
    return list(csv.DictReader(io.StringIO(base64.b64decode(found[1]).decode("utf-8-sig"))))


@pytest.mark.parametrize("kind", STUDIES)
def test_a_page_leads_with_advice_and_has_no_words_for_programmers(kind):
    page = page_for(kind)
    assert 1 <= len(advice_on(kind)) <= 3
    assert page.index('id="coefficient"') < page.index('id="advice"') < page.index("<section")
    assert re.findall(r"/v1|`|\b[a-z]+_[a-z_]+\b|\b(?:nan|None|null|True|False|SE|CI|SEM|MAE)\b", words_of(page)) == []


def test_the_page_shows_the_advice_on_the_careless_rater_and_the_subjects():
    rater, subjects = (entry.message for entry in answer_for("panel").advice)
    assert rater.startswith("Talk to “Dee”")
    assert f"{rater} Each rater {subjects} Subjects to go over" in words_of(page_for("panel"))
    assert f"starting with “{answer_for('panel').disputed.subjects[0].subject}”" in subjects


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("label sets", "Clarify the level “refund”"),
        ("scores of four", "points higher than the others"),
        ("groups", "Look into “Japanese”"),
        ("rounds", "Talk to “Cy”"),
        ("judges", "“large-model” can stand in"),
        ("candidates", "“small-model” cannot stand in"),
        ("batch", "Start with “tone”"),
    ],
)
def test_the_advice_finds_the_fault_that_was_planted(kind, expected):
    assert expected in advice_on(kind)[0]


def test_999_agreements_in_1000_do_not_read_as_all():
    words = words_of(report_on(levels=["yes", "no"], table=[[900, 1], [0, 99]]))
    assert "agreed 99.9%" in words
    assert "raters agreed 100%" not in words
    assert "agreement at 100%" not in words


def test_weighted_and_exact_agreement_each_say_what_they_are():
    # Exact matches: 60 of 100. With half credit for the 40 that are one step of two apart: 80.
    table = [[20, 10, 0], [10, 20, 10], [0, 10, 20]]
    words = words_of(report_on(levels=["low", "mid", "high"], scale="ordinal", table=table))
    assert re.search(r"Raters agreed 80% \d+% to \d+%. With credit for near misses Expected by chance 58%", words)
    assert re.search(r"Counting exact matches [^%]* Raters agreed: 60%", words)


def test_a_level_that_is_a_number_does_not_read_as_a_range():
    ratings = {"Ann": [1, 3] * 40, "Bo": [1, 3] * 40, "Cy": [2, 2, 1, 3] * 20}
    assert "chose the level “2” for 50% of their subjects" in words_of(report_on(levels=[1, 2, 3], ratings=ratings))


@pytest.mark.parametrize(
    ("bar", "verdict"), [(0.2, "clears the bar of 0.2:"), (0.9, "falls short of the bar"), (0.6, "is not settled")]
)
def test_a_bar_gets_its_verdict(bar, verdict):
    assert verdict in words_of(report_on(levels=["yes", "no"], table=[[40, 10], [10, 40]], null_kappa=bar))  # 0.6


def test_a_sparse_table_gets_the_exact_p_value():
    """With these margins the one rating of "yes" falls on one of the other rater's two in 2 of 30 ways."""
    assert "beyond chance gives p = 0.067" in words_of(report_on(levels=["yes", "no"], table=[[1, 0], [1, 28]]))


def test_the_headline_says_who_does_not_count_and_whom_the_interval_is_for():
    assert "leaves out “key” (the known answers)" in words_of(page_for("gold"))
    assert "for others from the same pool it is" in words_of(page_for("crowd"))
    assert "Reader A, Reader B and Reader C" in words_of(page_for("separate panels"))


def test_the_most_votes_on_a_subject_are_not_called_the_number_of_raters():
    words = words_of(report_on(levels=["a", "b"], counts=[[12, 0], [1, 2], [0, 3]]))
    assert "Subjects 3 18 ratings Raters Unnamed" in words


def test_a_cut_list_says_so_keeps_the_worst_and_offers_the_rest():
    page, raters = page_for("crowd"), answer_for("crowd").raters.raters
    lowest = [row.rater for row in sorted(raters, key=lambda row: row.kappa)]
    assert "The 15 lowest of 200 raters. Download all 200" in words_of(page)
    assert re.findall(r'class="label">(worker-\d+)<', page) == lowest[:15]
    assert [row["rater"] for row in download(page, "raters.csv")] == lowest


def test_a_list_that_was_cut_before_it_was_drawn_still_gives_its_whole_length():
    words = words_of(report_on(**crowd(), limit=20))
    assert "The 15 lowest of 200 raters. Download the worst 100" in words


def test_forty_levels_show_the_top_confusions_under_their_whole_names():
    page = page_for("40 levels")
    assert "commonest of" in words_of(page)
    assert "…" not in words_of(page)
    assert {row["level"] for row in download(page, "levels.csv")} == set(HARMS)


def test_pairs_are_ranked_only_where_they_share_enough_subjects():
    assert "too few subjects to judge a pair" in words_of(page_for("crowd"))
    assert "The 15 lowest of 190 pairs" in words_of(report_on(**crowd(n_raters=20, n=600)))


def test_a_page_stays_small_on_a_large_study():
    raters = {f"rater with a long name {i}": 0 for i in range(200)}
    assert len(report_on(scale="interval", ratings=scores(500, raters))) < 700_000
    assert len(page_for("crowd")) < 700_000


@pytest.mark.parametrize("endpoint", ["report", "judges", "consensus"])
def test_names_stay_text_and_keep_their_quotes_and_backticks(endpoint):
    study = labels(HOSTILE, 40, dict.fromkeys(HOSTILE, 0.6)) | {"subjects": [f"<img src={i}>" for i in range(40)]}
    study |= {"report": {"groups": HOSTILE * 10, "candidate": HOSTILE[0]}, "judges": {"candidates": HOSTILE[2:3]}}.get(
        endpoint, {}
    )
    page = draw(answer_to(endpoint, study), HTML)
    assert "<script" not in page
    assert "<img" not in page
    assert '`code` "quoted"' in words_of(page)
    assert "code quoted" not in words_of(page)


def test_a_download_holds_no_formula():
    study = labels(SENTIMENT, 90, {"Ann": 0.5, "Bo": 0.5}) | {"subjects": [f"=cmd({i})" for i in range(90)]}
    page = report_on(**study)
    assert all(row["subject"].startswith("'=") for row in download(page, "most-disputed-subjects.csv"))
    assert "has an apostrophe put before it" in page


@pytest.mark.parametrize(
    "study",
    [
        {"levels": ["a", "b"], "table": [[9, 0], [0, 0]]},
        {"levels": ["a", "b"], "table": [[0, 4], [4, 0]], "bootstrap": False},
        {"levels": ["a", "b"], "counts": [[3, 0], [1, 2]]},
        {"levels": ["a", "b"], "ratings": [["a", "b", None]], "groups": ["2026-01-01"]},
        {"levels": ["a", "b"], "ratings": {"x": ["a", "a"], "y": ["a", "a"], "g": ["a", None]}, "gold": "g"},
        {"levels": ["a", "b"], "ratings": {"x": ["a", "b"], "y": ["a", "a"], "m": [None, "b"]}, "candidates": ["m"]},
        {"scale": "interval", "ratings": [[1.5, 1.5], [1.5, 1.5], [1.5, 1.5]]},
        {"scale": "interval", "ratings": [[1e-9, 2e-9], [5e-9, 4e-9], [7e-9, 9e-9]]},
    ],
)
def test_a_degenerate_study_has_a_page_too(study):
    assert not re.search(r"\b(nan|inf|None)\b", words_of(report_on(**study)))


def test_a_batch_of_requests_lists_the_refused_and_those_with_no_single_figure(api):
    table = {"levels": ["yes", "no"], "table": [[40, 10], [10, 40]]}
    bodies = {
        "cohen": table,
        "consensus": {"levels": ["yes", "no"], "ratings": [["yes", "yes"]]},
        "fleiss": {"levels": ["yes", "no"]},
    }
    requests = [{"id": name, "endpoint": name, "body": body} for name, body in bodies.items()]
    words = words_of(api.send("batch", {"requests": requests}, headers={"Accept": HTML}).text)
    assert re.search(
        r"cohen Cohen's kappa \(unweighted\) 0.60 .* consensus no single figure .* fleiss not answered", words
    )


def test_candidates_by_criteria_carry_each_decision_in_words():
    answer, page = answer_for("batch"), page_for("batch")
    n_passed = sum(row.n_can_stand_in for row in answer.candidates)
    assert page.count("<small>Can stand in</small>") == n_passed > 0
    assert len(re.findall("<small>(Can stand in|Cannot stand in|Not settled)</small>", page)) == 3 * 3


def test_a_batch_can_lead_with_a_question_of_regions(api):
    def marked(subject, rater):
        start = 10 * (rater == "bo" and subject % 2)
        return {"subject": subject, "rater": rater, "regions": [{"start": start, "end": start + 4}]}

    body = {"levels": ["PER"], "records": [marked(i, rater) for i in range(20) for rater in ("ann", "bo")]}
    requests = [{"id": "names", "endpoint": "regions", "body": body | {"confidence": 0.9}}]

    words = words_of(api.send("batch", {"requests": requests}, headers={"Accept": HTML}).text)

    assert "0.50" in words
    assert "90% interval" in words


def test_a_report_on_two_judges_and_one_person_is_their_page():
    assert report_on(**STUDIES["one person"][1]()) == page_for("one person")
