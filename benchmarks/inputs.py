"""The inputs that `paths` times: every way in, small and large, plain and awkward."""

import json
from dataclasses import dataclass, field

import numpy as np

from benchmarks.harness import MULTIPART, multipart
from benchmarks.studies import Study, as_csv, study

HTML, SVG = {"Accept": "text/html"}, {"Accept": "image/svg+xml"}
ANY_RATERS = ("fleiss", "conger", "gwet", "krippendorff", "pairwise", "raters", "disputed", "report")
TWO_RATERS = ("cohen", "scott", "brennan-prediger", "report")
ON_SCORES = ("icc", "krippendorff", "pairwise", "raters", "report")


@dataclass
class Case:
    name: str
    endpoints: tuple
    body: bytes
    headers: dict = field(default_factory=dict)
    as_json: bytes | None = None  # the same data, where the body is an upload
    n_requests: int = 1


def dumps(document):
    return json.dumps(document).encode()


def upload(name, endpoints, data, files, as_json):
    return Case(name, endpoints, multipart(files, {"levels": data.levels}), MULTIPART, as_json)


def shapes(rng):
    plain = study(rng, 40_000, 4)
    shouted = plain.body().replace(b'"neutral"', b'" NEUTRAL"').replace(b'" NEUTRAL"', b'"neutral"', 1)
    yield Case("rows, 40 x 3", ANY_RATERS, study(rng, 40, 3).body())
    yield Case("rows, 1,000 x 5", ANY_RATERS, study(rng, 1000, 5).body())
    yield Case("rows, 40,000 x 4", ANY_RATERS, plain.body())
    yield Case("columns, 40,000 x 4", ("fleiss",), plain.body("columns"))
    yield Case("counts, 40,000", ("fleiss", "report"), plain.body("counts"))
    yield Case("labels to normalise", ("fleiss",), shouted)
    yield Case("2 raters, 2 levels, 80,000", TWO_RATERS, study(rng, 80_000, 2, k=2).body())
    yield Case("90% missing, 5,000 x 60", ANY_RATERS, study(rng, 5000, 60, missing=0.9).body())
    yield Case("records, 100,000 x 3 of 200", ANY_RATERS, study(rng, 100_000, 3, crowd=200).body("records"))
    long_ids = study(rng, 20_000, 3, crowd=50, id_prefix="x" * 80)
    yield Case("records, long ids", ("krippendorff",), long_ids.body("records"))


def many_levels(rng):
    two = study(rng, 40_000, 2, k=200)
    yield Case("200 levels, 100 x 2", ("cohen", *ANY_RATERS), study(rng, 100, 2, k=200).body())
    yield Case("200 levels, 40,000 x 2", TWO_RATERS, two.body())
    yield Case("200 levels, ordinal", ("krippendorff", "report"), two.body(scale="ordinal"))
    yield Case("200 levels, table", ("cohen",), two.body("table"))
    yield Case("200 levels, 20,000 x 5", ANY_RATERS, study(rng, 20_000, 5, k=200).body())
    yield Case("200 levels, counts", ("fleiss",), study(rng, 2000, 10, k=200).body("counts"))
    yield Case("200 levels, HTML", ("report",), two.body(), HTML)
    yield Case("200 levels, SVG", ("cohen",), two.body(), SVG)


def many_raters(rng):
    but_pairs = tuple(name for name in ANY_RATERS if name != "pairwise")  # two million pairs are past the limit
    biased = study(rng, 5000, 30, missing=0.1)
    biased.codes[rng.random(5000) < 0.3, 0] = 0
    yield Case("2,000 raters, 5 subjects", but_pairs, study(rng, 5, 2000).body())
    yield Case("2,000 raters, 100 subjects", but_pairs, study(rng, 100, 2000).body())
    yield Case("2,000 raters, sparse", ANY_RATERS, study(rng, 20_000, 3, crowd=2000).body("records"))
    yield Case("2,000 raters, 200 levels", ANY_RATERS, study(rng, 20_000, 3, k=200, crowd=2000).body("records"))
    yield Case("30 raters, one biased, 10% missing", ("conger", "pairwise", "raters", "report"), biased.body())


