"""Separate panels: sets of raters who share their subjects with each other, and few or none with the rest."""

import numpy as np
from scipy import sparse

from kappa_service.arrays import Flags, Floats, Ints, totals
from kappa_service.study.ratings import Ratings

SMALLEST_PANEL, SMALLEST_CROWD_PANEL = 10, 100  # subjects
_WEAK_LINK = 0.1


def is_thin(workload: Floats | float, n_subjects: Floats | float) -> Flags:
    """Say whether the mean rater has fewer than sqrt(n) of the n subjects, as in a crowd."""
    return np.asarray(np.square(workload) < n_subjects)


def separate_panels(ratings: Ratings) -> Ints:
    """Return each row's panel, numbered from 0, or -1 where its raters have too few subjects to stand alone.

    A thin crowd falls into small pieces by chance, so a crowd needs more subjects to be a panel.
    """
    if ratings.is_complete:
        return np.zeros(len(ratings), np.intp)
    component = _connected_raters(ratings)
    of_row = _of_most_raters(ratings, component)
    n_raters = np.bincount(component)
    n_subjects = totals(of_row, ratings.frequency, len(n_raters))
    workload = totals(component[ratings.who], ratings.weight, len(n_raters)) / n_raters
    stands_alone = n_subjects >= np.where(is_thin(workload, n_subjects), SMALLEST_CROWD_PANEL, SMALLEST_PANEL)
    return np.where(stands_alone, stands_alone.cumsum() - 1, -1)[of_row]


def _connected_raters(ratings: Ratings) -> Ints:
    """Number the sets of raters who are connected by shared subjects, and return each rater's set.

    Two raters are not connected by subjects that are under a tenth of what each shares with their usual partner, so
    a stray rating or a few shared training cases do not make two sites one.
    """
    from scipy.sparse.csgraph import connected_components  # slow to import, and complete studies do without it

    # Linking each rating to the next in its row connects the same raters as linking every pair.
    m, first = ratings.n_raters, np.flatnonzero(ratings.row[1:] == ratings.row[:-1])
    links = sparse.csr_array((ratings.weight[first], (ratings.who[first], ratings.who[first + 1])), (m, m)).tocoo()
    usual = np.zeros(m)
    for end in (links.row, links.col):
        np.maximum.at(usual, end, links.data)
    is_firm = links.data >= _WEAK_LINK * np.minimum(usual[links.row], usual[links.col])
    firm = sparse.csr_array((links.data[is_firm], (links.row[is_firm], links.col[is_firm])), (m, m))
    return np.asarray(connected_components(firm, directed=False)[1], np.intp)


def _of_most_raters(ratings: Ratings, component: Ints) -> Ints:
    """Return for each row the median of its raters' components, which is that of the majority if there is one."""
    n = int(component.max()) + 1
    in_order = np.sort(ratings.row * n + component[ratings.who], kind="stable") % n
    return np.asarray(in_order[ratings.starts[:-1] + ratings.sizes // 2])
