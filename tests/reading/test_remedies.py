"""A refusal offers what would settle it, and nothing is left out without being named."""

import json
import random

import pytest
from pytest import approx

import kappa_service
from tests.reading.saving import as_csv, as_json_lines, as_xlsx, first_choices, problem, read
from tests.reading.test_layouts import Study

WORDS, NUMBERS, BINARY = Study(0), Study(1), Study(2)
N = len(WORDS.rows)


def warned(answer):
    return {warning.code: warning.message for warning in answer.warnings}


def settled_by(option, content, study=WORDS, **options):
    """Check that a choice with this option is offered, and that it leads to the study's own figure."""
    options["levels"] = study.levels
    choice = next(choice for choice in problem(content, **options).choices if option in choice.options)
    assert read(content, **options | choice.options).kappa == approx(study.alpha)
    return choice.options[option]


def test_rows_of_a_codebook_under_the_header_are_skipped():
    header, *rows = WORDS.long()
    assert settled_by("skip_rows", [header, ["the id", "who coded", "low to high"], *rows]) == [2]


def test_a_row_is_skipped_in_one_file_alone():
    files = WORDS.files(lambda j: WORDS.of_rater(j, ["item"], WORDS.ids) + [["tally", "12 of 40"]] * (j == 1))
    assert settled_by("skip_rows", files) == {WORDS.raters[1]: [N + 2]}
    assert problem(files, levels=WORDS.levels, skip_rows={"nobody": [2]}).pointer == "/skip_rows/nobody"


def test_the_table_ends_above_the_workings():
    workings = [["po", 0.8, "", ""], ["pe", 0.4, "", ""], ["kappa", 0.67, "", ""]]
    assert settled_by("last_row", [*WORDS.wide(), [], *workings]) == N + 1


def test_a_cross_table_ends_above_the_workings():
    answer, n_asked = first_choices(",y,n\ny,3,1\nn,0,2\n\npo,5,6\npe,1,2\n", "cohen", levels=["y", "n"])
    assert (answer.kappa, n_asked) == (approx(2 / 3), 1)


def test_many_rows_that_lost_their_id_are_one_error():
    rows = [*WORDS.long(), *(["", rater, label] for _, rater, label in WORDS.each())]
    assert settled_by("where", rows) == {WORDS.subject: {"not": ""}}
    assert len(read(rows, "inspect").problems) == 1


def test_a_column_with_other_cells_can_be_ignored():
    cells = [WORDS.levels[i % 3] if i % 4 else f"see page {i}" for i in range(N)]
    rows = WORDS.table(["item", "Ann", "Bo", "Cy", "Di"], WORDS.ids, WORDS.rows, cells)
    assert settled_by("columns", rows)["raters"] == ["Ann", "Bo", "Cy"]


def test_cells_that_list_levels_are_offered_as_sets():
    sets = [[["a", "b"], ["a"]], [["c"], ["c"]], [["b", "c"], ["c", "b"]], [["a"], ["a"]]]
    rows = [["id", "Ann", "Bo"], *([i, *map("; ".join, row)] for i, row in enumerate(sets))]
    expected = kappa_service.krippendorff(ratings=sets, levels=list("abc"), multi_label=True).kappa
    assert first_choices(rows, levels=list("abc"))[0].kappa == approx(expected)


def test_a_blank_may_mean_the_level_that_is_never_written():
    ticks = [["x" if label == "yes" else "" for label in row] for row in BINARY.rows]
    rows = BINARY.table(["item", *BINARY.raters], BINARY.ids, ticks)
    answer, n_asked = first_choices(rows, levels=["x", "none"])
    assert (answer.kappa, n_asked) == (approx(BINARY.alpha), 1)
    assert '"" is read as "none"' in answer.reading.summary


def test_a_rater_who_wrote_initials_is_kept():
    rows = BINARY.table(["item", "Ann", "Bo", "Cy"], BINARY.ids, [[a, b, c[0].upper()] for a, b, c in BINARY.rows])
    answer, _ = first_choices(rows, levels=BINARY.levels)
    assert (answer.kappa, answer.n_raters) == (approx(BINARY.alpha), 3)


def test_one_of_two_lists_in_a_record_is_expanded():
    def answers(row):
        return [{"worker": rater, "label": label} for rater, label in zip(WORDS.raters, row, strict=True)]

    rows = WORDS.table(
        ["id", "first", "second"],
        WORDS.ids,
        [[answers(a), answers(b)] for a, b in zip(WORDS.rows, WORDS.other, strict=True)],
    )
    assert settled_by("expand", as_json_lines(rows)) == "first"
    assert problem(as_json_lines(rows), levels=WORDS.levels, expand="third").pointer == "/expand"


def test_answers_two_lists_deep():
    sentences = [{"responses": [{"worker_id": j, "response": x} for j, x in enumerate(row)]} for row in WORDS.rows]
    articles = [{"article": f"a{i}", "sentences": sentences[i : i + 2]} for i in range(0, N, 2)]
    answer, _ = first_choices(json.dumps(articles), levels=WORDS.levels)
    assert (answer.kappa, answer.n_subjects) == (approx(WORDS.alpha), N)


