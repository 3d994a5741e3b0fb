"""What the known answers show: errors that raters share, and raters who miss more of them than others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kappa_service.analyses.advice.raters import talk_to
from kappa_service.analyses.advice.rows import paired_rows
from kappa_service.analyses.method import Method
from kappa_service.arrays import Floats, Ints
from kappa_service.results.advice import Advice
from kappa_service.results.base import Label, Name
from kappa_service.stats.advice.gold import shared_errors
from kappa_service.stats.advice.raters import OwnErrors
from kappa_service.study.ratings import paired_ratings
from kappa_service.words import listed, quoted


class GoldAdvice(NamedTuple):
    """The advice, and the raters whom no further advice should name for differing from their colleagues."""

    advice: list[Advice]
    spared: set[Name]


def about_gold(method: Method) -> GoldAdvice:
    """Hold the panel's ratings against the gold standard, if the study has one."""
    is_gold, study = method.has_role("gold"), method.everyone.study
    if not is_gold.any():
        return GoldAdvice([], set())
    everyone, cluster, _ = paired_rows(method.everyone)
    answer_of_row = everyone.row_sums((everyone.level + 1) * is_gold[everyone.who]) - 1
    people, rows = everyone.where(method.is_on_panel[everyone.who] & everyone.each(answer_of_row >= 0))
    if not len(rows):
        return GoldAdvice([], set())
    distance, answer = method.everyone.distance_for(method.estimator), people.each(answer_of_row[rows])
    errors = OwnErrors.of(
        paired_ratings(answer, people.level, people.weight, people.n_levels),
        distance,
        people.row,
        people.who,
        people.n_raters,
        None if cluster is None else people.each(cluster[rows]),
    )
    to_others = distance.to_rest(people) / people.each(np.maximum(people.sizes - 1, 1))
    by_level = (answer, study.levels) if study.is_categorical else None
    return gold_advice(errors, to_others, study.raters, study.raters[int(is_gold.argmax())], by_level)


def gold_advice(
    errors: OwnErrors,
    to_others: Floats,
    raters: Sequence[Name],
    gold: Name,
    by_level: tuple[Ints, Sequence[Label]] | None = None,
) -> GoldAdvice:
    """Write the advice from each entry's distance to gold, and its mean distance `to_others` on the subject.

    `by_level` holds each entry's known answer, and the levels that those index.
    """
    advice, shared = [], shared_errors(errors.work, to_others, by_level[0] if by_level else None)
    if shared:
        who = "the raters" if shared.by_all else "some raters"
        where = ""
        if by_level and 0 < len(shared.answers) < len(np.unique(by_level[0])):
            where = f" where the answer is {listed(quoted(by_level[1][i] for i in shared.answers), 4, 'or')}"
        message = (
            f"Check the guidelines against the known answers: {who} agree with each other more than with "
            f"{quoted([gold])[0]}{where}. They share a mistake, or those answers are wrong."
        )
        advice.append(Advice("gold", [gold], message))
    # Where raters share a mistake, the typical rater is no standard.
    low = errors.low_raters(over_typical=not shared)
    advice += talk_to(low, raters, "with the known answers is clearly lower than the others'")
    # A rater who is nearer to gold than the others may differ from them by being right.
    is_nearer = errors.on_same_subjects.mean < -errors.on_same_subjects.se
    return GoldAdvice(advice, {raters[rater] for rater in np.flatnonzero(is_nearer | (low.gap > 0)).tolist()})
