"""How often a candidate is passed when it is exactly at the margin, and when it is a twin of the people.

Everyone sees a subject's latent normal score through noise, and cuts it into levels or gives it as it is.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri

from benchmarks.calibration.raters import EVEN, FIVE, RARE
from benchmarks.calibration.simulation import answers, covers, records, width, worst_and_mean
from benchmarks.harness import table

MARGIN = 0.1


@dataclass(frozen=True)
class Design:
    name: str
    n_subjects: int = 400
    per_subject: int = 3
    prevalence: tuple = EVEN  # none for scores, which are lognormal
    scale: str = "nominal"
    rho: float = 0.75  # the correlation of two people's latent scores
    n_workers: int = 0  # in a crowd
    n_sites: int = 1  # each has its own people, and its own mean score
    cluster_size: int = 1  # subjects with one latent score, on which a rater errs alike
    leans: bool = False  # a poor candidate's scores are shifted; otherwise it sometimes guesses

    def labels(self, rng, n, fault):
        """A row for each subject, with the candidate's rating first."""
        n, m = n // self.cluster_size, 1 + self.per_subject
        latent = self.rho**0.5 * rng.normal(size=(n, 1)) + (1 - self.rho) ** 0.5 * rng.normal(size=(n, m))
        guess = np.where(rng.random(n) < fault, rng.normal(size=n), latent[:, 0])
        latent[:, 0] = latent[:, 0] + 2 * fault if self.leans else guess
        latent = latent.repeat(self.cluster_size, axis=0)
        latent += 1.5 * (self.sites(len(latent)) - (self.n_sites - 1) / 2)[:, None]
        return (
            np.searchsorted(ndtri(np.cumsum(self.prevalence)[:-1]), latent) if self.prevalence else np.exp(latent / 2)
        )

    def sites(self, n):
        return np.arange(n) % self.n_sites

    def true_kappas(self, fault, n=2_000_000):
        """The candidate's and the people's, to about 0.001. Chance pairs a subject with another of its site."""
        candidate, first, second = replace(self, cluster_size=1).labels(np.random.default_rng(0), n, fault).T[:3]
        distance = {"nominal": lambda gap: gap != 0, "ordinal": abs, "interval": np.square}[self.scale]

        def kappa(a, b):
            return 1 - np.mean(distance(a - b)) / np.mean(distance(a - np.roll(b, self.n_sites)))

        return (kappa(candidate, first) + kappa(candidate, second)) / 2, kappa(first, second)

    def study(self, rng, fault):
        n, m = self.n_subjects, self.per_subject
        people = m * self.sites(n)[:, None] + np.arange(m)
        if self.n_workers:
            people = self.n_workers * self.sites(n)[:, None] + rng.random((n, self.n_workers)).argpartition(m)[:, :m]
        found = records(self.labels(rng, n, fault), np.column_stack([np.full(n, -1), people]))
        if self.cluster_size > 1:
            found = [record | {"cluster": record["subject"] // self.cluster_size} for record in found]
        levels = {"levels": list(range(len(self.prevalence)))} if self.prevalence else {}
        return levels | {"records": found, "scale": self.scale, "candidates": [-1], "margin": MARGIN}


DESIGNS = [
    Design("Two even levels"),
    Design("Two even levels, low agreement", rho=0.5),
    Design("Two even levels, a leaning candidate", leans=True),
    Design("A 10% level", prevalence=RARE),
    Design("Five nominal levels", prevalence=FIVE),
    Design("Five ordered levels", prevalence=FIVE, scale="ordinal"),
    Design("Five ordered levels, a leaning candidate", prevalence=FIVE, scale="ordinal", leans=True),
    Design("Skewed scores", prevalence=(), scale="interval"),
    Design("Skewed scores, 50 subjects, a leaning candidate", 50, prevalence=(), scale="interval", leans=True),
    Design("A thin crowd: 600 workers", n_workers=600),
    Design("A thin crowd, five ordered levels", n_workers=600, prevalence=FIVE, scale="ordinal"),
    Design("A thin crowd, skewed scores", n_workers=600, prevalence=(), scale="interval"),
    Design("40 workers", n_workers=40),
    Design("Two sites", n_sites=2),
    Design("Two sites, each a crowd", n_sites=2, n_workers=60),
    Design("Two sites, skewed scores", n_sites=2, prevalence=(), scale="interval"),
    Design("Clusters of four", cluster_size=4),
    Design("Two people", per_subject=2),
    Design("50 subjects, high agreement", 50, rho=0.95),
    Design("30 subjects, a 10% level", 30, prevalence=RARE),
]


def measure(studies, rng, design):
    """Passed at the margin; the interval's coverage and width there; a twin passed; a twin called better or worse."""
    fault = brentq(lambda fault: np.subtract(*design.true_kappas(fault)) + MARGIN, 0, 1, xtol=1e-3)
    poor, twins = (
        [answer.candidates[0] for answer in answers("judges", (design.study(rng, level) for _ in range(studies)))]
        for level in (fault, 0)
    )
    return (
        np.mean([found.can_stand_in is True for found in poor]),
        covers([found.bootstrap_ci for found in poor], -MARGIN),
        width([found.bootstrap_ci for found in poor]),
        np.mean([found.can_stand_in is True for found in twins]),
        np.mean([found.verdict in ("better", "worse") for found in twins]),
    )


def decisions(run):
    columns = "Passed at the margin", "Covers there", "Width", "Twin passed", "Twin called better or worse"
    with table("400 subjects and three people each, unless stated", *columns) as row:
        for design, (at_margin, coverage, wide, twin, wrong) in zip(DESIGNS, run(measure, DESIGNS), strict=True):
            row(design.name, f"{at_margin:.1%}", f"{coverage:.2f}", f"{wide:.2f}", f"{twin:.0%}", f"{wrong:.1%}")


def measure_own_interval(studies, rng, design):
    found = answers("judges", (design.study(rng, 0.2) for _ in range(studies)))
    return covers([answer.candidates[0].kappa_candidate_ci for answer in found], design.true_kappas(0.2)[0])


def own_interval(run):
    with table("`kappa_candidate_ci`", "Covers: worst (mean)") as row:
        row(f"{len(DESIGNS)} designs", worst_and_mean(run(measure_own_interval, DESIGNS)))


PARTS = [decisions, own_interval]
