"""Variance components of scores, from every rating: score = mean + subject + rater + residual.

The sums of squares are equated to their expectations, with subjects and raters each adjusted for the other
(Henderson 1953, method III). Without gaps, that is the two-way analysis of Shrout and Fleiss (1979).
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from kappa_service.arrays import Flags, Floats, Ints, distinct, totals
from kappa_service.lazy import lazy
from kappa_service.study.ratings import Ratings

# The share of the degrees of freedom within subjects that the raters' offsets use up, beyond what they would in a
# complete study. Between these two, the subjects' variance moves evenly from the two-way estimate to the one-way.
THIN_CROWD = (0.2, 0.5)
_MOST_ITERATIONS = 200  # a panel needs under ten; a chain of 30,000 raters is then within 1% of its residual


@dataclass(frozen=True)
class Anova:
    """Counts and sums of squares: of one study, or as arrays of the study without each of its parts."""

    one_way_share: float  # see `blended`
    n_ratings: Floats
    n_subjects: Floats
    n_raters: Floats
    n_panels: Floats  # sets of raters who are linked by shared subjects
    squared_sizes: Floats  # the sum over subjects of their number of ratings, squared
    between_subjects: Floats
    within_subjects: Floats
    within_raters: Floats
    residual: Floats

    @lazy
    def df_within(self) -> Floats:
        return self.n_ratings - self.n_subjects

    @lazy
    def df_residual(self) -> Floats:
        return self.df_within - self.n_raters + self.n_panels

    @lazy
    def k(self) -> Floats:
        """The usual n0: the ratings of a subject, where all have as many."""
        return (self.n_ratings - self.squared_sizes / self.n_ratings) / (self.n_subjects - 1)

    @lazy
    def within_variance(self) -> Floats:
        """That of raters plus the residual."""
        return self.within_subjects / self.df_within

    @lazy
    def residual_variance(self) -> Floats:
        return self.residual / self.df_residual

    @lazy
    def one_way(self) -> tuple[Floats, Floats]:
        """The variance of the subjects' means, and the part of it that is error. The rest is the subjects' own."""
        return self.between_subjects / (self.n_subjects - 1) / self.k, self.within_variance / self.k

    @lazy
    def two_way(self) -> tuple[Floats, Floats]:
        """As `one_way`, with the raters' offsets taken out."""
        df = self.n_ratings - self.n_raters
        adjusted = self.within_raters - self.residual
        adjusted = adjusted * (adjusted > 1e-13 * self.residual)
        return adjusted / df, self.residual_variance * (self.n_subjects - self.n_panels) / df

    @lazy
    def blended(self) -> tuple[Floats, Floats]:
        """`two_way`, but nearer to `one_way` as raters have too few ratings to show their offsets.

        A switch from one to the other would let a single rating move the ICC by more than its own weight.
        """
        share = self.one_way_share
        if share in (0, 1):
            return self.one_way if share else self.two_way
        means, error = (share * one + (1 - share) * two for one, two in zip(self.one_way, self.two_way, strict=True))
        return means, error


