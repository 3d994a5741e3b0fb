"""Spans, stretches of time, boxes and polygons in tools' exports."""

import pytest
from pytest import approx

from tests.reading.tools import made_up
from tests.reading.tools.made_up import (
    FORMS,
    SPAN_F1,
    STORY,
    annotation,
    as_lines,
    choices_tag,
    chose,
    config_of,
    drawn,
    f1,
    label_studio_boxes,
    label_studio_spans,
    prodigy_line,
    refused,
    result,
    said,
    send,
    spans,
    task,
)

every_form = pytest.mark.parametrize("write", FORMS.values(), ids=FORMS)
NAMES_TAG = (
    '<Labels name="names" toName="text"><Label value="warm"/><Label value="flat"/><Label value="cold"/></Labels>'
)


def quotes(answer):
    """Those of the regions that did not match."""

    def found(value):
        if type(value) is dict and "label" in value and "start" in value:
            yield value.get("text") or value.get("quote")
        for inner in value.values() if type(value) is dict else value if type(value) is list else ():
            yield from found(inner)

    return set(found(answer["disputed"]))


def check_story(answer, n_subjects=2):
    assert (f1(answer), answer["n_subjects"], answer["n_regions"]) == (SPAN_F1, n_subjects, 6)
    assert "Port Ellis" in quotes(answer)


@every_form
@pytest.mark.parametrize("config", [None, config_of(NAMES_TAG)], ids=["bare", "config"])
@pytest.mark.parametrize("utf16", [False, True])
@pytest.mark.parametrize("text", [STORY, "  \n" + STORY, STORY + " And so on." * 30], ids=["plain", "indented", "long"])
def test_label_studios_offsets_lead_to_their_quotes(api, write, config, utf16, text):
    answer = send(api, "regions", write(label_studio_spans(text, utf16)), config)
    check_story(answer)
    assert bool(said(answer, "offsets_converted")) == utf16


def test_two_ways_of_counting_in_one_export(api):
    tasks = label_studio_spans()
    tasks[0]["annotations"][1] = label_studio_spans(utf16=True)[0]["annotations"][1]
    check_story(send(api, "regions", tasks))


def test_spans_of_a_text_that_is_elsewhere(api):
    tasks = label_studio_spans()
    tasks[0]["data"]["text"] = "https://example.com/1.txt"
    assert f1(send(api, "regions", tasks)) == SPAN_F1


def moved(tasks, change):
    for found in (found for given in tasks[0]["annotations"] for found in given["result"]):
        found["value"] |= change(found["value"]["start"], found["value"]["end"])
    return tasks


@every_form
def test_spans_of_html(api, write):
    def in_html(start, end):
        return {
            "start": "/p[1]",
            "end": "/p[1]",
            "startOffset": 0,
            "endOffset": 0,
            "globalOffsets": {"start": start, "end": end},
        }

    tasks = moved(label_studio_spans(), in_html)
    tasks[0]["data"]["text"] = f"<p>{STORY.replace('left', '<b>left</b>')}</p>"
    check_story(send(api, "regions", write(tasks)))


@every_form
def test_spans_of_paragraphs(api, write):
    tasks = moved(
        label_studio_spans(), lambda start, end: {"start": "1", "end": "1", "startOffset": start, "endOffset": end}
    )
    tasks[0]["data"]["text"] = [{"author": "A", "text": "Any news?"}, {"author": "B", "text": STORY}]
    check_story(send(api, "regions", write(tasks)))


@every_form
def test_whole_seconds_of_audio_are_time(api, write):
    def heard(rater, end):
        return annotation(
            rater, result("sound", "labels", {"start": 1, "end": end, "channel": 0, "labels": ["Speech"]})
        )

    answer = send(api, "regions", write([task(1, heard(1, 5), heard(2, 4), audio="a.wav")]))
    assert (answer["kind"], answer["mean_iou"]) == ("time", 0.75)


@every_form
def test_a_box_turns_in_pixels(api, write):
    assert send(api, "regions", write(label_studio_boxes()))["mean_iou"] == approx(1)


@every_form
def test_a_polygon_is_not_its_bounding_box(api, write):
    tasks = label_studio_boxes()
    for one in tasks:
        triangle = {"points": [[20, 20], [40, 20], [40, 30]], "polygonlabels": ["cold"]}
        one["annotations"][1] = annotation(2, drawn(triangle, "polygonlabels"))
    assert send(api, "regions", write(tasks), overlap=0.4)["mean_iou"] == approx(0.5)


def test_a_box_without_the_images_size_takes_it_from_another(api):
    tasks = label_studio_boxes()
    for one in tasks:
        del one["annotations"][0]["result"][0]["original_width"]
    assert send(api, "regions", tasks)["mean_iou"] == approx(1)


def test_boxes_on_different_images_of_a_task_do_not_match(api):
    tasks = label_studio_boxes()
    for one in tasks:
        for item, given in enumerate(one["annotations"]):
            given["result"][0]["item_index"] = item
    answer = send(api, "regions", tasks)
    assert (answer["found"]["f1"], answer["n_subjects"]) == (0, 4)


