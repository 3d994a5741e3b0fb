"""Which subjects to go over."""

from collections.abc import Iterator

from kappa_service.problems import counted
from kappa_service.results.advice import Advice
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
