"""One study of masks, and one of points, in each format. Dice is counted from the pixels."""

import io
import json
from itertools import groupby

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from kappa_service.limits import LIMITS
from tests.analyses.test_masks_and_points import block, masked
from tests.reading.region_files.uploads import chosen, read, zipped

BOXES = {"ann": [(0, 0, 9, 7), (12, 3, 30, 20)], "bo": [(1, 0, 9, 8), (20, 2, 30, 20)]}
MAPS = {rater: (block(*one) + 2 * block(*two)).astype(np.uint8) for rater, (one, two) in BOXES.items()}
DICE = 2 * (8 * 7 + 10 * 17) / (63 + 64 + 18 * 17 + 180)
COLOURS = np.array([[0, 0, 0, 0], [255, 0, 0, 255], [0, 90, 255, 255]], np.uint8)
POINTS = {"ann": [("nose", 3, 4), ("tail", 15, 10)], "bo": [("nose", 6, 8), ("tail", 15, 11)]}


def png(pixels, palette=None):
    image, saved = Image.fromarray(pixels), io.BytesIO()
    if palette is not None:
        image.putpalette(palette.ravel().tolist())
    image.save(saved, "PNG")
    return saved.getvalue()


def folders(save):
    return {f"{rater}/{name}.png": save(rater, pixels) for rater, pixels in MAPS.items() for name in "ab"}


def brush(pixels):
    """Label Studio's code, with both kinds of block, and with a faint edge round the stroke."""
    opacity = np.maximum(255 * pixels, 40 * ndimage.binary_dilation(pixels))
    values = np.stack([9 * pixels, 0 * pixels, 200 * pixels, opacity], axis=2).ravel().tolist()
    bits = (
        f"{len(values):032b}{7:05b}{2:04b}{3:04b}{7:04b}{15:04b}"
        + f"000{6:03b}"
        + "".join(map("{:08b}".format, values[:7]))
    )
    bits += "".join(f"111{len(list(run)) - 1:016b}{value:08b}" for value, run in groupby(values[7:]))
    return np.packbits(list(map(int, bits))).tolist()


def label_studio(results):
    size = {"to_name": "image", "original_width": 30, "original_height": 20}
    annotations = [
        {"completed_by": i, "result": [{"from_name": kind, "type": kind, "value": value} | size for kind, value in own]}
        for i, own in enumerate(results)
    ]
    return json.dumps([{"id": 1, "data": {"image": "a.png"}, "annotations": annotations}])


def brushed(rater):
    return [("brushlabels", {"format": "rle", "rle": brush(MAPS[rater] == i), "brushlabels": [str(i)]}) for i in (1, 2)]


def coco(annotations, categories):
    image = {"id": 1, "file_name": "a.png", "width": 30, "height": 20}
    return json.dumps(
        {"images": [image], "categories": categories, "annotations": [a | {"image_id": 1} for a in annotations]}
    )


def cvat(shapes):
    return f'<annotations><image name="a.png" width="30" height="20">{"".join(shapes)}</image></annotations>'


@pytest.mark.parametrize(
    "save",
    [
        lambda _, pixels: png(pixels),
        lambda _, pixels: png(pixels.astype(np.uint16) * 1000),
        lambda _, pixels: png(pixels, COLOURS[:, :3]),
        lambda _, pixels: png(COLOURS[pixels]),
        lambda rater, pixels: png(COLOURS[pixels, :3]) if rater == "bo" else png(COLOURS[pixels]),
        lambda rater, pixels: png(2 - pixels, COLOURS[::-1, :3]) if rater == "bo" else png(pixels, COLOURS[:, :3]),
        lambda _, pixels: png(2 - pixels, COLOURS[::-1, :3]),
        lambda rater, pixels: png(COLOURS[pixels, :3]) if rater == "bo" else png(pixels, COLOURS[:, :3]),
        lambda _, pixels: png(np.minimum(COLOURS, np.array([255, 255, 255, 90], np.uint8))[pixels]),
    ],
    ids=["grey", "16 bits", "palette", "transparent", "colours", "two palettes", "black last", "mixed", "translucent"],
)
def test_label_maps_however_they_were_saved(api, save):
    answer = read(api, {"masks.zip": zipped(folders(save))}, "report")
    assert (answer["dice"]["value"], answer["panel"], answer["n_regions"]) == (pytest.approx(DICE), ["ann", "bo"], 8)