def test_a_models_file_beside_the_peoples_is_one_more_rater():
    people = [row for row in WORDS.long() if row[1] != WORDS.raters[2]]
    answer = read({"people.csv": people, "gpt.csv": WORDS.of_rater(2, [WORDS.subject], WORDS.ids)}, levels=WORDS.levels)
    assert (answer.kappa, answer.n_raters) == (approx(WORDS.alpha), 3)


def test_a_choice_shows_its_subjects_and_raters():
    rows = WORDS.table(["item", "gold", *WORDS.raters], WORDS.ids, [row[0] for row in WORDS.other], WORDS.rows)
    found = problem(rows, levels=WORDS.levels)
    assert [(choice.n_subjects, choice.n_raters) for choice in found.choices[:2]] == [(N, 3), (N, 4)]
    assert "`columns.rater`" in found.message


def test_the_label_na_is_named_unless_the_caller_placed_it():
    rows = [*WORDS.wide(), ["extra", "NA", "NA", "NA"]]
    assert "3 cells" in warned(read(rows, levels=WORDS.levels))["labels_not_rated"]
    assert "labels_not_rated" not in warned(read(rows, levels=WORDS.levels, missing=["NA"]))
    assert read(rows, levels=[*WORDS.levels, "NA"]).n_subjects == N + 1


@pytest.mark.parametrize("stray", [44, -99])
@pytest.mark.parametrize("options", [{"scale": "interval"}, {"levels": NUMBERS.levels}])
def test_a_stray_cell_is_reported_as_that_cell(stray, options):
    rows = NUMBERS.wide()
    rows[7][2] = stray
    found = problem(rows, **options)
    assert (found.row, found.column) == (8, NUMBERS.raters[1])
    assert first_choices(rows, **options)[0].n_raters == 3


def test_a_high_score_is_no_stray_and_a_pinned_stray_is_a_warning():
    rows = NUMBERS.wide()
    rows[7][2] = 10
    pinned = read(rows, scale="interval").reading.options
    rows[7][2] = 44
    assert "cells_in_doubt" in warned(read(rows, scale="interval", **pinned))


@pytest.mark.parametrize("n", [30, 25_000])
def test_a_closing_sum_is_found_below_any_number_of_rows(n):
    rng = random.Random(n)
    scores = [[rng.randint(1, 9) for _ in range(3)] for _ in range(n)]
    rows = [["id", "a", "b", "c"], *([f"s{i}", *row] for i, row in enumerate(scores))]
    answer = read([*rows, ["Summe", *map(sum, zip(*scores, strict=True))]], "icc")
    assert (answer.n_subjects, "rows_left_out" in warned(answer)) == (n, True)


def test_a_polish_sheet_is_not_read_as_cyrillic():
    levels = ["łagodny", "średni", "ciężki"]
    rows = WORDS.table(
        ["próbka", "Paweł", "Żaneta", "Michał"], WORDS.ids, [levels[i % 3 :] + levels[: i % 3] for i in range(N)]
    )
    assert read(as_csv(rows, ";", "cp1250"), "inspect").raters == ["Paweł", "Żaneta", "Michał"]


def test_inspect_shows_the_likeliest_reading_beside_what_stands_in_its_way():
    found = read(as_xlsx(Pilot=WORDS.wide()[:9], Main=WORDS.wide()), "inspect")
    assert [choice.options for choice in found.problems[0].choices[:2]] == [{"sheet": "Pilot"}, {"sheet": "Main"}]
    assert ([column.name for column in found.columns], found.rows) == (WORDS.wide()[0], [2, 3, 4, 5, 6])


def dated(form):
    extra = [[form(i + 1), i / 2] for i in range(18)] + [["", ""]] * (N - 18)
    return WORDS.table(["item", "date", "age", *WORDS.raters], WORDS.ids, extra, WORDS.rows)


@pytest.mark.parametrize("form", ["2026-03-{:02}".format, "2026-03-{:02}T23:59:00Z".format, "{}/3/2026".format])
@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ({"date": {"from": "2026-03-03", "to": "2026-03-12"}}, range(2, 12)),
        ({"date": {"from": "2026-03-10"}}, range(9, 18)),
        ({"age": {"from": 0, "to": 4.5}}, range(10)),
        ({"age": {"to": 6}, "date": {"from": "2026-03-02"}}, range(1, 13)),
        ({"date": {"not": ""}}, range(18)),
    ],
)
def test_where_takes_ranges_with_both_ends(form, where, kept):
    expected = kappa_service.krippendorff(ratings=[WORDS.rows[i] for i in kept], levels=WORDS.levels).kappa
    answer = read(dated(form), levels=WORDS.levels, where=where)
    assert (answer.kappa, answer.n_subjects) == (approx(expected), len(kept))


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ({"date": {"from": 3}}, "no number"),
        ({"age": {"from": "2026-03-01"}}, "not a date"),
        ({"age": {"from": 5, "to": "2026-03-01"}}, "a range of numbers"),
        ({"age": {"from": 100}}, "No row"),
    ],
)
def test_a_range_that_does_not_fit_its_column(where, words):
    assert words in problem(dated("2026-03-{:02}".format), levels=WORDS.levels, where=where).message
