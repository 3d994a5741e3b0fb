"""Other units to resample than a fit's own patterns: clusters, or subjects that several fits share."""

from collections.abc import Sequence

import numpy as np

from schemas.arrays import Floats, Ints, distinct, starts_of
from schemas.ratings import Ratings
from service.stats.fit import Fit
from service.stats.matrices import level_counts
from service.stats.patterns import distinct_rows, from_entries


def on_shared_units(
    fits: Sequence[Fit], indexes: Sequence[Ints], frequency: Floats, clusters: Ints | None
) -> list[Fit]:
    """Fits that resample together: by cluster if there are any, else by subject.

    `indexes` map subjects to their units.
    """
    widths = [fit.weighting.n_units for fit in fits]
    shared = _units(indexes, widths, frequency, clusters)
    loading, ends = level_counts(shared), np.cumsum(widths)
    n = float(shared.frequency.sum())
    n = min(n, max(float(fit.n_informative[0]) for fit in fits))
    return [
        fit.regrouped(loading[:, end - width : end], shared.frequency, n)
        for fit, width, end in zip(fits, widths, ends, strict=True)
    ]


def _units(indexes: Sequence[Ints], widths: Sequence[int], frequency: Floats, clusters: Ints | None) -> Ratings:
    """What a bootstrap draws: distinct clusters, or subjects, as counts of patterns.

    Each of `indexes` maps subjects to the patterns of one analysis; their columns stand side by side.
    """
    counted = [(index >= 0).nonzero()[0] for index in indexes]
    subject, offsets = np.concatenate(counted), starts_of(np.array(widths))
    column = np.concatenate([index.take(rows) + at for index, rows, at in zip(indexes, counted, offsets, strict=False)])
    key = subject if clusters is None else clusters.take(subject)
    places, unit = distinct(key, key.max() + 1)
    if clusters is None:
        return distinct_rows(from_entries(unit, column, None, frequency[subject[places]], offsets[-1]))[0]
    return distinct_rows(from_entries(unit, column, frequency.take(subject), np.ones(len(places)), offsets[-1]))[0]
