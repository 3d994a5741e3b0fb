"""A candidate against a panel of people, on the footing of the people's own Conger's kappa.

In each row the last rating is the candidate's. Both coefficients set a rating against what the subject's people gave
to their other subjects (partners.py): for the people that rating is each other's, and for the candidate its own. So a
candidate who rates just as the people do differs from them by 0, in a thin crowd and across sites too. With one person,
the candidate's coefficient is Cohen's kappa.
"""

from dataclasses import replace
from functools import cache

import numpy as np

from kappa_service.arrays import Ints
from kappa_service.stats.estimators import conger
from kappa_service.stats.fit import Disagreement, Estimator, Studies
from kappa_service.stats.partners import PartnerChance


def _people_and_candidate(studies: Studies) -> tuple[Studies, Ints]:
    ratings = studies.ratings
    is_person = np.ones(len(ratings.level), bool)
    is_person[ratings.starts[1:] - 1] = False
    return replace(studies, ratings=ratings.where(is_person)[0]), ratings.level[~is_person]


def _against_people(studies: Studies) -> Disagreement:
    chance = PartnerChance(*_people_and_candidate(studies))
    o, (d_e, e) = chance.observed(), chance.expected()
    return Disagreement(studies.mean(o), d_e, o, e)


def _among_people(studies: Studies) -> Disagreement:
    return conger.disagreement(_people_and_candidate(studies)[0])


AGAINST_PEOPLE = replace(conger.CONGER, disagreement=_against_people, one_against_rest=True)
AMONG_PEOPLE = replace(conger.CONGER, disagreement=_among_people)


@cache
def beside_people(estimator: Estimator) -> tuple[Estimator, Estimator]:
    """Return the candidate's estimator and the people's, for a study whose own figure is this estimator's."""
    if estimator.last_against_rest is None:
        return AGAINST_PEOPLE, AMONG_PEOPLE
    own = replace(estimator, by_rater=True, for_anonymous=estimator.disagreement)
    return (
        replace(own, disagreement=estimator.last_against_rest, one_against_rest=True),
        replace(own, disagreement=lambda studies: estimator.disagreement(_people_and_candidate(studies)[0])),
    )
