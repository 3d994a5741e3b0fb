"""Conger's kappa (1980): chance is Cohen's, averaged over pairs of raters.

Rater g of m has the margin P_g over the n subjects, and gave subject i the level x_ig. With o_i as in fleiss.py:

    kappa = 1 - d_o / d_e,  with  d_o = mean o_i  and  d_e = the mean of P_g' D P_h over pairs of raters.

With Q_g = D (sum of the others' P_h) / (m (m - 1)), and e_i = d_e + 2 sum_g (Q_g[x_ig] - P_g' Q_g):

    unrestricted  SE^2 = sum ((1 - kappa) e_i - o_i)^2 / (n (n - 1) d_e^2)    Gwet (2014)
    null          SE^2 = sum over g < h of 4 V_gh / (n m^2 (m - 1)^2 d_e^2)

where V_gh is the sum in Cohen's null SE for the margins P_g and P_h.

Conger's study had no gaps. The d_e and e_i that are computed are those of partners.py, which hold for any design and
equal these where every rater saw every subject. Gwet's rule for gaps keeps the formulas above instead, with each P_g
from the n_g subjects that g rated, and g's term of e_i multiplied by n / n_g.
"""

import numpy as np
from scipy import sparse

from kappa_service.arrays import Floats, Ints, totals
from kappa_service.stats.breakdowns.leave_out import WithoutEachRater
from kappa_service.stats.fit import Disagreement, Estimator, Studies
from kappa_service.stats.null import equal_weights, without_rounding
from kappa_service.stats.partners import PartnerChance

# Up to these sizes, kappa without a rater is computed afresh wherever their going would change a partner's margin.
_MOST_RATERS_REFITTED, _MOST_RATINGS_IN_REFITS = 50, 1_000_000


def disagreement(studies: Studies) -> Disagreement:
    if studies.gwet_rule:
        (d_o, o), (d_e, by_rating) = studies.observed(), _by_gwets_rule(studies)
        return Disagreement(d_o, d_e, o, d_e[studies.study] + studies.ratings.row_sums(by_rating))
    chance = PartnerChance(studies)
    o, (d_e, e) = chance.observed(), chance.expected()
    return Disagreement(studies.mean(o), d_e, o, e)


def _margins(studies: Studies) -> tuple[Floats, Floats, Ints]:
    """Return n_g as (raters, studies), P_g as (raters, studies, levels), and each entry's place in the latter."""
    ratings, shape = studies.ratings, (studies.ratings.n_raters, len(studies), studies.ratings.n_levels)
    cell = (ratings.who * shape[1] + ratings.each(studies.study)) * shape[2] + ratings.level
    counts = totals(cell, ratings.weight, shape[0] * shape[1] * shape[2]).reshape(shape)
    workload = counts.sum(2)
    return workload, counts / np.where(workload > 0, workload, np.inf)[..., None], cell


def _by_gwets_rule(studies: Studies) -> tuple[Floats, Floats]:
    """Return each study's d_e, and each rating's term of e_i, where all pairs of raters weigh alike."""
    workload, shares, cell = _margins(studies)
    m, to_rater = np.count_nonzero(workload, axis=0), studies.distance.apply(shares)
    to_others = (to_rater.sum(0) - to_rater) / np.maximum(m * (m - 1), 1)[:, None]
    own = np.vecdot(shares, to_others)
    per_rating = 2 * studies.n / np.where(workload > 0, workload, np.inf)
    return own.sum(0), (per_rating[..., None] * (to_others - own[..., None])).ravel()[cell]


def with_pooled_margins(studies: Studies) -> Disagreement:
    """Apply the formula to pseudo-subjects, who have no known raters, with a margin in which ratings weigh alike."""
    (d_o, o), r = studies.observed(), studies.ratings.n_ratings
    size = r / studies.mean(r)[studies.study]
    to_pooled = studies.to_pooled(studies.distance, size)
    d_e = studies.mean(size * to_pooled)
    return Disagreement(d_o, d_e, o, d_e[studies.study] + 2 * size * (to_pooled - d_e[studies.study]))


