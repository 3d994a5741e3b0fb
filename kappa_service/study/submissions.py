"""Who submitted which of a tool's tasks, even if they answered nothing."""

from dataclasses import dataclass
from typing import Any

from kappa_service.study.coded import Coded


@dataclass(frozen=True)
class Submissions:
    tasks: list[Any]  # the id of each, in the file's order, with those that nobody has submitted
    subject: Coded  # by annotation
    rater: Coded
