"""The words of the subjects' texts, so that chance can move a span by whole words, as raters mark them."""

from collections.abc import Sequence
from unicodedata import category

import numpy as np

from kappa_service.arrays import Flags, Floats, Ints, chunks, starts_of, used_keys


class Words:
    """The runs of letters, accents and digits in each subject's text. A text that is not known is given as ""."""

    def __init__(self, texts: Sequence[str]) -> None:
        # The texts are laid end to end, each followed by a space, so that no word runs from one into the next.
        self._text_starts = starts_of(np.array([len(text) + 1 for text in texts], np.intp))
        edges = np.flatnonzero(np.diff(_is_in_word(" ".join(texts)), prepend=False, append=False))
        self._starts, self._ends = edges[::2].copy(), edges[1::2].copy()
        self._first_word = self._starts.searchsorted(self._text_starts)

    def covered_by(self, subject: Ints, start: Floats, end: Floats) -> tuple[Ints, Ints]:
        """Return the first word that each span holds, counted from the start of its text, and how many it holds.

        A span that begins or ends inside a word was not marked by words, and is said to hold none. That is true of
        most spans in a script that is written without spaces.
        """
        offset, text_end = self._text_starts[subject], self._text_starts[subject + 1] - 1
        bounds = np.minimum(offset + np.array([start, end]), text_end).astype(np.intp)
        n_begun, n_ended = self._starts.searchsorted(bounds), self._ends.searchsorted(bounds, "right")
        first, stop = n_begun
        return first - self._first_word[subject], np.where((n_begun == n_ended).all(axis=0), stop - first, 0)

    def count(self, subject: Ints) -> Floats:
        """Return the number of words in each of these subjects."""
        return np.diff(self._first_word)[subject].astype(float)

    def bounds(self, subject: Ints, first: Ints, n_words: Ints) -> tuple[Ints, Ints]:
        """Return where in its text each run of `n_words` words, from the word `first` on, starts and ends."""
        word, offset = self._first_word[subject] + first, self._text_starts[subject]
        return self._starts[word] - offset, self._ends[word + n_words - 1] - offset


def _is_in_word(text: str) -> Flags:
    """Say of each character whether Unicode classes it as a letter, a mark or a number."""
    flags = np.empty(len(text), bool)
    for part in chunks(len(text), 1):
        codes = np.frombuffer(text[part].encode("utf-32-le", "surrogatepass"), "<u4").astype(np.intp)
        used = used_keys(codes, 0)
        by_code = np.zeros(used[-1] + 1, bool)
        by_code[used] = [category(chr(code))[0] in "LMN" for code in used.tolist()]
        flags[part] = by_code[codes]
    return flags
