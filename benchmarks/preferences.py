"""The whole answer on preferences against evalica's bootstrap of the strengths alone; and a million votes.

    python -m benchmarks.preferences [FILE]

FILE has the columns prompt, worker, left, right and winner, as the crowd's votes in github.com/dustalov/llmfao do.
Without it, the votes are made up, and as many.
"""

import json
import sys
import time
import timeit

import evalica
import numpy as np
import pandas as pd

import kappa_service
from benchmarks.harness import MULTIPART, Client, multipart, service, table

_CHOICES = {"left": "first", "right": "second", "tie": "tie"}
_WINNERS = {"left": evalica.Winner.X, "right": evalica.Winner.Y, "tie": evalica.Winner.Draw}


def made_up(n_comparisons, n_prompts, n_workers, n_systems=59, votes_each=4, rng=0):
    rng = np.random.default_rng(rng)
    left = rng.integers(n_systems, size=n_comparisons)
    right = (left + rng.integers(1, n_systems, n_comparisons)) % n_systems
    lead = (2 * (left - right) / n_systems + rng.normal(size=n_comparisons)).repeat(votes_each)
    lead += rng.normal(size=len(lead))
    workers = (rng.integers(n_workers, size=(n_comparisons, 1)) + np.arange(votes_each)) % n_workers
    sides = {"left": left, "right": right}
    return pd.DataFrame(
        {"prompt": (np.arange(n_comparisons) % n_prompts).repeat(votes_each), "worker": workers.ravel()}
        | {side: np.char.add("system ", systems.astype(str)).repeat(votes_each) for side, systems in sides.items()}
        | {"winner": np.where(lead > 0.5, "left", np.where(lead < -0.5, "right", "tie"))}
    )


def as_records(votes):
    columns = {"prompt": "subject", "worker": "rater", "left": "first", "right": "second", "winner": "choice"}
    return votes[list(columns)].rename(columns=columns).replace({"choice": _CHOICES}).to_dict("records")


def processor_seconds(function, repeat):
    return min(timeit.repeat(function, timer=time.process_time, number=1, repeat=repeat))


def against_evalica(votes):
    records, winners = as_records(votes), votes.winner.map(_WINNERS)
    ours = processor_seconds(lambda: kappa_service.preferences(records=records), 5)
    with table(f"{len(votes):,} votes", "Processor seconds", "Times ours") as row:
        row("`preferences`, with every interval", f"{ours:.3f}", 1)
        for n in (200, 1000):
            arguments = evalica.bradley_terry, votes.left, votes.right, winners
            peer = processor_seconds(
                lambda n=n, arguments=arguments: evalica.bootstrap(
                    *arguments, n_resamples=n, bootstrap_method="percentile"
                ),
                2,
            )
            row(f"evalica, {n:,} resamples", f"{peer:.2f}", f"{peer / ours:.0f}")


def a_million_votes():
    votes = made_up(250_000, 100_000, 2000)
    bodies = {
        "JSON": (json.dumps({"records": as_records(votes)}).encode(), None),
        "CSV": (multipart({"votes.csv": votes.to_csv(index=False).encode()}, {}), MULTIPART),
    }
    with service() as server, table("A million votes, default limits", "MB", "Seconds") as row:
        for name, (body, headers) in bodies.items():
            row(name, round(len(body) / 1e6), f"{Client(server.port).timed('/v1/preferences', body, headers)[0]:.1f}")


if __name__ == "__main__":
    against_evalica(pd.read_csv(sys.argv[1]) if sys.argv[1:] else made_up(2200, 13, 124))
    a_million_votes()
