"""Compare a candidate with the panel's majority or mean.

Each function takes the people's study, and the candidate's rating of each of its rows.
"""

import numpy as np
from scipy.sparse import csr_array

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.shares import share_intervals
from kappa_service.analyses.estimate.diagnostics import MOST_LEVELS_IN_TABLE
from kappa_service.analyses.raters.gold import errors_of_one_rater, level_members
from kappa_service.arrays import Ints
from kappa_service.results.base import Label, figure
from kappa_service.results.judges import AgainstPanel, LevelsConfused
from kappa_service.stats.consensus import ranks, votes
from kappa_service.study.study import Study

_OF_LEVELS = ("n_tied", "accuracy", "accuracy_ci", "by_level", "table", "confusions")
_MOST_CONFUSIONS = 10


def against_panel(people: Study, candidate: Ints) -> AgainstPanel | None:
    """Return None for ratings such as free text, which have neither levels to vote on nor a mean."""
    if not people.is_ordered:
        return _against_majority(people, candidate) if people.levels else None
    by_mean = _against_mean(people, candidate)
    if not people.levels:
        return by_mean
    by_majority = _against_majority(people, candidate)
    return by_mean.replace(**{name: getattr(by_majority, name) for name in _OF_LEVELS})


def without_selected_figures(figures: AgainstPanel, keeps_precision: bool) -> AgainstPanel:
    """Keep what holds where some kinds of subject were never checked.

    That is the counts, and the precision of a candidate whose own ratings decided on the checks.
    """
    unknown = dict.fromkeys(("sensitivity", "sensitivity_ci", "specificity", "specificity_ci"))
    return AgainstPanel(
        reference=figures.reference,
        n_subjects=figures.n_subjects,
        by_level=[level.replace(**unknown) for level in figures.by_level or ()] if keeps_precision else None,
        table=figures.table,
        confusions=figures.confusions,
    )


def _against_majority(people: Study, candidate: Ints) -> AgainstPanel:
    """A tied vote is shared among its sides. To leave it out would spare the candidate the hardest subjects."""
    ratings, members = people.ratings, level_members(people)
    count, weight, given = people.n_in_rows, ratings.frequency, members[candidate]
    if people.is_categorical:
        majority = votes.shared_plurality(ratings)
        matches = (majority * given).sum(axis=1)
    else:
        majority = votes.shared_majority_by_level(ratings, members)
        matches = votes.chance_of_equal_sets(ratings, members, majority, given)
    context, hits = Context(people), majority * given
    n_hits, n_either = weight @ hits, weight @ (majority + given)
    f1 = 2 * n_hits[n_either > 0] / n_either[n_either > 0]
    accuracy, by_level = errors_of_one_rater(context, majority, given, matches)
    # The counts are of real subjects, whatever they weigh.
    errors = zip(by_level, count @ (given - hits), count @ (majority - hits), strict=True)
    answer = AgainstPanel(
        reference="majority",
        n_subjects=round(count.sum()),
        n_tied=round(count @ ((majority - majority * majority).sum(axis=1) > 0)),
        accuracy=figure(accuracy.share.item()),
        accuracy_ci=share_intervals(context, accuracy)[0],
        macro_f1=figure(f1.mean()) if len(f1) else None,
        by_level=[row.replace(false_positives=round(fp), false_negatives=round(fn)) for row, fp, fn in errors],
    )
    if people.is_categorical:
        answer.table, answer.confusions = _confusions(people.levels, majority.T @ (given * count[:, None]))
    return answer


def _confusions(levels: list[Label], table: csr_array) -> tuple[list[list[int]] | None, list[LevelsConfused]]:
    cells = table.tocoo()
    row, column, count = cells.row, cells.col, cells.data.round()
    order = np.lexsort((column, row, -count))
    commonest = order[((row != column) & (count > 0))[order]][:_MOST_CONFUSIONS]
    return (
        table.toarray().round().astype(int).tolist() if len(levels) <= MOST_LEVELS_IN_TABLE else None,
        [LevelsConfused(people=levels[row[i]], candidate=levels[column[i]], count=int(count[i])) for i in commonest],
    )


def _against_mean(people: Study, candidate: Ints) -> AgainstPanel:
    given, frequency = people.positions[candidate], people.ratings.frequency
    mean = people.ratings.row_means(people.positions)
    # Equal means must tie, though 0.1 + 0.2 + 0.3 is not 0.3 + 0.2 + 0.1 in floating point.
    to_rank = (mean / (abs(mean).max() or 1)).round(12)
    return AgainstPanel(
        reference="mean",
        n_subjects=round(people.n_in_rows.sum()),
        spearman=figure(ranks.spearman(given, to_rank, frequency)),
        kendall=figure(ranks.kendall(given, to_rank, frequency)),
        mae=figure(np.average(abs(given - mean), weights=frequency)),
        offset=figure(np.average(given - mean, weights=frequency)),
    )
