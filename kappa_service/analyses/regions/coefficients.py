"""The estimators on regions: do matched regions get the same label, and are the same characters marked?"""

from dataclasses import replace

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.estimate.answer import coefficient
from kappa_service.arrays import Ints, distinct, starts_of, totals
from kappa_service.results.base import Label, Name
from kappa_service.results.estimate import Coefficient
from kappa_service.results.regions import LabelConfusion
from kappa_service.stats.estimators import ESTIMATORS
from kappa_service.stats.regions.extent import coverage
from kappa_service.stats.regions.tally import FullTally
from kappa_service.study.kinds.categories import Categories
from kappa_service.study.options import Options
from kappa_service.study.ratings import Ratings, paired_ratings
from kappa_service.study.region_study import RegionStudy
from kappa_service.study.study import Study

_CONFUSIONS_LISTED = 10
_MOMENTS_A_SECOND = 1e6  # so many that alpha's factor (N - 1) / N is as good as 1, as it is for continuous time


def label_agreement(study: RegionStudy, tally: FullTally) -> Coefficient | None:
    """Return Scott's pi on the labels of the matched regions, or None with one level or no match.

    It is Scott's, since the two sides of the table are no particular raters. An unmatched region is not given a level
    "none": with one label, that kappa would be F1 - 1, and never positive.
    """
    subject, lower, higher, frequency = tally.label_pairs()
    if len(study.levels) < 2 or not len(subject):
        return None
    ratings = paired_ratings(lower, higher, frequency, len(study.levels))
    return _by_subject(study, "scott", ratings, study.levels, ["one", "other"], subject)


def confusions(study: RegionStudy, tally: FullTally) -> list[LabelConfusion]:
    """Return the pairs of different levels that matched regions were given most often."""
    _, lower, higher, frequency = tally.label_pairs()
    lower, higher, frequency = (values[lower != higher] for values in (lower, higher, frequency))
    example, pair = distinct(lower * len(study.levels) + higher, len(study.levels) ** 2)
    shares = totals(pair, frequency / frequency.sum(), len(example))
    return [
        LabelConfusion(
            levels=[study.levels[lower[example[i]]], study.levels[higher[example[i]]]], share=float(shares[i])
        )
        for i in np.argsort(-shares, kind="stable")[:_CONFUSIONS_LISTED]
    ]


def extent_agreement(study: RegionStudy) -> Coefficient | None:
    """Return nominal alpha, where each character or moment is a unit that each rater marked or did not.

    There is none for images, or where no subject's length is known.
    """
    marks = study.marks
    lengths = study.lengths[marks.subject_ids]
    if study.kind == "image" or not (lengths > 0).any():
        return None
    subject, n_marking, amount = coverage(marks, lengths)
    counts = np.column_stack([marks.n_raters[subject] - n_marking, n_marking])
    row, level = counts.nonzero()
    per_length = _MOMENTS_A_SECOND if study.kind == "time" else 1
    frequency = amount * per_length
    ratings = Ratings(starts_of(np.bincount(row)), level, frequency, 2, count=counts[row, level].astype(float))
    # What a small study may have missed is a subject whose marks are all disputed, and not one whose whole length is.
    marked = totals(marks.record, marks.shapes.bounds[2] - marks.shapes.bounds[0]) * per_length
    pseudo_weight = float(marked @ marked / marked.sum()) if marked.any() else None
    return _by_subject(study, "krippendorff", ratings, ["unmarked", "marked"], [], subject, pseudo_weight)


def _by_subject(
    regions: RegionStudy,
    estimator: str,
    ratings: Ratings,
    levels: list[Label],
    raters: list[Name],
    subject: Ints,
    pseudo_weight: float | None = None,
) -> Coefficient:
    """Estimate a coefficient with a subject, or its cluster, as the unit, since its rows are not independent."""
    units = regions.units(regions.marks)[subject]
    options = Options(confidence=regions.options.confidence, bootstrap=regions.options.bootstrap)
    kind, rows = Categories.placed(levels, options), np.arange(len(ratings))
    study = Study(options, "records", kind, ratings, "nominal", "unweighted", raters, rows, len(rows), clusters=units)
    with np.errstate(divide="ignore", invalid="ignore"):
        return coefficient(Context(replace(study, pseudo_weight=pseudo_weight)), ESTIMATORS[estimator])
