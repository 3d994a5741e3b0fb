"""Where two readings are plausible the caller is asked, and the choices work. Otherwise nobody is asked."""

import json

import pytest
from pytest import approx

from tests.reading.saving import as_xlsx, first_choices, problem, read
from tests.reading.test_layouts import Study

WORDS, NUMBERS = Study(0), Study(1)
N, FIVE = len(NUMBERS.rows), NUMBERS.levels


def beside(study, name, cells):
    return study.table(["item", *study.raters, name], study.ids, study.rows, cells)


DOUBTFUL = {
    "a version in blocks": ("template", [1 + 3 * i // N for i in range(N)]),
    "a number that is named like a fact": ("age", [row[0] for row in NUMBERS.other]),
    "a version in no order": ("rev", [1 + (i * i % 7 > 1) for i in range(N)]),
    "no heading": ("", [row[0] for row in NUMBERS.other]),
}


@pytest.mark.parametrize("case", DOUBTFUL)
def test_a_column_of_numbers_that_may_be_no_rater(case):
    answer, n_asked = first_choices(beside(NUMBERS, *DOUBTFUL[case]), levels=NUMBERS.levels)
    assert (answer.kappa, n_asked) == (approx(NUMBERS.alpha), 1)


@pytest.mark.parametrize(
    "cells", [[i * 37 % 101 / 7 for i in range(N)], [900 + 7 * i for i in range(N)], list(map(sum, NUMBERS.rows))]
)
def test_a_timing_an_id_or_a_sum_is_not_taken_for_scores(cells):
    answer, _ = first_choices(beside(NUMBERS, "rt", cells), scale="interval")
    assert answer.reading.options["columns"]["raters"] == NUMBERS.raters


@pytest.mark.parametrize("study", [WORDS, NUMBERS])
@pytest.mark.parametrize("kind", ["careless", "constant"])
def test_a_poor_rater_is_a_rater(study, kind):
    cells = study.attribute(*(study.levels if kind == "careless" else study.levels[1:2]))
    rows = study.table(["item", "Ann", "Student", "Cy", "Zed"], study.ids, study.rows, cells)
    assert read(rows, levels=study.levels).n_raters == 4


def test_a_second_key_is_asked_about_even_where_no_rater_repeats():
    rows = [["prompt_id", "engine", "worker", "label"]]
    rows += [[i // 2, "xy"[i % 2], f"{rater}{i % 3}", label] for i, rater, label in WORDS.each()]
    answer, n_asked = first_choices(rows, levels=WORDS.levels)
    assert (answer.kappa, n_asked) == (approx(WORDS.alpha), 1)


@pytest.mark.parametrize("header", [["foo", "bar", "baz"], ["subject", "stimulus", "response"]])
def test_many_raters_of_a_few_subjects_are_not_turned_over_in_silence(header):
    rows = [[f"w{j}", f"u{i}", row[j % 3]] for j in range(30) for i, row in enumerate(WORDS.rows[:8])]
    offered = [
        choice.options["columns"].get("rater") for choice in problem([header, *rows], levels=WORDS.levels).choices
    ]
    assert set(header[:2]) <= set(offered)


def test_a_closing_row_of_means_or_sums_is_known_by_its_numbers():
    means = [round(sum(column) / N, 2) for column in zip(*NUMBERS.rows, strict=True)]
    assert read([*NUMBERS.wide(), ["Mittelwert", *means]], levels=NUMBERS.levels).kappa == approx(NUMBERS.alpha)
    table = ",ja,nein,Gesamt\nja,3,1,4\nnein,0,2,2\nGesamt,3,3,6\n"
    assert read(table, "cohen", levels=["ja", "nein"]).kappa == approx(2 / 3)


def test_rows_without_raters_are_not_pooled_over_two_outcomes():
    rows = [["item", "outcome", "label"]]
    rows += [[i // 2, "pain" if i % 2 else "gait", label] for i, _, label in WORDS.each()]
    assert first_choices(rows, levels=WORDS.levels)[0].kappa == approx(WORDS.alpha)


def test_a_repeated_rating_offers_rounds_before_anything_that_loses_it():
    rows = WORDS.long() + [[WORDS.ids[i], rater, WORDS.other[i][0]] for i, rater, _ in WORDS.each()]
    found = problem(rows, levels=WORDS.levels)
    assert found.code == "duplicate_rating"
    assert [choice.options for choice in found.choices] == [
        {"columns": {"round": "(order)"}},
        {"duplicates": "last"},
        {"duplicates": "first"},
    ]
    assert read(rows, levels=WORDS.levels, duplicates="first").kappa == approx(WORDS.alpha)


def test_files_whose_texts_differ_under_one_id_are_not_joined_by_it():
    def numbered(j):
        rows = WORDS.shuffled(WORDS.of_rater(j, ["text"], WORDS.texts))
        return [[k or "id", *row] for k, row in enumerate(rows)]

    files = WORDS.files(numbered)
    assert read(files, levels=WORDS.levels).kappa == approx(WORDS.alpha)
    assert "files_differ" in [w.code for w in read(files, levels=WORDS.levels, columns={"subject": "id"}).warnings]


def test_two_sheets_of_ratings_are_a_choice():
    book = as_xlsx(Pilot=WORDS.table(["item", *WORDS.raters], WORDS.ids, WORDS.other), Main=WORDS.wide())
    assert [choice.options for choice in problem(book, levels=WORDS.levels).choices][:2] == [
        {"sheet": "Pilot"},
        {"sheet": "Main"},
    ]
    assert read(book, levels=WORDS.levels, sheet="main").kappa == approx(WORDS.alpha)


@pytest.mark.parametrize("slip", ["n/a", "-99"])
def test_a_word_for_not_rated_is_settled_by_a_choice(slip):
    rows = [*WORDS.wide(), ["extra", slip, slip, "low"]]
    assert first_choices(rows, levels=WORDS.levels)[0].kappa == approx(WORDS.alpha)


def test_a_typo_is_settled_by_a_choice():
    rows = WORDS.wide()
    row = next(row for row in rows if row[1] == "high")
    row[1] = "hihg"
    assert first_choices(rows, levels=WORDS.levels)[0].kappa == approx(WORDS.alpha)
    assert [(x.label, x.typo_of) for x in read(rows, "inspect").questions[0].labels if x.typo_of] == [("hihg", "high")]


@pytest.mark.parametrize(
    "text",
    [
        "name,email,city,phone\n"
        + "".join(f"P {i},p{i}@x.org,{'Ely' if i % 3 else 'Ayr'},555-01{i}\n" for i in range(20)),
        "Dear Ms Hale,\n\nThank you for your letter, which came today.\n"
        "We will, of course, reply soon.\n\nYours,\nA. Reed\n",
        "item,Ann,Bo\n",
    ],
)
def test_a_file_with_no_ratings_is_named_as_such(text):
    assert problem(text, levels=["yes", "no"]).code == "no_ratings"
    assert [entry.code for entry in read(text, "inspect", levels=["yes", "no"]).problems] == ["no_ratings"]


@pytest.mark.parametrize(
    ("options", "pointer"),
    [
        ({"question": "tone"}, "/question"),
        ({"columns": {"subject": "nothing"}}, "/columns/subject"),
        ({"format": "wide", "columns": {"label": "Cy"}}, "/columns/label"),
        ({"columns": {"ignore": ["item", "Ann", "Bo", "Cy"]}}, "/columns/ignore"),
        ({"columns": {"raters": ["Ann"], "gold": "Ann"}}, "/columns/raters"),
        ({"sheet": "Data"}, "/sheet"),
        ({"period": "week"}, "/period"),
        ({"unanswered": "empty"}, "/unanswered"),
        ({"where": {"item": "nobody"}}, "/where/item"),
    ],
)
def test_no_option_is_ignored(options, pointer):
    rows = WORDS.table(["item", "Ann", "Bo", "Cy"], WORDS.ids, WORDS.rows)
    assert problem(rows, levels=WORDS.levels, **options).pointer == pointer


@pytest.mark.parametrize("heading", ["item", "date"])
def test_a_subject_may_be_a_day(heading):
    rows = [[heading, "rater", "label"], *([f"{2000 + i}-03-03", rater, label] for i, rater, label in WORDS.each())]
    assert read(rows, levels=WORDS.levels).kappa == approx(WORDS.alpha)


def test_raters_under_the_heading_name_are_not_taken_for_subjects():
    rows = [["name", "vignette", "label"], *([rater, WORDS.ids[i], label] for i, rater, label in WORDS.each())]
    assert first_choices(rows, levels=WORDS.levels)[0].kappa == approx(WORDS.alpha)


def test_each_raters_confidence_on_the_same_scale_is_no_rater():
    header = ["item", "Ann", "Bo", "Cy", "Ann sure", "Bo sure", "Cy sure"]
    answer, n_asked = first_choices(NUMBERS.table(header, NUMBERS.ids, NUMBERS.rows, NUMBERS.other), levels=FIVE)
    assert (answer.kappa, n_asked) == (approx(NUMBERS.alpha), 1)


def test_models_under_a_second_prompt_may_be_raters():
    rows = NUMBERS.table(["item", "a", "b", "c", "a cot", "b cot", "c cot"], NUMBERS.ids, NUMBERS.rows, NUMBERS.rows)
    pooled = next(
        choice for choice in problem(rows, levels=FIVE).choices if "raters" in choice.options.get("columns", ())
    )
    assert read(rows, levels=FIVE, **pooled.options).n_raters == 6


def test_a_legend_beside_the_table_is_no_rater():
    legend = ["Codes", *WORDS.levels, *[""] * len(WORDS.rows)]
    rows = [[*row, "", cell] for row, cell in zip(WORDS.wide(), legend, strict=False)]
    assert first_choices(rows, levels=WORDS.levels)[0].kappa == approx(WORDS.alpha)


def test_a_mean_is_found_beside_numeric_ids():
    ids, means = [9000 + i * 37 % 101 for i in range(N)], [round(sum(row) / 3, 2) for row in NUMBERS.rows]
    rows = NUMBERS.table(["Probe", "Ann", "Bo", "Cy", "Mittel"], ids, NUMBERS.rows, means)
    assert first_choices(rows, scale="interval")[0].reading.options["columns"]["raters"] == ["Ann", "Bo", "Cy"]


def test_a_difference_is_known_where_two_raters_seldom_differ():
    rows = [["Ann", "Bo", "écart"], [0, 1, 1], *([x, x, 0] for x in (1, 1, 0, 1, 0, 0, 0, 1, 1, 0)), [1, 0, 1]]
    assert first_choices(rows, "cohen", levels=[0, 1])[0].kappa == approx(2 / 3)


def test_a_sheet_of_the_majority_is_no_rater():
    study = Study(0)
    study.rows, study.ids = study.rows * 3, list(range(3 * len(study.rows)))
    columns = dict(zip("abc", zip(*study.rows, strict=True), strict=True))
    columns["Konsens"] = [max(row, key=row.count) for row in study.rows]
    book = as_xlsx(**{name: study.table(["id", "label"], study.ids, cells) for name, cells in columns.items()})
    answer, n_asked = first_choices({"book.xlsx": book}, levels=study.levels)
    assert (answer.kappa, n_asked) == (approx(study.alpha), 1)


@pytest.mark.parametrize("levels", [["ja", "nein"], [1, 2]])
def test_every_pattern_once_shows_its_counts_whatever_their_heading(levels):
    a, b = levels
    rows = [["Ann", "Bo", "effectif"], [a, a, 20], [a, b, 1], [b, a, 2], [b, b, 7]]
    assert read(rows, "cohen", levels=levels).kappa == approx((27 * 30 - 534) / (900 - 534))


def test_json_with_more_raters_than_subjects_is_not_turned_over_in_silence():
    by_rater = {
        name: {str(100 + i): row[j % 3] for i, row in enumerate(WORDS.rows[:4])} for j, name in enumerate("uvwxyz")
    }
    answer, _ = first_choices({"labels.json": json.dumps(by_rater)}, levels=WORDS.levels)
    assert (answer.n_subjects, answer.n_raters) == (4, 6)


def test_a_surveys_own_numbers_are_no_subjects():
    header = ["Started", "Finished", "Recorded", *(f"Q{i + 1}" for i in range(N))]
    days = ["2026-03-01", "2026-03-02", "2026-03-03"]
    rows = [[day, 1, day, *labels] for day, labels in zip(days, zip(*NUMBERS.rows, strict=True), strict=True)]
    assert first_choices([header, *rows], levels=FIVE)[0].kappa == approx(NUMBERS.alpha)


def test_a_text_with_a_table_of_numbers_lists_no_votes():
    texts = [f"Table {i}\n" + "| 1 | 2 | 3 |\n" * 4 for i in range(N)]
    assert read(beside(NUMBERS, "excerpt", texts), levels=FIVE).kappa == approx(NUMBERS.alpha)


@pytest.mark.parametrize("header", [["dossier", "name", "label", "x"], ["item", "rater", "status", "lfd"]])
def test_a_long_sheet_under_headings_that_suggest_other_roles(header):
    rows = [[f"s{i}", rater, label, i * len(rater) % 9] for i, rater, label in WORDS.each()]
    n_columns = 3 if "name" in header else 4
    assert read([row[:n_columns] for row in [header, *rows]], levels=WORDS.levels).kappa == approx(WORDS.alpha)


def test_raters_who_use_a_code_for_a_gap_are_not_taken_for_ids():
    rows = [["Ann", "Bo", "Cy"], [4, 9, 1], [9, 2, 2], [1, 2, 9], [1, 4, 5], [2, 5, 4], [4, 1, 2], [2, 1, 1], [5, 4, 4]]
    answer, _ = first_choices(rows, levels=FIVE)
    assert (answer.n_raters, answer.n_ratings) == (3, 21)


def test_what_two_raters_settled_on_is_no_third_rater():
    rows = [[a, b, [a, b][i % 2]] for i, (a, b) in enumerate([*["aa", "bb", "bb", "ab", "ba", "ab"] * 5, "aa"])]
    answer, n_asked = first_choices([["Ann", "Bo", "Konsens"], *rows], levels=["a", "b"])
    assert (answer.reading.options["columns"]["raters"], n_asked) == (["Ann", "Bo"], 1)


def test_ids_do_not_hide_a_timing():
    ids, times = [9000 + i * 37 % 101 for i in range(N)], [round(1 + i * 37 % 41 / 9, 3) for i in range(N)]
    rows = NUMBERS.table(["Probe", "Ann", "Bo", "Cy", "Dauer"], ids, NUMBERS.rows, times)
    assert first_choices(rows, scale="interval")[0].reading.options["columns"]["raters"] == ["Ann", "Bo", "Cy"]


def test_an_index_beside_short_ids_is_no_rater():
    rows = NUMBERS.table(["", "essay", "Ann", "Bo", "Cy"], range(8), range(1, 9), NUMBERS.rows[:8])
    assert read(rows, levels=FIVE).n_raters == 3


def test_votes_written_as_json_keep_their_letters_and_commas():
    names = dict(zip(WORDS.levels, ["良", "so, so", "差"], strict=True))
    rows = WORDS.table(["id", "votes"], WORDS.ids, [json.dumps([names[label] for label in row]) for row in WORDS.rows])
    assert read(rows, levels=list(names.values())).kappa == approx(WORDS.alpha)


def test_one_of_three_unknown_keys_may_be_the_question():
    rows = [[f"t{i}", rater, facet, label] for facet in "xy" for i, rater, label in WORDS.each()]
    choices = problem([["tooth", "relecteur", "facet", "avis"], *rows], levels=WORDS.levels).choices
    meant = {"subject": "tooth", "rater": "relecteur", "question": "facet", "label": "avis"}
    assert meant in [choice.options["columns"] for choice in choices]


def test_a_careless_rater_does_not_make_a_good_one_the_majority():
    rows = [[label, row[0], row[0]] for label, row in zip(WORDS.attribute(*WORDS.levels), WORDS.rows, strict=True)]
    assert read([["Zed", "Ann", "Bo"], *rows * 2], levels=WORDS.levels).n_raters == 3


def test_numbers_that_add_up_to_one_total_are_counts():
    rows = [[i, *(row.count(level) for level in WORDS.levels), 0] for i, row in enumerate(WORDS.rows)]
    assert read([["clip", 0, 1, 2, 3], *rows], levels=[0, 1, 2, 3]).kappa == approx(WORDS.alpha)
