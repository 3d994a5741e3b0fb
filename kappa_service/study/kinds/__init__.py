"""The kinds of rating. A new one is a file here and a line in `kind_asked_for`."""

from kappa_service.study.kinds.base import Kind
from kappa_service.study.kinds.categories import Categories
from kappa_service.study.kinds.scores import ContinuousScores
from kappa_service.study.kinds.sets import Sets
from kappa_service.study.options import Options

__all__ = ["Kind", "kind_asked_for"]


def kind_asked_for(options: Options) -> type[Kind]:
    """Return the kind of rating that the request's options imply. It is never guessed from the cells."""
    if options.multi_label:
        return Sets
    return Categories if options.levels else ContinuousScores
