"""Variance components by restricted maximum likelihood (REML; Patterson and Thompson 1971).

The model is score = the rater's offset + subject + residual, with fixed offsets, and variances S and E for the other
two. A likelihood stays right where who got another rating depends on the first ones, and sums of squares do not.

Subject i has k_i scores. Less their offsets, these have the mean z_i and the sum of squares w_i about it. With
u_i = 1 / (1 + k_i S / E), the offsets are those that minimise sum (w_i + u_i k_i z_i^2), and S and E solve

    sum k_i u_i^2 g_i = 0   and   sum u_i^2 g_i + sum (w_i - E (k_i - 1) (1 - l_i)) = 0,

where g_i = k_i z_i^2 - (E + k_i S) (1 - h_i), and h_i and l_i are the shares of the subject's mean and of its contrasts
that fitting the offsets uses up. Given u, both equations are linear, so they are solved again and again with the last
S / E. S may be negative. Without gaps u cancels, which leaves the mean squares of the analysis of variance.

The offsets are fixed, and not random, so that a difference between two sites' subjects cannot pass for one between
their raters. The raters' variance is then that of the offsets within subjects, less the offsets' own error.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kappa_service.arrays import Floats, Ints, chunks, totals
from kappa_service.lazy import lazy
from kappa_service.study.ratings import Ratings

_HIGHEST = 30.0  # of log(1 + S / E); the offsets then rest on the contrasts within subjects alone
_HEAVIEST = 2  # the most that u may be where S is negative, since it has no bound
_SETTLED, _NUDGE = 1e-6, 1e-3  # in that log: where the steps stop, and the change that gives a derivative
_MOST_STEPS = 50
_MOST_ITERATIONS = 200  # of conjugate gradients; a panel needs under ten


class Variances(NamedTuple):
    """The components of one study or, as arrays, of the study without each of its parts."""

    of_means: Floats  # the variance of the subjects' means
    noise: Floats  # the part of that which is error; the rest is S
    residual: Floats  # E
    within: Floats  # E plus the raters' variance


class _Subjects(NamedTuple):
    """All that the equations need to know of each subject."""

    size: Floats  # k
    mean: Floats  # z
    squares: Floats  # w
    offset_squares: Floats  # the sum of squares of its raters' offsets about their mean
    mean_leverage: Floats  # h
    contrast_leverage: Floats  # l

    def terms(self, ratio: float) -> Iterator[Floats]:
        """Yield each subject's term in each of the `_Sums` for this S / E, one sum at a time to save memory."""
        k = self.size
        weight, df = (k > 0) / (1 + k * ratio) ** 2, np.maximum(k - 1, 0)
        yield self.squares
        yield df * (1 - self.contrast_leverage)
        yield (between := weight * k * self.mean**2)
        yield k * between
        yield (kept := weight * (1 - self.mean_leverage))
        yield k * kept
        yield k * k * kept
        yield self.squares + self.offset_squares
        yield df


class _Sums(NamedTuple):
    """The sums over subjects that the equations are made of."""

    squares: Floats  # w
    df_residual: Floats  # (k - 1) (1 - l)
    between: Floats  # u^2 k z^2
    k_between: Floats
    kept: Floats  # u^2 (1 - h)
    k_kept: Floats
    kk_kept: Floats
    with_offsets: Floats  # w, and the offsets' sum of squares within the subject
    df_within: Floats  # k - 1

    def solved(self) -> Variances:
        """Solve the two equations, and add the raters' variance."""
        of_means, noise_share = self.k_between / self.kk_kept, self.k_kept / self.kk_kept
        squares = self.squares + self.between - of_means * self.k_kept
        residual = squares / (self.df_residual + self.kept - noise_share * self.k_kept)
        within = (self.with_offsets - self.squares + residual * self.df_residual) / self.df_within
        return Variances(of_means, noise_share * residual, residual, within)