class Scores:
    """A study's scores, split into the parts of the model.

    Scores are divided by their `range`, so that no square overflows. Within each of `strata`, such as the
    rounds of a study, a rater has an offset of their own.
    """

    def __init__(
        self, ratings: Ratings, values: Floats, clusters: Ints | None = None, strata: Ints | None = None
    ) -> None:
        self.given = ratings
        if strata is not None and ratings.rater is not None:
            examples, rater = distinct(strata[ratings.row] * ratings.n_raters + ratings.rater)
            ratings = replace(ratings, rater=rater, n_raters=len(examples))
        self.ratings, self.values, self.strata, self.size = ratings, values, strata, ratings.n_ratings
        self.clusters = None if clusters is None else distinct(clusters)[1]
        scores = values[ratings.level]
        self.range = float(np.ptp(scores)) or 1.0
        self.scores = (scores - scores[0]) / self.range
        self.n_ratings = ratings.frequency @ self.size
        means = ratings.row_sums(self.scores) / self.size
        self.from_subject = self.scores - ratings.each(means)
        self.subject_effect = means - ratings.weight @ self.scores / self.n_ratings

    @lazy
    def n_paired(self) -> float:
        return float(self.ratings.frequency @ (self.size > 1))

    @lazy
    def count(self) -> Floats:
        """For each unit, which is a row or a cluster, how many it stands for."""
        return self.ratings.frequency if self.clusters is None else np.ones(self.clusters.max() + 1)

    @lazy
    def n_units(self) -> float:
        """The subjects, or the clusters, that show agreement."""
        return self.n_paired if self.clusters is None else float(len(np.unique(self.clusters[self.size > 1])))

    def by_unit(self, values: Floats) -> Floats:
        return values if self.clusters is None else totals(self.clusters, values * self.ratings.frequency)

    @lazy
    def workload(self) -> Floats:
        return self.ratings.rater_sums(self.ratings.weight)

    @lazy
    def panel(self) -> Ints:
        """Each rater's panel. Offsets can be compared only within one."""
        ratings, m = self.ratings, self.ratings.n_raters
        if self.size.max() == m:
            return np.zeros(m, np.intp)
        from scipy.sparse.csgraph import connected_components

        first = ratings.each(ratings.who[ratings.starts[:-1]])
        links = sparse.coo_array((np.ones(len(first)), (first, ratings.who)), shape=(m, m))
        return connected_components(links, directed=False)[1].astype(np.intp)

    @lazy
    def one_way_share(self) -> float:
        if self.ratings.rater is None or not self.n_paired:
            return 1.0
        df_raters = self.ratings.n_raters - self.panel.max() - 1
        used = df_raters / (self.n_ratings - self.ratings.frequency.sum()) - 1 / self.n_paired
        return float(np.interp(round(used, 12), THIN_CROWD, (0, 1)))

    @property
    def is_two_way(self) -> bool:
        return self.one_way_share < 1

    @lazy
    def from_rater(self) -> Floats:
        ratings = self.ratings
        means = ratings.rater_sums(ratings.weight * self.scores) / self.workload
        return np.asarray(self.scores - means[ratings.who])

    @lazy
    def residuals(self) -> Floats:
        ratings = self.ratings
        offset = self._offsets()[ratings.who]
        return np.asarray(self.from_subject - offset + ratings.each(ratings.row_sums(offset) / self.size))

    def _offsets(self) -> Floats:
        """The raters' least-squares offsets, by conjugate gradients, whose steps are linear in the ratings."""
        ratings, workload, m = self.ratings, self.workload, self.ratings.n_raters
        excess = ratings.rater_sums(ratings.weight * self.from_subject)
        if ratings.is_complete:
            return excess / workload
        from scipy.sparse.linalg import LinearOperator, cg

        by_subject = sparse.csr_array((np.ones(len(ratings.who)), ratings.who, ratings.starts), (len(ratings), m))
        by_rater, share = by_subject.T, ratings.frequency / self.size
        ridged = workload * (1 + 1e-11)  # offsets are otherwise defined only up to a constant

        def times_normal(offsets: Floats) -> Floats:
            return np.asarray(ridged * offsets - by_rater @ (share * (by_subject @ offsets)))

        normal = LinearOperator(shape=(m, m), matvec=times_normal, dtype=float)  # type: ignore[call-overload]
        scaling = sparse.diags_array(1 / workload)
        return np.asarray(cg(normal, excess, rtol=1e-10, maxiter=_MOST_ITERATIONS, M=scaling)[0])

    @lazy
    def df_pool(self) -> float:
        """Satterthwaite's degrees of freedom for the raters' variance: m - 1, but fewer where workloads differ."""
        if self.strata is not None:  # a rater who comes back in another round is no new draw
            return Scores(self.given, self.values).df_pool
        ratings = self.ratings
        part = ratings.rater_sums(ratings.each(ratings.frequency * (1 - 1 / self.size)))
        of_panel = totals(self.panel, part)
        df_panel = np.fmax(of_panel**2 / totals(self.panel, part**2) - 1, 1)
        df = of_panel.sum() ** 2 / (of_panel**2 / df_panel).sum()
        return max(float(df), 1.0)

    @lazy
    def anova(self) -> Anova:
        ratings, frequency, weight = self.ratings, self.ratings.frequency, self.ratings.weight
        squares = np.full(4, np.nan)
        squares[:2] = (frequency * self.size) @ self.subject_effect**2, weight @ self.from_subject**2
        if self.is_two_way:
            squares[2:] = weight @ self.from_rater**2, weight @ self.residuals**2
        squares[squares < 1e-24 * (weight @ self.scores**2)] = 0  # rounding error
        squares[3] *= squares[3] > 1e-16 * squares[1]
        n_panels = self.panel.max() + 1 if self.is_two_way else 1
        counts = np.array([self.n_ratings, frequency.sum(), ratings.n_raters, n_panels, frequency @ self.size**2])
        return Anova(self.one_way_share, *counts, *squares)

    @lazy
    def without_each_unit(self) -> Anova:
        """For the jackknife. With gaps or clusters, the sums are right to first order."""
        ratings, whole, size, by_unit = self.ratings, self.anova, self.size, self.by_unit
        between = size * self.subject_effect**2 * self.n_ratings / (self.n_ratings - size)
        rest = replace(
            whole,
            n_ratings=whole.n_ratings - by_unit(size),
            n_subjects=whole.n_subjects - by_unit(np.ones(len(size))),
            squared_sizes=whole.squared_sizes - by_unit(size**2),
            between_subjects=whole.between_subjects - by_unit(between),
            within_subjects=whole.within_subjects - by_unit(ratings.row_sums(self.from_subject**2)),
        )
        if not self.is_two_way:
            return rest
        leverage = _deletion_factor(self.workload)[ratings.who]
        n_leaving = ratings.row_sums(1.0 * (leverage == 0)) if self.workload.min() == 1 else np.zeros(len(size))
        return replace(
            rest,
            n_raters=whole.n_raters - by_unit(n_leaving),
            n_panels=whole.n_panels - by_unit(1.0 * (n_leaving == size)),
            within_raters=whole.within_raters - by_unit(ratings.row_sums(leverage * self.from_rater**2)),
            residual=whole.residual - by_unit(ratings.row_sums(leverage * self.residuals**2)),
        )

    def pairs(self) -> "Scores":
        """Of two raters' scores, the subjects that both rated, with one offset for each rater."""
        rows = (self.size == 2).nonzero()[0]
        return Scores(self.given.take(rows), self.values, None if self.clusters is None else self.clusters[rows])

    def where(self, keep: Flags) -> "Scores":
        """Only these ratings, with no regard to clusters."""
        rest, rows = self.given.where(keep)
        if rest.rater is not None:
            examples, rater = distinct(rest.rater, rest.n_raters)
            rest = replace(rest, rater=rater, n_raters=len(examples))
        return Scores(rest, self.values, strata=None if self.strata is None else self.strata[rows])

    def without_each_rater(self) -> Anova:
        """All at once. That is exact without gaps; with them, the other raters' offsets are not fitted again."""
        ratings, whole = self.ratings, self.anova

        def by_rater(values: Floats) -> Floats:
            return self.given.rater_sums(ratings.weight * values)

        workload = self.given.rater_sums(ratings.weight)
        leverage, size = ratings.each(_deletion_factor(self.size)), ratings.each(self.size)
        from_mean = self.from_subject + ratings.each(self.subject_effect)
        total = whole.between_subjects + whole.within_subjects - by_rater(from_mean**2)
        total -= by_rater(from_mean) ** 2 / (whole.n_ratings - workload)
        within = np.maximum(whole.within_subjects - by_rater(leverage * self.from_subject**2), 0)
        n_lost = by_rater(1.0 * (size == 1))
        rest = replace(
            whole,
            n_ratings=whole.n_ratings - workload,
            n_subjects=whole.n_subjects - n_lost,
            squared_sizes=whole.squared_sizes - by_rater(2 * size - 1),
            between_subjects=total - within,
            within_subjects=within,
        )
        if not self.is_two_way:
            return rest
        return replace(
            rest,
            n_raters=whole.n_raters - by_rater(1 / self.workload[ratings.who]),
            n_panels=whole.n_panels - (n_lost == workload),
            within_raters=whole.within_raters - by_rater(self.from_rater**2),
            residual=np.maximum(whole.residual - by_rater(leverage * self.residuals**2), 0),
        )


def _deletion_factor(n: Floats) -> Floats:
    """Taking one of n values away lowers their sum of squares by n / (n - 1) times its squared deviation."""
    return np.asarray((n > 1) * n / np.maximum(n - 1, 1))
