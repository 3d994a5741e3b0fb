"""Trees, levels off the scale and free text on the front page."""

from playwright.sync_api import expect

from tests.reading.test_texts_and_trees import CHOICES, LEAVES, SENTENCES, TAXONOMY, export, taxonomy, typed
from tests.service.browser.person import GRADED, pairs, sheet, two_raters


def figure(api, endpoint, **request):
    return f"{api.answer(endpoint, request)['kappa']:.2f}"


def test_levels_can_be_put_in_a_tree(person, page):
    """With "cat" and "dog" 1/2 apart, kappa is 1 - 0.3 / 0.54 = 0.44."""
    person.upload(two_raters(pairs(["cat", "dog", "car"], GRADED)))
    person.tick("A tree")
    for name in ("cat", "dog"):
        person.rename(name, f"animal > {name}")
    person.gets("0.44")
    expect(person.report).to_contain_text("Each depth of the tree")
    person.press("Get the final labels")
    expect(person.report).to_contain_text("have a final label")


def test_a_taxonomy_starts_as_a_tree_and_can_be_flattened(person, api, tmp_path):
    rows, path, _ = taxonomy(tmp_path, LEAVES)
    person.upload(path.read_text(), "export.json")
    person.upload(TAXONOMY, "config.xml")
    parents = {leaf: leaf.split(" > ")[0] for leaf in LEAVES}
    expect(person.page.get_by_label("A tree")).to_be_checked()
    person.gets(figure(api, "conger", ratings=rows, levels=LEAVES, parents=parents))
    person.tick("Categories")
    person.gets(figure(api, "conger", ratings=rows, levels=LEAVES))


def test_a_level_that_may_be_no_grade_is_asked_about(person, page, api):
    rows = pairs([1, 2, 3], GRADED) + [("cannot tell", other) for other in (1, 2, 3, "cannot tell")] * 4
    request = {"ratings": rows, "levels": [1, 2, 3, "cannot tell"], "scale": "ordinal", "weights": "linear"}
    person.upload(two_raters(rows))
    person.tick("Grades")
    expect(page.locator("#doubts")).to_contain_text("may have no place in the order")
    expect(person.button("Show the report")).to_be_disabled()
    person.press("It is an answer, off the scale")
    person.gets(figure(api, "cohen", **request, off_scale=["cannot tell"]))
    person.press("Undo")
    person.press("It is a grade")
    person.order("1", "2", "3", "cannot tell")
    person.gets(figure(api, "cohen", **request, off_scale=[]))
    person.press("Edit cannot tell")
    person.press("It means not rated")
    person.gets("0.52")


def test_a_typed_name_that_may_be_no_grade_is_asked_about_too(person, page, api):
    rows = pairs([1, 2, 3], GRADED) + [(4, other) for other in (1, 2, 3, 4)] * 4
    request = {"ratings": rows, "levels": [1, 2, 3, 4], "scale": "ordinal", "weights": "linear"}
    person.upload(two_raters(rows))
    person.tick("Grades")
    person.rename("4", 'the "best", by far')
    person.gets(figure(api, "cohen", **request))
    person.rename('the "best", by far', "Not applicable")
    person.press("It is an answer, off the scale")
    person.gets(figure(api, "cohen", **request, off_scale=[4]))
    page.locator("#scheme summary").click()
    page.fill("#new-level", "cannot tell")
    page.press("#new-level", "Enter")
    expect(page.locator("#doubts")).to_contain_text("“cannot tell” (0 ratings) may have no place in the order")


def test_a_sheet_of_transcripts(person, api):
    person.upload(sheet(["clip", "Ann", "Bo", "Cy"], [(i, *row) for i, row in enumerate(SENTENCES)]))
    person.press("The ratings are free text")
    person.gets(figure(api, "krippendorff", ratings=SENTENCES, scale="text"))
    expect(person.report.locator("td mark").first).to_be_visible()
    person.choose("Count the edits in", "Words")
    person.gets(figure(api, "krippendorff", ratings=SENTENCES, scale="text", unit="words"))


def test_short_answers_that_look_like_labels_can_be_free_text(person, api):
    rows = pairs(["colour", "color", "shape"], GRADED)
    person.upload(two_raters(rows))
    person.tick("Free text")
    person.gets(figure(api, "krippendorff", ratings=rows, scale="text"))


def test_a_text_area_is_one_of_the_questions(person, api, tmp_path):
    person.upload(export(tmp_path / "export.json", clear=CHOICES, said=typed(SENTENCES)).read_text(), "export.json")
    person.choose("Question", "said")
    expected = figure(api, "krippendorff", ratings=SENTENCES, scale="text")
    person.gets(expected)
    person.press("Compare all 2 questions")
    expect(person.report).to_contain_text(expected)
