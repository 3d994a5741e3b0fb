import krippendorff
import numpy as np
import pytest
from pycocotools import mask
from scipy.stats import binomtest

from benchmarks.region_studies import Project
from benchmarks.regions import by_rater, nervaluate_peer
from kappa_service.stats.regions.polygons import Polygons
from kappa_service.stats.regions.ratios import ratios
from kappa_service.stats.regions.shapes import Shapes


def test_exact_f1_is_nervaluates_strict_f1(api):
    request = Project("", error=0.2).request(300, np.random.default_rng(0))
    (theirs,) = nervaluate_peer(request)()

    assert api.regions(**request)["exact"]["f1"] == pytest.approx(theirs["overall"]["strict"].f1, abs=1e-12)


def test_precision_and_recall_against_gold_are_nervaluates(api):
    request = Project("", error=0.2, skips=0.1).request(200, np.random.default_rng(1))
    strict = nervaluate_peer(request)()[0]["overall"]["strict"]

    (found,) = api.regions(**request, gold="r0", overlap=1)["against_gold"]

    assert (found["precision"], found["recall"]) == pytest.approx((strict.precision, strict.recall), abs=1e-12)


def test_the_overlap_of_boxes_is_that_of_pycocotools():
    rng = np.random.default_rng(2)
    boxes = np.hstack([rng.uniform(0, 100, (60, 2)), rng.uniform(1, 80, (60, 2))])
    shapes = Shapes(np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]]).T)
    first, second = np.indices((60, 60)).reshape(2, -1)

    assert shapes.iou(first, second) == pytest.approx(mask.iou(boxes, boxes, [0] * 60).ravel(), abs=1e-12)


def test_the_overlap_of_polygons_is_that_of_pycocotools_to_within_its_pixels():
    rng = np.random.default_rng(3)
    angles = np.linspace(0, 2 * np.pi, 9, endpoint=False)
    around = np.column_stack([np.cos(angles), np.sin(angles)])
    rings = rng.uniform(800, 1200, (12, 1, 2)) + rng.uniform(200, 700, (12, 9, 1)) * around
    shapes = Polygons.of_rings(np.zeros((12, 4)), rings.reshape(-1, 2), np.full(12, 9), np.arange(12))
    masks = mask.frPyObjects(rings.reshape(12, -1).tolist(), 2000, 2000)
    first, second = np.indices((12, 12)).reshape(2, -1)

    assert shapes.iou(first, second) == pytest.approx(mask.iou(masks, masks, [0] * 12).ravel(), abs=0.002)


def test_extent_is_the_krippendorff_packages_alpha_on_each_character(api):
    request = Project("", n_raters=3, error=0.3).request(30, np.random.default_rng(4))
    lengths = [document["length"] for document in request["documents"].values()]
    marked = [
        [
            any(s["start"] <= i < s["end"] for s in spans)
            for spans, n in zip(own, lengths, strict=True)
            for i in range(n)
        ]
        for own in by_rater(request)
    ]

    expected = krippendorff.alpha(np.array(marked, int), level_of_measurement="nominal")

    assert api.regions(**request)["extent"]["kappa"] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("n_matched", [0, 3, 17, 20])
def test_with_one_pair_of_regions_a_subject_the_interval_is_clopper_and_pearsons(n_matched):
    found = ratios(np.zeros(20, np.intp), 2.0 * (np.arange(20) < n_matched), np.full(20, 2.0), 1, 0.95)

    assert (found.lower[0], found.upper[0]) == pytest.approx(tuple(binomtest(n_matched, 20).proportion_ci()))
