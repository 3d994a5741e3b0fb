"""Hold many connections on loopback with requests of mixed size, and check every answer against statsmodels.

With --nginx, two replicas stand behind the configuration in deploy/; one is killed, then both restart in turn.
"""

import argparse
import http.client
import json
import os
import signal
import sys
import threading
import time
from collections import defaultdict

import numpy as np
from statsmodels.stats.inter_rater import fleiss_kappa

from benchmarks.harness import MULTIPART, Client, multipart, nginx, service, table
from benchmarks.studies import as_csv, study

MIX = {
    "100 x 3": 0.9,
    "2,000 x 5 as CSV": 0.05,
    "5,000 x 3 as records": 0.04,
    "100,000 x 5": 0.0098,
    "500,000 x 5": 0.0002,
}


def requests_of(rng):
    """For each size, a few bodies with their headers and the right kappa."""

    def sent(n, m, shape):
        data = study(rng, n, m, crowd=50 if shape == "records" else None)
        if shape == "csv":
            body = multipart(
                {"ratings.csv": as_csv([f"rater {j}" for j in range(m)], data.rows())}, {"levels": data.levels}
            )
            return body, MULTIPART, fleiss_kappa(data.counts())
        return data.body(shape), {}, fleiss_kappa(data.counts())

    shapes = [
        (100, 3, "ratings"),
        (2000, 5, "csv"),
        (5000, 3, "records"),
        (100_000, 5, "ratings"),
        (500_000, 5, "ratings"),
    ]
    return {
        name: [sent(*shape) for _ in range(20 if shape[0] < 10_000 else 2)]
        for name, shape in zip(MIX, shapes, strict=True)
    }


class Load:
    def __init__(self, port, connections, seconds, mix):
        self.latencies, self.failures = defaultdict(list), []
        self._requests, self._mix = requests_of(np.random.default_rng(0)), mix
        self._end = time.monotonic() + seconds
        self._threads = [threading.Thread(target=self._call, args=(port, seed)) for seed in range(connections)]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        for thread in self._threads:
            thread.join()

    def _call(self, port, seed):
        client, rng = Client(port), np.random.default_rng(seed)
        for name in rng.choice(list(self._mix), 200_000, p=list(self._mix.values())):
            if time.monotonic() > self._end:
                return
            body, headers, kappa = self._requests[name][rng.integers(len(self._requests[name]))]
            try:
                seconds, content = client.timed("/v1/fleiss", body, headers)
                self.latencies[name].append(seconds)
                if abs(json.loads(content)["kappa"] - kappa) > 1e-9:
                    self.failures.append("wrong answer")
            except (OSError, RuntimeError, http.client.HTTPException) as error:
                self.failures.append(repr(error))
                client = Client(port)


def disturb(replicas, pause):
    time.sleep(pause)
    os.killpg(replicas[0].process.pid, signal.SIGKILL)
    replicas[0].process.wait()
    time.sleep(pause)
    replicas[0].start()
    for replica in replicas:
        time.sleep(pause)
        replica.stop()
        replica.start()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--connections", type=int, default=64)
    parser.add_argument("--small", action="store_true", help="send only the smallest size")
    parser.add_argument("--nginx", action="store_true")
    given = parser.parse_args()
    plan = (given.connections, given.seconds, {next(iter(MIX)): 1} if given.small else MIX)
    if given.nginx:
        with service() as first, service() as second, nginx([first, second]) as proxy, Load(proxy.port, *plan) as load:
            disturb([first, second], given.seconds / 8)
    else:
        with service(workers=2) as server, Load(server.port, *plan) as load:
            memory = [time.sleep(given.seconds / 100) or server.megabytes() for _ in range(100)]
        print(
            "Median MB in each fifth of the run:",
            *np.median(np.reshape(memory, (5, -1)), axis=1).round(),
            "peak",
            round(max(memory)),
        )
    with table("Size", "Requests", "Median, ms", "p99, ms") as row:
        for name in plan[2]:
            row(
                name,
                f"{len(load.latencies[name]):,}",
                *(f"{ms:,.0f}" for ms in 1000 * np.quantile(load.latencies[name] or [np.nan], [0.5, 0.99])),
            )
    print(
        f"{sum(map(len, load.latencies.values())) / given.seconds:,.0f} requests a second, "
        f"{len(load.failures)} failures",
        *load.failures[:3],
    )
    return bool(load.failures)


if __name__ == "__main__":
    sys.exit(main())
