"""A study's scores, and their variance components with the raters told apart (two-way) and not (one-way)."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from kappa_service.arrays import Flags, Floats, Ints, distinct, totals
from kappa_service.lazy import lazy
from kappa_service.stats.scores.reml import Model, Variances, Weighted
from kappa_service.study.ratings import Ratings

# The share of the degrees of freedom within subjects that the raters' offsets use up, beyond what they would in a
# complete study. Between these two, the headline's variances move evenly from the two-way estimates to the one-way.
THIN_CROWD = (0.2, 0.5)
_CLEAR_SDS, _CLEAR_SES = 0.5, 3  # a lead is clear beyond both: in SDs of the subjects, and in its standard errors


class Anova:
    """The components under both models, each worked out when it is first asked for.

    `estimate` takes a fitted model to its components: those of the study, or arrays for the study without each part.
    """

    def __init__(self, fits: "_Fits", estimate: Callable[[Weighted], Variances]) -> None:
        self._fits, self._estimate = fits, estimate

    @lazy
    def one_way(self) -> Variances:
        return self._estimate(self._fits.one_way)

    @lazy
    def two_way(self) -> Variances:
        return self._estimate(self._fits.two_way)

    @lazy
    def blended(self) -> Variances:
        """The two-way components, but nearer to the one-way as raters have too few ratings to show their offsets.

        A switch from one to the other would let a single rating move the ICC by more than its own weight.
        """
        share = self._fits.one_way_share
        if share in (0, 1):
            return self.one_way if share else self.two_way
        pairs = zip(self.one_way, self.two_way, strict=True)
        return Variances(*(share * one + (1 - share) * two for one, two in pairs))


@dataclass(frozen=True, eq=False)
class _Fits:
    """The two fitted models. They stand apart from `Scores` so that no cycle keeps a large study's arrays in memory."""

    ratings: Ratings
    scores: Floats
    panel: Ints
    one_way_share: float

    @lazy
    def one_way(self) -> Weighted:
        """All raters share one offset, which is the mean."""
        as_one = replace(self.ratings, rater=np.zeros(len(self.scores), np.intp), n_raters=1)
        return Model(as_one, self.scores, np.zeros(1, np.intp)).fitted()

    @lazy
    def two_way(self) -> Weighted:
        return Model(self.ratings, self.scores, self.panel).fitted()