@pytest.mark.parametrize(
    "values",
    [[255, 0, 90], [[255, 255, 255], [0, 0, 0], [255, 0, 0]], [[68, 1, 84], [33, 145, 140], [253, 231, 37]]],
    ids=["inverted", "on white", "viridis"],
)
def test_a_background_that_is_not_black_is_asked_about(api, values):
    answer = chosen(api, folders(lambda _, pixels: png(np.array(values, np.uint8)[np.pad(pixels, 2)])))
    assert (answer["dice"]["value"], answer["n_regions"]) == (pytest.approx(DICE), 8)


@pytest.mark.parametrize("colour", [[255], [0, 200, 0]], ids=["grey", "green"])
def test_a_soft_edge_of_few_shades_is_asked_about(api, colour):
    def softened(_, pixels):
        inside = np.pad(pixels == 1, 3)
        shade = 0.3 * ndimage.binary_dilation(inside) + 0.4 * inside + 0.3 * ndimage.binary_erosion(inside)
        return png((shade[..., None] * colour).astype(np.uint8).squeeze())

    answer = chosen(api, folders(softened))
    assert (answer["dice"]["value"], answer["n_regions"]) == (pytest.approx(2 * 56 / 127), 4)


def test_one_map_of_1_among_maps_of_255_is_asked_about(api):
    files = folders(lambda _, pixels: png(pixels == 1)) | {"bo/b.png": png((MAPS["bo"] == 1).astype(np.uint8))}
    assert chosen(api, files)["dice"]["value"] == pytest.approx(2 * 56 / 127)


@pytest.mark.parametrize("missing", [[""], ["", "n/a"], ["NA", 0]])
def test_words_for_not_rated_leave_0_as_the_background(api, missing):
    answer = read(api, folders(lambda _, pixels: png(pixels)), missing=missing)
    assert answer["dice"]["value"] == pytest.approx(DICE)


def test_void_outlines_can_be_left_unmarked(api):
    def outlined(_, pixels):
        return png(np.where(ndimage.binary_dilation(pixels) & (pixels == 0), 255, pixels).astype(np.uint8))

    assert chosen(api, folders(outlined), place=1)["dice"]["value"] == pytest.approx(DICE)


def test_a_maps_regions_are_its_connected_patches(api):
    pixels = np.random.default_rng(0).choice(3, (20, 30), p=[0.6, 0.2, 0.2]).astype(np.uint8)
    answer = read(api, {"ann/a.png": png(pixels), "bo/a.png": png(0 * pixels)}, question="rating")
    expected = [ndimage.label(pixels == value, np.ones((3, 3)))[1] for value in (1, 2)]
    assert [level["n_regions"] for level in answer["by_level"]] == expected


def test_maps_of_1_and_of_255_are_asked_about(api):
    files = folders(lambda rater, pixels: png((pixels == 1).astype(np.uint8) * (255 if rater == "bo" else 1)))
    assert chosen(api, files)["dice"]["value"] == pytest.approx(2 * 56 / 127)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (png(np.random.default_rng(0).integers(256, size=(20, 30, 3), dtype=np.uint8)), "photograph"),
        (png(np.random.default_rng(0).integers(256, size=(20, 30), dtype=np.uint8)), "photograph"),
        (png(MAPS["bo"][:10]), "30 by 10"),
        (png(MAPS["bo"])[:60], "damaged"),
        (png(np.zeros((40, 40), np.uint8)), "1,600 pixels"),
    ],
    ids=["colour photograph", "grey photograph", "another size", "cut short", "too large"],
)
def test_what_is_no_label_map_is_refused_by_name(api, monkeypatch, content, cause):
    monkeypatch.setattr(LIMITS, "pixels", 1000)
    message = api.upload_error("regions", {"ann/a.png": png(MAPS["ann"]), "bo/a.png": content})["message"]
    assert cause in message and "bo/a.png" in message


