"""Agreement on spans, time segments, boxes, polygons, masks and points."""

from typing import Annotated, Literal

from kappa_service.results.advice import AdviceField
from kappa_service.results.base import Answer, ConfidenceInterval, Figure, Label, Name, Result
from kappa_service.results.estimate import Coefficient
from kappa_service.results.groups import OfGroup

RegionKind = Literal["text", "time", "image"]
Fault = Literal["missed", "other_bounds", "other_label"]


class F1(Result, kw_only=True):
    f1: Annotated[Figure, "The share of one rater's regions that another matches; null where there are no regions."]
    lower: Annotated[Figure, "Of the interval over subjects; null with fewer than two that have regions."]
    upper: Figure
    confidence: float
    chance: Annotated[Figure, "The F1 with one rater's regions put elsewhere at random, as `chance_model` says."]


class Dice(Result, kw_only=True):
    """A comparison is of two raters, one image and one label. It takes all that each covered with that label."""

    value: Annotated[Figure, "Twice the area that both covered over the sum of their areas; large regions weigh more."]
    lower: Figure
    upper: Figure
    confidence: float
    mean: Annotated[Figure, "The mean of the comparisons' own Dice, which is 0 where only one rater marked anything."]
    mean_ci: ConfidenceInterval
    n_both_marked: int
    n_one_empty: int
    n_both_empty: Annotated[int, "Comparisons that agree on absence. They have no Dice, and are in neither figure."]


class Boundary(Result, kw_only=True):
    """Distances between two raters' outlines of a label, in pixels, averaged over comparisons where both marked it."""

    mean: Annotated[Figure, "From a point of either outline to the nearest point of the other."]
    mean_ci: ConfidenceInterval
    hausdorff_95: Annotated[Figure, "The greater of the two outlines' 95th percentiles of that distance."]
    hausdorff_95_ci: ConfidenceInterval
    n_measured: Annotated[int, "Comparisons. Past 10,000, or 1,000 of boxes alone, they are a random sample."]


DiceField = Annotated[Dice | None, "For boxes, polygons and masks."]
BoundaryField = Annotated[Boundary | None, "For boxes, polygons and masks."]
DistanceField = Annotated[Figure, "For points that match, with the same label: how far apart they are."]


class MeasuredF1(F1, kw_only=True):
    dice: DiceField = None
    boundary: BoundaryField = None
    mean_distance: DistanceField = None
    mean_distance_ci: ConfidenceInterval | None = None


class Faults(Result, kw_only=True):
    """Shares of the regions, which add up to 1 less the labelled F1."""

    missed: Annotated[Figure, "The other rater has no region there."]
    other_bounds: Annotated[Figure, "The other rater has one there, with too low an IoU; or a point within two radii."]
    other_label: Annotated[Figure, "The other rater has a match for it only under another label."]


class LevelF1(MeasuredF1, kw_only=True):
    level: Label
    n_regions: int
    disagreement: Faults


class PairF1(F1, kw_only=True):
    raters: list[Name]
    n_subjects: Annotated[int, "Subjects that both saw."]


class RaterF1(MeasuredF1, kw_only=True):
    rater: Name
    n_subjects: int
    n_regions: int
    regions_ratio: Annotated[Figure, "This rater's regions for each one that another marked in the same subjects."]


class GoldF1(MeasuredF1, kw_only=True):
    rater: Name
    n_subjects: Annotated[int, "Subjects that this rater and the gold rater both saw."]
    precision: Annotated[Figure, "The share of this rater's regions that match a gold one and have its label."]
    precision_ci: ConfidenceInterval
    recall: Annotated[Figure, "The share of the gold regions that this rater matches, with their label."]
    recall_ci: ConfidenceInterval


class LabelConfusion(Result, kw_only=True):
    levels: list[Label]
    share: Annotated[Figure, "Of the matched pairs with different labels."]


