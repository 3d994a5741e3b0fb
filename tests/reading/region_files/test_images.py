import io
import json
import math

import pytest

import kappa_service
from tests.reading.region_files.uploads import chosen, read, warning, zipped

MASK = {"segmentation": {"counts": [3, 4], "size": [80, 100]}, "iscrowd": 1}


def coco(images, first_id=1, width=100):
    """`images` has each image's annotations, whose `category_id` is 0 for a cat and 1 for a dog."""
    return json.dumps(
        {
            "images": [
                {"id": i, "file_name": name, "width": width, "height": 80} for i, name in enumerate(images, first_id)
            ],
            "annotations": [
                {"image_id": i} | annotation | {"category_id": annotation.get("category_id", 0) + first_id}
                for i, annotations in enumerate(images.values(), first_id)
                for annotation in annotations
            ],
            "categories": [{"id": i, "name": name} for i, name in enumerate(["cat", "dog"], first_id)],
        }
    )


def two_cocos(one, other):
    return {"ann.json": coco({"a.jpg": one}), "bo.json": coco({"a.jpg": other}, first_id=7)}


def cvat(images):
    age = "<attributes><attribute><name>age</name></attribute></attributes>"
    meta = f"<meta><job><name>x</name><labels><label><name>cat &amp; kitten</name>{age}</label></labels></job></meta>"
    body = "".join(
        f'<image id="0" name="{name}" width="100" height="80">\n{shapes}\n</image>\n' for name, shapes in images.items()
    )
    return f'<?xml version="1.0" encoding="utf-8"?>\n<annotations><version>1.1</version>{meta}\n{body}</annotations>'


def box(left, top, right, bottom, more=""):
    return f'<box label="dog" xtl="{left}" ytl="{top}" xbr="{right}" ybr="{bottom}" {more}></box>'


def two_cvats(one, other):
    return {"ann.xml": cvat({"a.jpg": one}), "bo.xml": cvat({"a.jpg": other})}


def test_coco_images_and_categories_are_known_by_name(api):
    cat, dog = {"bbox": [10, 10, 20, 20]}, {"bbox": [50, 10, 20, 20], "category_id": 1}
    files = {
        "ann.json": coco({"a.jpg": [cat, dog], "b.jpg": [cat], "unseen.jpg": [cat]}),
        "bo.json": coco({"b.jpg": [], "a.jpg": [dog, {"bbox": [10, 10, 20, 15]}]}, first_id=0),
    }
    found = read(api, files)

    assert (found["labelled"]["f1"], found["mean_iou"]) == pytest.approx((4 / 5, (1 + 3 / 4) / 2))
    assert (found["levels"], found["n_subjects"]) == (["cat", "dog"], 2)


def test_a_coco_outline_outranks_its_box_unless_boxes_are_asked_for(api):
    parts = {"bbox": [0, 0, 30, 10], "segmentation": [[0, 0, 10, 0, 10, 10, 0, 10], [20, 0, 30, 0, 30, 10, 20, 10]]}
    files = two_cocos([parts], [{"bbox": [0, 0, 30, 10], "segmentation": []}])

    assert read(api, files)["mean_iou"] == pytest.approx(2 / 3)
    assert read(api, files, question="boxes")["mean_iou"] == 1


def test_cvats_coco_turns_a_box_about_its_centre(api):
    files = two_cocos([{"bbox": [10, 20, 40, 20], "attributes": {"rotation": 90.0}}], [{"bbox": [20, 10, 20, 40]}])

    assert read(api, files)["mean_iou"] == pytest.approx(1)


def test_keypoints_beside_boxes_are_named_as_skipped(api):
    cat = {"bbox": [0, 0, 9, 9]}
    found = read(api, two_cocos([cat], [cat | {"keypoints": [1, 1, 2]}]))

    assert found["labelled"]["f1"] == 1
    assert "Skipped the points" in warning(found, "questions_skipped")


def test_the_boxes_of_masks_can_be_compared(api):
    files = two_cocos([{"bbox": [0, 0, 8, 8]} | MASK], [{"bbox": [0, 0, 8, 6]} | MASK])

    assert read(api, files, question="boxes")["mean_iou"] == 0.75


