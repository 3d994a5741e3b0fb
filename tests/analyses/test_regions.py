"""Expected values are worked out by hand from the definitions in docs/regions.md."""

import numpy as np
import pytest

from benchmarks.calibration.regions import figures_of, sample
from benchmarks.region_studies import Project
from benchmarks.regions import chain, stretched
from kappa_service.limits import LIMITS
from tests.conftest import codes

TEXT = "Mira Okafor flew from Port Ellis to the Harbour Trust."
SQUARE = [[0, 0], [2, 0], [2, 2], [0, 2]]


def span(start, end, label="PER"):
    return {"label": label, "start": start, "end": end}


def study(*subjects, levels=("PER", "LOC"), **options):
    """Each subject has a list of regions for each rater, or None where they did not see it."""
    records = [
        {"subject": f"d{i}", "rater": rater, "regions": regions}
        for i, raters in enumerate(subjects, 1)
        for rater, regions in zip(("ann", "bo", "cy"), raters, strict=False)
        if regions is not None
    ]
    return {"levels": list(levels), "records": records, **options}


@pytest.fixture(scope="module")
def four_ways(api):
    """One span agreed on, one with another label, one with other bounds and one missed."""
    ann = [span(0, 11), span(22, 32, "LOC"), span(40, 53, "LOC"), span(12, 16)]
    bo = [span(0, 11), span(22, 32), span(48, 53, "LOC")]
    return api.regions(**study([ann, bo], documents={"d1": {"text": TEXT}}))


def test_the_faults_add_up_to_what_the_f1_lacks(four_ways):
    assert [four_ways[key]["f1"] for key in ("found", "labelled", "exact")] == pytest.approx([4 / 7, 2 / 7, 2 / 7])
    assert four_ways["disagreement"] == pytest.approx({"missed": 1 / 7, "other_bounds": 2 / 7, "other_label": 2 / 7})
    assert [row["f1"] for row in four_ways["by_level"]] == pytest.approx([2 / 4, 0])
    assert four_ways["confusions"] == [{"levels": ["PER", "LOC"], "share": 1}]


def test_the_worst_subject_quotes_its_spans(four_ways):
    regions = four_ways["disputed"][0]["marks"][0]["regions"]

    assert [(region["quote"], region["fault"]) for region in regions] == [
        ("Mira Okafor", None),
        ("flew", "missed"),
        ("Port Ellis", "other_label"),
        ("Harbour Trust", "other_bounds"),
    ]


def test_one_subject_gives_no_interval_and_says_so(four_ways):
    assert four_ways["labelled"]["lower"] is None
    assert codes(four_ways) == ["small_sample"]


def test_a_pair_of_raters_weighs_less_in_a_subject_that_more_saw(api):
    one = [span(0, 4)]
    found = api.regions(**study([one, one, []], [one, one]))

    assert found["labelled"]["f1"] == pytest.approx((2 / 2 + 2) / (4 / 2 + 2))
    assert [(pair["raters"], pair["f1"]) for pair in found["pairs"]] == [
        (["ann", "bo"], 1),
        (["ann", "cy"], 0),
        (["bo", "cy"], 0),
    ]


def test_an_empty_record_is_a_miss_and_an_absent_one_is_not(api):
    one = [span(0, 4)]
    unseen = api.regions(**study([one, one], [one, None]))

    assert api.regions(**study([one, one], [one, []]))["labelled"]["f1"] == pytest.approx(2 / 3)
    assert (unseen["labelled"]["f1"], unseen["n_subjects"]) == (1, 1)
    assert "incomplete_subjects" in codes(unseen)


def test_with_nothing_marked_every_f1_is_null(api):
    found = api.regions(**study([[], []]))

    assert (found["labelled"]["f1"], found["found"]["f1"], codes(found)) == (None, None, ["undefined"])


def test_labels_is_scotts_pi_on_the_matched_pairs(api):
    pairs = [("PER", "PER")] * 5 + [("LOC", "LOC")] * 3 + [("PER", "LOC")] * 2
    found = api.regions(**study(*([[span(0, 4, a)], [span(0, 4, b)], None] for a, b in pairs)))

    assert found["labels"]["kappa"] == pytest.approx((0.8 - 0.52) / (1 - 0.52))


