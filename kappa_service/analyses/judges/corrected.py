"""The share of each level, and the mean, that people would have given to all of a candidate's subjects."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from kappa_service.analyses.judges.spot_checks import MOST_PASSED_OVER, BySubject, SpotChecks
from kappa_service.analyses.judges.stand_in import rounded_count
from kappa_service.analyses.judges.wording import about_correction
from kappa_service.analyses.raters.gold import level_members
from kappa_service.arrays import Floats, chunks, distinct, totals
from kappa_service.results.base import figure
from kappa_service.results.judges import Corrected, CorrectedMean, CorrectedShare
from kappa_service.stats.inference.corrected import CheckedSample, Estimates, corrected_means
from kappa_service.stats.matrices import rows_by_levels
from kappa_service.study.ratings import Ratings
from kappa_service.study.study import Study


def corrected(
    everyone: Study, candidate: int, people: BySubject, checks: SpotChecks, is_wanted: bool = False
) -> Corrected | None:
    """Correct a candidate's figures by the people's. Unless `is_wanted`, return None if they rated all that it did."""
    judge = BySubject.of(everyone, candidate)
    place = people.subject.searchsorted(judge.subject).clip(max=len(people.subject) - 1)
    is_checked = people.subject[place] == judge.subject
    if not is_checked.any() or (is_checked.all() and not is_wanted) or not (everyone.levels or everyone.is_ordered):
        return None

    # Unchecked subjects that got the same ratings are interchangeable, so they share a row.
    count, is_passed_over = judge.ratings.frequency, checks.is_passed_over[judge.subject]
    alike = distinct(judge.hashes())[1] + (0 if judge.cluster is None else len(count) * judge.cluster)
    seen = np.flatnonzero(~is_passed_over)
    examples, row = distinct(np.where(is_checked, -1 - np.arange(len(count)), alike)[seen])
    rows = seen[examples]
    sample = CheckedSample(
        count=totals(row, count[seen]),
        weight=(checks.weight[judge.subject] * is_checked)[rows],
        stratum=judge.strata(everyone, is_checked)[rows],
        cluster=None if judge.cluster is None else judge.cluster[rows],
    )
    by_value, unseen = _shares_by_value(judge.ratings), float(count @ is_passed_over / count.sum())
    of_judge, of_people = by_value[rows], _shares_by_value(people.ratings)[place[rows]]

    def estimate(outcomes: csr_array, step: float) -> tuple[Floats, Estimates]:
        """Return the candidate's own mean of each outcome, and the people's. `outcomes` has a row for each value."""
        parts = [
            corrected_means(sample, (of_judge @ part).toarray(), (of_people @ part).toarray(), step, confidence)
            for part in (outcomes[:, columns] for columns in chunks(outcomes.shape[1], len(rows), 1 << 18))  # type: ignore[index]
        ]
        raw, unchecked = ((count * kept) @ by_value @ outcomes / count.sum() for kept in (1, is_passed_over))
        return raw, _with_unseen(Estimates(*np.concatenate(parts, axis=1)), unseen, unchecked)

    confidence = everyone.options.confidence
    answer = Corrected(
        n_subjects=round(count.sum()),
        n_checked=round(count @ is_checked),
        by_level=_by_level(everyone, *estimate(level_members(everyone), 1)) if everyone.levels else [],
        mean=_mean(everyone, estimate) if everyone.is_ordered else None,
        message="",
    )
    return answer.replace(message=about_correction(everyone.raters[candidate], answer))


def _shares_by_value(ratings: Ratings) -> csr_array:
    """Return the share of each subject's ratings (row) that each value has (column)."""
    return rows_by_levels(ratings, ratings.each(1 / ratings.sizes))


def _with_unseen(seen: Estimates, unseen: float, raw_part: Floats) -> Estimates:
    """Add the share of subjects that no check stands for. The limits allow that people would give them anything."""
    value = (1 - unseen) * seen.value + (raw_part if unseen <= MOST_PASSED_OVER else np.nan)
    more_checks = np.where(4 * unseen < seen.upper - seen.lower, seen.more_checks, np.nan)
    return Estimates(value, (1 - unseen) * seen.lower, (1 - unseen) * seen.upper + unseen, more_checks)


def _by_level(study: Study, raw: Floats, shares: Estimates) -> list[CorrectedShare]:
    # Each level has a slope of its own, so where strata were joined the shares can miss a sum of 1 by a little.
    share = shares.value / shares.value.sum() if study.is_categorical else shares.value
    lower, upper = (
        np.where(share < shares.lower, share, shares.lower),
        np.where(share > shares.upper, share, shares.upper),
    )
    return [
        CorrectedShare(level=level, share=figure(own), **_fields(study, *others))
        for level, own, *others in zip(study.levels, share, raw, lower, upper, shares.more_checks, strict=True)
    ]


def _mean(study: Study, estimate: Callable[[csr_array, float], tuple[Floats, Estimates]]) -> CorrectedMean:
    """Estimate the mean in the levels' own numbers, or where they are words in their places from 1."""
    is_numbered = study.levels and all(type(level) in (int, float) for level in study.levels)
    scores = np.array(study.levels, float) if is_numbered else study.positions
    low, span = scores.min(), np.ptp(scores) or 1
    raw, mean = estimate(csr_array((scores[:, None] - low) / span), 1 / max(len(scores) - 1, 1))
    raw, value, lower, upper = (low + span * part[0] for part in (raw, mean.value, mean.lower, mean.upper))
    return CorrectedMean(value=figure(value), **_fields(study, raw, lower, upper, mean.more_checks[0]))


def _fields(study: Study, raw: Any, lower: float, upper: float, more_checks: float) -> dict[str, Any]:
    return {
        "raw": float(raw),
        "lower": figure(lower),
        "upper": figure(upper),
        "confidence": study.options.confidence,
        "more_labels": rounded_count(more_checks) if np.isfinite(more_checks) else None,
    }
