"""A score test that several groups have one kappa, whatever their prevalence.

Under a common kappa, each subject's t = (1 - kappa) e - o has a mean of 0 in every group (influence.py has o and e).
The statistic is the sum over groups of (sum of t)^2 / its variance, less the part that fitting kappa explains.

Cochran's Q on the groups' kappas takes each variance from the group's own SE. A small group that happens to have no
disagreement then looks certain, and Q rejects far too often. Here a group's variance is taken about the common kappa,
and is held up by the other groups' for as long as it has seen too little to know its own.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.special import chdtrc, fdtrc

from kappa_service.arrays import Floats, totals
from kappa_service.stats.influence import Fit

POOLED_DF = 20  # the weight of the pooled variance against a group's own, in degrees of freedom; set by simulation


def homogeneity(fits: Sequence[Fit], is_continuous: bool) -> float:
    """Return the p-value, given a fit for each group. Units with keys are clusters, and may lie in several groups.

    Continuous scores may spread differently in each group, so there t is taken relative to the group's d_e.
    """
    group = np.arange(len(fits)).repeat([len(fit.count) for fit in fits])
    count, size = (np.concatenate([getattr(fit, name) for fit in fits]) for name in ("count", "size"))
    scale = np.array([fit.expected[0] if is_continuous else 1 for fit in fits])
    n = np.concatenate([fit.total_size for fit in fits])
    observed, expected = (
        n * np.concatenate([getattr(f, name) for f in fits]) / scale for name in ("observed", "expected")
    )

    ratio = observed.sum() / expected.sum()
    score = ratio * expected - observed
    t = np.concatenate([ratio * fit.unit_expected - fit.unit_observed for fit in fits]) / scale[group]
    t += size * ((score - totals(group, count * t)) / n)[group]  # the units' terms are right only to first order
    own = totals(group, count * t**2)
    if not own.sum() > 1e-20 * expected.sum():
        return 1.0
    variance = np.maximum(own, _shrunk(own, expected, count @ t**4))

    z, gradient = score / np.sqrt(variance), expected / np.sqrt(variance)
    gradient /= np.linalg.norm(gradient)
    statistic = max(z @ z - (gradient @ z) ** 2, 0)
    keys = [fit.key for fit in fits if fit.key is not None]
    if not keys:
        return float(chdtrc(len(fits) - 1, statistic))
    cluster = np.unique(np.concatenate(keys), return_inverse=True)[1]
    return _with_clusters(statistic, csr_array((t / np.sqrt(variance)[group], (cluster, group))), gradient)


def _shrunk(own: Floats, expected: Floats, fourth_powers: float) -> Floats:
    """Return each group's variance, drawn towards the share of the total that its chance disagreement implies."""
    share = expected / expected.sum()
    df = 2 * own.sum() ** 2 / fourth_powers * share  # few, where a few subjects carry the variance
    return np.asarray((df * own + POOLED_DF * share * own.sum()) / (df + POOLED_DF))


def _with_clusters(statistic: float, parts: csr_array, gradient: Floats) -> float:
    """Return the p-value where shared clusters correlate the groups, from an F with the statistic's two moments.

    That is Rao and Scott's second-order correction. `parts` holds each cluster's part of each group's z.
    """
    n_clusters, n_groups = parts.shape
    own = (parts * parts).sum(axis=0)
    # With R the correlations of z and P the projection off `gradient`, these are the traces of PRP and of its square.
    gram = parts.T @ parts if n_groups < n_clusters else parts @ parts.T
    along = parts.T @ (parts @ gradient) + (1 - own) * gradient
    mean = n_groups - gradient @ along
    squares = gram.data @ gram.data + n_groups - own @ own - 2 * along @ along + (gradient @ along) ** 2
    if not (mean > 1e-9 and squares > 0):
        return 1.0
    df = mean**2 / squares
    return float(fdtrc(df, df * (n_clusters - 1), statistic / mean))
