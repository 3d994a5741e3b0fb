"""An analysis as the server, the library and the command all call it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from marshmallow import Schema

from kappa_service.analyses.common.context import Context
from kappa_service.problems import Refusal
from kappa_service.results.base import Answer, Notice
from kappa_service.schemas.fields import load
from kappa_service.schemas.requests import Data
from kappa_service.study.from_request import read_study
from kappa_service.study.study import Request, Study

_STUDY_FIELDS = {*Data().fields, "levels", "scale", "missing", "duplicates", "merge", "multi_label", "a", "b"}
_GROUPS_NOT_USED = Notice(
    "groups_not_used",
    "This analysis takes all the subjects together, whatever their group. For a figure by group, ask for the report.",
)
_OF_HEADLINE = ("null_kappa", "benchmark")
Prepare = Callable[[Request], Callable[[], Answer]]  # reads the data, and returns the analysis to run


@dataclass(frozen=True)
class Endpoint:
    summary: str
    description: str
    request: Schema
    response: type[Answer]
    prepare: Prepare

    @np.errstate(all="ignore")  # 0/0 is NaN, and is answered as undefined
    def answer(self, body: Any, is_disposable: bool = False) -> Answer:
        """Refuses with the problems in the options and those in the data at once."""
        request, problems = load(self.request, body)
        if is_disposable and request:
            body.clear()  # its rows are arrays now, and the analysis can use their memory
        if not problems:
            return self.prepare(request)()
        if "missing" in request and not any(p.pointer.split("/")[1] in _STUDY_FIELDS for p in problems):
            try:
                self.prepare(request | {"bootstrap": False, "confidence": 0.95})
            except Refusal as error:
                problems += error.problems
        raise Refusal(problems)


def of_study(analyse: Callable[[Context], Answer], takes_scores: bool = True, has_headline: bool = True) -> Prepare:
    def run(study: Study) -> Answer:
        answer = analyse(Context(study))
        if study.groups and not hasattr(answer, "groups"):
            answer.warnings.append(_GROUPS_NOT_USED)
        if not has_headline and (unused := [f"`{name}`" for name in _OF_HEADLINE if name in study.request]):
            message = f"This analysis makes no use of {' or '.join(unused)}. The report tests and grades its headline."
            answer.warnings.append(Notice("options_not_used", message))
        return answer

    return lambda request: partial(run, read_study(request, takes_scores))
