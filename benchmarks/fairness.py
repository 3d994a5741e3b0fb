"""What large and slow callers cost a small one, on one worker with default settings (Linux)."""

import json
import socket
import threading
import time
from contextlib import ExitStack, suppress

import numpy as np

from benchmarks.harness import Client, service, table
from benchmarks.studies import study

SMALL = json.dumps({"levels": ["yes", "no"], "table": [[60, 10], [15, 15]]}).encode()


def call(server, endpoint, body, declared=None):
    """A connection that sends in the background, and never reads its answer."""
    connection = socket.create_connection(("127.0.0.1", server.port))
    head = f"POST /v1/{endpoint} HTTP/1.1\r\nHost: test\r\nContent-Length: {declared or len(body)}\r\n\r\n"

    def send():
        with suppress(OSError):
            connection.sendall(head.encode())
            connection.sendall(body)

    threading.Thread(target=send, daemon=True).start()
    return connection


def main():
    rng = np.random.default_rng(0)
    reports = study(rng, 150_000, 3).body(groups=rng.integers(5000, size=150_000).tolist())
    resampled = study(rng, 200, 20).body(bootstrap={"method": "bca", "resamples": 100_000})
    crowd = study(rng, 12, 700, k=2).body()
    cases = {
        "Nothing": (0, (), SMALL),
        "2 uploads that stop at 140 of 200 MB": (2, ("cohen", b" " * 140_000_000, 200_000_000), SMALL.ljust(3_300_000)),
        "8 reports of 150,000 x 3 in 5,000 groups": (8, ("report", reports), SMALL),
        "30 long jobs of 40 kB each": (30, ("pairwise", resampled), SMALL),
        "6 unread answers of 244,650 pairs": (6, ("pairwise", crowd), SMALL),
    }
    with table("Ahead of it", "Request, bytes", "Median, ms", "Slowest, ms", "Server's peak, MB") as row:
        for name, (n_callers, request, small) in cases.items():
            with service() as server, ExitStack() as callers:
                client, times, peak = Client(server.port), [], 0
                client.timed("/v1/cohen", small)
                for _ in range(n_callers):
                    callers.enter_context(call(server, *request))
                end = time.monotonic() + 8
                while time.monotonic() < end:
                    time.sleep(0.2)
                    times.append(1000 * client.timed("/v1/cohen", small)[0])
                    peak = max(peak, server.megabytes())
                client.connection.close()
            row(name, f"{len(small):,}", f"{np.median(times):,.0f}", f"{max(times):,.0f}", f"{peak:,.0f}")


if __name__ == "__main__":
    main()
