"""A model judge against one person's labels, on the front page."""

from playwright.sync_api import expect

from tests.render.studies import spot_checked
from tests.service.browser.person import sheet


def test_the_example_gives_the_verdict_and_the_corrected_rate_of_each_system(person, page):
    """The new prompt passes 75% of each system. Ann passed 72 of 75 and 2 of 25, or else 59 of 75 and 1 of 25."""
    person.press("A model judge, spot-checked")

    expect(page.locator("#advice")).to_contain_text("“new prompt” is better than the baseline, “old prompt”")
    corrected = page.locator("#on-what-people-would-have-found")
    for system, share in (("terse", "74%"), ("wordy", "60%")):
        expect(corrected.get_by_role("row", name=system).first.locator(".figure b")).to_have_text(share)


def test_a_baseline_is_picked_from_the_candidates_and_goes_with_them(person, page):
    ratings = dict(zip(("Ann", "old", "new"), spot_checked()["ratings"].values(), strict=True))
    rows = [(i, *(label or "" for label in row)) for i, row in enumerate(zip(*ratings.values(), strict=True))]
    person.upload(sheet(["item", *ratings], rows))
    for prompt in ("old", "new"):
        person.choose("A model or new hire to judge", prompt)
    person.choose("The baseline", "new")
    person.press("Judge the candidates")
    expect(page.locator("#advice")).to_contain_text("worse than the baseline, “new”")

    person.press("Do not judge new")
    person.press("Judge the candidates")
    expect(page.locator("#advice")).to_contain_text("The people are “Ann” and “new”")
