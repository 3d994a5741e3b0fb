"""Published data, and random studies."""

import numpy as np


def _digits(rows):
    return [[None if digit == "." else int(digit) for digit in row] for row in rows.split()]


# Fleiss (1971), Psychological Bulletin 76, as R's irr distributes it: 30 patients, 6 diagnoses each.
DIAGNOSES = {
    "levels": [1, 2, 3, 4, 5],
    "ratings": _digits(
        "444444 222555 233335 555555 222444 113333 333355 113334 114444 555555 144444 124444 222333 144444 224445 "
        "333335 111455 111112 224444 133555 555555 244444 224555 114444 144445 222224 111155 224444 133333 555555"
    ),
}
# The example data `anxiety` of R's irr (Gamer, Lemon, Fellows and Singh).
ANXIETY = {
    "levels": [1, 2, 3, 4, 5, 6],
    "ratings": _digits("332 361 344 464 523 542 221 346 531 231 221 632 133 533 221 221 113 233 432 342"),
}
# Krippendorff (2011), Computing Krippendorff's Alpha-Reliability.
OBSERVERS = {
    "levels": [1, 2, 3, 4, 5],
    "ratings": _digits("11.1 2232 3333 3333 2222 1234 4444 1121 2222 .555 ..11 .3.."),
}
# Stuart (1953), Biometrika 40: right eye by left eye.
VISION = {
    "levels": [1, 2, 3, 4],
    "table": [[1520, 266, 124, 66], [234, 1512, 432, 78], [117, 362, 1772, 205], [36, 82, 179, 492]],
}
# Shrout and Fleiss (1979), Psychological Bulletin 86.
JUDGES = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]

YES_NO = ["yes", "no"]
MANY_RATERS = ["fleiss", "conger", "gwet", "brennan-prediger", "krippendorff"]
ESTIMATORS = ["cohen", "scott", *MANY_RATERS]


def random_rows(seed, n, m, k, missing=0.0):
    """Labels 0 to k - 1, from raters who mostly agree and each lean their own way."""
    rng = np.random.default_rng(seed)
    guesses = np.column_stack([rng.choice(k, n, p=rng.dirichlet(np.full(k, 3))) for _ in range(m)])
    rows = np.where(rng.random((n, m)) < 0.65, rng.integers(k, size=(n, 1)), guesses).astype(object)
    rows[rng.random((n, m)) < missing] = None
    return rows.tolist()


def as_records(rows):
    return [
        {"subject": i, "rater": j, "label": label}
        for i, row in enumerate(rows)
        for j, label in enumerate(row)
        if label is not None
    ]
