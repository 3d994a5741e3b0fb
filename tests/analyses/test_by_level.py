"""Each level against the rest."""

import numpy as np
import pytest
from pytest import approx

from kappa_service.analyses.estimate import by_level as by_level_module
from tests.data import random_rows
from tests.definitions import coefficient, delta_se


@pytest.mark.parametrize("rule", ["paired", "gwet"])
@pytest.mark.parametrize("size", [1, 3])
def test_congers_levels_are_the_delta_method_on_their_own_studies(api, rule, size):
    rows, cluster = random_rows(3, 24, 6, 4, missing=0.5), np.arange(24) // size
    options = {"clusters": cluster.tolist()} if size > 1 else {}
    found = api.conger(levels=[0, 1, 2, 3], ratings=rows, missing_rule=rule, **options)["by_level"][2]
    binary = [[None if x is None else int(x == 2) for x in row] for row in rows]
    counted = [i for i, row in enumerate(rows) if 6 - row.count(None) >= (1 if rule == "gwet" else 2)]
    binary, (ids, index) = [binary[i] for i in counted], np.unique(cluster[counted], return_inverse=True)

    def kappa(weights):
        return coefficient("conger", binary, 1 - np.eye(2), weights[index], rule)

    assert found["kappa"] == approx(kappa(np.ones(len(ids))))
    # A heavier subject would meet its own copy in a partner's margin, which a new subject does not.
    assert found["se_unrestricted"] == approx(delta_se(kappa, len(ids)), rel=0.04 if rule == "paired" else 1e-6)


@pytest.mark.parametrize("rule", ["paired", "gwet"])
@pytest.mark.parametrize("as_sets", [False, True])
def test_a_large_crowds_levels_keep_congers_chance_where_sites_differ(api, monkeypatch, rule, as_sets):
    monkeypatch.setattr(by_level_module, "_MOST_CELLS_BY_RATER", 0)
    first, second = random_rows(5, 40, 4, 3, missing=0.3), random_rows(6, 40, 4, 3, missing=0.3)
    rows = [[*row, *[None] * 5] for row in first]
    rows += [[*[None] * 4, *(None if x is None else x + 1 for x in row), None] for row in second]
    rows[0][-1] = 2  # This rater has no other rating.
    sent = [[None if x is None else [x, 4][: 1 + x % 2] for x in row] for row in rows] if as_sets else rows
    answer = api.conger(levels=[0, 1, 2, 3, 4], ratings=sent, missing_rule=rule, multi_label=as_sets)
    counted = [row for row in rows if 9 - row.count(None) >= (1 if rule == "gwet" else 2)]
    for level, found in enumerate(answer["by_level"][:4]):
        binary = [[None if x is None else int(x == level) for x in row] for row in counted]
        assert found["kappa"] == approx(coefficient("conger", binary, 1 - np.eye(2), np.ones(len(binary)), rule))
        assert found["bootstrap_ci"]["lower"] < found["kappa"] < found["bootstrap_ci"]["upper"]


@pytest.mark.parametrize("n", [300, 6000])
def test_a_levels_interval_is_that_of_its_own_study(api, n):
    rows = np.array(random_rows(4, n, 2, 150))
    by_level = api.cohen(levels=list(range(150)), ratings=rows.tolist())["by_level"]
    for level in rows[:20, 0].tolist():
        alone = api.cohen(levels=[True, False], ratings=(rows == level).tolist())
        assert by_level[level]["bootstrap_ci"] == approx(alone["bootstrap_ci"])


@pytest.mark.parametrize("name", ["fleiss", "conger", "krippendorff"])
def test_a_level_of_label_sets_is_its_own_study_of_two_levels(api, name):
    rng = np.random.default_rng(0)
    held = (rng.random((80, 1, 6)) < 0.3) ^ (rng.random((80, 3, 6)) < 0.1)
    rows = [[np.flatnonzero(cell).tolist() for cell in row] for row in held]
    options = {"clusters": (np.arange(80) // 4).tolist()}
    by_level = api.answer(name, {"levels": list(range(6)), "multi_label": True, "ratings": rows, **options})["by_level"]
    for level, found in enumerate(by_level):
        alone = api.answer(name, {"levels": [True, False], "ratings": held[..., level].tolist(), **options})
        assert (found["kappa"], found["se_unrestricted"]) == approx((alone["kappa"], alone["se_unrestricted"]))
        assert found["specific_agreement_ci"] == approx(alone["by_level"][0]["specific_agreement_ci"])


@pytest.mark.parametrize(("endpoint", "m", "k"), [("fleiss", 3, 300), ("pairwise", 30, 3)])
def test_hours_of_resampling_are_refused_at_once(api, endpoint, m, k):
    rows, bootstrap = [[(i + g % 2) % k for g in range(m)] for i in range(300)], {"method": "bca", "resamples": 100_000}
    (error,) = api.errors(endpoint, {"levels": list(range(k)), "ratings": rows, "bootstrap": bootstrap})
    assert (error["pointer"], error["code"]) == ("/bootstrap", "limit")
