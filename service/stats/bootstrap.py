"""Resample a fit: its formula again, on random weights."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from schemas.ratings import Floats, Ints, distinct, totals
from service.stats.budget import charge
from service.stats.draws import BLOCK, gamma_weights, multinomial_weights
from service.stats.fit import Fit, kappa_of
from service.stats.matrices import dense
from service.stats.terms import Term

FEWER_RESAMPLES = "Ask for fewer resamples, or send `bootstrap: false`."
_MOST_UNITS = 256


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
    values: Floats  # NaN where a resample's kappa is undefined
    groups: int | None  # set where the formula was linearised


Parts = Callable[[Floats], tuple[Floats, Floats]]  # (features, batch) sums -> observed and chance disagreement


class _Side:
    """One fit's share of a resampling: its statistics as one dense matrix, and its prior's draws."""

    def __init__(self, fit: Fit, plan: Plan, stream: int) -> None:
        self.fit, self._key = fit, (plan.seed, stream)
        self._prior_order = fit.prior[:, 0].argsort(kind="stable")
        self._prior_rows = len(fit.frequency) + self._prior_order
        self._whole: Floats | None = None
        self._prior_weights: tuple[int, Floats] | None = None

    def prior_weights(self, block: int, size: int) -> Floats:
        if self._prior_weights is None or self._prior_weights[0] != block:
            shape, scale = self.fit.prior[self._prior_order].T
            self._prior_weights = block, gamma_weights((*self._key, block), shape, size) * scale[:, None]
        return self._prior_weights[1]

    def exact(self, active: Ints) -> tuple[Floats, Parts]:
        blocks, rows = self.fit.model.statistics, np.concatenate([active, self._prior_rows])
        if self._whole is None and all(isinstance(block, np.ndarray) for block in blocks):
            self._whole = np.hstack(blocks)
        statistics = np.hstack([dense(block[rows]) for block in blocks]) if self._whole is None else self._whole[rows]
        return statistics, self._formula

    def _formula(self, sums: Floats) -> tuple[Floats, Floats]:
        terms, start = [], 0
        for block in self.fit.model.statistics:
            terms.append(Term(sums[start : start + block.shape[1]]))
            start += block.shape[1]
        observed, expected = self.fit.model.formula(*terms)
        return observed.value[0], expected.value[0]

    def tangent(self, active: Ints, problem: int) -> Floats:
        """For each unit and pseudo-subject, two numbers whose weighted means follow the formula to first order."""
        fit, rows = self.fit, np.concatenate([active, self._prior_rows])
        parts = zip((fit.observed, fit.expected), fit.slopes, strict=True)
        return np.array([value[problem] + fit.n[problem] * slope[rows, problem] for value, slope in parts])


def resample(fits: Sequence[Fit], plan: Plan, stream: int = 0) -> Iterator[Resampled | None]:
    """For each problem, resamples of one fit's kappa, or of the difference between two fits on the same units."""
    first = fits[0]
    sides = [_Side(fit, plan, 3 * stream + 1 + i) for i, fit in enumerate(fits)]
    width = sum(fit.width for fit in fits)
    n_units = np.count_nonzero(first.frequency, axis=0)
    is_exact = (n_units <= _MOST_UNITS) & ((width <= 64) | ((first.n < 200) & (width <= 2000)))
    is_defined = np.isfinite(sum(fit.kappa for fit in fits)) & (first.n_informative > 1)
    rows = np.where(is_exact, n_units, 50)
    cost = rows * (4 if plan.smoothed else 80) + np.where(is_exact, width * (15 + rows / 10), 0) + 60
    charge(plan.resamples * float(cost @ is_defined), FEWER_RESAMPLES)
    for problem in range(len(first.n)):
        yield _resample_one(sides, problem, plan, 3 * stream, is_exact[problem]) if is_defined[problem] else None


def _resample_one(sides: list[_Side], problem: int, plan: Plan, stream: int, is_exact: bool) -> Resampled:
    frequency = sides[0].fit.frequency[:, problem]
    active = frequency.nonzero()[0]
    if is_exact:
        active = active[frequency[active].argsort(kind="stable")]
        masses, models = frequency[active], [side.exact(active) for side in sides]
    else:
        masses, models = _grouped(sides, problem, active)
    values = np.zeros(plan.resamples)
    draw = gamma_weights if plan.smoothed else multinomial_weights
    for block, start in enumerate(range(0, plan.resamples, BLOCK)):
        size = min(BLOCK, plan.resamples - start)
        weights = draw((plan.seed, stream, block), masses, size)
        for sign, side, (statistics, parts) in zip((1, -1), sides, models, strict=False):
            sums = statistics[: len(masses)].T @ weights
            if len(side.fit.prior):
                sums += statistics[len(masses) :].T @ side.prior_weights(block, size)
            rounding = 1e-12 * side.fit.expected[problem]
            values[start : start + size] += sign * kappa_of(*parts(sums), rounding)
    return Resampled(values, None if is_exact else len(masses))


def _grouped(sides: list[_Side], problem: int, active: Ints) -> tuple[Floats, list[tuple[Floats, Parts]]]:
    """Units that move kappa alike, drawn as one: the sum of their weights has the law of one weight
    of their total mass.

    Influence is cut into steps of a quarter of its SD, which keeps the SE to 0.3%. Chance disagreement is cut finely
    enough to keep it to 1%, which only matters when a level is rare.
    """
    fit = sides[0].fit
    frequency, n = fit.frequency[active, problem], fit.n[problem]
    tangents = [side.tangent(active, problem) for side in sides]
    influence = contrast([side.fit.influence[active, problem] for side in sides])
    step = np.sqrt(frequency @ influence**2 / n) / 4
    key = np.rint(influence / (step or 1)).astype(np.int64)
    for side, tangent in zip(sides, tangents, strict=True):
        relative = tangent[1, : len(active)] / side.fit.expected[problem] - 1
        key = key * 1_000_003 + np.rint(relative / (0.035 * np.sqrt(n))).astype(np.int64)
    group = distinct(key)[1]
    masses = totals(group, frequency)
    order = masses.argsort(kind="stable")

    def group_means(values: Floats) -> Floats:
        return np.concatenate(
            [(totals(group, frequency * values[: len(active)]) / masses)[order], values[len(active) :]]
        )

    return masses[order], [(np.column_stack([*map(group_means, tangent)]), _as_parts) for tangent in tangents]


def _as_parts(sums: Floats) -> tuple[Floats, Floats]:
    return sums[0], sums[1]


def contrast(values: Sequence[Floats]) -> Floats:
    """The one value, or the first less the second."""
    return values[0] - values[1] if len(values) == 2 else values[0]