class MarkedRegion(Result, kw_only=True):
    label: Label
    start: Figure = None
    end: Figure = None
    quote: Annotated[str | None, "The span's text, cut short if it is long."] = None
    box: list[float] | None = None
    polygons: Annotated[list[list[list[float]]] | None, "The outline of each part; of a mask, a sketch."] = None
    point: list[float] | None = None
    agreement: Annotated[float, "The share of the other raters who match it with the same label."]
    fault: Annotated[Fault | None, "How most of the rest differ; null if all agree."]


class RaterRegions(Result, kw_only=True):
    rater: Name
    n_regions: Annotated[int, "All that this rater marked in the subject, shown or not."]
    regions: list[MarkedRegion]


class DisputedRegions(Result, kw_only=True):
    subject: Name
    f1: Annotated[Figure, "Labelled, within this subject."]
    n_raters: int
    n_regions: int
    n_unmatched: Annotated[float, "Of one rater against another, on average. The list is sorted by it."]
    window: Annotated[
        list[float], "What is shown: [start, end] or [x1, y1, x2, y2]. Of a long subject, its most disputed stretch."
    ]
    is_excerpt: Annotated[bool, "Whether the subject goes on outside the window, or has more regions than are listed."]
    text: Annotated[str | None, "The text of the window, where it is known."] = None
    marks: Annotated[
        list[RaterRegions],
        "Of up to 12 raters: the regions in the window and the unmatched ones outside it, 100 at most.",
    ]


class RegionsInGroup(OfGroup, kw_only=True):
    n_subjects: int
    n_regions: int
    labelled: F1
    found: F1
    exact: F1 | None
    disagreement: Faults
    by_level: list[LevelF1]
    dice: DiceField = None
    boundary: BoundaryField = None
    mean_distance: DistanceField = None
    mean_distance_ci: ConfidenceInterval | None = None


class Regions(Answer, kw_only=True):
    kind: Annotated[RegionKind, "Spans of text, stretches of time, or regions and points of images."]
    levels: Annotated[list[Label], "After `merge`."]
    overlap: Annotated[Figure, "The least IoU of a match; null for points."]
    radius: Annotated[Figure, "For points: the greatest distance of a match."] = None
    panel: Annotated[list[Name], "The raters in every figure but `against_gold`."]
    n_subjects: Annotated[int, "Subjects that two or more of the panel saw."]
    n_raters: Annotated[int, "Raters of those subjects."]
    n_regions: Annotated[int, "Regions in those subjects."]
    labelled: Annotated[F1, "Matched within each label. The headline."]
    found: Annotated[F1, "Matched, whatever the label."]
    exact: Annotated[F1 | None, "For spans of text: equal bounds and label."]
    mean_iou: Annotated[Figure, "Of the matches within each label, and those across labels among the rest."]
    dice: DiceField = None
    boundary: BoundaryField = None
    mean_distance: DistanceField = None
    mean_distance_ci: ConfidenceInterval | None = None
    chance_model: Annotated[str, "How each `chance` was found, or why there is none."]
    disagreement: Faults
    labels: Annotated[Coefficient | None, "Scott's pi on the matched pairs' labels; null with one level or no match."]
    confusions: Annotated[list[LabelConfusion], "The pairs of levels most often given to one region."]
    extent: Annotated[Coefficient | None, "With texts or lengths: alpha on each character or moment being marked."]
    by_level: list[LevelF1]
    pairs: Annotated[list[PairF1], "Those that share `min_overlap` subjects or more, in the order of the raters."]
    min_overlap: int
    raters: Annotated[list[RaterF1], "Each rater against the others who saw the same subjects."]
    gold: Name | None
    against_gold: Annotated[list[GoldF1] | None, "With `gold`: each other rater's labelled matches with it."]
    disputed: Annotated[list[DisputedRegions], "The subjects with the most unmatched regions."]
    n_clusters: Annotated[int | None, "With clusters, which every interval then takes as its units."] = None
    groups: Annotated[list[RegionsInGroup] | None, "With groups: each one's figures."] = None
    advice: AdviceField
    methods: Annotated[str, "A sentence for a paper."]
    version: str
    question: Annotated[str | None, "The question that was read, if a file named it."] = None