def test_a_mask_without_a_box_is_not_passed_off_as_one(api):
    files = two_cocos([{"bbox": [0, 0, 8, 8]} | MASK], [MASK])

    assert "no `bbox`" in api.upload_error("regions", files, question="boxes")["message"]


@pytest.mark.parametrize(
    ("names", "n_subjects"),
    [(["images/a.jpg", "images\\0fb618f6-a.jpg"], 1), (["x/a.jpg y/a.jpg", "x/a.jpg y/a.jpg"], 2)],
)
def test_an_images_folder_counts_unless_it_keeps_the_files_apart(api, names, n_subjects):
    files = {f"{i}.json": coco({name: [{"bbox": [0, 0, 9, 9]}] for name in own.split()}) for i, own in enumerate(names)}

    assert read(api, files)["n_subjects"] == n_subjects


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (coco({"a.jpg": []}, width=50), "50 by 80"),
        (coco({"a.jpg": [{"bbox": [1, 1, 2, 2], "category_id": 5}]}), "category id 6"),
        (coco({"a.jpg": [{"bbox": [1, 1, 2, 2], "image_id": 9}]}), "image id 9"),
        (coco({"a.jpg": [{"bbox": [1, 1, 2]}]}), "no `bbox`"),
        (coco({"a.jpg": [{"segmentation": [[1, 1, 2]]}]}), "x and y in turn"),
        (coco({"a.jpg": [{"bbox": [5, 5, -2, 2]}]}), "ends before it starts"),
        (coco({"a.jpg": []})[:-9], "not valid JSON"),
        (cvat({}), "is not COCO"),
    ],
)
def test_a_damaged_coco_file_is_named(api, other, words):
    message = api.upload_error("regions", {"ann.json": coco({"a.jpg": []}), "bo.json": other}, format="coco")["message"]

    assert words in message
    assert "bo.json" in message


def test_a_cvat_box_turns_clockwise_about_its_centre(api):
    """With y running down, the right end of a flat box goes down."""
    side = math.sqrt(2)
    turned = box(50 - 20 * side, 40 - 5 * side, 50 + 20 * side, 40 + 5 * side, 'rotation="45"')

    assert read(api, two_cvats(turned, '<polygon label="dog" points="35,15;75,55;65,65;25,25"/>'))[
        "mean_iou"
    ] == pytest.approx(1)


def test_an_ellipse_fills_a_quarter_pi_of_its_box(api):
    files = two_cvats('<ellipse label="dog" cx="30" cy="30" rx="20" ry="10" rotation="90"/>', box(20, 10, 40, 50))

    assert read(api, files)["mean_iou"] == pytest.approx(math.pi / 4, abs=0.002)


def test_cvats_zips_are_read_as_they_are_downloaded(api):
    files = {
        f"{rater}.zip": zipped(
            {"images/a.jpg": b"\xff\xd8\xff", "annotations.xml": cvat({"a.jpg": box(0, 0, 9, 9), "b.jpg": shapes})}
        )
        for rater, shapes in (("ann", box(0, 0, 9, 9)), ("bo", '<tag label="dog"/><cuboid/>'))
    }
    found = read(api, files)

    assert (found["labelled"]["f1"], found["panel"]) == (pytest.approx(2 / 3), ["ann", "bo"])
    assert found["levels"] == ["cat & kitten", "dog"]
    assert "1 image tag, 1 cuboid" in warning(found, "regions_skipped")


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (cvat({"a.jpg": box(0, 0, "wide", 9)}), "line 4: <box> has a coordinate that is not a number"),
        (cvat({"a.jpg": box(0, 0, 9, 9, 'rotation="inf"')}), "not a number"),
        (cvat({"a.jpg": '<box label="dog"/>'}), 'has no "xtl"'),
        (cvat({"a.jpg": ""})[:-5], "not valid XML"),
        ('<!DOCTYPE a [<!ENTITY x "y">]><annotations></annotations>', "no DOCTYPE"),
        ('<annotations><track label="dog"><box frame="0"/></track></annotations>', "video tracks"),
    ],
)
def test_a_damaged_cvat_file_is_named(api, other, words):
    message = api.upload_error("regions", {"ann.xml": cvat({"a.jpg": ""}), "bo.xml": other})["message"]

    assert words in message
    assert "bo.xml" in message


