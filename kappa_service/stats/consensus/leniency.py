"""How harsh or lenient each grader is, so that a subject's final score does not depend on who graded it.

In score = subject + offset + residual, the offsets are a sample with variance R, and the residual has variance E. Their
best linear prediction minimises

    sum (score - subject - offset)^2 + (E / R) sum offset^2.

Raters are thus compared only on the subjects that they share, and one with few ratings keeps an offset near 0. R and E
are the ICC's. R is near 0 where a second reader's gap is only regression to the mean, so no score then moves.
"""

import numpy as np
from scipy.sparse import csr_array

from kappa_service.arrays import Floats
from kappa_service.stats.scores.anova import Scores
from kappa_service.study.ratings import Ratings

_FENCE = 3  # interquartile ranges beyond a quartile; a mistyped score counts as if it lay there
_LEAST_RIDGE = 1e-6  # of E / R; it makes the offsets add up to 0 even where there is no residual


def without_offsets(ratings: Ratings, positions: Floats, is_ratio: bool) -> Floats:
    """Return each rating less its rater's offset. On a ratio scale above 0, the offsets are those of the logs.

    A rating at either end of the range stays there, since it may be a floor or a ceiling. None is moved past an end.
    """
    given = positions[ratings.level]
    lowest, highest = given.min(), given.max()
    if is_ratio and lowest > 0:
        adjusted = given * np.exp(-_offsets(ratings, np.log(np.fmax(positions, lowest))))[ratings.who]
    else:
        adjusted = given - _offsets(ratings, positions)[ratings.who]
    return np.where((lowest < given) & (given < highest), adjusted.clip(lowest, highest), given)


def _offsets(ratings: Ratings, positions: Floats) -> Floats:
    """Solve the normal equations by conjugate gradients, whose steps take time in proportion to the ratings."""
    from scipy.sparse.linalg import LinearOperator, cg

    m = ratings.n_raters
    low, high = np.quantile(positions[ratings.level], [0.25, 0.75], weights=ratings.weight, method="inverted_cdf")
    scores = Scores(ratings, positions.clip(low - _FENCE * (high - low), high + _FENCE * (high - low)))
    if low == high or scores.n_paired < 2:
        return np.zeros(m)
    variances = scores.anova.blended
    of_raters = float(variances.within - variances.residual)
    if not of_raters > 0:
        return np.zeros(m)
    ridge = max(float(variances.residual) / of_raters, _LEAST_RIDGE)
    by_subject = csr_array((np.ones(len(ratings.who)), ratings.who, ratings.starts), (len(ratings), m))
    share, diagonal = ratings.frequency / scores.size, ratings.rater_sums(ratings.weight) + ridge
    excess = ratings.rater_sums(ratings.weight * scores.scores) - share * ratings.row_sums(scores.scores) @ by_subject
    normal, scaling = (
        LinearOperator(shape=(m, m), matvec=times, dtype=float)  # type: ignore[call-overload]
        for times in (lambda x: diagonal * x - share * (by_subject @ x) @ by_subject, lambda x: x / diagonal)
    )
    return np.asarray(cg(normal, excess, rtol=1e-10, maxiter=200, M=scaling)[0] * scores.range)
