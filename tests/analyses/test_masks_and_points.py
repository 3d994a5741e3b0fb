"""Expected values come from pycocotools, surface-distance, shapely, or counting pixels."""

from itertools import combinations

import numpy as np
import pytest
import shapely
import surface_distance
from pycocotools import mask as coco
from scipy import ndimage

from benchmarks.mask_studies import Imaging
from kappa_service.stats.regions import boundaries
from tests.analyses.test_regions import study
from tests.conftest import codes

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # the peers' use of numpy and scipy


def masked(pixels, label="PER"):
    code = coco.encode(np.asfortranarray(pixels, np.uint8))
    return {"label": label, "mask": {"size": code["size"], "counts": code["counts"].decode()}}


def block(x1, y1, x2, y2):
    pixels = np.zeros((20, 30), bool)
    pixels[y1:y2, x1:x2] = True
    return pixels


def blobs(rng, smoothness):
    """Several parts, with holes, that touch the edges of the image and each other's corners."""
    return ndimage.gaussian_filter(rng.normal(size=(37, 45)), smoothness) > 0


def refused(api, request):
    return api.errors("regions", request)[0]


def points(*places, label="PER"):
    return [{"label": label, "point": list(place)} for place in places]


@pytest.mark.parametrize("smoothness", [0, 1, 4])
def test_masks_agree_with_pycocotools_and_surface_distance(api, smoothness):
    rng = np.random.default_rng(smoothness)
    pairs = [(blobs(rng, smoothness), blobs(rng, smoothness)) for _ in range(6)]
    answer = api.regions(**study(*([[masked(a)], [masked(b)]] for a, b in pairs), overlap=0))

    ious = [coco.iou([masked(a)["mask"]], [masked(b)["mask"]], [0])[0, 0] for a, b in pairs]
    assert answer["mean_iou"] == pytest.approx(np.mean(ious))
    assert answer["dice"]["value"] == pytest.approx(2 * sum((a & b).sum() for a, b in pairs) / np.sum(pairs))
    assert answer["dice"]["mean"] == pytest.approx(
        np.mean([surface_distance.compute_dice_coefficient(*p) for p in pairs])
    )
    surfaces = [surface_distance.compute_surface_distances(a, b, (1, 1)) for a, b in pairs]
    lengths = [[s["surfel_areas_gt"].sum(), s["surfel_areas_pred"].sum()] for s in surfaces]
    means = np.average(list(map(surface_distance.compute_average_surface_distance, surfaces)), 1, lengths)
    assert answer["boundary"]["mean"] == pytest.approx(means.mean())
    worst = [surface_distance.compute_robust_hausdorff(s, 95) for s in surfaces]
    assert answer["boundary"]["hausdorff_95"] == pytest.approx(np.mean(worst))


def test_sampling_the_outlines_moves_the_distances_little(api, monkeypatch):
    request = Imaging("", side=512).request(40, np.random.default_rng(0))
    exact = api.regions(**request)["boundary"]
    monkeypatch.setattr(boundaries, "_DISTANCES_IN_ALL", 0)
    sampled = api.regions(**request)["boundary"]
    assert [sampled["mean"], sampled["hausdorff_95"]] == pytest.approx([exact["mean"], exact["hausdorff_95"]], rel=0.02)


@pytest.mark.parametrize("form", ["box", "polygon", "mask", "mixed"])
def test_dice_takes_the_union_of_a_raters_regions_in_every_breakdown(api, form):
    rng, names = np.random.default_rng(1), ["ann", "bo", "cy", "di"]
    records, layers = [], {}
    for subject, rater in ((s, r) for s in range(8) for r in names[: 2 + s % 3]):
        regions, layers[subject, rater] = [], np.zeros((2, 20, 30), bool)
        for level in rng.integers(2, size=rng.integers(7)).tolist():
            x1, y1, x2, y2 = box = (rng.integers(10, size=4) + np.array([0, 0, 10, 10])).tolist()
            layers[subject, rater][level] |= block(*box)
            forms = {
                "box": box,
                "polygon": [[x1, y1], [x2, y1], [x2, y2], [x1, y2]],
                "mask": masked(block(*box))["mask"],
            }
            own = rng.choice(list(forms)).item() if form == "mixed" else form
            regions.append({"label": level, own: forms[own]})
        records.append({"subject": subject, "rater": rater, "regions": regions, "group": subject % 2})

    def check(dice, counts, weighted=True):
        pairs = [
            (1 / (1 + s % 3) if weighted else 1, layers[s, a][level], layers[s, b][level])
            for s in range(8)
            for a, b in combinations(names[: 2 + s % 3], 2)
            for level in (0, 1)
            if counts(s, (a, b), level)
        ]
        w, shared, area = np.array([(w, 2 * (a & b).sum(), a.sum() + b.sum()) for w, a, b in pairs]).T
        assert dice["value"] == pytest.approx(w @ shared / (w @ area))
        assert dice["mean"] == pytest.approx(np.average(shared[area > 0] / area[area > 0], weights=w[area > 0]))
        n_marked = np.bincount([int(a.any()) + b.any() for _, a, b in pairs], minlength=3).tolist()
        assert [dice["n_both_empty"], dice["n_one_empty"], dice["n_both_marked"]] == n_marked

    answer = api.regions(levels=[0, 1], records=records)
    check(answer["dice"], lambda *_: True)
    check(answer["by_level"][1]["dice"], lambda s, pair, level: level == 1)
    check(answer["raters"][2]["dice"], lambda s, pair, level: "cy" in pair)
    check(answer["groups"][1]["by_level"][0]["dice"], lambda s, pair, level: (s % 2, level) == (1, 0))
    against = api.regions(levels=[0, 1], records=records, gold="bo")["against_gold"]
    check(against[1]["dice"], lambda s, pair, level: pair == ("bo", "cy"), weighted=False)


