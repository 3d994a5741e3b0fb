"""Memory must grow with the ratings, and not with a product of the study's other sizes."""

import tracemalloc

import numpy as np
import pytest

import kappa_service


def peak_megabytes(analysis, *data, **options):
    tracemalloc.start()
    try:
        analysis(*data, **options)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("analysis", "options"),
    [
        (kappa_service.krippendorff, {"scale": "ordinal"}),
        (kappa_service.krippendorff, {"scale": "interval"}),
        (kappa_service.cohen, {"weights": "linear"}),
        (kappa_service.fleiss, {"weights": [1, 0.5] + [0] * 998}),
    ],
)
def test_groups_do_not_each_keep_a_matrix_of_levels(analysis, options):
    """One matrix of 1,000 levels takes 8 MB, and there are 40 groups."""
    ratings, groups = np.random.default_rng(0).integers(1000, size=(800, 2)), np.arange(800) % 40

    assert peak_megabytes(analysis, ratings, levels=range(1000), groups=groups, **options) < 100