def test_inspect_report_and_batch_take_regions_and_an_estimator_says_where_to_go(api):
    files = two_cvats(box(0, 0, 9, 9) + box(20, 20, 29, 29), box(0, 0, 9, 9))
    (question,) = api.upload("inspect", files)["questions"]

    assert (question["holds"], question["labels"][0]["count"]) == ("regions", 3)
    assert read(api, files, "report")["labelled"]["f1"] == pytest.approx(2 / 3)
    assert api.upload("batch", files)["results"][0]["body"]["labelled"]["f1"] == pytest.approx(2 / 3)
    assert "holds regions" in api.upload_error("fleiss", files, levels=["a", "b"])["message"]


def test_a_folder_may_hold_images_but_a_file_in_another_format_is_named(tmp_path):
    files = two_cvats(box(0, 0, 9, 9), box(0, 0, 9, 9)) | {"cy.json": coco({}), "images/a.jpg": "", "README": "Cats"}
    (tmp_path / "images").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)

    found = kappa_service.regions(tmp_path).to_dict()

    assert found["panel"] == ["ann", "bo"]
    assert 'Did not read "cy.json",' in warning(found, "files_skipped")


def test_files_that_list_other_categories_are_pointed_out(api):
    files = two_cocos([{"bbox": [0, 0, 9, 9]}], [{"bbox": [0, 0, 9, 9]}])
    found = read(api, files | {"bo.json": files["bo.json"].replace('"cat"', '" Cat"').replace('"dog"', '"Hund"')})

    assert found["labelled"]["f1"] == 1
    assert '"dog", "Hund"' in warning(found, "levels_differ")


CAT = {"bbox": [0, 0, 9, 9]}


def with_attribute(shape, value, name="age"):
    return shape.replace("></box>", f'><attribute name="{name}">{value}</attribute></box>')


def aged(*ages, label="dog"):
    shapes = (with_attribute(box(20 * i, 0, 20 * i + 9, 9), age) for i, age in enumerate(ages))
    return "".join(shapes).replace("dog", label)


def test_with_one_label_an_attribute_of_words_is_asked_about(api):
    files = two_cvats(aged("young", "old", "old"), aged("young", "old", "__undefined__"))

    assert [chosen(api, files, place)["labelled"]["f1"] for place in (0, 1)] == pytest.approx([2 / 3, 1])
    assert chosen(api, files)["levels"] == ["(no label)", "old", "young"]


@pytest.mark.parametrize("values", [("true", "false"), ("1", "2"), ("young", "young")])
def test_with_one_label_a_tick_a_number_or_a_constant_is_only_named(api, values):
    assert '"age"' in warning(read(api, two_cvats(aged(*values), aged(*values))), "questions_skipped")


def test_with_one_label_an_attribute_that_never_recurs_is_only_named(api):
    assert read(api, two_cvats(aged("id-a", "id-b"), aged("id-c", "id-d")))["labelled"]["f1"] == 1


def test_beside_several_labels_an_attribute_is_named_and_can_be_asked_for(api):
    tree = box(60, 60, 70, 70).replace("dog", "tree")
    files = two_cvats(aged("young", "old") + tree, aged("young", "young") + tree)
    by_age = read(api, files, question="age")

    assert '"age"' in warning(read(api, files), "questions_skipped")
    assert (by_age["labelled"]["f1"], by_age["n_regions"]) == (0.5, 4)
    assert '2 "tree" shapes' in warning(by_age, "regions_skipped")


def test_cocos_attributes_are_questions_too(api):
    def cats(*ages):
        return [
            {"bbox": [20 * i, 0, 9, 9], "attributes": {"age": age, "occluded": False}} for i, age in enumerate(ages)
        ]

    assert chosen(api, two_cocos(cats("young", "old"), cats("young", "young")))["labelled"]["f1"] == 0.5


