"""The head of a page, its links, and the figures that a reader could mistake."""

import re
from datetime import date
from xml.etree import ElementTree

import numpy as np
import pytest

import kappa_service
from kappa_service.dispatch.analysis import HTML, SVG
from kappa_service.dispatch.uploads import answer_files
from kappa_service.reading.files import Upload
from tests.render.pages import draw, page_for, report_on, words_of
from tests.render.studies import SENTIMENT, STUDIES, labels

# Kappa is 0.60.
PAIRS = [("y", "y")] * 40 + [("y", "n"), ("n", "y")] * 10 + [("n", "n")] * 40


def page_of_file(endpoint, header, rows, name="ratings.csv", **options):
    text = "\n".join(",".join(map(str, row)) for row in [header, *rows])
    return draw(answer_files(endpoint, {"file": [Upload(name, text.encode())]}, options), HTML)


def section(page, heading):
    return words_of("<body>" + re.search(f"<h2>{heading}</h2>(.*?)</section>", page, re.DOTALL)[1])


@pytest.mark.parametrize("kind", STUDIES)
def test_a_page_has_tiles_and_links_each_line_of_advice_to_a_section_that_is_there(kind):
    page = page_for(kind)
    ids = re.findall(r'<section id="([^"]*)"', page)
    advice = re.search('<div id="advice">(.*?)</div>', page, re.DOTALL)[1]

    assert 3 <= page.count("<dt>") <= 4
    assert len(set(ids)) == len(ids)
    assert all('href="#' in line for line in advice.split("<li>")[1:])
    assert set(re.findall('href="#([^"]*)"', page)) == set(ids) or len(ids) <= 2


def test_the_top_names_the_file_the_question_and_the_date():
    rows = [(i, rater, pair[j], "y") for i, pair in enumerate(PAIRS) for j, rater in enumerate("AB")]
    options = {"question": "tone", "levels": ["y", "n"], "columns": {"label": ["tone", "safe"]}}
    before = date.today()
    page = page_of_file("report", ["item", "rater", "tone", "safe"], rows, "C:\\Ann\\<b>.csv", **options)

    assert words_of(page).startswith("Rater agreement: tone <b>.csv · ")
    assert before <= date.fromisoformat(re.search('datetime="([^"]*)"', page)[1]) <= date.today()


def test_the_head_gives_one_figure_for_chance():
    """The raters say yes to 95% and 75%, so Cohen's chance is 72.5%, and that of their pooled ratings 74.5%."""
    head = words_of(report_on(levels=["yes", "no"], table=[[148, 42], [2, 8]]).partition("<section")[0])

    assert "holds kappa down" in head
    assert re.findall(r"7[2-5]%", head.partition("Expected by chance")[2]) in (["72%"], ["73%"])


def test_pairs_that_share_few_subjects_are_not_drawn():
    rng = np.random.default_rng(0)
    teams = [[0, 1]] * 30 + [rng.choice(range(2, 60), 3, replace=False).tolist() for _ in range(300)]
    records = [
        {"subject": i, "rater": f"r{rater}", "label": int(rng.random() < 0.2 + 0.6 * (i % 2))}
        for i, team in enumerate(teams)
        for rater in team
    ]
    pairs = section(report_on(levels=[0, 1], records=records), "Each pair of raters")

    assert re.findall(r"r\d+ and r\d+", pairs) == ["r0 and r1"]
    assert "fewer than 10 subjects are left out" in pairs
    assert "It runs from" not in pairs


def test_one_blank_date_leaves_the_trend():
    rows = [(i, f"2026-03-{1 + i % 28:02}" if i else "", *pair) for i, pair in enumerate(PAIRS)]
    options = {"levels": ["y", "n"], "columns": {"group": "day"}, "period": "week"}
    words = section(page_of_file("report", ["item", "day", "Ann", "Bo"], rows, **options), "Agreement over time")

    assert words.rindex("2026-W13") < words.index("(blank)")


def test_gave_the_final_label_is_the_share_counted():
    study = labels(SENTIMENT, 200, {"Ann": 0.9, "Bo": 0.9, "Cy": 0.85, "Dee": 0.8, "Eli": 0.1})
    study["ratings"]["Eli"][20:] = [None] * 180
    answer = kappa_service.consensus(**study)
    hits = sum(row.label == label for row, label in zip(answer.subjects, study["ratings"]["Eli"], strict=True))

    assert f"Eli {5 * hits}% " in section(draw(answer, HTML), "Each rater")


def test_a_batch_keeps_the_breakdown_by_group():
    rows = [
        (f"{site}{i}", site, rater, pair[j if site == "north" else 0], pair[0])
        for site in ("north", "south")
        for i, pair in enumerate(PAIRS)
        for j, rater in enumerate("AB")
    ]
    options = {"levels": ["y", "n"], "columns": {"label": ["tone", "safe"], "group": "site"}}
    page = page_of_file("batch", ["item", "site", "rater", "tone", "safe"], rows, **options)

    found = re.findall(r"(north|south) (\d\.\d\d)", section(page, "Each question, by group"))
    assert found == [("north", "0.60"), ("south", "1.00"), ("north", "1.00"), ("south", "1.00")]


def test_long_headings_give_way_to_letters_that_are_all_explained():
    names = [f"Unfortunately-long-name-of-the-rater-number-{i}" for i in range(6)]
    answer = kappa_service.pairwise(**labels(SENTIMENT, 40, dict.fromkeys(names, 0.8)))
    drawn = " ".join(ElementTree.fromstring(draw(answer, SVG)).itertext())
    words = section(report_on(**labels(SENTIMENT, 40, dict.fromkeys(names, 0.8))), "Each pair of raters")

    assert f"A: {names[0]}" in drawn
    assert f"A: {names[0]}" in words
    assert all(f"{name} {letter} " in words for name, letter in zip(names[1:], "BCDE", strict=False))


def test_a_comparison_names_its_sides_and_says_which_is_higher():
    rows = [(f"b{i}", "before", *pair) for i, pair in enumerate(PAIRS)]
    rows += [(f"a{i}", "after", pair[0], pair[0]) for i, pair in enumerate(PAIRS)]
    options = {"levels": ["y", "n"], "columns": {"group": "phase"}}
    words = words_of(page_of_file("compare", ["item", "phase", "Ann", "Bo"], rows, **options))

    assert "0.40 “after” less “before”" in words
    assert "higher for “after” than for “before”" in words


def test_a_plan_has_a_page():
    answer = kappa_service.sample_size(kappa=0.8, prevalence=[0.7, 0.3], null_kappa=0.6)

    words = words_of(draw(answer, HTML))
    assert (
        f"{answer.n_subjects} subjects, with 2 ratings each for a chance of 80% to show that kappa is above 0.6"
        in words
    )
