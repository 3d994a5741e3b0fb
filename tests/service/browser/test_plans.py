"""Planning an ICC and a panel, and the table for a paper."""

from playwright.sync_api import expect

from kappa_service.dispatch.catalogue import written
from tests.render.test_paper import GRADES, YES_NO, batch_of
from tests.test_library import FRAME


def test_subjects_and_then_raters_for_an_icc(person, page, api):
    page.get_by_text("Plan a study").click()
    person.choose("The ratings will be", "Scores, such as measurements")
    person.type("The ICC that you expect", "0.5")
    person.type("ICC, plus or minus", "0.1")
    person.press("How many subjects?")
    expect(person.figure).to_have_text(str(api.sample_size(icc=0.5, half_width=0.1)["n_subjects"]))

    person.choose("The aim", "A vote or mean this reliable")
    person.type("The reliability wanted", "0.8")
    person.press("How many raters?")
    expect(person.figure).to_have_text("4")


def test_a_file_is_a_pilot(person, page, api):
    person.upload(FRAME.rename_axis("item").to_csv())
    person.press("Plan a larger study")

    plan = api.sample_size(kappa=3 / 8, prevalence=[0.725, 0.275], half_width=0.05)
    expect(person.figure).to_have_text(f"{plan['n_subjects']:,}")


def test_a_click_selects_the_table_for_a_paper(page):
    page.set_content(written(batch_of({"smoker": YES_NO, "stage": GRADES}), "text/html").decode())

    page.locator("#paper td").first.click()

    selected = page.evaluate("getSelection().toString()")
    assert "smoker\tCohen's kappa\tnone\t100\t2\t75%" in selected
    assert "All figures were computed" in selected
