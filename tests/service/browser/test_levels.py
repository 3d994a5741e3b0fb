"""Slips, scales, and edits to the levels."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.service.browser.person import AGREED, GRADED, pairs, sheet, two_raters


def test_a_typo_is_pointed_out_before_any_figure_is_given(person, page):
    person.upload(two_raters([("postive", "positive"), *AGREED[1:]]))
    expect(page.locator("#doubts")).to_contain_text("“postive” (1 rating) looks like a slip for “positive”")
    person.button("Show the report").click(force=True)
    expect(page.locator("#doubts")).to_be_focused()
    person.press("Read it as “positive”")
    person.gets("0.60")


@pytest.mark.parametrize("error", ["#REF!", "#DIV/0!", "#NAME?"])
def test_a_spreadsheets_error_is_not_taken_for_a_level(person, page, error):
    person.upload(two_raters(AGREED + [(error, "positive")] * 6))
    expect(page.locator("#doubts")).to_contain_text(f"“{error}” (6 ratings) may mean that no rating was given")
    person.press("It means not rated")
    person.gets("0.60")


@pytest.mark.parametrize(
    ("label", "is_asked"), [("a, b", True), ("B|a", True), ("['a', 'b']", True), ("a, surely", False), ("#a", False)]
)
def test_a_label_that_lists_others_may_be_tags(person, page, label, is_asked):
    person.upload(two_raters([("a", "a"), ("b", "b"), (label, "a"), (label, label)] * 6))
    expect(person.levels).to_have_count(3)
    expect(page.locator("#scale :checked")).to_have_count(int(not is_asked))


def test_words_for_not_rated_are_pointed_out(person, page):
    person.upload(two_raters(AGREED + [("N/A", "positive")] * 3 + [("n/a", "negative")]))
    expect(page.locator("#doubts")).to_contain_text("“N/A” (4 ratings) may mean that no rating was given")
    person.press("It means not rated")
    person.gets("0.60")


def test_pasted_scores_with_one_gap_get_the_intraclass_correlation(person, page):
    rng = np.random.default_rng(0)
    scores = (rng.normal(50, 12, (40, 1)) + rng.normal(0, 2, (40, 3))).round(1)
    between, within = 3 * scores.mean(axis=1).var(ddof=1), scores.var(axis=1, ddof=1).mean()
    rows = scores.tolist()
    rows[7][1] = "n/a"
    person.paste(sheet(["Ann", "Bo", "Cy"], rows, "\t"))
    expect(page.get_by_label("Scores or measurements")).to_be_checked()
    expect(page.locator("#not-rated")).to_contain_text("“n/a” (1 cell)")
    person.press("Show the report")
    expect(page.locator("#report .name")).to_contain_text("Intraclass correlation")
    assert float(person.figure.inner_text()) == pytest.approx((between - within) / (between + 2 * within), abs=0.007)


def test_a_stray_word_does_not_turn_scores_into_categories(person, page):
    person.upload(two_raters([(i + 0.5, i + 0.5) for i in range(30)] + [("fainted", 3.5)]))
    expect(page.locator("#doubts")).to_contain_text("“fainted” (1 rating) is not a number")
    person.press("It means not rated")
    person.gets("1.00")
    expect(page.locator("#report .name")).to_contain_text("Intraclass correlation")


def test_numbers_are_not_taken_for_categories_unasked(person, page):
    person.upload(two_raters(pairs([1, 2, 3], GRADED)))
    expect(page.locator("#scale")).to_contain_text("What are these numbers?")
    expect(person.button("Show the report")).to_be_disabled()
    person.tick("Grades")
    person.gets("0.52")
    person.tick("Codes for categories")
    person.gets("0.39")


def test_levels_are_merged_renamed_and_set_aside_with_undo(person, page):
    person.upload(two_raters(pairs(["low", "mid", "high"], GRADED)))
    person.press("Edit mid")
    person.choose("Or merge it into", "low")
    person.press("Save")
    person.press("Edit low")
    page.get_by_label("Rename").fill("<i>safe</i>")
    person.press("Save")
    person.gets("0.52")  # [[60, 10], [10, 20]]: 1 - 0.2 / 0.42
    expect(person.report).to_contain_text("<i>safe</i>")

    person.press("Undo")
    person.press("Undo")
    person.press("Edit mid")
    person.press("It means not rated")
    person.gets("1.00")
    person.press("Undo")
    person.gets("0.39")


def test_levels_are_added_and_ordered_by_keyboard_on_a_phone(person, page):
    page.set_viewport_size({"width": 360, "height": 700})
    person.paste("a\tb\nlow\tlow\nlow\tlow\nhigh\thigh\nlow\thigh\n")
    page.fill("#new-level", "mid")
    page.press("#new-level", "Enter")
    page.get_by_label("Grades, in the order below").press("Space")
    for _ in range(2):
        person.button("Move high down").press("Enter")
    expect(person.levels).to_have_text(["low", "mid", "high"])
    expect(person.button("Move high down")).to_be_focused()
    person.button("This order is right").press("Enter")
    person.button("Show the report").press("Enter")
    expect(page.locator("#report .name")).to_have_text("Cohen's kappa (linear weights)")
    expect(person.figure).to_have_text("0.50")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
