"""Example requests, for the spec. The data are made up, except where a source is named."""

from kappa_service.study.options import Fields

TABLE: Fields = {"levels": ["yes", "no"], "table": [[60, 10], [15, 15]]}
PANEL: Fields = {
    "levels": ["none", "mild", "severe"],
    "ratings": {
        "ann": ["none", "mild", "severe", "none", "mild", "severe", "none", "mild"],
        "bo": ["none", "mild", "severe", "mild", "mild", "severe", "none", "none"],
        "cy": ["none", "severe", "severe", "none", "mild", "mild", "none", None],
    },
}
_RECORDS = [
    {"subject": subject, "rater": rater, "label": label}
    for subject, rater, label in zip("aabbccdd", ["ann", "bo", "bo", "cy"] * 2, [1, 1, 2, 3, 3, 3, 1, 2], strict=True)
]
_READINGS = {("ann", 1): "110010", ("ann", 2): "110011", ("bo", 1): "100010", ("bo", 2): "100110"}
_MARKED = {"ann": [("PER", 0, 4), ("LOC", 13, 23)], "bo": [("PER", 0, 4), ("LOC", 18, 23)]}

OF_ESTIMATORS: dict[str, Fields] = {
    "scott": {
        "levels": ["yes", "no"],
        "ratings": [["yes", "yes"], ["yes", "no"], ["no", "no"]],
        "frequencies": [40, 9, 31],
    },
    "fleiss": {"levels": ["cat", "dog", "fox"], "counts": [[4, 0, 0], [1, 3, 0], [0, 1, 3], [0, 4, 0], [0, 0, 4]]},
    "conger": PANEL | {"scale": "ordinal", "weights": "linear"},
    "gwet": {"levels": ["yes", "no"], "table": [[88, 5], [5, 2]]},
    "krippendorff": {"levels": [1, 2, 3], "scale": "ordinal", "records": _RECORDS},
}
# These are the scores of Shrout and Fleiss (1979).
SCORES: Fields = {"ratings": [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]}
SIDES: Fields = {"levels": ["yes", "no"], "a": {"table": [[45, 5], [5, 45]]}, "b": {"table": [[38, 12], [11, 39]]}}
TASKS: Fields = {
    "subjects": ["t1", "t2"],
    "raters": ["ann", "bo", "cy"],
    "questions": {
        "topic": {"ratings": [["bug", "bug", "login"], ["refund", None, None]]},
        "minutes": {"ratings": [[10, 12, 11], [30, None, None]], "tolerance": 2},
    },
}
PLAN: Fields = {"prevalence": [0.8, 0.2], "kappa": 0.7, "n_raters": 2, "half_width": 0.1}
READINGS: Fields = {
    "levels": [0, 1],
    "records": [
        {"subject": subject, "rater": rater, "round": reading, "label": int(label)}
        for (rater, reading), labels in _READINGS.items()
        for subject, label in enumerate(labels)
    ],
}
SPANS: Fields = {
    "levels": ["PER", "LOC"],
    "documents": {"d1": {"text": "Mira flew to Port Ellis."}},
    "records": [
        {"subject": "d1", "rater": rater, "regions": [{"label": x, "start": a, "end": b} for x, a, b in spans]}
        for rater, spans in _MARKED.items()
    ],
}
VOTES: Fields = {
    "records": [
        {"subject": "q1", "rater": "ann", "first": "alpha", "second": "beta", "choice": "first"},
        {"subject": "q1", "rater": "bo", "first": "beta", "second": "alpha", "choice": "tie"},
        {"subject": "q2", "rater": "ann", "ranking": ["beta", ["alpha", "gamma"]]},
        {"subject": "q2", "rater": "bo", "ranking": ["beta", "gamma", "alpha"]},
    ]
}
BATCH: Fields = {
    "requests": [
        {"id": "week 1", "endpoint": "cohen", "body": TABLE},
        {"id": "week 2", "endpoint": "fleiss", "body": PANEL},
    ]
}
