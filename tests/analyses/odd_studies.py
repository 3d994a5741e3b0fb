"""Made-up requests in which several features meet, on small and odd studies. A seed gives one request."""

from random import Random

from kappa_service.dispatch.catalogue import ANALYSES
from tests.data import ESTIMATORS

PEOPLE = ["ann", "bo", "cy", "di"]
MODELS = ["new", "old"]
SYSTEMS = ["alpha", "beta", "gamma", "delta"]
GRADES = {"levels": [0, 1, 2, 3]}
# Each kind has its options, and the rating that a rater gives for what they saw, from 0 to 3.
KINDS = {
    "binary": ({"levels": ["no", "yes"]}, lambda seen: ["no", "yes"][seen // 2]),
    "nominal": (GRADES, int),
    "ordinal": (GRADES | {"scale": "ordinal"}, int),
    "sets": (GRADES | {"multi_label": True}, lambda seen: [[], [0], [0, 1], [2, 3]][seen]),
    "tree": (GRADES | {"parents": {"0": "low", "1": "low"}}, int),
    "off_scale": (
        {"levels": [0, "?", 1, 2], "scale": "ordinal", "off_scale": ["?"]},
        lambda seen: [0, 1, 2, "?"][seen],
    ),
    "off_numbers": (
        {"levels": [1, 2, 5, "?"], "scale": "interval", "off_scale": ["?"]},
        lambda seen: [1, 2, 5, "?"][seen],
    ),
    "distances": (GRADES | {"distances": [[0, 0, 5, 2], [0, 0, 3, 1], [5, 3, 0, 4], [2, 1, 4, 0]]}, int),
    "text": ({"scale": "text"}, lambda seen: ["a cat", "a cart", "the dog ran", "<b>"][seen]),
    "scores": ({"scale": "interval"}, lambda seen: [-1.5, 0.1, 2, 7.25][seen]),
    "ratios": ({"scale": "ratio"}, lambda seen: [0, 0.5, 4, 90][seen]),
}
REGIONS = {
    "spans": lambda seen: {"start": 2 * seen, "end": 2 * seen + 8},
    "boxes": lambda seen: {"box": [seen, 0, seen + 4, 4]},
    "masks": lambda seen: {"mask": {"size": [4, 8], "counts": [4 * seen, 14, 18 - 4 * seen]}},
    "points": lambda seen: {"point": [3 * seen, 5]},
}
OPTIONS = {
    "weights": ["unweighted", "linear", "quadratic"],
    "estimator": [*ESTIMATORS],
    "method": ["majority", "dawid-skene", "median"],
    "missing_rule": ["gwet"],
    "bootstrap": [False, False, True, {"method": "bca", "resamples": 50}, {"method": "percentile", "resamples": 50}],
    "confidence": [0.5, 0.99],
    "raters_are": ["sampled", "fixed"],
    "null_kappa": [0.4],
    "benchmark": ["landis-koch"],
    "panel": [["ann"], ["ann", "bo"]],
    "min_overlap": [3],
    "limit": [1],
    "tolerance": [1],
}
ENDPOINTS = [*ESTIMATORS, "icc", "pairwise", "disputed", "consensus", "subjects", "sample-size"]
ENDPOINTS += 3 * ["report", "judges"] + 2 * ["raters", "compare", "retest", "regions", "preferences"]


def odd_request(seed):
    """An endpoint, and a request to it."""
    rng = Random(seed)
    endpoint = rng.choice(ENDPOINTS)
    fields = ANALYSES[endpoint].fields
    raters, roles = _cast(rng, endpoint, fields)
    kind = endpoint if endpoint in ("regions", "preferences") else rng.choice(list(KINDS))
    if endpoint == "icc":
        kind = rng.choice(["scores", "ratios", "ordinal"])
    elif endpoint == "subjects":
        kind = rng.choice([kind, kind, "regions", "preferences"])
    body, answer = _kind(rng, kind)
    has_rounds = kind in KINDS and (endpoint == "retest" or rng.random() < 0.25)
    records = list(_records(rng, raters, answer, has_rounds))
    body |= roles | {"records": records}
    for name in rng.choices([name for name in OPTIONS if name in fields], k=rng.randrange(3)):
        body[name] = rng.choice(OPTIONS[name])
    if endpoint == "sample-size":
        body |= rng.choice([{"half_width": 0.1}, {"reliability": 0.8}, {"null_kappa": 0.2}])
    if endpoint == "compare":
        other = {"records": list(_records(rng, raters, answer, has_rounds))}
        sides = [({}, other), ({}, {"records": records[2:]}), ({"raters": raters[:2]}, {"raters": raters[-2:]})]
        body["a"], body["b"] = rng.choice([*sides, ({"group": "g0"}, {"group": "g1"})])
    return endpoint, body


def _cast(rng, endpoint, fields):
    raters, roles = PEOPLE[: 2 if endpoint in ("cohen", "scott") else rng.choice([1, 2, 2, 3, 3, 4])], {}
    if "gold" in fields and rng.random() < 0.4:
        raters, roles = [*raters, "gold"], {"gold": "gold"}
    if "candidates" in fields and (endpoint == "judges" or rng.random() < 0.5):
        models = MODELS[: rng.choice([1, 2])]
        raters += models
        roles |= {"candidate": "new"} if models == ["new"] and "candidate" in fields else {"candidates": models}
        if "baseline" in fields and models == MODELS and rng.random() < 0.6:
            roles["baseline"] = "old"
    return raters, roles


def _kind(rng, kind):
    """The options of a kind of rating, and what gives a record's answer from what the rater saw."""
    if kind in KINDS:
        options, label = KINDS[kind]
        return dict(options), lambda seen: {"label": label(seen)}
    if kind == "regions":
        shape = rng.choice(list(REGIONS))
        options = {"levels": ["x", "y"]} | ({"radius": 4} if shape == "points" else {})
        return options, lambda seen: {"regions": [REGIONS[shape](at) | {"label": "xy"[at % 2]} for at in range(seen)]}
    n_systems, style = rng.choice([2, 2, 3, 4]), rng.choice(["votes", "lengths", "rankings"])

    def vote(seen):
        first, second, *rest = rng.sample(SYSTEMS[:n_systems], n_systems)
        if style == "rankings":
            return {"ranking": [[first, second], *rest] if seen == 1 else sorted([first, second, *rest])[::-1]}
        choice = "tie" if seen == 1 else "first" if (first < second) == (seen > 1) else "second"
        lengths = {"first_length": len(first), "second_length": len(second)} if style == "lengths" else {}
        return {"first": first, "second": second, "choice": choice, **lengths}

    return {}, vote


def _records(rng, raters, answer, has_rounds):
    """One to three parts, which may be groups. Each has its own size, raters, gaps and spread of subjects."""
    has_groups, cluster_size = rng.random() < 0.65, rng.choice([None, None, None, 1, 3, 8])
    for part in range(rng.choice([1, 2, 2, 3])):
        present = raters if rng.random() < (0.5 if part else 0.9) else rng.sample(raters, rng.randint(1, len(raters)))
        truths, error = rng.choice([[0, 1, 2, 3], [0, 1, 2, 3], [0, 0, 0, 3], [3]]), rng.choice([0, 0.2, 0.2, 1])
        gaps = {rater: rng.choice([0, 0, 0, 0.3, 0.7]) for rater in present}
        rounds = {rater: rng.choice([[1, 2], [1, 2], [1], [2], [1, 2, 3]]) for rater in present}
        for place in range(rng.choice([1, 2, 5, 12, 30])):
            truth, keys = rng.choice(truths), {"subject": f"s{part}-{place}"}
            keys |= {"group": f"g{part}"} if has_groups else {}
            keys |= {"cluster": place // cluster_size} if cluster_size else {}
            for rater in present:
                for reading in [{"round": number} for number in rounds[rater]] if has_rounds else [{}]:
                    if rng.random() >= gaps[rater]:
                        seen = rng.randrange(4) if rng.random() < error else truth
                        yield keys | {"rater": rater} | reading | answer(seen)
