"""A chosen method: its figures, and its reasons in words. `choice.py` makes the choice."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from kappa_service.analyses.common.by_group import GroupKey, each_group
from kappa_service.analyses.common.context import Context, HeadingFields
from kappa_service.analyses.common.fits import kappas_without
from kappa_service.analyses.common.warnings import about_selection
from kappa_service.analyses.estimate.answer import coefficient, estimate, without_figures
from kappa_service.analyses.icc.answer import icc, intraclass
from kappa_service.analyses.judges.second_reads import SecondReads
from kappa_service.analyses.judges.spot_checks import SpotChecks
from kappa_service.arrays import Flags, Floats, Ints
from kappa_service.lazy import lazy
from kappa_service.problems import counted, show_some
from kappa_service.results.base import Name, Notice
from kappa_service.results.estimate import Coefficient, Estimate
from kappa_service.results.icc import IccAnswer
from kappa_service.results.method import MOST_NAMED, LeftOut, MethodUsed, Role
from kappa_service.stats.design.panels import is_thin, separate_panels
from kappa_service.stats.estimators import Estimator
from kappa_service.stats.influence import Fit

_WHY_LEFT_OUT: dict[Role, str] = {
    "gold": "The gold standard, {}, is not counted as a rater.",
    "candidate": "A candidate is not counted as one of the raters: {}.",
    "tie-breaker": "Left out as a tie-breaker, who mostly saw disputed subjects and would skew the figure: {}.",
    "not on the panel": "Left out as not on the panel that you named: {}.",
}


@dataclass(frozen=True, eq=False)
class Method:
    """The coefficient, weights and ratings by which a study is analysed, with the reasons for that choice."""

    everyone: Context  # all the ratings, under the method's weights
    voters: Context  # all the ratings of the people, with those that broke ties
    context: Context  # the ratings that the figure rests on
    roles: dict[int, Role]  # of the raters who are not on the panel, by their number in `everyone`
    estimator: Estimator  # on scores it is alpha, which gives the breakdowns their distance
    uses_icc: bool
    why: str  # a sentence on the choice of coefficient
    n_tie_breaks: int  # the ratings that are in `voters` but not in `context`
    people_overlap: bool  # If no two people share a subject, `voters` and `context` hold gold or candidates too.
    second_reads: SecondReads | None = None  # where earlier ratings decided which subjects got a second
    checks: SpotChecks | None = None  # where candidates' ratings decided what people read, and `context` is weighted

    @property
    def name(self) -> str:
        return "icc" if self.uses_icc else self.estimator.name

    @property
    def panel(self) -> list[Name]:
        """The raters in the figure; empty where nobody knows who rated."""
        return self.context.study.raters

    def has_role(self, *roles: Role) -> Flags:
        """Flag the raters of `everyone` who have one of these roles."""
        has_role = np.zeros(len(self.everyone.study.raters), bool)
        has_role[[rater for rater, role in self.roles.items() if role in roles]] = True
        return has_role

    def named(self, role: Role) -> list[Name]:
        return [self.everyone.study.raters[rater] for rater, own in self.roles.items() if own == role]

    @lazy
    def is_on_panel(self) -> Flags:
        """For each rater of `everyone`, whether their ratings are in the figure."""
        return self.everyone.study.flagged(self.panel) if self.roles else ~self.has_role()

    @lazy
    def comparison(self) -> tuple[list[Name], list[Name]] | None:
        """The raters who are measured and those whom they are set against, or None if two people share a subject."""
        if self.people_overlap:
            return None
        measured = [name for name in self.named("candidate") if name in self.panel]
        measured = measured or [name for name in self.panel if name not in self.named("gold")]
        return measured, [name for name in self.panel if name not in measured]

    @property
    def is_unconfirmed(self) -> bool:
        """Whether second readers saw only what had been flagged, so that nothing shows what was missed."""
        return self.second_reads is not None and self.second_reads.weights is None

    @property
    def weighs_second_reads(self) -> bool:
        return self.second_reads is not None and not self.is_unconfirmed

    @property
    def has_figure(self) -> bool:
        """Whether there is one figure for the study. Candidates with no panel of people only have one each."""
        if self.is_unconfirmed:
            return False
        return self.people_overlap or sum(name in self.panel for name in self.named("candidate")) < 2

    @lazy
    def _panel_of_patterns(self) -> Ints:
        return separate_panels(self.context.paired) if self.panel else np.zeros(1, np.intp)

    @lazy
    def n_panels(self) -> int:
        """The number of separate panels; 0 unless there are two or more. No figure depends on it."""
        n = int(self._panel_of_patterns.max()) + 1
        return n if n > 1 else 0

    def rows_by_panel(self) -> list[Ints]:
        """Return the rows of `context.study` in each separate panel."""
        if not self.n_panels:
            return []
        of_row = np.append(self._panel_of_patterns, -1)[self.context.patterns().index]
        rows = of_row.argsort(kind="stable")
        return np.split(rows, of_row[rows].searchsorted(range(self.n_panels)))[1:]

    def on(self, rows: Ints) -> "Method | None":
        """Return the same method on some rows of `context.study`; None if none of them has two ratings."""
        study = self.context.study.select(rows)
        return replace(self, context=Context(study)) if study.has_overlap else None

    @property
    def has_groups(self) -> bool:
        return self.everyone.study.groups is not None

    def by_group(self) -> Iterator[tuple[GroupKey, "Method | None"]]:
        """Yield each group under this method, so that figures can be set side by side; None if no two raters meet."""
        wholes = dict.fromkeys((self.everyone, self.voters, self.context))  # They are often one and the same.
        for parts in zip(*(each_group(whole.study) for whole in wholes), strict=True):
            by_whole = zip(wholes, parts, strict=True)
            own = {whole: Context(part) for whole, (_, part) in by_whole if part and part.has_overlap}
            yield parts[0][0], self._on_parts(own) if self.everyone in own else None

    def _on_parts(self, own: dict[Context, Context]) -> "Method":
        """Return this method on one group. `own` maps each context to the group's part of it, if raters meet there."""
        everyone, role_of = own[self.everyone], {self.everyone.study.raters[i]: role for i, role in self.roles.items()}
        roles = {i: role_of[name] for i, name in enumerate(everyone.study.raters) if name in role_of}
        if self.context not in own:
            return replace(
                self, everyone=everyone, voters=everyone, context=everyone, roles=roles, people_overlap=False
            )
        return replace(self, everyone=everyone, voters=own[self.voters], context=own[self.context], roles=roles)

    def overall(self) -> Coefficient | IccAnswer | None:
        """Return the coefficient with its test and interval, if there is one for the whole study."""
        return self.with_interval() if self.has_figure else None

    def under(self, estimator: Estimator, weights: str) -> "Method":
        """Return the method with another coefficient and other weights, on the same ratings."""
        return replace(self, context=self.context.under(weights), estimator=estimator, uses_icc=False)

    def with_interval(self) -> Coefficient | IccAnswer:
        """Return the coefficient with its test and interval."""
        return icc(self.context) if self.uses_icc else coefficient(self.context, self.estimator)

    def headline(self) -> Estimate | IccAnswer:
        """Return the coefficient with its test and interval, each level's figures, the diagnostics and the warnings."""
        if not self.has_figure:
            return without_figures(self.context, self.estimator).replace(warnings=list(self.notices()))
        answer = icc(self.context) if self.uses_icc else estimate(self.context, self.estimator)
        if self.comparison:
            answer.n_raters = len(self.comparison[0])
        return answer.replace(warnings=[*self.notices(), *answer.warnings])

    def by_subject(self) -> Fit:
        """Fit the coefficient with each row of the study as a unit."""
        return self.context.by_subject(self.estimator)

    def fitted(self) -> Fit:
        return self.context.fitted(self.estimator)

    def kappa(self) -> float:
        """Return the coefficient's value alone, or NaN if the study has none."""
        if not self.has_figure:
            return np.nan
        if self.uses_icc:
            return intraclass(self.context.study).value
        return float(self.context.by_pattern(self.estimator).kappa[0])

    @lazy
    def without_each_rater(self) -> Floats:
        if not self.has_figure:
            return np.full(len(self.panel), np.nan)
        if self.uses_icc:
            return intraclass(self.context.study).without_each_rater()
        return kappas_without(self.context, self.estimator)

    def heading(self) -> HeadingFields:
        """Return the fields of a result that say what was analysed."""
        fields, own = self.context.heading(), self.context.heading(self.estimator)
        fields["weights"], fields["metric"] = own["weights"], own["metric"]
        return fields

    def described(self) -> MethodUsed:
        names, context = self.everyone.study.raters, self.context
        left_out = [LeftOut(rater=names[rater], role=role) for rater, role in self.roles.items()]
        panel = [name for rater, name in enumerate(names) if rater not in self.roles]
        return MethodUsed(
            estimator=self.name,
            weights=self.heading()["weights"],
            panel=panel[:MOST_NAMED] if names else None,
            left_out=left_out[:MOST_NAMED],
            is_crowd=len(panel) > 2 and bool(is_thin(context.n_ratings / context.n_raters, context.n_subjects)),
            reasons=[self.why, *self._about_scale(), *self._about_raters()],
        )

    def _about_scale(self) -> Iterator[str]:
        study = self.context.study
        if not study.is_categorical:
            return
        if study.options.weights is not None:
            yield "The weights are the ones that you chose."
        elif study.kind.why_weights:
            yield study.kind.why_weights
        elif study.scale == "nominal":
            yield "The levels have no order, so every disagreement counts alike."
        elif self.estimator.own_metric:
            yield f"The scale is {study.scale}, so alpha's {study.scale} metric gives credit for near misses."
        elif study.is_weighted:
            yield "The scale is ordered, so linear weights give credit for near misses."
        if off_scale := study.options.off_scale:
            yield f"With no place in the order, {show_some(off_scale)} fully disagrees with any other level."

    def _about_raters(self) -> Iterator[str]:
        for role, words in _WHY_LEFT_OUT.items():
            if role != "tie-breaker" and (names := self.named(role)):
                yield words.format(show_some(names))
        yield from (notice.message for notice in self.notices())
        if self.roles and self.people_overlap:
            yield f"The figure is that of {show_some(self.panel)}."

    def notices(self) -> Iterator[Notice]:
        """Warn of each choice that nobody asked for and that makes the figure differ from a plain tool's."""
        if self.comparison:
            yield Notice("panel_too_small", self._about_comparison(*self.comparison))
        if names := self.named("tie-breaker"):
            why = _WHY_LEFT_OUT["tie-breaker"].format(show_some(names))
            yield Notice("tie_breaker", f"{why} Agreement is that of the first raters.")
        elif self.n_tie_breaks:
            yield Notice(
                "extra_ratings_on_disputes",
                "Disputed subjects got more ratings than the rest. A tie-break mostly sides with someone, and would "
                f"raise the figure, so it leaves out {counted(self.n_tie_breaks, 'rating')} and is that of the first "
                "raters.",
            )
        elif self.everyone.options.panel is not None:
            yield from about_selection(self.context)
        if self.checks:
            yield from self.checks.notices(self.everyone.study)
        if self.second_reads:
            yield Notice("second_reading_selected", self._about_second_reads(self.second_reads.cause))
        if self.n_panels:
            keeps_apart = self.uses_icc or (self.estimator.by_rater and not self.context.uses_singles(self.estimator))
            effect = (
                "Each is measured against its own subjects, so a difference between panels is not taken for agreement."
                if keeps_apart
                else "This coefficient pools them, which overstates agreement if their subjects differ."
            )
            yield Notice("separate_panels", f"The raters form {self.n_panels:,} separate panels. {effect}")

    def _about_comparison(self, measured: list[Name], reference: list[Name]) -> str:
        start = "No two people rated the same subject, so there is no agreement among them to measure."
        if not self.has_figure:
            return f"{start} Each candidate has a figure of its own."
        if not reference:
            return f"{start} The figure is that of {show_some(measured)}."
        return f"{start} The figure sets {show_some(measured)} against {show_some(reference)}."

    def _about_second_reads(self, cause: str) -> str:
        start = f"Whether a subject got a second rating depended on {cause}"
        if self.is_unconfirmed:
            return (
                f"{start}, and the usual first rating was never confirmed. Nothing shows how much the first rater "
                "missed, so there is no figure. Have a random sample of the other subjects rated again."
            )
        n_all, noun = round(self.voters.study.ratings.frequency.sum()), self.context.study.row_noun
        return (
            f"{start}. So that the figure is that of all {n_all:,} {noun}s, the {self.context.n_subjects:,} with two "
            "ratings are weighted to stand for them; the tables are weighted too."
        )
