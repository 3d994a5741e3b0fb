"""Standard errors and intervals where subjects come in clusters."""

import numpy as np
import pytest
from pytest import approx

from benchmarks.calibration import kappas
from tests.data import ESTIMATORS, as_records, random_rows
from tests.definitions import coefficient, delta_se, width

LEVELS = [0, 1, 2]


@pytest.mark.parametrize("name", ESTIMATORS)
def test_copies_within_a_cluster_narrow_nothing(api, name):
    rows = random_rows(1, 80, 2 if name in ("cohen", "scott") else 4, 3, missing=0.1)
    once = api.answer(name, {"levels": LEVELS, "ratings": rows})
    copied = api.answer(name, {"levels": LEVELS, "ratings": rows * 4, "clusters": list(range(80)) * 4})
    assert (copied["se_unrestricted"], copied["se_null"]) == approx(
        (once["se_unrestricted"], once["se_null"]), rel=0.01
    )
    assert width(copied["bootstrap_ci"]) == approx(width(once["bootstrap_ci"]), rel=0.08)
    assert copied["by_level"][0]["se_unrestricted"] == approx(once["by_level"][0]["se_unrestricted"], rel=0.01)


def test_cluster_se_is_the_delta_method_on_clusters(api):
    rows, cluster = random_rows(2, 45, 3, 3), np.arange(45) ** 2 % 19
    ids, index = np.unique(cluster, return_inverse=True)
    records = [record | {"cluster": int(cluster[record["subject"]])} for record in as_records(rows)]
    expected = delta_se(lambda weights: coefficient("fleiss", rows, 1 - np.eye(3), weights[index]), len(ids))
    assert api.fleiss(levels=LEVELS, records=records)["se_unrestricted"] == approx(expected, rel=1e-6)


def test_pairs_keep_to_clusters(api):
    body = {"levels": LEVELS, "ratings": random_rows(1, 60, 2, 3, missing=0.1) * 3, "clusters": list(range(60)) * 3}
    assert api.pairwise(**body)["pairs"][0]["se_unrestricted"] == approx(api.cohen(**body)["se_unrestricted"])


@pytest.mark.parametrize("missing", [0, 0.5])
def test_every_clustered_pair_and_level_has_the_se_of_its_own_study(api, missing):
    rows, options = np.array(random_rows(6, 3000, 8, 30, missing)), {"clusters": (np.arange(3000) ** 2 % 701).tolist()}
    answer = api.report(levels=list(range(30)), ratings=rows.tolist(), estimator="fleiss", bootstrap=False, **options)
    for pair in answer["pairwise"]["pairs"][::9]:
        alone = api.cohen(levels=list(range(30)), ratings=rows[:, pair["raters"]].tolist(), bootstrap=False, **options)
        assert pair["se_unrestricted"] == approx(alone["se_unrestricted"])
    for level in (0, 29):
        binary = [[None if x is None else x == level for x in row] for row in rows.tolist()]
        alone = api.fleiss(levels=[True, False], ratings=binary, bootstrap=False, **options)
        assert answer["primary"]["by_level"][level]["se_unrestricted"] == approx(alone["se_unrestricted"])


@pytest.mark.parametrize("name", ["fleiss", "conger"])
@pytest.mark.parametrize("n", [40, 400])
def test_clustered_intervals_do_not_depend_on_the_order_of_subjects(api, name, n):
    rows, clusters = random_rows(4, n, 3, 3, missing=0.2), (np.arange(n) ** 2 % (n // 2 + 3)).tolist()

    def limits(step):
        body = {"levels": LEVELS, "ratings": rows[::step], "clusters": clusters[::step], "bootstrap": True}
        found = [*api.answer(name, body)["by_level"], *api.pairwise(**body)["pairs"]]
        return [item["bootstrap_ci"][side] for item in found for side in ("lower", "upper")]

    assert limits(1) == approx(limits(-1))


def test_clusters_of_uneven_size_are_covered():
    assert kappas.measure_extra(400, np.random.default_rng(0), ("clusters of uneven size", 60, 0.6)) > 0.9


def test_clusters_of_independent_subjects_cost_little_width(api):
    body = {"levels": LEVELS, "ratings": random_rows(5, 2000, 2, 3)}
    plain, clustered = api.cohen(**body), api.cohen(**body, clusters=[i // 100 for i in range(2000)])
    assert 0.95 < width(clustered["bootstrap_ci"]) / width(plain["bootstrap_ci"]) < 1.5
