"""Made-up answers, written as Label Studio, Argilla and doccano export them."""

import json

import krippendorff
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from benchmarks.studies import as_csv
from tests.conftest import codes, on_schema
from tests.test_properties import ANY_JSON
from tests.test_sheets import zipped

TONES = ["cold", "flat", "warm"]
CODES = [[0, 0, 0], [1, 1, 2], [2, 2, 2], [0, 1, None], [2, 2, 1], [1, 1, 1]]
ALPHA = krippendorff.alpha(
    [[float("nan") if x is None else x for x in column] for column in zip(*CODES, strict=True)],
    level_of_measurement="nominal",
)
ANSWERS = [(task, rater, x) for task, row in enumerate(CODES, 1) for rater, x in enumerate(row, 1) if x is not None]
CONFIG = """<View><Text name="text" value="$text"/>
<Choices name="tone" toName="text"><Choice value="cold"/><Choice value="flat"/><Choice value="warm"/></Choices>
<Rating name="stars" toName="text" maxRating="4"/><TextArea name="why" toName="text"/></View>"""
EARLY, LATE = "2026-03-01T09:00:00Z", "2026-03-02T09:00:00Z"


def annotation(rater, x, time=LATE, **more):
    values = {"tone": ("choices", [TONES[x]]), "stars": ("rating", x + 1), "why": ("textarea", ["No reason"])}
    result = [
        {"from_name": name, "type": kind, "value": {"text" if kind == "textarea" else kind: value}}
        for name, (kind, value) in values.items()
    ]
    return {"completed_by": rater, "result": result, "updated_at": time, **more}


def tasks():
    found = [
        {"id": t, "annotations": [annotation(r, x) for task, r, x in ANSWERS if task == t], "predictions": []}
        for t in range(1, 8)
    ]
    found[0]["annotations"].append(annotation({"id": 1, "email": "a@example.com"}, 2, EARLY))
    found[3]["annotations"].append(annotation(3, 2, was_cancelled=True))
    for task, row in zip(found, CODES, strict=False):
        task["predictions"].append(annotation(None, row[0], model_version="m1"))
    return found


def flat_rows():
    rows = [(task, rater, x, LATE) for task, rater, x in ANSWERS] + [(1, 1, 2, EARLY)]
    return [
        {
            "id": task,
            "annotator": rater,
            "annotation_id": i,
            "updated_at": time,
            "text": f"Review number {task}",
            "tone": TONES[x],
            "stars": [{"rating": x + 1}],
        }
        for i, (task, rater, x, time) in enumerate(rows)
    ]


def flat_csv():
    rows = flat_rows()
    return as_csv(
        rows[0],
        [
            *([json.dumps(v) if type(v) is list else v for v in row.values()] for row in rows),
            [7, "", "", "", "Unseen", "", ""],
        ],
    )


def argilla_flat():
    records = []
    for task in range(1, 7):
        given = [(f"u{r}", TONES[x], "submitted") for t, r, x in ANSWERS if t == task] + [
            ("u3", "warm", "discarded")
        ] * (task == 4)
        keys = ("tone.responses.users", "tone.responses", "tone.responses.status")
        records.append(
            {"id": task, "tone.suggestion": "cold", **dict(zip(keys, map(list, zip(*given, strict=True)), strict=True))}
        )
    return records


def argilla_nested():
    def responses(task):
        return {
            "tone": [{"user_id": f"u{r}", "value": TONES[x]} for t, r, x in ANSWERS if t == task],
            "names": [{"user_id": "u1", "value": [{"start": 0}]}],
        }

    return [{"id": task, "responses": responses(task), "suggestions": {}} for task in range(1, 7)]


def doccano():
    def lines(labels):
        return "".join(
            json.dumps({"id": i, "text": "t", "label": [] if x is None else [TONES[x]]}) + "\n"
            for i, x in enumerate(labels)
        )

    return {f"user{j}.jsonl": lines(column) for j, column in enumerate([*zip(*CODES, strict=True), [None] * 6])}


