"""A refused choice is shown beside its control, and whatever is wrong with a file can be mended on the page."""

import json
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.service.browser.person import AGREED, sheet, two_raters

# In Paris, TX kappa is 0.60, and in Paris the raters always agree.
SITES = sheet(
    ["item", "day", "site", "Ann", "Bo", "Cy"],
    [
        (f"{site}-{i}", date(2026, 3, 2) + timedelta(days=i % 28), site, a, b if site == "Paris, TX" else a, a)
        for site in ("Paris, TX", "Paris")
        for i, (a, b) in enumerate(AGREED)
    ],
)


def test_a_refused_period_is_mended_where_it_was_chosen_and_costs_no_other_choice(person, page):
    person.upload(SITES)
    person.choose("Gold (known answers)", "Cy")
    person.choose("Break down by", "site")
    person.choose("A group is", "Dates, by week")
    expect(page.locator("#analysis").get_by_role("alert")).to_contain_text("holds no dates")
    expect(person.button("Show the report")).to_be_disabled()
    expect(person.levels).to_have_count(2)
    person.choose("A group is", "Each value")
    person.gets("0.80")
    expect(person.report).to_contain_text("known answers in “Cy”")


def test_the_breakdown_changes_from_dates_to_sites_and_a_site_may_hold_a_comma(person, page):
    person.upload(SITES)
    person.choose("Role of Cy", "Ignored")
    person.choose("Break down by", "day")
    person.choose("A group is", "Dates, by week")
    person.gets("0.80")
    person.choose("Break down by", "site")
    person.gets("0.80")
    expect(person.report).to_contain_text("Each group")
    person.choose("Break down by", "Nothing")
    person.choose("Keep only some rows", "site")
    person.choose("Keep site", "Paris, TX")
    person.gets("0.60")


def test_a_mistyped_value_is_refused_beside_its_field(person, page):
    person.upload(
        sheet(["item", "site", "Ann", "Bo"], [(f"s{i}", f"b{i % 201}", *AGREED[i % 100]) for i in range(2000)])
    )
    person.choose("Keep only some rows", "site")
    person.type("Keep site", "b7x")
    expect(page.locator("#analysis").get_by_role("alert")).to_contain_text("No row has “b7x”")
    person.press("Do not keep b7x")
    person.gets("0.60")


def test_a_breakdown_does_not_block_an_exports_spans(person, page):
    def annotation(rater, label):
        control = {"to_name": "text", "from_name": "tone", "type": "choices", "value": {"choices": [label]}}
        span = {"start": 0, "end": 4, "labels": ["PER"], "text": "Mira"}
        marks = {"to_name": "text", "from_name": "names", "type": "labels", "value": span}
        return {"completed_by": rater, "result": [control, marks]}

    tasks = [
        {"id": i, "data": {"text": f"Mira left on day {i}", "desk": "ab"[i % 2]}}
        | {"annotations": [annotation(1, a), annotation(2, b)]}
        for i, (a, b) in enumerate(AGREED)
    ]
    person.upload(json.dumps(tasks), "export.json")
    person.choose("Question", "tone")
    person.choose("Break down by", "desk")
    person.gets("0.60")
    person.choose("Question", "names")
    person.gets("1.00")


def test_a_typo_is_located_and_corrected(person, page):
    rows = [tuple({"positive": "yes", "negative": "no"}[label] for label in row) for row in AGREED]
    person.upload(two_raters([*rows[:-1], ("no", "np")]))
    expect(page.locator("#doubts")).to_contain_text(
        "“np” (1 rating) looks like a slip for “no”. It is in row 101 by “Bo”."
    )
    person.press("Read it as “no”")
    person.gets("0.60")


def test_a_letter_among_0_and_1_is_flagged(person, page):
    rows = [tuple(int(label == "positive") for label in row) for row in AGREED]
    person.upload(two_raters([*rows[:-1], ("o", 0)]))
    person.press("Read it as “0”")
    person.gets("0.60")


def test_a_word_among_scores_is_corrected_to_a_score(person, page):
    person.upload(two_raters([(i + 0.5, i + 0.5) for i in range(30)] + [("3..5", 3.5)]))
    expect(page.locator("#doubts")).to_contain_text("row 32 by “Ann”")
    person.press("Correct it")
    page.fill("#new-name", "3.5")
    person.press("Save")
    person.gets("1.00")
    expect(person.report).to_contain_text("62 ratings")


def test_a_far_number_among_scores_is_asked_about_and_never_dropped_unasked(person, page):
    person.upload(two_raters([(i + 0.5, i + 0.5) for i in range(30)] + [(-99, 3.5)]))
    expect(page.locator("#doubts")).to_contain_text("“-99” (1 rating) may mean that no rating was given")
    person.press("It is right")
    expect(page.locator("#range")).to_contain_text("from -99 to 29.5")
    person.press("Undo")
    person.press("It means not rated")
    person.gets("1.00")


@pytest.mark.parametrize("layout", ["counts", "cross-table"])
def test_a_level_that_heads_a_column_can_be_marked_as_not_rated(person, page, layout):
    if layout == "counts":
        rows = [(f"s{i}", pair.count("positive"), pair.count("negative"), i % 3) for i, pair in enumerate(AGREED)]
        person.upload(sheet(["item", "yes", "no", "unsure"], rows))
        person.open_reading_options()
        person.choose("Layout", "A count per level")
    else:
        person.upload(sheet(["", "yes", "no", "unsure"], [("yes", 40, 10, 3), ("no", 10, 40, 5), ("unsure", 2, 1, 9)]))
    person.press("Edit unsure")
    page.locator(".rename").get_by_role("button", name="It means not rated").click()
    person.gets("0.60")


def test_the_label_na_can_be_a_level(person):
    person.upload(two_raters(AGREED).replace("negative", "NA"))
    person.press("It is a level")
    person.gets("0.60")


def test_the_columns_of_a_sheet_that_could_not_be_read_can_be_given_roles(person, page):
    rows = [(f"code {i}", f"code {i}") for i in range(30)]
    person.upload(sheet(["first", "second"], rows))
    expect(person.alert).to_be_visible()
    expect(page.locator("#columns tbody tr")).to_have_count(5)
    for column in ("first", "second"):
        person.choose(f"Role of {column}", "Rater")
    person.gets("1.00")


def test_the_general_remedies_and_the_encoding(person, page):
    rows = [tuple("żółty" if label == "positive" else "" for label in row) for row in AGREED]
    text = two_raters([("żółty", ""), *rows, *[("żółty", "")] * 9])
    page.set_input_files("#file", {"name": "kolory.csv", "mimeType": "text/csv", "buffer": text.encode("cp1250")})
    person.open_reading_options()
    person.choose("Encoding", "Central European")
    person.type("A blank cell means", "inny")
    person.type("Skip these rows", "2")
    person.type("The table ends at row", "102")
    expect(person.levels).to_have_text(["inny", "żółty"])
    person.gets("0.60")
