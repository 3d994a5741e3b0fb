"""Raters who differ from the rest in a steady way, in words."""

from collections.abc import Iterator

from kappa_service.numerals import offset_unit
from kappa_service.results.raters import Rater, Raters
from kappa_service.words import amount, percent, quoted


def leanings(answer: Raters | None) -> Iterator[tuple[Rater, str]]:
    """Yield each rater who leans, and how: the largest offsets first, and then the most over-used levels."""
    if answer is None:
        return
    rest = "the other rater" if len(answer.raters) == 2 else "the others"
    offsets = [(row.offset.mean, row) for row in answer.raters if row.offset and row.offset.is_clear]
    offsets.sort(key=lambda offset: -abs(offset[0]))
    unit = offset_unit(answer.scale)
    for gap, row in offsets:
        yield row, f"rates {amount(abs(gap))} {unit} {'higher' if gap > 0 else 'lower'} than {rest} on average"
    named = {row.rater for _, row in offsets}
    uses = [(row.overused[0], row) for row in answer.raters if row.overused and row.rater not in named]
    for use, row in sorted(uses, key=lambda overuse: (overuse[0].others or 0) - (overuse[0].share or 0)):
        shares = f"{percent(use.share)} of their subjects, against {percent(use.others)} for {rest}"
        yield row, f"chose the level {quoted([use.level])[0]} for {shares}"
