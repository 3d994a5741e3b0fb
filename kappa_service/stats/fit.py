"""The interface behind every estimator, and how one is applied to data.

The estimators' files state their formulas for subjects with two or more ratings. Under Gwet's rule for gaps, a subject
with one rating counts too: in d_e as any other, and with o_i = d_o.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from kappa_service.arrays import Floats, Ints, chunks, totals
from kappa_service.lazy import lazy
from kappa_service.stats.distances import Distance
from kappa_service.stats.influence import MOST_RATINGS_REFITTED, Fit, Prior, Refit, kappa_of
from kappa_service.study.ratings import Ratings


@dataclass(frozen=True, eq=False)
class Studies:
    """One study, or many on one scale, such as each pair of raters. A row is a pattern with its frequency."""

    ratings: Ratings
    study: Ints  # of each row, rising from 0
    distance: Distance
    gwet_rule: bool = False  # lone ratings count in chance, and so does every pair of raters alike

    @classmethod
    def one(cls, ratings: Ratings, distance: Distance, gwet_rule: bool = False) -> "Studies":
        return cls(ratings, np.zeros(len(ratings), np.intp), distance, gwet_rule)

    def __len__(self) -> int:
        return int(self.study[-1]) + 1

    @lazy
    def _starts(self) -> Ints:
        return self.study.searchsorted(np.arange(len(self)))

    def total(self, values: Floats) -> Floats:
        """Return for each study the sum of `values` over its subjects, given a value for each row."""
        return np.add.reduceat(self.ratings.frequency * values, self._starts)

    @lazy
    def n(self) -> Floats:
        return np.add.reduceat(self.ratings.frequency, self._starts)

    @lazy
    def n_paired(self) -> Floats:
        """The number of subjects with two or more ratings in each study."""
        return self.total((self.ratings.n_ratings >= 2).astype(float)) if self.gwet_rule else self.n

    def mean(self, values: Floats) -> Floats:
        return self.total(values) / self.n

    def observed(self) -> tuple[Floats, Floats]:
        """Return each study's d_o, and each row's o_i, which is the mean distance between two of its ratings."""
        within = self.distance.within(self.ratings)
        d_o = self.total(within) / self.n_paired
        if not self.gwet_rule:
            return d_o, within
        mean, scale = d_o[self.study], (self.n / self.n_paired)[self.study]
        return d_o, mean + (self.ratings.n_ratings >= 2) * scale * (within - mean)

    def to_pooled(self, distance: Distance, size: Floats | float = 1) -> Floats:
        """Return each row's s' D pi, where s is its shares of the levels and pi is their mean, weighted by `size`."""
        ratings = self.ratings
        share = ratings.weighted(ratings.each(1 / ratings.n_ratings))
        in_pi = share * ratings.each(ratings.frequency * size / self.n[self.study])
        return ratings.row_sums(share * distance.to_group(ratings.each(self.study), ratings.level, in_pi))


class Disagreement(NamedTuple):
    """The observed and chance disagreement of each study, and each row's parts o and e in them (influence.py)."""

    d_o: Floats  # for each study: 1 - p_o
    d_e: Floats  # 1 - p_e, exactly 0 where kappa is undefined
    o: Floats  # for each row
    e: Floats
    size: Floats | None = None  # a subject's weight in d_o, if they differ; the mean is 1


Formula = Callable[[Studies], Disagreement]


class PseudoSubjects(NamedTuple):
    """The pseudo-subjects that the smoothed bootstrap adds to each resample, which inference/prior.py makes."""

    ratings: Ratings  # each with a frequency of 0
    shape: Floats  # of each one's Gamma weight
    scale: Floats


@dataclass(frozen=True)
class Estimator:
    name: str
    title: str
    summary: str
    source: str
    disagreement: Formula
    null_se: Callable[[Studies], float]  # of one study
    without_each_rater: Callable[[Studies], tuple[Floats, Floats]]  # d_o and d_e, of one study with known raters
    two_raters: bool = False  # and then, as in the sources, the variance divides by n and not n - 1
    by_rater: bool = False  # needs to know who rated
    counts_levels: bool = False  # chance depends on the number of declared levels
    own_metric: bool = False  # takes its distance from the scale, and no weights
    one_against_rest: bool = False  # One rating of each subject is set against the others, as a candidate's is.
    for_anonymous: Formula | None = None  # the formula for pseudo-subjects, whom no known rater rated
    last_against_rest: Formula | None = None  # for one rater's figure, where chance must not be Cohen's or Conger's

    @property
    def by_rater_set(self) -> bool:
        """Whether chance agreement depends on which raters saw a subject."""
        return self.by_rater and not self.two_raters

    @property
    def can_use_singles(self) -> bool:
        return not (self.two_raters or self.own_metric)


