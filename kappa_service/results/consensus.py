"""One final label for every subject."""

from typing import Annotated

from kappa_service.results.advice import AdviceField
from kappa_service.results.base import Answer, Figure, Label, Name, Result, Value


class Vote(Result, gc=False):
    level: Value
    count: int
    raters: Annotated[tuple[Name, ...] | None, "Who gave it, where that is known."] = None


class FinalLabel(Result, gc=False):
    subject: Name
    label: Annotated[Value, "A level, a score, a text or a set of levels."]
    support: Annotated[float, "From 0 (doubtful) to 1 (safe). It ranks subjects for review, and is no probability."]
    votes: Annotated[tuple[Vote, ...], "Most votes first. The gold standard's label is not among them."]
    is_gold: Annotated[bool, "The label is the gold standard's."] = False
    is_tied: Annotated[bool, "Another label did equally well."] = False
    frequency: Annotated[int, "How many subjects the row stands for, if more than one."] = 1
    group: Name | None = None
    cluster: Name | None = None


class RaterAccuracy(Result, kw_only=True):
    rater: Name
    n_subjects: int
    estimated_accuracy: Annotated[
        Figure, "Their chance of giving the final label, which a model shrinks; null for scores."
    ]
    mae: Annotated[Figure, "On an ordered scale: their mean distance from the final label."] = None
    offset: Annotated[Figure, "Under `adjusted-median`: what was taken off their ratings, on average."] = None


class Consensus(Answer, kw_only=True):
    method: Annotated[str, "`dawid-skene`, `majority`, `median` or `adjusted-median`."]
    rationale: Annotated[str, "Why this method."]
    scale: str
    levels: Annotated[list[Label] | None, "After `merge`; null for continuous scores."]
    n_subjects: Annotated[int, "Subjects with a rating."]
    n_raters: Annotated[int, "Without the gold standard; where raters are unknown, the most ratings of a subject."]
    n_ratings: int
    gold: Name | None
    advice: AdviceField
    subjects: Annotated[list[FinalLabel], "In the order sent."]
    raters: Annotated[list[RaterAccuracy], "Empty where raters are unknown."]
