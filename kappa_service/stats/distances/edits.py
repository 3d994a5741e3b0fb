"""The edit distance between texts: Levenshtein's distance over the longer one's length.

Chance disagreement sets every text against every other, which is quadratic. Where that would take too long, each text
meets a few random partners instead, drawn in proportion to their weight. The sums stay unbiased, and since every text
has partners of its own, their errors cancel in the mean. Ratings of one subject are always compared in full.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist, cpdist

from kappa_service.arrays import Floats, Ints, ranges, starts_of, totals, uneven_chunks
from kappa_service.stats.distances import Distance, Tabulated
from kappa_service.study.ratings import Ratings

FEWEST_PARTNERS, _MOST_PARTNERS = 8, 64
MOST_TABULATED = 4000  # distinct texts
# A step sets 64 characters of one text against one of the other. A pair of short texts costs about 50 more.
_STEPS_OF_A_PAIR, _STEPS_TABULATED, _STEPS_OF_A_SUM = 50, 2e9, 5e7
_N_CHARACTERS = 0x110000

Symbols = str | list[int]


def as_words(texts: Sequence[str]) -> list[Symbols]:
    """Spell each word as one character. The commonest get the lowest, which are the quickest to look up."""
    by_use = Counter(chain.from_iterable(map(str.split, texts))).most_common()
    number = {word: i for i, (word, _) in enumerate(by_use)}
    numbered = ([number[word] for word in text.split()] for text in texts)
    return ["".join(map(chr, words)) if len(number) <= _N_CHARACTERS else words for words in numbered]


class EditDistance(Distance):
    """It holds no matrix, and samples the sums over many texts."""

    n_partners: int

    def __init__(self, texts: Sequence[Symbols]) -> None:
        self._texts, self.size = np.fromiter(texts, object, len(texts)), len(texts)
        self.lengths = np.fromiter(map(len, texts), float, len(texts))
        self._steps_of_a_pair = _STEPS_OF_A_PAIR + np.ceil(self.lengths / 64).mean() * self.lengths.mean()
        self.n_partners = int(
            np.clip(_STEPS_OF_A_SUM / (self.size * self._steps_of_a_pair), FEWEST_PARTNERS, _MOST_PARTNERS)
        )

    def exact_if_quick(self) -> Distance:
        """Return the whole matrix if it takes a few seconds at most, or no longer than a report's samples would."""
        is_quick = self.size**2 / 2 * self._steps_of_a_pair <= _STEPS_TABULATED or self.size <= 25 * FEWEST_PARTNERS
        if self.size > MOST_TABULATED or not is_quick:
            return self
        texts = self._texts.tolist()
        return Tabulated(np.asarray(cdist(texts, texts, scorer=Levenshtein.normalized_distance, dtype=np.float64)))

    def between(self, a: Ints, b: Ints) -> Floats:
        a, b = np.broadcast_arrays(a, b)
        distances, differ = np.zeros(a.shape), a != b
        first, second = self._texts[a[differ]].tolist(), self._texts[b[differ]].tolist()
        distances[differ] = cpdist(first, second, scorer=Levenshtein.normalized_distance, dtype=np.float64).ravel()
        return distances

    def to_rest(self, ratings: Ratings) -> Floats:
        """Compare each pair of a row's entries once."""
        entries, sums = np.arange(len(ratings.level)), np.zeros(len(ratings.level))
        n_later = ratings.each(ratings.starts[1:]) - entries - 1
        for some in uneven_chunks(n_later + 1, 1 << 18):
            first, second = entries[some].repeat(n_later[some]), ranges(entries[some] + 1, n_later[some])
            apart = self.between(ratings.level[first], ratings.level[second])
            np.add.at(sums, first, apart * ratings.votes[second])
            np.add.at(sums, second, apart * ratings.votes[first])
        return sums

    def apply(self, margins: Floats, power: int = 1) -> Floats:
        group, level = np.divmod(np.arange(margins.size), self.size)
        return self._sampled(group, level, margins.ravel(), level, power).reshape(margins.shape)

    def to_group(self, group: Ints, level: Ints, weight: Floats, origin: Ints | None = None) -> Floats:
        origin, sizes, sums = level if origin is None else origin, np.bincount(group), np.empty(len(level))
        is_small = sizes <= 2 * self.n_partners
        few, many = is_small[group], ~is_small[group]
        if few.any():
            sums[few] = self._by_pair(sizes[is_small], level[few], weight[few], origin[few])
        if many.any():
            sums[many] = self._sampled(group[many], level[many], weight[many], origin[many])
        return sums

    def _sampled(self, group: Ints, level: Ints, weight: Floats, origin: Ints, power: int = 1) -> Floats:
        """Estimate `to_group`, with a draw from each of some equal slices of the group's weight.

        An entry that weighs more than the mean has more say in chance, so it gets more partners.
        """
        if (weight < 0).any():  # Two separate sums are steadier than one whose terms change sign.
            gains, losses = (self._sampled(group, level, (sign * weight).clip(0), origin, power) for sign in (1, -1))
            return gains - losses
        total, size, sums = totals(group, weight)[group], np.bincount(group)[group], np.zeros(len(level))
        share = weight / np.where(total > 0, total, 1)
        wanted, donors = np.flatnonzero(total > 0), np.flatnonzero(share)
        n_draws = np.rint(self.n_partners * np.maximum(share * size, 1)).astype(np.intp)[wanted]
        reached, rng = share[donors].cumsum(), np.random.default_rng(0)
        start = np.append(0, reached)[group[donors].searchsorted(group[wanted])]
        for some in uneven_chunks(n_draws, 1 << 18):
            n, own = n_draws[some], wanted[some]
            place = (ranges(np.zeros_like(n), n) + rng.random(n.sum())) / n.repeat(n) + start[some].repeat(n)
            apart = self.between(origin[own].repeat(n), level[donors[reached[:-1].searchsorted(place)]])
            sums[own] = np.add.reduceat(apart**power, starts_of(n)[:-1]) / n * total[own]
        return sums
