"""Which rater a path stands for, on each side of each line."""

import numpy as np
import pytest

from kappa_service.problems import Refusal
from kappa_service.reading.paths import owners_of, path_parts, possible_owners
from kappa_service.study.coded import encode


def arguments(held):
    """`held` has the subjects in each file, as letters."""
    files = np.arange(len(held)).repeat([len(subjects) for subjects in held.values()])
    return path_parts(list(held)), files, encode([subject for subjects in held.values() for subject in subjects])


def readings(held):
    return [owners.raters for owners in possible_owners(*arguments(held))]


@pytest.mark.parametrize(
    "path",
    [
        "{rater}/{batch}.csv",
        "{batch}/{rater}.csv",
        "{rater}.zip/export/{batch}.csv",
        "{batch}_{rater}.csv",
        "labels-{rater}-{batch}-final.csv",
        "{rater}/{rater} {batch}.csv",
    ],
)
def test_batches_of_other_subjects_are_one_raters_wherever_the_path_names_them(path):
    held = {
        path.format(rater=rater, batch=batch): subjects
        for rater in ("ann", "bo")
        for batch, subjects in (("b1", "pq"), ("b2", "rs"))
    }

    assert readings(held) == [["ann", "bo"]]


def test_a_grid_of_files_that_all_hold_the_same_subjects_is_asked_about():
    held = {f"{clip}_{rater}.csv": "pq" for clip in ("c1", "c2", "c3") for rater in ("ann", "bo")}
    with pytest.raises(Refusal) as refused:
        owners_of(*arguments(held))

    offered = [choice.options["columns"]["rater"] for choice in refused.value.problems[0].choices]
    assert offered == ["(name end)", "(name start)", "(file)"]
    assert owners_of(*arguments(held), "(name end)").rest == ["c1", "c1", "c2", "c2", "c3", "c3"]


def test_files_that_form_no_grid_are_each_a_rater():
    assert readings({"day/ann.csv": "pq", "day/bo.csv": "pq", "night/cy.csv": "pq"}) == [["ann", "bo", "cy"]]


def test_a_surname_in_common_does_not_make_one_rater():
    held = {"ann_smith.csv": "pq", "bo_smith.csv": "rs", "cy_jones.csv": "pqrs"}

    assert readings(held) == [["ann_smith", "bo_smith", "cy_jones"]]


@pytest.mark.parametrize(("n_others", "n_readings"), [(9, 1), (3, 3)])
def test_a_few_subjects_may_recur_in_a_raters_files(n_others, n_readings):
    batches = {"b1": "z" + "abcdefghi"[:n_others], "b2": "z" + "jklmnopqr"[:n_others]}

    assert len(readings({f"{r}/{b}.csv": batches[b] for r in ("ann", "bo") for b in batches})) == n_readings


@pytest.mark.parametrize(
    ("paths", "sheets", "titles"),
    [
        (["x/ann.csv", "y/bo.csv"], (), ["ann", "bo"]),
        (["all.zip/ann/a.csv", "all.zip/bo/a.csv"], (), ["ann", "bo"]),
        (["ann.zip/a.csv", "bo.zip/a.csv"], (), ["ann", "bo"]),
        (["book.xlsx", "book.xlsx", "cy.csv"], ["ann", "bo", None], ["ann", "bo", "cy"]),
        (["x/a.csv", "x/b.csv", "y/a.csv"], (), ["x/a", "x/b", "y/a"]),
        (["a.csv", "a.csv"], (), ["a (1)", "a (2)"]),
        ([""], (), [""]),
    ],
)
def test_each_file_gets_the_shortest_name_of_its_own(paths, sheets, titles):
    assert path_parts(paths, sheets)["(file)"].names == titles


@pytest.mark.parametrize(("held", "named"), [({"a.csv": "p"}, None), ({"a.csv": "p", "x/b.csv": "p"}, "(folder 1)")])
def test_one_file_or_a_part_that_some_file_lacks_is_refused(held, named):
    with pytest.raises(Refusal):
        owners_of(*arguments(held), named)
