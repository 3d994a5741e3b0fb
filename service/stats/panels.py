"""Panels: the distinct sets of raters that saw a subject together."""

from dataclasses import replace

import numpy as np

from schemas.ratings import Flags, Floats, Ints, Ratings, distinct
from service.stats.budget import charge
from service.stats.distances import Distance
from service.stats.matrices import chunks, spread
from service.stats.patterns import collapse
from service.stats.terms import Term

USE_FLEISS = "With so many raters, use fleiss or krippendorff, which pool their margins."


def present_raters(ratings: Ratings) -> Ratings:
    """The ratings, renumbered without the raters who have none."""
    places, rater = distinct(ratings.who, ratings.n_raters)
    return ratings if len(places) == ratings.n_raters else replace(ratings, rater=rater, n_raters=len(places))


def by_rater(margins: Floats) -> Floats:
    """(levels, raters) as a contiguous row per rater."""
    return np.ascontiguousarray(margins.T)


class Panels:
    def __init__(self, panels: Ratings) -> None:
        self.count, self.sizes, self.seats = len(panels), panels.sizes, len(panels.level)
        self.members = spread(panels, panels.level, np.ones(self.seats), panels.n_levels)

    def mean_chance(self, shares: Term, present: Flags, distance: Distance) -> Term:
        """For each panel, the mean chance distance over its pairs. `shares` is (levels x raters, batch).

        The sum over pairs is the panel's total against itself, less each rater against themselves.
        """
        members, (m, batch) = self.members, present.shape
        k = len(shares.value) // m
        charge(self.seats * k * batch * 6, USE_FLEISS)
        margins = shares.value.reshape(k, m, batch)
        distances = distance.apply(margins.reshape(k, -1)).reshape(k, m, batch)
        size = members @ present.astype(float)
        n_pairs = np.maximum(size * (size - 1), 1)
        parts = list(chunks(k, max(self.count, m) * batch, 1 << 22))

        def pooled(values: Floats) -> Floats:
            """(levels, raters, batch) -> (panels, levels, batch)"""
            return np.reshape(members @ values.transpose(1, 0, 2).reshape(m, -1), (self.count, -1, batch))

        def adjoint(slope: Floats) -> Floats:
            weight = 2 * slope / n_pairs
            result: Floats = -(members.T @ weight) * distances
            for part in parts:
                weighted = pooled(distances[part])
                weighted *= weight[:, None]
                result[part] += (members.T @ weighted.reshape(self.count, -1)).reshape(m, -1, batch).transpose(1, 0, 2)
            return result.reshape(k * m, batch)

        total = sum(np.einsum("pkb,pkb->pb", pooled(margins[part]), pooled(distances[part])) for part in parts)
        own = members @ np.einsum("kmb,kmb->mb", margins, distances)
        return Term((total - own) / n_pairs, (shares, adjoint))


def panels_of(ratings: Ratings, everyone: bool = False) -> tuple[Panels, Ints]:
    """The panels, and each subject's. With `everyone`, all raters form one."""
    m = ratings.n_raters
    if everyone or len(ratings.level) == len(ratings) * m:
        return Panels(Ratings(np.array([0, m]), np.arange(m), np.ones(1), m)), np.zeros(len(ratings), np.intp)
    panels, index = collapse(Ratings(ratings.starts, ratings.who, ratings.frequency, m))
    return Panels(panels), index