def test_one_level_needs_no_labels_and_has_no_kappa_on_them(api):
    box = [{"box": [0, 0, 4, 4]}]
    found = api.regions(**study([box, box], levels=["cell"]))

    assert (found["kind"], found["labelled"]["f1"], found["labels"], found["exact"]) == ("image", 1, None, None)


def test_whitespace_is_trimmed_only_where_the_text_is_known(api):
    spans = [[span(0, 4)], [span(0, 5)]]
    trimmed = api.regions(**study(spans, documents={"d1": {"text": TEXT}}))

    assert (trimmed["exact"]["f1"], api.regions(**study(spans))["exact"]["f1"]) == (1, 0)
    assert "whitespace_trimmed" in codes(trimmed)


@pytest.mark.parametrize(
    ("one", "other", "iou"),
    [
        ({"start": 0.1, "end": 0.3}, {"start": 0.1, "end": 0.5}, 1 / 2),
        ({"polygon": [[0, 0], [2, 2], [2, 0], [0, 2]]}, {"polygon": SQUARE}, 1 / 2),
        ({"box": [0, 0, 2, 2]}, {"polygon": SQUARE[:3]}, 1 / 2),
        ({"box": [0, 0, 2, 2]}, {"polygon": SQUARE[::-1]}, 1),
    ],
    ids=["seconds", "a bow tie", "a triangle", "a box's corners"],
)
def test_an_iou_of_exactly_a_half_matches(api, one, other, iou):
    assert api.regions(**study([[one], [other]], levels=["x"]))["mean_iou"] == pytest.approx(iou)


@pytest.mark.parametrize(
    ("kind", "document", "lacking"), [("text", {}, "text"), ("text", {"length": 11}, "text"), ("time", {}, "length")]
)
def test_there_is_no_chance_where_the_places_of_a_span_are_unknown(api, kind, document, lacking):
    found = api.regions(**study([[span(4, 6)]] * 2, documents={"d1": document}, kind=kind))

    assert [row["chance"] for row in (found["labelled"], found["by_level"][0], *found["pairs"])] == [None] * 3
    assert f"without each subject's {lacking}" in found["chance_model"]


@pytest.mark.parametrize(
    ("start", "end", "length", "chance"),
    [
        (30, 60, 300, 1 / 10),
        (30, 60, 290.5, 1 / 10),
        (0.12, 0.16, 0.4, 1 / 10),
        (31.4159, 61.4158, 300, 20 / 270),
    ],
    ids=["epochs", "a last epoch cut short", "frames", "any moment"],
)
def test_chance_moves_a_stretch_of_time_by_the_step_of_the_bounds(api, start, end, length, chance):
    """One of ten steps is the other rater's. With no step, it must start within a third of its length of theirs."""
    documents = {f"d{i}": {"length": length} for i in range(1, 101)}
    found = api.regions(**study(*[[[span(start, end)]] * 2] * 100, documents=documents, kind="time"))

    assert found["labelled"]["chance"] == pytest.approx(chance, abs=0.012)


@pytest.mark.parametrize(
    ("text", "start", "end", "chance"),
    [
        ("a big, red fox ran off", 7, 10, 1 / 6),
        ("a big, red fox ran off", 2, 6, 1 / 6),
        ("a big, red fox ran off", 7, 14, 1 / 5),
        ("मैं किताब पढ़ता हूँ", 4, 9, 1 / 4),
        ("米拉飞往埃利斯港口", 4, 7, 1 / 7),
        ("It rose by 3.5 points. Why? Nobody knows\nThe end.", 0, 22, 1 / 4),
    ],
    ids=["a word", "a word and its comma", "two words", "vowel signs", "no spaces, so by characters", "a sentence"],
)
def test_in_a_known_text_chance_moves_a_span_by_words_or_sentences(api, text, start, end, chance):
    documents = {f"d{i}": {"text": text} for i in range(1, 51)} | {"d51": {"length": 900}}
    subjects = [[[span(start, end)]] * 2] * 50 + [[[], []]]

    assert api.regions(**study(*subjects, documents=documents))["exact"]["chance"] == pytest.approx(chance, abs=0.015)


