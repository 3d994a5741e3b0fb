"""Which question of a batch to start with."""

from collections.abc import Sequence

from kappa_service.results.advice import Advice
from kappa_service.results.base import Answer
from kappa_service.results.batch import BatchResult
from kappa_service.results.compare import Comparison
from kappa_service.words import decimal, quoted


def batch_advice(results: Sequence[BatchResult]) -> list[Advice]:
    """Point to the question with the least agreement, and then repeat the first of its own advice."""
    ranked = [
        (figure.value, result)
        for result in results
        if isinstance(result.body, Answer)
        for figure in result.body.headlines[:1]
        if figure.value is not None and not isinstance(result.body, Comparison)
    ]
    if len(ranked) < 2:
        return []
    ranked.sort(key=lambda question: question[0])
    (least, lowest), (most, highest) = ranked[0], ranked[-1]
    last, first = quoted([lowest.id, highest.id])
    message = (
        f"Start with {last}, which has the least agreement ({decimal(least)}); {first} has the most ({decimal(most)})."
    )
    own_advice: list[Advice] = getattr(lowest.body, "advice", None) or []
    return [Advice("question", [lowest.id], message), *own_advice[:1]]
