"""Whether raters agree with each other more than they agree with the gold standard.

Raters who err independently are nearer to the truth than to each other, since two of them have twice the errors of one.
So a rating that lies further from gold than from its subject's other ratings points to an error that raters share, or
to one in the gold standard. That is asked of all the ratings, of those of each known answer, and of each rater's among
those.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from kappa_service.arrays import Flags, Floats, Ints, distinct, totals
from kappa_service.stats.advice.excess import FALSE_ALARMS, Values, clear_gap
from kappa_service.stats.advice.raters import Work

# Even a lone rater's mistake is matched by others' chance errors, so this share of the others must side with it.
_LEAST_SIDING = 1 / 3


class SharedErrors(NamedTuple):
    """Whether ratings are clearly nearer to each other than to gold: all raters' or only some, and on which answers."""

    by_all: bool
    answers: Ints


def shared_errors(against_gold: Work, to_others: Floats, answer: Ints | None = None) -> SharedErrors | None:
    """Return the errors that raters share, or None if there is no sign of any.

    `to_others` is each entry's mean distance to the other raters of its subject, and `answer` its gold level.
    """
    is_shared, m = against_gold.n_on_subject > 1, against_gold.n_raters
    if not is_shared.any():
        return None
    further = against_gold.values(against_gold.observed - to_others).where(is_shared)
    subject, least = against_gold.subject[is_shared], clear_gap(against_gold.kappa) * against_gold.d_e
    answer = 0 * subject if answer is None else answer[is_shared]

    def answers_of(key: Ints, least: Floats | float) -> Ints:
        """Return the answers of the entries with a `key` whose mean is above 0 beyond chance, and `least` or more."""
        examples, owner = distinct(key, int(key.max()) + 1)
        values = replace(further, owner=owner, n_owners=len(examples))
        return answer[examples[_is_above_0(values, subject) & (values.by_owner(values.value - least) >= 0)]]

    if len(answers := answers_of(answer, least)) or len(answers_of(0 * answer, least)):
        return SharedErrors(True, answers)
    least_of_rater = np.maximum(least, _LEAST_SIDING * against_gold.observed[is_shared])
    answers = np.unique(answers_of(answer * m + further.owner, least_of_rater))
    return SharedErrors(False, answers) if len(answers) else None


def _is_above_0(values: Values, subject: Ints) -> Flags:
    """Test each owner's sum by flipping the sign of each subject's part, or each cluster's."""
    unit, m = subject if values.cluster is None else values.cluster, values.n_owners
    examples, cell = distinct(unit * m + values.owner, (int(unit.max()) + 1) * m)
    copies = values.frequency[examples] if values.cluster is None else 1
    squares = totals(values.owner[examples], totals(cell, values.frequency * values.value) ** 2 / copies, m)
    critical = -ndtri(FALSE_ALARMS / 3 / m)
    return np.asarray(values.by_owner(values.value) > critical * np.sqrt(squares) + 1e-9)
