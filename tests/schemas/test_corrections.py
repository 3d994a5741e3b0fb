"""A correction in the request gives the figure of the ratings corrected by hand."""

import pytest

import kappa_service

SCORES = [[1, 2], [2, 2], [3, 4], [4, 4], [5, 4], [1, 1], [3, 3], [5, 5]]
TAGS = [[["a"], ["a", "b"]], [["b"], ["b"]], [["a", "b"], ["a", "b"]], [["a"], ["b"]], [["a"], ["a"]]]


@pytest.mark.parametrize("typed", [44, "44", "4o", 0.4])
def test_a_score_is_corrected_by_merge_without_levels(typed):
    slipped = kappa_service.icc(ratings=[*SCORES, [4, typed]], merge={"4": [typed]})

    assert slipped.kappa == kappa_service.icc(ratings=[*SCORES, [4, 4]]).kappa


def test_scores_are_corrected_once_and_not_in_a_chain():
    swapped = [[{1: 2, 2: 1}.get(score, score) for score in row] for row in SCORES]

    assert (
        kappa_service.icc(ratings=swapped, merge={"1": [2], "2": [1]}).kappa == kappa_service.icc(ratings=SCORES).kappa
    )


def test_a_score_cannot_be_corrected_to_a_word(api):
    response = api.client.post("/v1/icc", json={"ratings": SCORES, "merge": {"top": [5]}})

    assert [error["pointer"] for error in response.json["errors"]] == ["/merge/top"]


def test_a_tag_in_missing_leaves_its_set_and_alone_is_not_rated():
    options = {"levels": ["a", "b"], "multi_label": True}
    marked = [*TAGS, [["a", "skip"], ["b"]], [["skip"], ["b"]]]

    found = kappa_service.krippendorff(ratings=marked, missing=["skip"], **options)

    assert found.kappa == kappa_service.krippendorff(ratings=[*TAGS, [["a"], ["b"]], [None, ["b"]]], **options).kappa
