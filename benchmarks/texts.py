"""Free text against NLTK's alpha, and at scale: python -m benchmarks.texts [RATINGS ...]"""

import resource
import sys
import time

import numpy as np

import kappa_service
from benchmarks.harness import table

_LETTERS = list("eeeettaaooiinnsshrrdlcumwfgypbvk")
VOCABULARY = np.array(["".join(np.random.default_rng(i).choice(_LETTERS, 2 + i % 7)) for i in range(3000)])
_ZIPF = np.cumsum(1 / np.arange(1, len(VOCABULARY) + 1))


def _words(rng, *shape):
    return VOCABULARY[_ZIPF.searchsorted(rng.random(shape) * _ZIPF[-1])]


def transcripts(rng, n, m=3, n_words=(4, 20), error=0.15):
    """Made-up sentences. A rater mishears or drops words at a rate that varies by subject, around `error`."""
    longest = n_words[1]
    said, lengths = _words(rng, n, 1, longest), rng.integers(n_words[0], longest + 1, (n, 1, 1))
    luck = rng.random((n, m, longest)) / rng.exponential(error, (n, 1, 1))
    heard = np.where(luck < 1, _words(rng, n, m, longest), said)
    is_kept = (np.arange(longest) < lengths) & ((luck > 0.2) | (np.arange(longest) == 0))
    return [
        [" ".join(words[kept]) for words, kept in zip(*row, strict=True)] for row in zip(heard, is_kept, strict=True)
    ]


def _seconds(work):
    start = time.process_time()
    return work(), time.process_time() - start


def against_nltk():
    """NLTK gets rapidfuzz's distance too, as its own is far slower."""
    from nltk.metrics.agreement import AnnotationTask
    from rapidfuzz.distance import Levenshtein

    rows = transcripts(np.random.default_rng(0), 600)
    kappa_service.krippendorff(rows[:9], scale="text")
    with table("1,800 transcripts", "Ours, CPU s", "NLTK", "Times as fast", "Gap in alpha") as row:
        for unit, split in (("characters", str), ("words", lambda text: tuple(text.split()))):
            data = [(rater, i, split(text)) for i, texts in enumerate(rows) for rater, text in enumerate(texts)]
            theirs, slow = _seconds(AnnotationTask(data, Levenshtein.normalized_distance).alpha)
            ours, quick = _seconds(lambda unit=unit: kappa_service.krippendorff(rows, scale="text", unit=unit))
            row(unit, f"{quick:.2f}", f"{slow:.2f}", f"{slow / quick:.0f}", f"{abs(ours.kappa - theirs):.0e}")


def at_scale(sizes):
    with table("Transcripts", "`krippendorff`, CPU s", "`report`", "Peak MB so far", "`sampling_error`") as row:
        for size in sizes:
            rng = np.random.default_rng(0)
            rows = [texts for _ in range(20) for texts in transcripts(rng, size // 80, 4)]
            answer, alone = _seconds(lambda rows=rows: kappa_service.krippendorff(rows, scale="text"))
            whole = _seconds(lambda rows=rows: kappa_service.report(rows, scale="text"))[1]
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            row(f"{size:,}", f"{alone:.1f}", f"{whole:.1f}", f"{peak:.0f}", f"{answer.sampling_error or 0:.5f}")


if __name__ == "__main__":
    at_scale(list(map(int, sys.argv[1:])) or [4000, 100_000])
    against_nltk()
