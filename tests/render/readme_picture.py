"""Remakes docs/report.png from made-up ratings. It needs Chromium on PATH."""

import shutil

from playwright.sync_api import sync_playwright

from tests.render.pages import page_for

if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 800, "height": 600}, device_scale_factor=1.5)
        page.set_content(page_for("panel"))
        end = page.locator("#on-each-pair-of-raters").evaluate("(section) => section.offsetTop")
        page.screenshot(path="docs/report.png", full_page=True, clip={"x": 0, "y": 0, "width": 800, "height": end - 1})
