"""One question's agreement on each subject: of labels, scores or text, of regions, or of votes.

Nothing is corrected for chance or scaled by the data's range, since either would tie a subject's figure to the others.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from kappa_service.analyses.regions.counts import add_matches
from kappa_service.arrays import Floats, Ints, totals
from kappa_service.limits import check_limit
from kappa_service.problems import Problem, refusal, refuse_any, show
from kappa_service.results.base import Label, Notice
from kappa_service.stats.distances import Distance
from kappa_service.stats.distances.tolerance import BeyondTolerance
from kappa_service.stats.regions.tally import Tally
from kappa_service.study.coded import Coded, encode, flattened
from kappa_service.study.data import Data
from kappa_service.study.from_request import read_as_sent
from kappa_service.study.kinds import Kind
from kappa_service.study.kinds.base import NUMERIC_SCALES, ORDERED_SCALES, scale_of
from kappa_service.study.kinds.texts import Texts
from kappa_service.study.labels import NOT_RATED, as_number, loose
from kappa_service.study.options import Fields, Options, is_named
from kappa_service.study.region_records import RegionRecords
from kappa_service.study.region_study import read_region_study
from kappa_service.study.values import is_label
from kappa_service.study.votes import VoteRecords, read_votes

OF_REGIONS = {"overlap", "kind", "documents", "radius"}
_OF_ANY_KIND = {"records", "raters"}
_UNUSED_LEVEL = "(unused)"  # It keeps the list from being empty before the first rating, or one long after `merge`.


@dataclass(frozen=True, eq=False)
class Scored:
    """A question's figures. Every array of subjects numbers them by their place in `subjects`."""

    measure: str
    subjects: Sequence[Any]
    compared: Ints  # the subject of each figure; one that was read in several rounds has several
    figures: Floats
    answered: Ints  # the subjects with a rating or a record, but for those in which all raters marked nothing
    seen: Ints  # the subject of each rating or record
    seen_by: Coded | None  # its rater
    n_seen: Floats | None = None  # where raters are unknown, the number of ratings that each of `seen` stands for
    groups: Coded | None = None  # by subject
    clusters: Coded | None = None
    notices: list[Notice] = field(default_factory=list)


def scored(fields: Fields) -> Scored:
    """Score the question that a request holds, whatever the kind of its ratings."""
    records, options = fields.get("records"), Options.of(fields)
    if isinstance(records, RegionRecords):
        _refuse_options(fields.keys() - _OF_ANY_KIND - OF_REGIONS - {"levels", "merge", "duplicates"}, "regions")
        return _of_regions(records, options)
    if isinstance(records, VoteRecords):
        _refuse_options(fields.keys() - _OF_ANY_KIND - {"weights"}, "votes")
        return _of_votes(records, options)
    _refuse_options(fields.keys() & OF_REGIONS, "labels, scores or text")
    return _of_ratings(Data.of(fields), options)


def _refuse_options(names: Collection[str], kind: str) -> None:
    refuse_any(Problem(f"/{name}", "invalid", f"`{name}` does not apply to {kind}.") for name in sorted(names))


def _of_ratings(data: Data, options: Options) -> Scored:
    if not data.shapes:
        raise refusal("", "required", "Send the data as one of `ratings`, `records` or `counts`, or as a file.")
    if (grid := data.ratings) and grid.lengths.max(initial=0) < 2 and not options.raters:
        data = replace(data, ratings=replace(grid, is_anonymous=True))  # A study would be refused for its one column.
    options = _with_a_scale(data.records.label if data.records else grid.cells if grid else None, options)
    sent = read_as_sent(data, options)
    ratings, kept = sent.ratings.where(sent.ratings.level != NOT_RATED)
    subject, paired = sent.rows[kept], np.flatnonzero(ratings.n_ratings >= 2)
    measure, figures = "no two ratings", np.zeros(0)
    if len(ratings):
        sent.kind.check_size(ratings)
        distance, measure = _distance(sent.kind, options)
        figures = 1 - distance.within(ratings)[paired]
    return Scored(
        measure,
        range(len(sent.frequency)) if sent.subjects is None else sent.subjects,
        subject[paired],
        figures,
        answered=subject,
        seen=ratings.each(subject),
        seen_by=Coded(ratings.who, sent.raters) if sent.raters else None,
        n_seen=ratings.count,
        groups=sent.groups,
        clusters=sent.clusters,
        notices=sent.notices,
    )


