"""Remakes the pictures in docs/ from reports on made-up ratings. It needs Chromium on PATH."""

import shutil

from playwright.sync_api import sync_playwright

import kappa_service
from kappa_service.dispatch.analysis import HTML
from kappa_service.dispatch.catalogue import written
from tests.render.pages import page_for

TUTORIAL_SECTIONS = {
    "advice": ":has(> h2:text-is('What to fix first'))",
    "confusions": "#on-which-levels-are-confused",
    "raters": "#on-each-rater",
}

if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 800, "height": 600}, device_scale_factor=1.5)
        page.set_content(page_for("panel"))
        end = page.locator("#on-each-pair-of-raters").evaluate("(section) => section.offsetTop")
        page.screenshot(path="docs/report.png", full_page=True, clip={"x": 0, "y": 0, "width": 800, "height": end - 1})

        tickets = kappa_service.report("docs/tickets.csv", levels=["billing", "refund", "bug", "login"])
        page.set_content(written(tickets, HTML).decode())
        for name, section in TUTORIAL_SECTIONS.items():
            page.locator(section).screenshot(path=f"docs/tutorial-{name}.png")