def expected_by_level(study: Studies, members: "sparse.csr_array[np.float64]") -> Floats:
    """Return one study's d_e for each level against the rest. `members` has the levels that each value holds."""
    if not study.gwet_rule:
        return PartnerChance(study).expected_by_level(members)
    workload, shares = (values[:, 0] for values in _margins(study)[:2])
    p = np.asarray(shares[workload > 0] @ members)
    return np.asarray(2 * (p * ((1 - p).sum(0) - (1 - p))).sum(0) / (len(p) * (len(p) - 1)))


def null_se(study: Studies) -> float:
    if study.ratings.is_complete:
        return _null_se_without_gaps(study)
    if study.gwet_rule:
        return _null_se_by_gwets_rule(study)
    chance = PartnerChance(study)
    variance = chance.null_variance_of_pairs() + chance.null_variance_of_ratings()
    return _relative_to_chance(variance, chance.mean_expected(), study)


def _relative_to_chance(variance: float, d_e: float, study: Studies) -> float:
    return float(np.sqrt(without_rounding(variance, 1e-6 * (d_e / study.n[0]) ** 2)) / d_e)


def _null_se_without_gaps(study: Studies) -> float:
    """Return the null SE, summing each term of V_gh over all pairs of raters at once, less each with themself."""
    shares = _margins(study)[1][:, 0]
    (m, k), to_rater, others = shares.shape, study.distance.apply(shares), shares.sum(0) - shares
    mean_square = float(np.vdot(others, study.distance.apply(shares, power=2)))
    all_squared = np.sum((shares @ to_rater.T) ** 2) if m <= k else np.vdot(shares.T @ shares, to_rater.T @ to_rater)
    squared_means = all_squared - np.sum(np.vecdot(shares, to_rater) ** 2)
    centred = without_rounding(float(mean_square - 2 * np.vdot(others, to_rater**2) + squared_means), mean_square)
    d_e = float(np.vdot(others, to_rater)) / (m * (m - 1))
    return _relative_to_chance(2 * centred / (study.n[0] * (m * (m - 1)) ** 2), d_e, study)


def _null_se_by_gwets_rule(study: Studies) -> float:
    """Return the null SE where a rating weighs differently in d_o and d_e, and so adds a term of its own (null.py)."""
    ratings, workload = study.ratings, _margins(study)[0]
    paired = Studies.one(ratings.take(np.flatnonzero(ratings.sizes >= 2)), study.distance)
    d_e, in_d_e = _by_gwets_rule(study)
    m = np.count_nonzero(workload)
    to_others = in_d_e * m * workload[ratings.who, 0] / (2 * study.n[0])
    in_d_o = 2 * ratings.each(equal_weights(ratings) / ratings.n_ratings) * to_others
    of_ratings = float(ratings.weight @ (in_d_o - in_d_e / study.n[0]) ** 2)
    return _relative_to_chance(PartnerChance(paired).null_variance_of_pairs() + of_ratings, d_e[0], study)


def without_each_rater(study: Studies) -> tuple[Floats, Floats]:
    ratings, d_o = study.ratings, WithoutEachRater(study).observed()
    if study.gwet_rule:
        workload, shares = (values[:, 0] for values in _margins(study)[:2])
        m, to_rater = np.count_nonzero(workload), study.distance.apply(shares)
        with_others = np.vecdot(shares, to_rater.sum(0) - to_rater)
        m_left = m - (workload > 0)
        return d_o, (with_others.sum() - 2 * with_others) / (m_left * (m_left - 1))
    d_e = PartnerChance(study).expected_without_each_rater()
    is_small = ratings.n_raters <= min(_MOST_RATERS_REFITTED, _MOST_RATINGS_IN_REFITS / len(ratings.level))
    if is_small and not ratings.is_complete:
        drops_subjects = ratings.rater_sums(1.0 * ratings.each(ratings.sizes == 2)) > 0
        has_pooled_margin = (ratings.rater_sums(ratings.weight) == 1).any()
        d_e[drops_subjects | has_pooled_margin] = np.nan  # NaN asks `kappas_without` for a refit.
    return d_o, d_e


CONGER = Estimator(
    name="conger",
    title="Conger's kappa",
    summary="Two or more known raters; chance comes from each rater's own use of the levels.",
    source="Conger 1980",
    disagreement=disagreement,
    null_se=null_se,
    without_each_rater=without_each_rater,
    by_rater=True,
    for_anonymous=with_pooled_margins,
)
