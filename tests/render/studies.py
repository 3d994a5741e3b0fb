"""A made-up study for each kind of report, as an endpoint and its request."""

from datetime import date, timedelta

import numpy as np

SENTIMENT = ["positive", "neutral", "mixed", "negative"]
SEVERITY = ["none", "mild", "moderate", "severe"]
HARMS = [
    f"{kind} aimed at {target}, with a threat"
    for kind in ("Hate speech", "Harassment", "Spam", "Fraud", "Violence")
    for target in ("a person", "a group", "a child", "a firm", "a faith", "a nation", "a party", "nobody")
]


def labels(levels, n, accuracies, seed=0, is_ordered=False):
    """Each rater gives the true level with their accuracy, and else a neighbour of it or any level."""
    rng = np.random.default_rng(seed)
    truth, ratings = rng.integers(len(levels), size=n), {}
    for rater, accuracy in accuracies.items():
        near = np.clip(truth + rng.choice([-1, 1], n), 0, len(levels) - 1)
        slips = near if is_ordered else np.where(rng.random(n) < 0.5, near, rng.integers(len(levels), size=n))
        ratings[rater] = [levels[i] for i in np.where(rng.random(n) < accuracy, truth, slips)]
    return {"levels": levels, "ratings": ratings, "subjects": [f"item-{i + 1:03}" for i in range(n)]}


