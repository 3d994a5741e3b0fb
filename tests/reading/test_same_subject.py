"""When rows of two files are about one subject, on each side of each line."""

import pytest

from kappa_service.reading.same_subject import check_key, without_folders
from kappa_service.study.coded import encode


def checked(texts):
    """One rater has the texts a to j under the ids 0 to 9, and another has these."""
    return check_key(encode([*range(10)] * 2), encode([*"abcdefghij", *texts]), encode([0] * 10 + [1] * 10))


@pytest.mark.parametrize(
    ("texts", "holds"),
    [("abcdefghij", True), ("ABcdefghij", True), ("ABCdefghij", False), ("bacdefghij", False)],
    ids=["the same", "a fifth edited", "more edited", "two swapped"],
)
def test_ids_hold_while_edits_explain_the_differences(texts, holds):
    assert checked(texts).holds == holds


def test_a_difference_is_shown_by_two_rows_of_one_subject():
    assert (checked("abCdefghij").differing_rows, checked("abcdefghij").differing_rows) == ((2, 12), None)


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("ann/a.jpg", "bo\\a.jpg", ["a.jpg"]),
        ("https://example.org/a.jpg?sig=1", "https://example.org/a.jpg?sig=2", ["a.jpg"]),
        ("/data/local-files/?d=ann/a.jpg", "0fb618f6-a.jpg", ["a.jpg"]),
        ("ann/20200101-a.jpg ann/20200102-a.jpg", "bo/20200101-a.jpg", ["20200101-a.jpg", "20200102-a.jpg"]),
        ("x/a.jpg y/a.jpg", "z/a.jpg", None),
        ("x/a.jpg", "x/a.jpg x/b.jpg", None),
    ],
)
def test_folders_are_dropped_only_where_that_matches_more_and_confuses_nothing(first, second, names):
    files = encode([0] * len(first.split()) + [1] * len(second.split()))
    shortened = without_folders(encode(first.split() + second.split()), files)

    assert (shortened and shortened.values) == names
