"""Resamples of kappa, or of the difference between two kappas on the same units.

A resample is linearised: it is 1 - sum(w o) / sum(w e) for random weights w, with each unit's o and e held at their
values in the data (see influence.py). The error of that falls as 1/n. Only the classic bootstrap of a small study
computes kappa afresh, since it must match other tools, and tell when a resample has no kappa.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kappa_service.arrays import Floats, Ints, chunks, distinct, totals
from kappa_service.stats.inference.clusters import cluster_stretch, pseudo_subject_weight
from kappa_service.stats.inference.variates import Seed, gamma_sums, multinomial_sums, multinomial_weights
from kappa_service.stats.influence import MOST_RATINGS_REFITTED, MOST_UNITS_REFITTED, Fit, Refit

_RESAMPLES_AT_ONCE = 1 << 16  # so that they stay in the processor's cache


@dataclass(frozen=True)
class BootstrapPlan:
    method: str
    resamples: int
    seed: int
    confidence: float

    @property
    def smoothed(self) -> bool:
        return self.method == "smoothed"


class Resampled(NamedTuple):
    values: Floats  # NaN where a resample has no kappa
    linearised: bool
    groups: int | None  # how many were drawn in place of the units, if fewer


def contrast(values: Sequence[Floats]) -> Floats:
    """Return the one value, or the first less the second."""
    return values[0] - values[1] if len(values) == 2 else values[0]


def resample(fits: Sequence[Fit], plan: BootstrapPlan, stream: int = 0) -> Iterator[Resampled]:
    """Yield each study's resamples of one fit's kappa, or of the first less the second. Streams are independent."""
    seed, influence = (plan.seed, stream), np.nan_to_num(contrast([fit.influence for fit in fits]))
    linearised = _linearised(fits, influence, plan, seed)
    refits = [fit.refit for fit in fits if fit.refit]
    if plan.smoothed or len(refits) < len(fits):
        return linearised
    n_units, n_ratings = np.bincount(fits[0].study), np.max([refit.n_ratings for refit in refits], axis=0)
    is_small = (n_units <= MOST_UNITS_REFITTED) & (n_ratings <= MOST_RATINGS_REFITTED)
    return (
        _refitted(fits[0], refits, study, influence, plan, seed) if is_small[study] else linear
        for study, linear in enumerate(linearised)
    )


def _refitted(
    first: Fit, refits: Sequence[Refit], study: int, influence: Floats, plan: BootstrapPlan, seed: Seed
) -> Resampled:
    kappas = []
    units = np.flatnonzero(first.study == study)
    units = units[np.lexsort((influence[units].round(12), first.count[units]))]  # whatever the input's order
    place = np.zeros(len(first.study), np.intp)
    place[units] = np.arange(len(units))
    weights = multinomial_weights(seed, first.count[units], plan.resamples)
    for refit in refits:
        held = np.flatnonzero(first.study[refit.unit] == study)
        patterns, column = np.unique(refit.pattern[held], return_inverse=True)
        contents = np.zeros((len(units), len(patterns)))
        np.add.at(contents, (place[refit.unit[held]], column), refit.amount[held])
        batches = chunks(plan.resamples, len(patterns))
        kappas.append(np.concatenate([refit.kappas(patterns, weights[some] @ contents) for some in batches]))
    return Resampled(contrast(kappas), False, None)


def _linearised(fits: Sequence[Fit], influence: Floats, plan: BootstrapPlan, seed: Seed) -> Iterator[Resampled]:
    """Yield each study's resamples. Units that move kappa alike are drawn as one, with the sum of their weights."""
    first = fits[0]
    examples, group = _like_units(fits, influence)
    study, mass = first.study[examples], totals(group, first.count)
    means = np.array([totals(group, first.count * values) / mass for fit in fits for values in _unit_values(fit)])
    n_groups, n_units = np.bincount(study), np.bincount(first.study)
    starts = np.concatenate([[0], n_groups.cumsum()])
    draw = gamma_sums if plan.smoothed else multinomial_sums
    for some in chunks(len(first), plan.resamples, _RESAMPLES_AT_ONCE):
        own = slice(starts[some.start], starts[some.stop])
        sums = draw((*seed, 0), study[own] - some.start, mass[own], means[:, own], plan.resamples)
        kappas = []
        for side, fit in enumerate(fits):
            observed, expected = sums[2 * side : 2 * side + 2] + _prior_sums(fit, some, plan, (*seed, 1 + side))
            estimate = fit.kappa[some, None]
            values = _bounded_kappas(observed, expected, estimate)
            if plan.smoothed and fit.subject_squares is not None:
                values = estimate + cluster_stretch(fit)[some, None] * (values - estimate)
                values = values.clip(np.where(estimate >= -1, -1, 2 * estimate - 1), 1)
            kappas.append(values)
        for values, groups, units in zip(
            contrast(kappas), n_groups[some].tolist(), n_units[some].tolist(), strict=True
        ):
            yield Resampled(values, True, groups if groups < units else None)


def _unit_values(fit: Fit) -> tuple[Floats, Floats]:
    """Return each unit's o and e, with e scaled up where alpha's small-sample factor would shift the resamples."""
    total = fit.total(fit.unit_expected)
    shortfall = np.where(total > 0, fit.total_size * fit.expected / total, 1)
    return fit.unit_observed, fit.unit_expected * shortfall[fit.study]


def _like_units(fits: Sequence[Fit], influence: Floats) -> tuple[Ints, Ints]:
    """Group the units that move kappa alike. Return one unit of each group, by study, and each unit's group.

    Influence is cut into steps of a quarter of its SD, which keeps the SE to 0.3%. Chance disagreement is cut finely
    enough to keep it to 1%, which only matters when a level is rare.
    """
    first = fits[0]
    n = first.n_units
    traits = [(influence, np.sqrt(first.variance(influence) / n) / 4)]
    traits += [(fit.unit_expected, 0.035 * fit.total_size * fit.expected / np.sqrt(n)) for fit in fits]
    group, n_groups = first.study, len(first)
    for trait, step in traits:
        # The odd shift keeps simple fractions from falling halfway between two steps.
        steps = np.rint(trait / np.where(step > 0, step, np.inf)[first.study] + 0.123).astype(np.intp)
        steps -= steps.min()
        span = int(steps.max()) + 1
        examples, group = distinct(group * span + steps, n_groups * span)
        n_groups = len(examples)
    return examples, group


def _prior_sums(fit: Fit, studies: slice, plan: BootstrapPlan, seed: Seed) -> Floats | float:
    """Return the pseudo-subjects' weighted o and e, in each resample of these studies."""
    if not (plan.smoothed and (prior := fit.prior)):
        return 0
    weight = prior.scale * pseudo_subject_weight(fit)[studies, None]
    values = np.concatenate([prior.observed[studies] * weight, prior.expected[studies] * weight])
    sums = gamma_sums(seed, np.zeros(len(prior.shape), np.intp), prior.shape, values, plan.resamples)
    return sums.reshape(2, -1, plan.resamples)


def _bounded_kappas(observed: Floats, expected: Floats, estimate: Floats) -> Floats:
    """Return the resamples' kappas, held to -1 unless the estimate is lower, since a linearised d_e can near 0."""
    highest_ratio = np.where(estimate >= -1, 2, 2 * (1 - estimate))
    observed = np.maximum(observed, 1e-300)
    return np.asarray(1 - observed / np.maximum(expected, observed / highest_ratio))