def test_outlines_distances_are_shapelys(api):
    boxes, triangle = [[0, 0, 30, 20], [20, 10, 50, 40]], [[2, -3], [60, 12], [25, 44]]
    answer = api.regions(**study([[{"box": box} for box in boxes], [{"polygon": triangle}]], levels=["x"]))
    one, other = shapely.union_all([shapely.box(*box) for box in boxes]).boundary, shapely.Polygon(triangle).boundary
    gaps = [shapely.distance(a.interpolate(np.arange(0, a.length, 0.05)), b) for a, b in ((one, other), (other, one))]
    assert answer["boundary"]["mean"] == pytest.approx(np.concatenate(gaps).mean(), rel=0.01)
    assert answer["boundary"]["hausdorff_95"] == pytest.approx(max(np.quantile(g, 0.95) for g in gaps), rel=0.05)


def test_an_outline_covers_the_pixels_whose_centres_it_holds(api):
    outline = [[-4.2, 3.1], [21.7, -2.3], [35.9, 14.6], [12.3, 9.9], [8.1, 26.4]]
    pixels = shapely.contains_xy(shapely.Polygon(outline), *np.meshgrid(np.arange(30) + 0.5, np.arange(20) + 0.5))
    answer = api.regions(**study([[masked(pixels)], [{"label": "PER", "polygon": outline}]]))
    assert (answer["mean_iou"], answer["dice"]["value"], answer["boundary"]["hausdorff_95"]) == (1, 1, 0)


def test_two_empty_masks_are_counted_apart(api):
    empty = [masked(block(0, 0, 0, 0))]
    halves = [[masked(block(0, 0, 4, 4))], [masked(block(2, 0, 6, 4))]]
    answer = api.regions(**study(halves, [empty, empty], [empty, []], levels=["PER"]))
    assert [answer["dice"][key] for key in ("value", "mean", "n_both_empty")] == [0.5, 0.5, 2]
    assert "empty_regions" not in codes(answer)
    nothing = api.regions(**study([empty, empty], levels=["PER"]))["dice"]
    assert (nothing["value"], nothing["n_both_empty"]) == (None, 1)


def test_a_masks_outline_is_listed_with_its_hole(api):
    answer = api.regions(**study([[masked(block(1, 2, 9, 8) ^ block(3, 4, 5, 5))], []]))
    rings = answer["disputed"][0]["marks"][0]["regions"][0]["polygons"]
    assert [shapely.Polygon(ring).bounds for ring in rings] == [(1, 2, 9, 8), (3, 4, 5, 5)]
    assert answer["disputed"][0]["window"] == [0, 0, 30, 20]


@pytest.mark.parametrize(
    ("size", "counts", "cause"),
    [
        ([30, 20], [600], "[height, width]"),
        ([20, 30], [10, 5], "add up to 15 pixels"),
        ([20, 30], [700, -100], "negative"),
        ([20, 30], [599.5, 0.5], "whole numbers"),
        ([20, 30], None, "whole numbers"),
        ([20, 30], "", "add up to 0 pixels"),
        ([20, 30], "5o", "cut short"),
        ([20, 30], "5 é", "COCO's characters"),
        ([20, 30], "o" * 30 + "1", "COCO's characters"),
        ([0, 30], [], "whole number from 1"),
    ],
)
def test_a_faulty_mask_is_refused_at_its_place(api, size, counts, cause):
    faulty = {"label": "PER", "mask": {"size": size, "counts": counts}}
    error = refused(api, study([[masked(block(0, 0, 4, 4))], [faulty]]))
    assert error["pointer"] == "/records/1/regions/0" and cause in error["message"]


