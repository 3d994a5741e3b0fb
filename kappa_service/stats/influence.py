"""Kappa as a ratio of two totals, from which its standard error and its resamples follow.

Each estimator gives every subject an observed disagreement o_i and a chance disagreement e_i, whose means follow
d_o = 1 - p_o and d_e = 1 - p_e to first order when the subjects are reweighted. So kappa = 1 - sum(o) / sum(e), and

    influence  u_i = ((1 - kappa) e_i - o_i) / (n d_e)
    SE^2 = sum(u_i^2) * n / (n - ddof)

which is the delta method. A cluster's o and e are the sums of its subjects'.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kappa_service.arrays import Floats, Ints, distinct, renumbered, totals
from kappa_service.lazy import lazy

# The classic bootstrap computes kappa afresh in a study with at most so many distinct units, and so many ratings in its
# distinct patterns. All other resampling is linearised.
MOST_UNITS_REFITTED, MOST_RATINGS_REFITTED = 500, 5000


def kappa_of(observed: Floats, expected: Floats) -> Floats:
    """Return 1 - observed / expected disagreement, or NaN where there is no disagreement to expect."""
    return np.minimum(1 - observed / np.where(expected > 0, expected, np.nan), 1)


@dataclass(frozen=True)
class Prior:
    """The pseudo-subjects of the smoothed bootstrap. Each has a Gamma weight, and an o and an e in every study."""

    shape: Floats
    scale: Floats
    observed: Floats  # (studies, pseudo-subjects)
    expected: Floats


@dataclass(frozen=True)
class Refit:
    """How to compute kappa afresh when the units are reweighted: `unit[j]` holds `amount[j]` of `pattern[j]`."""

    kappas: Callable[[Ints, Floats], Floats]  # from some patterns of one study, and (resamples, patterns) frequencies
    n_ratings: Floats  # in the patterns of each study
    unit: Ints
    pattern: Ints
    amount: Floats


@dataclass(frozen=True, eq=False)
class Fit:
    """The kappas of one or more studies, and their units: the subjects or clusters that were sampled independently."""

    # For each study:
    observed: Floats
    expected: Floats
    n_subjects: Floats  # with two or more ratings
    # For each unit:
    study: Ints
    count: Floats  # how many such units there are
    size: Floats  # its weight in the study, in subjects
    unit_observed: Floats
    unit_expected: Floats
    key: Ints | None = None  # the subject or cluster that it is, once regrouped

    ratings_per_subject: float = 2
    ddof: int = 1
    prior: Prior | None = None
    refit: Refit | None = None
    subject_squares: Floats | None = None  # for each study, the `squares` that it had before it was regrouped
    pseudo_weight: float | None = None  # the subjects that a pseudo-subject weighs, where the design fixes that

    def __len__(self) -> int:
        return len(self.observed)

    def total(self, values: Floats) -> Floats:
        """Return for each study the sum of `values` over its units, each taken `count` times."""
        return totals(self.study, self.count * values, len(self))

    @lazy
    def n_units(self) -> Floats:
        return totals(self.study, self.count, len(self))

    @lazy
    def n_informative(self) -> Floats:
        """The number of clusters in each study or, without clusters, of subjects with two or more ratings."""
        return np.minimum(self.n_units, self.n_subjects)

    @lazy
    def total_size(self) -> Floats:
        return self.total(self.size)

    @lazy
    def kappa(self) -> Floats:
        return kappa_of(self.observed, self.expected)

    @lazy
    def influence(self) -> Floats:
        """How much one more of each unit would move kappa, were the number of units held fixed."""
        gradient = (1 - self.kappa)[self.study] * self.unit_expected - self.unit_observed
        gradient -= (self.total(gradient) / self.n_units)[self.study]
        return gradient / (self.total_size * self.expected)[self.study]

    @lazy
    def squares(self) -> Floats:
        """For each study, the sum over its units of ((1 - kappa) e - o)^2, from which its variance follows."""
        return self.total(self.influence**2) * (self.total_size * self.expected) ** 2

    def variance(self, influence: Floats) -> Floats:
        n, squares = self.n_units, self.total(influence**2)
        squares[squares < 1e-22 / n] = 0  # rounding error must not pass for variance
        return np.where(self.n_informative > 1, squares * n / (n - self.ddof), np.nan)

    @lazy
    def se(self) -> Floats:
        return np.sqrt(self.variance(self.influence))

    def take(self, units: Ints, count: Floats) -> "Fit":
        """Return the fit on these units, which may repeat, each with a new count. It must not have been regrouped."""
        refit = self.refit and replace(
            self.refit, unit=np.arange(len(units)), pattern=self.refit.pattern[units], amount=self.refit.amount[units]
        )
        return replace(
            self,
            study=self.study[units],
            count=count,
            size=self.size[units],
            unit_observed=self.unit_observed[units],
            unit_expected=self.unit_expected[units],
            refit=refit,
        )

    def of_studies(self, studies: Ints) -> "Fit":
        """Return the fit of only these studies, given in rising order. Their resamples will be linearised."""
        if len(studies) == len(self):
            return self
        units = np.flatnonzero(np.isin(self.study, studies))
        part = replace(self, refit=None).take(units, self.count[units])
        prior = self.prior and replace(
            self.prior, observed=self.prior.observed[studies], expected=self.prior.expected[studies]
        )
        return replace(
            part,
            observed=self.observed[studies],
            expected=self.expected[studies],
            n_subjects=self.n_subjects[studies],
            study=renumbered(part.study, studies),
            key=None,
            subject_squares=None if self.subject_squares is None else self.subject_squares[studies],
            prior=prior,
        )

    def regrouped(self, key: Ints, count: Floats | None = None) -> "Fit":
        """Join the units of a study that share a `key` into one unit, which counts `count[key]` times or else once.

        A unit with a count of 0 is dropped, and its key may be -1.
        """
        kept = np.flatnonzero(self.count)
        n_keys = int(key.max()) + 1
        examples, unit = distinct(self.study[kept] * n_keys + key[kept], len(self) * n_keys)
        new_key = key[kept[examples]]
        new_count = np.ones(len(new_key)) if count is None else count[new_key]
        new_unit = np.zeros(len(key), np.intp)
        new_unit[kept] = unit
        return self._merged(new_unit, self.study[kept[examples]], new_key, new_count)

    def _merged(self, unit: Ints, study: Ints, key: Ints, count: Floats) -> "Fit":
        """Sum the units into new ones. `unit` says where each goes, and the other arrays describe the new units."""
        amount = self.count / count[unit]
        refit = self.refit and replace(
            self.refit, unit=unit[self.refit.unit], amount=self.refit.amount * amount[self.refit.unit]
        )
        return replace(
            self,
            study=study,
            key=key,
            subject_squares=self.squares if self.subject_squares is None else self.subject_squares,
            count=count,
            size=totals(unit, amount * self.size, len(key)),
            unit_observed=totals(unit, amount * self.unit_observed, len(key)),
            unit_expected=totals(unit, amount * self.unit_expected, len(key)),
            refit=refit,
        )


def on_same_units(a: Fit, b: Fit) -> tuple[Fit, Fit]:
    """Extend two regrouped fits, of one study each, to the units of either, so that they can be resampled together."""
    if a.key is None or b.key is None:
        raise ValueError("only regrouped fits say which unit is which")
    keys, unit = np.unique(np.concatenate([a.key, b.key]), return_inverse=True)
    count, study = np.empty(len(keys)), np.zeros(len(keys), np.intp)
    count[unit] = np.concatenate([a.count, b.count])
    in_a, in_b = np.split(unit, [len(a.key)])
    return a._merged(in_a, study, keys, count), b._merged(in_b, study, keys, count)


def pooled(fits: Sequence[Fit]) -> Fit:
    """Join a fit for each group into one fit of the kappa within groups, 1 - sum(n_g d_o,g) / sum(n_g d_e,g).

    The prior is that of the largest group whose ratings vary, since one with a single rating throughout may have none.
    """
    n = np.concatenate([fit.n_subjects for fit in fits])
    per_size = n / np.concatenate([fit.total_size for fit in fits])  # below 1 where lone ratings count
    weight = per_size.repeat([len(fit.count) for fit in fits])
    return Fit(
        observed=np.array([np.average([fit.observed[0] for fit in fits], weights=n)]),
        expected=np.array([np.average([fit.expected[0] for fit in fits], weights=n)]),
        n_subjects=n.sum(keepdims=True),
        study=np.zeros(len(weight), np.intp),
        count=np.concatenate([fit.count for fit in fits]),
        size=weight * np.concatenate([fit.size for fit in fits]),
        unit_observed=weight * np.concatenate([fit.unit_observed for fit in fits]),
        unit_expected=weight * np.concatenate([fit.unit_expected for fit in fits]),
        ratings_per_subject=float(np.average([fit.ratings_per_subject for fit in fits], weights=n)),
        prior=max(fits, key=lambda fit: (fit.expected[0] > 0, fit.n_subjects[0])).prior,
        subject_squares=np.nansum(
            [f.squares if f.subject_squares is None else f.subject_squares for f in fits], axis=0
        ),
    )
