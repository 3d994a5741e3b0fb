"""Every endpoint through every way in, by two yardsticks.

An argument keeps the inputs whose name holds it; `random` times random designs instead.

Parsing: a small request, plus the floor on the same data as JSON and on the answer.
Size: the plainest request that is as large, plus the floor on the answer and on each interval's random numbers.
"""

import sys
import time
from functools import partial

import numpy as np

from benchmarks.harness import Client, floor, service, table
from benchmarks.inputs import cases, random_cases
from benchmarks.studies import study

ROUNDS = 9


def count_values(text):
    return text.count(b",") + 1


def plain_request(rng, text):
    """Fleiss on rows of four text labels, with as many bytes or as many values, whichever takes more rows."""
    sample = study(rng, 1000, 4).body()
    return study(rng, max(40, round(1000 * max(len(text) / len(sample), count_values(text) / 4000))), 4).body()


def draw_and_sort(rng, n_intervals):
    """The least that a bootstrap can do: one random number for each resample, and their order."""
    started = time.perf_counter()
    for _ in range(n_intervals):
        rng.standard_normal(2000).sort()
    return time.perf_counter() - started


def medians(*timers):
    """In milliseconds. The timers take turns, so that a slow moment of the machine falls on all of them."""
    rounds = [[timer() for timer in timers] for _ in range(ROUNDS + 1)]
    return 1000 * np.median(rounds[1:], axis=0)


def seconds(client, path, body, headers=None):
    return client.timed(path, body, headers)[0]


def measure(rng, client, parser, case, endpoint):
    """The time taken, and each yardstick's."""
    path, data = f"/v1/{endpoint}", case.as_json or case.body
    answer = client.timed(path, case.body, case.headers | {"Accept": "application/json"})[1]
    taken, small, plain, parse_data, parse_answer, draws = medians(
        partial(seconds, client, path, case.body, case.headers),
        partial(seconds, client, "/v1/fleiss", study(rng, 40, 4).body()),
        partial(seconds, client, "/v1/fleiss", plain_request(rng, data)),
        partial(seconds, parser, "/parse", data),
        partial(seconds, parser, "/parse", answer),
        partial(draw_and_sort, rng, max(answer.count(b'"resamples"') - 6 * case.n_requests, 0)),  # a plain one has six
    )
    shared = small * (case.n_requests - 1) + parse_answer
    return taken, shared + small + parse_data, shared + plain + draws


def main(only=""):
    rng, ratios = np.random.default_rng(), []
    with service() as ours, floor() as bare, table("Input", "Endpoint", "ms", "Times parsing", "Times size") as row:
        client, parser = Client(ours.port), Client(bare.port)
        for case in random_cases(rng) if only == "random" else (case for case in cases(rng) if only in case.name):
            for endpoint in case.endpoints:
                taken, *yardsticks = measure(rng, client, parser, case, endpoint)
                ratios.append(taken / np.array(yardsticks))
                row(case.name, endpoint, f"{taken:.1f}", *(f"{ratio:.1f}" for ratio in ratios[-1]))
    for name, found in zip(("parsing", "size"), np.transpose(ratios), strict=True):
        over = f"{(found > 3).sum()} of {len(found)} over 3"
        print(f"By {name}: median {np.median(found):.1f}, worst {found.max():.1f}; {over}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
