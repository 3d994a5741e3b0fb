"""Advice on raters who read subjects more than once."""

from kappa_service.analyses.common.context import Context
from kappa_service.results.advice import Advice
from kappa_service.results.retest import Retest
from kappa_service.words import decimal


def retest_advice(context: Context, answer: Retest) -> list[Advice]:
    """What to fix first in a study with rounds, given all its ratings and the rest of its answer."""
    intra, inter = answer.intra, answer.inter
    if intra is None or inter is None or intra.kappa is None or inter.kappa is None:
        return []
    figures = f"({decimal(intra.kappa)} against {decimal(inter.kappa)})"
    upper = inter.bootstrap_ci.upper if inter.bootstrap_ci else None
    if upper is not None and upper < intra.kappa:
        message = f"Agree on shared rules: raters repeat themselves better than they match each other {figures}."
    else:
        message = (
            f"Raters do not repeat themselves clearly better than they match each other {figures}, "
            "so there is no sign that they follow different rules."
        )
    return [Advice("rater", [], message)]
