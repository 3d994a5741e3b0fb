"""The pages in headless Chromium. Set CHROMIUM to its path if it is not on PATH."""

import json
import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import service
from tests.conftest import program
from tests.test_sheets import WIDE

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    path = program(os.environ.get("CHROMIUM"), "google-chrome", "chromium-browser", "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on(
        "request",
        lambda request: request.url.startswith(("http://127.0.0.1", "data:", "blob:")) or errors.append(request.url),
    )
    yield page
    page.close()
    assert [error for error in errors if "status of 401" not in error and "status of 422" not in error] == []


def coefficient(page):
    return page.frame_locator("#report").locator("#coefficient")


def paste(page, cells):
    page.get_by_text("Paste cells").click()
    page.fill("#cells", cells)
    page.get_by_role("button", name="Read these cells").click()


def test_from_an_uploaded_csv_to_the_report(page, live, tmp_path):
    (tmp_path / "ratings.csv").write_text(WIDE)
    page.goto(live.url)
    page.set_input_files("#file", tmp_path / "ratings.csv")
    expect(page.locator("#levels .level")).to_have_text(["yes", "no"])
    page.click("#analyse")
    expect(coefficient(page)).to_have_text("0.67")
    expect(coefficient(page)).to_have_css("font-size", "60px")
    with page.expect_download() as download:
        page.click("#download")
    assert 'id="coefficient">0.67<' in download.value.path().read_text()


def test_levels_are_added_and_ordered_by_keyboard_on_a_phone(page, live):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(live.url)
    paste(page, "a\tb\nlow\tlow\nlow\tlow\nhigh\thigh\nlow\thigh\n")
    page.fill("#new-level", "mid")
    page.press("#new-level", "Enter")
    page.get_by_role("button", name="Move mid up").press("Enter")
    expect(page.locator("#levels .level")).to_have_text(["low", "mid", "high"])
    page.get_by_label("Yes, in the order below").press("Space")
    page.locator("#analyse").press("Enter")
    expect(page.frame_locator("#report").locator(".name")).to_have_text("Cohen's kappa (linear weights)")
    expect(coefficient(page)).to_have_text("0.50")
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360


def test_an_error_shows_its_row(page, live):
    page.goto(live.url)
    paste(page, WIDE.replace("4,yes,no", "4,yes,<b>on</b>"))
    page.get_by_role("button", name="Remove <b>on</b>").click()
    page.click("#analyse")
    expect(page.locator("#errors pre")).to_have_text("5 │ 4,yes,<b>on</b>")


@pytest.mark.parametrize("way", ["file", "paste"])
def test_the_copied_commands_run_whatever_the_labels_hold(page, live, tmp_path, way):
    sheet, file = WIDE.replace("yes", "it's $(touch owned) `x` \\n %s"), tmp_path / "a'b; $(touch owned),c.csv"
    file.write_text(sheet)
    page.goto(live.url)
    paste(page, sheet) if way == "paste" else page.set_input_files("#file", file)
    page.click("#analyse")
    expect(coefficient(page)).to_have_text("0.67")

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    program("curl")
    assert json.loads(run("sh", "-c", page.text_content("#curl")))["primary"]["table"] == [[3, 1], [0, 2]]
    assert "was 0.667" in run(sys.executable, "-c", page.text_content("#python"))
    assert not (tmp_path / "owned").exists()


def test_a_key_is_asked_for_only_where_the_server_wants_one(page, live):
    page.goto(live.url)
    page.get_by_role("button", name="The prevalence paradox").click()
    expect(coefficient(page)).to_have_text("0.23")
    expect(page.locator("#key")).to_be_hidden()
    with service(KAPPA_API_KEYS="open-sesame") as guarded:
        page.goto(guarded.url)
        page.get_by_role("button", name="The prevalence paradox").click()
        page.fill("#key", "open-sesame")
        page.press("#key", "Enter")
        expect(coefficient(page)).to_have_text("0.23")
        assert "open-sesame" not in page.text_content("#curl")


def test_the_api_reference_renders(page, live):
    page.goto(f"{live.url}/docs")
    expect(page.locator('[data-path="/v1/cohen"]')).to_be_visible()
