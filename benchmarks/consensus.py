"""How often the final label is right on simulated crowds, and how long it takes.

    python -m benchmarks.consensus [crowds per row, default 20]

crowd-kit's Dawid-Skene stands beside it where that is installed.
"""

import sys
import time
import timeit
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np
import pandas as pd

import kappa_service
from benchmarks.harness import table
from kappa_service.stats.consensus.dawid_skene import dawid_skene
from kappa_service.study.ratings import Ratings


@dataclass(frozen=True)
class Crowd:
    name: str
    n_subjects: int
    n_workers: int
    per_subject: int
    prevalence: tuple
    skill: tuple = (0.3, 0.9)  # the range of how often a worker sees the true level; otherwise they guess
    spammers: float = 0.0  # the share who always guess
    habit: float = np.inf  # the lower, the more a worker's guesses favour one level
    hard: float = 0.0  # the share of subjects in which workers see one wrong level 45% of the time
    unevenness: float = 0.0  # the SD of the log workload

    def draw(self, rng):
        """Each subject's true level; and its workers and their labels, a row for each subject."""
        n, k, shape = self.n_subjects, len(self.prevalence), (self.n_subjects, self.per_subject)
        truth = rng.choice(k, n, p=self.prevalence)
        skill = rng.uniform(*self.skill, self.n_workers) * (rng.random(self.n_workers) >= self.spammers)
        guesses = rng.dirichlet(np.full(k, min(self.habit, 1e6)), self.n_workers).cumsum(1)
        appeal = self.unevenness * rng.normal(size=self.n_workers) + rng.gumbel(size=(n, self.n_workers))
        worker = np.argpartition(-appeal, self.per_subject - 1)[:, : self.per_subject]
        is_misled = (rng.random((n, 1)) < self.hard) & (rng.random(shape) < 0.45)
        seen = (truth[:, None] + is_misled * rng.integers(1, k, (n, 1))) % k
        guessed = (rng.random((*shape, 1)) > guesses[worker, :-1]).sum(2)
        return truth, worker, np.where(rng.random(shape) < skill[worker], seen, guessed)

    def request(self, worker, label):
        records = [
            {"subject": i, "rater": rater, "label": given}
            for i, row in enumerate(zip(worker.tolist(), label.tolist(), strict=True))
            for rater, given in zip(*row, strict=True)
        ]
        return {"levels": list(range(len(self.prevalence))), "records": records}


def even(k):
    return (1 / k,) * k


CROWDS = [
    Crowd("3 equal raters, 50 subjects", 50, 3, 3, even(3), (0.65, 0.65)),
    Crowd("3 unequal raters", 300, 3, 3, even(4)),
    Crowd("5 raters, a 5% level", 500, 5, 5, (0.95, 0.05), (0.6, 0.9)),
    Crowd("Thin: 2 ratings a worker", 600, 900, 3, even(2)),
    Crowd("Thin: 5 ratings a worker, 10 levels", 500, 300, 3, even(10)),
    Crowd("Thin, with a 10% level", 600, 600, 3, (0.9, 0.1), (0.5, 0.9)),
    Crowd("2 ratings a subject", 600, 30, 2, even(3)),
    Crowd("Uneven workloads", 600, 150, 5, (0.5, 0.3, 0.15, 0.05), unevenness=1.5),
    Crowd("40% spammers", 500, 40, 5, even(3), spammers=0.4, habit=0.5),
    Crowd("Workers with a favourite level", 200, 20, 9, even(2), (0.1, 0.7), habit=0.5),
    Crowd("30% misleading subjects", 500, 50, 7, (0.6, 0.3, 0.1), (0.6, 0.9), hard=0.3),
    Crowd("50 levels", 1000, 60, 4, even(50), unevenness=1),
]


def ours(request):
    return np.array([found.label for found in kappa_service.consensus(**request).subjects])


def as_frame(worker, label):
    task = np.arange(len(label)).repeat(label.shape[1])
    return pd.DataFrame({"task": task, "worker": worker.ravel(), "label": label.ravel()})


def crowd_kit(frame):
    from crowdkit.aggregation.classification.dawid_skene import DawidSkene

    return DawidSkene().fit_predict(frame).sort_index().to_numpy()


def accuracies(crowd, n_crowds, with_peer=False):
    """Of the majority, the default, and crowd-kit."""
    rng, found = np.random.default_rng(0), []
    for _ in range(n_crowds):
        truth, worker, label = crowd.draw(rng)
        request = crowd.request(worker, label)
        labels = [ours(request | {"method": "majority"}), ours(request)]
        labels += [crowd_kit(as_frame(worker, label))] if with_peer else []
        found.append([np.mean(given == truth) for given in labels])
    return np.mean(found, axis=0)


def cpu_seconds(run):
    """The least of three runs."""
    return min(timeit.repeat(run, "import gc; gc.enable()", time.process_time, repeat=3, number=1))


def timings(n_subjects, with_peer):
    """For the labels alone from arrays, for the whole answer from a DataFrame, and for crowd-kit from the same."""
    _, worker, label = Crowd("", n_subjects, 100, 5, even(4), unevenness=1).draw(np.random.default_rng(0))
    frame, columns = as_frame(worker, label), {"subject": "task", "rater": "worker", "label": "label"}
    order, starts = np.lexsort((frame.worker, frame.task)), 5 * np.arange(n_subjects + 1)
    arrays = starts, label.ravel()[order], np.ones(n_subjects), 4, worker.ravel()[order], 100
    runs = [
        lambda: dawid_skene(Ratings(*arrays), np.full(n_subjects, -1)),
        lambda: kappa_service.consensus(frame, levels=[0, 1, 2, 3], columns=columns),
    ]
    return [cpu_seconds(run) for run in runs + [lambda: crowd_kit(frame)] * with_peer]


def main(n_crowds=20):
    has_peer = find_spec("crowdkit") is not None
    with table("Crowd", "Majority", "Default", *["crowd-kit"] * has_peer) as row:
        for crowd in CROWDS if n_crowds else ():
            row(crowd.name, *(f"{100 * share:.1f}" for share in accuracies(crowd, n_crowds, has_peer)))
    with table("Ratings", "Labels alone, ms", "Whole answer, ms", *["crowd-kit's labels, ms"] * has_peer) as row:
        for n in (200, 2_000, 20_000, 200_000):
            row(f"{5 * n:,}", *(f"{1000 * taken:,.0f}" for taken in timings(n, has_peer)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