@pytest.mark.parametrize(
    ("second", "n_regions"),
    [('label="dog" group_id="1"', 2), ('label="dog" group_id="2"', 3), ('label="cat" group_id="1"', 3)],
)
def test_polygons_with_one_label_and_one_group_are_one_object(api, second, n_regions):
    parts = (
        f'<polygon label="dog" group_id="1" points="0,0;4,0;4,9;0,9"/><polygon {second} points="6,0;10,0;10,9;6,9"/>'
    )
    answer = read(api, two_cvats(parts, box(0, 0, 10, 9)))

    assert (answer["n_regions"], answer["mean_iou"]) == (n_regions, pytest.approx(0.8) if n_regions == 2 else None)


def clips(source):
    """Two raters agree on each of two clips, whose frames have one name and different boxes."""
    return {
        f"{clip}_{rater}.xml": cvat({"frame_0": box(left, 0, left + 9, 9)}).replace(
            "</job>", source.format(clip=clip, rater=rater) + "</job>"
        )
        for clip, left in (("clip1", 0), ("clip2", 50))
        for rater in ("ann", "bo")
    }


def test_frames_of_different_videos_are_different_subjects(api):
    answer = read(api, clips("<source>{clip}.mp4</source>"))

    assert (answer["labelled"]["f1"], answer["n_subjects"], answer["panel"]) == (1, 2, ["ann", "bo"])


def test_a_video_that_each_rater_renamed_is_asked_about(api):
    files = {name: text for name, text in clips("<source>{rater}.mp4</source>").items() if "clip1" in name}

    assert chosen(api, files)["labelled"]["f1"] == 1


def test_frames_that_name_no_video_are_told_apart_by_their_paths_within_two_questions(api):
    files = clips("")
    rater = api.upload_error("regions", files)["choices"][0]["options"]
    answer = chosen(api, files, **rater)

    assert (answer["labelled"]["f1"], answer["n_subjects"], answer["panel"]) == (1, 2, ["ann", "bo"])


def test_two_pairs_of_raters_with_other_folders_are_asked_about(api):
    files = {f"{rater}.json": coco({f"{folder}/a.jpg": [CAT]}) for rater, folder in zip("pqrs", "xxyy", strict=True)}

    assert [chosen(api, files, place)["n_subjects"] for place in (0, 1)] == [1, 2]


def test_folders_count_where_one_rater_has_both(api):
    files = {f"{rater}/{folder}.json": coco({f"{folder}/a.jpg": [CAT]}) for rater in ("ann", "bo") for folder in "xy"}

    assert read(api, files)["n_subjects"] == 2


def one_coco(key, on="images"):
    """One file, in which Ann and Bo agree on one of Ann's two cats."""
    dataset = json.loads(coco({"ann": [CAT, {"bbox": [50, 50, 9, 9]}], "bo": [CAT]}))
    for item in dataset[on]:
        item[key] = ["ann", "bo"][item.get("image_id", item.get("id")) - 1]
    for image in dataset["images"]:
        image["file_name"] = "a.jpg"
    if on == "annotations":
        dataset["images"][1]["file_name"] = "nobody's.jpg"
        dataset["annotations"] = [annotation | {"image_id": 1} for annotation in dataset["annotations"]]
    return {"all.json": json.dumps(dataset)}


@pytest.mark.parametrize(
    ("files", "answered"),
    [(one_coco("annotator"), read), (one_coco("who"), chosen), (one_coco("annotator", "annotations"), chosen)],
    ids=["a known key", "another key", "a key of the annotations"],
)
def test_one_coco_file_may_name_its_raters(api, files, answered):
    answer = answered(api, files)

    assert (answer["labelled"]["f1"], answer["panel"]) == (pytest.approx(2 / 3), ["ann", "bo"])


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.json": coco({"a.jpg": [CAT]})}, "two or more"),
        ({"a.json": coco({}), "b.json": coco({})}, "no image"),
        ({"a.json": coco({"a.jpg": [], "b.jpg": []}).replace('"id": 2', '"id": 1', 1)}, "two images have one id"),
    ],
)
def test_coco_files_with_nothing_to_compare_say_why(api, files, words):
    assert words in api.upload_error("regions", files, format="coco")["message"]


def test_files_of_one_name_are_numbered(api):
    parts = [(io.BytesIO(coco({"a.jpg": [CAT]}).encode()), "instances.json") for _ in range(2)]

    assert api.client.post("/v1/regions", data={"file": parts}).json["panel"] == ["file 1", "file 2"]
