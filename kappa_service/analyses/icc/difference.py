"""The difference between two ICCs."""

from dataclasses import replace

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.inference import DifferenceFields, bar_test
from kappa_service.analyses.icc.answer import icc_interval, intraclass
from kappa_service.arrays import Floats, Ints, totals
from kappa_service.results.base import figure
from kappa_service.stats.scores.icc import Intraclass
from kappa_service.stats.scores.jackknife import Curve, correlation, difference, widened


def icc_difference(a: Context, b: Context, units: tuple[Ints, Ints] | None) -> DifferenceFields:
    """Estimate the ICC of `a` less that of `b`. If they are paired, `units` has each row's subject or cluster.

    The interval holds for these raters. If they are sampled, each side's raters count as a draw of their own.
    """
    studies = [a.study, b.study]
    if units and any(study.clusters is not None for study in studies):
        studies = [replace(study, clusters=key) for study, key in zip(studies, units, strict=True)]
    sides = [intraclass(study) for study in studies]
    first, second = (side.curve_of(side.form, fixed_raters=True) for side in sides)
    is_defined = bool(np.isfinite(first.se + second.se))
    together = _correlation(sides, units) if units and is_defined else 0.0
    curve = difference(first, second, together, min(side.scores.n_units for side in sides))
    if a.options.raters_are == "sampled":
        curve = _with_pool(_with_pool(curve, first, sides[0].curve, 1), second, sides[1].curve, -1)
    test = bar_test(curve.estimate, curve.se, 0, a.confidence, curve.limits) if is_defined else None
    return {
        "difference": figure(curve.estimate),
        "se": figure(curve.se),
        "test": test and test.replace(null_kappa=None, verdict=None),
        "bootstrap_ci": icc_interval(curve, a.confidence),
    }


def _correlation(sides: list[Intraclass], units: tuple[Ints, Ints]) -> float:
    """Return the correlation of the two ICCs, from the influence of the subjects or clusters that they share."""
    n = max(int(key.max()) for key in units) + 1
    count, influences = np.zeros(n), []
    for side, of_row in zip(sides, units, strict=True):
        key = of_row if side.scores.clusters is None else np.unique(of_row)
        count[key] = side.scores.count
        influences.append(totals(key, side.influence(side.form), n))
    return correlation(influences[0], influences[1], count)


def _with_pool(gap: Curve, fixed: Curve, sampled: Curve, sign: int) -> Curve:
    """Widen the difference by what sampled raters add to one side, whose `sign` in the difference is given."""

    def reach(z: Floats) -> Floats:
        wide, narrow = (curve.at(sign * z) - curve.estimate for curve in (sampled, fixed))
        return np.asarray(np.sqrt(np.maximum(wide**2 - narrow**2, 0)))

    return widened(gap, sampled.se**2 - fixed.se**2, reach, bound=2)
