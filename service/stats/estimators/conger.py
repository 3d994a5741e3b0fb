"""Conger (1980): chance is Cohen's, averaged over pairs of raters.

With gaps, each subject contributes the pairs that rated it. Under Gwet's rule, all pairs weigh alike.
"""

import numpy as np

from schemas.ratings import Floats, Ratings, totals
from service.stats.budget import charge, reserve
from service.stats.matrices import chunks, product, scale_rows, spread, squared_products
from service.stats.model import Estimator, Model, Scale, observed_statistics
from service.stats.null import equal_weights, without_rounding
from service.stats.panels import USE_FLEISS, Panels, distances_to, panels_of, present_raters
from service.stats.terms import Term


def model(ratings: Ratings, scale: Scale) -> Model:
    ratings = present_raters(ratings)
    k, m = ratings.n_levels, ratings.n_raters
    reserve(1.6 * k * m, "cells for the raters' margins", USE_FLEISS)
    panels, panel = panels_of(ratings, everyone=scale.all_pairs)

    def formula(observed: Term, n_paired: Term, cells: Term, workload: Term, n_by_panel: Term) -> tuple[Term, Term]:
        # A rater who is absent from a resample has no margin, and no pair.
        present = workload.value > 0
        by_panel = panels.mean_chance(
            cells / (workload + Term((~present).astype(float))).repeated(k), present, scale.distance
        )
        return observed / n_paired, (by_panel * n_by_panel).sum() / n_by_panel.sum()

    statistics = [
        spread(ratings, ratings.who * k + ratings.level, ratings.votes, k * m),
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
    shares = totals(ratings.who * k + ratings.level, f[ratings.row], m * k).reshape(m, k)
    workload = shares.sum(1, keepdims=True)
    shares /= workload
    to_rater = distances_to(shares[..., None], scale.distance)[..., 0]
    pair_weight = equal_weights(ratings) / np.maximum(r * (r - 1), 1)
    panels, panel = panels_of(ratings)
    variance = _pair_variance(panels, totals(panel, 2 * f * pair_weight**2), shares, to_rater, scale)

    in_chance, panel = panels_of(ratings, everyone=True) if scale.all_pairs else (panels, panel)
    weight = totals(panel, f / f.sum()) / (in_chance.sizes * (in_chance.sizes - 1))
    to_partners = distances_to(in_chance.of_partners(weight[:, None], shares[..., None]), scale.distance)[..., 0]
    expected = np.vecdot(shares, to_partners)
    if panels.count > 1:
        in_p_e = 2 * (to_partners[ratings.who, ratings.level] - expected[ratings.who]) / workload[ratings.who, 0]
        in_p_o = 2 * pair_weight[ratings.row] * _to_others(ratings, shares, to_rater)
        variance += f[ratings.row] @ (in_p_o - in_p_e) ** 2
    return float(np.sqrt(without_rounding(variance, (expected.sum() / f.sum()) ** 2 * 1e-6)) / expected.sum())


def _pair_variance(panels: Panels, weight: Floats, shares: Floats, to_rater: Floats, scale: Scale) -> float:
    """The doubly centred variance of each pair of raters, summed with the weights of the panels that they share."""
    m, k = shares.shape
    reserve(min(m * m, float(panels.sizes @ panels.sizes)), "pairs of raters", USE_FLEISS)
    together = panels.members.T @ scale_rows(panels.members, weight)
    charge(together.size * (2 * k + 10), USE_FLEISS)
    mean_squares = distances_to(shares[..., None], scale.distance.squared())[..., 0]
    size = float(together.sum(0) @ (mean_squares @ shares.mean(0)))
    mean_squares -= 2 * to_rater**2
    variance = np.vdot(product(together, shares), mean_squares) + squared_products(together, shares, to_rater)
    with_self = np.vecdot(shares, mean_squares) + np.vecdot(shares, to_rater) ** 2
    return without_rounding(float(variance - together.diagonal() @ with_self), size)


def _to_others(ratings: Ratings, shares: Floats, to_rater: Floats) -> Floats:
    """Each rating's total distance to the margins of the subject's other raters, less its rater's mean for that."""
    members = spread(ratings, ratings.who, ratings.votes, ratings.n_raters)
    charge(4 * len(ratings.level) * ratings.n_levels, USE_FLEISS)
    found: Floats = np.vecdot(shares, to_rater)[ratings.who] - to_rater[ratings.who, ratings.level]
    for part in chunks(len(ratings), ratings.n_levels * ratings.sizes.max(), 1 << 18):
        span = slice(ratings.starts[part.start], ratings.starts[part.stop])
        row, to_panel = ratings.row[span] - part.start, members[part] @ to_rater
        found[span] += to_panel[row, ratings.level[span]] - np.vecdot(to_panel[row], shares[ratings.who[span]])
    return found


CONGER = Estimator(
    name="conger",
    title="Conger's kappa",
    summary="Two or more known raters; chance comes from each rater's own use of the levels.",
    source="Conger 1980",
    model=model,
    null_se=null_se,
    by_rater=True,
)
