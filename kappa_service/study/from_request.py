"""A request's data as a `Study`, checked against its levels, scale and weights."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kappa_service.arrays import Ints, used_keys
from kappa_service.problems import Problem, counted, pointer_to, refusal, refuse_any, show
from kappa_service.study.data import LARGEST_COUNT, Data
from kappa_service.study.kinds import kind_asked_for
from kappa_service.study.kinds.base import NUMERIC_SCALES, scale_of
from kappa_service.study.kinds.off_scale import are_off_scale, off_scale_question
from kappa_service.study.kinds.scores import ContinuousScores
from kappa_service.study.labels import NOT_RATED, LabelReader, as_number
from kappa_service.study.options import Options, Weights
from kappa_service.study.ratings import Ratings
from kappa_service.study.shapes import Shaped, shaped
from kappa_service.study.study import Factor, Study
from kappa_service.study.values import is_number


def read_study(data: Data, options: Options, takes_scores: bool = True, needs_overlap: bool = True) -> Study:
    """Check the data against the options, and return them as arrays.

    `takes_scores` says whether ratings may come without `levels`, and `needs_overlap` whether two raters must meet.
    """
    sent, shape = read_as_sent(data, options, takes_scores), data.shapes[0]
    ratings, kept = _rated(sent, f"/{shape}", needs_overlap)
    sent.kind.check_size(ratings)
    rows = sent.rows[kept]
    clusters = None if sent.clusters is None else sent.clusters.codes[rows]
    study = Study(
        options=options,
        shape=shape,
        kind=sent.kind,
        ratings=ratings,
        scale=scale_of(options),
        weights=sent.kind.default_weights if options.weights is None else options.weights,
        raters=sent.raters or [],
        rows=rows,
        n_rows_sent=len(sent.frequency),
        why_anonymous=sent.why_anonymous,
        subjects=sent.subjects,
        cluster_ids=sent.clusters,
        clusters=rows if sent.rounds and clusters is None else clusters,
        groups=None if sent.groups is None else Factor(sent.groups.codes[rows], sent.groups.values),
        rounds=sent.rounds and sent.rounds.take(kept),
        n_unrated=float(sent.frequency.sum() - sent.frequency[used_keys(rows, len(sent.frequency))].sum()),
        notices=sent.notices,
    )
    if clusters is not None and study.has_overlap and not np.ptp(clusters[ratings.n_ratings >= 2]):
        pointer = study.pointer if study.shape == "records" else "/clusters"
        raise refusal(pointer, "invalid", "Every rated subject is in one cluster; standard errors need two or more.")
    return study.without_idle_raters()


def read_as_sent(data: Data, options: Options, takes_scores: bool = True) -> Shaped:
    """Check the data against the options, and return every subject, rated or not."""
    scale = scale_of(options)
    refuse_any(_missing_parts(options, data.shapes, scale, takes_scores))
    reader = LabelReader(options.levels, options.missing, options.merge)
    refuse_any(kind_asked_for(options).option_problems(options))
    refuse_any(off_scale_question(options))
    refuse_any(_scale_problems(options, reader, scale))
    sent = shaped(data, options, reader)
    return replace(sent, notices=reader.notices() + sent.notices)


def _missing_parts(options: Options, shapes: list[str], scale: str, takes_scores: bool) -> Iterator[Problem]:
    is_continuous = takes_scores and scale in NUMERIC_SCALES and kind_asked_for(options) is ContinuousScores
    if options.unit is not None and scale != "text":
        yield Problem("/unit", "invalid", '`unit` is for free text. Send `scale: "text"` with it.')
    elif options.levels is None and not (is_continuous or scale == "text"):
        message = "List the levels in the scale's order, including any that nobody used; they are never inferred. " + (
            "For continuous scores, send an interval or ratio `scale` instead; for free text, the scale `text`."
            if takes_scores
            else "Continuous scores go to icc, or to krippendorff with an interval or ratio `scale`."
        )
        yield Problem("/levels", "required", message)
    if not shapes:
        yield Problem("", "required", "Send the data as one of `ratings`, `records`, `table` or `counts`.")
    for shape in shapes[1:]:
        yield Problem(f"/{shape}", "invalid", f"Send either `{shapes[0]}` or `{shape}`, not both.")


def _scale_problems(options: Options, reader: LabelReader, scale: str) -> Iterator[Problem]:
    if options.merge and len(reader.levels) == 1:
        yield Problem("/merge", "invalid", "This joins every level into one; two or more must remain.")
    is_off = are_off_scale(options)
    on_scale = [index for index, off in zip(reader.merged_index, is_off, strict=True) if not off]
    yield from weight_size_problems(options.weights, len(set(on_scale)))
    if scale in NUMERIC_SCALES:
        for i, level in enumerate(options.levels or []):
            if not (is_number(level) or is_off[i]):
                message = f"The {scale} scale needs numeric levels, not {show(level)}. For ordered words, use ordinal."
                yield Problem(f"/levels/{i}", "invalid", message)
    for name in options.merge if scale != "nominal" else ():
        members = [i for i, index in enumerate(on_scale) if reader.levels[index] == name]
        if scale in NUMERIC_SCALES and (members or not options.levels) and as_number(name) is None:
            message = f'On the {scale} scale, name the joined level by its value, such as "1.5".'
            yield Problem(pointer_to("merge", name), "invalid", message)
        elif members and members[-1] - members[0] >= len(members):
            yield Problem(
                pointer_to("merge", name), "invalid", "On an ordered scale, only neighbouring levels can be joined."
            )


def weight_size_problems(weights: Weights | None, n_levels: int) -> Iterator[Problem]:
    if isinstance(weights, np.ndarray) and len(weights) != n_levels:
        message = f"These weights are for {counted(len(weights), 'level')}, but the scale has {n_levels}."
        yield Problem("/weights", "invalid_weights", message)


def _rated(sent: Shaped, pointer: str, needs_overlap: bool) -> tuple[Ratings, Ints]:
    """Return the ratings without missing cells or rows of frequency 0, and the rows that remain."""
    ratings, rows = sent.ratings, np.arange(0)
    if len(ratings):
        keep = ratings.level != NOT_RATED
        if not ratings.frequency.all():
            keep &= (ratings.frequency > 0)[ratings.row]
        ratings, rows = ratings.where(keep)
    advice = " To compare a rater with themself, use retest." if sent.rounds and needs_overlap else ""
    if needs_overlap and sent.raters is not None and len(sent.raters) < 2:
        raise refusal(pointer, "rater_count", f"These data have one rater; agreement needs two or more.{advice}")
    if not len(ratings) or (needs_overlap and ratings.n_ratings.max() < 2):
        message = "No subject has two ratings, so there is nothing to compare. Check that raters share subject ids."
        raise refusal(pointer, "no_overlap", message + advice)
    if ratings.frequency @ ratings.n_ratings > 8 * LARGEST_COUNT:
        raise refusal(
            pointer, "limit", f"These data stand for more than {8 * LARGEST_COUNT:,} ratings, too many to count."
        )
    return ratings, rows