class Scores:
    """Ratings whose levels stand for these `values`, with the counts that their design gives.

    Scores are divided by their `range`, so that no square overflows. Within each of `strata`, such as the
    rounds of a study, a rater has an offset of their own.
    """

    def __init__(
        self, ratings: Ratings, values: Floats, clusters: Ints | None = None, strata: Ints | None = None
    ) -> None:
        self.given = ratings
        if ratings.rater is not None:
            column = ratings.rater if strata is None else strata[ratings.row] * ratings.n_raters + ratings.rater
            examples, rater = distinct(column, int(column.max(initial=0)) + 1)
            if strata is not None or len(examples) < ratings.n_raters:
                ratings = replace(ratings, rater=rater, n_raters=len(examples))
        self.ratings, self.values, self.strata, self.size = ratings, values, strata, ratings.n_ratings
        self.clusters = None if clusters is None else distinct(clusters)[1]
        scores = values[ratings.level]
        self.range = float(np.ptp(scores)) or 1.0
        self.scores = (scores - scores[0]) / self.range
        self.n_subjects, self.n_ratings = ratings.frequency.sum(), ratings.frequency @ self.size
        self.df_within = self.n_ratings - self.n_subjects

    @lazy
    def n_paired(self) -> float:
        """The number of subjects with two or more ratings."""
        return float(self.ratings.frequency @ (self.size > 1))

    @lazy
    def k(self) -> float:
        """The number of ratings that a subject has; with gaps, the usual mean n0."""
        return float((self.n_ratings - self.ratings.frequency @ self.size**2 / self.n_ratings) / (self.n_subjects - 1))

    @lazy
    def count(self) -> Floats:
        """For each unit, which is a row or a cluster, how many it stands for."""
        return self.ratings.frequency if self.clusters is None else np.ones(self.clusters.max() + 1)

    @lazy
    def n_units(self) -> float:
        """The number of subjects, or of clusters, that show agreement."""
        return self.n_paired if self.clusters is None else float(len(np.unique(self.clusters[self.size > 1])))

    @lazy
    def by_unit(self) -> Callable[[Floats], Floats]:
        """A function from a value for each row to what one of each unit holds of it."""
        clusters, frequency = self.clusters, self.ratings.frequency
        return lambda values: values if clusters is None else totals(clusters, values * frequency)

    @lazy
    def panel(self) -> Ints:
        """Each rater's panel: the raters whom shared subjects link. Offsets can be compared only within one."""
        ratings, m = self.ratings, self.ratings.n_raters
        if ratings.rater is None or self.size.max() == m:
            return np.zeros(m, np.intp)
        from scipy.sparse.csgraph import connected_components

        first = ratings.each(ratings.who[ratings.starts[:-1]])
        links = sparse.coo_array((np.ones(len(first)), (first, ratings.who)), shape=(m, m))
        return connected_components(links, directed=False)[1].astype(np.intp)

    @property
    def n_panels(self) -> int:
        return int(self.panel.max(initial=0)) + 1

    @property
    def df_raters(self) -> int:
        return self.ratings.n_raters - self.n_panels

    @property
    def df_residual(self) -> float:
        return float(self.df_within - self.df_raters)

    @lazy
    def fits(self) -> _Fits:
        share = 1.0
        if self.ratings.rater is not None and self.n_paired:
            used = self.df_raters / self.df_within - 1 / self.n_paired
            share = float(np.interp(round(used, 12), THIN_CROWD, (0, 1)))
        return _Fits(self.ratings, self.scores, self.panel, share)

    @property
    def is_two_way(self) -> bool:
        """Whether the raters are known, and have enough ratings to show their offsets."""
        return self.fits.one_way_share < 1

    @lazy
    def selection(self) -> float:
        """How many SDs the subjects with more ratings than the mean score above the rest, or 0 if it is not clear."""
        if not np.ptp(self.size):
            return 0.0
        mean = (self.fits.two_way if self.is_two_way else self.fits.one_way).subjects.mean
        frequency, has_more = self.ratings.frequency, self.size > self.n_ratings / self.n_subjects
        n = totals(1 * has_more, frequency, 2)
        fewer, more = totals(1 * has_more, frequency * mean, 2) / n
        lead = float((more - fewer) / np.sqrt(frequency @ mean**2 / n.sum()))
        return lead if abs(lead) > max(_CLEAR_SDS, _CLEAR_SES * np.sqrt(np.sum(1 / n))) else 0.0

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
        """The components of the whole study."""
        return Anova(self.fits, lambda fit: fit.variances)

    @lazy
    def without_each_unit(self) -> Anova:
        """The components without each subject or cluster, for the jackknife."""
        by_unit = self.by_unit
        return Anova(self.fits, lambda fit: fit.without_each_unit(by_unit))

    def without_each_rater(self) -> tuple[Anova, Floats]:
        """Return the components without each rater, and the degrees of freedom that are then left within subjects."""
        given = self.given
        df_left = self.df_within - given.rater_sums(given.weight * given.each(self.size > 1))
        return Anova(self.fits, lambda fit: fit.without_each_rater(given.who, given.n_raters)), df_left

    def pairs(self) -> "Scores":
        """Of two raters' scores, keep the subjects that both rated, with one offset for each rater."""
        if self.ratings.is_complete and self.strata is None:
            return self
        return self._of_rows((self.size == 2).nonzero()[0], None)

    def take(self, rows: Ints) -> "Scores":
        """Keep only these rows."""
        return self._of_rows(rows, None if self.strata is None else self.strata[rows])

    def _of_rows(self, rows: Ints, strata: Ints | None) -> "Scores":
        clusters = None if self.clusters is None else self.clusters[rows]
        return Scores(self.given.take(rows), self.values, clusters, strata)

    def logs(self) -> "Scores | None":
        """Return the scores' natural logs, or None if a score is 0 or less."""
        if self.values[self.given.level].min() <= 0:
            return None
        return Scores(self.given, np.log(self.values), self.clusters, self.strata)

    def where(self, keep: Flags) -> "Scores":
        """Keep only the flagged ratings, with no regard to clusters."""
        rest, rows = self.given.where(keep)
        return Scores(rest, self.values, strata=None if self.strata is None else self.strata[rows])
