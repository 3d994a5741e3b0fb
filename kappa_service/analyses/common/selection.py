"""Studies in which a subject's first ratings decided whether it got more, restated as if they had not."""

from dataclasses import replace

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.arrays import Floats
from kappa_service.lazy import once
from kappa_service.stats.design.second_reads import is_never_confirmed, second_read_weights
from kappa_service.stats.design.tie_breaks import without_tie_breaks
from kappa_service.stats.patterns import entry_hashes
from kappa_service.study.study import Study

_MOST_WEIGHTED_ROWS = 1_000_000


@once
def first_ratings(context: Context) -> Study | None:
    """Return the study without the ratings that were added to break ties, or None if it has no such ratings."""
    study = context.study
    cut = without_tie_breaks(study.ratings, context.distance)
    return cut and study.on_rows(*cut)


def first_ratings_within(everyone: Study, context: Context) -> Study | None:
    """Return `first_ratings`, for a study whose subjects also have groups or the ratings of others.

    Subjects with the same votes are cut in turn. Their turns follow those other facts, and not the order sent.
    """
    study, first = context.study, first_ratings(context)
    if first is None or (study is everyone and study.groups is None):
        return first
    content = np.zeros(everyone.n_rows_sent, np.uint64)
    np.add.at(content, everyone.rows, everyone.ratings.row_sums(entry_hashes(everyone.ratings)))
    names = [np.array(list(map(str, by.names)))[by.codes] for by in (study.rounds, study.groups) if by]
    order = np.lexsort([content[study.rows], *names])
    cut = without_tie_breaks(study.ratings.take(order), context.distance)
    if cut is None:
        return first
    as_sent = order[cut[1]].argsort(kind="stable")
    return study.on_rows(cut[0].take(as_sent), order[cut[1]][as_sent])


def n_tie_breaks(everything: Study, first: Study) -> int:
    return round(float(everything.ratings.weight.sum() - first.ratings.weight.sum()))


def _can_show_selection(study: Study) -> bool:
    return bool(study.is_categorical and study.raters and not study.ratings.is_complete and study.n_sampled is None)


@once
def hides_missed_cases(context: Context) -> bool:
    """Say whether second readings were so selective that no weights can make them stand for the whole set."""
    return _can_show_selection(context.study) and is_never_confirmed(context.patterns(singles=True).ratings)


@once
def whole_set_weights(context: Context) -> Floats | None:
    """Return how many subjects each row's subject stands for, or None unless a first rating decided on a second."""
    if not _can_show_selection(context.study):
        return None
    patterns = context.patterns(singles=True)
    weights = second_read_weights(patterns.ratings)
    return None if weights is None else weights[patterns.index]


def is_selected(context: Context) -> bool:
    """Say whether first ratings decided which subjects got a second, and the study has not been weighted for it."""
    return whole_set_weights(context) is not None or hides_missed_cases(context)


def as_whole_set(study: Study, weights: Floats) -> Study:
    """Weight the subjects with two ratings so that they have the margins of the whole set, but keep their number.

    A weighted subject is still one draw, so each gets a row and, unless it has one, a cluster of its own. What
    the study may have missed is most likely among the heavy subjects, so a pseudo-subject weighs as they do.
    """
    frequency, is_paired = study.ratings.frequency, weights > 0
    n_paired = float(frequency @ is_paired)
    weights = np.where(is_paired, weights * n_paired / (frequency @ weights), 1)
    n_parts = np.where(is_paired, np.ceil(frequency / max(n_paired / _MOST_WEIGHTED_ROWS, 1)), 1).astype(np.intp)
    rows = np.arange(len(frequency)).repeat(n_parts)
    n_sampled = (frequency / n_parts)[rows]
    split = study.on_rows(replace(study.ratings.take(rows), frequency=n_sampled * weights[rows]), rows)
    own_clusters = split.rows if n_parts.max() == 1 else np.arange(len(rows))
    if split.clusters is not None:
        return replace(split, n_sampled=n_sampled)
    heavy = float((frequency * is_paired) @ weights**2 / n_paired)
    return replace(split, n_sampled=n_sampled, clusters=own_clusters, pseudo_weight=heavy)
