"""The two sides of a comparison, each read as a study."""

from dataclasses import dataclass

from kappa_service.analyses.common.context import Context
from kappa_service.problems import Problem, Refusal, refuse_any
from kappa_service.results.base import Name
from kappa_service.study.data import SHAPES, Data
from kappa_service.study.from_request import read_study
from kappa_service.study.options import Fields, Options


@dataclass(frozen=True)
class SideStudy:
    name: str
    context: Context
    group: Name | None  # the one group that it is, if any
    own_fields: frozenset[str]  # those that the request gave under the side's name

    @property
    def owns_data(self) -> bool:
        return not self.own_fields.isdisjoint(SHAPES)


@dataclass(frozen=True)
class Sides:
    a: SideStudy
    b: SideStudy
    paired: bool | None  # None where the caller did not say

    @property
    def is_one_study(self) -> bool:
        return not (self.a.owns_data or self.b.owns_data)

    @property
    def is_split(self) -> bool:
        """Whether the sides are two groups of one study."""
        groups = {str(side.group) for side in (self.a, self.b) if side.group is not None}
        return self.is_one_study and len(groups) == 2


def read_sides(fields: Fields) -> Sides:
    """Read each side as a study, from its own data or else from those at the top level of the request.

    A side that picks `raters` keeps all whom it picks, even one who is named as gold or as a candidate.
    """
    sides, problems = [], []
    for name in "ab":
        own, own_fields = fields[name], frozenset(fields[name])
        overruled = () if own_fields.isdisjoint(SHAPES) else SHAPES
        merged = {key: value for key, value in fields.items() if key not in overruled} | own
        options = Options.of(merged).without_roles() if _picks(own) else Options.of(merged)
        try:
            sides.append(SideStudy(name, Context(read_study(Data.of(merged), options)), own.get("group"), own_fields))
        except Refusal as error:
            problems += [in_side(problem, name, own_fields) for problem in error.problems]
    refuse_any(dict.fromkeys(problems))
    return Sides(sides[0], sides[1], fields.get("paired"))


def _picks(side: Fields) -> bool:
    """Say whether a side's `raters` pick some of the raters, and do not just name its own columns."""
    names_columns = "table" in side or ("ratings" in side and side["ratings"].raters is None)
    return "raters" in side and not names_columns


def in_side(problem: Problem, name: str, own_fields: frozenset[str]) -> Problem:
    """Point into a side, if the field at fault was given there."""
    is_own = not problem.pointer or problem.pointer.split("/")[1] in own_fields
    return problem.under(f"/{name}") if is_own else problem
