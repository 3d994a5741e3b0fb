"""Which of the candidates' subjects the people checked, and how many others each of those stands for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kappa_service.analyses.common.selection import as_whole_set
from kappa_service.arrays import Flags, Floats, Ints, distinct, stable_order, starts_of
from kappa_service.numerals import percent
from kappa_service.problems import show_some
from kappa_service.results.base import Name, Notice
from kappa_service.stats.design.spot_checks import Trait, check_weights, strata
from kappa_service.stats.patterns import entry_hashes
from kappa_service.study.ratings import Ratings
from kappa_service.study.study import Study

# Past this share of subjects that no check stands for, only limits can be given.
MOST_PASSED_OVER = 0.05


class BySubject(NamedTuple):
    """Some raters' ratings with one row for each subject, in whatever rounds they gave them."""

    ratings: Ratings
    subject: Ints  # of each row, among those sent
    cluster: Ints | None

    @classmethod
    def of(cls, study: Study, rater: int | None = None) -> "BySubject":
        """Gather one rater's ratings, or everyone's."""
        ratings = study.ratings
        entries = np.arange(len(ratings.level)) if rater is None else np.flatnonzero(ratings.who == rater)
        entries = entries[stable_order(study.rows[ratings.row[entries]])]
        examples, place = distinct(study.rows[ratings.row[entries]], study.n_rows_sent)
        rows = ratings.row[entries[examples]]
        count = study.n_in_rows[rows]
        gathered = Ratings(starts_of(np.bincount(place)), ratings.level[entries], count, ratings.n_levels)
        return cls(gathered, study.rows[rows], None if study.clusters is None else study.clusters[rows])

    def hashes(self) -> Ints:
        """Return a key that two subjects share if they got the same ratings."""
        return np.asarray(self.ratings.row_sums(entry_hashes(self.ratings)).view(np.intp))

    def strata(self, study: Study, is_checked: Flags) -> Ints:
        """Return each subject's stratum: by its mean on an ordered scale, and otherwise by the ratings themselves."""
        value = distinct(self.ratings.row_means(study.positions) if study.is_ordered else self.hashes())[1]
        return strata(value, self.ratings.frequency, is_checked, study.is_ordered)


@dataclass(frozen=True)
class SpotChecks:
    """The arrays have a place for each subject that was sent, so they serve every group of the study."""

    weight: Floats
    is_passed_over: Flags
    chosen_by: list[Name]  # the candidates whose ratings decided who was checked
    is_weighted: bool = False

    @classmethod
    def of(cls, everyone: Study, people: Study, candidates: list[int]) -> "SpotChecks":
        n_sent = everyone.n_rows_sent
        count, is_checked = np.zeros(n_sent), np.zeros(n_sent, bool)
        count[everyone.rows], is_checked[people.rows] = everyone.ratings.frequency, True
        weight, is_passed_over, rated = np.ones(n_sent), np.zeros(n_sent, bool), np.flatnonzero(count)
        if is_checked[rated].all():
            return cls(weight, is_passed_over, [])
        traits = [Trait(stratum[rated], *more) for stratum, *more in _traits(everyone, candidates, is_checked)]
        weight[rated], is_passed_over[rated], used = check_weights(traits, count[rated], is_checked[rated])
        chosen_by = [everyone.raters[candidates[trait]] for trait in dict.fromkeys(used) if trait < len(candidates)]
        return cls(weight, is_passed_over, chosen_by, bool(used))

    @classmethod
    def beside(cls, everyone: Study, people: list[Name], candidates: list[Name]) -> "SpotChecks":
        """Find the checks from the raters' names."""
        of_people, of_candidates = (np.flatnonzero(everyone.flagged(names)).tolist() for names in (people, candidates))
        return cls.of(everyone, everyone.keeping_raters(of_people), of_candidates)

    def share_passed_over(self, study: Study) -> float:
        """Return the share of the study's subjects that are unlike every checked one."""
        return float(np.average(self.is_passed_over[study.rows], weights=study.ratings.frequency))

    def following(self, weighted: Study) -> "SpotChecks":
        """Give each subject of a study the weight that it has there."""
        weight = self.weight.copy()
        weight[weighted.rows] = weighted.ratings.frequency / weighted.n_in_rows
        return replace(self, weight=weight, is_weighted=True)

    def applied_to(self, people: Study) -> Study:
        """Weight the people's subjects so that they stand for all."""
        weight, ratings = self.weight[people.rows], people.ratings
        if not self.is_weighted or np.ptp(weight) < 1e-9:
            return people
        if people.n_sampled is None:
            return as_whole_set(people, weight)
        weight /= np.average(weight, weights=ratings.frequency)
        return replace(people, ratings=replace(ratings, frequency=ratings.frequency * weight))

    def notices(self, everyone: Study) -> Iterator[Notice]:
        trait = f"how {show_some(self.chosen_by)} rated them" if self.chosen_by else "their groups or their disputes"
        start = f"The subjects that people checked differ from the rest in {trait}"
        if (passed_over := self.share_passed_over(everyone)) > MOST_PASSED_OVER:
            yield Notice(
                "checks_selected",
                f"{start}, and {percent(passed_over)} of the subjects are of a kind that was never checked. Nothing "
                "shows how often a candidate is wrong on those, so it has no kappa or sensitivity, and any agreement "
                "among the people is that on the checked subjects alone. Have a random sample of the rest rated.",
            )
        elif self.is_weighted:
            yield Notice(
                "checks_selected",
                f"{start}. Each checked subject is weighted by how many it stands for, so the figures hold for all "
                "subjects, and differ from those that the counts alone would give.",
            )


def _traits(everyone: Study, candidates: list[int], is_checked: Flags) -> list[Trait]:
    """List what could have decided on a check: each candidate's rating, whether they differ, and the group."""
    traits, n_sent = [], everyone.n_rows_sent
    last, n_raters, differ = np.zeros(n_sent, np.intp), np.zeros(n_sent, np.intp), np.zeros(n_sent, bool)
    for candidate in candidates:
        own, stratum = BySubject.of(everyone, candidate), np.full(n_sent, -1)
        stratum[own.subject] = own.strata(everyone, is_checked[own.subject])
        traits.append(Trait(stratum))
        lowest = np.minimum.reduceat(own.ratings.level, own.ratings.starts[:-1])
        highest = np.maximum.reduceat(own.ratings.level, own.ratings.starts[:-1])
        differ[own.subject] |= (lowest != highest) | ((n_raters[own.subject] > 0) & (last[own.subject] != lowest))
        last[own.subject] = lowest
        n_raters[own.subject] += 1
    if len(candidates) > 1:
        traits.append(Trait(np.where(n_raters > 1, differ, -1)))
    if everyone.groups:
        group = np.full(n_sent, -1)
        group[everyone.rows] = everyone.groups.codes
        traits.append(Trait(group, is_a_rating=False))
    return traits