def scores(n, offsets, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.normal(120, 15, n)
    return {rater: (truth + offset + rng.normal(0, 4, n)).round(1).tolist() for rater, offset in offsets.items()}


def crowd(n_raters=200, n=3000):
    rng = np.random.default_rng(1)
    skill, records = np.where(rng.random(n_raters) < 0.08, 0.1, 0.8), []
    for subject, truth in enumerate(rng.integers(4, size=n).tolist()):
        for rater in rng.choice(n_raters, 5, replace=False).tolist():
            level = truth if rng.random() < skill[rater] else rng.integers(4)
            records.append({"subject": f"t{subject}", "rater": f"worker-{rater:03}", "label": SENTIMENT[level]})
    return {"levels": SENTIMENT, "records": records}


def label_sets():
    rng, tags = np.random.default_rng(2), ["billing", "delivery", "refund", "login", "praise"]
    truth = rng.random((150, 5)) < 0.3
    ticks = {rater: truth ^ (rng.random(truth.shape) < [0.03, 0.04, 0.2, 0.03, 0.05]) for rater in ("Ann", "Bo", "Cy")}
    ratings = {rater: [np.array(tags)[row].tolist() for row in rows] for rater, rows in ticks.items()}
    return {"levels": tags, "multi_label": True, "ratings": ratings}


def grouped(sizes_and_accuracies):
    parts = [
        labels(SENTIMENT, n, dict.fromkeys(("Ann", "Bo", "Cy"), accuracy), seed)["ratings"]
        for seed, (n, accuracy) in enumerate(sizes_and_accuracies.values())
    ]
    return {
        "levels": SENTIMENT,
        "ratings": {rater: [label for part in parts for label in part[rater]] for rater in parts[0]},
        "groups": [name for name, (n, _) in sizes_and_accuracies.items() for _ in range(n)],
    }


def in_rounds(ratings):
    """`ratings` has a list for each pair of a rater and a round."""
    return [
        {"subject": f"scan-{i + 1}", "rater": rater, "round": turn, "label": label}
        for (rater, turn), column in ratings.items()
        for i, label in enumerate(column)
    ]


def panel():
    return labels(SENTIMENT, 240, {"Ann": 0.9, "Bo": 0.88, "Cy": 0.9, "Dee": 0.5, "Eli": 0.86})


def judged(seed=3):
    people = dict.fromkeys(("Ann", "Bo", "Cy"), 0.8)
    models = {"large-model": 0.88, "small-model": 0.55, "tuned-model": 0.7}
    return labels(SENTIMENT, 300, people | models, seed) | {"candidates": list(models)}


def weeks():
    mondays = [date(2026, 1, 5) + timedelta(weeks=i) for i in range(14)]
    return grouped({day.isoformat(): (4 if i == 6 else 90, 0.62 + 0.02 * i) for i, day in enumerate(mondays)})


def level_rounds():
    accuracies = {"Ann": 0.85, "Bo": 0.8, "Cy": 0.5}
    readings = {(rater, turn): accuracy for rater, accuracy in accuracies.items() for turn in (1, 2)}
    ratings = labels(SEVERITY, 60, readings, is_ordered=True)["ratings"]
    return {"levels": SEVERITY, "scale": "ordinal", "records": in_rounds(ratings)}


def score_rounds():
    offsets = {(rater, turn): offset for rater, offset in {"Ann": 0, "Bo": 6, "Cy": 1}.items() for turn in (1, 2)}
    return {"scale": "interval", "records": in_rounds(scores(50, offsets))}


def two_panels():
    sites = [labels(SEVERITY, 80, dict.fromkeys(names, 0.7), seed) for seed, names in enumerate(["ABC", "DEF"])]
    records = [
        {"subject": f"{site}-{i}", "rater": f"Reader {rater}", "label": label}
        for site, study in enumerate(sites)
        for rater, column in study["ratings"].items()
        for i, label in enumerate(column)
    ]
    return {"levels": SEVERITY, "records": records}


def criteria():
    """A sheet with a row for each rater and subject, and a column for each criterion."""
    studies = {name: judged(seed)["ratings"] for seed, name in enumerate(["helpfulness", "tone", "factual accuracy"])}
    studies["tone"] = labels(SENTIMENT, 300, dict.fromkeys(studies["tone"], 0.6))["ratings"]
    rows = [
        f"{i},{rater},{','.join(ratings[rater][i] for ratings in studies.values())}"
        for i in range(300)
        for rater in studies["tone"]
    ]
    options = {"levels": SENTIMENT, "candidates": judged()["candidates"]}
    return "\n".join([f"item,rater,{','.join(studies)}", *rows]), options


def spot_checked():
    """Two prompts rate 1,200 answers of three systems, and one person rates every fifth."""
    ratings = labels(["pass", "fail"], 1200, {"Ann": 0.97, "prompt v1": 0.75, "prompt v2": 0.85})["ratings"]
    ratings["Ann"] = [None if i % 5 else label for i, label in enumerate(ratings["Ann"])]
    request = {"levels": ["pass", "fail"], "ratings": ratings, "groups": ["alpha", "beta", "gamma"] * 400}
    return request | {"candidates": ["prompt v1", "prompt v2"], "baseline": "prompt v1"}


LANGUAGES = {
    "English": (200, 0.9),
    "German": (120, 0.85),
    "Japanese": (90, 0.6),
    "Spanish": (150, 0.85),
    "Welsh": (4, 1),
}
OFFSETS = {"Ann": 0, "Bo": 1, "Cy": 9, "Dee": 0}
TEAM = {"Ann": 0.8, "Bo": 0.75, "Cy": 0.7, "Dee": 0.4}

STUDIES = {
    "two raters": ("report", lambda: labels(SENTIMENT, 120, {"Ann": 0.85, "Bo": 0.75}) | {"null_kappa": 0.6}),
    "rare level": ("report", lambda: {"levels": ["yes", "no"], "table": [[88, 5], [5, 2]]}),
    "panel": ("report", panel),
    "separate panels": ("report", two_panels),
    "ordered": ("report", lambda: labels(SEVERITY, 90, TEAM, is_ordered=True) | {"scale": "ordinal"}),
    "scores": ("report", lambda: {"scale": "interval", "ratings": scores(80, {"Ann": 0, "Bo": 3})}),
    "scores of four": ("report", lambda: {"scale": "interval", "ratings": scores(60, OFFSETS)}),
    "crowd": ("report", crowd),
    "40 levels": ("report", lambda: labels(HARMS, 1500, {"Ann": 0.8, "Bo": 0.7, "Cy": 0.75})),
    "label sets": ("report", label_sets),
    "gold": ("report", lambda: labels(SENTIMENT, 150, TEAM | {"key": 1}) | {"gold": "key"}),
    "groups": ("report", lambda: grouped(LANGUAGES)),
    "weeks": ("report", weeks),
    "rounds": ("report", level_rounds),
    "rounds of scores": ("retest", score_rounds),
    "candidates": ("report", judged),
    "judges": ("judges", judged),
    "one person": ("judges", spot_checked),
    "batch": ("batch", criteria),
    "consensus": ("consensus", panel),
}
