"""From a file to its table: roles, choices and refusals."""

import pytest
from playwright.sync_api import expect

from tests.service.browser.person import AGREED, GRADED, pairs, sheet, two_raters

CONTACTS = sheet(
    ["name", "email", "phone", "city"],
    [(f"Person {i}", f"person{i}@example.org", f"555-01{i:02}", ["Leeds", "York"][i % 2]) for i in range(30)],
)
LETTER = (
    "Dear Ann,\n\nThank you for the parcel, which came on Monday.\nWe are well, and hope to visit soon.\n\nYours,\nBo\n"
)


def role_of(page, column):
    return page.get_by_label(f"Role of {column}").locator("option:checked")


def test_from_an_uploaded_sheet_to_the_report(person, page):
    person.upload(two_raters(AGREED))
    expect(page.locator("#columns tbody tr").first).to_have_text("2s1positivepositive")
    expect(role_of(page, "item")).to_have_text("Subject")
    expect(role_of(page, "Ann")).to_have_text("Rater")
    person.gets("0.60")
    expect(person.figure).to_have_css("font-size", "60px")
    assert 'id="coefficient">0.60<' in person.download("This page")
    assert person.download("Chart").startswith("<svg")
    assert len(person.download("Disputed subjects (CSV)").splitlines()) == 1 + 20


@pytest.mark.parametrize(
    ("role", "words"),
    [("Ignored", "2 raters"), ("Gold (known answers)", "known answers in “Cy”"), ("Candidate", "Who can stand in")],
)
def test_a_column_given_another_role_no_longer_counts_as_a_rater(person, role, words):
    rows = [(i, a, b, ["positive", "negative"][i % 2]) for i, (a, b) in enumerate(AGREED)]
    person.upload(sheet(["item", "Ann", "Bo", "Cy"], rows))
    person.choose("Role of Cy", role)
    person.gets("0.60")
    expect(person.report).to_contain_text(words)


def test_a_column_becomes_the_group_or_the_subject(person, page):
    rows = [(i, f"case-{i}", ["north", "south"][i % 2], a, b) for i, (a, b) in enumerate(AGREED)]
    person.upload(sheet(["id", "note", "desk", "Ann", "Bo"], rows))
    person.choose("Role of desk", "Group")
    person.choose("Role of note", "Subject")
    person.choose("Role of id", "Ignored")
    person.gets("0.60")
    expect(page.locator("section", has_text="Each group").last).to_contain_text("south")
    expect(page.locator("#advice")).to_contain_text("“case-40”")


def test_a_refusals_choices_are_buttons(person, page):
    rows = [
        (i, rater, label, f"pass {turn}")
        for i, pair in enumerate(AGREED)
        for turn in "AB"
        for rater, label in zip(["Ann", "Bo"], pair[:: 1 if turn == "A" else -1], strict=True)
    ]
    person.upload(sheet(["item", "rater", "label", "sitting"], rows))
    page.locator(".choices").get_by_role("button", name="round").click()
    expect(role_of(page, "sitting")).to_have_text("Round")
    person.gets("0.60")
    expect(person.report).to_contain_text("Each rater against themself")


def test_files_are_added_and_removed_one_at_a_time(person, page):
    def own_file(side):
        return sheet(["item", "label"], [(f"s{i}", pair[side]) for i, pair in enumerate(AGREED)])

    person.upload(own_file(0), "ann.csv")
    person.upload(own_file(0), "copy.csv", "#more-files")
    person.gets("1.00")
    person.upload(own_file(1), "bo.csv", "#more-files")
    expect(person.figure).to_be_hidden()
    person.press("Remove copy.csv")
    expect(page.locator("#files span")).to_have_text(["ann.csv", "bo.csv"])
    person.gets("0.60")


@pytest.mark.parametrize("text", [CONTACTS, LETTER], ids=["contacts", "letter"])
def test_a_file_that_holds_no_ratings_is_refused(person, text):
    person.upload(text)
    expect(person.alert).to_be_visible()
    expect(person.button("Show the report")).to_be_hidden()


def test_an_error_among_stray_quotation_marks_quotes_the_right_row(person):
    rows = [
        f'{i},{rater},a {i % 9}" pipe,{label}'
        for i, pair in enumerate(AGREED)
        for rater, label in zip(["Ann", "Bo"], pair, strict=True)
    ]
    rows[0] = '0,Ann,"two\nlines",positive'
    rows.insert(60, '7,Bo,a 60" pipe <b>x</b>,negative')
    person.upload("\n".join(["item,rater,text,label", *rows]))
    person.choose("Role of text", "Ignored")
    person.press("Show the report")
    expect(person.alert.locator("pre")).to_have_text('Row 62: 7 | Bo | a 60" pipe <b>x</b> | negative')
    expect(person.button("keep the first")).to_be_in_viewport()
    person.press("keep the first")
    expect(person.figure).to_have_text("0.60")


def test_a_subject_with_no_id_is_named_by_its_row(person, page):
    person.upload(sheet(["Ann", "Bo"], AGREED))
    person.gets("0.60")
    expect(page.locator(".subjects tbody th").first).to_have_text("row 42")  # the 41st subject, under the headings


def test_options_start_afresh_with_another_file(person, page):
    person.upload(two_raters(AGREED + [("mid", "positive")] * 9))
    person.open_reading_options()
    person.type("Also means not rated", "mid")
    expect(person.levels).to_have_count(2)
    person.gets("0.60")
    person.upload(two_raters(pairs(["low", "mid", "high"], GRADED)), "other.csv")
    expect(page.get_by_label("Also means not rated")).to_have_value("")
    person.gets("0.39")


def test_the_order_scale_and_question_outlast_a_change_to_the_reading(person, page):
    graded = pairs(["low", "mid", "high"], GRADED)
    rows = [(i, rater, AGREED[i][j], graded[i][j]) for i in range(100) for j, rater in enumerate(["Ann", "Bo"])]
    person.upload(sheet(["item", "rater", "tone", "risk"], rows))
    person.choose("Question", "risk")
    person.tick("Grades, in the order below")
    person.order("low", "mid", "high")
    order = person.levels.all_inner_texts()
    person.open_reading_options()
    person.choose("Cells are parted by", "Commas")
    person.gets("0.52")
    expect(person.levels).to_have_text(order)
    expect(page.locator("#report h1")).to_contain_text("risk")
