"""The alternative annotator test (Calderon, Reichart and Dror 2025, arXiv 2501.10970).

Each person is left out in turn. On each of their subjects, they and the candidate compete to be nearer to the other
people's ratings, and a draw is a win for both.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from kappa_service.arrays import Floats, Ints
from kappa_service.stats.distances import Distance
from kappa_service.study.ratings import Ratings

FEWEST_SUBJECTS = 30  # of a person who is tested
_FALSE_DISCOVERY_RATE = 0.05


class Outcome(NamedTuple):
    """The share of the people whom the candidate beats, and its mean share of wins against one of them."""

    winning_rate: float
    advantage: float
    n_people: int


def alt_test(people: Ratings, candidate: Ints, distance: Distance, epsilon: float) -> Outcome | None:
    """Test a `candidate`, given as its rating of each row, who is allowed to fall short of a person by `epsilon`.

    Return None if nobody shares enough rows with another person.
    """
    to_person = distance.between(candidate[people.row], people.level)
    of_candidate, of_person = people.row_sums(to_person)[people.row] - to_person, distance.to_rest(people)
    rounding = 1e-9 * (of_candidate + of_person + to_person)
    candidate_wins, person_wins = of_candidate <= of_person + rounding, of_person <= of_candidate + rounding

    weight = people.weight * (people.sizes >= 2)[people.row]
    n = people.rater_sums(weight)
    is_tested = n >= FEWEST_SUBJECTS
    if not is_tested.any():
        return None
    n, lead = n[is_tested], 1.0 * person_wins - candidate_wins
    advantage, mean, mean_square = (
        people.rater_sums(weight * values)[is_tested] / n for values in (candidate_wins, lead, lead**2)
    )
    # The one-sided t test that the person's mean lead is below epsilon.
    se = np.sqrt(np.maximum(mean_square - mean**2, 0) / (n - 1))
    p_values = np.where(se > 0, stdtr(n - 1, (mean - epsilon) / np.where(se > 0, se, 1)), mean >= epsilon)
    return Outcome(_benjamini_yekutieli(p_values) / len(n), float(advantage.mean()), len(n))


def _benjamini_yekutieli(p_values: Floats) -> int:
    """Count the hypotheses that are rejected at the false discovery rate, whatever the tests' dependence."""
    rank = np.arange(1, len(p_values) + 1)
    bound = _FALSE_DISCOVERY_RATE * rank / (len(rank) * np.sum(1 / rank))
    return int(rank[np.sort(p_values) <= bound].max(initial=0))
