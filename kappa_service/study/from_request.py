"""A request's data as a `Study`, checked against its levels, scale and weights."""

from collections.abc import Iterator

import numpy as np

from kappa_service.arrays import Floats, Ints, used_keys
from kappa_service.problems import Problem, counted, pointer_to, refusal, refuse_any, show
from kappa_service.schemas.bulk import LARGEST_COUNT
from kappa_service.schemas.fields import is_number
from kappa_service.study.labels import NOT_RATED, LabelReader, as_number
from kappa_service.study.ratings import Ratings
from kappa_service.study.shapes import SHAPES, Shaped
from kappa_service.study.study import NUMERIC_SCALES, Factor, Kind, Request, Study, Weights, is_named


def read_study(request: Request, takes_scores: bool, needs_overlap: bool = True) -> Study:
    """`takes_scores`: whether continuous scores may come without `levels`. `needs_overlap`: two raters must meet."""
    weights: Weights = request.get("weights", "unweighted")
    plain = is_named(weights, "unweighted")
    scale = request.get("scale", "nominal" if plain else "ordinal")
    shapes = [shape for shape in SHAPES if shape in request]
    refuse_any(_missing_parts(request, shapes, scale, takes_scores))
    reader = LabelReader(request.get("levels"), request["missing"], request.get("merge"))
    refuse_any(_scale_problems(request, reader, scale, plain))
    shaped = SHAPES[shapes[0]](request, reader)
    sets = shaped.labelled.sets
    ratings, kept = _rated(shaped, f"/{shapes[0]}", needs_overlap)
    rows = shaped.rows[kept]
    clusters = None if shaped.clusters is None else shaped.clusters.codes[rows]
    study = Study(
        request=request,
        shape=shapes[0],
        kind=Kind.SET if sets is not None else Kind.LEVEL if reader.levels else Kind.SCORE,
        ratings=ratings,
        levels=reader.levels,
        sets=sets or [],
        scale=scale,
        positions=_positions(shaped, reader, scale, weights, f"/{shapes[0]}"),
        weights=weights,
        raters=shaped.raters or [],
        why_anonymous=shaped.why_anonymous,
        rows=rows,
        n_rows_sent=len(shaped.frequency),
        subjects=shaped.subjects,
        clusters=rows if shaped.rounds and clusters is None else clusters,
        groups=None if shaped.groups is None else Factor(shaped.groups.codes[rows], shaped.groups.values),
        rounds=shaped.rounds and shaped.rounds.take(kept),
        n_unrated=float(shaped.frequency.sum() - shaped.frequency[used_keys(rows, len(shaped.frequency))].sum()),
        notices=reader.notices() + shaped.notices,
    )
    if clusters is not None and study.has_overlap and not np.ptp(clusters[ratings.n_ratings >= 2]):
        pointer = study.pointer if study.shape == "records" else "/clusters"
        raise refusal(pointer, "invalid", "Every rated subject is in one cluster; standard errors need two or more.")
    return study.without_idle_raters()


def _missing_parts(request: Request, shapes: list[str], scale: str, takes_scores: bool) -> Iterator[Problem]:
    if "levels" not in request and not (takes_scores and scale in NUMERIC_SCALES):
        message = "List the levels in the scale's order, including any that nobody used; they are never inferred. " + (
            "For continuous scores, send an interval or ratio `scale` instead."
            if takes_scores
            else "Continuous scores go to icc, or to krippendorff with an interval or ratio `scale`."
        )
        yield Problem("/levels", "required", message)
    if not shapes:
        yield Problem("", "required", "Send the data as one of `ratings`, `records`, `table` or `counts`.")
    for shape in shapes[1:]:
        yield Problem(f"/{shape}", "invalid", f"Send either `{shapes[0]}` or `{shape}`, not both.")


def _scale_problems(request: Request, reader: LabelReader, scale: str, unweighted: bool) -> Iterator[Problem]:
    if request["multi_label"] and not (unweighted and scale == "nominal"):
        message = "Sets of levels are compared by the MASI distance, so they take no weights and no ordered scale."
        yield Problem("/scale" if unweighted else "/weights", "invalid", message)
    if request.get("merge") and len(reader.levels) == 1:
        yield Problem("/merge", "invalid", "This joins every level into one; two or more must remain.")
    yield from weight_size_problems(request.get("weights"), len(reader.levels))
    if scale in NUMERIC_SCALES:
        for i, level in enumerate(request.get("levels", [])):
            if not is_number(level):
                message = f"The {scale} scale needs numeric levels, not {show(level)}. For ordered words, use ordinal."
                yield Problem(f"/levels/{i}", "invalid", message)
    for name in request.get("merge", {}) if scale != "nominal" else ():
        members = [i for i, index in enumerate(reader.merged_index) if reader.levels[index] == name]
        if scale in NUMERIC_SCALES and as_number(name) is None:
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


def _positions(shaped: Shaped, reader: LabelReader, scale: str, weights: Weights, pointer: str) -> Floats:
    if scale not in NUMERIC_SCALES:
        return np.arange(1.0, shaped.labelled.n_values + 1)
    positions = shaped.labelled.scores
    if positions is None:
        positions, pointer = np.array([as_number(level) for level in reader.levels]), "/levels"
        if len(set(positions.tolist())) < len(positions):
            raise refusal(pointer, "duplicate_level", "Two levels have the same value.")
    if positions.min() < 0 and (scale == "ratio" or is_named(weights, "ratio")):
        message = f"A ratio scale or ratio weights cannot hold {positions.min():g}. Use the interval scale."
        raise refusal(pointer, "invalid", message)
    return positions


def _rated(shaped: Shaped, pointer: str, needs_overlap: bool) -> tuple[Ratings, Ints]:
    """The ratings without missing cells or rows of frequency 0, and the rows that remain."""
    ratings, rows = shaped.ratings, np.arange(0)
    if len(ratings):
        keep = ratings.level != NOT_RATED
        if not ratings.frequency.all():
            keep &= (ratings.frequency > 0)[ratings.row]
        ratings, rows = ratings.where(keep)
    advice = " To compare a rater with themself, use retest." if shaped.rounds and needs_overlap else ""
    if needs_overlap and shaped.raters is not None and len(shaped.raters) < 2:
        raise refusal(pointer, "rater_count", f"These data have one rater; agreement needs two or more.{advice}")
    if not len(ratings) or (needs_overlap and ratings.n_ratings.max() < 2):
        message = "No subject has two ratings, so there is nothing to compare. Check that raters share subject ids."
        raise refusal(pointer, "no_overlap", message + advice)
    if ratings.frequency @ ratings.n_ratings > 8 * LARGEST_COUNT:
        raise refusal(
            pointer, "limit", f"These data stand for more than {8 * LARGEST_COUNT:,} ratings, too many to count."
        )
    return ratings, rows
