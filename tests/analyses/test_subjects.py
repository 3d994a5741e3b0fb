"""Each subject's agreement. The expected values are exact arithmetic on the pairs of ratings."""

import csv
import json
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import kappa_service
from tests.conftest import codes
from tests.reading.region_files.test_masks_and_points import brush

GRADES = ["poor", "fair", "good", "fine"]
TEXT = "Mira flew Harrow to Tarn."
CONFIG = """<View><Text name="item" value="$item"/>
  <Choices name="tone" toName="item"><Choice value="kind"/><Choice value="rude"/></Choices>
  <Rating name="stars" toName="item"/><Number name="age" toName="item"/><TextArea name="title" toName="item"/>
  <Labels name="names" toName="item"><Label value="NAME"/></Labels></View>"""


def agreements(answer):
    return [subject["agreement"] for subject in answer["subjects"]]


def result(name, tag, **value):
    return {"from_name": name, "to_name": "item", "type": tag, "value": value}


def tone(choice):
    return result("tone", "choices", choices=[choice])


def name(start, end):
    return result("names", "labels", start=start, end=end, labels=["NAME"])


def task(number, *results, text=TEXT):
    """A task as Label Studio's API gives it, with an annotation for each list of results."""
    annotations = [
        {"id": 10 * number + user, "task": number, "completed_by": user, "was_cancelled": False, "result": own}
        for user, own in enumerate(results, 1)
    ]
    return {"id": number, "data": {"item": text}, "annotations": annotations, "predictions": [], "drafts": []}


def upload(api, document, config=None, **options):
    response = api.send_file(
        "subjects", {"task.json": json.dumps(document)}, options, **({"config": config} if config else {})
    )
    assert response.status_code == 200, response.text
    return response.json


@pytest.mark.parametrize(
    ("options", "row", "expected"),
    [
        ({}, ["poor", "poor", "fine"], 1 / 3),
        ({}, ["Yes", "yes ", "NA"], 1),
        ({"merge": {"bad": ["poor", "awful"]}}, ["poor", "awful"], 1),
        ({"levels": GRADES, "scale": "ordinal"}, ["poor", "fair", "fine"], (2 / 3 + 0 + 1 / 3) / 3),
        ({"levels": GRADES, "weights": "quadratic"}, ["poor", "fair"], 8 / 9),
        ({"levels": GRADES, "scale": "ordinal", "tolerance": 1}, ["poor", "fair", "fine"], 1 / 3),
        ({"levels": [1, 2, 3, "?", "!"], "off_scale": ["?", "!"], "tolerance": 1}, [1, 2, "?", "?", "!"], 2 / 10),
        ({"levels": [0, 1, 10], "scale": "interval"}, [0, 1], 0.9),
        ({"tolerance": 0.3}, [0.1, 0.4, 0.71], 1 / 3),
        ({"tolerance": 1}, [1.7e12, 1.7e12 + 1, 1.7e12 + 2.5], 1 / 3),
        ({"scale": "nominal"}, [1.1, 1.2, 1.1], 1 / 3),
        ({"multi_label": True}, [["a", "b"], ["a"]], 1 / 2 * 2 / 3),
        ({"multi_label": True}, [[], []], 1),
        ({"parents": {"cat": "animal", "dog": "animal"}}, ["cat", "dog"], 1 / 2),
        ({"levels": [0, 1, 2], "distances": [[0, 1, 4], [1, 0, 3], [4, 3, 0]]}, [0, 1], 3 / 4),
        ({"scale": "text"}, ["kitten", "sitting"], 1 - 3 / 7),
        ({"scale": "text", "unit": "words"}, ["the cat sat", "the dog sat"], 2 / 3),
    ],
)
def test_a_figure_is_the_mean_weight_over_pairs_and_is_null_for_fewer_than_two_ratings(api, options, row, expected):
    for ratings, figures in (
        ([row], [approx(expected)]),
        ([row[:1]], [None]),
        ([[None], row], [None, approx(expected)]),
    ):
        assert agreements(api.subjects(ratings=ratings, **options)) == figures
    assert agreements(api.subjects(ratings=[[None, None]], **options)) == [None]


