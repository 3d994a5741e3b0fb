"""What the analyses of one study share, computed once."""

from copy import copy
from dataclasses import replace
from typing import TypedDict, overload

import numpy as np
from scipy import sparse

from kappa_service.arrays import Floats, Ints
from kappa_service.lazy import lazy
from kappa_service.limits import check_limit
from kappa_service.problems import counted, refusal
from kappa_service.results.base import Label, Weights
from kappa_service.stats.breakdowns.bias import LevelUse, level_use
from kappa_service.stats.distances import Distance
from kappa_service.stats.estimators import Estimator
from kappa_service.stats.fit import PseudoSubjects, Studies, fit
from kappa_service.stats.inference.prior import pseudo_subjects
from kappa_service.stats.inference.resampling import BootstrapPlan
from kappa_service.stats.influence import Fit
from kappa_service.stats.patterns import Patterns
from kappa_service.study.ratings import Ratings
from kappa_service.study.study import Study

_MANY_SUBJECTS = 4096


def whole(count: float) -> int | float:
    """Return a count as an integer, where JSON can hold it as one."""
    return int(count) if count < 2**63 else float(count)


class HeadingFields(TypedDict):
    scale: str
    weights: Weights | None
    metric: str | None
    levels: list[Label] | None
    n_subjects: int
    n_raters: int
    n_ratings: int


class EstimatorFields(HeadingFields):
    estimator: str


