"""Which levels to clarify."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from kappa_service.analyses.advice.rows import paired_rows
from kappa_service.analyses.method import Method
from kappa_service.arrays import Ints
from kappa_service.results.advice import Advice
from kappa_service.results.base import Label
from kappa_service.stats.advice.levels import Disputes, Distinction, among_levels, among_parts, among_steps
from kappa_service.stats.matrices import rows_by_levels
from kappa_service.study.ratings import Ratings
from kappa_service.words import listed, percent, quoted

_MOST_STEPS = 30  # a longer scale is used as a score, and no guideline defines its every step


def about_levels(method: Method) -> Iterator[Advice]:
    """Point to the levels that hold more than their share of the disagreement, or say that none does."""
    context = method.context
    levels, is_ordered = context.study.levels, context.study.is_ordered
    if not levels or not context.mismatch:
        return
    ratings, cluster, _ = paired_rows(context, by_rater=False)
    tallies, used = ratings.tallied(), ratings.used_levels.tolist()
    if context.members is not None:
        distinctions = _among_ticks(tallies, context.members, cluster)
    elif len(used) == 2:
        first, second = quoted(levels[level] for level in used)
        yield Advice("levels", [], f"Clarify where {first} ends and {second} begins, with borderline examples.")
        return
    elif not is_ordered:
        distinctions = among_levels(tallies, context.distance_for(method.estimator), cluster)
    elif len(used) <= _MOST_STEPS:
        distinctions = among_steps(tallies, cluster)
    else:
        return
    if distinctions:
        yield clarify(distinctions, levels)
    else:
        yield Advice("levels", [], "No level clearly stands out, so go over the guidelines as a whole.")


def _among_ticks(tallies: Ratings, members: "sparse.csr_array[np.float64]", cluster: Ints | None) -> list[Distinction]:
    """Return the levels that stand out in sets, where two raters disagree on each level that only one ticks."""
    given = rows_by_levels(tallies)
    ticks = (given @ members).tocoo()
    row, r = ticks.row.astype(np.intp), tallies.n_ratings[ticks.row]
    amount = ticks.data * (r - ticks.data) / (r * (r - 1))
    prevalence = np.asarray(tallies.mean_shares @ members).clip(0, 1)
    disputes = Disputes(row, ticks.col.astype(np.intp), amount, tallies.frequency, cluster)
    return among_parts(disputes, prevalence * (1 - prevalence), np.sign(prevalence))


def clarify(distinctions: Sequence[Distinction], levels: Sequence[Label], why: str = "") -> Advice:
    """Write the advice on distinctions that stand out, the largest first. `why` is a further sentence."""
    parts: list[str] = []
    for distinction in distinctions:
        names = quoted(levels[level] for level in distinction.levels)
        what = f"the level {names[0]}" if len(names) == 1 else f"the line between {names[0]} and {names[1]}"
        parts.append(f"{what} ({percent(distinction.share)}{'' if parts else ' of the disagreement'})")
    named = dict.fromkeys(level for distinction in distinctions for level in distinction.levels)
    message = f"Clarify {listed(parts, most=4)}: that is clearly more than evenly spread errors would give. {why}"
    return Advice("levels", [levels[level] for level in named], message.strip())
