"""Random weights for resampling. Each is a function of the seed alone, so a request always gets the same answer."""

from functools import lru_cache

import numpy as np

from schemas.ratings import Floats

BLOCK = 2000  # resamples drawn at a time
_LARGE = 32  # from this shape on, the Wilson-Hilferty cube of a normal is a gamma to within 0.0002 in probability
_NORMAL = -1.0


@lru_cache(maxsize=2048)
def _variates(key: tuple[int, ...], shape: float, number: int) -> Floats:
    """One row of a fixed table of standard variates. Studies share the table: it holds nothing of their data."""
    generator = np.random.default_rng([*key, int(np.float64(shape).view(np.uint64)), number])
    return generator.standard_normal(BLOCK) if shape == _NORMAL else generator.standard_gamma(shape, BLOCK)


def gamma_weights(key: tuple[int, ...], shapes: Floats, size: int) -> Floats:
    """(shapes, size) independent Gamma draws: the Bayesian bootstrap. Shapes are in rising order."""
    n_small = int(shapes.searchsorted(_LARGE))
    rows, previous, number = [], None, 0
    for shape in shapes[:n_small].tolist() + [_NORMAL] * (len(shapes) - n_small):
        number, previous = number + 1 if shape == previous else 0, shape
        rows.append(_variates(key, shape, number))
    weights = np.array(rows).reshape(-1, BLOCK)[:, :size]
    if n_small < len(shapes):
        shape, root = shapes[n_small:, None], weights[n_small:]
        root *= np.cbrt(shape) / (3 * np.sqrt(shape))
        root += np.cbrt(shape) * (1 - 1 / (9 * shape))
        root *= root * root
    return weights


def multinomial_weights(key: tuple[int, ...], frequency: Floats, size: int) -> Floats:
    """How often each unit is drawn when all are resampled with replacement: the classic bootstrap."""
    n = frequency.sum()
    return np.random.default_rng(key).multinomial(round(n), frequency / n, size).T.astype(float)
