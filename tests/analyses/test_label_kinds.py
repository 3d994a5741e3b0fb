"""Trees of levels, levels off the scale and the caller's distances, against the textbook formulas."""

from itertools import permutations

import numpy as np
import pytest

import kappa_service as ks
from kappa_service import Refusal

ANIMALS = ["cat", "dog", "trout", "car"]
PARENTS = {"cat": "mammal", "dog": "mammal", "mammal": "animal", "trout": "animal"}
# 1 - 2 x shared / (depth a + depth b), with cat and dog at depth 3, trout at 2 and car at 1
IN_TREE = np.array([[0, 1 / 3, 3 / 5, 1], [1 / 3, 0, 3 / 5, 1], [3 / 5, 3 / 5, 0, 1], [1, 1, 1, 0]])
GRADES = ["poor", "fair", "good"]


def rows_of(levels, n_raters=3, n=60, seed=0):
    rng = np.random.default_rng(seed)
    truth, stray = rng.integers(len(levels), size=(n, 1)), rng.integers(len(levels), size=(n, n_raters))
    return [[levels[i] for i in row] for row in np.where(rng.random(stray.shape) < 0.6, truth, stray)]


def textbook_alpha(rows, distance):
    values = [value for row in rows for value in row]
    within = sum(distance(a, b) / (len(row) - 1) for row in rows for a, b in permutations(row, 2))
    return 1 - (len(values) - 1) * within / sum(distance(a, b) for a, b in permutations(values, 2))


def from_matrix(levels, matrix):
    return lambda a, b: matrix[levels.index(a)][levels.index(b)]


def problem_of(analysis, *data, **options):
    with pytest.raises(Refusal) as refused:
        analysis(*data, **options)
    return refused.value.problems[0]


def test_alpha_on_a_tree():
    rows = rows_of(ANIMALS)
    answer = ks.krippendorff(rows, levels=ANIMALS, parents=PARENTS)
    assert answer.kappa == pytest.approx(textbook_alpha(rows, from_matrix(ANIMALS, IN_TREE)))
    assert (answer.metric, answer.warnings) == ("tree", [])


@pytest.mark.parametrize("analysis", [ks.fleiss, ks.conger, ks.gwet])
def test_a_kappa_takes_the_tree_as_its_weights(analysis):
    rows = rows_of(ANIMALS)
    answer = analysis(rows, levels=ANIMALS, parents=PARENTS)
    assert answer.kappa == pytest.approx(analysis(rows, levels=ANIMALS, weights=(1 - IN_TREE).tolist()).kappa)
    assert (answer.weights, answer.warnings) == ("tree", [])
    flat = analysis(rows, levels=ANIMALS, parents=PARENTS, weights="unweighted")
    assert flat.kappa == pytest.approx(analysis(rows, levels=ANIMALS).kappa)


