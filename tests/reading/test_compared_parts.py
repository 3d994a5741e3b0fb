"""Two parts of one file, side by side."""

import pytest
from pytest import approx

import kappa_service
from tests.reading.saving import read
from tests.reading.test_layouts import Study

S = Study(0)
LEVELS = S.levels


@pytest.mark.parametrize(("n_dropped", "with_clusters", "paired"), [(0, 1, True), (1, 0, True), (1, 1, False)])
def test_two_parts_of_a_file_are_paired_by_the_subjects_that_they_share(n_dropped, with_clusters, paired):
    waves = {1: S.rows, 2: [row if i % 4 else S.rows[i - 1][:1] + row[1:] for i, row in enumerate(S.rows)][n_dropped:]}
    ids = {1: S.ids, 2: S.ids[n_dropped:]}
    rows = [["item", "wave", "case", *S.raters]]
    rows += [[name, w, S.ids.index(name) // 2, *row] for w in waves for name, row in zip(ids[w], waves[w], strict=True)]
    columns = {"subject": "item", "raters": S.raters} | ({"cluster": "case"} if with_clusters else {})
    found = read(rows, "compare", levels=LEVELS, columns=columns, a={"where": {"wave": 1}}, b={"where": {"wave": 2}})
    assert found.paired is paired
    if not with_clusters:
        a, b = ({"ratings": waves[w], "subjects": ids[w]} for w in waves)
        assert found.se == approx(kappa_service.compare(levels=LEVELS, a=a, b=b, paired=True).se)
