"""The subjects to look at again."""

from collections.abc import Sequence
from heapq import nsmallest

from kappa_service.render.lists import MOST_IN_DOWNLOAD, Cut, worst
from kappa_service.results.consensus import Consensus, FinalLabel, Vote
from kappa_service.results.disputed import Disputed, DisputedSubject, Votes
from kappa_service.words import name_of, rater_name


def _votes_text(votes: Sequence[Vote | Votes]) -> str:
    return "; ".join(
        f"{name_of(vote.level)}: {', '.join(map(rater_name, vote.raters or [])) or vote.count}" for vote in votes
    )


def most_disputed(answer: Disputed) -> tuple[Sequence[DisputedSubject], Cut | None]:
    shown = worst(answer.subjects)
    n_shown = sum(row.frequency for row in shown)
    if n_shown >= answer.n_disputed:
        return shown, None
    is_whole = sum(row.frequency for row in answer.subjects) >= answer.n_disputed
    return shown, Cut.of(
        f"The {n_shown:,} most disputed of {answer.n_disputed:,} subjects.",
        "most-disputed-subjects.csv",
        ("subject", "agreement", "votes", "frequency"),
        ((row.subject, row.agreement, _votes_text(row.votes), row.frequency) for row in answer.subjects),
        len(answer.subjects) if is_whole else answer.n_disputed,
    )


def most_doubtful(answer: Consensus) -> tuple[Sequence[FinalLabel], Cut | None]:
    ranked = nsmallest(MOST_IN_DOWNLOAD, answer.subjects, key=lambda row: row.support)
    shown = worst(ranked)
    if len(shown) == len(ranked):
        return shown, None
    return shown, Cut.of(
        f"The {len(shown)} most doubtful of {len(answer.subjects):,} subjects.",
        "doubtful-subjects.csv",
        ("subject", "label", "support", "votes"),
        ((row.subject, name_of(row.label), row.support, _votes_text(row.votes)) for row in ranked),
        len(answer.subjects),
    )