def test_a_mask_must_fit_its_image_and_the_limit(api):
    request = study([[masked(block(0, 0, 4, 4))], []], documents={"d1": {"width": 60, "height": 40}})
    assert "60 wide" in refused(api, request)["message"]
    huge = {"label": "PER", "mask": {"size": [10**5, 10**5], "counts": [0, 10**10]}}
    assert refused(api, study([[huge], []]))["code"] == "limit"


def test_points_match_the_most_pairs_and_then_the_least_distance(api):
    """The nearest pair, 1 apart, would leave the other two points unmatched."""
    ann = points((0, 0, 0), (4, 0, 0)) + points((0, 0, 9), label="LOC")
    bo = points((3, 0, 0), (4, 3, 4), (4, 0, 5.1)) + points((0, 0, 10), (0, 0, 11), label="LOC")
    answer = api.regions(**study([ann, bo], radius=5))
    assert answer["labelled"]["f1"] == pytest.approx(6 / 8)
    assert [row["mean_distance"] for row in (answer, *answer["by_level"])] == pytest.approx([3, 4, 1])
    assert (answer["mean_iou"], answer["overlap"], "dice" in answer) == (None, None, False)
    against = api.regions(**study([ann, bo], radius=5, gold="ann"))["against_gold"]
    assert against[0]["mean_distance"] == pytest.approx(3)


@pytest.mark.parametrize(
    ("regions", "options", "pointer"),
    [
        (points((1, 2)), {}, "/radius"),
        (points((1, 2)), {"radius": 0}, "/radius"),
        (points((1, 2)), {"radius": 1, "overlap": 0.2}, "/overlap"),
        (points((1, 2), (1, 2, 3)), {"radius": 1}, "/records/0/regions/1"),
        ([*points((1, 2)), {"label": "PER", "box": [0, 0, 1, 1]}], {"radius": 1}, "/records"),
        ([{"label": "PER", "box": [0, 0, 1, 1]}], {"radius": 1}, "/radius"),
    ],
)
def test_points_need_a_radius_and_nothing_else_takes_one(api, regions, options, pointer):
    assert refused(api, study([regions, []], **options))["pointer"] == pointer


@pytest.mark.parametrize("radius", [None, 4])
def test_copies_in_one_cluster_narrow_no_interval(api, radius):
    request = Imaging("", radius=radius).request(12, np.random.default_rng(2))
    copies = [
        r | {"subject": f"{r['subject']}.{i}", "cluster": r["subject"]} for r in request["records"] for i in "abc"
    ]
    once, thrice = api.regions(**request), api.regions(**request | {"records": copies})
    if radius:
        assert thrice["mean_distance_ci"] == pytest.approx(once["mean_distance_ci"])
    else:
        assert thrice["dice"]["lower"] == pytest.approx(once["dice"]["lower"])
        assert thrice["boundary"]["mean_ci"] == pytest.approx(once["boundary"]["mean_ci"])


ODD_REGIONS = [
    masked(block(0, 0, 0, 0)),
    masked(block(0, 0, 30, 20)),
    masked(block(29, 19, 30, 20), "LOC"),
    masked(np.indices((20, 30)).sum(axis=0) % 2),
    {"label": "PER", "box": [-9, -9, -1, -1]},
    {"label": "PER", "box": [3, 3, 3.2, 9]},
    {"label": "LOC", "box": [-1e12, -1e12, 1e12, 1e12]},
    {"label": "PER", "polygon": [[0, 0], [9, 9], [9, 0], [0, 9]]},
    {"label": "PER", "polygon": [[0, 0], [5, 5], [9, 9]]},
    {"label": "PER", "polygon": [[0, 0], [9, 0], [9, 9], [20, 20], [9, 9], [0, 9]]},
]


@pytest.mark.parametrize("seed", range(24))
def test_odd_regions_give_the_same_answer_in_any_order_and_can_be_written_out(api, seed):
    rng = np.random.default_rng(seed)
    pool = [ODD_REGIONS, ODD_REGIONS[4:], points((0, 0), (0, 0), (1, 1), (9, 9))][seed % 3]
    subjects = [[[pool[i] for i in rng.integers(len(pool), size=rng.integers(3))] for _ in range(3)] for _ in range(3)]
    subjects[0][0].append(pool[0])
    request = study(*subjects, **({"radius": 2} if seed % 3 == 2 else {}), **({"gold": "cy"} if seed % 2 else {}))
    answer = api.regions(**request)

    turned = [record | {"regions": record["regions"][::-1]} for record in request["records"][::-1]]
    other = api.regions(**request | {"records": turned})
    assert [other.get(key) for key in ("dice", "boundary", "mean_distance", "labelled")] == [
        answer.get(key) for key in ("dice", "boundary", "mean_distance", "labelled")
    ]
    for media_type in ("text/html", "image/svg+xml", "text/csv"):
        assert api.send("regions", request, headers={"Accept": media_type}).status_code == 200
