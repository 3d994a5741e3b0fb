"""Alpha from a CSV file, against what a user would write with pandas and the krippendorff package.

The library also finds the layout, checks every cell and gives the intervals. Times are the processor's.
"""

import tempfile
import time
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd

import kappa_service
from benchmarks.harness import table

REPEATS = 5
N_ROWS = 2_700_000
LEVELS, RATERS = ["neg", "neu", "pos"], ["ann", "bo", "cy"]


def wide(rng, n_subjects):
    truth = rng.integers(3, size=(n_subjects, 1))
    codes = np.where(rng.random((n_subjects, 3)) < 0.7, truth, rng.integers(3, size=(n_subjects, 3)))
    return pd.DataFrame(np.array(LEVELS)[codes], [f"item{i}" for i in range(n_subjects)], RATERS).rename_axis("item")


def sheets(rng):
    long = wide(rng, N_ROWS // 3).rename_axis(columns="rater").stack().rename("label")
    yield "A row per rating, by subject", long
    yield "A row per rating, shuffled", long.sample(frac=1, random_state=rng)
    yield "A row per subject, three raters", wide(rng, N_ROWS)


def by_hand(path):
    frame, code = pd.read_csv(path), {level: i for i, level in enumerate(LEVELS)}
    if "rater" in frame:
        by_rater = frame.assign(label=frame["label"].map(code)).pivot(index="rater", columns="item", values="label")
    else:
        by_rater = [frame[rater].map(code) for rater in RATERS]
    return krippendorff.alpha(np.array(by_rater, float), level_of_measurement="nominal")


def by_library(path):
    return kappa_service.krippendorff(path, levels=LEVELS).kappa


def timed(function, path):
    started = time.process_time()
    value = function(path)
    return time.process_time() - started, value


def main():
    columns = (f"{N_ROWS:,} rows", "pandas and krippendorff, s", "Library, s", "Times as fast")
    with tempfile.TemporaryDirectory() as folder, table(*columns) as row:
        path = Path(folder, "ratings.csv")
        for name, frame in sheets(np.random.default_rng()):
            frame.to_csv(path)
            runs = np.array([[timed(side, path) for side in (by_hand, by_library)] for _ in range(REPEATS)])
            np.testing.assert_allclose(runs[:, 0, 1], runs[:, 1, 1], atol=1e-9)
            theirs, ours = np.median(runs[:, :, 0], axis=0)
            row(name, f"{theirs:.2f}", f"{ours:.2f}", f"{theirs / ours:.1f}")


if __name__ == "__main__":
    main()