@pytest.mark.parametrize("analysis", [ks.krippendorff, ks.conger, ks.gwet])
@pytest.mark.parametrize("options", [{}, {"clusters": [i // 3 for i in range(60)]}, {"raters_are": "sampled"}])
def test_each_depth_is_the_study_with_its_labels_cut(analysis, options):
    rows = rows_of(ANIMALS, 4)
    merges = [{"animal": ["cat", "dog", "trout"]}, {"mammal": ["cat", "dog"]}, {}]
    by_depth = analysis(rows, levels=ANIMALS, parents=PARENTS, **options).by_depth
    for depth, merge in zip(by_depth, merges, strict=True):
        cut = analysis(rows, levels=ANIMALS, merge=merge, **options)
        assert (depth.kappa, depth.bootstrap_ci.lower) == pytest.approx((cut.kappa, cut.bootstrap_ci.lower))


def test_a_tree_on_a_table_with_numbered_levels_and_one_root():
    table, parents = [[9, 2, 1], [3, 8, 0], [1, 1, 7]], {1: 10, 2: 10, 10: "all", 3: "all"}
    answer = ks.cohen(table=table, levels=[1, 2, 3], parents=parents)
    weights = [[1, 2 / 3, 2 / 5], [2 / 3, 1, 2 / 5], [2 / 5, 2 / 5, 1]]
    assert answer.kappa == pytest.approx(ks.cohen(table=table, levels=[1, 2, 3], weights=weights).kappa)
    assert [depth.kappa is None for depth in answer.by_depth] == [True, False, False]


def test_an_inner_node_can_be_a_level():
    levels = ["cat", "mammal", "car"]
    rows, matrix = rows_of(levels), [[0, 1 / 3, 1], [1 / 3, 0, 1], [1, 1, 0]]
    answer = ks.krippendorff(rows, levels=levels, parents={"cat": "mammal"})
    assert answer.kappa == pytest.approx(textbook_alpha(rows, from_matrix(levels, matrix)))


@pytest.mark.parametrize(("name", "to_trout"), [("mammal", 1 / 2), ("pet", 3 / 5)])
def test_a_joined_level_stays_on_its_branch(name, to_trout):
    rows, matrix = rows_of(ANIMALS), [[0, to_trout, 1], [to_trout, 0, 1], [1, 1, 0]]
    joined = [[name if label in ("cat", "dog") else label for label in row] for row in rows]
    answer = ks.krippendorff(rows, levels=ANIMALS, parents=PARENTS, merge={name: ["cat", "dog"]})
    assert answer.kappa == pytest.approx(textbook_alpha(joined, from_matrix([name, "trout", "car"], matrix)))


@pytest.mark.parametrize(
    ("options", "pointer"),
    [
        ({"parents": {"Cat": "mammal"}}, "/parents/Cat"),
        ({"parents": {"cat": "a", "a": "b", "b": "a"}}, "/parents/b"),
        ({"parents": {"cat": ["a", "b"]}}, "/parents/cat"),
        ({"parents": {"cat": 0} | {str(i): i + 1 for i in range(30)}}, "/parents/cat"),
        ({"parents": PARENTS, "scale": "ordinal"}, "/scale"),
        ({"parents": PARENTS, "multi_label": True}, "/parents"),
        ({"off_scale": ["bus"]}, "/off_scale/0"),
        ({"off_scale": ["car"], "scale": "nominal"}, "/off_scale"),
        ({"off_scale": ANIMALS[1:]}, "/off_scale"),
        ({"off_scale": ["car"], "merge": {"x": ["car", "trout"]}}, "/merge"),
        ({"distances": (1 - IN_TREE).tolist()}, "/distances/0/0"),
        ({"distances": (-IN_TREE).tolist()}, "/distances/0/1"),
        ({"distances": np.triu(IN_TREE).tolist()}, "/distances/0/1"),
        ({"distances": (0 * IN_TREE).tolist()}, "/distances"),
        ({"distances": [[0, 1], [1, 0]]}, "/distances"),
    ],
)
def test_a_fault_is_named(options, pointer):
    assert problem_of(ks.krippendorff, rows_of(ANIMALS), levels=ANIMALS, **options).pointer == pointer


@pytest.mark.parametrize("unit", [1, 700])
def test_distances_are_used_as_given(unit):
    rows, matrix = rows_of(ANIMALS), (unit * IN_TREE**2).tolist()
    expected = textbook_alpha(rows, from_matrix(ANIMALS, matrix))
    assert ks.krippendorff(rows, levels=ANIMALS, distances=matrix).kappa == pytest.approx(expected)
    assert ks.report(rows, levels=ANIMALS, distances=matrix, scale="ordinal").primary.kappa == pytest.approx(expected)


@pytest.mark.parametrize("place", range(4))
def test_an_off_scale_level_is_as_far_from_every_grade_wherever_it_is_listed(place):
    rows, levels = rows_of([*GRADES, "n/a"]), [*GRADES[:place], "n/a", *GRADES[place:]]
    weights = [[1, 0.5, 0, 0], [0.5, 1, 0.5, 0], [0, 0.5, 1, 0], [0, 0, 0, 1]]
    expected = ks.conger(rows, levels=[*GRADES, "n/a"], weights=weights)
    for options in ({}, {"weights": [1, 0.5, 0]}):
        answer = ks.report(rows, levels=levels, scale="ordinal", off_scale=["n/a"], **options).primary
        assert (answer.kappa, answer.se_null) == pytest.approx((expected.kappa, expected.se_null))


def test_alpha_with_an_off_scale_level():
    levels = [1, 2, 5, "n/a"]
    rows = rows_of(levels)
    counts = np.array([sum(row.count(level) for row in rows) for level in levels[:3]])
    for scale, x in (("interval", np.array(levels[:3])), ("ordinal", counts.cumsum() - counts / 2)):
        matrix = 1 - np.eye(4)
        matrix[:3, :3] = ((x[:, None] - x) / np.ptp(x)) ** 2
        answer = ks.krippendorff(rows, levels=levels, scale=scale, off_scale=["n/a"])
        assert answer.kappa == pytest.approx(textbook_alpha(rows, from_matrix(levels, matrix)))


def test_an_off_scale_answer_is_neither_high_nor_low():
    rows = [[grade, grade, "n/a" if i % 2 else grade, "n/a"] for i, grade in enumerate(GRADES * 20)]
    options = {"levels": [*GRADES, "n/a"], "scale": "ordinal", "off_scale": ["n/a"]}
    answer = ks.report(rows, **options)
    assert [rater.offset and rater.offset.mean for rater in answer.raters.raters] == [0, 0, 0, None]
    assert {subject.median for subject in answer.disputed.subjects} == {None}
    assert problem_of(ks.consensus, rows, method="median", **options).pointer == "/method"


@pytest.mark.parametrize("name", ["N/A", "Not applicable", "can\u2019t tell", "dont_know", "Unsure"])
def test_a_level_that_may_be_no_grade_is_asked_about(name):
    rows, options = rows_of([*GRADES, name]), {"levels": [*GRADES, name], "scale": "ordinal"}
    problem = problem_of(ks.report, rows, **options)
    assert (problem.pointer, problem.code) == ("/off_scale", "ambiguous")
    off, unrated, grade = (ks.report(rows, **options | choice.options).primary for choice in problem.choices)
    assert (unrated.levels, len({off.kappa, unrated.kappa, grade.kappa})) == (GRADES, 3)
    renamed = [["great" if label == name else label for label in row] for row in rows]
    assert grade.kappa == ks.report(renamed, levels=[*GRADES, "great"], scale="ordinal").primary.kappa


@pytest.mark.parametrize(
    ("levels", "scale"),
    [
        (["no", "unsure", "yes"], "ordinal"),
        (["-", "+", "++"], "ordinal"),
        (["none", "mild", "bad"], "ordinal"),
        (["yes", "no", "n/a"], "nominal"),
        (["sure", "unsure"], "ordinal"),
    ],
)
def test_a_plain_scale_is_not_asked_about(levels, scale):
    assert ks.report(rows_of(levels), levels=levels, scale=scale).primary.levels == levels


def test_an_analysis_that_has_no_use_for_a_kind_says_why():
    assert "A vote counts" in problem_of(ks.consensus, rows_of(ANIMALS), levels=ANIMALS, parents=PARENTS).message
    assert "to be a number" in problem_of(ks.icc, rows_of([1, 2, "?"]), levels=[1, 2, "?"], off_scale=["?"]).message


def test_a_parent_in_another_spelling_is_the_same_node():
    rows, respelled = rows_of(ANIMALS), PARENTS | {"dog": "Mammal ", "trout": "ANIMAL"}
    answer = ks.krippendorff(rows, levels=ANIMALS, parents=respelled)
    assert answer.kappa == pytest.approx(textbook_alpha(rows, from_matrix(ANIMALS, IN_TREE)))


def test_a_branch_may_be_named_after_a_level_in_it():
    answer = ks.subjects([["cat", "lion"]], levels=["cat", "lion"], parents={"cat": "Cat", "lion": "Cat"})
    assert answer.subjects[0].agreement == 1 / 2


@pytest.mark.parametrize(("other", "agreement"), [("1.10", 0), ("01.1", 0), ("1.1 ", 1 / 2)])
def test_numbered_branches_that_are_equal_as_numbers_stay_apart(other, agreement):
    answer = ks.subjects([["a", "b"]], levels=["a", "b"], parents={"a": "1.1", "b": other})
    assert answer.subjects[0].agreement == agreement
