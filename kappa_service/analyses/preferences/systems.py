"""The systems' strengths from some votes, and whether two lists of them agree."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from kappa_service.arrays import renumbered, totals, used_keys
from kappa_service.limits import LIMITS
from kappa_service.problems import show_some
from kappa_service.results.base import Figure, Notice, figure, figures
from kappa_service.results.preferences import System
from kappa_service.stats.bradley_terry import PRIOR_SD, bradley_terry
from kappa_service.stats.consensus.ranks import kendall
from kappa_service.study.votes import PreferenceVotes


def strengths(votes: PreferenceVotes) -> tuple[list[System], list[Notice]]:
    """List the systems, the strongest first within each linked set, and say what the votes leave open."""
    used = used_keys(np.concatenate([votes.a, votes.b]), len(votes.systems))
    if len(used) > LIMITS.levels:
        message = f"The votes name {len(used):,} systems, and no more than {LIMITS.levels:,} get strengths."
        return [], [Notice("section_left_out", message)]
    a, b, score = renumbered(votes.a, used), renumbered(votes.b, used), (votes.outcome + 1) / 2
    fit = bradley_terry(a, b, score, votes.unit, votes.options.confidence)
    n_votes = totals(a, None, len(used)) + totals(b, None, len(used))
    wins = totals(a, score, len(used)) + totals(b, 1 - score, len(used))
    order = np.lexsort((-fit.strength, fit.linked_set))
    systems = [
        System(
            lower,
            upper,
            system=votes.systems[used[i]],
            strength=float(fit.strength[i]),
            confidence=votes.options.confidence,
            n_votes=int(n_votes[i]),
            win_share=float(wins[i] / n_votes[i]),
            linked_set=int(fit.linked_set[i]) + 1 if fit.linked_set.any() else None,
        )
        for i, lower, upper in zip(order.tolist(), figures(fit.lower[order]), figures(fit.upper[order]), strict=True)
    ]
    unbeaten, winless = (
        [votes.systems[i] for i in used[np.isinf(limits)].tolist()] for limits in (fit.upper, fit.lower)
    )
    return systems, list(_notices(systems, show_some(unbeaten), show_some(winless)))


def _notices(systems: list[System], unbeaten: str, winless: str) -> Iterator[Notice]:
    if unbeaten:
        yield Notice(
            "unbeaten_systems",
            f"{unbeaten} never lost to the rest, and {winless} never beat the rest, so the votes set no limit on the "
            f"gap. A weak prior (normal, with an SD of {PRIOR_SD:g}) keeps the strengths finite. Trust the order, "
            "but not the size of that gap.",
        )
    if n_sets := systems[-1].linked_set:
        apart = [entry.system for entry in systems if entry.linked_set != 1]
        yield Notice(
            "unlinked_systems",
            f"No chain of votes links {show_some(apart)} to {show_some([systems[0].system])}. Each of the {n_sets:,} "
            "sets of systems has a scale of its own, and strengths from different sets cannot be compared.",
        )


def kendall_tau(people: list[System], candidate: list[System]) -> Figure:
    """Correlate the strengths of the most systems that share a scale in both lists."""
    theirs = {entry.system: entry for entry in candidate}
    pairs = [(entry, theirs[entry.system]) for entry in people if entry.system in theirs]
    if not pairs:
        return None
    ((sets, _),) = Counter((one.linked_set, other.linked_set) for one, other in pairs).most_common(1)
    shared = [(one.strength, other.strength) for one, other in pairs if (one.linked_set, other.linked_set) == sets]
    x, y = np.array(shared).round(7).T  # Equal strengths must tie, though the fit leaves rounding error.
    return figure(kendall(x, y, np.ones(len(x))))
