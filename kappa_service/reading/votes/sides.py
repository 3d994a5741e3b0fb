"""How files spell the two sides of a comparison: in headings, and in the cell that names the winner."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from kappa_service.reading.frame import as_text

_MARKS = (("a", "b"), ("1", "2"), ("0", "1"), ("left", "right"), ("first", "second"), ("x", "y"))
_SYSTEM = {"model", "system", "sys", "method", "variant", "candidate", "llm", "bot", "agent", "engine", "policy"}
_SYSTEM |= {"generator", "player"}
_ANSWER = {"answer", "response", "output", "completion", "conversation", "text", "summary", "generation", "reply"}
_ANSWER |= {"translation", "option", "image", "audio"}
_LENGTH = {"length", "len", "tokens", "chars", "words"}
_FILLER = _SYSTEM | _ANSWER | {"assistant", "side", "is", "the", "better", "wins", "win", "won", "vote", "prefer"}
_FILLER |= {"preferred", "much", "slightly", "winner"}
_TIE = re.compile(r"tie|draw|equal|same|both|neither|no ?(preference|difference|winner)|(\W*a ?=+ ?b\W*|=|\[\[c\]\])$")
_BEATS = re.compile(r"\W*([ab]) ?>+ ?[ab]\W*")


class ColumnPair(NamedTuple):
    """Two columns whose headings differ only in the side that they name."""

    first: str
    second: str


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=left)(?=vote)|(?<=right)(?=vote)", " ", text[:100])
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def paired_headings(names: Iterable[str], holding: str) -> list[ColumnPair]:
    """Find the pairs of headings that suggest `systems`, `answers` or `lengths`, such as "model_a" and "model_b"."""
    by_words = {tuple(_words(name.rpartition(".")[2])): name for name in names}
    pairs = []
    for words, name in by_words.items():
        for mark, other in _MARKS:
            twin = by_words.get(tuple(other if word == mark else word for word in words))
            stem = [word for word in words if word not in (mark, "name", "id")]
            holds = (
                "lengths"
                if _LENGTH.intersection(stem)
                else "systems"
                if not stem or stem[-1] in _SYSTEM
                else "answers" * (stem[-1] in _ANSWER)
            )
            if twin and twin != name and holds == holding:
                pairs.append(ColumnPair(name, twin))
    return pairs


def sides_named(cells: Sequence[Any], headings: ColumnPair | None) -> list[str | None]:
    """Read each distinct cell as "first", "second" or "tie", or as None if it names no side."""
    spelt = [
        " ".join(word for word in _words(re.sub(r"\.0$", "", as_text(cell))) if word not in _FILLER) for cell in cells
    ]
    meanings = {mark: side for marks in _MARKS for mark, side in zip(marks, ColumnPair._fields, strict=True)}
    # Beside 1 and 2, a 0 is a tie. Beside 1 alone it may be either side, which only headings can settle.
    meanings |= {"0": "tie", "1": "first"} if "2" in spelt else {"0": "", "1": "" if "0" in spelt else "first"}
    for side, heading in zip(ColumnPair._fields, headings or (), strict=False):
        meanings[" ".join(word for word in _words(heading) if word not in _FILLER)] = side
    meanings.pop("", None)

    def side_of(text: str, words: str) -> str | None:
        if beats := _BEATS.fullmatch(text):
            return meanings[beats[1]]
        return "tie" if _TIE.match(text) else None if text.startswith("-") else meanings.get(words) or None

    return [side_of(as_text(cell).strip().casefold()[:100], words) for cell, words in zip(cells, spelt, strict=True)]