@settings(max_examples=50)
@given(st.lists(st.lists(st.integers(0, 30), max_size=7), min_size=1, max_size=12), st.integers(0, 10))
def test_a_tolerance_gives_the_share_of_pairs_within_it(rows, tenths):
    answer = kappa_service.subjects(ratings=[[x / 10 for x in row] + [None] for row in rows], tolerance=tenths / 10)

    for row, subject in zip(rows, answer.subjects, strict=True):
        near = [abs(a - b) <= tenths for a, b in combinations(row, 2)]
        assert subject.agreement == (approx(float(Fraction(sum(near), len(near)))) if near else None)
        assert subject.n_raters == len(row)


def test_a_study_that_would_get_warnings_gets_none(api):
    answer = api.subjects(levels=GRADES, ratings=[["poor", "poor"], ["poor", None]], subjects=["b", "a"], groups=[1, 2])

    assert answer["warnings"] == []
    assert answer["subjects"] == [
        {"subject": "b", "n_raters": 2, "agreement": 1, "by_question": {"rating": 1}, "group": 1},
        {"subject": "a", "n_raters": 1, "agreement": None, "by_question": {"rating": None}, "group": 2},
    ]


def test_counts_and_rounds(api):
    readings = {("ann", 1): "a", ("bo", 1): "a", ("ann", 2): "a", ("bo", 2): "b"}
    records = [{"subject": 1, "rater": rater, "round": nth, "label": x} for (rater, nth), x in readings.items()]

    (counted,) = api.subjects(levels=["a", "b"], counts=[[3, 2]])["subjects"]
    (reread,) = api.subjects(records=records)["subjects"]

    assert (counted["agreement"], counted["n_raters"]) == (0.4, 5)
    assert (reread["agreement"], reread["n_raters"]) == (0.5, 2)


def test_questions_of_every_kind_in_one_request(api):
    span, other = {"start": 0, "end": 4}, {"start": 10, "end": 16}
    marked = {(7, "ann"): [span, other], (7, "bo"): [span], (8, "ann"): [], (8, "bo"): [], (9, "ann"): [span]}
    votes = [("ann", "x", "y", "first"), ("bo", "y", "x", "second"), ("cy", "x", "y", "tie")]
    questions = {
        "tone": {"ratings": {"ann": ["kind"], "bo": ["rude"]}, "subjects": ["7"]},
        "names": {"records": [{"subject": s, "rater": r, "regions": own} for (s, r), own in marked.items()]},
        "best": {
            "records": [dict(zip(("rater", "first", "second", "choice"), v, strict=True), subject=7) for v in votes]
        },
    }

    first, blank, lone = api.subjects(questions=questions)["subjects"]

    assert first["by_question"] == approx({"tone": 0, "names": 2 / 3, "best": 2 / 3})
    assert (first["agreement"], first["n_raters"]) == (approx(4 / 9), 3)
    assert (blank["agreement"], blank["by_question"]["names"], lone["agreement"]) == (1, None, None)


def _mask(*counts):
    return {"mask": {"size": [4, 4], "counts": list(counts)}}


@pytest.mark.parametrize(
    ("options", "ann", "bo", "expected"),
    [
        ({}, [_mask(0, 8, 8)], [_mask(0, 6, 10), _mask(12, 4)], 2 / 3),
        ({"overlap": 0.8}, [_mask(0, 8, 8)], [_mask(0, 6, 10)], 0),
        ({"radius": 5}, [{"point": [0, 0]}, {"point": [50, 50]}], [{"point": [3, 4]}, {"point": [56, 50]}], 1 / 2),
        ({}, [{"box": [0, 0, 2, 2], "label": "cat"}], [{"box": [0, 0, 2, 2], "label": "dog"}], 0),
    ],
)
def test_masks_points_and_boxes(api, options, ann, bo, expected):
    records = [{"subject": 1, "rater": "ann", "regions": ann}, {"subject": 1, "rater": "bo", "regions": bo}]

    assert agreements(api.subjects(records=records, **options)) == [approx(expected)]
    assert agreements(api.subjects(records=records[:1], **options)) == [None]


