"""The kinds of rating. A new one is a file here and a line in `kind_asked_for`."""

from kappa_service.problems import refusal
from kappa_service.study.kinds.base import Kind
from kappa_service.study.kinds.categories import Categories
from kappa_service.study.kinds.given_distances import GivenDistances
from kappa_service.study.kinds.off_scale import PartlyOrdered
from kappa_service.study.kinds.scores import ContinuousScores
from kappa_service.study.kinds.sets import Sets
from kappa_service.study.kinds.texts import Texts
from kappa_service.study.kinds.tree import Tree
from kappa_service.study.options import Options

__all__ = ["Kind", "kind_asked_for"]


def kind_asked_for(options: Options) -> type[Kind]:
    """Return the kind of rating that the request's options imply. It is never guessed from the cells."""
    by_option: list[tuple[str, object, type[Kind]]] = [
        ("scale", options.scale == "text", Texts),
        ("multi_label", options.multi_label, Sets),
        ("parents", options.parents, Tree),
        ("off_scale", options.off_scale, PartlyOrdered),
        ("distances", options.distances is not None, GivenDistances),
    ]
    asked = [(name, kind) for name, is_asked, kind in by_option if is_asked]
    if len(asked) > 1:
        (first, _), (second, _) = asked[:2]
        message = f"`{first}` and `{second}` each say how far apart two ratings are. Send only one of them."
        raise refusal(f"/{second}", "invalid", message)
    return asked[0][1] if asked else Categories if options.levels else ContinuousScores
