"""Each level against the rest: a study on two levels, present and absent, for each."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from kappa_service.arrays import Floats, Ints, chunks, distinct, totals, uneven_chunks, used_keys
from kappa_service.stats.distances import Nominal
from kappa_service.stats.fit import Estimator, PseudoSubjects, Studies, fit
from kappa_service.stats.influence import Fit
from kappa_service.stats.patterns import entry_hashes
from kappa_service.study.ratings import Ratings

PRESENT, ABSENT = 0, 1
PRESENT_OR_NOT = Nominal(2)


class LevelSplit:
    """For one level, each pattern becomes a binary pattern: who, or how many, gave the level.

    Most patterns lack most levels, and then all that matters is who rated. So only the mentions are visited, a mention
    being a pattern with a level that it holds.
    """

    def __init__(
        self, patterns: Ratings, members: "sparse.csr_array[np.float64] | None", most: int | None = None
    ) -> None:
        """`members` is (sets, levels), where ratings are sets of levels. `most` keeps only the commonest levels."""
        self._patterns, n = patterns, len(patterns)
        entry, level = np.arange(len(patterns.level)), patterns.level
        if members is not None:
            held = members[patterns.level].tocoo()
            entry, level = held.row.astype(np.intp), held.col.astype(np.intp)
        if most is not None:
            is_common = np.isin(level, np.argsort(-totals(level, patterns.weight[entry]), kind="stable")[:most])
            entry, level = entry[is_common], level[is_common]
        examples, mention = distinct(level * n + patterns.row[entry], (int(level.max()) + 1) * n)
        self._pattern = patterns.row[entry[examples]]
        n_mentions = np.bincount(level[examples])
        self.levels = n_mentions.nonzero()[0]  # those that occur, each of which is a study
        self._study = np.arange(len(self.levels)).repeat(n_mentions[self.levels])

        # Number the binary patterns by their hashes: what each pattern is for a level that it lacks, and each mention.
        present, absent = (
            entry_hashes(replace(patterns, level=np.full_like(patterns.level, x), n_levels=2))
            for x in (PRESENT, ABSENT)
        )
        lacking = patterns.row_sums(absent)
        holding = lacking[self._pattern]
        np.add.at(holding, mention, (present - absent)[entry])
        chosen, number = distinct(np.concatenate([lacking, holding]))
        self._if_lacking, self._if_holding = number[:n], number[n:]
        self._lacking = used_keys(self._if_lacking, len(chosen))

        # Write out one of each: its pattern with every rating absent, and then its mention's ratings present.
        source = np.concatenate([np.arange(n), self._pattern])[chosen]
        binary = patterns.take(source)
        written = (chosen[self._if_holding[mention]] == n + mention).nonzero()[0]
        row = self._if_holding[mention[written]]
        is_present = binary.starts[row] + entry[written] - patterns.starts[source[row]]
        binary = replace(binary, level=np.full_like(binary.level, ABSENT), n_levels=2)
        binary.level[is_present] = PRESENT
        self._binary = binary.tallied() if binary.rater is None else binary

    def fits(self, estimator: Estimator, gwet_rule: bool, pseudo: PseudoSubjects | None) -> Iterator[Fit]:
        """Yield the fits of each level against the rest, for a batch of levels at a time."""
        n_lacking = self._binary.sizes[self._lacking].sum()
        for some in uneven_chunks(n_lacking + totals(self._study, self._binary.sizes[self._if_holding]), 1 << 19):
            yield fit(estimator, self._studies(some, gwet_rule)[0], pseudo)

    def clustered_fits(
        self,
        estimator: Estimator,
        gwet_rule: bool,
        pseudo: PseudoSubjects | None,
        cluster: Ints,
        pattern: Ints,
        count: Floats,
    ) -> Iterator[Fit]:
        """Yield the same fits with clusters as units, where `cluster[j]` holds `count[j]` subjects of `pattern[j]`."""
        for some in chunks(len(self.levels), len(cluster) + len(self._patterns.level), 1 << 19):
            (studies, keys), mentions = self._studies(some, gwet_rule), self._mentions(some)
            binary = np.tile(self._if_lacking, (len(studies), 1))
            binary[self._study[mentions] - some.start, self._pattern[mentions]] = self._if_holding[mentions]
            row = keys.searchsorted(binary + len(self._binary) * np.arange(len(studies))[:, None])
            by_subject = fit(estimator, studies, pseudo).take(row[:, pattern].ravel(), np.tile(count, len(studies)))
            yield by_subject.regrouped(np.tile(cluster, len(studies)))

    def _mentions(self, studies: slice) -> slice:
        return slice(*self._study.searchsorted([studies.start, studies.stop]))

    def _studies(self, some: slice, gwet_rule: bool) -> tuple[Studies, Ints]:
        """Return the binary studies of some levels, and each row's key, which joins its study and binary pattern."""
        n, n_binary, mentions = some.stop - some.start, len(self._binary), self._mentions(some)
        offset, pattern = (self._study[mentions] - some.start) * n_binary, self._pattern[mentions]
        study, lacking = np.divmod(np.arange(n * len(self._lacking)), len(self._lacking))
        lacking = self._lacking[lacking]
        key = np.concatenate(
            [study * n_binary + lacking, offset + self._if_lacking[pattern], offset + self._if_holding[mentions]]
        )
        examples, row = distinct(key, n * n_binary)

        def moved(weight: Floats) -> Floats:
            """Count every subject as lacking the level, and then move each that holds it to its own pattern."""
            as_if_lacking, holding = totals(self._if_lacking, weight)[lacking], weight[pattern]
            return totals(row, np.concatenate([as_if_lacking, -holding, holding]))

        occurs = moved(np.ones(len(self._patterns))) > 0  # fractional frequencies would not cancel exactly
        keys = key[examples[occurs]]
        study, binary = np.divmod(keys, n_binary)
        ratings = self._binary.take(binary, moved(self._patterns.frequency)[occurs])
        return Studies(ratings, study, PRESENT_OR_NOT, gwet_rule), keys