@pytest.mark.parametrize(
    ("body", "pointer"),
    [
        ({}, ""),
        ({"ratings": [[1.5, 2]]}, "/tolerance"),
        ({"ratings": [[1, 2]], "scale": "interval"}, "/tolerance"),
        ({"ratings": [[1, 2]], "levels": [1, 2, 3], "tolerance": 1}, "/tolerance"),
        ({"ratings": [["a", 1]], "tolerance": 1}, "/ratings/0/0"),
        ({"ratings": [[1, 2]], "tolerance": -1}, "/tolerance"),
        ({"ratings": [["a", "b"]], "scale": "ordinal"}, "/levels"),
        ({"ratings": [["a", "b"]], "overlap": 1}, "/overlap"),
        ({"ratings": [["a", {}]]}, "/ratings/0/1"),
        ({"records": [{"subject": 1, "rater": 1, "regions": []}], "scale": "ordinal"}, "/scale"),
        ({"questions": {"tone": {"ratings": [["a", "c"]], "levels": ["a", "b"]}}}, "/questions/tone/ratings/0/1"),
        ({"questions": {"tone": False}}, "/questions/tone"),
    ],
)
def test_a_refusal_names_its_place(api, body, pointer):
    assert {error["pointer"] for error in api.errors("subjects", body)} == {pointer}


DISPUTED = task(
    1, [tone("kind"), name(0, 4), name(10, 16)], [tone("kind"), name(0, 4)], [tone("rude"), name(0, 4), name(20, 24)]
)


@pytest.mark.parametrize("document", [DISPUTED, [DISPUTED], {"tasks": [DISPUTED]}, DISPUTED["annotations"]])
def test_a_task_in_each_form_that_label_studio_gives(api, document):
    """Each of the three pairs matches one span, so F1 = 2 x 3 / (3 + 4 + 3)."""
    answer = upload(api, document)

    by_question = {"tone": approx(1 / 3), "names": 0.6}
    assert answer["subjects"] == [
        {"subject": 1, "n_raters": 3, "agreement": approx(7 / 15), "by_question": by_question}
    ]
    assert answer["warnings"] == []


def graded(stars, age, title):
    return [
        result("stars", "rating", rating=stars),
        result("age", "number", number=age),
        result("title", "textarea", text=[title]),
    ]


SKIPPED = task(5, [tone("kind")])
SKIPPED["annotations"][0]["was_cancelled"] = True
PROJECT = [
    task(9, [tone("rude"), name(0, 4)]),
    task(8),
    DISPUTED,
    task(2, [tone("kind")], [tone("kind")]),
    task(3, graded(4, 30, "kitten"), graded(5, 32, "sitting")),
    task(4, [], []),
    SKIPPED,
    task(6, [tone("kind")], []),
    task(7, [name(0, 4)], []),
]


@pytest.mark.parametrize(("config", "stars"), [(CONFIG, 3 / 4), (None, 0)])
def test_a_task_has_the_same_figure_alone_as_in_its_project(api, config, stars):
    expected = [None, None, approx(7 / 15), 1, approx((stars + 1 + 4 / 7) / 3), 1, None, None, 0]

    together = upload(api, PROJECT, config, tolerance=2)["subjects"]
    alone = [upload(api, each, config, tolerance=2)["subjects"][0] for each in PROJECT]

    for subjects in (together, alone):
        assert [subject["subject"] for subject in subjects] == [each["id"] for each in PROJECT]
        assert [subject["agreement"] for subject in subjects] == expected
        assert [subject["n_raters"] for subject in subjects] == [1, 0, 3, 2, 2, 2, 0, 2, 2]


def test_each_question_takes_its_own_options_or_is_left_out(api):
    own = {"age": {"tolerance": 1}, "stars": {"tolerance": 1}, "title": False, "absent": {"tolerance": 1}}

    answer = upload(api, PROJECT[4], questions=own)
    error = api.upload_error("subjects", {"task.json": json.dumps(PROJECT[4])})

    assert answer["subjects"][0]["by_question"] == {"stars": 1, "age": 0}
    assert codes(answer) == ["options_unused"]
    assert (error["pointer"], error["code"]) == ("/questions/age/tolerance", "required")


def test_answers_that_are_not_compared_never_pass_for_agreement(api):
    dates = task(1, *([result("when", "datetime", datetime=day)] for day in ("2026-01-01", "2026-02-02")))

    answer = upload(api, dates)

    assert (agreements(answer), codes(answer)) == ([None], ["questions_skipped"])
    assert agreements(upload(api, task(1, [tone("kind")], [tone("rude")]), questions={"tone": False})) == [None]
    assert agreements(upload(api, task(1, [name(0, 4)], []), unanswered="not-rated")) == [None]


