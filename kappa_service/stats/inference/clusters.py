"""How the default interval allows for clusters. Where each cluster is one subject, nothing here changes it."""

import numpy as np

from kappa_service.arrays import Floats
from kappa_service.lazy import once
from kappa_service.stats.influence import Fit

# Until a study has shown about this much variance, in units of d_e, a cluster's subjects are taken to be copies.
UNSEEN_VARIANCE = 0.5
# From this correlation within clusters on, a study may have missed a whole cluster of disputes. Set by simulation.
STRONG_CORRELATION = 0.125


def _cluster_size(fit: Fit) -> Floats:
    """Return for each study the size of the cluster that a subject lies in, averaged over subjects."""
    return np.asarray(fit.total(fit.size**2) / fit.total_size)


@once
def pseudo_subject_weight(fit: Fit) -> Floats:
    """Return how many subjects a pseudo-subject weighs in each study: from 1 to a cluster, as correlation grows."""
    if fit.subject_squares is None:
        return np.ones(len(fit))
    if fit.pseudo_weight is not None:
        return np.full(len(fit), fit.pseudo_weight)
    size, unseen = _cluster_size(fit), UNSEEN_VARIANCE * fit.expected
    design_effect = (fit.squares + unseen * size) / (fit.subject_squares + unseen)
    return np.fmax(np.minimum(1 + (design_effect - 1) / STRONG_CORRELATION, size), 1)


@once
def cluster_stretch(fit: Fit) -> Floats:
    """Return for each study the factor by which its resamples are moved out from the estimate.

    Bayesian resamples of G units have (G - 1) / (G + 1) of the jackknife's variance. A pseudo-subject that weighs as
    much as a unit makes up for that, so the stretch supplies the share that a lighter one does not. It also keeps the
    interval from being narrower than that of independent subjects.
    """
    assert fit.subject_squares is not None
    lighter = np.maximum(1 - pseudo_subject_weight(fit) / _cluster_size(fit), 0)
    to_jackknife = 2 / np.maximum(fit.n_informative - 1, 1)
    to_independent = np.minimum(fit.subject_squares / fit.squares, 25) - 1
    return np.asarray(np.sqrt(1 + lighter * np.fmax(to_jackknife, to_independent)))