def fit(estimator: Estimator, studies: Studies, pseudo: PseudoSubjects | None = None) -> Fit:
    """Estimate each study's kappa, and each row's part in observed and chance disagreement.

    With `pseudo`, the fit also holds those parts for the pseudo-subjects of the smoothed bootstrap.
    """
    ratings, prior = studies.ratings, None
    if pseudo is None:
        parts = estimator.disagreement(studies)
    else:
        parts, prior = _with_pseudo_subjects(estimator.for_anonymous or estimator.disagreement, studies, pseudo)
        parts = estimator.disagreement(studies) if estimator.for_anonymous else parts

    rows, ones, n_ratings = np.arange(len(ratings)), np.ones(len(ratings)), totals(studies.study, ratings.sizes)
    refit = Refit(partial(_reweighted, estimator, studies), n_ratings, rows, rows, ones)
    # A subject that is drawn twice would be set against its own copy, which biases the chance of raters with few.
    can_refit = not estimator.by_rater_set or ratings.is_complete or studies.gwet_rule
    can_refit &= not studies.distance.n_partners  # Each resample would take as long as the study.
    return Fit(
        observed=np.maximum(parts.d_o, 0),
        expected=parts.d_e,
        n_subjects=studies.n_paired,
        study=studies.study,
        count=ratings.frequency,
        size=ones if parts.size is None else parts.size,
        unit_observed=parts.o,
        unit_expected=parts.e,
        ratings_per_subject=float(ratings.frequency @ ratings.n_ratings / studies.n.sum()),
        ddof=0 if estimator.two_raters else 1,
        prior=prior,
        refit=refit if can_refit and n_ratings.min() <= MOST_RATINGS_REFITTED else None,
    )


def _reweighted(estimator: Estimator, studies: Studies, patterns: Ints, frequencies: Floats) -> Floats:
    """Return kappa afresh for each resample. Row i of `frequencies` says how often resample i drew each pattern."""
    ratings, kappas = studies.ratings.take(patterns), []
    n_margins = ratings.n_raters if estimator.by_rater_set else int(estimator.own_metric)  # dense, per resample
    for some in chunks(len(frequencies), len(ratings.level) + n_margins * ratings.n_levels, 1 << 17):
        resample, row = np.divmod(np.arange(frequencies[some].size), len(patterns))
        copies = ratings.take(row, frequencies[some].ravel())
        kappas.append(kappa_of(*estimator.disagreement(replace(studies, ratings=copies, study=resample))[:2]))
    return np.concatenate(kappas)


def _with_pseudo_subjects(formula: Formula, studies: Studies, pseudo: PseudoSubjects) -> tuple[Disagreement, Prior]:
    """Apply the formula with the pseudo-subjects added at a frequency of 0, so that they get an o and an e too."""
    n_real, n_pseudo = len(studies.ratings), len(pseudo.ratings)
    study = np.concatenate([studies.study, np.arange(len(studies)).repeat(n_pseudo)])
    order = study.argsort(kind="stable")
    is_real = order < n_real
    joined = studies.ratings.followed_by(pseudo.ratings)
    if len(studies) > 1:
        joined = joined.take(np.where(is_real, order, n_real + (order - n_real) % n_pseudo))
    d_o, d_e, o, e, size = formula(replace(studies, ratings=joined, study=study[order]))
    observed, expected = o[~is_real].reshape(-1, n_pseudo), e[~is_real].reshape(-1, n_pseudo)
    # They can lie far from the data, where a linear e can fall below 0.
    prior = Prior(pseudo.shape, pseudo.scale, observed, np.maximum(expected, 0))
    return Disagreement(d_o, d_e, o[is_real], e[is_real], None if size is None else size[is_real]), prior
