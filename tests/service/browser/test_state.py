"""Nothing on screen is stale, and no work is lost."""

from playwright.sync_api import expect

from benchmarks.harness import service
from tests.service.browser.person import AGREED, GRADED, pairs, two_raters


def expect_no_result(page):
    for part in ("#coefficient", "#downloads", "#curl"):
        expect(page.locator(part)).to_have_count(0)


def test_the_report_goes_when_the_levels_are_reordered(person, page):
    person.upload(two_raters(pairs(["low", "mid", "high"], GRADED)))
    person.tick("Grades, in the order below")
    person.order("mid", "low", "high")
    person.gets("0.33")
    person.press("Move mid down")
    expect_no_result(page)
    person.press("This order is right")
    person.gets("0.52")


def test_the_report_goes_when_the_table_is_edited(person, page):
    person.press("The prevalence paradox")
    expect(person.figure).to_have_text("0.23")
    page.get_by_label("Both say no").fill("88")
    expect_no_result(page)
    person.gets("0.89")  # 1 - (10 / 186) / 0.5


def test_the_report_goes_when_the_pasted_cells_are_edited(person, page):
    person.paste(two_raters(AGREED, "\t"))
    person.gets("0.60")
    person.unfold()
    page.locator("#cells").press_sequentially("s")
    expect_no_result(page)


def test_an_upload_carries_on_while_another_tab_is_shown(person, page):
    held = []
    page.route("**/v1/inspect", lambda route: held.append(route), times=1)
    with page.expect_request("**/v1/inspect"):
        person.upload(two_raters(AGREED))
    page.get_by_text("Type a 2 × 2 table").click()  # noqa: RUF001
    with page.expect_response("**/v1/inspect"):
        held[0].continue_()
    expect(page.locator("#reading")).to_have_count(0)
    page.get_by_text("Upload files").click()
    person.gets("0.60")


def test_the_key_prompt_outlasts_a_look_at_another_tab(person, page):
    expect(page.locator("#key")).to_have_count(0)
    with service(KAPPA_API_KEYS="open-sesame") as guarded:
        page.goto(guarded.url)
        person.upload(two_raters(AGREED))
        page.get_by_label("Access key").fill("wrong")
        person.press("Continue")
        expect(person.alert).to_contain_text("did not accept")
        page.get_by_text("Paste cells").click()
        expect(page.locator("#key")).to_have_count(0)
        page.get_by_text("Upload files").click()
        page.get_by_label("Access key").fill("open-sesame")
        person.press("Continue")
        person.gets("0.60")
        assert "open-sesame" not in page.text_content("#commands")
        page.goto("about:blank")


def test_an_upload_is_still_there_after_a_visit_to_the_api_reference(person, page):
    person.upload(two_raters(AGREED))
    with page.expect_popup() as reference:
        page.get_by_role("link", name="API reference").click()
    reference.value.close()
    person.gets("0.60")


def test_pasted_cells_and_their_report_are_still_there_after_going_back(person, page, live):
    person.paste(two_raters(AGREED))
    person.gets("0.60")
    page.goto(f"{live.url}/healthz")
    page.go_back()
    person.unfold()
    expect(page.get_by_label("Paste cells")).to_be_checked()
    expect(page.locator("#way-paste")).to_be_visible()
    expect(person.figure).to_have_text("0.60")


def test_a_gateways_503_gets_a_message_and_another_try(person, page):
    page.route(
        "**/v1/report", lambda route: route.fulfill(status=503, content_type="text/html", body="<h1>503"), times=1
    )
    person.upload(two_raters(AGREED))
    person.press("Show the report")
    expect(person.alert).to_contain_text("The server is busy or unavailable")
    person.press("Try again")
    expect(person.figure).to_have_text("0.60")


def test_a_request_that_hangs_says_so_and_can_be_cancelled(person, page):
    page.clock.install()
    page.route("**/v1/report", lambda route: None, times=1)
    person.upload(two_raters(AGREED))
    person.press("Show the report")
    page.clock.fast_forward(20_000)
    expect(page.get_by_role("status")).to_contain_text("taking a long time")
    person.press("Cancel")
    expect(person.alert).to_contain_text("Cancelled")
    person.press("Show the report")
    expect(person.figure).to_have_text("0.60")
