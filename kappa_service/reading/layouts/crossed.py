"""Finds the headings of a wide sheet that cross two things: questions by raters, or rounds by raters."""

import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from kappa_service.problems import show, show_some
from kappa_service.reading.frame import match_name, names_in
from kappa_service.reading.header import JOIN
from kappa_service.reading.headings import has_role, is_about_ratings, is_numbered_rater, is_round_name, is_unnamed
from kappa_service.reading.layouts.plan import Branch, Fork, left_out
from kappa_service.reading.layouts.profile import ColumnProfile, Profile, likenesses, names_of

Crossing = dict[str, dict[str, str]]  # the columns, by one part of their heading and then by the other

PLAIN = "(plain)"  # the second part of a heading that has only a first, as `tone` has beside `tone1` and `tone2`
_CUTS = re.compile(r"[ _.:/|(\[-]+|(?<=[^\W\d_])(?=\d+$)|(?<=\d)(?=[^\W\d_]{3})|(?<=[a-z])(?=[A-Z])")


def crossed_fork(profile: Profile, free: list[ColumnProfile], raters: list[ColumnProfile]) -> Fork | None:
    """Offer each way to read crossed headings. `raters` are the columns that would be raters otherwise."""
    rules = profile.rules
    usable = [c.name for c in free if c.may_be_labels and not (is_about_ratings(c.name) or is_unnamed(c.name))]
    crossing = _best_crossing(usable) if rules.named_raters.isdisjoint(profile.columns) else {}
    ways = [way for way in (crossing, _turned(crossing)) if _may_be_questions(profile, way, raters)]
    if not ways:
        return None

    def are_rounds(way: Crossing) -> bool:
        return all(map(is_round_name, way)) or (rules.needs_rounds and all(map(str.isdecimal, way)))

    def signs(way: Crossing) -> tuple[bool, ...]:
        """List, from the strongest, what speaks for the way's outer parts being questions or rounds."""
        inner = _turned(way)
        is_asked_for = bool(rules.question and match_name(rules.question, way))
        are_numbered = all(part.isdecimal() or len(part) == 1 or part == PLAIN for part in inner)
        are_named = not rules.named_raters.isdisjoint(inner)
        return is_asked_for, are_rounds(way), are_named, all(map(is_numbered_rater, inner)), are_numbered

    # Raters agree on one question more than one rater's answers to several do.
    ways.sort(key=lambda way: (signs(way), _agreement(profile, way)), reverse=True)
    best, other = ways[0], ways[-1]
    is_clear = (
        best is other or signs(best) > signs(other) or _agreement(profile, best) > _agreement(profile, other) + 0.25
    )
    doubt = "" if is_clear else f"The headings cross {show_some(list(best))} with {show_some(list(other))}."

    def branch(key: str, way: Crossing) -> Branch:
        paired = set(names_in(way))
        lost = left_out([c.name for c in raters if c.name not in paired], "its heading pairs no question with a rater")
        label = f"the {key} are {show_some(list(way), 4)}, and the raters {show_some(list(_turned(way)), 4)}"
        return Branch(label, {key: way}, notices=lost)

    first_key, second_key = ("rounds", "questions") if are_rounds(best) else ("questions", "rounds")
    branches = [branch(first_key, best), *(branch("questions", way) for way in ways[1:] if not is_clear)]
    if PLAIN in (by_rater := _turned(best)) and len(by_rater) > 2:
        branches.insert(1, branch(first_key, _turned({part: by_rater[part] for part in by_rater if part != PLAIN})))
        doubt = doubt or f"Is {show(next(iter(by_rater[PLAIN].values())))} a rater's, like the headings that add to it?"
    pooled = [Branch("every column is a rater of one question", {"raters": names_of(raters)})] * (len(raters) > 1)
    return Fork([*branches, *pooled, branch(second_key, best), branch("rounds", _turned(best))], doubt)


def questions_by_subject(names: list[str]) -> Crossing:
    """Find a few questions that a form asks of each of many subjects, as in `photo1_calm` and `photo1_safe`."""
    crossing = _best_crossing(names)
    by_question = min(crossing, _turned(crossing), key=len)
    return by_question if 10 * len(set(names_in(crossing))) > 9 * len(names) else {}


def _splits(name: str) -> Iterator[tuple[Any, str, str]]:
    """Yield each way to cut a heading in two, under a key that is the same for headings cut alike."""
    if JOIN in name:
        yield JOIN, *name.split(JOIN, 1)  # type: ignore[misc]
        return
    cuts = [match.span() for match in _CUTS.finditer(name[:200])]
    for i, (start, end) in enumerate(cuts):
        if (left := name[:start]) and (right := name[end:].rstrip(")]")):
            yield from ((i, left, right), (i - len(cuts), left, right))


def _best_crossing(names: list[str]) -> Crossing:
    """Find the way to cut the headings under which most of them cross."""
    known = set(names)
    ways: dict[Any, Crossing] = defaultdict(lambda: defaultdict(dict))
    for name in names:
        for key, left, right in _splits(name):
            if left in known:
                ways[key][left][PLAIN] = left
            if right in known:
                ways[key][PLAIN][right] = right
            ways[key][left][right] = name
    crossings = [_recurring(_turned(_recurring(_turned(_recurring(way))))) for way in ways.values()]
    return max(crossings, key=lambda way: (len(set(names_in(way))), -len(way) * len(_turned(way))), default={})


def _recurring(crossing: Crossing) -> Crossing:
    kept = {outer: inner for outer, inner in crossing.items() if len(inner) > 1}
    return kept if len(kept) > 1 else {}


def _turned(crossing: Crossing) -> Crossing:
    turned: Crossing = {}
    for outer, inner in crossing.items():
        for part, name in inner.items():
            turned.setdefault(part, {})[outer] = name
    return turned


def _may_be_questions(profile: Profile, way: Crossing, raters: list[ColumnProfile]) -> bool:
    """Each question's columns must share their labels, and most columns of ratings must be among them."""
    if not way or any(has_role(part, "rater") for part in way):  # as in model_1, model_2, judge_1 and judge_2
        return False
    for inner in way.values():
        first, *rest = (profile.columns[name] for name in inner.values())
        if not all((first.holds_numbers and c.holds_numbers) or first.vocabulary & c.vocabulary for c in rest):
            return False
    if profile.rules.question and match_name(profile.rules.question, way):
        return True
    rated = set(names_of(raters))
    n_rated_questions = sum(not rated.isdisjoint(inner.values()) for inner in way.values())
    return (n_rated_questions > 1 or not profile.rules.levels) and 2 * len(rated & set(names_in(way))) >= len(rated)


def _agreement(profile: Profile, way: Crossing) -> float:
    questions = ([profile.columns[name] for name in inner.values()] for inner in list(way.values())[:10])
    return fmean([likeness for columns in questions for likeness in likenesses(columns)] or [0])