def test_a_rectangle_with_a_separate_labels_control_is_one_question(api):
    box = {"x": 20, "y": 20, "width": 20, "height": 10}
    results = [result("box", "rectangle", box), result("kind", "labels", box | {"labels": ["cold"]})]
    answer = send(api, "regions", [task(1, annotation(1, *results), annotation(2, *results))])
    assert (answer["question"], answer["n_regions"]) == ("kind", 2)


def test_bitmasks_relations_and_tracks_are_named_as_skipped(api):
    others = [
        result("mask", "bitmasklabels", {"imageDataURL": "data:", "bitmasklabels": ["a"]}),
        result("track", "videorectangle", {"sequence": [{"frame": 1}], "labels": ["a"]}),
        {"type": "relation", "from_id": "a", "to_id": "b"},
    ]
    skipped = said(send(api, "regions", label_studio_spans(beside=lambda _: others)), "questions_skipped")
    assert all(kind in skipped for kind in ("masks", "video tracks", "relations"))


@every_form
def test_a_project_of_choices_and_regions(api, write):
    content = write(label_studio_spans(beside=lambda rater: [chose("cold" if rater == 1 else "warm")]))
    config = config_of(NAMES_TAG, choices_tag())
    found = send(api, "inspect", content, config)["questions"]
    assert {question["name"]: question["holds"] for question in found} == {"tone": "labels", "names": "regions"}
    bodies = {one["id"]: one["body"] for one in send(api, "batch", content, config)["results"]}
    assert (bodies["tone"]["primary"]["p_o"], f1(bodies["names"])) == (0, SPAN_F1)
    assert f1(send(api, "report", content, config, question="names")) == SPAN_F1
    assert "regions" in refused(api, "cohen", content, config, question="names")["message"]


def test_regions_take_where_and_groups(api):
    tasks = label_studio_spans()
    check_story(send(api, "regions", tasks, where={"title": "On leaving"}), n_subjects=1)
    check_story(send(api, "regions", tasks, unanswered="not-rated"), n_subjects=1)
    groups = send(api, "regions", tasks, columns={"group": "title", "cluster": "id"})["groups"]
    assert f1(next(group for group in groups if group["group"] == "On leaving")) == SPAN_F1
    assert refused(api, "regions", tasks, columns={"round": "title"})["pointer"] == "/columns/round"


def test_argillas_spans(api):
    check_story(send(api, "regions", made_up.argilla_spans()))


def test_prodigys_spans(api):
    ignored = prodigy_line(1, 3, text=STORY, _view_id="ner_manual", answer="ignore")
    check_story(send(api, "regions", as_lines([*made_up.prodigy_spans(), ignored])))


@pytest.mark.parametrize("utf16", [False, True])
def test_doccanos_spans(api, utf16):
    files = {f"r{rater}.jsonl": as_lines(made_up.doccano_spans(rater, utf16)) for rater in (1, 2)}
    answer = send(api, "regions", files)
    check_story(answer, n_subjects=1)
    assert "`unanswered`" in said(answer, "export_incomplete")
    check_story(send(api, "regions", files, unanswered="empty"))


def test_doccanos_entities_and_relations(api):
    def example(rater):
        entities = [
            {"label": x, "start_offset": start, "end_offset": end} for x, start, end, _ in spans(rater, utf16=True)
        ]
        return {"id": 1, "text": STORY, "entities": entities, "relations": [{"from_id": 1, "to_id": 2}], "Comments": []}

    answer = send(api, "regions", {f"r{rater}.jsonl": as_lines([example(rater)]) for rater in (1, 2)})
    check_story(answer, n_subjects=1)
    assert "relations" in said(answer, "questions_skipped")


def test_bounds_with_fractions_are_times_and_are_not_rounded(api):
    def example(end):
        return {"id": 1, "text": "a.wav", "entities": [{"label": "speech", "start_offset": 0, "end_offset": end}]}

    answer = send(api, "regions", {f"r{end}.jsonl": as_lines([example(end)]) for end in (2, 2.5)})
    assert answer["mean_iou"] == approx(2 / 2.5)


def test_doccanos_boxes_and_polygons(api):
    shapes = {
        "bbox": lambda w: {"x": 2, "y": 0, "width": w, "height": 4},
        "segmentation": lambda w: {"points": [0, 0, w, 0, 0, 4]},
    }
    for key, shape in shapes.items():
        files = {
            f"r{width}.jsonl": as_lines(
                [{"id": 1, "filename": "a.jpg", key: [shape(width) | {"label": "a"}], "Comments": []}]
            )
            for width in (3, 4)
        }
        assert send(api, "regions", files)["mean_iou"] == approx(0.75)


