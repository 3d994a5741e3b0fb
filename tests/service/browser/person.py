"""What a person does on the front page, and the sheets that they bring."""

import csv
import io

from playwright.sync_api import expect


def sheet(header, rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def pairs(levels, table):
    return [
        (a, b)
        for a, counts in zip(levels, table, strict=True)
        for b, n in zip(levels, counts, strict=True)
        for _ in range(n)
    ]


def two_raters(rows, delimiter=","):
    return sheet(["item", "Ann", "Bo"], [(f"s{i + 1}", *row) for i, row in enumerate(rows)], delimiter)


def of_study(study, **more):
    """A made-up study as a sheet, with more columns."""
    columns = (
        {"item": study.get("subjects") or [f"s{i}" for i in range(len(study["groups"]))]} | more | study["ratings"]
    )
    return sheet(columns, zip(*columns.values(), strict=True))


# p_o = 0.8 and p_e = 0.5, so kappa is 0.60.
AGREED = pairs(["positive", "negative"], [[40, 10], [10, 40]])
# The margins are 30, 40 and 30. Unweighted, kappa is 1 - 0.4 / 0.66 = 0.39. With linear weights it is 1 - 0.4 / 0.84 =
# 0.52 in this order, and 1 - 0.6 / 0.9 = 0.33 with "mid" at an end.
GRADED = [[20, 10, 0], [10, 20, 10], [0, 10, 20]]


class Person:
    def __init__(self, page):
        self.page = page
        self.report, self.figure = page.locator("#report .report"), page.locator("#coefficient")
        self.levels, self.alert = page.locator("#levels .level"), page.get_by_role("alert")

    def upload(self, text, name="ratings.csv", picker="#file"):
        self.page.set_input_files(picker, {"name": name, "mimeType": "text/plain", "buffer": text.encode()})

    def paste(self, cells):
        self.unfold()
        self.page.get_by_text("Paste cells", exact=True).click()
        self.page.fill("#cells", cells)
        self.press("Read these cells")

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def unfold(self):
        for _ in range(self.page.locator(".step:not([open])").count()):
            self.page.locator(".step:not([open]) > summary").first.click()

    def press(self, name):
        self.unfold()
        self.button(name).click()

    def choose(self, field, option):
        self.unfold()
        self.page.get_by_label(field).select_option(label=option)

    def tick(self, label):
        self.unfold()
        self.page.get_by_label(label).check()

    def type(self, field, text):
        self.unfold()
        self.page.get_by_label(field).fill(text)
        self.page.keyboard.press("Tab")

    def rename(self, level, name):
        self.unfold()
        self.page.get_by_role("button", name=f"Edit {level}", exact=True).click()
        self.page.fill("#new-name", name)
        self.press("Save")

    def order(self, *names):
        """Put the grades in this order with the arrows, and confirm it if the page asks."""
        self.unfold()
        for place, name in enumerate(names):
            for _ in range(self.levels.all_inner_texts().index(name) - place):
                self.page.get_by_role("button", name=f"Move {name} up", exact=True).click()
        if self.button("This order is right").count():
            self.press("This order is right")

    def open_reading_options(self):
        self.unfold()
        self.page.get_by_text("More about reading the file").click()

    def gets(self, figure):
        self.press("Show the report")
        expect(self.figure).to_have_text(figure)

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.locator("#downloads").get_by_role("button", name=name).click()
        return download.value.path().read_text(encoding="utf-8-sig")