@pytest.mark.parametrize(
    "document", [{"text": "a b c d e f g h i j"}, {"text": "abcdefghij"}], ids=["words", "characters"]
)
def test_a_raters_moved_spans_do_not_pile_on_each_other(api, document):
    """Each rater marks 6 places of 10, so a mark at random meets the other's 6 times in 10."""
    step = 2 if " " in document["text"] else 1
    spans = [span(step * i, step * i + 1) for i in (0, 1, 4, 5, 7, 8)]
    result = api.regions(**study([spans, spans], documents={"d1": document}))

    assert result["labelled"]["chance"] == pytest.approx(0.6, abs=0.03)


def test_chance_leaves_out_the_subjects_whose_text_is_unknown(api):
    documents = {f"d{i}": {"text": "one two"} if i % 2 else {"length": 12} for i in range(1, 101)}
    result = api.regions(**study(*[[[span(0, 3)]] * 2] * 100, documents=documents))

    assert result["exact"]["chance"] == pytest.approx(1 / 2, abs=0.03)
    assert "leaves out 50 subjects" in result["chance_model"]


def test_chance_takes_a_box_from_an_image_of_the_same_size(api):
    """Raters who always box the middle, without looking, agree no more than by chance."""
    sides = [100, 1000] * 5
    documents = {f"d{i}": {"width": side, "height": side} for i, side in enumerate(sides, 1)}
    boxes = ([[{"box": [side / 4, side / 4, 3 * side / 4, 3 * side / 4]}]] * 2 for side in sides)

    assert api.regions(**study(*boxes, levels=["x"], documents=documents))["labelled"]["chance"] == pytest.approx(1)


def test_speech_over_music_is_matched_within_each_label(api):
    """Each rater's speech has just the bounds of the other's music, so a blind matching would cross them."""
    ann, bo = [span(0, 10, "speech"), span(1, 11, "music")], [span(1, 11, "speech"), span(0, 10, "music")]
    result = api.regions(**study([ann, bo], levels=["speech", "music"]))

    assert (result["labelled"]["f1"], result["confusions"], result["disputed"]) == (1, [], [])
    assert result["mean_iou"] == pytest.approx(9 / 11)


def test_the_faults_rest_on_the_labelled_matches_where_a_blind_matching_has_more(api):
    """Blind to labels, all four spans match. Once the two PER spans have matched, the other two do not overlap."""
    ann, bo = [span(0, 10, "LOC"), span(10, 20)], [span(5, 15), span(15, 25, "LOC")]
    result = api.regions(**study([ann, bo], overlap=0.3))

    assert (result["found"]["f1"], result["labelled"]["f1"]) == (1, 0.5)
    assert result["disagreement"] == {"missed": 0.5, "other_bounds": 0, "other_label": 0}


def test_gold_is_left_out_of_the_panel(api):
    gold, half = [span(0, 4), span(10, 14)], [span(0, 4)]
    found = api.regions(**study([gold, half, half], gold="ann"))

    assert (found["panel"], found["labelled"]["f1"]) == (["bo", "cy"], 1)
    assert [(row["precision"], row["recall"]) for row in found["against_gold"]] == [(1, 0.5), (1, 0.5)]


def test_merged_levels_match(api):
    request = study([[span(0, 4, "GPE")], [span(0, 4, "LOC")]], levels=["PER", "LOC", "GPE"])

    assert api.regions(**request, merge={"place": ["LOC", "GPE"]})["labelled"]["f1"] == 1


def test_two_different_records_of_one_subject_are_refused_unless_one_is_picked(api):
    request = study([[span(0, 4)], [span(0, 4)]])
    request["records"].append({"subject": "d1", "rater": "bo", "regions": []})

    assert api.errors("regions", request)[0]["code"] == "duplicate_rating"
    assert [api.regions(**request, duplicates=rule)["labelled"]["f1"] for rule in ("first", "last")] == [1, 0]


