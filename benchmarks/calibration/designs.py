"""The report's headline in designs where a plain coefficient answers another question, and intervals with clusters."""

from functools import partial
from itertools import product

import numpy as np

from benchmarks.calibration.latent import Cutters
from benchmarks.calibration.raters import EVEN, RARE
from benchmarks.calibration.simulation import answers, covers, records, rejects, rows, width, worst_and_mean
from benchmarks.harness import table


def _workers(rng, n, per_subject, n_workers):
    return rng.random((n, n_workers)).argpartition(per_subject - 1)[:, :per_subject]


def _records_with_gaps(labels, raters):
    return {"records": [record for record in records(labels, raters) if record["label"] == record["label"]]}


def tie_breaks(rng, raters, n, n_workers=None, followed=1.0, audited=0.0, n_first=2, n_more=1):
    """A share of the disputes is `followed` up, and a share of the rest `audited`: by the same raters, or by any."""
    labels = raters.labels(rng, n, n_first + n_more).astype(float)
    is_disputed = np.ptp(labels[:, :n_first], axis=1) > 0
    labels[rng.random(n) >= np.where(is_disputed, followed, audited), n_first:] = np.nan
    if n_workers is None:
        return {"ratings": rows(labels)}
    return _records_with_gaps(labels, _workers(rng, n, n_first + n_more, n_workers))


def second_reading(rng, raters, n, sampled=0.1, n_first_readers=1, in_turn=False):
    """A second reader sees every subject that the first flagged, and a `sampled` share of the rest."""
    labels = raters.labels(rng, n, 2).astype(float)
    labels[(labels[:, 0] == 0) & (rng.random(n) >= sampled), 1] = np.nan
    who = np.column_stack([rng.integers(n_first_readers, size=n), np.full(n, -1)])
    return _records_with_gaps(labels, rng.permuted(_workers(rng, n, 2, n_first_readers), axis=1) if in_turn else who)


def at_sites(rng, raters, n, n_sites, per_site, per_subject=2):
    """Half of the sites have the levels the other way round, which leaves their kappa as it is."""
    site = np.arange(n)[:, None] % n_sites
    who = site * per_site + _workers(rng, n, per_subject, per_site)
    return {"records": records(raters.labels(rng, n, per_subject) ^ site % 2, who)}


DESIGNS = {
    "2 sites of 100 subjects": partial(at_sites, n=200, n_sites=2, per_site=2),
    "30 sites of 20 subjects": partial(at_sites, n=600, n_sites=30, per_site=2),
    "2 crowds of 100 workers": partial(at_sites, n=600, n_sites=2, per_site=100),
    "A crowd, 5 ratings a worker": partial(at_sites, n=600, n_sites=1, per_site=360, per_subject=3),
    "A crowd, 2 ratings a worker": partial(at_sites, n=600, n_sites=1, per_site=600),
    "A crowd, mostly 1 rating a worker": partial(at_sites, n=200, n_sites=1, per_site=2000, per_subject=3),
    "A tie-breaker, 20 subjects": partial(tie_breaks, n=20),
    "A tie-breaker, 400 subjects": partial(tie_breaks, n=400),
    "A tie-breaker who also audits a fifth": partial(tie_breaks, n=400, audited=0.2),
    "5 raters break ties in turn, 40 subjects": partial(tie_breaks, n=40, n_workers=5),
    "5 raters break ties in turn, 400 subjects": partial(tie_breaks, n=400, n_workers=5),
    "The same, with half of the ties broken": partial(tie_breaks, n=400, n_workers=5, followed=0.5),
    "The same, with 9 in 10 broken and a tenth audited": partial(
        tie_breaks, n=400, n_workers=5, followed=0.9, audited=0.1
    ),
    "The same, with 6 in 10 broken and 15% audited": partial(
        tie_breaks, n=400, n_workers=5, followed=0.6, audited=0.15
    ),
    "A crowd adds 2 ratings unless 3 agree": partial(tie_breaks, n=400, n_workers=200, n_first=3, n_more=2),
    "A third rating at random": partial(tie_breaks, n=400, n_workers=5, followed=0.3, audited=0.3),
    "A second reader of the flagged and a tenth of 2,000": partial(second_reading, n=2000),
    "The same, with a hundredth": partial(second_reading, n=2000, sampled=0.01),
    "The same, with a third of 200": partial(second_reading, n=200, sampled=1 / 3),
    "The same, after 10 first readers": partial(second_reading, n=2000, n_first_readers=10),
    "The same, among 4 readers in turn": partial(second_reading, n=2000, n_first_readers=4, in_turn=True),
}