def _with_a_scale(cells: Coded | None, options: Options) -> Options:
    """Settle what a rating is. Where labels are only equal or not, those that occur can stand for the levels."""
    scale, has_levels = scale_of(options), options.levels is not None
    if options.tolerance is not None:
        if options.weights is not None or options.distances is not None or options.parents or options.multi_label:
            message = "`tolerance` does not go with `weights`, `distances`, `parents` or `multi_label`."
            raise refusal("/tolerance", "invalid", message)
        if scale == "text" or (has_levels and scale not in ORDERED_SCALES):
            raise refusal("/tolerance", "invalid", "`tolerance` is for scores, or for levels on an ordered `scale`.")
        return replace(options, scale="interval") if scale == "nominal" else options
    if has_levels or cells is None or scale in ("ordinal", "text") or options.distances is not None:
        return options
    if scale in NUMERIC_SCALES:
        raise _needs_tolerance("The ratings are scores")
    named = [*flattened(options.merge.values()), *(options.parents or ())]
    levels = _levels_in([*named, *cells.without_repeats().values], options.missing)
    if options.scale is None and (score := next((x for x in levels if (as_number(x) or 0) % 1), None)):
        raise _needs_tolerance(
            f"Ratings such as {show(score)} look like scores", ' For labels, send `scale: "nominal"`.'
        )
    if options.parents:
        check_limit("levels", len(levels), "labels", "Join rare ones, or leave out `parents`.", "/parents")
    return replace(options, levels=[*levels, _UNUSED_LEVEL] if len(levels) < 2 or options.merge else levels)


def _needs_tolerance(why: str, advice: str = "") -> Exception:
    message = f"{why}, so `tolerance` must say how far apart two may lie and still agree.{advice}"
    return refusal("/tolerance", "required", message)


def _levels_in(cells: list[Any], missing: Collection[Label] = ()) -> list[Label]:
    """List the labels in these cells or sets, each in the spelling that comes first."""
    spellings: dict[Any, Label] = {}
    for label in filter(is_label, flattened(cell if type(cell) is list else [cell] for cell in cells)):
        spellings.setdefault(loose(label), label)
    gaps = set(map(loose, missing))
    return [label for key, label in spellings.items() if key not in gaps]


def _distance(kind: Kind, options: Options) -> tuple[Distance, str]:
    """Return the distance between two ratings, and what the answer calls it."""
    scale = scale_of(options)
    if options.tolerance is not None:
        steps = " steps" * (scale == "ordinal")
        return BeyondTolerance(kind.positions, options.tolerance), f"within {options.tolerance:g}{steps}"
    if isinstance(kind, Texts):  # Its metric would first set every text against every other.
        return kind.edit_distance, f"1 - the edit distance in {options.unit or 'characters'}"
    weights = kind.default_weights if options.weights is None else options.weights
    if options.weights is None and weights == "unweighted" and scale in ORDERED_SCALES:
        weights = "linear"
    if distance := kind.weighted_distance(weights):
        name = weights if isinstance(weights, str) else "custom"
        return distance, "the same label" if name == "unweighted" else f"{name} weights"
    return kind.metric(scale, np.ones(len(kind))), f"1 - {kind.metric_in_words(scale)}"


def _of_regions(records: RegionRecords, options: Options) -> Scored:
    if options.levels is None:
        levels = _levels_in([*flattened(options.merge.values()), *encode(records.labels).values])
        options = replace(options, levels=levels or [_UNUSED_LEVEL])
    study = read_region_study(records, options, needs_overlap=False)
    marks, (subject, rater) = study.marks, study.seen
    tally = Tally(marks, options.overlap, with_exact=False)
    if marks.n_subjects:
        add_matches(study, tally)
    matched, is_marked = totals(marks.subject, tally.labelled, marks.n_subjects) * marks.weight, marks.subject_size > 0
    rule = f"within {options.radius:g}" if options.radius else f"at an overlap of {options.overlap:g}"
    return Scored(
        f"the F1 of regions with the same label, {rule}",
        study.subjects,
        marks.subject_ids[is_marked],
        matched[is_marked] / marks.subject_size[is_marked],
        answered=np.setdiff1d(subject, marks.subject_ids[~is_marked]),
        seen=subject,
        seen_by=Coded(rater, study.raters),
        groups=study.groups,
        clusters=study.clusters,
        notices=study.notices,
    )


def _of_votes(records: VoteRecords, options: Options) -> Scored:
    """Give a figure for each pair of systems that two raters compared on a subject."""
    weights = "linear" if options.weights is None else options.weights
    if not (is_named(weights, "linear") or is_named(weights, "unweighted")):
        raise refusal("/weights", "invalid_weights", 'For votes, `weights` is "linear" or "unweighted".')
    votes = read_votes(records, options)
    study = votes.study
    ratings, distance = study.ratings, study.kind.weighted_distance(weights)
    assert distance is not None
    compared = np.unique(study.rows[ratings.sizes >= 2])
    apart = totals(study.rows, distance.within(ratings) * ratings.frequency)[compared]

    def by_subject(of_vote: Ints, names: list[Any]) -> Coded | None:
        codes = np.full(len(votes.subjects), len(names))
        codes[votes.subject] = of_vote
        return Coded(codes, [*names, None]) if names else None

    return Scored(
        "the same winner" + ", with half credit for a tie against a win" * is_named(weights, "linear"),
        votes.subjects,
        study.subject_of[compared],
        1 - apart,
        answered=votes.subject,
        seen=votes.subject,
        seen_by=Coded(votes.rater, votes.raters),
        groups=by_subject(votes.group, votes.groups),
        clusters=by_subject(votes.unit, votes.clusters),
        notices=votes.notices,
    )
