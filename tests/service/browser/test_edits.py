"""What is shown is what is used: edits on the page give the report of the same file corrected by hand."""

import io
import json
import random
import re

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.render.pages import words_of
from tests.service.browser.person import AGREED, GRADED, pairs, sheet, two_raters

_KEEP = re.compile("It is a level|It is right|Leave it out")
# With a place for 2, linear kappa is 1 - 0.4 / 1.32 = 0.70. Without one it is 1 - 0.2 / 0.9 = 0.78.
_WITH_A_GAP = pairs([1, 3, 4], [[20, 10, 0], [10, 20, 0], [0, 0, 40]])
_LABELS = {
    "Categories": ["billing", "login", "refund", "other", "spam", "abuse"],
    "Grades, in": ["none", "mild", "moderate", "severe", "grave", "fatal"],
    "Grades, where": ["1", "2", "3", "4", "5", "44"],
    "Scores": ["1", "2", "3.5", "4", "5", "44"],
    "Tags": ["billing", "login", "refund", "other", "spam", "abuse"],
}


class ByHand:
    """A sheet of three raters, in which each cell is a list of labels, and the levels of its scale in their order."""

    def __init__(self, scale, rng):
        self.scale, self.levels, self.history = scale, list(_LABELS[scale]), []
        self.are_numbers = self.levels[0] == "1"

        def cell():
            return rng.sample(self.levels, rng.choice([1, 2]) if scale == "Tags" else 1)

        self.rows = [
            [truth if rng.random() < 0.7 else cell() for _ in range(3)] for truth in (cell() for _ in range(60))
        ]

    def text(self, start=0, stop=None):
        rows = [(f"s{i}", *("; ".join(dict.fromkeys(cell)) for cell in row)) for i, row in enumerate(self.rows)]
        return sheet(["item", "Ann", "Bo", "Cy"], rows[start:stop])

    def replace(self, old, new):
        """With no `new`, the label is deleted."""
        self.history.append((self.rows, self.levels))
        self.rows = [
            [[to for label in cell if (to := new if label == old else label)] for cell in row] for row in self.rows
        ]
        is_new = new and new not in self.levels
        self.levels = [new if level == old else level for level in self.levels if level != old or is_new]

    def add(self, level):
        self.history.append((self.rows, self.levels))
        self.levels = [*self.levels, level]

    def undo(self):
        self.rows, self.levels = self.history.pop()

    def in_order(self):
        if self.are_numbers:
            return sorted(self.levels, key=float)
        return self.levels if self.scale.startswith("Grades") else sorted(self.levels)

    def options(self):
        if self.scale == "Scores":
            return {"scale": "interval", "raters_are": "sampled"}
        levels = [int(level) if self.are_numbers else level for level in self.in_order()]
        scale = "ordinal" if self.scale.startswith("Grades") else "nominal"
        return {"levels": levels, "scale": scale, "multi_label": self.scale == "Tags"}


def make_an_edit(person, by_hand, rng):
    old = rng.choice(by_hand.levels)
    # Names come back, so that a label can come to mean what another did.
    names = [*_LABELS[by_hand.scale], *(["0", "7"] if by_hand.are_numbers else ["fresh", "new"])]
    unused, can_shrink = rng.choice([name for name in names if name not in by_hand.levels]), len(by_hand.levels) > 4
    edit = rng.choice(["rename", "rename", "merge", "merge", "not rated", "add", "undo"])
    if edit == "undo" and by_hand.history:
        person.page.click("#undo")
        by_hand.undo()
    elif edit == "add" and by_hand.scale != "Scores" and len(by_hand.levels) < 7:
        person.page.fill("#new-level", unused)
        person.page.press("#new-level", "Enter")
        by_hand.add(unused)
    elif edit == "not rated" and can_shrink:
        person.page.get_by_role("button", name=f"Edit {old}", exact=True).click()
        person.page.locator(".rename").get_by_role("button", name="It means not rated").click()
        by_hand.replace(old, None)
    else:
        new = (
            rng.choice([other for other in by_hand.levels if other != old])
            if edit == "merge" and can_shrink
            else unused
        )
        person.rename(old, new)
        by_hand.replace(old, new)


def figures_of(report):
    """Every word and figure from the headline up to the methods, which do say what was merged."""
    found = words_of("<body>" + report[report.index('<p id="coefficient"') : report.rindex("Methods")])
    assert "Each rater" in found
    return re.sub("[“”]", "", found)  # the name of a merged level is text, even if it spells a number


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("scale", _LABELS)
def test_any_sequence_of_edits_gives_the_report_of_the_file_corrected_by_hand(person, page, api, scale, seed):
    rng = random.Random(f"{scale} {seed}")
    by_hand = ByHand(scale, rng)
    later_rows = by_hand.text(40)
    person.upload(by_hand.text(0, 40))
    expect(page.locator("#scale, #obstacle .choices")).to_be_visible()
    if page.locator("#obstacle").count():  # with so many different cells, the page may ask how the sheet is laid out
        person.press("A row is a subject")
    person.tick(scale)
    expect(person.levels).to_have_count(6)
    for turn in range(8):
        make_an_edit(person, by_hand, rng)
        if turn == 4:
            with page.expect_response("**/v1/inspect"):
                person.upload(later_rows, "ratings 2.csv", "#more-files")
            expect(page.locator("#obstacle")).to_have_count(0)
            expect(page.locator("#summary")).to_contain_text("60 subjects")
    while (keep := page.locator("#doubts").get_by_role("button", name=_KEEP)).count():
        keep.first.click()
    if scale.startswith("Grades, in"):
        person.order(*by_hand.levels)
    expect(person.levels).to_have_text(by_hand.in_order())

    with page.expect_response("**/v1/report") as answered:
        person.press("Show the report")
    form = {"file": (io.BytesIO(by_hand.text().encode()), "ratings.csv")}
    form["options"] = json.dumps(by_hand.options() | {"format": "wide"})
    corrected = api.client.post("/v1/report", data=form, headers={"Accept": "text/html"})
    assert figures_of(answered.value.text()) == figures_of(corrected.text)


