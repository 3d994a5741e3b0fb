"""What every simulation needs: seeded cases, the product's answers, and how often those are right."""

from dataclasses import dataclass
from functools import partial
from multiprocessing import Pool

import numpy as np

from kappa_service.dispatch.catalogue import ANALYSES
from kappa_service.problems import Refusal

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Run:
    studies: int
    seed: int = 0
    processes: int | None = None

    def __call__(self, measure, cases):
        """`measure(studies, rng, case)` for each case. Each has a seed of its own, so their order does not matter."""
        seeded = [(np.random.default_rng([self.seed, i]), case) for i, case in enumerate(cases)]
        with Pool(self.processes) as pool:
            return pool.starmap(partial(measure, self.studies), seeded, chunksize=1)


def ask(endpoint, body):
    """The answer, or None for a study too sparse to analyse."""
    try:
        with np.errstate(all="ignore"):
            return ANALYSES[endpoint].answer(body)
    except Refusal as error:
        if error.problems[0].code not in ("no_overlap", "rater_count"):
            raise
        return None


def answers(endpoint, bodies, figure="kappa"):
    """To the studies on which the figure is defined."""
    return [answer for body in bodies if (answer := ask(endpoint, body)) and getattr(answer, figure) is not None]


def rows(table):
    """An array as a request's `ratings`, in which NaN is a gap."""
    return np.where(np.isnan(table), None, table).tolist()


def records(labels, raters):
    """From two arrays with a row for each subject."""
    return [
        {"subject": subject, "rater": rater, "label": label}
        for subject, row in enumerate(zip(raters.tolist(), labels.tolist(), strict=True))
        for rater, label in zip(*row, strict=True)
    ]


def _limits(intervals):
    """NaN for what is missing."""
    return np.array([(ci.lower, ci.upper) if ci else (None, None) for ci in intervals], float).reshape(-1, 2).T


def covers(intervals, truth):
    """A missing interval counts as a miss. `truth` is one value, or one for each interval."""
    lower, upper = _limits(intervals)
    return np.mean((lower - _ROUNDING <= truth) & (truth <= upper + _ROUNDING))


def width(intervals):
    lower, upper = _limits(intervals)
    return np.nanmean(upper - lower)


def rejects(tests):
    """At 5%. A missing test does not reject."""
    return np.mean([bool(test) and test.p_value is not None and test.p_value < 0.05 for test in tests])


def worst_and_mean(coverage):
    return f"{np.min(coverage):.2f} ({np.mean(coverage):.3f})"