class Context:
    """A study with its patterns, distances and fits, each worked out when first asked for.

    The counts are of rows with two or more ratings. With rounds, such a row is a reading.
    """

    def __init__(self, study: Study) -> None:
        self.study, self.options = study, study.options
        self.confidence, self.plan = study.options.confidence, study.options.bootstrap
        self._patterns: dict[tuple[bool, bool], Patterns] = {}
        self._fits: dict[Estimator, Fit] = {}

    def patterns(self, by_rater: bool = True, singles: bool = False) -> Patterns:
        """Return the study with equal subjects collapsed into one row each.

        `by_rater` keeps who rated, where that is known, and `singles` keeps the subjects with one rating.
        """
        view = by_rater and self.study.ratings.rater is not None, singles
        if view not in self._patterns:
            self._patterns[view] = self._collapsed(*view)
        return self._patterns[view]

    def _collapsed(self, by_rater: bool, singles: bool) -> Patterns:
        ratings = self.study.ratings
        if not singles:
            return self.patterns(by_rater, singles=True).paired()
        if ratings.n_levels > len(ratings) > _MANY_SUBJECTS:  # rows of so many different scores hardly repeat
            return Patterns(ratings if by_rater else ratings.anonymous(), np.arange(len(ratings)))
        if by_rater:
            return Patterns.of(ratings)
        return (Patterns.of(ratings) if ratings.rater is None else self.patterns(singles=True)).pooled()

    @property
    def paired(self) -> Ratings:
        """The patterns of the subjects with two or more ratings."""
        return self.patterns().ratings

    def paired_units(self) -> tuple[Ratings, Ints | None]:
        """Return the rows with two or more ratings, and each one's cluster. Without clusters, rows are patterns."""
        study = self.study
        if study.clusters is None:
            return self.paired, None
        rows = (study.ratings.sizes >= 2).nonzero()[0]
        return study.ratings.take(rows), study.clusters[rows]

    @lazy
    def n_subjects(self) -> int:
        study = self.study
        if study.n_sampled is None:
            return round(float(self.paired.frequency.sum()))
        return round(float(study.n_sampled @ (study.ratings.sizes >= 2)))

    @lazy
    def n_raters(self) -> int:
        return self.paired.n_raters or int(self.paired.n_ratings.max())

    @lazy
    def n_ratings(self) -> int:
        study = self.study
        if study.n_sampled is None:
            return round(float(self.paired.frequency @ self.paired.n_ratings))
        return round(float(study.n_sampled @ (study.ratings.sizes * (study.ratings.sizes >= 2))))

    @property
    def is_complete(self) -> bool:
        """Whether every rater rated every subject that has two ratings."""
        return bool(self.paired.n_ratings.min() == self.n_raters)

    @property
    def pooled_patterns(self) -> Patterns:
        """The patterns of `paired` with no regard to who rated. Two raters' patterns are few enough as they are."""
        return self.patterns(by_rater=self.study.ratings.n_raters == 2)

    @property
    def pooled(self) -> Ratings:
        return self.pooled_patterns.ratings

    @lazy
    def tallies(self) -> Ratings:
        """The rows of `pooled`, with one entry for each level in a row."""
        return self.pooled.tallied()

    @property
    def level_totals(self) -> Floats:
        return self.pooled.level_totals

    @lazy
    def mismatch(self) -> float:
        """Observed disagreement without weights."""
        tallies, r, frequency = self.tallies, self.pooled.n_ratings, self.pooled.frequency
        unlike_pairs = tallies.row_sums(tallies.votes * (tallies.each(r) - tallies.votes))
        return float(frequency @ (unlike_pairs / (r * (r - 1))) / frequency.sum())

    @property
    def exact_agreement(self) -> float | None:
        """Observed agreement without weights, which means nothing on continuous scores."""
        return 1 - self.mismatch if self.study.kind.has_exact_matches else None

    @lazy
    def level_use(self) -> LevelUse | None:
        study = self.study
        if not (study.is_categorical and study.raters):
            return None
        return (
            level_use(self.paired) if study.n_sampled is None else level_use(self.paired_units()[0], is_weighted=True)
        )

    @property
    def members(self) -> "sparse.csr_array[np.float64] | None":
        """For sets of levels, a matrix with a 1 where a set (row) holds a level (column)."""
        return self.study.kind.members

    def under(self, weights: str) -> "Context":
        """Return the same study with other weights. What was computed without any weights is shared."""
        other = copy(self)
        other.study, other._fits = replace(self.study, weights=weights), {}
        other.__dict__.pop("distance", None)
        if other.study.metric_scale != self.study.metric_scale:
            other.__dict__.pop("_metric", None)
        return other

    def with_metric_of_scale(self) -> "Context":
        """Return the study with its scale's own metric. Beside an ICC, scores on a ratio scale have another."""
        return self if self.study.metric_scale == self.study.scale else self.under("unweighted")

    @lazy
    def distance(self) -> Distance:
        """The distance of the study's weights, or alpha's metric where ratings are not single levels."""
        return self.study.kind.weighted_distance(self.study.weights) or self._metric

    @lazy
    def _metric(self) -> Distance:
        return self.study.kind.metric(self.study.metric_scale, self.level_totals)

    def distance_for(self, estimator: Estimator | None) -> Distance:
        return self._metric if estimator and estimator.own_metric else self.distance

    def uses_singles(self, estimator: Estimator) -> bool:
        return estimator.can_use_singles and self.options.missing_rule == "gwet"

    def patterns_for(self, estimator: Estimator) -> Patterns:
        return self.patterns(estimator.by_rater, self.uses_singles(estimator))

    def as_seen_by(self, estimator: Estimator) -> Studies:
        """Return the patterns and the distance that the estimator works on."""
        ratings = self.patterns_for(estimator).ratings
        if estimator.by_rater_set and (ratings.is_complete or self.uses_singles(estimator)):
            remedy = "With so many raters, use fleiss or krippendorff, which pool their margins."
            check_limit("cells", 2 * ratings.n_raters * ratings.n_levels, "cells for the raters' margins", remedy)
        return Studies.one(ratings, self.distance_for(estimator), self.uses_singles(estimator))

    @property
    def plan_for_test(self) -> BootstrapPlan | None:
        """The request's resampling plan, or the default one if it shows no interval but asks for a test of a bar."""
        return self.plan or (None if self.options.null_kappa is None else self.options.default_bootstrap)

    @property
    def smoothed(self) -> bool:
        """Whether fits need the pseudo-subjects of the smoothed bootstrap."""
        plan = self.plan_for_test
        return plan is not None and plan.smoothed and self.study.kind.default_interval == "smoothed"

    def by_pattern(self, estimator: Estimator) -> Fit:
        """Fit the estimator with each pattern of ratings as a unit, ignoring any clusters."""
        if estimator not in self._fits:
            study = self.as_seen_by(estimator)
            self._fits[estimator] = fit(estimator, study, self._pseudo_subjects(estimator, study))
        return self._fits[estimator]

    def _pseudo_subjects(self, estimator: Estimator, study: Studies) -> PseudoSubjects | None:
        if not self.smoothed:
            return None
        return pseudo_subjects(estimator, study.ratings, study.ratings.used_levels, study.distance)

    def by_subject(self, estimator: Estimator) -> Fit:
        """Fit the estimator with each row as a unit, ignoring any clusters. A row that is left out counts 0 times."""
        index = self.patterns_for(estimator).index
        return self.by_pattern(estimator).take(index, self.study.ratings.frequency * (index >= 0))

    def fitted(self, estimator: Estimator) -> Fit:
        """Fit the estimator with the independent units: the study's clusters if it has any, and else its patterns."""
        if self.study.clusters is None:
            return self.by_pattern(estimator)
        clustered = self.by_subject(estimator).regrouped(self.study.clusters)
        return replace(clustered, pseudo_weight=self.study.pseudo_weight)

    def check_suits(self, estimator: Estimator) -> None:
        """Refuse an estimator that does not fit the study's kind of rating, its raters or its weights."""
        study = self.study
        # On a tree, `unweighted` is how to ask any coefficient for no partial credit.
        if estimator.own_metric and self.options.weights is not None and not self.options.parents:
            message = "Alpha takes its metric from `scale` (nominal, ordinal, interval or ratio)."
            raise refusal("/weights", "invalid_weights", f"{message} For weights, use fleiss.")
        study.kind.check_suits(estimator)
        if estimator.two_raters and self.n_raters != 2:
            swapped = study.shape == "ratings" and study.n_rows_sent == 2 and study.ratings.frequency.max() == 1
            advice = (
                "Rows and columns look swapped: send a row per subject, or an object with a list per rater."
                if swapped
                else "Pick two with `raters`, or use fleiss, conger or pairwise."
            )
            message = f"{estimator.title} is for two raters, but these data have {counted(self.n_raters, 'rater')}."
            raise refusal(study.pointer, "rater_count", f"{message} {advice}")
        if estimator.by_rater:
            study.known_raters(estimator.title, "Or use fleiss, which does not.")

    @overload
    def heading(self, estimator: None = None) -> HeadingFields: ...
    @overload
    def heading(self, estimator: Estimator) -> EstimatorFields: ...
    def heading(self, estimator: Estimator | None = None) -> HeadingFields:
        """Return the fields of a result that say what was analysed."""
        study, weights = self.study, self.study.weights
        has_metric = not study.is_categorical or (estimator is not None and estimator.own_metric)
        fields = HeadingFields(
            scale=study.scale,
            weights=None if has_metric else weights if isinstance(weights, str) else weights.tolist(),
            metric=study.kind.metric_name(study.metric_scale) if has_metric else None,
            levels=study.levels or None,
            n_subjects=self.n_subjects if study.rounds is None else study.n_subjects_compared(),
            n_raters=self.n_raters,
            n_ratings=self.n_ratings,
        )
        return fields if estimator is None else EstimatorFields(**fields, estimator=estimator.name)
