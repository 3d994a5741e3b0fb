"""Reports on a desktop, on a phone and on paper."""

import re

import pytest
from playwright.sync_api import expect

from tests.render.pages import page_for, report_on
from tests.render.studies import STUDIES, labels, panel, scores
from tests.service.browser.person import of_study

_SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("article *")]
    .filter((element) => element.textContent.trim() && element.checkVisibility())
    .map((element) => parseFloat(getComputedStyle(element).fontSize)))"""
# Columns as tall as a sheet of paper are broken by the same rules as pages are, and their pieces can be counted.
_CUT_BY_PAGES = """(report) => {
    Object.assign(report.style, { width: "673px", height: "1000px", columnWidth: "673px", columnFill: "auto" });
    const wholes = [...report.querySelectorAll("tbody tr, figure, .dots, .matrix")];
    return [report.scrollWidth > 673, wholes.filter((whole) => whole.getClientRects().length > 1).length];
}"""


def figures_shown(page):
    """But for the ticks of the axes, of which a phone has fewer."""
    page.evaluate("document.querySelectorAll('svg').forEach((chart) => chart.replaceChildren())")
    return sorted(re.findall(r"\d[\d.,]*%?", page.locator("article").inner_text()))


def test_a_phone_shows_the_same_figures_as_a_desktop(page):
    for kind in STUDIES:
        page.set_viewport_size({"width": 1200, "height": 700})
        page.set_content(page_for(kind))
        on_desktop = figures_shown(page)
        page.set_viewport_size({"width": 360, "height": 700})
        assert figures_shown(page) == on_desktop, kind
        assert page.evaluate("document.documentElement.scrollWidth") == 360, kind
        assert page.evaluate(_SMALLEST_TEXT) >= 10.5, kind


def test_no_chart_or_row_is_cut_by_a_page_break(page):
    page.emulate_media(media="print")
    for kind in ("panel", "crowd", "40 levels", "scores", "weeks", "candidates"):
        page.set_content(page_for(kind))
        assert page.locator("article").evaluate(_CUT_BY_PAGES) == [True, 0], kind


def test_printing_the_front_page_prints_the_report_alone(person, page):
    person.upload(of_study(panel()))
    person.press("Show the report")
    expect(person.figure).to_be_visible()
    page.emulate_media(media="print")
    for part in (
        "header > nav >> nth=0",
        "#data",
        "#reading-title",
        "#scheme",
        "#analysis",
        "#actions",
        "#downloads",
        "#commands",
    ):
        expect(page.locator(part)).to_be_hidden()
    for part in ("#source", "#methods", ".explained >> nth=0"):
        expect(page.locator(part)).to_be_visible()
    assert 2 <= page.pdf(format="A4").count(b"/Type /Page\n") <= 4
    assert person.report.evaluate(_CUT_BY_PAGES) == [True, 0]


def test_the_finished_steps_fold_and_the_advice_leads_to_its_chart(person, page):
    page.set_viewport_size({"width": 1200, "height": 700})
    person.upload(of_study(panel()))
    person.press("Show the report")
    expect(page.locator("#source")).to_contain_text("ratings.csv")
    expect(page.locator(".step:not([open])")).to_have_count(4)
    # A folded step is one line, whatever the font, so it is under twice as tall as its heading.
    for step in page.locator(".step").all():
        assert step.locator("summary").first.bounding_box()["height"] < 2 * step.locator("h2").bounding_box()["height"]
    expect(person.figure).to_be_in_viewport()
    expect(page.locator("#on-each-rater .explained")).to_be_hidden()

    page.locator("#advice").get_by_role("link", name="Each rater").click()
    expect(page.locator("#on-each-rater .dots")).to_be_in_viewport()
    page.locator("#on-each-rater summary").click()
    expect(page.locator("#on-each-rater .explained")).to_be_visible()


_OUTSIDE = """(selector) => [...document.querySelectorAll(selector)].filter((element) => {
    const own = element.getBoundingClientRect(), room = element.closest("figure, table").getBoundingClientRect();
    return own.width > 0 && (own.left < room.left - 1 || own.right > room.right + 1 || own.top < room.top - 1);
}).map((element) => element.textContent)"""


@pytest.mark.parametrize(("media", "width"), [("screen", 1200), ("screen", 360), ("print", 673)])
def test_axes_and_headings_stay_within_their_charts(page, media, width):
    page.emulate_media(media=media)
    page.set_viewport_size({"width": width, "height": 700})
    large = {rater: [1e5 * score for score in own] for rater, own in scores(80, {"Ann": 0, "Bo": 9}).items()}
    page.set_content(report_on(scale="interval", ratings=large))
    assert page.locator(".xy text", has_text="000,000").count() > 2
    assert page.evaluate(_OUTSIDE, ".xy text") == []

    levels = [f"非常不同意这个说法并且认为完全没有道理的第{i}种" for i in range(3)] + [
        f"{'long-' * 9}{i}" for i in range(4)
    ]
    page.set_content(report_on(**labels(levels, 90, {"Ann": 0.8, "Bo": 0.7})))
    assert page.locator(".matrix th[scope=col]").all_inner_texts() == list("ABCDEFG")
    assert page.locator(".matrix th[scope=row] span").all_inner_texts() == levels
    assert page.evaluate(_OUTSIDE, ".matrix th *") == []
