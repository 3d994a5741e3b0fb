"""Every endpoint through every way in, against what its size explains.

That is a small request's time, plus the floor on the JSON records or rows that hold the same data,
plus the floor on the answer.
"""

import json
import sys

import numpy as np

from benchmarks.harness import MULTIPART, Client, floor, multipart, service, table
from benchmarks.studies import as_csv, study

HTML, SVG = {"Accept": "text/html"}, {"Accept": "image/svg+xml"}
MANY = ("fleiss", "conger", "gwet", "krippendorff", "pairwise", "raters", "disputed", "report")


def upload(data, files):
    return multipart(files, {"levels": data.levels}), MULTIPART


def by_subject(data):
    found = {}
    for subject, rater, label in data.triples():
        found.setdefault(subject, []).append((rater, label))
    return found.items()


def label_studio(data):
    def annotation(rater, label):
        result = [{"from_name": "q", "to_name": "text", "type": "choices", "value": {"choices": [label]}}]
        return {"completed_by": rater, "result": result, "was_cancelled": False, "updated_at": "2026-03-01T09:00:00Z"}

    return json.dumps(
        [
            {"id": subject, "annotations": [annotation(*given) for given in ratings]}
            for subject, ratings in by_subject(data)
        ]
    ).encode()


def argilla(data):
    return json.dumps(
        [
            {"id": s, "responses": {"q": [{"user_id": r, "value": x} for r, x in ratings]}}
            for s, ratings in by_subject(data)
        ]
    ).encode()


def doccano(data):
    lines = (
        [json.dumps({"id": i, "text": "A sentence.", "label": [x]}) for i, x in enumerate(column)]
        for column in data.columns().values()
    )
    return {f"rater{j}.jsonl": "\n".join(file).encode() for j, file in enumerate(lines)}


def cases(rng):
    """Name, endpoints, body, headers, and the JSON that the floor parses for it."""
    plain, crowd = study(rng, 40_000, 4), study(rng, 100_000, 3, crowd=200)
    rows, records = plain.body(), crowd.body("records")
    shouted = rows.replace(b'"neutral"', b'" NEUTRAL"').replace(b'" NEUTRAL"', b'"neutral"', 1)
    scores = json.dumps(
        {"scale": "interval", "ratings": (rng.normal(size=(40_000, 1)) + rng.normal(size=(40_000, 3))).tolist()}
    ).encode()
    for name, endpoints, body in [
        ("rows, 40 x 3", MANY, study(rng, 40, 3).body()),
        ("rows, 40,000 x 4", MANY, rows),
        ("columns, 40,000 x 4", ("fleiss",), plain.body("columns")),
        ("counts, 40,000", ("fleiss", "report"), plain.body("counts")),
        ("labels to normalise", ("fleiss",), shouted),
        ("ordinal, 40,000 x 4", ("krippendorff", "report"), plain.body(scale="ordinal")),
        ("clusters of 5", ("fleiss",), plain.body(clusters=(np.arange(40_000) // 5).tolist())),
        (
            "2 raters, 2 levels, 80,000",
            ("cohen", "scott", "brennan-prediger", "report"),
            study(rng, 80_000, 2, k=2).body(),
        ),
        ("200 levels, 40,000 x 2", ("cohen", "fleiss", "report"), study(rng, 40_000, 2, k=200).body()),
        ("table, 200 levels", ("cohen",), study(rng, 40_000, 2, k=200).body("table")),
        (
            "2,000 raters, 100 subjects",
            ("fleiss", "conger", "krippendorff", "raters", "report"),
            study(rng, 100, 2000).body(),
        ),
        ("90% missing, 5,000 x 60", MANY, study(rng, 5000, 60, missing=0.9).body()),
        ("records, 100,000 x 3 of 200", MANY, records),
        ("records, 500 sparse raters", ("pairwise",), study(rng, 20_000, 3, crowd=500).body("records")),
        ("records, long ids", ("krippendorff",), study(rng, 20_000, 3, crowd=50, id_prefix="x" * 80).body("records")),
        ("scores, 40,000 x 3", ("icc", "krippendorff", "report"), scores),
        (
            "two sides, 40,000",
            ("compare",),
            plain.body("columns", a={"raters": ["rater0", "rater1"]}, b={"raters": ["rater0", "rater2"]}),
        ),
        ("gold and candidate", ("raters",), plain.body(gold=0, candidate=1)),
    ]:
        yield name, endpoints, body, {}, body
    yield "HTML, 40,000 x 4", ("report",), rows, HTML, rows
    yield "HTML, 100,000 x 3 of 200", ("report",), records, HTML, records
    yield "SVG, 40,000 x 4", ("fleiss", "pairwise"), rows, SVG, rows
    header, small = ["item", "rater", "label"], study(rng, 40, 3)
    yield (
        "long CSV, 40 x 3",
        ("krippendorff",),
        *upload(small, {"a.csv": as_csv(header, small.triples())}),
        small.body("records"),
    )
    yield (
        "long CSV, 100,000 x 3 of 200",
        ("krippendorff", "inspect"),
        *upload(crowd, {"a.csv": as_csv(header, crowd.triples())}),
        records,
    )
    yield "wide CSV, 40,000 x 4", ("fleiss",), *upload(plain, {"a.csv": as_csv("abcd", plain.rows())}), rows
    tasks = study(rng, 10_000, 3)
    for name, content in (
        ("Label Studio", label_studio(tasks)),
        ("Argilla", argilla(tasks)),
        ("JSON records file", json.dumps(tasks.records()).encode()),
    ):
        yield f"{name}, 10,000 x 3", ("krippendorff",), *upload(tasks, {"a.json": content}), content
    files = doccano(tasks)
    yield (
        "doccano, 10,000 x 3",
        ("krippendorff",),
        *upload(tasks, files),
        b"[%s]" % b"\n".join(files.values()).replace(b"\n", b","),
    )


def median_ms(client, path, body, headers=None):
    times, answers = zip(*(client.timed(path, body, headers) for _ in range(7)), strict=True)
    return 1000 * np.median(times), answers[0]


def main(only=""):
    rng = np.random.default_rng()
    with service() as ours, floor() as bare, table("Input", "Endpoint", "ms", "Explained, ms", "Ratio") as row:
        client, parser = Client(ours.port), Client(bare.port)
        fixed = median_ms(client, "/v1/fleiss", study(rng, 40, 3).body())[0]
        for name, endpoints, body, headers, as_json in cases(rng):
            for endpoint in endpoints if only in name else ():
                taken, answer = median_ms(client, f"/v1/{endpoint}", body, headers)
                parsed = (as_json, answer) if answer.startswith(b"{") else (as_json,)
                explained = fixed + sum(median_ms(parser, "/parse", text)[0] for text in parsed)
                row(name, endpoint, f"{taken:.1f}", f"{explained:.1f}", f"{taken / explained:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