def test_a_stray_score_is_corrected(person, page):
    person.upload(two_raters([*[(i % 5 + 1, i % 5 + 1) for i in range(30)], (4, 44)]))
    person.rename("44", "4")
    person.tick("Scores")
    expect(page.locator("#range")).to_have_text("The scores run from 1 to 5.")
    person.gets("1.00")


def test_word_grades_start_by_their_numbers_and_wait_to_be_confirmed(person, page):
    grades = ["1 - poor", "2 - fair", "10 - great"]
    person.upload(two_raters(pairs(grades, GRADED)))
    person.tick("Grades")
    expect(person.levels).to_have_text(grades)
    person.button("Show the report").click(force=True)
    expect(page.locator("#order")).to_be_focused()
    expect(person.figure).to_have_count(0)
    person.press("This order is right")
    person.gets("0.52")


def test_an_added_grade_takes_its_place_after_another_is_renamed(person):
    person.upload(two_raters(_WITH_A_GAP))
    person.tick("Grades")
    person.rename("4", "great")
    person.press("Add 2")
    expect(person.levels).to_have_text(["1", "2", "3", "great"])
    person.gets("0.70")


def test_each_sheet_of_a_workbook_keeps_its_own_scale_and_levels(person, page, tmp_path):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name in ("pilot", "main"):
        cells = book.create_sheet(name)
        for row in [("item", "Ann", "Bo"), *((f"s{i}", *row) for i, row in enumerate(_WITH_A_GAP))]:
            cells.append(row)
    book.save(tmp_path / "both.xlsx")
    page.set_input_files("#file", tmp_path / "both.xlsx")
    person.press("The sheet “pilot”")
    person.tick("Grades")
    person.press("Add 2")
    person.gets("0.70")
    for name, levels in (("main", "134"), ("pilot", "1234")):
        person.press("Choose another sheet")
        person.press(f"The sheet “{name}”")
        expect(page.locator("#obstacle")).to_have_count(0)
        expect(person.levels).to_have_text(list(levels))
        expect(page.locator("#scale :checked")).to_have_count(int(name == "pilot"))


def test_tags_and_words_for_not_rated_hold_for_one_question_only(person, page):
    tags, tones = ["a; b", "b", "a", "b; c"] * 25, [[f"{label}; I think" for label in row] for row in AGREED]
    rows = [
        (i, rater, tones[i][j], "; ".join(tags[i].split("; ")[:: 1 if j else -1]))
        for i in range(100)
        for j, rater in enumerate(["Ann", "Bo"])
    ]
    person.upload(sheet(["item", "rater", "tone", "topics"], rows))
    person.choose("Question", "topics")
    person.tick("Tags")
    expect(person.levels).to_have_text(["a", "b", "c"])
    person.press("Edit c")
    person.press("It means not rated")
    person.gets("1.00")
    person.choose("Question", "tone")
    expect(person.levels).to_have_count(2)
    person.press("Compare all 2 questions")
    expect(page.locator("#report .dots tbody .figure b")).to_have_text(["0.60", "1.00"])


def test_on_scores_the_interval_can_be_had_for_these_raters_alone(person, page):
    person.upload(sheet(["Ann", "Bo", "Cy"], [(i + 0.5, i + 4 + i % 3, i + 9 - i % 2) for i in range(30)]))
    intervals = []
    for is_ticked in (True, False):
        person.unfold()
        page.get_by_label("stand for a larger pool").set_checked(is_ticked)
        person.press("Show the report")
        intervals.append([float(limit) for limit in page.inner_text("#interval").split()[2::2]])
    assert intervals[0][0] < intervals[1][0] - 0.1


def test_an_example_does_not_cost_the_pasted_cells(person, page):
    person.paste(two_raters(pairs([1, 2, 3], GRADED), "\t"))
    person.tick("Grades")
    for example in ("Sentiment, with gaps", "Four raters"):
        person.press(example)
        expect(person.figure).to_be_visible()
    person.press("Bring back my earlier cells")
    person.gets("0.52")


@pytest.mark.parametrize("config_first", [True, False])
def test_an_export_and_its_config_stay_together_in_either_order(person, page, config_first):
    choices = "".join(f'<Choice value="{level}"/>' for level in ("positive", "neutral", "negative"))
    config = f'<View><Text name="text" value="$text"/><Choices name="tone" toName="text">{choices}</Choices></View>'

    def annotation(rater, label):
        result = {"from_name": "tone", "to_name": "text", "type": "choices", "value": {"choices": [label]}}
        return {"completed_by": rater, "result": [result]}

    tasks = [
        {"id": i, "data": {"text": f"Text {i}"}, "annotations": [annotation(1, a), annotation(2, b)]}
        for i, (a, b) in enumerate(AGREED)
    ]
    files = [(config, "config.xml"), (json.dumps(tasks), "export.json")]
    for text, name in files if config_first else files[::-1]:
        person.upload(text, name)
        expect(page.locator("#files")).to_contain_text(name)
    expect(person.levels).to_have_text(["positive", "neutral", "negative"])
