"""Each analysis can be reached, and the same request runs from the commands shown."""

import csv
import io
import json
import subprocess
import sys
from datetime import date, timedelta

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.conftest import program
from tests.render.studies import criteria, judged
from tests.service.browser.person import AGREED, of_study, sheet, two_raters


def test_every_example_gives_its_result_in_one_click(person, page):
    """In the comparison, kappa is 1 - 0.3 / 0.4975 = 0.40 before, and 1 - 0.0875 / 0.4978 = 0.82 after."""
    results = [
        "Subjects 100",
        "Subjects 44",
        "Subjects 28",
        "Checked 200",
        "Comparisons 48",
        "Subjects 42",
        "Subjects 45",
        "Subjects 12",
        "Subjects 24",
        "0.43 “after” less “before”",
        "with 3 ratings each",
    ]
    for example, words in zip(page.locator("#examples button").all(), results, strict=True):
        example.click()
        expect(person.report).to_contain_text(words, use_inner_text=True)


def test_every_analysis_that_an_example_offers_is_answered(person, page):
    for example in page.locator("#examples button").all():
        example.click()
        expect(person.report).to_be_visible()
        for action in page.locator("#actions button").all():
            action.click()
            expect(page.locator("#outcome")).to_be_focused()
            assert person.alert.all_inner_texts() == [], (example.inner_text(), action.inner_text())


def test_a_plan_is_that_of_the_api(person, page, api):
    page.get_by_text("Plan a study").click()
    person.type("The kappa that you expect", "0.8")
    person.type("share, in percent", "70%, 29%, 1%")
    person.choose("The aim", "To show that a bar is cleared")
    person.type("The bar", "0.6")
    person.press("How many subjects?")
    plan = api.answer("sample-size", {"kappa": 0.8, "prevalence": [0.7, 0.29, 0.01], "null_kappa": 0.6})
    expect(person.figure).to_have_text(str(plan["n_subjects"]))


def test_two_sets_of_raters_are_compared(person, page):
    person.upload(sheet(["item", "Ann", "Bo", "Cy"], [(i, a, b, a) for i, (a, b) in enumerate(AGREED)]))
    person.choose("Test a difference between", "Two sets of raters")
    for side, rater in (("First", "Ann"), ("First", "Cy"), ("Second", "Ann"), ("Second", "Bo")):
        page.get_by_role("combobox", name=f"{side} side").select_option(label=rater)
    person.press("Compare the two sides")
    expect(person.figure).to_have_text("0.40")
    expect(page.locator("#verdict")).to_contain_text("higher for “Ann and Cy” than for “Ann and Bo”")


def test_two_questions_are_compared(person, page):
    rows = [(i, rater, pair[j], pair[0]) for i, pair in enumerate(AGREED) for j, rater in enumerate(["Ann", "Bo"])]
    person.upload(sheet(["item", "rater", "tone", "style"], rows))
    person.choose("Role of style", "Rating")
    person.choose("Test a difference between", "Two questions")
    person.press("Compare the two sides")
    expect(person.figure).to_have_text("\N{MINUS SIGN}0.40")
    expect(person.report).to_contain_text("“tone” less “style”")


def test_each_download_has_a_name_of_its_own_and_the_workbook_keeps_text(person, page):
    person.upload(two_raters(AGREED).replace("positive", "+ve").replace("negative", "-ve"), "swabs.csv")
    person.press("Get the final labels")
    expect(page.locator("#about-csv")).to_contain_text("has a ' put before it")
    files = {}
    for button in page.locator("#downloads button").all():
        with page.expect_download() as download:
            button.click()
        files[download.value.suggested_filename] = download.value.path().read_bytes()
    assert list(files) == [f"swabs-final-labels.{ending}" for ending in ("html", "xlsx", "csv")]
    cells = openpyxl.load_workbook(io.BytesIO(files["swabs-final-labels.xlsx"])).active
    assert (cells["A2"].value, cells["B2"].value) == ("s1", "+ve")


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
    expect(person.report).to_contain_text("Ratings 900 Raters 3", use_inner_text=True)
    final = list(csv.DictReader(person.download("Final labels (CSV)").splitlines()))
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
