"""A judge rates every subject and a person checks some: the corrected figures, the kappa, and the baseline's gate.

The width is set against that of prediction-powered inference with a tuned weight (PPI++; Angelopoulos, Duchi and
Zrnic 2023), which is ppi-python's default. It assumes that the checked subjects are a random sample.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from benchmarks.calibration.simulation import ask, covers, rows, width
from benchmarks.harness import table
from kappa_service.results.base import Limits

FIVE = (0.05, 0.1, 0.2, 0.35, 0.3)


@dataclass(frozen=True)
class Design:
    """The person and the judges see one latent normal score. A judge sees it through noise, and is lenient."""

    name: str
    n_checked: int = 150
    n_subjects: int = 3000
    prevalence: tuple = (0.3, 0.7)  # none for scores, which are lognormal
    scale: str = "nominal"
    rho: float = 0.85  # the correlation of a judge's latent score with the person's
    leniency: float = 0.3
    checks: str = "random"  # or half of them go to the judge's "fails", the "other's fails", or their "disputes"
    fail_share: float = 0.5  # of the checks
    cluster_size: int = 1

    def labels(self, rng, n):
        """Return the person's ratings, the judge's, and those of another judge like it."""
        own = rng.normal(size=(3, n))
        shared = rng.normal(size=(3, n // self.cluster_size)).repeat(self.cluster_size, axis=1)
        truth, *noise = (own + shared) / 2**0.5
        latent = np.array([truth, *(self.rho * truth + (1 - self.rho**2) ** 0.5 * x + self.leniency for x in noise)])
        if not self.prevalence:
            return np.exp(latent / 2)
        return 1.0 * np.searchsorted(ndtri(np.cumsum(self.prevalence)[:-1]), latent)

    def truths(self):
        """Return the last level's share or the mean, the judge's kappa, and its sensitivity to the first level."""
        person, judge, _ = replace(self, cluster_size=1).labels(np.random.default_rng(0), 2_000_000)
        distance = {"nominal": lambda gap: gap != 0, "ordinal": abs, "interval": np.square}[self.scale]
        kappa = 1 - np.mean(distance(person - judge)) / np.mean(distance(person - np.roll(judge, 1)))
        return self.outcome(person).mean(), kappa, np.mean(judge[person == 0] == 0) if self.prevalence else np.nan

    def outcome(self, labels):
        return 1.0 * (labels == len(self.prevalence) - 1) if self.scale == "nominal" else labels

    def is_checked(self, rng, judge, other):
        if self.checks == "random":
            return np.arange(len(judge)) < self.n_checked
        lowest = other if self.checks == "other's fails" else judge
        is_picked = judge != other if self.checks == "disputes" else lowest <= np.quantile(lowest, 0.08)
        n_picked, is_checked = round(self.fail_share * self.n_checked), np.zeros(len(judge), bool)
        for subjects, n in ((is_picked, n_picked), (~is_picked, self.n_checked - n_picked)):
            is_checked[rng.permutation(np.flatnonzero(subjects))[:n]] = True
        return is_checked

    def study(self, rng):
        """Return a request, and the limits of PPI++ on the same data."""
        person, judge, other = self.labels(rng, self.n_subjects)
        is_checked = self.is_checked(rng, judge, other)
        columns = {"person": np.where(is_checked, person, np.nan), "judge": judge, "other": other}
        names = ["judge"] if self.checks in ("random", "fails") else ["judge", "other"]
        request = {"ratings": {name: rows(columns[name]) for name in ("person", *names)}, "candidates": names}
        request |= {"scale": self.scale, **({"levels": list(range(len(self.prevalence)))} if self.prevalence else {})}
        if self.cluster_size > 1:
            request["clusters"] = (np.arange(self.n_subjects) // self.cluster_size).tolist()
        y, x = self.outcome(person), self.outcome(judge)
        return request, ppi_limits(y[is_checked], x[is_checked], x[~is_checked])


def ppi_limits(y, x, unchecked):
    n, n_more = len(y), len(unchecked)
    tuned = np.cov(y, x, ddof=0)[0, 1] / ((1 + n / n_more) * np.var(np.concatenate([x, unchecked]), ddof=1))
    weight = np.clip(tuned, 0, 1)
    estimate = weight * unchecked.mean() + np.mean(y - weight * x)
    reach = ndtri(0.975) * np.sqrt(np.var(weight * unchecked) / n_more + np.var(y - weight * x) / n)
    return Limits(estimate - reach, estimate + reach)


DESIGNS = [
    Design("Pass or fail"),
    Design("Pass or fail, 30 checks", 30),
    Design("Pass or fail, 1,000 checks", 1000),
    Design("A judge that is nearly always right", 100, rho=0.997, leniency=0),
    Design("A useless judge", rho=0),
    Design("A 5% level", 200, prevalence=(0.95, 0.05)),
    Design("Twenty nominal levels", prevalence=(0.05,) * 20, rho=0.99, leniency=0),
    Design("Five ordered levels: the mean", prevalence=FIVE, scale="ordinal"),
    Design("Ten ordered levels, 40 checks", 40, prevalence=(0.1,) * 10, scale="ordinal"),
    Design("Skewed scores", prevalence=(), scale="interval"),
    Design("Clusters of five", 200, cluster_size=5),
    Design("Half of the checks on the judge's fails", 200, prevalence=(0.15, 0.85), checks="fails"),
    Design("Nine checks in ten on its fails", 200, prevalence=(0.15, 0.85), checks="fails", fail_share=0.9),
    Design("A sixth of the checks on its fails", 200, prevalence=(0.15, 0.85), checks="fails", fail_share=0.17),
    Design("Half on another judge's fails", 200, prevalence=(0.15, 0.85), checks="other's fails"),
    Design("Half on two judges' disputes", 200, checks="disputes"),
    Design("Five ordered levels, half on the lowest", prevalence=FIVE, scale="ordinal", checks="fails"),
    Design("Skewed scores, half on the lowest", prevalence=(), scale="interval", checks="fails"),
]


def measure(studies, rng, design):
    """Return the coverage and width of the corrected figure, the same for PPI++, and two more coverages."""
    truth, kappa, sensitivity = design.truths()
    requests, peers = zip(*(design.study(rng) for _ in range(studies)), strict=True)
    found = [ask("judges", request).candidates[0] for request in requests]
    corrected = [judge.corrected.mean or judge.corrected.by_level[-1] for judge in found]
    missed = [judge.against_panel.by_level[0].sensitivity_ci for judge in found if judge.against_panel.by_level]
    return (
        *(measured for limits in (corrected, peers) for measured in (covers(limits, truth), width(limits))),
        covers([judge.kappa_candidate_ci for judge in found], kappa),
        covers(missed, sensitivity) if missed else np.nan,
    )


def corrected(run):
    columns = "Covers", "Width", "PPI++ covers", "Its width", "Kappa covers", "Sensitivity covers"
    with table("150 to 200 checks of 3,000, unless stated", *columns) as row:
        for design, figures in zip(DESIGNS, run(measure, DESIGNS), strict=True):
            row(
                design.name,
                *("" if np.isnan(x) else f"{x:.{d}f}" for x, d in zip(figures, (2, 3, 2, 3, 2, 2), strict=True)),
            )


GATES = [
    Design("Pass or fail, 200 checks", 200, 1000),
    Design("Pass or fail, 600 checks", 600, 1000),
    Design("Five ordered levels, 200 checks", 200, 1000, FIVE, "ordinal"),
    Design("Skewed scores, 200 checks", 200, 1000, (), "interval"),
    Design("Half of 200 on the baseline's fails", 200, 1000, checks="fails"),
]


def measure_gate(studies, rng, design, margin=0.1):
    """The new prompt repeats the old one, but a fifth of the time thinks afresh; a worse one also guesses sometimes.

    One who guesses a share q of the time has 1 - q of the kappa.
    """

    def gate(guessing):
        person, old, afresh = design.labels(rng, design.n_subjects)
        new = np.where(rng.random(len(old)) < 0.2, afresh, old)
        new = np.where(rng.random(len(old)) < guessing, rng.permutation(new), new)
        columns = {"person": np.where(design.is_checked(rng, old, new), person, np.nan), "old": old, "new": new}
        request = design.study(rng)[0] | {"ratings": {name: rows(column) for name, column in columns.items()}}
        answer = ask("judges", request | {"candidates": ["old", "new"], "baseline": "old", "margin": margin})
        return answer.candidates[1].against_baseline

    poor, twins = ([gate(guessing) for _ in range(studies)] for guessing in (margin / design.truths()[1], 0))
    passed = [np.mean([found.no_worse is True for found in gates]) for gates in (poor, twins)]
    return passed[0], covers(poor, -margin), width(poor), passed[1]


def baseline(run):
    with table("A margin of 0.1", "Passed at the margin", "Covers there", "Width", "Twin passed") as row:
        for design, (at_margin, coverage, wide, twin) in zip(GATES, run(measure_gate, GATES), strict=True):
            row(design.name, f"{at_margin:.1%}", f"{coverage:.2f}", f"{wide:.2f}", f"{twin:.0%}")


PARTS = [corrected, baseline]