EXPORTS = {
    "Label Studio JSON": (json.dumps(tasks()), "answers_left_out"),
    "Label Studio JSON_MIN": (json.dumps(flat_rows()), "answers_left_out"),
    "Label Studio CSV": (flat_csv(), "answers_left_out"),
    "Argilla flat": (json.dumps(argilla_flat()), "answers_left_out"),
    "Argilla nested": (json.dumps(argilla_nested()), "export_incomplete"),
    "doccano files": (doccano(), "answers_left_out"),
    "doccano zip": (zipped(doccano()), "export_incomplete"),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_latest_answers_count_and_skips_and_predictions_do_not(api, name):
    content, warning = EXPORTS[name]
    answer = api.upload("krippendorff", content, levels=TONES, question="tone")
    assert (answer["kappa"], answer["n_raters"], answer["n_ratings"]) == (approx(ALPHA), 3, 17)
    assert warning in codes(answer)


@pytest.mark.parametrize("name", list(EXPORTS)[:3])
def test_a_config_gives_every_question_its_levels_and_scale(api, name):
    answer = api.send_file("batch", EXPORTS[name][0], config=CONFIG).json
    found = {
        result["id"]: (result["body"]["primary"]["levels"], result["body"]["primary"]["scale"])
        for result in answer["results"]
    }
    assert found == {"tone": (TONES, "nominal"), "stars": ([1, 2, 3, 4], "ordinal")}
    assert '"why" (free text)' in answer["warnings"][-1]["message"]


@pytest.mark.parametrize("name", list(EXPORTS)[:3])
def test_star_ratings_keep_their_values(api, name):
    assert api.upload("krippendorff", EXPORTS[name][0], levels=[1, 2, 3], question="stars")["kappa"] == approx(ALPHA)


def test_several_choices_are_a_set(api):
    sets = [["cold"], ["cold", "flat"], ["flat", "warm"]]
    rows = [row | {"tone": {"choices": sets[TONES.index(row["tone"])]}} for row in flat_rows()]
    expected = api.krippendorff(
        levels=TONES, multi_label=True, ratings=[[None if x is None else sets[x] for x in row] for row in CODES]
    )
    assert api.upload("krippendorff", json.dumps(rows), levels=TONES, question="tone")["kappa"] == expected["kappa"]


def test_without_a_config_levels_are_not_guessed(api):
    content = EXPORTS["Label Studio CSV"][0]
    assert api.upload_error("report", content, question="tone")["pointer"] == "/levels"
    found = api.upload("inspect", content)
    assert ([question["name"] for question in found["questions"]], found["raters"], found["n_subjects"]) == (
        ["tone", "stars"],
        [1, 2, 3],
        7,
    )


def test_a_prediction_is_a_rater_when_named(api):
    raters = api.upload("raters", json.dumps(tasks()), levels=TONES, question="tone", gold="m1")["raters"]
    assert [(rater["rater"], rater["accuracy"]) for rater in raters] == [(1, 1), (2, approx(5 / 6)), (3, approx(3 / 5))]


def test_a_question_of_another_kind_is_named(api):
    assert "spans" in api.upload_error("cohen", json.dumps(argilla_nested()), levels=TONES, question="names")["message"]


def places(value):
    """Every container in a document, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@given(
    st.sampled_from([tasks, flat_rows, argilla_flat, argilla_nested]), st.data(), st.sampled_from(["inspect", "batch"])
)
def test_any_value_in_an_export_gets_an_answer_or_a_refusal(api, build, data, endpoint):
    export = build()[:2]
    container, key = data.draw(st.sampled_from(list(places(export))))
    container[key] = data.draw(ANY_JSON)
    on_schema(api.send_file(endpoint, json.dumps(export), {"levels": TONES, "bootstrap": False}), endpoint)


def test_an_argilla_suggestion_is_a_rater_when_named(api):
    options = {"levels": TONES, "question": "tone", "gold": "suggestion"}
    raters = api.upload("raters", json.dumps(argilla_flat()), **options)["raters"]
    shares = [[x == TONES.index("cold") for _, r, x in ANSWERS if r == rater] for rater in (1, 2, 3)]
    assert [rater["accuracy"] for rater in raters] == approx([sum(share) / len(share) for share in shares])


@pytest.mark.parametrize("response", ["warm", {"value": "warm"}, {"user_id": "u1", "status": 3}])
def test_a_malformed_argilla_response_is_placed(api, response):
    records = argilla_nested()
    records[3]["responses"]["tone"].append(response)
    assert "Item 4 " in api.upload_error("fleiss", json.dumps(records), levels=TONES)["message"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n \n"])
def test_json_lines_may_end_in_any_way(api, end):
    lines = end.join(json.dumps({"subject": t, "rater": r, "label": TONES[x]}) for t, r, x in ANSWERS)
    assert api.upload("krippendorff", lines, levels=TONES)["kappa"] == approx(ALPHA)
