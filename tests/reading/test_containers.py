"""Bytes to cells: sizes, damage, and what `inspect` shows of them."""

import io
import random
import zipfile

import pytest
from pytest import approx

import kappa_service
from kappa_service.dispatch.uploads import answer_upload
from kappa_service.problems import Refusal
from kappa_service.reading.files import Upload
from kappa_service.reading.tables import TOP_ROWS
from tests.reading.saving import as_csv, as_xlsx, first_choices, problem, read, zipped
from tests.reading.test_layouts import Study

S = Study(0)


def test_quoted_texts_may_hold_tables_and_code():
    texts = [f'| a | b |\n|---|---|\n| {i} | x; y |\n\tprint("{i}")' for i in range(len(S.ids))]
    rows = S.table(["item", "text", *S.raters], S.ids, texts, S.rows)
    assert read(rows, levels=S.levels).kappa == approx(S.alpha)
    assert read(rows, "inspect").raters == S.raters


def test_a_stray_quotation_mark_is_quoted_from_its_own_row():
    text = 'item,text,Ann,Bo\n1,"two\nlines",low,low\n2,"Hi" she said,low,mid\n3,plain,mid,mid\n'
    found = problem(text, levels=S.levels)
    assert (found.row, found.excerpt) == (3, '2,"Hi" she said,low,mid')
    inches = 'item,text,Ann,Bo\n1,a 5" nail,low,low\n2,a 6" nail,lwo,mid\n3,plain,mid,mid\n'
    assert problem(inches, levels=S.levels).excerpt == '2 | a 6" nail | lwo | mid'


def test_the_levels_settle_the_code_page():
    levels = ["łagodny", "średni", "ciężki"]
    rows = S.table(["item", *S.raters], S.ids, [[levels[S.levels.index(x)] for x in row] for row in S.rows])
    answer = read(as_csv(rows, ";", "cp1250"), levels=levels)
    assert (answer.kappa, answer.reading.options["encoding"]) == (approx(S.alpha), "cp1250")


def test_inspect_keeps_labels_as_typed_and_shows_each_role():
    found = read("item,note,Ann,Bo\n1,ok,1.1,1.10\n2,,1.10,1.10\n3,,1.2,1.1\n4,,1.2,1.2\n", "inspect")
    assert sorted(entry.label for entry in found.questions[0].labels) == ["1.1", "1.10", "1.2"]
    assert [(column.role, column.cells[0]) for column in found.columns] == [
        ("subject", "1"),
        ("ignore", "ok"),
        ("raters", "1.1"),
        ("raters", "1.10"),
    ]


@pytest.mark.parametrize("n", [40, 2 * TOP_ROWS + 7])
def test_scores_with_one_word_for_not_rated_are_scores(n):
    rng = random.Random(n)
    scores = [[round(truth + rng.gauss(0, 0.3), 4) for _ in range(3)] for truth in (rng.gauss(5, 2) for _ in range(n))]
    rows = [["a", "b", "c"], *scores[:-1], [*scores[-1][:2], "n/a"]]
    scores[-1][2] = None
    assert read(rows, "inspect").questions[0].holds == "numbers"
    expected = kappa_service.krippendorff(scale="interval", ratings=scores).kappa
    assert first_choices(rows, scale="interval")[0].kappa == approx(expected)


def test_what_first_appears_far_down_counts_as_it_would_at_the_top():
    n = 2 * TOP_ROWS
    late_rater = [["item", "Ann", "Bo", "Cy"], *([i, "low", S.levels[i % 3], "mid" * (i > n - 9)] for i in range(n))]
    assert read(late_rater, levels=S.levels).n_raters == 3
    header = ["item", "criterion", "rater", "label"]
    rows = [[i, name, rater, S.levels[i % 3]] for name in ("tone", "facts") for rater in "ab" for i in range(n)]
    assert [question.name for question in read([header, *rows], "inspect").questions] == ["tone", "facts"]


def test_a_zip_of_empty_rows_is_refused():
    assert "empty rows" in problem(zipped({"a.csv": b"a,b,c,d\r" + b"\r" * 30_000_000}), levels=S.levels).message


def test_a_workbook_with_one_far_cell_is_refused_before_it_is_built():
    with zipfile.ZipFile(io.BytesIO(as_xlsx(Data=[["a", "b"], [1, 2]]))) as book:
        parts = {name: book.read(name).replace(b'r="B2"', b'r="XFD1048576"') for name in book.namelist()}
    with pytest.raises(Refusal) as refused:
        read(zipped(parts), levels=[1, 2])
    assert refused.value.status == 413


def test_empty_parts_are_absent():
    parts = {"file": [Upload("a.csv", as_csv(S.wide()))], "config": [Upload("", b"")], "options": [Upload("", b"")]}
    assert answer_upload("inspect", parts).raters == S.raters


@pytest.mark.parametrize(
    ("usual", "odd", "meant"),
    [
        (["no", "yes"], "np", "no"),
        (["0", "1"], "o", "0"),
        ([1, 2, 3, 4], 44, 4),
        (["mild", "severe"], "sevree", "severe"),
        ([1, 2, 3, 4, 10], 11, None),
        (["typical", "other"], "atypical", None),
        (["grade 1", "grade 2"], "grade 3", None),
        (["AB", "CD"], "BB", None),
    ],
)
def test_inspect_marks_a_slip_but_no_label_in_its_own_right(usual, odd, meant):
    rows = [["item", "rater1", "rater2"], *([f"s{i}", x, x] for i, x in enumerate(usual * 5)), ["z", usual[0], odd]]
    assert {entry.label: entry.typo_of for entry in read(rows, "inspect").questions[0].labels}[odd] == meant


def test_inspect_shows_both_ends_of_many_scores_and_a_fields_values():
    rows = [
        ["item", "site", "a", "b"],
        *([f"s{i}", "xy"[i % 2], i / 100, i / 99] for i in range(3000)),
        ["z", "x", 1, 999],
    ]
    found = read(rows, "inspect")
    first, *_, last = found.questions[0].labels
    assert (first.label, last.label, last.looks_not_rated) == (0, 999, True)
    assert found.field_values == {"site": ["x", "y"]}
