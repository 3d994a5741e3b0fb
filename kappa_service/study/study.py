"""A validated study: ratings as arrays, with their levels, raters, clusters, groups and rounds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from kappa_service.arrays import Flags, Floats, Ints, used_keys
from kappa_service.problems import Problem, Refusal
from kappa_service.results.base import Label, Name, Notice
from kappa_service.study.coded import Coded
from kappa_service.study.kinds.base import ORDERED_SCALES, Kind
from kappa_service.study.options import Options, Weights, is_named
from kappa_service.study.ratings import Ratings


@dataclass(frozen=True, eq=False)
class Factor:
    """A group or a round for each row."""

    codes: Ints
    names: list[Name]

    def take(self, rows: Ints) -> "Factor":
        return Factor(self.codes[rows], self.names)


@dataclass(frozen=True, eq=False)
class Study:
    """One request's ratings, with everything that an analysis needs to know of them.

    A row of `ratings` is a subject. With `rounds` it is one reading of a subject, and `clusters` keep a subject's
    readings together.
    """

    options: Options
    shape: str  # the request's field that held the data
    kind: Kind  # what a rating is, and so what `ratings.level` numbers
    ratings: Ratings
    scale: str
    weights: Weights  # the caller's, or those that the method chose
    raters: list[Any]  # empty where nobody knows who rated
    rows: Ints  # each row's place among the subjects sent
    n_rows_sent: int
    why_anonymous: Problem | None = None
    subjects: Sequence[Any] | None = None  # the ids of the subjects sent
    cluster_ids: Coded | None = None  # of the subjects sent
    clusters: Ints | None = None  # of each row
    groups: Factor | None = None
    rounds: Factor | None = None
    n_unrated: float = 0
    notices: list[Notice] = field(default_factory=list)
    raters_are_rounds: bool = False  # Each "rater" is one round of somebody's readings.
    n_sampled: Floats | None = None  # the subjects in each row, where its frequency has been reweighted
    pseudo_weight: float | None = None  # the subjects that a pseudo-subject weighs, where the design fixes that

    @property
    def pointer(self) -> str:
        return f"/{self.shape}"

    @property
    def is_weighted(self) -> bool:
        return not is_named(self.weights, "unweighted")

    @property
    def metric_scale(self) -> str:
        """The scale that gives alpha its metric. Scores under quadratic weights differ by amounts, not by ratios."""
        return "interval" if not self.levels and is_named(self.weights, "quadratic") else self.scale

    @property
    def is_categorical(self) -> bool:
        return self.kind.is_categorical

    @property
    def is_ordered(self) -> bool:
        """Whether every rating has a place in one order, so that means and medians exist."""
        return self.scale in ORDERED_SCALES and self.kind.places_every_value

    @property
    def levels(self) -> list[Label]:
        return self.kind.levels

    @property
    def positions(self) -> Floats:
        return self.kind.positions

    @property
    def has_overlap(self) -> bool:
        """Whether some subject has two or more ratings."""
        return bool(self.ratings.n_ratings.max(initial=0) >= 2)

    @property
    def sampling_unit(self) -> Literal["subject", "cluster"]:
        """What the user would say was sampled. A subject's readings are a cluster only to the statistics."""
        if self.clusters is None or (self.rounds is not None and np.array_equal(self.clusters, self.rows)):
            return "subject"
        is_one_row_each = self.n_sampled is not None and np.bincount(self.clusters).max() == 1
        return "subject" if is_one_row_each else "cluster"

    @property
    def n_in_rows(self) -> Floats:
        """The subjects that each row really holds, whatever weight it has been given."""
        return self.ratings.frequency if self.n_sampled is None else self.n_sampled

    @property
    def row_noun(self) -> str:
        return "subject" if self.rounds is None else "reading"

    def n_subjects_compared(self) -> int:
        """Count the subjects that have two ratings in some reading, each once however many rounds there are."""
        return len(np.unique(self.rows[self.ratings.n_ratings >= 2]))

    def label(self, value: int) -> Any:
        return self.kind.label(value)

    def subject(self, row: int) -> Any:
        sent = int(self.rows[row])
        return sent if self.subjects is None else self.subjects[sent]

    def group_of(self, row: int) -> Name | None:
        return self.groups.names[self.groups.codes[row]] if self.groups else None

    def cluster_of(self, row: int) -> Name | None:
        name: Name | None = None if self.cluster_ids is None else self.cluster_ids[int(self.rows[row])]
        return name

    def known_raters(self, needed_by: str, advice: str = "") -> list[Any]:
        """Return the raters, or refuse the request if the data do not say who rated. `needed_by` starts the message."""
        if problem := self.why_anonymous:
            message = f"{needed_by} needs to know who rated. {problem.message} {advice}"
            raise Refusal([replace(problem, message=message.rstrip())])
        return self.raters

    def flagged(self, names: Sequence[Name]) -> Flags:
        """Flag the raters who have one of these names."""
        wanted = set(names)
        return np.array([name in wanted for name in self.raters], bool)

    def select(self, rows: Ints) -> "Study":
        """Return the study of these rows and of the raters who rated them. Its levels and scale do not change."""
        return replace(self.on_rows(self.ratings.take(rows), rows), n_unrated=0).without_idle_raters()

    def with_options(self, **changes: Any) -> "Study":
        return replace(self, options=replace(self.options, **changes))

    def narrowed(self) -> "Study":
        """Drop the scores or sets that no rating has, which in a small part of a large study are most of them."""
        if not (narrower := self.kind.narrowed(np.unique(self.ratings.level))):
            return self
        kind, kept = narrower
        ratings = replace(self.ratings, level=kept.searchsorted(self.ratings.level), n_levels=len(kept))
        return replace(self, kind=kind, ratings=ratings)

    def keeping_raters(self, keep: Sequence[int]) -> "Study":
        """Return the study with only the raters in `keep`, whose numbers must be in rising order."""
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
        """Return the study with other ratings, each row of which came from one of these `rows`."""
        return replace(
            self,
            ratings=ratings,
            rows=self.rows[rows],
            clusters=None if self.clusters is None else self.clusters[rows],
            groups=self.groups and self.groups.take(rows),
            rounds=self.rounds and self.rounds.take(rows),
            n_sampled=None if self.n_sampled is None else self.n_sampled[rows],
        )
