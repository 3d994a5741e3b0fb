"""The steady ways in which a candidate's ratings differ from the people's on the same subjects."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri

from kappa_service.analyses.raters.gold import level_members
from kappa_service.arrays import Flags, Ints
from kappa_service.problems import show
from kappa_service.results.base import Name
from kappa_service.results.judges import Lean
from kappa_service.stats.matrices import rows_by_levels
from kappa_service.study.study import Study

_FALSE_ALARMS = 0.01  # for an offset, and for all of a candidate's levels together
_LEAST_OFFSET = 0.1  # in SDs of the people's ratings
_LEAST_GAP, _LEAST_RATIO = 0.05, 1.5  # between two shares of a level; either is enough


def leans(people: Study, candidate: Ints, name: Name) -> list[Lean]:
    """List the ways in which the candidate rates higher or lower, or uses a level more or less, than the people.

    A lean must pass a paired test within subjects, and be large enough to matter as well.
    """
    offset = _offset_leans(people, candidate, name) if people.is_ordered else ()
    return [*offset, *(_level_leans(people, candidate, name) if people.levels else ())]


def _offset_leans(people: Study, candidate: Ints, name: Name) -> Iterator[Lean]:
    ratings, given, mean = people.ratings, people.positions[candidate], people.ratings.row_means(people.positions)
    own, panel = (float(np.average(values, weights=ratings.frequency)) for values in (given, mean))
    spread = np.sqrt(np.average((people.positions[ratings.level] - panel) ** 2, weights=ratings.weight))
    if abs(own - panel) > _LEAST_OFFSET * spread and _differs_from_zero(people, csr_array((given - mean)[:, None]))[0]:
        kind, unit = "higher" if own > panel else "lower", " steps" if people.scale == "ordinal" else ""
        message = f"{show(name)} rates {abs(own - panel):.3g}{unit} {kind} than the people, on average."
        yield Lean(kind=kind, level=None, candidate=own, panel=panel, message=message)


def _level_leans(people: Study, candidate: Ints, name: Name) -> Iterator[Lean]:
    ratings, members = people.ratings, level_members(people)
    given, shares = members[candidate], rows_by_levels(ratings, ratings.each(1 / ratings.sizes)) @ members
    own, panel = (ratings.frequency @ values / ratings.frequency.sum() for values in (given, shares))
    gap = abs(own - panel)
    matters = (gap >= _LEAST_GAP) | (np.maximum(own, panel) >= _LEAST_RATIO * np.minimum(own, panel))
    leaning = np.flatnonzero(matters & _differs_from_zero(people, given - shares))
    if people.is_categorical and len(people.levels) == 2 and len(leaning):
        leaning = np.array([(own - panel).argmax()])  # the other level only mirrors it
    for level in leaning[np.argsort(-gap[leaning].round(12), kind="stable")].tolist():
        yield Lean(
            kind="overuses" if own[level] > panel[level] else "underuses",
            level=people.levels[level],
            candidate=float(own[level]),
            panel=float(panel[level]),
            message=(
                f"{show(name)} gives the level {show(people.levels[level])} in {own[level]:.1%} of its ratings, "
                f"where the people give it in {panel[level]:.1%}."
            ),
        )


def _differs_from_zero(people: Study, gaps: csr_array) -> Flags:
    """Flag the columns of `gaps` whose mean differs from 0, by a score test over subjects or clusters."""
    count = people.ratings.frequency
    if people.clusters is not None:
        cluster = np.unique(people.clusters, return_inverse=True)[1]
        gaps = csr_array((count, (cluster, np.arange(len(count))))) @ gaps
        count = np.ones(cluster.max() + 1)
    return np.asarray(abs(count @ gaps) > -ndtri(_FALSE_ALARMS / 2 / gaps.shape[1]) * np.sqrt(count @ (gaps * gaps)))
