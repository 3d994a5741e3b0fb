"""Ratings that are levels in a tree, where a near relative is a smaller error than a stranger."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import takewhile
from typing import Self

import numpy as np

from kappa_service.arrays import Floats, Ints
from kappa_service.lazy import lazy
from kappa_service.problems import Problem, did_you_mean, pointer_to, refusal, refuse_any, show
from kappa_service.results.base import Label
from kappa_service.stats.distances import Distance, metrics
from kappa_service.study.kinds.base import problems_unless_nominal
from kappa_service.study.kinds.categories import WithOwnDistance
from kappa_service.study.labels import LabelReader, as_number, loose
from kappa_service.study.options import Options
from kappa_service.study.values import as_key

DEEPEST = 20  # Each depth gets a coefficient with its interval.

Lineage = tuple[str, ...]  # a node's ancestors from the top down, and then itself


class Tree(WithOwnDistance):
    default_weights = "tree"
    why_weights = "The levels form a tree, so two that share an ancestor disagree only in part."

    def __init__(self, levels: list[Label], lineages: list[Lineage], gives_credit: bool) -> None:
        super().__init__(levels, np.arange(1.0, len(levels) + 1))
        self._lineages, self._gives_credit = lineages, gives_credit  # Without credit, it only gives `by_depth`.

    @classmethod
    def option_problems(cls, options: Options) -> Iterator[Problem]:
        message = "With `parents`, the tree says how near two levels are, so they take no weights and no order."
        return problems_unless_nominal(options, message)

    @classmethod
    def of(cls, reader: LabelReader, options: Options) -> Self:
        declared = list(map(as_key, options.levels or []))
        parents = _in_one_spelling(options.parents or {}, declared)
        refuse_any(_stray_children(parents, [*declared, *options.merge]))
        members: list[list[Lineage]] = [[] for _ in reader.levels]
        for node, level in zip(declared, reader.merged_index, strict=True):
            members[level].append(_lineage(node, parents))
        lineages = [_joined(as_key(level), own, parents) for level, own in zip(reader.levels, members, strict=True)]
        return cls(reader.levels, lineages, gives_credit=options.weights is None)

    @lazy
    def by_depth(self) -> list[Ints]:
        """For each depth from the top, a number for the node that each level is cut to. A shallower level stays."""
        cuts = []
        for depth in range(1, max(map(len, self._lineages)) + 1):
            number: dict[Lineage, int] = {}
            cuts.append(np.array([number.setdefault(lineage[:depth], len(number)) for lineage in self._lineages]))
        return cuts

    @lazy
    def _distance(self) -> Distance:
        return metrics.in_tree(self.by_depth, np.array(list(map(len, self._lineages))))

    def metric(self, scale: str, totals: Floats) -> Distance:
        return self._distance if self._gives_credit else super().metric(scale, totals)

    def metric_name(self, scale: str) -> str:
        return "tree" if self._gives_credit else scale

    def metric_in_words(self, scale: str) -> str:
        return f"the {self.metric_name(scale)} metric"

    def scale_in_words(self, scale: str) -> str:
        credit = ", where two agree by the share of their paths that they have in common (Wu and Palmer 1994)"
        return f"{len(self.levels):,} categories in a tree of depth {len(self.by_depth)}{credit * self._gives_credit}"


def _in_one_spelling(parents: Mapping[str, str], levels: list[str]) -> dict[str, str]:
    """Take a parent that differs from a node only in case or spacing for that node, unless the node is its child."""

    def key(name: str) -> Hashable:
        """A codebook's branches 1.1 and 1.10 are two, though they are equal as numbers."""
        return loose(name) if as_number(name) is None else name.strip()

    def node_meant(parent: str) -> str:
        node = first_spelling[key(parent)]
        return parent if parent in nodes or parents.get(node) == parent else node

    nodes = {*levels, *parents}
    first_spelling = {key(name): name for name in reversed([*levels, *parents, *parents.values()])}
    return {child: node_meant(parent) for child, parent in parents.items()}


def _stray_children(parents: Mapping[str, str], levels: list[str]) -> Iterator[Problem]:
    """Name the keys that lead to no level. A mistyped one would leave its level at the top without a word."""
    known = {*levels, *parents.values()}
    for child in parents:
        if child not in known:
            message = f"{show(child)} is neither a level nor a parent; {did_you_mean(child, levels)}"
            yield Problem(pointer_to("parents", child), "unknown_label", message)


def _lineage(node: str, parents: Mapping[str, str]) -> Lineage:
    lineage: Lineage = (node,)
    while (parent := parents.get(lineage[0])) is not None:
        if parent in lineage:
            message = f"{show(parent)} is its own ancestor. A level at the top has no entry in `parents`."
            raise refusal(pointer_to("parents", lineage[0]), "invalid", message)
        if len(lineage) == DEEPEST:
            message = f"{show(node)} lies over {DEEPEST} deep, which is the limit. Leave out some of its ancestors."
            raise refusal(pointer_to("parents", node), "limit", message)
        lineage = (parent, *lineage)
    return lineage


def _joined(name: str, members: list[Lineage], parents: Mapping[str, str]) -> Lineage:
    """Place a level that `merge` may have made: where the tree has its name, or else below its members' ancestors."""
    if name in parents or any(name == lineage[0] for lineage in members):
        return _lineage(name, parents)
    by_depth = zip(*(lineage[:-1] for lineage in members), strict=False)
    return *(nodes[0] for nodes in takewhile(lambda nodes: len(set(nodes)) == 1, by_depth)), name
