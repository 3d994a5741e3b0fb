"""The alternative annotator test (Calderon, Reichart and Dror 2025, arXiv 2501.10970).

Each person is left out in turn. On each of their subjects, they and the candidate compete to be nearer to the other
people's ratings, and a draw is a win for both. The authors take the subjects for independent. With clusters, the t test
here has the cluster-robust variance if that is larger, and Kish's effective number of clusters for its size.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from kappa_service.arrays import Floats, Ints, distinct, totals
from kappa_service.stats.distances import Distance
from kappa_service.study.ratings import Ratings

FEWEST_SUBJECTS = 30  # of a person who is tested
_FALSE_DISCOVERY_RATE = 0.05


class Outcome(NamedTuple):
    """The share of the people whom the candidate beats, and its mean share of wins against one of them."""

    winning_rate: float
    advantage: float
    n_people: int


def alt_test(
    people: Ratings, candidate: Ints, distance: Distance, epsilon: float, n_in_rows: Floats, cluster: Ints | None
) -> Outcome | None:
    """Test a `candidate`, given as its rating of each row, who is allowed to fall short of a person by `epsilon`.

    `n_in_rows` are the real subjects in each row, whatever they weigh. Return None if nobody can be tested.
    """
    to_person = distance.between(candidate[people.row], people.level)
    of_candidate, of_person = people.row_sums(to_person)[people.row] - to_person, distance.to_rest(people)
    rounding = 1e-9 * (of_candidate + of_person + to_person)
    candidate_wins, person_wins = of_candidate <= of_person + rounding, of_person <= of_candidate + rounding

    is_shared = people.each(people.sizes >= 2)
    weight, n = people.weight * is_shared, people.rater_sums(people.each(n_in_rows) * is_shared)
    share = weight / np.maximum(people.rater_sums(weight), 1e-300)[people.who]  # of its person's subjects
    lead = 1.0 * person_wins - candidate_wins
    mean = people.rater_sums(share * lead)
    residual = lead - mean[people.who]
    variance, df = people.rater_sums(share * residual**2) / np.maximum(n - 1, 1), n - 1
    if cluster is not None:
        examples, unit = distinct(people.each(cluster) * people.n_raters + people.who)
        concentration, squares = (
            totals(people.who[examples], totals(unit, x) ** 2, people.n_raters) for x in (share, share * residual)
        )
        df = np.minimum(df, 1 / np.maximum(concentration, 1e-300) - 1)
        variance = np.maximum(variance, squares * (df + 1) / np.maximum(df, 1e-9))
    tested = np.flatnonzero((n.round(6) >= FEWEST_SUBJECTS) & (df > 1e-9))
    if not len(tested):
        return None
    # The one-sided t test that the person's mean lead is below epsilon.
    p_values = stdtr(df[tested], (mean[tested] - epsilon) / np.maximum(np.sqrt(variance[tested]), 1e-12))
    advantage = people.rater_sums(share * candidate_wins)[tested].mean()
    return Outcome(_benjamini_yekutieli(p_values) / len(tested), float(advantage), len(tested))


def _benjamini_yekutieli(p_values: Floats) -> int:
    """Count the hypotheses that are rejected at the false discovery rate, whatever the tests' dependence."""
    rank = np.arange(1, len(p_values) + 1)
    bound = _FALSE_DISCOVERY_RATE * rank / (len(rank) * np.sum(1 / rank))
    return int(rank[np.sort(p_values) <= bound].max(initial=0))
