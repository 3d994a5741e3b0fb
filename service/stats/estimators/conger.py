"""Conger (1980): chance is Cohen's, averaged over pairs of raters.

With gaps, each subject contributes the pairs that rated it. Under Gwet's rule, all pairs weigh alike.
"""

import numpy as np

from schemas.ratings import Floats, Ratings, totals
from service.stats.budget import charge, reserve
from service.stats.matrices import chunks, entries, scale_rows, spread
from service.stats.model import Estimator, Model, Scale, observed_statistics
from service.stats.null import equal_weights, without_rounding
from service.stats.panels import USE_FLEISS, Panels, by_rater, panels_of, present_raters
from service.stats.terms import Term


def model(ratings: Ratings, scale: Scale) -> Model:
    ratings = present_raters(ratings)
    k, m = ratings.n_levels, ratings.n_raters
    reserve(k * m, "rater-level margins", USE_FLEISS)
    panels, panel = panels_of(ratings, everyone=scale.all_pairs)

    def formula(observed: Term, n_paired: Term, cells: Term, workload: Term, n_by_panel: Term) -> tuple[Term, Term]:
        # A rater who is absent from a resample has no margin, and no pair.
        present = workload.value > 0
        divisor = (workload + Term(1.0 - present)).mapped(
            lambda v: np.tile(v, (k, 1)), lambda s: s.reshape(k, m, -1).sum(0)
        )
        by_panel = panels.mean_chance(cells / divisor, present, scale.distance)
        return observed / n_paired, (by_panel * n_by_panel).sum() / n_by_panel.sum()

    statistics = [
        spread(ratings, ratings.level * m + ratings.who, ratings.votes, k * m),
        spread(ratings, ratings.who, ratings.votes, m),
        spread(
            Ratings(np.arange(len(panel) + 1), panel, ratings.frequency, 0), panel, np.ones(len(panel)), panels.count
        ),
    ]
    return Model([*observed_statistics(ratings, scale), *statistics], formula, hidden_width=panels.seats * k // 8)


def null_se(ratings: Ratings, scale: Scale) -> float:
    """Each pair of raters adds its own variance. With gaps, a rating's terms in p_o and p_e no longer cancel."""
    ratings = present_raters(ratings)
    k, m, f, r = ratings.n_levels, ratings.n_raters, ratings.frequency, ratings.n_ratings
    margins = totals(ratings.level * m + ratings.who, f[ratings.row], k * m).reshape(k, m)
    workload = margins.sum(0)
    margins /= workload
    pair_weight = equal_weights(ratings) / np.maximum(r * (r - 1), 1)
    panels, panel = panels_of(ratings)
    variance = _pair_variance(panels, totals(panel, 2 * f * pair_weight**2), margins, scale)

    chance_panels, chance_panel = panels_of(ratings, everyone=True) if scale.all_pairs else (panels, panel)
    shares, panel_share = Term(margins.reshape(-1, 1)), totals(chance_panel, f / f.sum())[:, None]
    by_panel = chance_panels.mean_chance(shares, np.ones((m, 1), bool), scale.distance)
    if panels.count > 1:
        slopes: dict[Term, Floats] = {}
        by_panel.add_slopes(panel_share, slopes)
        variance += _rating_variance(ratings, pair_weight, margins, slopes[shares].reshape(k, m) / workload, scale)
    return float(np.sqrt(variance) / (by_panel.value * panel_share).sum())


def _pair_variance(panels: Panels, weight: Floats, margins: Floats, scale: Scale) -> float:
    m = margins.shape[1]
    reserve(min(m * m, float(panels.sizes @ panels.sizes)), "pairs of raters", USE_FLEISS)
    g, h, together = entries(panels.members.T @ scale_rows(panels.members, weight))
    g, h, together = g[g < h], h[g < h], 2 * together[g < h]
    charge(len(g) * (len(margins) * 4 + 30), USE_FLEISS)
    shares, to_rater = by_rater(margins), by_rater(scale.distance.apply(margins))
    mean_squares = by_rater(scale.distance.squared().apply(margins))
    variance = size = 0.0
    for part in chunks(len(g), len(margins), 1 << 15):
        first, second, to_first, to_second = shares[g[part]], shares[h[part]], to_rater[g[part]], to_rater[h[part]]
        mean_square = np.vecdot(first, mean_squares[h[part]])
        first *= to_second
        centring = first.sum(1) ** 2 - np.vecdot(first, to_second) - np.vecdot(second * to_first, to_first)
        variance += together[part] @ (mean_square + centring)
        size += together[part] @ mean_square
    return without_rounding(variance, size)


def _rating_variance(ratings: Ratings, pair_weight: Floats, margins: Floats, in_p_e: Floats, scale: Scale) -> float:
    shares, to_rater = by_rater(margins), by_rater(scale.distance.apply(margins))
    own_mean, in_p_e = np.vecdot(shares, to_rater), in_p_e - (in_p_e * margins).sum(0)
    members = spread(ratings, ratings.who, ratings.votes, ratings.n_raters)
    charge(4 * len(ratings.level) * len(margins), USE_FLEISS)
    variance = 0.0
    for part in chunks(len(ratings), len(margins) * ratings.sizes.max(), 1 << 18):
        span = slice(ratings.starts[part.start], ratings.starts[part.stop])
        row, rater, level = ratings.row[span], ratings.who[span], ratings.level[span]
        to_panel = members[part] @ to_rater
        to_others = to_panel[row - part.start, level] - to_rater[rater, level]
        to_others -= np.vecdot(to_panel[row - part.start], shares[rater]) - own_mean[rater]
        variance += ratings.frequency[row] @ (2 * pair_weight[row] * to_others - in_p_e[level, rater]) ** 2
    return variance


CONGER = Estimator(
    name="conger",
    title="Conger's kappa",
    summary="Two or more known raters; chance comes from each rater's own use of the levels.",
    source="Conger 1980",
    model=model,
    null_se=null_se,
    by_rater=True,
)
