"""Other units to resample than a fit's own patterns: clusters, or subjects that several fits share."""

from collections.abc import Sequence

import numpy as np

from schemas.arrays import Floats, Ints, distinct, starts_of
from schemas.ratings import Ratings
from service.stats.fit import Fit
from service.stats.matrices import level_counts
from service.stats.patterns import collapse, distinct_rows, from_entries
from service.stats.weighting import Weighting


def on_shared_units(
    fits: Sequence[Fit], indexes: Sequence[Ints], frequency: Floats, clusters: Ints | None
) -> list[Fit]:
    """Fits of one problem that resample together: by cluster if there are any, else by subject.

    `indexes` map subjects to each fit's units.
    """
    offsets = starts_of(np.array([fit.weighting.n_units for fit in fits]))
    counted = [(index >= 0).nonzero()[0] for index in indexes]
    subject = np.concatenate(counted)
    column = np.concatenate([index.take(rows) + at for index, rows, at in zip(indexes, counted, offsets, strict=False)])
    key = subject if clusters is None else clusters.take(subject)
    places, unit = distinct(key, key.max() + 1)
    if clusters is None:
        contents = from_entries(unit, column, None, frequency[subject[places]], offsets[-1])
    else:
        contents = from_entries(unit, column, frequency.take(subject), np.ones(len(places)), offsets[-1])
    shared = distinct_rows(contents)[0]
    loading, weighting = level_counts(shared), Weighting.single(shared.frequency)
    n = np.minimum(weighting.n, max(fit.n_informative[0] for fit in fits))
    return [
        fit.regrouped(loading[:, start:end], weighting, n)
        for fit, start, end in zip(fits, offsets, offsets[1:], strict=False)
    ]


def by_cluster(fit: Fit, problem: Ints, cluster: Ints, unit: Ints, count: Floats) -> Fit:
    """A fit of many problems, on clusters. The arrays list each problem's subjects, by problem and then cluster."""
    is_first = np.ones(len(unit) + 1, bool)
    is_first[1:-1] = (cluster[1:] != cluster[:-1]) | (problem[1:] != problem[:-1])
    starts = is_first.nonzero()[0]
    kinds, kind = collapse(Ratings(starts, unit, np.ones(len(starts) - 1), fit.weighting.n_units, count=count))
    held = from_entries(problem.take(starts[:-1]), kind, None, fit.n_informative, len(kinds))
    weighting = Weighting(held.starts, held.level, held.votes, len(kinds))
    return fit.regrouped(level_counts(kinds), weighting, np.minimum(weighting.n, fit.n_informative))