def options(rng):
    plain = study(rng, 40_000, 4)
    sides = {"a": {"raters": ["rater0", "rater1"]}, "b": {"raters": ["rater0", "rater2"]}}
    sets = [[sorted({label, row[0]}) for label in row[1:]] for row in plain.rows()]
    requests = [{"endpoint": "cohen", "body": json.loads(study(rng, 100, 2).body())} for _ in range(50)]
    yield Case("ordinal, 40,000 x 4", ("krippendorff", "report"), plain.body(scale="ordinal"))
    yield Case("clusters of 5", ANY_RATERS, plain.body(clusters=(np.arange(40_000) // 5).tolist()))
    yield Case("two sides, 40,000", ("compare",), plain.body("columns", **sides))
    yield Case("gold and candidate", ("raters",), plain.body(gold=0, candidate=1))
    yield Case(
        "label sets", ("krippendorff", "report"), dumps({"levels": plain.levels, "multi_label": True, "ratings": sets})
    )
    yield Case("50 small studies", ("batch",), dumps({"requests": requests}), n_requests=50)
    yield Case("a plan", ("sample-size",), dumps({"prevalence": [0.2] * 5, "kappa": 0.7, "half_width": 0.1}))


def scores(rng):
    def body(n, m, digits=15):
        values = 50 + 10 * (rng.normal(size=(n, 1)) + rng.normal(size=(n, m)))
        return dumps(
            {"scale": "interval", "ratings": (values.round(digits) if digits else values.astype(int)).tolist()}
        )

    yield Case("scores, 50 x 3", ON_SCORES, body(50, 3))
    yield Case("scores, 40,000 x 3", ON_SCORES, body(40_000, 3))
    yield Case("scores, 2,000 x 30", ON_SCORES, body(2000, 30))
    yield Case("whole scores, 40,000 x 3", ON_SCORES, body(40_000, 3, digits=0))


def pictures(rng):
    rows = study(rng, 40_000, 4).body()
    yield Case("HTML, 40 x 3", ("report",), study(rng, 40, 3).body(), HTML)
    yield Case("HTML, 40,000 x 4", ("report",), rows, HTML)
    yield Case("HTML, 100,000 x 3 of 200", ("report",), study(rng, 100_000, 3, crowd=200).body("records"), HTML)
    yield Case("SVG, 40,000 x 4", ("fleiss", "pairwise"), rows, SVG)


def sheets(rng):
    for name, data in (("40 x 3", study(rng, 40, 3)), ("100,000 x 3 of 200", study(rng, 100_000, 3, crowd=200))):
        files = {"a.csv": as_csv(["item", "rater", "label"], data.triples())}
        yield upload(f"long CSV, {name}", ("krippendorff", "inspect"), data, files, data.body("records"))
    for n in (40, 40_000):
        data = study(rng, n, 4)
        yield upload(f"wide CSV, {n:,} x 4", ("fleiss",), data, {"a.csv": as_csv("abcd", data.rows())}, data.body())


def exports(rng):
    for n in (40, 10_000):
        data = study(rng, n, 3)
        for tool, write in (("Label Studio", label_studio), ("Argilla", argilla), ("JSON records", Study.records)):
            content = dumps(write(data))
            yield upload(f"{tool} file, {n:,} x 3", ("krippendorff",), data, {"a.json": content}, content)
        files = {f"{rater}.jsonl": doccano(labels) for rater, labels in data.columns().items()}
        as_json = b"[%s]" % b"\n".join(files.values()).replace(b"\n", b",")
        yield upload(f"doccano files, {n:,} x 3", ("krippendorff",), data, files, as_json)


def label_studio(data):
    def annotation(rater, label):
        result = [{"from_name": "q", "to_name": "text", "type": "choices", "value": {"choices": [label]}}]
        return {"completed_by": rater, "result": result, "was_cancelled": False, "updated_at": "2026-03-01T09:00:00Z"}

    return [
        {"id": i, "annotations": [annotation(*given) for given in enumerate(row)]} for i, row in enumerate(data.rows())
    ]


def argilla(data):
    return [
        {"id": f"s{i}", "responses": {"q": [{"user_id": f"r{j}", "value": label} for j, label in enumerate(row)]}}
        for i, row in enumerate(data.rows())
    ]


def doccano(labels):
    return b"\n".join(dumps({"id": i, "text": "A sentence.", "label": [label]}) for i, label in enumerate(labels))


def cases(rng):
    for group in (shapes, many_levels, many_raters, options, scores, pictures, sheets, exports):
        yield from group(rng)


def random_cases(rng):
    """Any mix of size, levels, raters, gaps, bias, skew and options, drawn anew for each run."""

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    for _ in range(300):
        endpoint, k = pick("cohen", *ANY_RATERS, "report"), pick(2, 3, 5, 7, 11, 30, 200)
        m = 2 if endpoint == "cohen" else pick(2, 3, 3, 5, 8, 15, 50, 300)
        n, missing = max(8, pick(200, 2000, 20_000, 150_000) // m), pick(0, 0, 0.1, 0.6) if m > 2 else 0
        crowd = pick(None, None, 30, 400, 2000) if endpoint != "cohen" and m <= 8 else None
        data, habit = study(rng, n, m, k, crowd, missing), pick("plain", "plain", "biased", "skewed")
        if habit == "biased":
            data.codes[rng.random(n) < 0.3, 0] = 0
        if habit == "skewed":
            data.codes[(rng.random((n, 1)) < 0.85) & (data.codes >= 0)] = 0
        chosen = pick({}, {}, {}, {"scale": "ordinal"}, {"missing_rule": "gwet"})
        if endpoint in ("raters", "report") and m > 3 and not crowd:
            chosen |= pick({}, {}, {"gold": 0}, {"candidate": 0})
        if not crowd and rng.random() < 0.12:
            chosen |= {"clusters": (np.arange(n) // 4).tolist()}
        facts = [f"{n:,} x {m}" + f" of {crowd}" * bool(crowd), f"{k} levels", f"{missing:.0%} missing", habit, *chosen]
        yield Case(", ".join(facts), (endpoint,), data.body("records" if crowd else "ratings", **chosen))
