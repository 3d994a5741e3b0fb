"""Chance disagreement for known raters: a rating is set against what each partner gave to their other subjects.

A rating's partners are the raters who saw the same subject. Partner h rated n_h of the n subjects, with the level
counts C_h, and gave this one x_h. The level x then lies from their other ratings at a mean distance of

    ((D C_h)[x] - D[x, x_h]) / (n_h - 1).

Cohen's kappa takes 1/n of its chance from a subject's own ratings, so the same share of D[x, x_h] is mixed back in:

    z(x, h) = s_h (D C_h)[x] + (1/n - s_h) D[x, x_h],  with  s_h = (1 - 1/n) / (n_h - 1).

For a partner who rated everything, s_h = 1/n and z is the distance from x to their margin. A partner with only one
rating has no others, and takes the pooled margin of all raters.

Nothing here asks whether raters form a panel, separate sites or a crowd. Raters meet only their partners' subjects,
so they earn nothing for telling one site from another; and a subject is never compared with itself beyond that 1/n,
so few ratings a rater cause no bias.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from kappa_service.arrays import Floats, Ints, distinct, ranges, totals, uneven_chunks
from kappa_service.lazy import lazy
from kappa_service.stats.distances import Squared
from kappa_service.stats.fit import Studies
from kappa_service.stats.matrices import by_row, look_up, nonzero_cells, product, transposed
from kappa_service.stats.null import without_rounding
from kappa_service.study.ratings import Ratings


class _Donors(NamedTuple):
    """The ratings that make up the margins. A rating is in its rater's, and in part in the pooled one."""

    entry: Ints
    margin: Ints
    share: Floats


