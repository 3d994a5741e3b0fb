"""The API reference at /docs: each example and each upload form, sent as it is given."""

import io
import json

import pytest

from tests.conftest import SPEC
from tests.service.browser.person import AGREED, sheet

_ROWS = [["yes" if label == "positive" else "no" for label in pair] for pair in AGREED]
_WIDE = sheet(["item", "ann", "bo"], [(i, *row) for i, row in enumerate(_ROWS)])
# Sheets with the columns that each form asks for.
_SHEETS = {
    "icc": sheet(["item", "ann", "bo"], [(f"s{i}", 1.5 * i, 1.5 * i + i % 3) for i in range(30)]),
    "judges": sheet(["item", "ann", "bo", "model"], [(i, a, b, a) for i, (a, b) in enumerate(_ROWS)]),
    "preferences": sheet(
        ["question", "judge", "model_a", "model_b", "winner"],
        [(i, rater, "old", "new", "AB"[x == "no"]) for i, row in enumerate(_ROWS) for rater, x in enumerate(row)],
    ),
    "retest": sheet(
        ["item", "rater", "round", "label"],
        [(i, rater, turn + 1, row[turn]) for i, row in enumerate(_ROWS) for rater in ("ann", "bo") for turn in (0, 1)],
    ),
    "regions": sheet(
        ["document", "rater", "label", "start", "end"],
        [(f"d{i}", rater, ["PER", "LOC"][i % 2], i, i + 4) for i in range(12) for rater in ("ann", "bo")],
    ),
}


_BODIES = {
    path.removeprefix("/v1/"): operations["post"]["requestBody"]["content"]
    for path, operations in SPEC["paths"].items()
    if "post" in operations
}
_FORM = "multipart/form-data"


def file_parts(name):
    return ("a", "b") if name == "compare" else ("file",)


@pytest.mark.parametrize("name", _BODIES)
def test_every_example_and_every_forms_options_are_answered(api, name):
    bodies = _BODIES[name]
    if example := bodies.get("application/json"):
        api.answer(name, example["example"])
    if _FORM in bodies:
        fields = SPEC["components"]["schemas"][bodies[_FORM]["schema"]["$ref"].rpartition("/")[2]]["properties"]
        form = {"options": fields["options"]["examples"][0]}
        form |= {part: (io.BytesIO(_SHEETS.get(name, _WIDE).encode()), "ratings.csv") for part in file_parts(name)}
        response = api.client.post(f"/v1/{name}", data=form)
        assert response.status_code == 200, response.text


def test_the_reference_sends_its_examples_and_forms_as_they_are_given(page, live):
    def execute(block):
        with page.expect_response("**/v1/*") as answered:
            block.locator("button.execute").click()
        assert answered.value.status == 200, answered.value.text()

    page.goto(f"{live.url}/docs")
    for name in ("cohen", "compare"):
        block = page.locator(".opblock", has=page.locator(f'[data-path="/v1/{name}"]'))
        block.locator(".opblock-summary-control").click()
        execute(block)
        block.get_by_label("Request content type").select_option(_FORM)
        for part in file_parts(name):
            picker = block.locator(f'[data-property-name="{part}"] input[type="file"]')
            picker.set_input_files({"name": "ratings.csv", "mimeType": "text/csv", "buffer": _WIDE.encode()})
        execute(block)
        block.get_by_label("Request content type").select_option("application/json")
        execute(block)
        assert json.loads(block.locator("textarea").input_value()) == _BODIES[name]["application/json"]["example"]