def test_prodigys_boxes_and_audio(api):
    def box(width):
        points = [[0, 0], [0, 4], [width, 4], [width, 0]]
        return {"_view_id": "image_manual", "spans": [{"label": "a", "type": "rect", "points": points}]}

    def sound(end):
        return {"_view_id": "audio_manual", "audio": "a.wav", "audio_spans": [{"label": "a", "start": 0, "end": end}]}

    for marked, kind in ((box, "image"), (sound, "time")):
        answer = send(api, "regions", as_lines(prodigy_line(1, size, **marked(size)) for size in (3, 4)))
        assert (answer["kind"], answer["mean_iou"]) == (kind, 0.75)


def test_inspect_lists_regions_beside_grouped_choices(api):
    tasks = label_studio_spans(beside=lambda _: [chose("cold")])
    assert len(send(api, "inspect", tasks, columns={"group": "title"})["questions"]) == 2


def test_choices_on_boxes_that_raters_drew_are_the_labels_of_regions(api):
    def boxed(x):
        return annotation(1, drawn({"x": x, "y": 0, "width": 10, "height": 10, "choices": ["cold"]}, "choices"))

    files = {f"r{x}.json": [task(1, boxed(x) | {"created_at": f"2026-03-0{x}"}, image="a.jpg")] for x in (1, 2)}
    assert send(api, "report", files)["mean_iou"] == approx(9 / 11)


@every_form
def test_a_box_that_was_left_with_no_label_is_still_found(api, write):
    def boxes(*labels):
        shapes = [{"x": 30 * i, "y": 20, "width": 20, "height": 10} for i in range(2)]
        named = [drawn(shape | {"labels": [label]}, "labels") for shape, label in zip(shapes, labels, strict=False)]
        return [drawn(shape, "rectangle") | {"from_name": "box"} for shape in shapes] + named

    answer = send(api, "regions", write([task(1, annotation(1, *boxes("a", "b")), annotation(2, *boxes("a")))]))
    assert (answer["found"]["f1"], answer["labelled"]["f1"]) == (1, 0.5)
    assert "no label to 1 region" in said(answer, "export_incomplete")


def test_a_rectangle_that_no_labels_repeat_is_a_question_of_its_own(api):
    box = {"x": 20, "y": 20, "width": 20, "height": 10}
    results = [result("crop", "rectangle", box | {"x": 0}), drawn(box | {"rectanglelabels": ["cold"]})]
    questions = send(api, "inspect", [task(1, annotation(1, *results), annotation(2, *results))])["questions"]
    assert [question["name"] for question in questions] == ["crop", "things"]


def test_spans_beside_boxes_under_one_control_are_counted_as_left_out(api):
    tasks = label_studio_boxes()
    tasks[0]["annotations"][0]["result"].append(result("things", "labels", {"start": 0, "end": 2, "labels": ["cold"]}))
    assert "1 result of a kind" in said(send(api, "regions", tasks), "answers_left_out")


def test_offsets_that_lead_to_other_words_are_compared_as_they_are(api):
    tasks = [*label_studio_spans(), label_studio_spans()[0] | {"id": 3, "data": {"text": "Another text" * 9}}]
    answer = send(api, "regions", tasks)
    assert (f1(answer), "In 1 text" in said(answer, "export_incomplete")) == (SPAN_F1, True)


@pytest.mark.parametrize("view", ["ner_manual", "blocks", None])
def test_prodigys_spans_are_of_the_text_whatever_else_a_task_holds(api, view):
    lines = [line | {"_view_id": view, "video": "a.mp4", "audio": "a.wav"} for line in made_up.prodigy_spans()]
    check_story(send(api, "regions", as_lines(lines)))


@pytest.mark.parametrize(
    "region",
    [
        lambda w: {"left": 2, "top": 0, "width": w, "height": 4},
        lambda w: {"vertices": [{"x": 0, "y": 0}, {"x": w, "y": 0}, {"x": 0, "y": 4}]},
        lambda w: {"startOffset": 1, "endOffset": 1 + w},
    ],
    ids=["boxes", "polygons", "entities"],
)
@pytest.mark.parametrize("in_one_cell", [False, True])
def test_mturks_lists_of_regions(api, region, in_one_cell):
    def row(width):
        marked, size = [region(width) | {"label": "a"}], {"width": 64, "height": 48}
        form = {"Answer.taskAnswers": [{"result": {"regions": marked, "inputImageProperties": size}}]}
        columns = {"Answer.result.regions": marked} | {f"Answer.result.inputImageProperties.{k}": size[k] for k in size}
        return {"HITId": "H1", "WorkerId": f"W{width}"} | (form if in_one_cell else columns)

    assert send(api, "report", made_up.as_csv([row(3), row(4)]))["mean_iou"] == approx(0.75)


@pytest.mark.parametrize(
    ("second", "words"),
    [([{"start": 0, "end": 2}, {"label": "a"}], "no bounds"), ([{"x": 0, "y": 0, "width": 1, "height": 1}], "mixes")],
)
def test_a_list_with_a_region_of_no_or_another_kind_is_refused(api, second, words):
    cells = [[{"start": 0, "end": 2}], second]
    rows = [{"HITId": "H1", "WorkerId": f"W{i}", "Answer.marks": cell} for i, cell in enumerate(cells)]
    assert words in refused(api, "regions", made_up.as_csv(rows))["message"]
