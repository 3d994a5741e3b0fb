"""Which subjects to go over."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from operator import attrgetter

from kappa_service.problems import counted
from kappa_service.results.advice import Advice
from kappa_service.results.consensus import FinalLabel
from kappa_service.results.disputed import Disputed
from kappa_service.words import listed, quoted

SUBJECTS_NAMED = 3


def about_disputes(disputed: Disputed | None) -> Iterator[Advice]:
    """Point to the most disputed subjects, or say that there are none."""
    if disputed is None:
        return
    if not disputed.n_disputed:
        yield Advice("subjects", [], "The raters agreed on every subject, so there is no disagreement to resolve.")
    elif worst := [row.subject for row in disputed.subjects[:SUBJECTS_NAMED]]:
        which = f"the {counted(disputed.n_disputed, 'subject')} on which they differ"
        if disputed.levels is None:
            which = "the subjects whose ratings lie furthest apart"
        start = ":" if disputed.n_disputed <= len(worst) else ", starting with"
        yield Advice("subjects", [*worst], f"Have the raters go over {which}{start} {listed(quoted(worst))}.")


def consensus_advice(labels: Sequence[FinalLabel]) -> list[Advice]:
    """Point to the most doubtful of the final labels, or say that no vote was split."""
    n_tied = sum(row.frequency for row in labels if row.is_tied)
    n_split = sum(row.frequency for row in labels if len(row.votes) > 1 and not row.is_gold)
    if not n_split:
        return [Advice("subjects", [], "No final label rests on a split vote.")]
    doubtful = [row.subject for row in nsmallest(SUBJECTS_NAMED, labels, key=attrgetter("support"))]
    ties = f", and {n_tied:,} of them tied" if n_tied else ""
    message = (
        f"The raters were split on {counted(n_split, 'subject')}{ties}. "
        f"Check the most doubtful labels, starting with {listed(quoted(doubtful))}."
    )
    return [Advice("subjects", [*doubtful], message)]
