"""What decided which subjects a second person read, where a candidate had rated them too.

Teams often send a second person a judge's fails, or the subjects on which it differs from the first person. The people
and the judge then meet only where they are least alike, and the judge's kappa there can be below 0 however good it is.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.selection import hides_missed_cases, whole_set_weights
from kappa_service.analyses.judges.spot_checks import BySubject
from kappa_service.arrays import Floats, Ints, distinct
from kappa_service.problems import show
from kappa_service.stats.design import second_reads
from kappa_service.stats.design.spot_checks import strata

_FIRST_RATING = "its first"


class SecondReads(NamedTuple):
    cause: str  # These words go on from "Whether a subject got a second rating depended on".
    weights: Floats | None  # by row; None if the usual subject never got one, so that no weights can stand for it


def selected_second_reads(everyone: Context, people: Context, candidates: list[int]) -> SecondReads | None:
    """Return the cause of the second readings with their weights, or None if they look like a random sample."""
    cause, trait = _likeliest_cause(everyone, people, candidates) if candidates else (_FIRST_RATING, None)
    if trait is None:
        is_unconfirmed, weights = hides_missed_cases(people), whole_set_weights(people)
    else:
        by_trait = replace(people.study.ratings, level=trait, n_levels=int(trait.max()) + 1)
        is_unconfirmed, weights = second_reads.is_never_confirmed(by_trait), second_reads.second_read_weights(by_trait)
    if is_unconfirmed:
        return SecondReads(cause, None)
    return None if weights is None else SecondReads(cause, weights)


def _likeliest_cause(everyone: Context, people: Context, candidates: list[int]) -> tuple[str, Ints | None]:
    """Pick the cause with the most evidence. It has no trait if the people's own levels, or nothing, decided."""
    ratings = people.study.ratings
    is_alone, most_evidence = ratings.each(ratings.sizes == 1), second_reads.EVIDENCE[0]
    likeliest: tuple[str, Ints | None] = _FIRST_RATING, None
    for cause, trait in _traits(everyone, people, candidates) if is_alone.any() else ():
        n_tests = 1 if cause == _FIRST_RATING else 2 * len(candidates)
        evidence = second_reads.evidence_of_selection(ratings.who, trait, ratings.weight, is_alone, n_tests)
        if evidence > most_evidence:
            most_evidence, likeliest = evidence, (cause, None if trait is ratings.level else trait)
    return likeliest


def _traits(everyone: Context, people: Context, candidates: list[int]) -> Iterator[tuple[str, Ints]]:
    """Yield each possible cause, with the stratum in which each of the people's ratings would have put its subject."""
    study, ratings = people.study, people.study.ratings
    subject, is_read_twice = ratings.each(study.rows), ratings.each(ratings.sizes >= 2)

    def in_strata(values: Floats | Ints, is_ordered: bool) -> Ints:
        return strata(distinct(values)[1], ratings.weight, is_read_twice, is_ordered)

    def of_ratings(level: Ints) -> Ints:
        if study.is_categorical:
            return level
        return in_strata(study.positions[level] if study.is_ordered else level, study.is_ordered)

    yield _FIRST_RATING, of_ratings(ratings.level)
    for candidate in candidates:
        own, name = BySubject.of(everyone.study, candidate), show(everyone.study.raters[candidate])
        by_subject = np.full(study.n_rows_sent, -1)
        by_subject[own.subject] = np.minimum.reduceat(own.ratings.level, own.ratings.starts[:-1])
        given, is_rated = by_subject[subject].clip(0), by_subject[subject] >= 0
        apart = everyone.distance.between(given, ratings.level)
        yield f"how {name} rated it", is_rated * (1 + of_ratings(given))
        yield f"how far its first lay from that of {name}", is_rated * (1 + in_strata(apart, is_ordered=True))