def test_the_items_of_a_task_are_averaged_and_a_taxonomy_gives_part_credit(api):
    def answers(second, pet):
        items = [tone("kind") | {"item_index": 0}, tone(second) | {"item_index": 1}]
        return [*items, result("pet", "taxonomy", taxonomy=[["animal", pet]])]

    (subject,) = upload(api, task(1, answers("kind", "cat"), answers("rude", "dog")))["subjects"]

    assert (subject["subject"], subject["by_question"]) == (1, {"tone": 0.5, "pet": 0.5})


def test_a_task_with_a_brush_and_key_points_takes_an_overlap_and_a_radius(api):
    """The strokes share 10 of their 15 columns, and one of the two points lies 3 pixels from its match."""

    def drawn(n_columns, *points):
        pixels = np.zeros((20, 30), bool)
        pixels[5:, :n_columns] = True
        results = [result("area", "brushlabels", format="rle", rle=brush(pixels), brushlabels=["leaf"])]
        results += [result("tips", "keypointlabels", x=x, y=50, width=1, keypointlabels=["tip"]) for x in points]
        return [each | {"original_width": 30, "original_height": 20} for each in results]

    image = task(1, drawn(10, 10, 90), drawn(15, 20))

    for overlap, area in ((0.6, 1), (0.7, 0)):
        (subject,) = upload(api, image, overlap=overlap, radius=4)["subjects"]
        assert subject["by_question"] == {"area": area, "tips": approx(2 / 3)}
    asked = api.upload_error("subjects", {"task.json": json.dumps(image)})
    assert asked["pointer"] == "/questions/tips/radius"
    assert upload(api, image, **asked["choices"][0]["options"])["subjects"][0]["by_question"]["area"] == 1
    assert agreements(upload(api, task(1, drawn(10, 10)), radius=4)) == [None]
    assert agreements(upload(api, task(1, drawn(10), drawn(15)), radius=4)) == [1]


SHEET = "item,rater,tone,minutes\nb,ann,kind,1.5\nb,bo,kind,2.5\na,ann,rude,3.0\nc,ann,rude,4.25\nc,bo,kind,4.5\n"


def test_a_sheet_in_and_a_sheet_out(api):
    response = api.send_file("subjects", SHEET, {"tolerance": 0.5}, headers={"Accept": "text/csv"})

    header, *rows = csv.reader(response.text.splitlines())
    assert header == ["subject", "n_raters", "agreement", "by_question.tone", "by_question.minutes"]
    assert [[row[0], *(float(cell) if cell else None for cell in row[1:])] for row in rows] == [
        ["b", 2, 0.5, 1, 0],
        ["a", 1, None, None, None],
        ["c", 2, 0.5, 0, 1],
    ]


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("item,ann,bo,cy\nt1,yes,yes,yes\n", [1]),
        ("item,ann,bo\nt1,yes,\nt2,,\nt3,no,no\n", [None, None, 1]),
        ("item,rater,label\nt1,ann,yes\n", [None]),
        ("item,rater,label\nt1,ann,yes\nt1,bo,no\n", [0]),
        ("document,rater,label,start,end\nd1,ann,PER,0,4\nd1,bo,PER,0,4\nd2,bo,PER,0,4\n", [1, None]),
        ("question,judge,model_a,model_b,winner\nq,ann,x,y,model_a\nq,bo,y,x,model_b\n", [1]),
    ],
)
def test_the_smallest_sheets(api, sheet, expected):
    assert agreements(api.upload("subjects", sheet)) == expected


@pytest.mark.parametrize("word", ["n/a", "#REF!", "-"])
def test_a_word_for_not_rated_is_asked_about_where_no_levels_rule_it_out(api, word):
    sheet = f"item,ann,bo,cy\nt1,yes,yes,no\nt2,{word},{word},no\nt3,no,no,yes\nt4,no,no,no\nt5,yes,yes,yes\n"

    unrated, real = (choice["options"] for choice in api.upload_error("subjects", sheet)["choices"])

    assert agreements(api.upload("subjects", sheet, **unrated))[1] is None
    assert agreements(api.upload("subjects", sheet, **real))[1] == approx(1 / 3)


def test_a_rater_who_shares_no_label_in_a_few_rows_is_asked_about_and_not_dropped(api):
    sheet = "item,ann,bo,cy\nt1,yes,yes,no\n"

    likeliest = api.upload_error("subjects", sheet)["choices"][0]["options"]

    for options in (likeliest, {"levels": ["yes", "no"]}):
        assert agreements(api.upload("subjects", sheet, **options)) == [approx(1 / 3)]