class Model:
    """The model of some `scores`, one for each entry of `ratings`, with an offset for each of `ratings.who`.

    `panel` numbers each rater's panel: offsets can be compared only among raters whom shared subjects link.
    """

    def __init__(self, ratings: Ratings, scores: Floats, panel: Ints) -> None:
        self.ratings, self.scores, self.panel, self.size = ratings, scores, panel, ratings.n_ratings
        self.row_panel = panel[ratings.who[ratings.starts[:-1]]]
        self.workload = ratings.rater_sums(ratings.weight)
        self.is_balanced = not np.ptp(self.size) and (ratings.is_complete or ratings.n_raters == 1)
        self._lowest_ratio = (1 / _HEAVIEST - 1) / self.size.max()
        self.most_steps = min(int(np.sqrt(ratings.frequency @ (self.size > 1))), _MOST_STEPS)
        self.by_subject = self.spread_out(np.ones(len(scores)))
        self.by_rater = self.by_subject.T
        self.mean, deviation = self.split(scores)
        self.excess = ratings.rater_sums(ratings.weight * deviation)  # of each rater over the subjects' means
        self.raw_squares = ratings.weight @ deviation**2

    def spread_out(self, values: Floats) -> sparse.csr_array:
        """Return a value for each rating as a table of subjects by raters."""
        ratings = self.ratings
        return sparse.csr_array((values, ratings.who, ratings.starts), (len(ratings), ratings.n_raters))

    def split(self, values: Floats) -> tuple[Floats, Floats]:
        """Split a value for each rating into each subject's mean and each rating's deviation from it."""
        mean = self.row_sums(values) / self.size
        return mean, values - self.ratings.each(mean)

    def row_sums(self, values: Floats) -> Floats:
        """Sum a value for each rating by subject. For short rows, counting is several times as fast as reduceat."""
        return totals(self.ratings.row, values)

    def log_ratio_of(self, variances: Variances) -> Floats:
        """Return log(1 + S / E), kept within the range that may weight the subjects."""
        ratio = (variances.of_means - variances.noise) / np.maximum(variances.residual, 0)
        return np.asarray(np.minimum(np.log1p(np.fmax(ratio, self._lowest_ratio)), _HIGHEST))

    def fitted(self) -> "Weighted":
        """Weight the subjects by the last estimate of S / E until it settles, or `most_steps` times.

        A few chosen subjects can give a likelihood with two peaks, between which one rating would flip the estimate.
        The steps start from the offsets that hold if nobody was chosen, and their limit keeps the estimate smooth.
        """
        fit = Weighted(self, _HIGHEST)
        for _ in range(0 if self.is_balanced else self.most_steps):
            log_ratio = float(self.log_ratio_of(fit.sums.solved()))
            if abs(log_ratio - fit.log_ratio) < _SETTLED:
                break
            fit = Weighted(self, log_ratio, guess=fit.offsets)
        return fit


