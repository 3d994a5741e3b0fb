"""Memory must grow with the ratings, and not with a product of the study's other sizes."""

import tracemalloc

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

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


def test_many_candidates_are_set_against_the_panel_a_few_at_a_time():
    """Their 1.5 million pairs of ratings would take over 400 MB at once."""
    ratings = np.random.default_rng(0).integers(4, size=(10_000, 53))
    options = {"levels": range(4), "raters": range(53), "candidates": range(3, 53), "bootstrap": False}

    assert peak_megabytes(kappa_service.report, ratings, **options) < 200
    last = kappa_service.report(ratings, **options).raters.raters[-1]
    assert last.kappa == pytest.approx(cohen_kappa_score(ratings[:, -1].repeat(3), ratings[:, :3].ravel()))


@pytest.mark.parametrize("has_ids", [True, False])
def test_blank_cells_do_not_count_against_the_limit_on_values(tmp_path, monkeypatch, has_ids):
    rng, cells = np.random.default_rng(0), np.full((300, 40), "", object)
    for row in cells:
        row[rng.choice(40, 3, replace=False)] = rng.choice(["yes", "no"], 3)
    rows = [["id", *(f"r{i}" for i in range(40))], *([f"s{i}", *row] for i, row in enumerate(cells))]
    (sheet := tmp_path / "crowd.csv").write_text("\n".join(",".join(row[not has_ids :]) for row in rows))
    as_grid = kappa_service.conger(ratings=np.where(cells == "", None, cells), levels=["yes", "no"])

    monkeypatch.setattr(kappa_service.LIMITS, "values", 900)
    found = kappa_service.conger(sheet, levels=["yes", "no"])
    assert (found.kappa, found.se_unrestricted) == pytest.approx((as_grid.kappa, as_grid.se_unrestricted))

    monkeypatch.setattr(kappa_service.LIMITS, "values", 899)
    with pytest.raises(kappa_service.Refusal, match="900 cells"):
        kappa_service.conger(sheet, levels=["yes", "no"])


def test_a_report_on_a_million_subjects_scores_fits_a_servers_default_memory():
    """Of a job's 1,300 MB the program and the body take about 400, which leaves 300 bytes for each rating."""
    scores = np.random.default_rng(0).normal(size=(100_000, 3))
    kappa_service.report(ratings=scores[:50], scale="interval")
    assert peak_megabytes(kappa_service.report, ratings=scores, scale="interval") < 300 * scores.size / 1e6
