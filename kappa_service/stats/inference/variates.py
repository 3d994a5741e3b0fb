"""Randomly weighted sums, for the bootstrap. They follow from the seed alone, so a request always gets one answer.

Drawing Gamma variates would take most of a small request's time. So they come from a fixed table, which holds nothing
of any study, and one matrix product gives the sums of many studies.
"""

from collections import Counter
from functools import lru_cache

import numpy as np

from kappa_service.arrays import Floats, Ints

Seed = tuple[int, ...]

_BLOCK = 2000  # variates in a row of the table
_LARGE = 32.0  # from this shape on, the Wilson-Hilferty cube of a normal is a Gamma to within 0.0002 in probability


@lru_cache(maxsize=2048)
def _table_rows(seed: Seed, shape: float, number: int) -> Floats:
    """Return a row of standard Gamma variates or, for a large shape, four rows with a normal's powers 0 to 3."""
    generator = np.random.default_rng([*seed, int(np.float64(shape).view(np.uint64)), number])
    if shape < _LARGE:
        return generator.standard_gamma(shape, (1, _BLOCK))
    return generator.standard_normal(_BLOCK) ** np.arange(4)[:, None]


def gamma_sums(seed: Seed, study: Ints, shape: Floats, values: Floats, size: int) -> Floats:
    """Return `size` randomly weighted sums of the (features, units) `values`, as (features, studies, size).

    A unit's weight is a Gamma variate with its `shape`. Units of one study never share a variate; studies do.
    """
    first_row: dict[tuple[float, int], int] = {}
    drawn: Counter[tuple[int, float]] = Counter()
    rows, n_rows = [], 0
    for study_and_shape in zip(study.tolist(), np.minimum(shape, _LARGE).tolist(), strict=True):
        number = drawn[study_and_shape] = drawn.get(study_and_shape, 0) + 1
        rows.append(first_row.setdefault((study_and_shape[1], number), n_rows))
        if rows[-1] == n_rows:
            n_rows += 1 if study_and_shape[1] < _LARGE else 4

    row, loading = np.array(rows), np.zeros((len(values), study[-1] + 1, n_rows))
    loading[:, study, row] = values
    if len(large := np.flatnonzero(shape >= _LARGE)):
        s = shape[large]
        a, b = 1 - 1 / (9 * s), 1 / (3 * np.sqrt(s))  # the weight is s (a + b z)^3
        by_power = s * np.array([a**3, 3 * a * a * b, 3 * a * b * b, b**3])
        loading[:, study[large], row[large] + np.arange(4)[:, None]] = values[:, None, large] * by_power
    blocks = [
        loading.reshape(-1, n_rows) @ np.concatenate([_table_rows((*seed, start), *variate) for variate in first_row])
        for start in range(0, size, _BLOCK)
    ]
    return (blocks[0] if len(blocks) == 1 else np.hstack(blocks))[:, :size].reshape(len(values), -1, size)


def multinomial_weights(seed: Seed, count: Floats, size: int) -> Floats:
    """Return how often the classic bootstrap draws each unit in each of `size` resamples, as (size, units)."""
    n = count.sum()
    return np.random.default_rng(seed).multinomial(max(round(n), 1), count / n, size).astype(float)


def multinomial_sums(seed: Seed, study: Ints, count: Floats, values: Floats, size: int) -> Floats:
    """Return sums shaped as those of `gamma_sums`, under the classic bootstrap's weights. `study` must rise."""
    studies = np.split(np.arange(len(study)), np.flatnonzero(np.diff(study)) + 1)
    return np.stack([values[:, units] @ multinomial_weights(seed, count[units], size).T for units in studies], axis=1)
