"""The sentences and words of the subjects' texts, so that chance can move a span by those, as raters mark them."""

from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import category

import numpy as np
from numpy.typing import NDArray

from kappa_service.arrays import Floats, Ints, chunks, starts_of, used_keys
from kappa_service.lazy import lazy

_SENTENCE_ENDS = "\n.!?\u3002\uff01\uff1f\u061f\u0964"  # also in Chinese and Japanese, Arabic and Devanagari
_IN_WORD, _ENDS_SENTENCE = 1, 2


@dataclass(frozen=True, eq=False)
class Pieces:
    """The words, or the sentences, of texts that are laid end to end with one character between each two."""

    text_starts: Ints
    starts: Ints
    ends: Ints

    @lazy
    def _first(self) -> Ints:
        return self.starts.searchsorted(self.text_starts)

    def covered_by(self, subject: Ints, start: Floats, end: Floats) -> tuple[Ints, Ints]:
        """Return the first piece that each span holds, counted from the start of its text, and how many it holds.

        A span that begins or ends inside a piece was not marked by pieces, and is said to hold none. That is true of
        most spans in a script that is written without spaces.
        """
        bounds = (self.text_starts[subject] + np.array([start, end])).astype(np.intp)
        n_begun, n_ended = self.starts.searchsorted(bounds), self.ends.searchsorted(bounds, "right")
        first, stop = n_begun
        return first - self._first[subject], np.where((n_begun == n_ended).all(axis=0), stop - first, 0)

    def count(self, subject: Ints) -> Floats:
        """Return the number of pieces in each of these subjects."""
        return np.diff(self._first)[subject].astype(float)

    def bounds(self, subject: Ints, first: Ints, n_pieces: Ints) -> tuple[Ints, Ints]:
        """Return where in its text each run of `n_pieces`, from the piece `first` on, starts and ends."""
        piece, offset = self._first[subject] + first, self.text_starts[subject]
        return self.starts[piece] - offset, self.ends[piece + n_pieces - 1] - offset


def sentences_and_words(texts: Sequence[str]) -> tuple[Pieces, Pieces]:
    """A word is a run of letters, accents and digits. A sentence runs from its first word to its last."""
    text_starts = starts_of(np.array([len(text) + 1 for text in texts], np.intp))
    joined = "\n".join([*texts, ""])
    classes = _classes(joined)
    edges = np.flatnonzero(np.diff(classes == _IN_WORD, prepend=False))
    starts, ends = edges[::2].copy(), edges[1::2].copy()

    stops = np.flatnonzero(classes == _ENDS_SENTENCE)
    is_dot = np.array([joined[place] == "." for place in stops.tolist()], bool)
    is_inside_word = is_dot & (classes.take(stops + 1, mode="clip") == _IN_WORD)  # as in 3.5
    is_first = np.zeros(len(starts) + 1, bool)
    is_first[0] = is_first[starts.searchsorted(stops[~is_inside_word])] = True
    return Pieces(text_starts, starts[is_first[:-1]], ends[is_first[1:]]), Pieces(text_starts, starts, ends)


def _classes(text: str) -> NDArray[np.uint8]:
    """Say of each character whether it is a letter, a mark or a number in Unicode, or may end a sentence."""
    classes = np.empty(len(text), np.uint8)
    for part in chunks(len(text), 1):
        codes = np.frombuffer(text[part].encode("utf-32-le", "surrogatepass"), "<u4").astype(np.intp)
        used = used_keys(codes, 0)
        by_code = np.zeros(used[-1] + 1, np.uint8)
        by_code[used] = [
            _IN_WORD if category(character)[0] in "LMN" else _ENDS_SENTENCE * (character in _SENTENCE_ENDS)
            for character in map(chr, used.tolist())
        ]
        classes[part] = by_code[codes]
    return classes
