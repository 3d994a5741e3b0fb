"""Whether two ids are one, on each side of each line."""

import json

import pytest

from tests.conftest import codes

COMPOSED, DECOMPOSED = "Jos\u00e9", "Jose\u0301"


def records(*rows):
    return [{"subject": subject, "rater": rater, "label": i % 2} for i, (subject, rater) in enumerate(rows)]


def as_request(api, rows):
    return api.krippendorff(records=records(*rows), levels=[0, 1])


def as_json_file(api, rows):
    return api.upload("krippendorff", json.dumps(records(*rows)), levels=[0, 1])


def as_sheet(api, rows):
    text = "".join(f"{row['subject']},{row['rater']},{row['label']}\n" for row in records(*rows))
    return api.upload("krippendorff", "subject,rater,label\n" + text, levels=[0, 1], format="long")


def as_regions(api, rows):
    marked = [{"subject": subject, "rater": rater, "regions": [{"start": 0, "end": 2}]} for subject, rater in rows]
    return api.regions(records=marked, levels=["x"], bootstrap=False)


every_way = pytest.mark.parametrize("send", [as_request, as_json_file, as_sheet, as_regions])


@every_way
@pytest.mark.parametrize("slip", ["josé", "JOSÉ", DECOMPOSED, "José."])
def test_a_rater_in_another_spelling_is_the_same_rater(api, send, slip):
    answer = send(
        api, [(subject, rater) for subject in "ab" for rater in (COMPOSED, "Bo")] + [("c", slip), ("c", "Bo")]
    )

    assert (answer["n_raters"], answer["n_subjects"], "labels_normalised" in codes(answer)) == (2, 3, True)


@every_way
def test_two_spellings_that_rate_one_subject_are_two_raters(api, send):
    assert send(api, [("s1", "ann"), ("s1", "Ann"), ("s2", "ann"), ("s2", "bo")])["n_raters"] == 3


def test_two_unicode_forms_are_one_rater_even_on_one_subject(api):
    request = {"records": records(("a", COMPOSED), ("a", DECOMPOSED), ("a", "bo")), "levels": [0, 1]}

    assert api.errors("krippendorff", request)[0]["code"] == "duplicate_rating"


def test_two_spellings_do_not_meet_in_different_rounds(api):
    rows = [
        record | {"round": round_}
        for round_, ann in enumerate(("Ann", "ann"))
        for record in records(*((subject, rater) for rater in (ann, "bo") for subject in "abc"))
    ]

    assert len(api.retest(records=rows, levels=[0, 1])["raters"]) == 2


@every_way
def test_a_subject_that_one_rater_spelt_otherwise_is_the_same_subject(api, send):
    assert send(api, [("ab", "r1"), ("aB", "r2"), ("cd", "r1"), ("cd", "r2")])["n_subjects"] == 2


@every_way
def test_two_spellings_that_one_rater_rates_are_two_subjects(api, send):
    assert send(api, [("ab", "r1"), ("aB", "r1"), ("ab", "r2"), ("aB", "r2")])["n_subjects"] == 2


@pytest.mark.parametrize(("send", "n_subjects"), [(as_request, 3), (as_regions, 3), (as_sheet, 2)])
def test_two_spellings_with_several_raters_each_are_one_subject_only_if_typed(api, send, n_subjects):
    rows = [("ab", "r1"), ("ab", "r2"), ("aB", "r3"), ("aB", "r4"), ("cd", "r1"), ("cd", "r3")]

    assert send(api, rows)["n_subjects"] == n_subjects


def test_a_rater_can_be_named_in_any_spelling(api):
    rows = records(*((subject, rater) for subject in "ab" for rater in ("Ann", "Bo", "Cy")))

    assert api.krippendorff(records=rows, levels=[0, 1], raters=["ann", "Ann", "BO"])["n_raters"] == 2


def test_a_rater_who_is_picked_in_two_spellings_is_not_compared_with_themself(api):
    ratings = {"Ann": [0, 1, 0, 1], "Bo": [0, 1, 1, 1]}
    (error,) = api.errors("cohen", {"levels": [0, 1], "ratings": ratings, "raters": ["Ann", "ann"]})
    assert error["code"] == "rater_count"
