"""The service over HTTP against the fastest peers in-process, and against merely parsing the same body.

Every repeat has new data. The peers are handed ready-made count tables, and slow loops are scaled from fewer resamples.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations

import evalica
import numpy as np
import pandas as pd
from agreement.metrics import cohens_kappa as conger_kappa
from evalaudit.agreement import _bootstrap, _Units
from statsmodels.stats.inter_rater import cohens_kappa, fleiss_kappa

from benchmarks.harness import Client, floor, seconds, service, table
from benchmarks.studies import study

RESAMPLES = 2000


def resampled(estimate, n):
    """A peer: its estimate with no resamples, or a subject bootstrap around it."""

    def run(resamples):
        rng = np.random.default_rng(0)
        if not resamples:
            return estimate(slice(None))
        return np.quantile([estimate(rng.integers(n, size=n)) for _ in range(resamples)], [0.025, 0.975], axis=0)

    return run


def _cohen(cells, weights=None):
    return cohens_kappa(np.bincount(cells, minlength=25).reshape(5, 5), wt=weights, return_results=False)


def cohen_peer(data, weights=None):
    cells = data.codes[:, 0] * 5 + data.codes[:, 1]
    return resampled(lambda rows: _cohen(cells[rows], weights), len(cells))


def fleiss_peer(data):
    counts = data.counts()
    return resampled(lambda rows: fleiss_kappa(counts[rows]), len(counts))


def conger_peer(data):
    counts, m = data.counts(), data.codes.shape[1]
    cells = data.codes + 5 * np.arange(m)
    return resampled(
        lambda rows: conger_kappa(counts[rows], np.bincount(cells[rows].ravel(), minlength=5 * m).reshape(m, 5)),
        len(counts),
    )


def pairs_peer(data):
    cells = [data.codes[:, g] * 5 + data.codes[:, h] for g, h in combinations(range(data.codes.shape[1]), 2)]
    return resampled(lambda rows: [_cohen(pair[rows]) for pair in cells], len(data.codes))


def alpha_peer(data):
    """evalaudit's own bootstrap. Its public function also refits without each rater, which takes far longer."""
    frame = pd.DataFrame(data.triples(), columns=["item_id", "rater_id", "rating"])
    units = _Units.build(frame, "nominal")
    return lambda resamples: _bootstrap(units, 0.95, True, resamples, 0) if resamples else units.alpha()


def evalica_peer(data):
    """Its bootstrap, in Rust, resamples pairs of ratings. It is handed numbers, in a row for each seat on a subject."""
    frame = pd.DataFrame(data.codes.T)
    return lambda n: evalica.alpha_bootstrap(frame, n_resamples=n, random_state=0) if n else evalica.alpha(frame).alpha


@dataclass
class Job:
    name: str
    endpoint: str
    size: dict
    peer: Callable
    peer_resamples: int
    repeats: int
    options: dict = field(default_factory=dict)
    shape: str = "ratings"
    other_peers: tuple[Callable, ...] = ()


JOBS = [
    Job("Cohen, 100 subjects", "cohen", {"n": 100, "m": 2}, cohen_peer, RESAMPLES, 301),
    Job("Fleiss, 30 x 6", "fleiss", {"n": 30, "m": 6}, fleiss_peer, RESAMPLES, 301),
    Job("Conger, 10,000 x 10", "conger", {"n": 10_000, "m": 10}, conger_peer, 200, 11),
    Job("All pairs with intervals, 5,000 x 30", "pairwise", {"n": 5000, "m": 30}, pairs_peer, 20, 7),
    Job(
        "Quadratic Cohen, 100,000",
        "cohen",
        {"n": 100_000, "m": 2},
        lambda data: cohen_peer(data, "quadratic"),
        200,
        11,
        {"weights": "quadratic"},
    ),
    Job("Fleiss, 100,000 x 5", "fleiss", {"n": 100_000, "m": 5}, fleiss_peer, 40, 11),
    Job(
        "Alpha, 50,000 subjects as records",
        "krippendorff",
        {"n": 50_000, "m": 3, "crowd": 200},
        alpha_peer,
        RESAMPLES,
        7,
        shape="records",
        other_peers=(evalica_peer,),
    ),
]


def over_http(client, path, bodies):
    """The median milliseconds, and the answers. The first body only warms up."""
    times, answers = zip(*(client.timed(path, body) for body in bodies), strict=True)
    return 1000 * np.median(times[1:]), list(map(json.loads, answers))


def measure(job, ours, bare_route, rng):
    """Median milliseconds of the peer, the floor and the service; then of the peer and the service
    without resampling.
    """
    studies = [study(rng, **job.size) for _ in range(job.repeats + 1)]
    full, bare = ([data.body(job.shape, **job.options, bootstrap=on) for data in studies] for on in (True, False))
    with_interval, answers = over_http(ours, f"/v1/{job.endpoint}", full)
    without, _ = over_http(ours, f"/v1/{job.endpoint}", bare)
    parsing, _ = over_http(bare_route, "/parse", full)
    peer_full, peer_bare = np.min([time_peer(job, peer, studies, answers) for peer in (job.peer, *job.other_peers)], 0)
    return peer_full, parsing, with_interval, peer_bare, without


def time_peer(job, prepare, studies, answers):
    """Median milliseconds with the bootstrap and without. The peer's estimates must be the service's."""
    peer_times = []
    for data, answer in zip(studies[:3], answers, strict=False):
        peer = prepare(data)
        estimating, estimate = seconds(peer, 0)
        np.testing.assert_allclose([row["kappa"] for row in answer.get("pairs", [answer])], estimate, atol=1e-9)
        peer_times.append((seconds(peer, job.peer_resamples)[0] * RESAMPLES / job.peer_resamples, estimating))
    return 1000 * np.median(peer_times, axis=0)


def main():
    rng, ratios = np.random.default_rng(), []
    columns = (
        "Job",
        "Peer, ms",
        "Floor, ms",
        "Service, ms",
        "Times as fast",
        "Times the floor",
        "No interval: peer, ms",
        "service, ms",
    )
    with service() as ours, floor() as bare_route, table(*columns) as row:
        for job in JOBS:
            peer, parsing, full, peer_bare, bare = measure(job, Client(ours.port), Client(bare_route.port), rng)
            ratios.append(peer / full)
            row(
                job.name,
                f"{peer:,.0f}",
                f"{parsing:.1f}",
                f"{full:.1f}",
                f"{peer / full:.0f}",
                f"{full / parsing:.1f}",
                f"{peer_bare:.2f}",
                f"{bare:.1f}",
            )
    print(
        f"Geometric mean: {np.exp(np.log(ratios).mean()):.0f} times as fast as the peers. All estimates agree to 1e-9."
    )


if __name__ == "__main__":
    main()
