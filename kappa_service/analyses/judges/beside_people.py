"""A candidate's ratings, each beside the people's ratings of the same subject."""

from dataclasses import dataclass, replace

import numpy as np

from kappa_service.arrays import Ints, ranges, starts_of
from kappa_service.study.study import Study


@dataclass(frozen=True)
class BesidePeople:
    """A row for each of the people's readings and each of the candidate's runs on that subject.

    The runs of one subject share its weight. So all of them count, whatever their rounds are called.
    """

    people: Study
    given: Ints  # the candidate's level in each row
    coverage: float  # the share of the people's subjects that the candidate rated

    @classmethod
    def of(cls, people: Study, everyone: Study, candidate: int) -> "BesidePeople":
        """Line up the people's ratings with those of the rater whose number in `everyone` is `candidate`."""
        ratings = everyone.ratings
        runs = np.flatnonzero(ratings.who == candidate)
        subject = everyone.rows[ratings.row[runs]]
        runs = runs[subject.argsort(kind="stable")]
        n_by_subject = np.bincount(subject, minlength=everyone.n_rows_sent)
        n_runs = n_by_subject[people.rows]
        given = ratings.level[runs[ranges(starts_of(n_by_subject)[people.rows], n_runs)]]
        coverage = float(np.average(n_runs > 0, weights=people.n_in_rows))
        if (n_runs == 1).all():
            return cls(people, given, coverage)
        rows = np.arange(len(n_runs)).repeat(n_runs)
        repeated = people.ratings.take(rows)
        shared = people.on_rows(replace(repeated, frequency=repeated.frequency / n_runs[rows]), rows)
        n_sampled = None if shared.n_sampled is None else shared.n_sampled / n_runs[rows]
        return cls(replace(shared, n_unrated=0, n_sampled=n_sampled).without_idle_raters(), given, coverage)

    @property
    def n_rated(self) -> float:
        return float(self.people.n_in_rows.sum())

    def on_subjects_of(self, other: "BesidePeople") -> "BesidePeople":
        """Keep the subjects that the other candidate rated too."""
        rows = np.flatnonzero(np.isin(self.people.rows, other.people.rows))
        if len(rows) == len(self.given):
            return self
        return replace(self, people=self.people.select(rows), given=self.given[rows])

    def with_two_people(self) -> "BesidePeople":
        """Keep the rows that two or more people rated, or every row if there is no such row."""
        rows = np.flatnonzero(self.people.ratings.sizes >= 2)
        if len(rows) in (0, len(self.given)):
            return self
        return replace(self, people=self.people.select(rows), given=self.given[rows])

    def exact_agreement(self) -> float | None:
        """Return the share of a subject's people who gave the very same as the candidate, averaged over subjects."""
        if not (len(self.given) and self.people.kind.has_exact_matches):
            return None
        compared = self.with_two_people()
        ratings = compared.people.ratings
        n_same = ratings.row_sums(1.0 * (ratings.level == ratings.each(compared.given)))
        return float(np.average(n_same / ratings.sizes, weights=ratings.frequency))

    def as_one_study(self) -> Study:
        """Return the people's study with the candidate added as its last rater."""
        ratings, ends = self.people.ratings, self.people.ratings.starts[1:]
        joined = replace(
            ratings,
            starts=ratings.starts + np.arange(len(ratings) + 1),
            level=np.insert(ratings.level, ends, self.given),
            rater=np.insert(ratings.who, ends, ratings.n_raters),
            n_raters=ratings.n_raters + 1,
        )
        return replace(self.people, ratings=joined, raters=[*self.people.raters, None])