class PartnerChance:
    """The chance disagreement of some studies with known raters.

    By default each rating is set against the other raters of its subject. With `outsider`, which has a level for each
    row, that level is set against all of them.
    """

    def __init__(self, studies: Studies, outsider: Ints | None = None) -> None:
        self._studies, self._distance, self._outsider = studies, studies.distance, outsider
        self._ratings = ratings = studies.ratings
        r = ratings.n_ratings
        self._per_comparison = 1 / (r * (r - 1) if outsider is None else r)
        self._margin, self._donors = _margins(studies)
        self._n_margins = int(self._donors.margin.max()) + 1
        n_entries = len(ratings.level)
        # This is the size of each entry's study. For one study it takes no memory.
        self._n = np.broadcast_to(studies.n, n_entries) if len(studies) == 1 else ratings.each(studies.n[studies.study])

        donor_weight = ratings.weight[self._donors.entry] * self._donors.share
        self._donor_weight, self._workload = donor_weight, totals(self._donors.margin, donor_weight)
        n = np.ones(self._n_margins)
        n[self._donors.margin] = self._n[self._donors.entry]
        rated_all = self._workload >= n * (1 - 1e-12)
        self._scale = np.where(rated_all, 1 / n, (1 - 1 / n) / np.maximum(self._workload - 1, 1))  # s_h
        self._own_share = 1 / self._n - self._scale[self._margin]
        self._inflation = self._scale * self._workload
        self._count_cells()

    @lazy
    def _compared(self) -> Ratings:
        """For each row, the levels that are set against its raters' margins, with their counts."""
        ratings = self._ratings
        if self._outsider is None:
            return ratings.tallied()
        return Ratings(np.arange(len(ratings) + 1), self._outsider, ratings.frequency, ratings.n_levels)

    def _count_cells(self) -> None:
        """Count, for each margin and level, the ratings that the margin holds and those that are set against it."""
        ratings, compared, k = self._ratings, self._compared, self._ratings.n_levels
        weight = ratings.each(ratings.frequency * self._per_comparison)
        of_margin = transposed(by_row(ratings, self._margin, weight, self._n_margins))
        margin, level, met = nonzero_cells(product(of_margin, by_row(compared, compared.level, compared.votes, k)))
        donors, n_entries = self._donors, len(self._margin)
        # Without one-off raters the donors are the entries themselves, and a crowd has millions of those.
        others = [] if donors.margin is self._margin else [donors.margin * k + ratings.level[donors.entry]]
        all_keys = np.concatenate([self._margin * k + ratings.level, margin * k + level, *others])
        examples, cell = distinct(all_keys, self._n_margins * k)
        self._keys = all_keys[examples]
        self._own_cell, met_cell, donor_cell = np.split(cell, [n_entries, n_entries + len(margin)])
        self._donor_cell = donor_cell if others else self._own_cell
        self._cell_margin, self._cell_level = np.divmod(self._keys, k)
        self._held = totals(self._donor_cell, self._donor_weight, len(examples))
        self._met = totals(met_cell, met, len(examples))
        if self._outsider is None:  # Nobody is their own partner.
            left = self._met - totals(self._own_cell, weight, len(examples))
            self._met = left * (left > 1e-12 * self._met)

    def _distance_to(self, counts: Floats) -> Floats:
        """Return for each cell the total distance from its level to the `counts` of its margin."""
        return self._distance.to_group(self._cell_margin, self._cell_level, counts)

    @lazy
    def _to_held(self) -> Floats:
        return self._distance_to(self._held) * self._scale[self._cell_margin]

    @lazy
    def _to_met(self) -> Floats:
        return self._distance_to(self._met)

    @lazy
    def _apart(self) -> Floats:
        """For each entry, the total distance to the ratings that are set against its rater in that row."""
        if self._outsider is None:
            return self._distance.to_rest(self._ratings)
        return self._distance.between(self._ratings.each(self._outsider), self._ratings.level)

    @lazy
    def _against_margins(self) -> tuple[Floats, Floats]:
        """The first term of z, summed over each row in two ways: for each partner, and for each compared level."""
        ratings, compared, k = self._ratings, self._compared, self._ratings.n_levels
        to_held = look_up(self._keys, self._to_held, self._n_margins * k)
        by_partner, by_level = np.empty(len(ratings.level)), np.empty(len(compared.level))
        for rows in uneven_chunks(ratings.sizes * compared.sizes):
            entries, levels = (slice(r.starts[rows.start], r.starts[rows.stop]) for r in (ratings, compared))
            row = ratings.row[entries]
            n_levels = compared.sizes[row]
            level = ranges(compared.starts[row], n_levels)
            distances = to_held(self._margin[entries].repeat(n_levels) * k + compared.level[level])
            by_partner[entries] = np.add.reduceat(distances * compared.votes[level], n_levels.cumsum() - n_levels)
            by_level[levels] = totals(level - levels.start, distances)
        return by_partner, by_level

    @lazy
    def _as_partner(self) -> Floats:
        """For each entry, the sum of z over the ratings that are set against its rater in that row."""
        to_margin = self._against_margins[0]
        if self._outsider is None:
            to_margin = to_margin - self._to_held[self._own_cell]
        return np.asarray(to_margin + self._own_share * self._apart)

    def observed(self) -> Floats:
        """Return for each row the mean distance of the pairs of ratings that are compared."""
        return np.asarray(self._ratings.row_sums(self._apart) * self._per_comparison)

    def expected(self) -> tuple[Floats, Floats]:
        """Return each study's chance disagreement d_e, and each row's part e in it.

        A subject counts twice: its ratings are set against its partners' margins, and they are in those margins.
        """
        ratings, donors = self._ratings, self._donors
        own_chance = ratings.row_sums(self._as_partner) * self._per_comparison
        pull = self._scale[donors.margin] * self._to_met[self._donor_cell]
        own_pair = self._own_share * self._apart * ratings.each(self._per_comparison)
        pull += own_pair[donors.entry] * (donors.margin == self._margin[donors.entry])
        pull -= self._margin_means(pull)[donors.margin]
        through_margins = totals(ratings.row[donors.entry], pull * donors.share, len(ratings))
        d_e = self._studies.mean(own_chance)
        return d_e * (d_e > 1e-12 * self._studies.mean(self.observed())), own_chance + through_margins

    @property
    def _own_pair_weight(self) -> Floats:
        """For each entry, the weight in a study's total of z that the distance from its own rating has."""
        return np.asarray(self._own_share * self._ratings.each(self._ratings.frequency * self._per_comparison))

    def mean_expected(self) -> float:
        """Return the d_e of one study. Without each row's part in it, that takes no look at a row's partners."""
        return float((self._met @ self._to_held + self._own_pair_weight @ self._apart) / self._studies.n[0])

    def expected_by_level(self, members: "sparse.csr_array[np.float64]") -> Floats:
        """Return one study's d_e for each level against the rest. `members` has the levels that each value holds."""
        ratings, cells = self._ratings, (self._cell_margin, self._cell_level)

        def unlike(first: Floats, second: Floats, group: Ints, value: Ints) -> Floats:
            """Sum first[i] second[j] over the pairs in a group of which only one holds the level."""
            shape = int(group[-1]) + 1, ratings.n_levels
            a, b = (sparse.csr_array((weight, (group, value)), shape) @ members for weight in (first, second))
            return np.asarray(totals(group, second) @ a + totals(group, first) @ b - 2 * (a * b).sum(axis=0))

        with_margins = unlike(self._met, self._held * self._scale[self._cell_margin], *cells)
        with_own = unlike(self._own_pair_weight, ratings.votes, ratings.row, ratings.level)
        return np.asarray((with_margins + with_own) / self._studies.n[0])

    def _margin_means(self, by_donor: Floats) -> Floats:
        sums = totals(self._donors.margin, self._donor_weight * by_donor)
        return sums / np.where(self._workload > 0, self._workload, np.inf)

    def expected_without_each_rater(self) -> Floats:
        """Return the d_e of one study without each rater in turn, while the others keep their margins."""
        ratings, r = self._ratings, self._ratings.n_ratings
        total = ratings.row_sums(self._as_partner)
        before = total / (r * (r - 1))
        # Each entry's change in its subject's mean is worked out in place, since a crowd has millions of entries.
        change = self._as_compared()
        change += self._as_partner
        change -= ratings.each(total)
        change *= ratings.each((r > 2) / np.minimum((r - 1) * (2 - r), -1))
        change -= ratings.each(before)
        change *= ratings.weight
        n_left = self._studies.n - ratings.rater_sums(ratings.weight * ratings.each(r == 2))
        with_all = ratings.weight @ ratings.each(before / r)
        return np.asarray((with_all + ratings.rater_sums(change)) / n_left)

    def _as_compared(self) -> Floats:
        """Return each entry's distance to the margins of its subject's other raters."""
        ratings, compared, k = self._ratings, self._compared, self._ratings.n_levels
        tally = (compared.row * k + compared.level).searchsorted(ratings.row * k + ratings.level)
        distances: Floats = self._against_margins[1][tally] - self._to_held[self._own_cell]
        distances += self._distance.to_group(ratings.row, ratings.level, self._own_share)
        return distances

    def null_variance_of_pairs(self) -> float:
        """Return the variance of d_e - d_o that comes from pairs of independent ratings, in one study.

        Each partner has a table of their own ratings against those that they met, with the V of Cohen's null SE.
        Estimated from few subjects, V is too low, and the comparisons with other subjects add variance of their own.
        """
        ratings, margin = self._ratings, self._cell_margin
        held, met = (counts / np.maximum(totals(margin, counts), 1e-300)[margin] for counts in (self._held, self._met))
        to_held, to_met = self._distance_to(held), self._distance_to(met)
        mean_square = totals(margin, met * Squared(self._distance).to_group(margin, self._cell_level, held))
        centred = mean_square - totals(margin, met * to_held**2 + held * to_met**2) + totals(margin, met * to_held) ** 2
        inflation, n_partners = self._inflation[self._margin], ratings.each(ratings.n_ratings - 1)
        weight = ratings.weight * n_partners * (ratings.each(self._per_comparison) / self._n) ** 2
        weight *= inflation ** (1 + 1 / n_partners) * (1 + inflation)
        return without_rounding(float(weight @ centred[self._margin]), float(weight @ mean_square[self._margin]))

    def null_variance_of_ratings(self) -> float:
        """Return the null variance from single ratings, which weigh more in d_o where their subject has fewer."""
        ratings, donors = self._ratings, self._donors
        total_met = np.maximum(totals(self._cell_margin, self._met), 1e-300)
        to_partners = (self._to_met / total_met[self._cell_margin])[self._donor_cell]
        to_partners -= self._margin_means(to_partners)[donors.margin]
        in_d_o = (1 / (self._n * ratings.each(ratings.n_ratings)))[donors.entry]
        in_d_o -= self._margin_means(in_d_o)[donors.margin]
        return float(self._donor_weight @ (in_d_o * to_partners) ** 2)


def _margins(studies: Studies) -> tuple[Ints, _Donors]:
    """Number the margins. Return the one that stands for each entry's rater, and the ratings that they all hold."""
    ratings, m = studies.ratings, studies.ratings.n_raters
    study, entries = ratings.each(studies.study), np.arange(len(ratings.level))
    margin = study * (m + 1) + ratings.who
    workload = totals(margin, ratings.weight)[margin]
    is_one_off = (workload < 2 - 1e-9) & (workload < studies.n[study] * (1 - 1e-12))
    if not is_one_off.any():
        margin = distinct(margin, len(studies) * (m + 1))[1]
        return margin, _Donors(entries, margin, np.broadcast_to(1.0, len(entries)))
    pooled, regular = study * (m + 1) + m, np.flatnonzero(~is_one_off)
    own, pooled = np.split(distinct(np.concatenate([np.where(is_one_off, pooled, margin), pooled]))[1], 2)
    shares = np.concatenate([np.ones(len(regular)), ratings.each(1 / ratings.n_ratings)])
    return own, _Donors(np.concatenate([regular, entries]), np.concatenate([own[regular], pooled]), shares)
