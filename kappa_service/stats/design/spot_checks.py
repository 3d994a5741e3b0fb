"""Weights for a study in which a judge's ratings decided which subjects people checked.

Teams check the judge's fails, or the subjects on which two prompts differ, or as many from each system whatever its
size. Each checked subject is weighted by 1 / its chance of being checked, so that together they stand for all (Begg and
Greenes 1983). That chance is the share checked in its cell, and cells are split step by step by whichever trait best
explains who was checked. Every judge gets the same weights, since one judge's fails may be another's sample.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kappa_service.arrays import Flags, Floats, Ints, distinct, totals
from kappa_service.stats.design.second_reads import evidence_of_selection

# A random sample keeps its plain figures, which anyone can check by hand. A judge's rating is a likely reason for a
# check, and weights that were not needed do no harm, so they are phased in between these two low normal scores.
_EVIDENCE = 2.0, 3.0
_MOST_SPLITS = 3
_FEWEST_IN_STRATUM = 10  # checks
_SURELY_AVOIDED = 5  # A cell that lacks so many expected checks, and has none, was passed over on purpose.


class Trait(NamedTuple):
    """Something that was known of the subjects when some were picked."""

    stratum: Ints  # of each subject; -1 where it was not known
    is_a_rating: bool = True  # A group with no check can borrow the others' errors, but a judge's level cannot.


class CheckWeights(NamedTuple):
    weight: Floats  # for each subject, in proportion to how many it stands for if it was checked
    is_passed_over: Flags  # No subject that the judges rated like it was checked.
    traits: list[int]  # those that decided on the checks; empty for a random sample


def strata(value: Ints, count: Floats, is_checked: Flags, is_ordered: bool) -> Ints:
    """Cut the subjects into strata by a judge's value, which is a rank on an ordered scale.

    A value that is common, among all subjects or among the checked, stands alone. Others join their neighbours in
    the order, or else those as rare as they are, until a stratum is worth about 2 sqrt(n) of the n checks.
    """
    n_checked = float(count @ is_checked)
    worth = totals(value, count * (is_checked + n_checked / count.sum())) / 2
    order = np.arange(len(worth)) if is_ordered else worth.argsort(kind="stable")
    worth, enough = worth[order], max(_FEWEST_IN_STRATUM, 2 * np.sqrt(n_checked))
    is_common, filled = worth >= enough / 2, (worth.cumsum() - worth / 2) // enough
    starts_stratum = is_common[1:] | is_common[:-1] | (filled[1:] > filled[:-1])
    stratum = np.zeros(len(worth), np.intp)
    stratum[order[1:]] = starts_stratum.cumsum()
    return stratum[value]


def check_weights(traits: Sequence[Trait], count: Floats, is_checked: Flags) -> CheckWeights:
    """Weight the checked subjects. As for second readings, each split is phased in with the evidence for it."""
    weight, is_passed_over = np.ones(len(count)), np.zeros(len(count), bool)
    cell, used = np.zeros(len(count), np.intp), []
    for _ in range(_MOST_SPLITS):
        evidence = [_evidence(cell, trait.stratum, count, is_checked, len(traits)) for trait in traits]
        if not (strength := np.interp(max(evidence), _EVIDENCE, (0, 1))):
            break
        used.append(int(np.argmax(evidence)))
        stratum, is_a_rating = traits[used[-1]]
        before = _share_checked(2 * cell + (stratum < 0), count, is_checked)
        cell = distinct(cell * (stratum.max() + 2) + stratum + 1)[1]
        after = _share_checked(cell, count, is_checked)
        weight *= (before / np.where(after > 0, after, np.inf)) ** strength
        if is_a_rating and strength == 1:
            is_passed_over |= (after == 0) & (totals(cell, count * before)[cell] >= _SURELY_AVOIDED)
    return CheckWeights(weight, is_passed_over, used)


def _evidence(cell: Ints, stratum: Ints, count: Floats, is_checked: Flags, n_traits: int) -> float:
    is_known = stratum >= 0
    if not is_known.any():
        return 0
    return evidence_of_selection(cell[is_known], stratum[is_known], count[is_known], ~is_checked[is_known], n_traits)


def _share_checked(cell: Ints, count: Floats, is_checked: Flags) -> Floats:
    return totals(cell, count * is_checked)[cell] / totals(cell, count)[cell]
