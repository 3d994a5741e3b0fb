"""What to fix first."""

from typing import Annotated, Literal, TypeAlias

from kappa_service.results.base import Label, Result

AdviceKind: TypeAlias = Literal["rater", "levels", "group", "subjects", "gold", "question"]


class Advice(Result):
    kind: Annotated[AdviceKind, "What to look into. `question` occurs only in a batch."]
    names: Annotated[list[Label], "The raters, levels, groups or subjects that are meant; empty if none stands out."]
    message: Annotated[str, "For a person; its wording may change."]


AdviceField: TypeAlias = Annotated[list[Advice], "What to fix first, the most urgent first."]
