"""Which reading of a subject each record is."""

from dataclasses import replace

import numpy as np

from kappa_service.arrays import Ints, distinct
from kappa_service.problems import show_some
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded
from kappa_service.study.natural_order import natural_order
from kappa_service.study.study import Factor
from kappa_service.study.values import is_name


def with_blanks_as_first(rounds: Coded, rater: Coded) -> Coded:
    """Put a rater who has no round on any record in the first, as a person is beside a model's numbered runs."""
    names = [name for name in rounds.values if is_name(name)]
    if None not in rounds.values or not names:
        return rounds
    is_blank = np.array([name is None for name in rounds.values])[rounds.codes]
    has_rounds = np.isin(rater.codes, rater.codes[~is_blank])
    first = rounds.values.index(names[natural_order(names)[0]])
    return replace(rounds, codes=np.where(has_rounds, rounds.codes, first)).trimmed()


def read_rounds(given: Coded | None, source: Ints, subject_and_rater: Ints) -> tuple[Factor | None, list[Notice]]:
    """Return the round of each of the `source` records, or None unless some rater read a subject in two rounds.

    Rounds such as dates differ between subjects or raters. Taken as given, they would leave nothing to compare within
    a round, so they are numbered in their order.
    """
    if given is None or not len(source):
        return None, []
    given = given.take(source)
    order = natural_order(given.values)
    names, codes, pair = (
        [given.values[i] for i in order],
        np.argsort(order)[given.codes],
        distinct(subject_and_rater)[1],
    )
    examples, reading = distinct(pair * len(names) + codes)
    nth = reading - pair[examples].searchsorted(pair)
    most = int(nth.max()) + 1
    if most == 1:
        return None, []
    if most == len(names):
        return Factor(codes, names), []
    message = (
        f"There are {len(names):,} rounds ({show_some(names)}), but nobody read a subject more than {most} times. "
        "Each rater's earliest reading of a subject was taken as round 1, the next as round 2, and so on."
    )
    return Factor(nth, list(range(1, most + 1))), [Notice("rounds_numbered", message)]
