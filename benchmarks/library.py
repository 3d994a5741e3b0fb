"""The library's answer, with its intervals and without, against the peers' bare estimates.

Times are processor times, and each repeat has new data.
"""

import time
from functools import partial

import evalica
import krippendorff
import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score

import kappa_service
from benchmarks.harness import table
from benchmarks.studies import WORDS, study


def cohen_on_text(rng, n):
    frame = pd.DataFrame(study(rng, n, 2).columns())
    return (
        lambda: cohen_kappa_score(frame["rater0"], frame["rater1"], labels=WORDS),
        partial(kappa_service.cohen, frame, levels=WORDS),
    )


def cohen_on_numbers(rng, n):
    codes = study(rng, n, 2).codes
    return lambda: cohen_kappa_score(*codes.T), partial(kappa_service.cohen, codes, levels=range(5))


def alpha(rng, n, peer):
    codes = study(rng, n, 5, missing=0.1).codes
    array = np.where(codes < 0, np.nan, codes)
    peers = {
        "krippendorff": lambda: krippendorff.alpha(array.T, value_domain=range(5), level_of_measurement="nominal"),
        "evalica": lambda: evalica.alpha(pd.DataFrame(array.T)).alpha,
    }
    return peers[peer], partial(kappa_service.krippendorff, array, levels=range(5))


JOBS = [
    ("Cohen, a DataFrame of {:,} x 2 text labels", "scikit-learn", cohen_on_text, (100, 1000, 200_000)),
    ("Cohen, an array of {:,} x 2 numbered labels", "scikit-learn", cohen_on_numbers, (1000, 30_000, 1_000_000)),
    *(
        ("Alpha, an array of {:,} x 5 with gaps", peer, partial(alpha, peer=peer), (1000, 200_000))
        for peer in ("krippendorff", "evalica")
    ),
]


def milliseconds(peer, library):
    """Time the peer, the full answer, and the answer with no bootstrap. All three must agree."""
    times, estimates = [], []
    for side in (peer, lambda: library().kappa, lambda: library(bootstrap=False).kappa):
        started = time.process_time()
        estimates.append(side())
        times.append(1000 * (time.process_time() - started))
    np.testing.assert_allclose(estimates, estimates[0], atol=1e-9)
    return times


def main():
    rng = np.random.default_rng()
    with table("Job", "Peer", "Peer, ms", "Library, ms", "Times as fast", "No bootstrap, ms", "Times as fast") as row:
        for name, peer, job, sizes in JOBS:
            for n in sizes:
                runs = [milliseconds(*job(rng, n)) for _ in range(101 if n <= 1000 else 9)]
                theirs, *ours = np.median(runs, axis=0)
                cells = (cell for ms in ours for cell in (f"{ms:.1f}", f"{theirs / ms:.1f}"))
                row(name.format(n), peer, f"{theirs:.1f}", *cells)


if __name__ == "__main__":
    main()