def measure_headline(studies, rng, name):
    raters = Cutters.with_kappa(0.4, (0.8, 0.2))
    bodies = [{"levels": [0, 1]} | DESIGNS[name](rng, raters) for _ in range(studies)]
    primaries = [answer.primary for answer in answers("report", bodies, "primary") if answer.primary.kappa is not None]
    means = (np.mean([answer.kappa for answer in some]) for some in (answers("fleiss", bodies), primaries))
    intervals = [answer.bootstrap_ci for answer in primaries]
    return [*means, covers(intervals, raters.kappa), width(intervals)]


def headline(run):
    with table("A true kappa of 0.40", "Mean of `fleiss`", "Mean headline", "Coverage", "Width") as row:
        for name, figures in zip(DESIGNS, run(measure_headline, DESIGNS), strict=True):
            row(name, *(f"{value:.2f}" for value in figures))


def measure_size(studies, rng, name):
    raters = Cutters(0.0, (0.8, 0.2))
    bodies = ({"levels": [0, 1], "bootstrap": False} | DESIGNS[name](rng, raters) for _ in range(4 * studies))
    return rejects([answer.test for answer in answers("conger", bodies)])


def size(run):
    names = list(DESIGNS)[:6]
    with table("Chance alone", "Conger's z test rejects at 5%") as row:
        for name, share in zip(names, run(measure_size, names), strict=True):
            row(name, f"{share:.1%}")


CLUSTERS = {"10 of 50": (10, 50, 0), "20 of 4": (20, 4, 0), "20 of 100": (20, 100, 0), "30, uneven": (30, 8, 1.0)}
ALIKE = {"Independent subjects": 0.0, "Clusters share 30% of all variance": 0.3, "Clusters share 90%": 0.9}


def measure_clusters(studies, rng, case):
    """A cluster's subjects share a part of their latent score, and of each rater's error."""
    shared, (n_clusters, typical_size, spread), prevalence, rho = ALIKE[case[0]], CLUSTERS[case[1]], *case[2:]
    raters = Cutters(rho, prevalence)

    def study():
        cluster = np.arange(n_clusters).repeat(np.ceil(typical_size * rng.lognormal(0, spread, n_clusters)).astype(int))
        normal = shared**0.5 * rng.normal(size=(n_clusters, 3))[cluster]
        normal += (1 - shared) ** 0.5 * rng.normal(size=normal.shape)
        labels = raters.cuts.searchsorted(rho**0.5 * normal[:, :1] + (1 - rho) ** 0.5 * normal[:, 1:])
        return {"levels": [0, 1], "ratings": labels.tolist(), "clusters": cluster.tolist()}

    intervals = [answer.bootstrap_ci for answer in answers("cohen", (study() for _ in range(studies)))]
    return covers(intervals, raters.kappa), width(intervals)


def clusters(run):
    cases = list(product(ALIKE, CLUSTERS, (EVEN, RARE), (0.6, 0.95)))
    figures = np.reshape(run(measure_clusters, cases), (len(ALIKE), len(CLUSTERS), -1, 2))
    with table("Clusters: worst (mean) coverage; mean width", *CLUSTERS) as row:
        for name, by_design in zip(ALIKE, figures, strict=True):
            row(name, *(f"{worst_and_mean(own[:, 0])}; {own[:, 1].mean():.2f}" for own in by_design))


PARTS = [headline, size, clusters]