class Weighted:
    """The offsets and variances of a model whose subjects are weighted for a given log(1 + S / E)."""

    def __init__(self, model: Model, log_ratio: float, guess: Floats | None = None) -> None:
        self.model, self.log_ratio, self.ratio = model, log_ratio, float(np.expm1(log_ratio))
        ratings, size = model.ratings, model.size
        self._u = 1 / (1 + size * self.ratio)
        self._mean_weight = ratings.frequency * self._u * size
        # This is the weight that each rater's scores have in the weighted mean of their panel's subjects.
        self._rater_weight = model.by_rater @ (ratings.frequency * self._u)
        self._panel_weight = totals(model.panel, self._rater_weight)
        self._rater_leverage, mean_leverage = self._leverages()

        self.offsets = self._offsets_for(model.excess, self._mean_weight * model.mean, guess)
        mean_offset, *by_rating = self.split_offsets()
        of_offsets, squares = (model.row_sums(values**2) for values in by_rating)
        contrast_leverage = model.by_subject @ self._rater_leverage / size
        self.subjects = _Subjects(size, model.mean - mean_offset, squares, of_offsets, mean_leverage, contrast_leverage)
        self.sums = _Sums(*(ratings.frequency @ term for term in self.subjects.terms(self.ratio)))

    def split_offsets(self) -> tuple[Floats, Floats, Floats]:
        """Return each subject's mean offset, each rating's offset less that mean, and each rating's residual.

        They are not kept, since a study may have millions of ratings.
        """
        model = self.model
        mean_offset, deviation = model.split(self.offsets[model.ratings.who])
        return mean_offset, deviation, model.scores - model.ratings.each(model.mean) - deviation

    def _leverages(self) -> tuple[Floats, Floats]:
        """Return the leverage of one rating on its rater's offset, and that of each subject's mean.

        The exact ones need the inverse of a matrix of raters by raters. Here each panel's own level is taken out, and
        the rest of that matrix is replaced by its diagonal. That is exact for two raters, or panels without gaps.
        """
        model, frequency, size = self.model, self.model.ratings.frequency, self.model.size
        usual_share = self._rater_weight / self._panel_weight[model.panel]
        information = model.by_rater @ (frequency * (1 - (1 - self._u) / size)) - self._rater_weight * usual_share
        n_others = np.bincount(model.panel)[model.panel] - 1
        of_rater = np.where(n_others > 0, n_others / (n_others + 1) / information, 0)
        of_panel = 1 / self._panel_weight + totals(model.panel, of_rater * usual_share**2)
        of_raters = model.by_subject @ of_rater / size - 2 * (model.by_subject @ (of_rater * usual_share))
        return of_rater, np.minimum(self._u * (size * of_panel[model.row_panel] + of_raters), 1)

    def _offsets_for(
        self, by_contrasts: Floats, by_means: Floats, guess: Floats | None = None, tolerance: float = 1e-10
    ) -> Floats:
        """Solve the offsets' normal equations for a right side in two parts, one by rater and one by subject.

        Each panel's level is solved for apart, since little weight bears on it where S / E is high. The rest is found
        by conjugate gradients, whose steps take time in proportion to the ratings.
        """
        model, m = self.model, self.model.ratings.n_raters
        shared = model.ratings.frequency * (1 - self._u) / model.size
        diagonal = model.workload * (1 + 1e-11)  # The small ridge settles the constant, which is otherwise free.

        def level(by_rater: Floats) -> Floats:
            return (totals(model.panel, by_rater) / self._panel_weight)[model.panel]

        def times_normal(offsets: Floats) -> Floats:
            through_subjects = model.by_rater @ (shared * (model.by_subject @ offsets))
            return np.asarray(
                diagonal * offsets - through_subjects - self._rater_weight * level(self._rater_weight * offsets)
            )

        of_means = model.by_rater @ (by_means / model.size)
        right = by_contrasts + of_means - self._rater_weight * level(of_means)
        offsets = right / diagonal
        if not model.is_balanced and m > 1:
            from scipy.sparse.linalg import LinearOperator, cg

            normal, scaling = (
                LinearOperator(shape=(m, m), matvec=times, dtype=float)  # type: ignore[call-overload]
                for times in (times_normal, lambda values: values / diagonal)
            )
            offsets = cg(normal, right, guess, rtol=tolerance, maxiter=_MOST_ITERATIONS, M=scaling)[0]
        return np.asarray(offsets + level(of_means - self._rater_weight * offsets))

    @lazy
    def variances(self) -> Variances:
        """The estimates, with what is only rounding error set to 0."""
        model, estimates = self.model, self.sums.solved()
        rounding = 1e-24 * np.mean(model.scores**2)
        least = rounding + 1e-16 * model.raw_squares / self.sums.df_within
        of_means, residual, within = (
            np.where(value <= floor, 0.0, value)
            for value, floor in ((estimates.of_means, rounding), (estimates.residual, least), (estimates.within, least))
        )
        noise = np.where(residual > 0, estimates.noise, 0.0)
        if not model.is_balanced:  # gaps could otherwise take a correlation below -1
            of_means = np.maximum(of_means, noise - np.minimum(residual, within) / 2)
        return Variances(of_means, noise, residual, within)

    def without_each_unit(self, by_unit: Callable[[Floats], Floats]) -> Variances:
        """Return the estimates without each unit, for the jackknife. `by_unit` sums a value for each row by unit.

        They are exact without gaps or clusters, and otherwise right to first order.
        """
        model, subjects, frequency = self.model, self.subjects, self.model.ratings.frequency
        deviations, residuals = map(model.spread_out, self.split_offsets()[1:])
        by_deviations, no_contrasts, no_means = frequency @ deviations, 0 * model.excess, 0 * frequency
        del deviations

        def through_offsets(by_contrasts: Floats, by_means: Floats) -> Floats:
            """Return what each subject adds to a sum by moving the offsets, given half of that sum's gradient."""
            gain = self._offsets_for(by_contrasts, by_means, tolerance=1e-6)
            return np.asarray(2 * (residuals @ gain + self._u * subjects.mean * (model.by_subject @ gain)))

        # A subject draws the offsets towards itself, so its loss takes away more than its own terms.
        of_contrasts, of_mean = (1 - np.minimum(h, 0.5) for h in (subjects.contrast_leverage, subjects.mean_leverage))
        shares = [of_contrasts] * 2 + [of_mean] * 5 + [1, 1]
        own = _Sums(*(term / share for term, share in zip(subjects.terms(self.ratio), shares, strict=True)))
        own.with_offsets[:] += through_offsets(by_deviations, no_means)
        if not model.is_balanced:  # otherwise the offsets minimise each of these sums, and so cannot move them
            of_squares, of_means = through_offsets(-frequency @ residuals, no_means), self._mean_weight * subjects.mean
            own.squares[:] += of_squares
            own.with_offsets[:] += of_squares
            own.between[:] -= through_offsets(no_contrasts, self._u * of_means)
            own.k_between[:] -= through_offsets(no_contrasts, self._u * model.size * of_means)
        parts = zip(self.sums, map(by_unit, own), strict=True)
        left = _Sums(*(np.subtract(whole, part, out=part) for whole, part in parts)).solved()
        return left if model.is_balanced else self._weighted_anew(left)

    def _weighted_anew(self, left: Variances) -> Variances:
        """Add the effect of the change in S / E on the weights, which matters where scores decided the gaps."""
        here, near = self.sums.solved(), Weighted(self.model, self.log_ratio + _NUDGE, self.offsets).sums.solved()
        log_ratio_of = self.model.log_ratio_of
        feedback = np.clip((log_ratio_of(near) - log_ratio_of(here)) / _NUDGE, -1, 1)
        n_times = np.sum(feedback ** np.arange(self.model.most_steps))
        change = np.clip((log_ratio_of(left) - log_ratio_of(here)) * n_times, -1, 1)
        return Variances(*(value + change * (b - a) / _NUDGE for value, a, b in zip(left, here, near, strict=True)))

    def without_each_rater(self, rater: Ints, n_raters: int) -> Variances:
        """Return the estimates without each rater, given the `rater` of each rating.

        The weights and the other raters' offsets are not fitted again, which is exact only without gaps.
        """
        ratings, (_, deviations, residuals) = self.model.ratings, self.split_offsets()
        sums = [np.full(n_raters, whole) for whole in self.sums]
        for some in chunks(len(rater), 2 * len(_Subjects._fields)):
            before = _Subjects(*(values[ratings.row[some]] for values in self.subjects))
            k, n_others = before.size, np.maximum(before.size - 1, 1)
            after = _Subjects(
                k - 1,
                before.mean - residuals[some] / n_others,
                before.squares - k / n_others * residuals[some] ** 2,
                before.offset_squares - k / n_others * deviations[some] ** 2,
                before.mean_leverage,
                (k * before.contrast_leverage - self._rater_leverage[ratings.who[some]]) / n_others,
            )
            for total, old, new in zip(sums, before.terms(self.ratio), after.terms(self.ratio), strict=True):
                total += totals(rater[some], ratings.weight[some] * (new - old), n_raters)
        left = _Sums(*sums).solved()
        return Variances(*(np.maximum(value, 0) for value in left))
