"""The texts that raters gave to one subject, with the differences between them marked."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from kappa_service.results.consensus import Vote
from kappa_service.results.disputed import Votes

MOST_TEXTS = 6
_CONTEXT = 60  # characters that stay at each end of a long stretch
_LONGEST = 900  # characters of one text


class Stretch(NamedTuple):
    text: str
    differs: bool


def marked(votes: Sequence[Vote | Votes]) -> list[tuple[Vote | Votes, list[Stretch]]]:
    """Put the most central text first. Mark what any other lacks of it, and in each other what differs from it.

    Whole words are marked, as they are easier to read, unless the texts are single words or have no spaces.
    """
    votes = list(votes[:MOST_TEXTS])
    space = " " if any(" " in str(vote.level) for vote in votes) else ""
    texts = [str(vote.level).split(" ") if space else list(str(vote.level)) for vote in votes]
    apart = [
        sum(v.count * Levenshtein.distance(own, text) for v, text in zip(votes, texts, strict=True)) for own in texts
    ]
    central = apart.index(min(apart))
    differs = [[False] * len(text) for text in texts]
    for text, flags in zip(texts, differs, strict=True):
        for edit in Levenshtein.editops(texts[central], text):
            if edit.tag != "insert":
                differs[central][edit.src_pos] = True
            if edit.tag != "delete":
                flags[edit.dest_pos] = True
    order = sorted(range(len(votes)), key=lambda i: i != central)
    return [(votes[i], list(_shortened(_stretches(texts[i], differs[i], space)))) for i in order]


def _stretches(tokens: list[str], differs: list[bool], space: str) -> Iterator[Stretch]:
    for i, (flag, run) in enumerate(groupby(zip(tokens, differs, strict=True), key=itemgetter(1))):
        yield from [Stretch(space, False)] * (i > 0)
        yield Stretch(space.join(token for token, _ in run), flag)


def _shortened(stretches: Iterator[Stretch]) -> Iterator[Stretch]:
    room = _LONGEST
    for text, differs in stretches:
        if room < 0:
            yield Stretch("…", False)
            return
        shown = text if len(text) <= 3 * _CONTEXT else f"{text[:_CONTEXT]} … {text[-_CONTEXT:]}"
        room -= len(shown)
        yield Stretch(shown, differs)
