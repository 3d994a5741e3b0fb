"""Masks and detailed outlines, against the loops that a user would write: python -m benchmarks.masks"""

import time
from itertools import combinations

import numpy as np
from pycocotools import mask as coco

import kappa_service
from benchmarks.harness import table
from benchmarks.mask_studies import LEVELS, Imaging

N_IMAGES, N_RATERS, SIDE = 1000, 3, 1024


def packed_masks(rng):
    """A request with its masks in COCO's strings."""
    request = Imaging("", N_RATERS, lesions=1, side=SIDE).request(N_IMAGES, rng)
    for region in (region for record in request["records"] for region in record["regions"]):
        region["mask"]["counts"] = coco.frPyObjects(region["mask"], SIDE, SIDE)["counts"].decode()
    return request


def numpy_dice(request):
    """Return Dice alone, and the CPU seconds of decoding the masks and of comparing them."""
    shared = area = decoding = 0
    start = time.process_time()
    for first in range(0, len(request["records"]), N_RATERS):
        for level in range(len(LEVELS)):
            decoding -= time.process_time()
            own = request["records"][first : first + N_RATERS]
            masks = [coco.decode(record["regions"][level]["mask"]).astype(bool) for record in own]
            decoding += time.process_time()
            for one, other in combinations(masks, 2):
                shared, area = shared + 2 * (one & other).sum(), area + one.sum() + other.sum()
    return shared / area, decoding, time.process_time() - start - decoding


def detailed_outlines(rng, n_images=100, n_vertices=5000):
    angles, records = np.linspace(0, 2 * np.pi, n_vertices, endpoint=False), []
    for subject in range(n_images):
        centre = rng.uniform(450, 550, 2)
        for rater in range(N_RATERS):
            reach = 200 + 20 * np.sin(5 * angles + rng.random()) + rng.normal(0, 0.5, n_vertices)
            outline = centre + reach[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
            records.append({"subject": subject, "rater": rater, "regions": [{"polygon": outline.tolist()}]})
    return {"levels": ["organ"], "records": records}


def answered(request):
    start = time.process_time()
    return kappa_service.regions(**request), time.process_time() - start


def main():
    rng = np.random.default_rng(0)
    request = packed_masks(rng)
    (answer, seconds), (dice, decoding, comparing) = answered(request), numpy_dice(request)
    assert abs(answer.dice.value - dice) < 1e-9
    with table("Workload", "CPU seconds") as row:
        row("6,000 masks: the whole answer", f"{seconds:.1f}")
        row("Dice alone, by a numpy loop over the decoded masks", f"{comparing:.1f}")
        row("Decoding for that loop, by pycocotools", f"{decoding:.1f}")
        row("300 outlines of 5,000 vertices: the whole answer", f"{answered(detailed_outlines(rng))[1]:.1f}")


if __name__ == "__main__":
    main()
