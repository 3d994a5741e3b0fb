"""Preferences on the front page."""

from playwright.sync_api import expect

import kappa_service
from tests.analyses.test_preferences import simulated
from tests.reading import test_votes
from tests.service.browser.person import sheet

VOTES = simulated(60, ("ann", "bo", "cy", "model"), systems=test_votes.SYSTEMS)
HEADER, *ROWS = test_votes.sheet(votes=VOTES)


def test_from_a_file_of_votes_to_the_systems_and_the_judge(person, page):
    person.upload(sheet([*HEADER, "topic"], [[*row, ["code", "prose"][row[0] % 2]] for row in ROWS]))
    expect(page.get_by_label("Role of model_a").locator("option:checked")).to_have_text("Shown first")
    person.gets(f"{kappa_service.preferences(records=VOTES).kappa:.2f}")

    person.choose("A model or new hire to judge", "model")
    person.choose("Break down by", "topic")
    answer = kappa_service.preferences(records=VOTES, candidates=["model"])
    person.gets(f"{answer.kappa:.2f}")

    expect(person.report).to_contain_text("Each group")
    rows = [line.split(",") for line in person.download("Strengths (CSV)").splitlines()]
    assert [row[2] for row in rows if row[0] == "model"] == [entry.system for entry in answer.candidates[0].systems]


def test_a_word_that_is_no_side_is_settled_with_a_button(person):
    person.upload(sheet(HEADER, [[*row[:4], row[4].replace("tie", "unsure")] for row in ROWS]))
    person.press("means a tie")

    person.gets(f"{kappa_service.preferences(records=VOTES).kappa:.2f}")
