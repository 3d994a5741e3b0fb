"""The spread of a coefficient when ratings are independent draws.

Observed minus chance disagreement is then a U-statistic over pairs of ratings. Each pair adds the variance of the
doubly centred distance. A rating also adds a term of its own, unless it weighs the same in p_o as in p_e.
"""

import numpy as np

from kappa_service.arrays import Floats
from kappa_service.stats.distances import Distance
from kappa_service.study.ratings import Ratings


def without_rounding(difference: float, size: float) -> float:
    """Return a difference of terms of about this `size`, or 0 if it is so small as to be rounding error."""
    return difference if difference > 1e-12 * size else 0.0


def pair_moments(first: Floats, second: Floats, distance: Distance) -> tuple[float, float, float]:
    """Return three moments of the distance between one draw from each of two margins.

    They are its mean, its doubly centred variance, and the part of its variance that is due to the first draw.
    """
    to_second = distance.apply(second)
    to_first = to_second if first is second else distance.apply(first)
    mean, mean_square = first @ to_second, first @ distance.apply(second, power=2)
    own = float(first @ to_second**2 - mean**2)
    paired = float(mean_square - own - second @ to_first**2)
    return float(mean), without_rounding(paired, float(mean_square)), without_rounding(own, float(mean_square))


def pooled_null_se(
    ratings: Ratings, shares: Floats, distance: Distance, in_p_o: Floats, in_p_e: Floats | float
) -> float:
    """Return the SE where every rater draws from `shares`. `in_p_o` and `in_p_e` are a subject's weight in each."""
    mean, paired, own = pair_moments(shares, shares, distance)
    r = ratings.n_ratings
    variances = 2 * paired * in_p_o**2 / np.maximum(r * (r - 1), 1) + 4 * own * (in_p_o - in_p_e) ** 2 / r
    return float(np.sqrt(ratings.frequency @ variances) / mean)


def equal_weights(ratings: Ratings) -> Floats:
    """Return each subject's weight in p_o, where those with two or more ratings weigh alike."""
    paired = (ratings.n_ratings >= 2).astype(float)
    return np.asarray(paired / float(ratings.frequency @ paired))