def test_one_rater_brushes_and_another_outlines(api):
    corners = [[(x / 0.3, y / 0.2) for x, y in ((a, b), (c, b), (c, d), (a, d))] for a, b, c, d in BOXES["bo"]]
    outlined = [("polygonlabels", {"points": own, "polygonlabels": [str(i)]}) for i, own in enumerate(corners, 1)]
    for other in (outlined, brushed("bo")):
        answer = read(api, {"export.json": label_studio([brushed("ann"), other])})
        assert (answer["dice"]["value"], answer["labelled"]["f1"]) == (pytest.approx(DICE), 1)


def test_a_broken_brush_is_refused(api):
    cut = [(kind, value | {"rle": value["rle"][:40]}) for kind, value in brushed("bo")]
    assert "broken" in api.upload_error("regions", {"export.json": label_studio([brushed("ann"), cut])})["message"]


def test_masks_in_coco_and_cvat(api):
    def in_coco(pixels):
        masks = [{"category_id": i, "segmentation": masked(pixels == i)["mask"]} for i in (1, 2)]
        return coco(masks, [{"id": i, "name": str(i)} for i in (1, 2)])

    def in_cvat(boxes):
        """Each object is two parts of a group: its first three pixels, and the rest."""
        return cvat(
            f'<mask label="{i}" group_id="{i}" rle="{rle}" left="{x1}" '
            f'top="{y1}" width="{x2 - x1}" height="{y2 - y1}"/>'
            for i, (x1, y1, x2, y2) in enumerate(boxes, 1)
            for rle in (f"0, 3, {(x2 - x1) * (y2 - y1) - 3}", f"3, {(x2 - x1) * (y2 - y1) - 3}")
        )

    for files in ({f"{r}.json": in_coco(MAPS[r]) for r in MAPS}, {f"{r}.xml": in_cvat(BOXES[r]) for r in MAPS}):
        answer = read(api, files)
        assert (answer["dice"]["value"], answer["n_regions"]) == (pytest.approx(DICE), 4)


POINT_FILES = {
    "sheet": {
        "points.csv": "image,rater,landmark,X (px),Y (px)\n"
        + "".join(f"a,{rater},{label},{x},{y}\n" for rater, own in POINTS.items() for label, x, y in own)
    },
    "label-studio": {
        "export.json": label_studio(
            [
                ("keypointlabels", {"x": x / 0.3, "y": y / 0.2, "width": 1, "keypointlabels": [name]})
                for name, x, y in own
            ]
            for own in POINTS.values()
        )
    },
    "coco": {
        f"{rater}.json": coco(
            [{"category_id": 1, "bbox": [0, 0, 9, 9], "keypoints": [*nose[1:], 2, 0, 0, 0, *tail[1:], 1]}],
            [{"id": 1, "name": "cat", "keypoints": ["nose", "paw", "tail"]}],
        )
        for rater, (nose, tail) in POINTS.items()
    },
    "cvat": {
        f"{rater}.xml": cvat(
            '<points label="{}" points="{},{}"/><skeleton label="zebra"><points label="{}" points="{},{}"/>'
            '<points label="paw" points="0,0" outside="1"/></skeleton>'.format(*nose, *tail)
        )
        for rater, (nose, tail) in POINTS.items()
    },
}


@pytest.mark.parametrize("files", POINT_FILES.values(), ids=POINT_FILES)
def test_points_in_each_format(api, files):
    answer = read(api, files, "report", radius=6)
    assert [level["mean_distance"] for level in answer["by_level"]] == pytest.approx([5, 1])
    assert answer["by_level"][0]["level"] == "nose"


def test_a_sheet_of_points_may_have_a_third_axis_and_is_asked_for_its_radius(api):
    files = {"marks.csv": "scan,rater,x,y,z\na,ann,0,0,0\na,bo,2,3,6\nb,ann,90,0,0\nb,bo,,,\n"}
    assert api.upload_error("regions", files)["pointer"] == "/radius"
    assert api.upload("inspect", files, format="regions")["questions"][0]["of_points"]
    answer = read(api, files, radius=7)
    assert (answer["mean_distance"], answer["labelled"]["f1"]) == pytest.approx((7, 2 / 3))
