"""Masks and points on the front page."""

from playwright.sync_api import expect

from tests.reading.region_files.test_masks_and_points import DICE, POINT_FILES, folders, png
from tests.reading.region_files.uploads import zipped


def test_a_zip_of_label_maps_gets_dice(person, page):
    content = zipped(folders(lambda _, pixels: png(pixels)))
    page.set_input_files("#file", {"name": "masks.zip", "mimeType": "application/zip", "buffer": content})
    person.gets("1.00")

    expect(person.report.locator(".tiles div", has_text="Dice")).to_contain_text(f"{DICE:.2f}")


def test_the_example_draws_its_masks(person):
    person.press("Masks on scans")

    expect(person.report).to_contain_text("Between outlines")
    expect(person.report.locator(".frames path").first).to_be_visible()


def test_points_are_asked_for_a_radius_which_can_then_be_changed(person, page):
    """The two raters' noses lie 5 apart, and their tails 1."""
    person.upload(POINT_FILES["sheet"]["points.csv"])
    person.press("Show the report")
    person.press("Within 0.2")
    expect(person.report.locator("#coefficient")).to_have_text("0.00")

    person.type("Points match within a radius of", "2")
    person.gets("0.50")
