"""Fleiss (1971), with weights and unequal numbers of raters as in Gwet (2014)."""

from schemas.ratings import Ratings
from service.stats.matrices import level_shares
from service.stats.model import Estimator, Model, Scale, chance, observed_statistics
from service.stats.null import equal_weights, pooled_null_se
from service.stats.terms import Term


def model(ratings: Ratings, scale: Scale) -> Model:
    def formula(observed: Term, n_paired: Term, shares: Term) -> tuple[Term, Term]:
        n = shares.sum()
        return observed / n_paired, chance(shares, shares, scale.distance) / (n * n)

    return Model([*observed_statistics(ratings, scale), level_shares(ratings)], formula)


def null_se(ratings: Ratings, scale: Scale) -> float:
    """Reduces to Fleiss, Nee and Landis (1979) without weights or gaps."""
    n = float(ratings.frequency.sum())
    shares = level_shares(ratings).T @ ratings.frequency / n
    return pooled_null_se(ratings, shares, scale.distance, equal_weights(ratings), 1 / n)


FLEISS = Estimator(
    name="fleiss",
    title="Fleiss' kappa",
    summary="Two or more raters; chance comes from their pooled use of the levels.",
    source="Fleiss 1971",
    model=model,
    null_se=null_se,
)
