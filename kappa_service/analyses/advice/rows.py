"""A study's subjects as the tests of stats/advice/ take them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.arrays import Ints, distinct, totals
from kappa_service.study.ratings import Ratings


class PairedRows(NamedTuple):
    """The subjects with two or more ratings, each with its cluster and its group where the study has those."""

    ratings: Ratings
    cluster: Ints | None
    group: Ints | None


def paired_rows(context: Context, by_rater: bool = True) -> PairedRows:
    """Collapse the subjects that have the same ratings, cluster and group. `by_rater` keeps who rated."""
    study, patterns = context.study, context.patterns() if by_rater else context.pooled_patterns
    cluster, group = study.clusters, study.groups.codes if study.groups else None
    if cluster is None and group is None:
        return PairedRows(patterns.ratings, None, None)
    rows = examples = np.flatnonzero(patterns.index >= 0)
    same = patterns.index[rows]
    for codes in (cluster, group):
        if codes is not None:
            n_codes = int(codes.max()) + 1
            places, same = distinct(same * n_codes + codes[rows], (int(same.max()) + 1) * n_codes)
            examples = rows[places]
    ratings = patterns.ratings.take(patterns.index[examples])
    return PairedRows(
        replace(ratings, frequency=totals(same, study.ratings.frequency[rows])),
        None if cluster is None else cluster[examples],
        None if group is None else group[examples],
    )
