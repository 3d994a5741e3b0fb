"""Cohen's kappa (1960), with weights (1968).

Two raters put a share p_ab of n subjects in cell (a, b). Their margins are r and c, and D_ab is 1 less the cell's
agreement weight. Then

    kappa = 1 - d_o / d_e,  with  d_o = sum p_ab D_ab  and  d_e = r' D c.

Both standard errors are those of Fleiss, Cohen and Everitt (1969). With e_ab = (D c)_a + (D r)_b - d_e:

    unrestricted  SE^2 = sum p_ab    ((1 - kappa) e_ab - D_ab)^2 / (n d_e^2)
    null          SE^2 = sum r_a c_b (            e_ab - D_ab)^2 / (n d_e^2)

The interval resamples the same D_ab and e_ab: see inference/intervals.py.
"""

import numpy as np

from kappa_service.arrays import Floats, totals
from kappa_service.stats.fit import Disagreement, Estimator, Studies
from kappa_service.stats.null import pair_moments


def disagreement(studies: Studies) -> Disagreement:
    """Return d_o and d_e, with D_ab and e_ab for each row of `studies`, which is one cell of a table."""
    distance, study = studies.distance, studies.study
    a, b = studies.ratings.level[::2], studies.ratings.level[1::2]
    p = studies.ratings.frequency / studies.n[study]
    apart = distance.between(a, b)
    to_second = distance.to_group(study, b, p, origin=a)  # (D c)_a
    to_first = distance.to_group(study, a, p, origin=b)  # (D r)_b
    d_e = studies.mean(to_second)
    return Disagreement(studies.mean(apart), d_e, apart, to_second + to_first - d_e[study])


def null_se(study: Studies) -> float:
    ratings, n = study.ratings, study.n[0]
    r, c = (totals(ratings.level[rater::2], ratings.frequency, ratings.n_levels) / n for rater in (0, 1))
    d_e, variance, _ = pair_moments(r, c, study.distance)  # the variance of D_ab - e_ab, where p_ab = r_a c_b
    return float(np.sqrt(variance / n) / d_e)


def without_each_rater(study: Studies) -> tuple[Floats, Floats]:
    """Return NaN for d_o and d_e, since the one rater who is left has no kappa."""
    return np.full(2, np.nan), np.full(2, np.nan)


COHEN = Estimator(
    name="cohen",
    title="Cohen's kappa",
    summary="Two raters; chance comes from each rater's own use of the levels.",
    source="Cohen 1960",
    disagreement=disagreement,
    null_se=null_se,
    without_each_rater=without_each_rater,
    two_raters=True,
    by_rater=True,
)
