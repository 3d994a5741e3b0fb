"""Each analysis can be reached, and the same request runs from the commands shown."""

import csv
import json
import subprocess
import sys
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.conftest import program
from tests.render.studies import criteria, judged
from tests.service.browser.person import AGREED, of_study, sheet, two_raters


def test_every_example_gives_a_report(person, page):
    sizes = ["100 subjects, 2 raters", "44 subjects, 4 raters", "28 subjects, 3 raters"]
    for example, size in zip(page.locator("#examples button").all(), sizes, strict=True):
        example.click()
        expect(person.report).to_contain_text(size)


def test_a_bar_to_test_against(person, page):
    person.upload(two_raters(AGREED))
    page.get_by_label("A bar to test against").fill("0.3")
    person.gets("0.60")
    expect(page.locator("#verdict")).to_contain_text("clears the bar of 0.3")


def test_dates_by_week_and_only_some_rows(person, page):
    rows = [
        (f"{language}-{i}", date(2026, 3, 2) + timedelta(days=i % 28), language, a, b if language == "en" else a)
        for language in ("en", "de")
        for i, (a, b) in enumerate(AGREED)
    ]
    person.upload(sheet(["item", "day", "language", "Ann", "Bo"], rows))
    person.choose("Break down by", "day")
    person.choose("A group is", "Dates, by week")
    person.choose("Keep only some rows", "language")
    person.choose("Keep language", "en")
    person.gets("0.60")
    expect(page.locator("#report .xy circle")).to_have_count(4)


def test_judges_and_the_final_labels_without_the_candidates(person, page):
    study = judged()
    person.upload(of_study(study))
    for model in study["candidates"]:
        person.choose(f"Role of {model}", "Candidate")
    person.press("Judge the candidates")
    expect(page.locator("#advice")).to_contain_text("“large-model” can stand in")
    person.press("Get the final labels")
    expect(person.report).to_contain_text("from 900 ratings by 3 raters")
    final = list(csv.DictReader(person.download("Final labels").splitlines()))
    assert [row["subject"] for row in final] == study["subjects"]


def test_gold_and_a_candidate_are_given_and_taken_back(person, page):
    person.upload(sheet(["item", "Ann", "Bo", "Cy"], [(i, a, b, a) for i, (a, b) in enumerate(AGREED)]))
    person.choose("A model or new hire to judge", "Cy")
    person.press("Do not judge Cy")
    expect(person.button("Judge the candidates")).to_be_hidden()
    person.choose("Gold (known answers)", "Cy")
    expect(page.get_by_label("Role of Cy").locator("option:checked")).to_have_text("Gold (known answers)")
    person.gets("0.60")
    person.choose("Gold (known answers)", "None")
    person.gets("0.73")  # the mean of 0.6, 0.6 and 1, since chance is 0.5 for every pair


def test_candidates_on_every_question(person, page):
    text, options = criteria()
    person.upload(text)
    for model in options["candidates"]:
        person.choose("A model or new hire to judge", model)
    person.press("Compare all 3 questions")
    expect(page.locator("#advice")).to_contain_text("Start with “tone”")
    expect(page.locator("#report .matrix tbody td")).to_have_count(9)


def test_label_sets(person, page):
    tags = ["billing", "billing; refund", "login", "refund", "login; billing"] * 6
    person.upload(two_raters([(held, "; ".join(held.split("; ")[::-1])) for held in tags]))
    person.tick("Tags")
    expect(person.levels).to_have_count(3)
    person.gets("1.00")
    expect(page.locator("#report .name")).to_contain_text("for sets of labels")


def test_regions(person, page):
    """Of Ann's 40 spans and Bo's 20, 20 match: F1 is 2 x 20 / 60."""
    for picker, rater, spans in (
        ("#file", "ann", [[0, 4, "PER"], [13, 23, "LOC"]]),
        ("#more-files", "bo", [[0, 4, "PER"]]),
    ):
        lines = (
            json.dumps({"id": i, "text": f"Mira flew to Port Ellis on day {i}.", "label": spans}) for i in range(20)
        )
        person.upload("\n".join(lines), f"{rater}.jsonl", picker)
    person.choose("Regions match if they", "Are exactly the same")
    person.gets("0.67")


@pytest.mark.parametrize("way", ["file", "paste"])
def test_the_copied_commands_run_whatever_the_labels_hold(person, page, tmp_path, way):
    text = two_raters(AGREED).replace("positive", "it's $(touch made) `x` \\n %s")
    file = tmp_path / "a'b; $(touch made),c.csv"
    file.write_text(text)
    person.paste(text) if way == "paste" else page.set_input_files("#file", file)
    person.gets("0.60")

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    program("curl")
    assert json.loads(run("sh", "-c", page.text_content("#curl")))["primary"]["table"] == [[40, 10], [10, 40]]
    assert "was 0.600" in run(sys.executable, "-c", page.text_content("#python"))
    assert not (tmp_path / "made").exists()
