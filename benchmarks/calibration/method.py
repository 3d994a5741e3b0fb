"""What the report chooses and adds: raters as a sample, each rater's figures, and shares."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import ndtri

from benchmarks.calibration.latent import Cutters
from benchmarks.calibration.raters import EVEN, FIVE, RARE
from benchmarks.calibration.simulation import answers, covers, records, rejects, width, worst_and_mean
from benchmarks.harness import table

_FOR_THE_TRUTH = 2_000_000  # pairs of ratings


def _scale(prevalence):
    return {"levels": list(range(len(prevalence))), "scale": "ordinal"}


@dataclass(frozen=True)
class Pool:
    """Raters who cut a latent score, each with their own skill and offset."""

    prevalence: tuple
    skills: tuple  # the least and the most share of a rater's variance that is the subject's
    offsets: float  # their SD

    def raters(self, rng, m):
        return rng.uniform(*self.skills, m), self.offsets * rng.normal(size=m)

    def labels(self, rng, raters, who):
        skill, offset = (trait[who] for trait in raters)
        scores = skill**0.5 * rng.normal(size=(len(who), 1)) + (1 - skill) ** 0.5 * rng.normal(size=who.shape)
        return ndtri(np.cumsum(self.prevalence)[:-1]).searchsorted(scores + offset)

    def kappa(self, rng):
        """Linear, with two fresh raters for every subject."""
        who = np.arange(2 * _FOR_THE_TRUTH).reshape(-1, 2)
        first, second = self.labels(rng, self.raters(rng, who.size), who).T
        return 1 - abs(first - second).mean() / abs(first - rng.permutation(second)).mean()


POOLS = [Pool(EVEN, (0.4, 0.9), 0.3), Pool(FIVE, (0.6, 0.9), 0.3), Pool(RARE, (0.7, 0.7), 0.0)]


def everyone(n, m):
    return lambda rng: np.tile(np.arange(m), (n, 1))


def crowd(n, m, busiest):
    """Three ratings a subject. The k-th busiest worker does 1 / k^busiest as much as the first."""
    log_share = -busiest * np.log(np.arange(1, m + 1))
    return lambda rng: (log_share + rng.gumbel(size=(n, m))).argpartition(-3)[:, -3:]


DESIGNS = {
    "3 raters, 200 subjects": everyone(200, 3),
    "5 raters, 30 subjects": everyone(30, 5),
    "5 raters, 400 subjects": everyone(400, 5),
    "12 raters, 200 subjects": everyone(200, 12),
    "A crowd of 100, even workloads": crowd(600, 100, 0),
    "A crowd of 100, a few do most": crowd(600, 100, 1),
}


def measure_sampled(studies, rng, case):
    design, pool = DESIGNS[case[0]], case[1]

    def study(raters=None):
        who = design(rng)
        return records(pool.labels(rng, raters or pool.raters(rng, who.max() + 1), who), who)

    truth, scale, sampled = pool.kappa(rng), _scale(pool.prevalence), {"raters_are": "sampled"}
    data = [study() for _ in range(studies)]
    fixed, found = (
        [answer.primary for answer in answers("report", (scale | extra | {"records": x} for x in data), "primary")]
        for extra in ({}, sampled)
    )
    sides = (
        {"a": {"records": a}, "b": {"records": [row | {"rater": -1 - row["rater"]} for row in b]}, "paired": False}
        for a, b in zip(data, data[1:] + data[:1], strict=True)
    )
    compared = answers("compare", (scale | sampled | two for two in sides), "difference")
    return [
        covers([answer.bootstrap_ci for answer in fixed], truth),
        covers([answer.bootstrap_ci for answer in found], truth),
        covers([answer.bootstrap_ci for answer in compared], 0),
        rejects([answer.test for answer in compared]),
        width([answer.bootstrap_ci for answer in found]),
    ]


def sampled_raters(run):
    found = np.reshape(run(measure_sampled, product(DESIGNS, POOLS)), (len(DESIGNS), len(POOLS), -1))
    columns = "Default", "`sampled`", "`compare`, sampled", "Most rejected at 5%", "Width, `sampled`"
    with table("The pool's kappa: worst (mean) coverage", *columns) as row:
        for name, cases in zip(DESIGNS, found, strict=True):
            row(name, *map(worst_and_mean, cases.T[:3]), f"{cases[:, 3].max():.1%}", f"{cases[:, 4].mean():.2f}")


FIGURES = (
    "Percent agreement",
    "Specific agreement",
    "A rater's kappa with the rest",
    "A rater's kappa with gold",
    "Accuracy",
    "Sensitivity",
    "Specificity",
    "Precision",
)


def measure_shares(studies, rng, case):
    """Of the rarest level. In a cluster, subjects are much alike, and so are the raters' errors on them."""
    prevalence, rho, n, per_cluster = case
    raters, rare = Cutters(rho, prevalence), int(np.argmin(prevalence))

    def labels(n_units):
        def normal(m):
            return (rng.normal(size=(n_units, 1, m)) + rng.normal(size=(n_units, per_cluster, m))).reshape(-1, m)

        return raters.cuts.searchsorted((rho / 2) ** 0.5 * normal(1) + ((1 - rho) / 2) ** 0.5 * normal(4))

    first, second = raters.labels(rng, _FOR_THE_TRUTH, 2).T
    agreement, again = np.mean(first == second), np.mean(second[first == rare] == rare)
    neither = np.mean(second[first != rare] != rare)
    options = {"levels": list(range(len(prevalence)))}
    options |= {"clusters": np.arange(n).repeat(per_cluster).tolist()} if per_cluster > 1 else {}
    bodies = [options | {"ratings": labels(n).tolist()} for _ in range(studies)]
    found, with_gold = answers("fleiss", bodies), answers("raters", (body | {"gold": 3} for body in bodies))
    own, with_rest = ([answer.raters[0] for answer in some] for some in (with_gold, answers("raters", bodies)))
    levels = [rater.by_level[rare] for rater in own]

    def of(items, figure, interval, truth):
        return covers([getattr(item, interval) for item in items if getattr(item, figure) is not None], truth)

    return [
        of(found, "p_o", "p_o_ci", agreement),
        of([answer.by_level[rare] for answer in found], "specific_agreement", "specific_agreement_ci", again),
        of(with_rest, "kappa", "bootstrap_ci", raters.kappa),
        of(own, "kappa", "bootstrap_ci", raters.kappa),
        of(own, "accuracy", "accuracy_ci", agreement),
        of(levels, "sensitivity", "sensitivity_ci", again),
        of(levels, "specificity", "specificity_ci", neither),
        of(levels, "precision", "precision_ci", again),
    ]


def shares(run):
    sizes = {"20 subjects": (20, 1), "200 subjects": (200, 1), "15 clusters of 8": (15, 8)}
    cases = [(*raters, *size) for size in sizes.values() for raters in product((EVEN, RARE, FIVE), (0.5, 0.95))]
    found = np.reshape(run(measure_shares, cases), (len(sizes), -1, len(FIGURES)))
    with table("Worst (mean) coverage", *sizes) as row:
        for name, by_size in zip(FIGURES, found.transpose(2, 0, 1), strict=True):
            row(name, *map(worst_and_mean, by_size))


PARTS = [sampled_raters, shares]
