"""Lists the reasons why a column that holds ratings may be no rater. Each leads to a question, and none decides.

No column is doubted for disagreeing alone: to drop the careless rater would inflate the very figure being measured.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kappa_service.arrays import Floats
from kappa_service.reading.headings import (
    has_role,
    is_attribute_name,
    is_full_name,
    is_id_name,
    is_numbered_rater,
    is_rater_name,
    is_reference_name,
    is_unnamed,
    stem,
    style,
    words,
)
from kappa_service.reading.layouts.profile import ColumnProfile, Profile, likeness, likenesses

Others = list[ColumnProfile]
_AT_EITHER_END = 20  # a column that is no rater stands before the raters or after them


class Doubt(NamedTuple):
    applies: Callable[[ColumnProfile, Others], bool]
    reason: str
    likeliest: str  # the key of `columns` that the first choice puts the column under


def _is_named_like_a_person_called_gold(column: ColumnProfile, others: Others) -> bool:
    return is_reference_name(column.name) and is_full_name(column.name)


def _is_named_like_known_answers(column: ColumnProfile, others: Others) -> bool:
    """Such as `gold`, or `finding` beside `reader1_finding` and `reader2_finding`."""
    own = set(words(column.name))
    is_their_base = len(others) > 1 and bool(own) and all(own < set(words(other.name)) for other in others)
    return is_reference_name(column.name) or is_their_base


def _has_no_heading(column: ColumnProfile, others: Others) -> bool:
    return is_unnamed(column.name) and sum(not is_unnamed(other.name) for other in others) > 1


def _is_named_like_a_fact(column: ColumnProfile, others: Others) -> bool:
    is_named = is_attribute_name(column.name) or (is_id_name(column.name) and not _is_related(column, others))
    return is_named and column.holds_numbers and len(others) > 1


def _is_a_legend(column: ColumnProfile, others: Others) -> bool:
    n_filled = sum(count for _, count in column.examples)
    is_blank_below = bool(np.isnan(column.sample[n_filled + 2 :]).all())
    return 1 < n_filled == len(column.examples) < column.n_rows / 2 and is_blank_below


def _is_related(column: ColumnProfile, others: Others) -> bool:
    """Tell whether it follows some other column by more than chance would bring about."""
    n_known = int(np.count_nonzero(~np.isnan(column.sample)))
    by_chance = min(0.5, max(0.15, 2.5 / np.sqrt(max(n_known, 1))))
    return any(likeness(column.sample, other.sample) > by_chance for other in others[:5])


def _follows_the_rows(column: ColumnProfile, others: Others) -> bool:
    """A sheet that is sorted by a rater has their ratings in blocks too, but those follow the other ratings."""
    is_ordered = (column.is_patterned or column.rises) and not all(other.is_patterned for other in others)
    return is_ordered and column.holds_numbers and column.n_rows >= 8 and not _is_related(column, others)


def _has_another_range(column: ColumnProfile, others: Others) -> bool:
    """Its numbers lie far from the others', or are unrelated to them and differ in their spread or their decimals."""
    own, *theirs = (c.sample[~np.isnan(c.sample)] for c in [column, *others[:5]] if c.holds_numbers or c is column)
    if not column.holds_numbers or len(own) < 5 or not (theirs := [numbers for numbers in theirs if len(numbers) >= 5]):
        return False
    pooled = np.concatenate(theirs)
    # The outer tenths are left out, so that one stray cell casts no doubt on its rater.
    (low, middle, high), (own_low, own_middle, own_high) = (np.quantile(x, [0.1, 0.5, 0.9]) for x in (pooled, own))
    reach = high - low
    if own_low == own_high or not reach or (len(theirs) < 2 and _is_related(column, others)):
        return False
    if abs(own_middle - middle) > 3 * reach or own_low > pooled.max() or own_high < pooled.min():
        return True
    is_wider = own_low < low - reach / 2 or own_high > high + reach / 2
    is_a_code = own.min() in (0, 1) and own.max() <= 3 and (pooled > own.max()).mean() * len(own) >= 4
    has_other_decimals = _n_decimals(own) not in map(_n_decimals, theirs)
    return len(theirs) > 1 and (is_wider or is_a_code or has_other_decimals) and not _is_related(column, others)


def _n_decimals(numbers: Floats) -> int:
    return next((n for n in range(4) if (abs(numbers.round(n) - numbers) < 1e-9).mean() > 0.9), 4)


def _is_derived(column: ColumnProfile, others: Others) -> bool:
    """It is the others' mean, sum or range, as far as it was rounded, or says whether they agree."""
    numbers = np.array([other.sample for other in others])
    is_known = ~np.isnan(numbers.sum(0) + column.sample)
    numbers, own = numbers[:, is_known], column.sample[is_known]
    if len(others) < 2 or len(own) < 8 or not np.ptp(own) or not (differ := np.ptp(numbers, axis=0) > 0).any():
        return False
    if len(set(own)) == 2 and len(set(zip(own, differ, strict=True))) == 2:
        return True
    # A mean that is rounded to the raters' own steps proves itself only where they are more than a step apart.
    rounding = 0.51 / 10 ** _n_decimals(own)
    n_telling = np.count_nonzero(np.ptp(numbers, axis=0) > 2 * rounding)
    is_mean = n_telling >= 8 and (abs(numbers.mean(0) - own) <= rounding).all()
    is_exact = np.allclose(own, numbers.sum(0)) or np.allclose(abs(own), np.ptp(numbers, axis=0))
    return column.holds_numbers and bool(is_mean or is_exact)


