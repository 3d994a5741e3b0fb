"""Agreement with oneself is agreement between rounds, so these turn a study to make its rounds the raters."""

from dataclasses import replace

import numpy as np

from kappa_service.arrays import Ints, distinct, starts_of
from kappa_service.study.ratings import Ratings
from kappa_service.study.study import Factor, Study


def rounds_as_raters(study: Study) -> tuple[Study, Ints]:
    """Return a row for each rater and subject with two or more readings, in the raters' order; and each row's rater."""
    ratings, rounds = study.ratings, study.rounds
    assert rounds is not None
    key, round_of = ratings.who * study.n_rows_sent + study.rows[ratings.row], rounds.codes[ratings.row]
    order = np.lexsort((round_of, key))
    sizes = np.unique(key, return_counts=True)[1]
    order, sizes = order[(sizes > 1).repeat(sizes)], sizes[sizes > 1]
    starts = starts_of(sizes)
    first = order[starts[:-1]]
    readings = Ratings(
        starts, ratings.level[order], np.ones(len(sizes)), ratings.n_levels, round_of[order], len(rounds.names)
    )
    turned = replace(
        study.on_rows(readings, ratings.row[first]),
        options=replace(study.options.without_roles(), raters_are="fixed", missing_rule="paired"),
        raters=rounds.names,
        raters_are_rounds=True,
        rounds=None,
        notices=[],
    )
    return turned, ratings.who[first]


def with_readers_apart(turned: Study, reader: Factor) -> Study:
    """Make each reader's round a rater of its own, so that chance is taken within each reader.

    Otherwise readers who differ from each other would pass for consistent ones.
    """
    ratings = turned.ratings
    who = reader.codes[ratings.row]
    examples, column = distinct(who * ratings.n_raters + ratings.who)
    names = [f"{reader.names[who[entry]]}, round {turned.raters[ratings.who[entry]]}" for entry in examples.tolist()]
    return replace(turned, ratings=replace(ratings, rater=column, n_raters=len(names)), raters=names)


def without_lone_clusters(study: Study) -> Study:
    """Drop the study's clusters if each holds a single row, since its rows are then independent."""
    is_plain = study.clusters is not None and len(np.unique(study.clusters)) == len(study.clusters)
    return replace(study, clusters=None) if is_plain else study
