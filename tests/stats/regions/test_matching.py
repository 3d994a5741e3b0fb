from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from kappa_service.dispatch.catalogue import ANALYSES
from kappa_service.stats.regions.matching import best_matching
from kappa_service.stats.regions.shapes import Shapes
from kappa_service.stats.regions.sweep import Sweep
from tests.stats.regions import exhaustive

LABELS = st.sampled_from("AB")
PLACES, SIZES = st.integers(0, 6), st.integers(1, 6)
SPANS = st.builds(lambda label, x, w: {"label": label, "start": x, "end": x + w}, LABELS, PLACES, SIZES)
BOXES = st.builds(
    lambda label, x, y, w, h: {"label": label, "box": [x, y, x + w, y + h]}, LABELS, PLACES, PLACES, SIZES, SIZES
)
STUDIES = st.sampled_from([SPANS, BOXES]).flatmap(
    lambda shape: st.lists(st.lists(st.lists(shape, max_size=5), min_size=2, max_size=3), min_size=1, max_size=3)
)
OVERLAPS = st.sampled_from([Fraction(0), Fraction(1, 5), Fraction(1, 2), Fraction(1)])


def records_of(subjects):
    return [
        {"subject": subject, "rater": rater, "regions": regions}
        for subject, raters in enumerate(subjects)
        for rater, regions in enumerate(raters)
    ]


def answer(records, overlap, levels="AB"):
    request = {"levels": list(levels), "records": records, "overlap": float(overlap), "bootstrap": False}
    return ANALYSES["regions"].answer(request)


@given(STUDIES, OVERLAPS)
def test_the_matching_is_the_best_of_all_that_exist(subjects, overlap):
    result = answer(records_of(subjects), overlap)
    blind, labelled, mean_iou = exhaustive.figures(subjects, overlap)

    assert (result.found.f1, result.labelled.f1) == pytest.approx((blind, labelled))
    if not result.confusions:
        assert result.mean_iou == pytest.approx(mean_iou)
    if result.exact:
        assert result.exact.f1 == pytest.approx(exhaustive.figures(subjects, 1)[1])


@given(STUDIES, OVERLAPS, st.randoms(use_true_random=False))
def test_no_figure_depends_on_the_order_of_regions_raters_subjects_or_levels(subjects, overlap, random):
    def shuffled(items):
        return random.sample(items, len(items))

    def figures(found):
        by_level = sorted((row.level, row.f1, row.lower, row.chance) for row in found.by_level)
        overall = [value for f1 in (found.labelled, found.found) for value in (f1.f1, f1.lower, f1.upper, f1.chance)]
        rest = [found.mean_iou, found.disagreement.missed, found.labels and found.labels.kappa]
        return [*overall, *rest, *(value for row in by_level for value in row[1:])]

    other = shuffled([shuffled([shuffled(regions) for regions in raters]) for raters in subjects])

    assert figures(answer(shuffled(records_of(other)), overlap, "BA")) == pytest.approx(
        figures(answer(records_of(subjects), overlap))
    )


@pytest.mark.parametrize("density", [0.03, 0.1, 0.6])
def test_large_matchings_gain_as_much_as_scipys_dense_solver(density):
    rng = np.random.default_rng(1)
    for _ in range(20):
        gains = rng.integers(1, 20, (40, 33)) * (rng.random((40, 33)) < density)
        rows, columns = gains.nonzero()
        worth = np.where(gains > 0, gains + 10_000, 0)

        kept = best_matching(rows, columns, gains[rows, columns])

        assert len(set(rows[kept])) == len(set(columns[kept])) == kept.sum()
        assert worth[rows[kept], columns[kept]].sum() == worth[linear_sum_assignment(worth, maximize=True)].sum()


def test_the_sweep_finds_every_overlapping_pair_once_and_tries_few_others():
    rng = np.random.default_rng(2)
    corner, size = rng.uniform(0, 2000, (2, 1500)), rng.lognormal(2.5, 1, (2, 1500))
    shapes, subject = Shapes(np.vstack([corner, corner + size])), np.arange(1500) // 1000
    first, second = np.triu_indices(1500, 1)
    overlap = (shapes.iou(first, second) > 0) & (subject[first] == subject[second])

    tried = [pair for batch in Sweep(subject, shapes.bounds).batches() for pair in zip(*batch, strict=True)]

    assert set(zip(first[overlap], second[overlap], strict=True)) <= set(tried)
    assert len(set(tried)) == len(tried) < 20 * overlap.sum()
