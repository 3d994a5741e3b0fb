"""Compare a candidate with the panel's majority or mean, and find the ways in which its ratings lean.

Each function takes the people's study, and the candidate's rating of each of its rows.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.shares import share_intervals
from kappa_service.analyses.estimate.diagnostics import MOST_LEVELS_IN_TABLE
from kappa_service.analyses.raters.gold import errors_of_one_rater, level_members
from kappa_service.arrays import Flags, Floats, Ints
from kappa_service.problems import show
from kappa_service.results.base import Label, Name, figure
from kappa_service.results.judges import AgainstPanel, Lean, LevelsConfused
from kappa_service.stats.consensus import ranks, votes
from kappa_service.study.study import Study

_OF_LEVELS = ("n_tied", "accuracy", "accuracy_ci", "by_level", "table", "confusions")
_MOST_CONFUSIONS = 10
_FALSE_ALARMS = 0.01  # for an offset, and for all of a candidate's levels together
_LEAST_OFFSET = 0.1  # in SDs of the people's ratings
_LEAST_GAP, _LEAST_RATIO = 0.05, 1.5  # between two shares of a level; either is enough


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
    ratings, members = people.ratings, level_members(people)
    if people.is_categorical:
        decision = votes.plurality(ratings)
        majority, is_tied = members[decision.level], decision.is_tied
    else:
        majority, _, is_tied = votes.majority_by_level(ratings, members)
    rows = np.flatnonzero(~is_tied)
    count, weight = people.n_in_rows[rows], ratings.frequency[rows]
    answer = AgainstPanel(
        reference="majority", n_subjects=round(count.sum()), n_tied=round(people.n_in_rows[is_tied].sum())
    )
    if not len(rows):
        return answer
    context, majority, given = Context(people), majority[rows], members[candidate[rows]]
    hits = majority * given
    n_hits, n_either = weight @ hits, weight @ (majority + given)
    f1 = 2 * n_hits[n_either > 0] / n_either[n_either > 0]
    answer.macro_f1 = figure(f1.mean()) if len(f1) else None
    accuracy, by_level = errors_of_one_rater(context, rows, majority, given)
    answer.accuracy, answer.accuracy_ci = figure(accuracy.share.item()), share_intervals(context, accuracy)[0]
    # The counts are of real subjects, whatever they weigh.
    errors = zip(by_level, count @ (given - hits), count @ (majority - hits), strict=True)
    answer.by_level = [row.replace(false_positives=round(fp), false_negatives=round(fn)) for row, fp, fn in errors]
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
    given, mean, frequency = people.positions[candidate], _mean_ratings(people), people.ratings.frequency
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


def _mean_ratings(people: Study) -> Floats:
    return np.asarray(people.ratings.row_sums(people.positions[people.ratings.level]) / people.ratings.sizes)


def leans(people: Study, candidate: Ints, name: Name) -> list[Lean]:
    """List the ways in which the candidate rates higher or lower, or uses a level more or less, than the people.

    A lean must pass a paired test within subjects, and be large enough to matter as well.
    """
    offset = _offset_leans(people, candidate, name) if people.is_ordered else ()
    return [*offset, *(_level_leans(people, candidate, name) if people.levels else ())]


def _offset_leans(people: Study, candidate: Ints, name: Name) -> Iterator[Lean]:
    ratings, given, mean = people.ratings, people.positions[candidate], _mean_ratings(people)
    own, panel = (float(np.average(values, weights=ratings.frequency)) for values in (given, mean))
    spread = np.sqrt(np.average((people.positions[ratings.level] - panel) ** 2, weights=ratings.weight))
    if abs(own - panel) > _LEAST_OFFSET * spread and _differs_from_zero(people, csr_array((given - mean)[:, None]))[0]:
        kind, unit = "higher" if own > panel else "lower", " steps" if people.scale == "ordinal" else ""
        message = f"{show(name)} rates {abs(own - panel):.3g}{unit} {kind} than the people, on average."
        yield Lean(kind=kind, level=None, candidate=own, panel=panel, message=message)


def _level_leans(people: Study, candidate: Ints, name: Name) -> Iterator[Lean]:
    ratings, members = people.ratings, level_members(people)
    entries = 1 / ratings.sizes[ratings.row], ratings.level, ratings.starts
    given, shares = members[candidate], csr_array(entries, shape=(len(ratings), ratings.n_levels)) @ members
    own, panel = (ratings.frequency @ values / ratings.frequency.sum() for values in (given, shares))
    gap = abs(own - panel)
    matters = (gap >= _LEAST_GAP) | (np.maximum(own, panel) >= _LEAST_RATIO * np.minimum(own, panel))
    leaning = np.flatnonzero(matters & _differs_from_zero(people, given - shares))
    if people.is_categorical and len(people.levels) == 2 and len(leaning):
        leaning = np.array([(own - panel).argmax()])  # the other level only mirrors it
    for level in leaning[np.argsort(-gap[leaning].round(12), kind="stable")].tolist():
        yield Lean(
            kind="overuses" if own[level] > panel[level] else "underuses",
            level=people.levels[level],
            candidate=float(own[level]),
            panel=float(panel[level]),
            message=(
                f"{show(name)} gives the level {show(people.levels[level])} in {own[level]:.1%} of its ratings, "
                f"where the people give it in {panel[level]:.1%}."
            ),
        )


def _differs_from_zero(people: Study, gaps: csr_array) -> Flags:
    """Flag the columns of `gaps` whose mean differs from 0, by a score test over subjects or clusters."""
    count = people.ratings.frequency
    if people.clusters is not None:
        cluster = np.unique(people.clusters, return_inverse=True)[1]
        gaps = csr_array((count, (cluster, np.arange(len(count))))) @ gaps
        count = np.ones(cluster.max() + 1)
    return np.asarray(abs(count @ gaps) > -ndtri(_FALSE_ALARMS / 2 / gaps.shape[1]) * np.sqrt(count @ (gaps * gaps)))
