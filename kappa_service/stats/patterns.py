"""Collapse subjects into distinct rating patterns, in an order that does not depend on the input's."""

from dataclasses import dataclass

import numpy as np

from kappa_service.arrays import Hashes, Ints, distinct, mixed_bits, totals
from kappa_service.study.ratings import Ratings


def scrambled(keys: Ints) -> Hashes:
    """Hash the keys by SplitMix64. With a seed of 0, doubling a key would often double its hash, as a count does."""
    return mixed_bits(keys.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(0x243F6A8885A308D3))


_FIRST_HASHES = scrambled(np.arange(1 << 14))


def entry_hashes(ratings: Ratings) -> Hashes:
    """Hash each entry. A row's hash is their sum, so it ignores their order and how counts are split among them."""
    cell = ratings.level if ratings.rater is None else ratings.rater * ratings.n_levels + ratings.level
    is_tabulated = max(ratings.n_raters, 1) * ratings.n_levels <= len(_FIRST_HASHES)
    hashes = _FIRST_HASHES.take(cell) if is_tabulated else scrambled(cell)
    return hashes if ratings.count is None else hashes * ratings.count.astype(np.uint64)


@dataclass(frozen=True, eq=False)
class Patterns:
    ratings: Ratings
    index: Ints  # each subject's pattern, or -1 if the subject is left out

    @classmethod
    def of(cls, ratings: Ratings) -> "Patterns":
        """Collapse equal rows, by a 64-bit hash. Of a million distinct rows, two collide in one study of 40 million."""
        examples, index = distinct(ratings.row_sums(entry_hashes(ratings)))
        return cls(ratings.take(examples, totals(index, ratings.frequency)), index)

    def pooled(self) -> "Patterns":
        """Collapse the patterns further, with no regard to who gave which rating."""
        pooled = Patterns.of(self.ratings.anonymous())
        return Patterns(pooled.ratings.tallied(), pooled.index[self.index])

    def paired(self) -> "Patterns":
        """Leave out the patterns that have only one rating."""
        keep = self.ratings.n_ratings >= 2
        if keep.all():
            return self
        return Patterns(self.ratings.take(keep.nonzero()[0]), np.where(keep, keep.cumsum() - 1, -1)[self.index])
