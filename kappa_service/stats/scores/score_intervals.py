"""The ICC's interval for alpha, and for any other kappa, on continuous scores.

With m ratings a subject, (1 + (m - 1) alpha) / (1 - alpha) is the one-way F ratio, so its log is jackknifed.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from kappa_service.arrays import Floats
from kappa_service.stats.influence import Fit
from kappa_service.stats.scores.icc import without_error
from kappa_service.stats.scores.jackknife import Curve, LogSpread, correlation, difference, log_changes, log_variance


def curves(fit: Fit, of_scores: bool = True) -> Iterator[Curve | None]:
    """Yield the curve of each study in the fit, or None where it has no kappa or only one unit.

    Normal theory holds up the variance only `of_scores`. Edit distances are bounded, and vary far less than squares.
    """
    n, m, influence = fit.n_informative, fit.ratings_per_subject, _log_influence(fit)
    squares = influence * influence
    powers = np.array([fit.total(squares), fit.total(squares * influence), fit.total(squares * squares)])
    normal_variance = log_variance(fit.n_subjects - 1) + log_variance(fit.n_subjects * (m - 1))
    spreads = LogSpread.of(powers, n, normal_variance if of_scores else np.zeros(len(n)))
    for study, (kappa, se, least) in enumerate(zip(fit.kappa, fit.se, _lowest_kappa(fit), strict=True)):
        if np.isnan(kappa) or n[study] < 2:
            yield None
        elif kappa == 1:
            yield Curve(1.0, 0.0, partial(without_error, n[study]))
        else:
            yield Curve(float(kappa), float(se), partial(_limits, kappa, least, spreads.of_study(study)))


def difference_curve(a: Fit, b: Fit, paired: bool, of_scores: bool = True) -> Curve | None:
    """Return the curve of the kappa of `a` less that of `b`. Paired fits are on the same units."""
    first, second = next(curves(a, of_scores)), next(curves(b, of_scores))
    together = correlation(_log_influence(a), _log_influence(b), a.count) if paired else 0.0
    return first and second and difference(first, second, together, min(a.n_informative[0], b.n_informative[0]))


def _lowest_kappa(fit: Fit) -> Floats:
    """Return the kappa of subjects who do not differ at all, or less if gaps have put the estimate near that."""
    return np.asarray(np.minimum(-1 / max(fit.ratings_per_subject - 1, 1), 2 * fit.kappa))


def _log_influence(fit: Fit) -> Floats:
    """Return each unit's influence on the log of the F ratio that kappa stands for."""
    kappa, least = fit.kappa[fit.study], _lowest_kappa(fit)[fit.study]
    observed, expected = (1 - part / fit.total(part)[fit.study] for part in (fit.unit_observed, fit.unit_expected))
    without = 1 - (1 - kappa) * observed / expected
    changes = log_changes((without - least) / (1 - without) * (1 - kappa) / (kappa - least))
    return np.asarray(changes - (fit.total(changes) / fit.n_units)[fit.study])


def _limits(kappa: float, least: float, spread: LogSpread, z: Floats) -> Floats:
    """Move the log of the F ratio to each normal score, and turn it back into kappa."""
    ratio = (kappa - least) / (1 - kappa) * np.exp(spread.at(z))
    return np.asarray(np.maximum((ratio + least) / (ratio + 1), min(kappa, -1)))