def is_majority(own: Floats, others: Floats) -> bool:
    """Tell whether `own` sides with most of the others, on more contested subjects than a rater would by chance.

    `others` has a row for each rater, and NaN is no rating.
    """
    agree = others == own
    n_alike = np.array([(others == row).sum(0) for row in others[:20]])
    if (agree.sum(0) < n_alike.max(0)).any():
        return False
    is_contested = agree.sum(0) < (~np.isnan(others)).sum(0)
    if len(others) == 2:  # it must side with each at times, or it may be a good rater beside a careless one
        return bool(is_contested.sum() >= 14 and agree[:, is_contested].mean(1).min() >= 0.25)
    return len(others) > 2 and bool(is_contested.sum() >= 10)


def _is_their_majority(column: ColumnProfile, others: Others) -> bool:
    return len(others) > 1 and is_majority(column.sample, np.array([other.sample for other in others]))


def _is_unrelated_and_headed_otherwise(column: ColumnProfile, others: Others) -> bool:
    styles = {style(other.name) for other in others[:20]}
    stands_out = len(others) > 1 and (_is_outside_a_series(column, others) or style(column.name) not in styles)
    return stands_out and len(styles) == 1 and max(likenesses(others)) > 0.2 and not _is_related(column, others)


def _is_outside_a_series(column: ColumnProfile, others: Others) -> bool:
    is_series = len({stem(other.name) for other in others}) == 1 or all(is_numbered_rater(c.name) for c in others)
    return len(others) > 1 and is_series and not is_rater_name(column.name) and not is_unnamed(column.name)


def _is_outside_a_long_series(column: ColumnProfile, others: Others) -> bool:
    return len(others) > 2 and _is_outside_a_series(column, others)


def _is_the_answer_beside_a_series(column: ColumnProfile, others: Others) -> bool:
    return has_role(column.name, "label") and _is_outside_a_series(column, others)


DOUBTS = [
    Doubt(_is_named_like_a_person_called_gold, "Its heading may be a name, or may mean the known answers", "raters"),
    Doubt(_is_named_like_known_answers, "By its heading, it may hold the known answers", "gold"),
    Doubt(_has_no_heading, "It has no heading", "ignore"),
    Doubt(_is_a_legend, "It has each label once, at the top, as a legend does", "ignore"),
    Doubt(_follows_the_rows, "Its numbers follow the order of the rows, and not the other ratings", "ignore"),
    Doubt(_has_another_range, "Its numbers are far from those in the other columns, or of another kind", "ignore"),
    Doubt(_is_named_like_a_fact, "It holds numbers, but is named like a fact about the subject", "ignore"),
    Doubt(_is_derived, "It follows from the others, as their mean, their sum or whether they agree", "ignore"),
    Doubt(_is_their_majority, "Wherever the others differ, it is their majority", "ignore"),
    Doubt(_is_unrelated_and_headed_otherwise, "It is unrelated to the others, and headed unlike them", "ignore"),
    Doubt(_is_the_answer_beside_a_series, "It is named like an answer, beside numbered raters", "gold"),
    Doubt(_is_outside_a_long_series, "It is not named like the others", "ignore"),
    Doubt(_is_outside_a_series, "It is not named like the others", "raters"),
]
_BY_A_SERIES = (_is_the_answer_beside_a_series, _is_outside_a_long_series, _is_outside_a_series)


def doubts_about(profile: Profile, raters: list[ColumnProfile]) -> dict[ColumnProfile, Doubt]:
    """Put each doubt in turn, from the last column back, and compare only with the columns not yet doubted."""
    stems = Counter(stem(column.name) for column in raters)
    suspects = [
        column
        for column in reversed(raters[:_AT_EITHER_END] + raters[_AT_EITHER_END:][-_AT_EITHER_END:])
        if column.name not in profile.rules.named_raters
        if is_unnamed(column.name) or is_reference_name(column.name) or not is_numbered_rater(column.name)
        if is_unnamed(column.name) or stems[stem(column.name)] == 1 or stem(column.name) == column.name.casefold()
    ]
    doubts: dict[ColumnProfile, Doubt] = {}
    for doubt in DOUBTS:
        for column in suspects:
            others = [other for other in raters if other is not column and other not in doubts]
            if doubt.applies in _BY_A_SERIES and all(other.name in profile.rules.named_raters for other in others):
                continue  # Beside candidates called v1 and v2, the column that is called otherwise is the person.
            if column not in doubts and others and doubt.applies(column, others):
                doubts[column] = doubt
    return doubts


def uses_other_words(column: ColumnProfile, rater: ColumnProfile) -> bool:
    """Tell whether a column's few labels foretell a rater's, as those of someone who wrote Y and N for yes and no."""
    if not 1 < len(column.examples) <= len(rater.examples) + 1 or (column.is_patterned and column.n_rows >= 12):
        return False
    is_known = ~np.isnan(column.sample + rater.sample)
    pairs = Counter(zip(column.sample[is_known], rater.sample[is_known], strict=True))
    n_foretold = sum({own: count for (own, _), count in reversed(pairs.most_common())}.values())
    n_guessed = max(Counter(rater.sample[is_known]).values(), default=0)
    n_left = pairs.total() - n_guessed
    is_sparse = pairs.total() < 0.8 * np.count_nonzero(~np.isnan(rater.sample))  # as comments are
    return n_left > (10 if is_sparse else 2) and n_foretold - n_guessed > max(0.3 * n_left, 1.2 * n_left**0.5)
