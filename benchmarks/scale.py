"""Time and memory at the largest sizes and at a tenth of them, and how quickly requests past a limit are refused.

Memory is the peak of all the server's processes, with one worker. Beside each, a small request is sent again and again.
"""

import json
import threading
import time

import numpy as np

from benchmarks.harness import MULTIPART, Client, multipart, service, table
from benchmarks.studies import study

SMALL = json.dumps({"levels": [0, 1], "table": [[60, 10], [15, 15]]}).encode()


def watched(server, endpoint, body, headers=None):
    """Status, seconds, peak megabytes, and the slowest small request meanwhile, in milliseconds."""
    outcome = []

    def call():
        started = time.perf_counter()
        outcome.extend(
            [Client(server.port).send("POST", f"/v1/{endpoint}", body, headers)[0], time.perf_counter() - started]
        )

    thread, client, peak, slowest = threading.Thread(target=call), Client(server.port), 0, 0
    thread.start()
    while thread.is_alive():
        peak, slowest = max(peak, server.megabytes()), max(slowest, client.timed("/v1/cohen", SMALL)[0])
        thread.join(0.03)
    return outcome[0], f"{outcome[1]:.2f}", f"{peak:,.0f}", f"{1000 * slowest:.0f}"


def large_jobs(rng, share):
    rows = study(rng, int(1_000_000 * share), 5).body()
    crowd = study(rng, int(200_000 * share), 3, k=1000, crowd=int(10_000 * share)).body("records")
    scores = rng.normal(size=(int(100_000 * share), 1)) + rng.normal(size=(int(100_000 * share), 2))
    scores = json.dumps({"scale": "interval", "ratings": scores.tolist()}).encode()
    counts = json.dumps(
        {"levels": [0, 1], "table": (np.array([[4e9, 1e9], [1e9, 4e9]]) * share).round().tolist()}
    ).encode()
    for name, body, endpoints in [
        ("1,000,000 x 5", rows, ("fleiss", "conger", "report")),
        ("600,000 records, 10,000 raters, 1,000 levels", crowd, ("krippendorff", "fleiss", "conger", "report")),
        ("100,000 pairs of scores", scores, ("krippendorff", "icc", "report")),
        ("A table of ten billion", counts, ("cohen",)),
    ]:
        yield from ((f"{name}: {endpoint}", endpoint, body) for endpoint in endpoints)


def extremes(rng):
    def repeated(item, times, head=b'{"levels":[0,1],"ratings":['):
        return head + b",".join([item] * times) + b"]}"

    yield "64 MiB of tiny rows", "fleiss", repeated(b"[0,1]", 11_000_000), None
    yield "The most tiny rows allowed", "report", repeated(b"[0,1]", 3_300_000), None
    yield "The most empty lists allowed", "fleiss", repeated(b"[[[[[[[[]]]]]]]]", 1_100_000), None
    yield "The most nested objects allowed", "fleiss", repeated(b'{"":{"":{"":{"":0}}}}', 1_100_000), None
    yield (
        "The most distinct scores allowed",
        "krippendorff",
        json.dumps({"scale": "interval", "ratings": rng.random((2_500_000, 2)).round(7).tolist()}).encode(),
        None,
    )
    yield (
        "The largest sheet allowed",
        "report",
        multipart({"a.csv": b"a,b\n" + b"y,n\nn,n\n" * 2_400_000}, {"levels": ["y", "n"]}),
        MULTIPART,
    )
    yield "All pairs of 1,000 raters", "pairwise", study(rng, 20, 1000).body(), None
    wide_answer = {"endpoint": "cohen", "body": {"levels": list(range(200)), "ratings": [[0, 1], [1, 1]]}}
    yield (
        "A batch of 1,000 tables of 200 levels",
        "batch",
        json.dumps({"requests": [wide_answer] * 1000}).encode(),
        None,
    )
    yield "All pairs of 3,000 raters", "pairwise", study(rng, 20, 3000).body(), None
    yield (
        "Pairs of 300 raters, 100,000 resamples",
        "pairwise",
        study(rng, 20, 300).body(bootstrap={"resamples": 100_000}),
        None,
    )
    yield (
        "2,000 levels, 100,000 resamples",
        "fleiss",
        study(rng, 20_000, 9, k=2000).body(bootstrap={"resamples": 100_000, "method": "bca"}),
        None,
    )


def main():
    rng = np.random.default_rng(0)
    with service() as server:
        watched(server, "fleiss", study(rng, 500_000, 5).body())  # starts the process that heavy jobs fork from
        with table("Job", "Status", "Seconds", "MB", "Small request, ms", "A tenth: seconds", "MB") as row:
            for (name, *job), (_, *tenth) in zip(large_jobs(rng, 1), large_jobs(rng, 0.1), strict=True):
                row(name, *watched(server, *job), *watched(server, *tenth)[1:3])
        with table("At and past the limits", "Status", "Seconds", "MB", "Small request, ms") as row:
            for name, *job in extremes(rng):
                row(name, *watched(server, *job))


if __name__ == "__main__":
    main()
