"""A validated study: ratings as arrays, with their levels, raters, clusters, groups and rounds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, Literal

import numpy as np

from kappa_service.arrays import Floats, Ints, used_keys
from kappa_service.problems import Problem, Refusal
from kappa_service.results.base import Name, Notice
from kappa_service.study.ratings import Ratings

NUMERIC_SCALES = ("interval", "ratio")
Request = dict[str, Any]  # the validated fields of a request
Weights = str | Floats  # a family, weights by distance, or a matrix


def is_named(weights: Weights | None, family: str) -> bool:
    return isinstance(weights, str) and weights == family


class Kind(Enum):
    """What one rating is, and so what `ratings.level` indexes."""

    LEVEL = auto()  # one of `levels`
    SET = auto()  # one of `sets`
    SCORE = auto()  # one of the continuous scores in `positions`


@dataclass(frozen=True, eq=False)
class Factor:
    """A group or a round for each row."""

    codes: Ints
    names: list[Name]

    def take(self, rows: Ints) -> "Factor":
        return Factor(self.codes[rows], self.names)


@dataclass(frozen=True, eq=False)
class Study:
    """A row of `ratings` is a subject. With `rounds` it is one reading of a subject, and `clusters` keep a subject's
    readings together.
    """

    request: Request
    shape: str  # the request's field that held the data
    kind: Kind
    ratings: Ratings
    levels: list[Any]  # empty for scores
    sets: list[tuple[int, ...]]  # the distinct sets, as places in `levels`
    scale: str
    positions: Floats  # what distance is measured in: values on a numeric scale, else 1, 2, 3...
    weights: Weights
    raters: list[Any]  # empty where nobody knows who rated
    why_anonymous: Problem | None
    rows: Ints  # each row's place among the subjects sent
    n_rows_sent: int
    subjects: Sequence[Any] | None  # the ids of the subjects sent
    clusters: Ints | None
    groups: Factor | None
    rounds: Factor | None
    n_unrated: float
    notices: list[Notice]
    n_sampled: Floats | None = None  # the subjects in each row, where its frequency has been reweighted

    @property
    def pointer(self) -> str:
        return f"/{self.shape}"

    @property
    def is_weighted(self) -> bool:
        return not is_named(self.weights, "unweighted")

    @property
    def is_categorical(self) -> bool:
        return self.kind is Kind.LEVEL

    @property
    def has_overlap(self) -> bool:
        """Some subject has two ratings."""
        return bool(self.ratings.n_ratings.max(initial=0) >= 2)

    @property
    def sampling_unit(self) -> Literal["subject", "cluster"]:
        """A subject's readings, or a reweighted subject, are a cluster only to the statistics."""
        if self.clusters is None or (self.rounds is not None and np.array_equal(self.clusters, self.rows)):
            return "subject"
        is_one_row_each = self.n_sampled is not None and np.bincount(self.clusters).max() == 1
        return "subject" if is_one_row_each else "cluster"

    @property
    def row_noun(self) -> str:
        return "subject" if self.rounds is None else "reading"

    def n_subjects_compared(self) -> int:
        """With rounds: the subjects that have two ratings in some reading."""
        return len(np.unique(self.rows[self.ratings.n_ratings >= 2]))

    def label(self, value: int) -> Any:
        if self.kind is Kind.SCORE:
            return float(self.positions[value])
        return [self.levels[i] for i in self.sets[value]] if self.kind is Kind.SET else self.levels[value]

    def subject(self, row: int) -> Any:
        sent = int(self.rows[row])
        return sent if self.subjects is None else self.subjects[sent]

    def known_raters(self, needed_by: str, advice: str = "") -> list[Any]:
        if problem := self.why_anonymous:
            message = f"{needed_by} needs to know who rated. {problem.message} {advice}"
            raise Refusal([replace(problem, message=message.rstrip())])
        return self.raters

    def select(self, rows: Ints) -> "Study":
        """These rows, with the raters who rated one of them. Levels and scale stay those of the whole study."""
        return replace(self.on_rows(self.ratings.take(rows), rows), n_unrated=0).without_idle_raters()

    def keeping_raters(self, keep: Sequence[int]) -> "Study":
        """The study with only these raters, whose numbers rise."""
        number = np.full(self.ratings.n_raters, -1)
        number[keep] = np.arange(len(keep))
        rater = number[self.ratings.who]
        ratings, rows = replace(self.ratings, rater=rater, n_raters=len(keep)).where(rater >= 0)
        return replace(self.on_rows(ratings, rows), raters=[self.raters[i] for i in keep])

    def without_idle_raters(self) -> "Study":
        if not self.raters or self.ratings.is_complete:
            return self
        active = used_keys(self.ratings.who, len(self.raters))
        return self if len(active) == len(self.raters) else self.keeping_raters(active.tolist())

    def on_rows(self, ratings: Ratings, rows: Ints) -> "Study":
        """The study with other ratings, each row of which came from one of these `rows`."""
        return replace(
            self,
            ratings=ratings,
            rows=self.rows[rows],
            clusters=None if self.clusters is None else self.clusters[rows],
            groups=self.groups and self.groups.take(rows),
            rounds=self.rounds and self.rounds.take(rows),
            n_sampled=None if self.n_sampled is None else self.n_sampled[rows],
        )