@pytest.mark.parametrize(
    ("region", "pointer", "words"),
    [
        (span(9, 4), "", "ends before it starts"),
        (span(-1, 4), "", "starts before 0"),
        (span(0, 230), "", "far past the end"),
        (span(0, 1e300), "", "not a number within"),
        (span(0, 4.5), "", "inside a character"),
        (span(0, 4, "ORG"), "/label", "not in levels"),
        (span(0, 4, None), "/label", "no label"),
        (span(0, 4, ["PER"]), "/label", "one label"),
        (span("0", 4), "/start", "a number"),
        ({"label": "PER", "start": 0}, "", "either"),
        ({"label": "PER"}, "", "either"),
        (span(0, 4) | {"box": [0, 0, 1, 1]}, "", "either"),
        ({"label": "PER", "box": [0, 0, 1, 1], "polygon": SQUARE}, "", "either"),
        ({"label": "PER", "polygon": SQUARE[:2]}, "/polygon", "length >= 3"),
    ],
)
def test_a_bad_region_is_refused_at_its_place(api, region, pointer, words):
    (error,) = api.errors("regions", study([[span(0, 4)], [span(0, 4), region]], documents={"d1": {"text": TEXT}}))

    assert error["pointer"] == f"/records/1/regions/1{pointer}"
    assert words in error["message"]


def test_spans_are_not_mixed_with_boxes(api):
    (error,) = api.errors("regions", study([[span(0, 4)], [{"label": "PER", "box": [0, 0, 4, 1]}]]))

    assert "mixed" in error["message"]


@pytest.mark.parametrize(
    ("limit", "amount"),
    [
        ("regions", 12),
        ("vertices", 48),
        ("raters", 3),
        ("raters_per_subject", 3),
        ("comparisons", 6),
        ("subject_overlaps", 15),
        ("overlaps", 30),
        ("pile", 2),
        ("pairs", 3),
    ],
)
def test_each_limit_admits_its_own_amount_and_refuses_one_more(api, monkeypatch, limit, amount):
    request = study(*[[[{"polygon": SQUARE}] * 2] * 3] * 2, levels=["x"])

    monkeypatch.setattr(LIMITS, limit, amount)
    assert api.regions(**request)["labelled"]["f1"] == 1
    monkeypatch.setattr(LIMITS, limit, amount - 1)
    (error,) = api.errors("regions", request)

    assert error["code"] == "limit"
    assert limit in error["message"].lower()


def test_a_text_of_a_trillion_characters_costs_nothing(api):
    request = Project("").request(20, np.random.default_rng(0))

    assert api.regions(**stretched(request, 10**10))["labelled"]["f1"] == api.regions(**request)["labelled"]["f1"]


def test_a_chain_of_20000_overlapping_spans_is_matched_whole(api):
    found = api.regions(**chain(20_000))

    assert (found["labelled"]["f1"], found["mean_iou"]) == pytest.approx((1, 1 / 3))


def test_of_a_long_text_the_most_disputed_stretch_is_shown(api):
    agreed = [span(i, i + 4) for i in range(0, 3000, 100)]
    request = study([[*agreed, span(5000, 5004)], agreed], documents={"d1": {"text": "word " * 2000}})

    (worst,) = api.regions(**request)["disputed"]

    assert worst["is_excerpt"]
    assert worst["window"][0] <= 5000 < worst["window"][1] == worst["window"][0] + len(worst["text"])


def test_the_interval_covers_with_ten_subjects_that_differ_in_difficulty():
    project, rng = Project("", n_raters=3, difficulty=1.5), np.random.default_rng(0)
    population = project.request(2000, rng) | {"bootstrap": False}
    truth = figures_of(population)[0, 0]

    limits = np.array([figures_of(sample(population, 3, 10, rng))[0, 1:] for _ in range(150)])

    assert np.mean((limits[:, 0] <= truth) & (truth <= limits[:, 1])) >= 0.92


def test_every_level_can_be_merged_into_one(api):
    body = study([[span(0, 4, "PER")], [span(0, 4, "LOC")]])

    assert api.regions(**body)["labelled"]["f1"] == 0
    assert api.regions(**body, merge={"name": ["PER", "LOC"]})["labelled"]["f1"] == 1
