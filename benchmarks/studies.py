"""Synthetic studies, in every shape that the service takes."""

import csv
import io
import json
from dataclasses import dataclass

import numpy as np

WORDS = ["negative", "neutral", "positive", "mixed", "hostile"]


@dataclass
class Study:
    levels: list
    codes: np.ndarray  # (subjects, ratings each); -1 is a gap
    raters: np.ndarray  # who gave each
    id_prefix: str = ""

    def rows(self):
        return np.array([*self.levels, None], object)[self.codes].tolist()

    def columns(self):
        return {f"rater{j}": list(column) for j, column in enumerate(zip(*self.rows(), strict=True))}

    def triples(self):
        subject, seat = (self.codes >= 0).nonzero()
        found = zip(
            subject.tolist(), self.raters[subject, seat].tolist(), self.codes[subject, seat].tolist(), strict=True
        )
        return [(f"{self.id_prefix}s{s}", f"{self.id_prefix}r{r}", self.levels[code]) for s, r, code in found]

    def records(self):
        return [{"subject": s, "rater": r, "label": label} for s, r, label in self.triples()]

    def counts(self):
        counts = np.zeros((len(self.codes), len(self.levels) + 1), int)
        np.add.at(counts, (np.arange(len(self.codes))[:, None], self.codes), 1)
        return counts[:, :-1]

    def table(self):
        k = len(self.levels)
        return np.bincount(self.codes[:, 0] * k + self.codes[:, 1], minlength=k * k).reshape(k, k)

    def body(self, shape="ratings", **options):
        data = {"ratings": self.rows, "columns": self.columns, "records": self.records}.get(shape)
        data = data() if data else getattr(self, shape)().tolist()
        return json.dumps({"levels": self.levels, "ratings" if shape == "columns" else shape: data, **options}).encode()


def study(rng, n, m, k=5, crowd=None, missing=0.0, id_prefix=""):
    """`m` ratings of each subject, from the same raters or from a `crowd`. Two ratings match about 70% of the time."""
    truth = rng.integers(k, size=(n, 1))
    codes = np.where(rng.random((n, m)) < 0.79, truth, rng.integers(k, size=(n, m)))
    codes[rng.random((n, m)) < missing] = -1
    raters = np.tile(np.arange(m), (n, 1))
    if crowd:
        steps = rng.integers(1, crowd // m + 1, size=(n, m)).cumsum(1)
        raters = (rng.integers(crowd, size=(n, 1)) + steps) % crowd
    return Study(WORDS[:k] if k <= 5 else [f"class {i}" for i in range(k)], codes, raters, id_prefix)


def as_csv(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue().encode()
