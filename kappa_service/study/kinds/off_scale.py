"""Ratings on an ordered scale that also has answers with no place in the order, such as "cannot tell"."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from kappa_service.arrays import Flags, Floats
from kappa_service.problems import Choice, Problem, did_you_mean, refusal, show, show_some
from kappa_service.results.base import Label
from kappa_service.stats.distances import Distance, metrics
from kappa_service.study.coded import identity
from kappa_service.study.kinds.base import scale_of
from kappa_service.study.kinds.categories import Categories
from kappa_service.study.labels import NOT_RATED_WORDS, LabelReader, loose
from kappa_service.study.options import Options, Weights

# They are matched without letter case, apostrophes, hyphens and underscores. "-" is left out, as it can be a grade.
_NO_GRADE = NOT_RATED_WORDS - {"-", "--", "\N{EN DASH}"} | {"does not apply", "doesnt apply", "inapplicable", "other"}
_NO_GRADE |= {"dont know", "do not know", "i dont know", "dk", "unknown", "no opinion", "no answer", "abstain"}
_NO_GRADE |= {"prefer not to say", "none of the above", "ungradable", "ungradeable", "unreadable", "not evaluable"}
_NO_GRADE |= {"not assessable", "not assessed", "not observed", "not enough information", "insufficient information"}
_CANNOT = ("cannot ", "cant ", "can not ", "unable to ")
_JUDGING = ("tell", "say", "judge", "rate", "assess", "determine", "decide", "evaluate", "grade", "answer", "score")
_NO_GRADE |= {cannot + verb for cannot in _CANNOT for verb in _JUDGING}
_NO_GRADE |= {f"cannot be {done}" for done in ("determined", "assessed", "judged", "rated", "evaluated")}
_DOUBT = {"unsure", "not sure", "unclear", "uncertain", "undecided", "indeterminate"}  # between "no" and "yes", a grade
_PLAIN = str.maketrans("_-", "  ", "'\N{RIGHT SINGLE QUOTATION MARK}")


class PartlyOrdered(Categories):
    """The levels on the scale keep the distances that they would have alone. Any other is 1 from every level."""

    places_every_value = False  # so nothing takes a mean or a median of such ratings

    def __init__(self, levels: list[Label], is_on_scale: Flags, scale: Categories) -> None:
        positions = np.full(len(levels), np.nan)
        positions[is_on_scale] = scale.positions
        super().__init__(levels, positions)
        self._is_on_scale, self._scale = is_on_scale, scale

    @classmethod
    def option_problems(cls, options: Options) -> Iterator[Problem]:
        if scale_of(options) == "nominal":
            message = "`off_scale` is for an ordered scale. On a nominal one, every level is as far from every other."
            yield Problem("/off_scale", "invalid", message)
        declared = set(map(identity, options.levels or []))
        for i, level in enumerate(options.off_scale or []):
            if identity(level) not in declared:
                message = f"{show(level)} is not in levels; {did_you_mean(level, options.levels or [])}"
                yield Problem(f"/off_scale/{i}", "unknown_label", message)

    @classmethod
    def of(cls, reader: LabelReader, options: Options) -> Self:
        n_off, n_all = (np.bincount(reader.merged_index, flags) for flags in (are_off_scale(options), None))
        if ((n_off > 0) & (n_off < n_all)).any():
            raise refusal("/merge", "invalid", "This joins a level on the scale with one that is off it.")
        grades = [level for level, off in zip(reader.levels, n_off, strict=True) if not off]
        if len(grades) < 2:
            raise refusal("/off_scale", "invalid", "Two or more levels must remain on the scale.")
        return cls(reader.levels, n_off == 0, Categories.placed(grades, options))

    def metric(self, scale: str, totals: Floats) -> Distance:
        return metrics.WithOffScale(self._scale.metric(scale, totals[self._is_on_scale]), self._is_on_scale)

    def weighted_distance(self, weights: Weights) -> Distance:
        return metrics.WithOffScale(self._scale.weighted_distance(weights), self._is_on_scale)

    def scale_in_words(self, scale: str) -> str:
        others = show_some([self.levels[i] for i in np.flatnonzero(~self._is_on_scale)])
        return f"{self._scale.scale_in_words(scale)}, and also {others}, which fully disagreed with any other level"


def are_off_scale(options: Options) -> list[bool]:
    """Flag each of the declared levels that the request lists in `off_scale`."""
    listed = set(map(identity, options.off_scale or []))
    return [identity(level) in listed for level in options.levels or []]


def _plain_name(level: Label) -> str:
    name = str(loose(level))
    return name if name in _NO_GRADE else name.translate(_PLAIN).strip() or name


def may_be_off_scale(level: Label) -> bool:
    """Judge a level by its name alone, for when the order is not known yet."""
    return (name := _plain_name(level)) in _NO_GRADE or name in _DOUBT


def _seem_off_scale(levels: list[Label]) -> list[Label]:
    """Return the levels whose names say that they are no grade. A word of doubt may be one, unless it is at an end."""
    names = list(map(_plain_name, levels))
    rest = [i for i, name in enumerate(names) if name not in _NO_GRADE]
    grades = set(rest) - {i for i in rest[:1] + rest[-1:] if names[i] in _DOUBT}
    return [level for i, level in enumerate(levels) if i not in grades] if len(grades) >= 2 else []


def off_scale_question(options: Options) -> Iterator[Problem]:
    """Ask about such levels on an ordered scale, where each would pass for a grade, unless the request has answered."""
    gives_each_pair = options.distances is not None or np.ndim(options.weights) == 2  # type: ignore[arg-type]
    if options.off_scale is not None or gives_each_pair or scale_of(options) == "nominal":
        return
    if doubtful := _seem_off_scale(levels := options.levels or []):
        grades = [level for level in levels if level not in doubtful]
        choices = (
            Choice("A real answer, with no place in the order", {"off_scale": doubtful}),
            Choice(
                "It means that the subject was not rated", {"levels": grades, "missing": [*options.missing, *doubtful]}
            ),
            Choice("A grade like the others, where it is listed", {"off_scale": []}),
        )
        message = (
            f"The scale is ordered, but {show_some(doubtful)} may have no place in the order. List such a level in "
            "`off_scale` if it is a real answer, or move it to `missing` if it means not rated. If it is a grade, "
            "send `off_scale: []`."
        )
        yield Problem("/off_scale", "ambiguous", message, choices=choices)
