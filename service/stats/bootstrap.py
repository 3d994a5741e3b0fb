"""Resample a fit: its formula again, on random weights."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from schemas.arrays import Flags, Floats, Ints, distinct, starts_of, totals
from service.stats.budget import charge
from service.stats.draws import BLOCK, Factors, Key, gamma_factors, multinomial_factors
from service.stats.fit import Fit, influence_on, kappa_of
from service.stats.matrices import chunks, dense
from service.stats.model import Model
from service.stats.terms import Term
from service.stats.weighting import Weighting

FEWER_RESAMPLES = "Ask for fewer resamples, or send `bootstrap: false`."
_MOST_UNITS = 256
_FEW_SUBJECTS = 200
_SUMS_AT_ONCE = 1 << 17  # so that they stay in the processor's cache


@dataclass(frozen=True)
class Plan:
    method: str
    resamples: int
    seed: int
    confidence: float

    @property
    def smoothed(self) -> bool:
        return self.method == "smoothed"


@dataclass(frozen=True)
class Resampled:
    problems: Ints
    values: Floats  # (problems, resamples); NaN where a resample's kappa is undefined
    groups: Ints  # how many were drawn in place of each problem's units; 0 where each unit was drawn


@dataclass(frozen=True)
class _Side:
    """What one fit sums in a resample, and how the sums give observed and chance disagreement."""

    statistics: Floats  # (features, entries)
    pseudo: Floats  # (features, problems, pseudo-subjects)
    parts: Callable[[Floats], Sequence[Floats]]


def resample(fits: Sequence[Fit], plan: Plan, stream: int = 0, wanted: Flags | bool = True) -> Iterator[Resampled]:
    """Resamples of one fit's kappa, or of the difference between two on the same units, some problems at a time.

    A problem with no kappa, or only one unit, has none, whether or not it is `wanted`.
    """
    n, n_units = fits[0].weighting.n, fits[0].weighting.sizes
    width = sum(fit.width for fit in fits)
    is_exact = (n_units <= _MOST_UNITS) & (n < _too_many_for_formula(fits, plan))
    is_defined = wanted & np.isfinite(sum(fit.kappa for fit in fits)) & (fits[0].n_informative > 1)
    rows = np.where(is_exact, n_units, np.minimum(n_units, 50))
    cost = rows * (4 if plan.smoothed else 80) + np.where(is_exact, width * (15 + rows / 10), 0) + 60
    charge(plan.resamples * float(cost @ is_defined), FEWER_RESAMPLES)
    for prepare, chosen, n_sums in ((_exact, is_exact, width), (_on_tangent, ~is_exact, 2)):
        problems = (chosen & is_defined).nonzero()[0]
        for part in chunks(len(problems), n_sums * max(plan.resamples, BLOCK), _SUMS_AT_ONCE):
            some = problems[part]
            weighting, sides = prepare(fits, some)
            values = _values(fits, some, weighting, sides, plan, 3 * stream)
            yield Resampled(some, values, weighting.sizes * (weighting.sizes < n_units[some]))


def _too_many_for_formula(fits: Sequence[Fit], plan: Plan) -> float:
    """The number of subjects from which the tangent plane stands in for the formula: the fewer, the wider that is.

    Its error falls as 1/n.
    """
    if plan.smoothed and not len(fits[0].prior):
        return 10  # on continuous scores the plane covers better, as it does not add the estimate's bias again
    if plan.smoothed:  # a formula by rater may have to serve for each of many levels or pairs
        return 60 if all(fit.width <= (16 if fit.model.by_rater else 64) for fit in fits) else 0
    width = sum(fit.width for fit in fits)
    # A classic resample may lack a level, which only the formula can tell.
    return np.inf if width <= 64 else _FEW_SUBJECTS if width <= 2000 else 0


def _values(
    fits: Sequence[Fit], problems: Ints, weighting: Weighting, sides: list[_Side], plan: Plan, stream: int
) -> Floats:
    draw, kappas = gamma_factors if plan.smoothed else multinomial_factors, []
    order = np.lexsort((weighting.count, weighting.problem))  # so that one table gets one interval, wherever it occurs
    weighting = replace(weighting, unit=weighting.unit[order], count=weighting.count[order])
    for i, (fit, side) in enumerate(zip(fits, sides, strict=True)):
        parts, rounding = [], 1e-12 * fit.expected[problems, None]
        for block, start in enumerate(range(0, plan.resamples, BLOCK)):
            size = min(BLOCK, plan.resamples - start)
            factors = [draw((plan.seed, stream, block), weighting, side.statistics[:, order], size)]
            if len(fit.prior):  # each side has pseudo-subjects of its own
                factors.append(_prior_factors((plan.seed, stream + 1 + i, block), fit.prior, side.pseudo, size))
            parts += [kappa_of(o, e, rounding) for o, e in map(side.parts, _products(factors))]
        kappas.append(parts[0] if len(parts) == 1 else np.hstack(parts))
    return contrast(kappas)


def _prior_factors(key: Key, prior: Floats, statistics: Floats, size: int) -> Factors:
    """All problems share the draws."""
    shape, scale = prior.T
    loading, table = gamma_factors(key, Weighting.single(shape), (statistics * scale).reshape(-1, len(scale)), size)
    return loading.reshape(*statistics.shape[:2], -1), table


def _products(factors: list[Factors]) -> Iterator[Floats]:
    """The (features, problems, resamples) sums, some resamples at a time."""
    loading = np.concatenate([left for left, _ in factors], axis=2)
    table = np.concatenate([rows for _, right in factors for rows in right])
    flat = loading.reshape(-1, len(table))
    for part in chunks(table.shape[1], len(flat), _SUMS_AT_ONCE):
        yield (flat @ table[:, part]).reshape(*loading.shape[:2], -1)


def _exact(fits: Sequence[Fit], problems: Ints) -> tuple[Weighting, list[_Side]]:
    (weighting, entries), sides = fits[0].weighting.take(problems), []
    for fit in fits:
        statistics = np.hstack([dense(block) for block in fit.statistics(entries)]).T
        pseudo = np.hstack([dense(block) for block in fit.pseudo_statistics]).T[:, None] * fit.unit_size[problems, None]
        sides.append(_Side(statistics, pseudo, partial(_by_formula, fit.model)))
    return weighting, sides


def _by_formula(model: Model, sums: Floats) -> list[Floats]:
    terms, start, flat = [], 0, sums.reshape(len(sums), -1)
    for block in model.statistics:
        terms.append(Term(flat[start : start + block.shape[1]]))
        start += block.shape[1]
    return [part.value.reshape(sums.shape[1:]) for part in model.formula(*terms)]


def _on_tangent(fits: Sequence[Fit], problems: Ints) -> tuple[Weighting, list[_Side]]:
    """Each unit as two numbers, whose weighted means follow observed and chance disagreement to first order.

    Units that move kappa alike are drawn as one: the sum of their weights has the law of one weight of their mass.
    """
    weighting, entries = fits[0].weighting.take(problems)
    group = _like_units(fits, problems, weighting, entries)
    mass = totals(group, weighting.count)
    problem = np.empty(len(mass), np.intp)
    problem[group] = weighting.problem
    n, sides = weighting.n, []
    for fit in fits:
        kappa, expected = fit.kappa[problems], fit.expected[problems]
        means = [totals(group, weighting.count * slope[entries]) / mass for slope in (fit.influence, fit.on_chance)]
        real = _as_means(kappa[problem], expected[problem], n[problem], *means)
        pseudo = _as_means(kappa[:, None], expected[:, None], n[:, None], *(x[problems] for x in fit.pseudo_slopes))
        highest = np.where(n < _FEW_SUBJECTS, np.maximum(2, 1 - kappa), np.inf)
        sides.append(_Side(real, pseudo, partial(_within_range, highest[:, None]) if n.min() < _FEW_SUBJECTS else list))
    return Weighting(starts_of(np.bincount(problem)), np.arange(len(mass)), mass, len(mass)), sides


def _as_means(kappa: Floats, expected: Floats, n: Floats, influence: Floats, on_chance: Floats) -> Floats:
    chance = 1 + n * on_chance
    return np.asarray(expected * np.array([(1 - kappa) * chance - n * influence, chance]))


def _within_range(highest_ratio: Floats, sums: Floats) -> list[Floats]:
    """Far from where it touches, the plane's chance disagreement can near 0. Kappa is held to -1, or its estimate."""
    return [sums[0], np.maximum(sums[1], sums[0] / highest_ratio)]


def _like_units(fits: Sequence[Fit], problems: Ints, weighting: Weighting, entries: Ints | slice) -> Ints:
    """Each entry's group, ordered by problem.

    Influence is cut into steps of a quarter of its SD, which keeps the SE to 0.3%. Chance disagreement is cut finely
    enough to keep it to 1%, which only matters when a level is rare.
    """
    influence, each, n = influence_on(fits)[entries], weighting.each, weighting.n
    step = np.sqrt(weighting.total(influence**2) / n) / 4
    traits = [influence / each(np.where(step > 0, step, 1))]
    traits += [fit.on_chance[entries] * each(np.sqrt(n) / 0.035) for fit in fits]
    group, n_groups = weighting.problem, len(weighting)
    for trait in traits:
        steps = np.rint(trait).astype(np.intp)
        lowest, span = steps.min(), int(np.ptp(steps)) + 1
        if span > 1:
            places, group = distinct(group * span + (steps - lowest), n_groups * span)
            n_groups = len(places)
    return group


def contrast(values: Sequence[Floats]) -> Floats:
    """The one value, or the first less the second."""
    return values[0] - values[1] if len(values) == 2 else values[0]
