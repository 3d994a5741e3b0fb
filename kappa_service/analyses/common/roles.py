"""The raters whom a request sets apart from the panel: a gold standard, candidates, and those it leaves out."""

from collections.abc import Sequence

from kappa_service.problems import refusal, show
from kappa_service.results.base import Name
from kappa_service.results.method import Role
from kappa_service.study.shapes import find_rater
from kappa_service.study.study import Study


def named_roles(study: Study) -> dict[int, Role]:
    """Return the role of each rater whom the request sets apart from the panel, by the rater's number."""
    options = study.options
    if not options.names_roles:
        return {}
    names = study.known_raters("Naming a gold standard, a candidate or a panel")
    roles: dict[int, Role] = {}
    places: dict[Role, Sequence[tuple[str, Name]]] = {
        "gold": _with_pointers("gold", options.gold),
        "candidate": [
            *_with_pointers("candidate", options.candidate),
            *_with_pointers("candidates", options.candidates),
        ],
    }
    for role, named in places.items():
        for pointer, name in named:
            if roles.setdefault(named_rater(study, name, pointer), role) != role:
                raise refusal(pointer, "invalid", "The candidate cannot be the gold standard too.")
    if options.baseline is not None:
        _check_baseline(options.baseline, options.candidates or [])
    if options.panel is None:
        return roles
    panel = set()
    for pointer, name in _with_pointers("panel", options.panel):
        panel.add(rater := named_rater(study, name, pointer))
        if rater in roles:
            raise refusal(pointer, "invalid", f"{show(name)} is named as {roles[rater]}, so cannot be on the panel.")
    return {rater: roles.get(rater, "not on the panel") for rater in range(len(names)) if rater not in panel}


def _check_baseline(baseline: Name, candidates: list[Name]) -> None:
    if str(baseline) not in map(str, candidates):
        raise refusal("/baseline", "invalid", f"The baseline must be one of `candidates`, and {show(baseline)} is not.")
    if len(candidates) < 2:
        raise refusal("/baseline", "invalid", "Name another candidate in `candidates`, to set against the baseline.")


def named_rater(study: Study, name: Name, pointer: str) -> int:
    """Return the number of a rater who was given a role."""
    if study.options.raters and str(name) not in map(str, study.options.raters):
        message = f"{show(name)} is not among `raters`, which must list everyone whose ratings are used."
        raise refusal(pointer, "invalid", message)
    return find_rater(name, study.raters, pointer)


def _with_pointers(field: str, given: Name | list[Name] | None) -> list[tuple[str, Name]]:
    """Return the names in a field of the request, each with its pointer."""
    if isinstance(given, list):
        return [(f"/{field}/{i}", name) for i, name in enumerate(given)]
    return [] if given is None else [(f"/{field}", given)]
