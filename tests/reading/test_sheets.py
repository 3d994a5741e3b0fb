"""Sheets as people save them give the clean sheet's value, or a message that says what settles them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from kappa_service.limits import LIMITS
from tests.conftest import codes, on_schema
from tests.data import JUDGES, YES_NO
from tests.reading.saving import zipped

ROWS = [["yes", "yes"]] * 3 + [["yes", "no"]] + [["no", "no"]] * 2  # Cohen's kappa is 2/3, and Scott's pi 23/35
SCORES = {"levels": None, "scale": "interval"}
BARE = "".join(f"{a},{b}\n" for a, b in ROWS)
WIDE = "item,ann,bo\n" + "".join(f"{i},{a},{b}\n" for i, (a, b) in enumerate(ROWS, 1))
LONG = "Item ID,Annotator,Label\n" + "".join(f"{i},ann,{a}\n{i},bo,{b}\n" for i, (a, b) in enumerate(ROWS, 1))


SHEETS = {
    "wide": WIDE,
    "long": LONG,
    "no header": BARE,
    "no id": "ann,bo\n" + BARE,
    "pandas index": WIDE.replace("item", ""),
    "semicolons": WIDE.replace(",", ";"),
    "tabs": LONG.replace(",", "\t"),
    "spaces": WIDE.replace(",", " , "),
    "upper case": LONG.upper(),
    "mixed case ids": LONG.replace("1,ann", "1,Ann"),
    "BOM and CRLF": "\ufeff" + WIDE.replace("\n", "\r\n"),
    "UTF-16": WIDE.replace(",", "\t").encode("utf-16"),
    "title": "Pilot study,,\nRound 2, March\n\n" + WIDE,
    "title above long": "Exported from the tool\n" + LONG,
    "empty rows": WIDE.replace("\n", "\n,,\n\n"),
    "closing note": WIDE + "\nChecked by the second author\n",
    "header repeated": LONG.replace("4,ann", "Item ID,Annotator,Label\n4,ann"),
    "text column": "text,ann,bo\n"
    + "".join(f'"Review {i}, of some\nlength",{a},{b}\n' for i, (a, b) in enumerate(ROWS)),
    "a rater named judge": WIDE.replace("ann,bo", "human,judge"),
    "n is the number of raters": WIDE.replace("\n", ",2\n").replace("bo,2", "bo,n"),
    "a consensus column": "ann,bo,Majority vote\n" + "".join(f"{a},{b},{a}\n" for a, b in ROWS),
    "each rater's confidence": "rater1,rater1_confidence,rater2\n"
    + "".join(f"{a},{i % 2},{b}\n" for i, (a, b) in enumerate(ROWS)),
    "a model that is judged": "item,model,judge_1,judge_2\n"
    + "".join(f"{i // 2},m{i % 2},{a},{b}\n" for i, (a, b) in enumerate(ROWS)),
    "a caption": "Study:,Pilot\nann,bo\n" + BARE,
    "an unusual subject": LONG.replace("Item ID", "Stimulus"),
    "frequencies": "r1,r2,n\nyes,yes,3\nyes,no,1\nno,no,2\n",
    "table": ",no,yes,Total\nyes,1,3,4\nno,2,0,2\nTotal,3,3,6\n",
    "a file per rater": {
        f"{name}.csv": "id,label\n" + "".join(f"{i},{row[j]}\n" for i, row in enumerate(ROWS))
        for j, name in enumerate("ab")
    },
    "zipped": zipped({"export/ratings.csv": WIDE, "__MACOSX/._ratings.csv": "\0"}),
    "JSON Lines": "".join(
        f'{{"subject": {i}, "rater": "{r}", "label": "{x}"}}\n\n'
        for i, row in enumerate(ROWS)
        for r, x in zip("ab", row, strict=True)
    ),
}


@pytest.mark.parametrize("name", SHEETS)
def test_the_same_ratings_however_saved(api, name):
    answer = api.upload("cohen", SHEETS[name], levels=YES_NO)
    assert (answer["kappa"], answer["table"]) == (approx(2 / 3), [[3, 1], [0, 2]])


@pytest.mark.parametrize(
    "sheet",
    [
        "no,yes\n0,2\n,2\n0,2\n1,1\n2,0\n2,0\n",
        "id,YES,NO,n\na,2,0,3\nb,1,1,1\nc,0,2,2\n",
        "yes,no,n\n" + "2,0,2\n" * 3 + "1,1,2\n" + "0,2,2\n" * 2,
    ],
)
def test_counts_under_a_header_of_levels(api, sheet):
    answer = api.upload("fleiss", sheet, levels=[*YES_NO, "maybe"])
    assert (answer["kappa"], answer["n_subjects"]) == (approx(23 / 35), 6)


def test_a_group_column_is_no_level_and_a_level_named_n_is_no_frequency(api):
    sheet = "arm,Y,N\n" + "1,2,0\n" * 3 + "2,1,1\n" + "2,0,2\n" * 2
    assert api.upload("fleiss", sheet, levels=["Y", "N"])["kappa"] == approx(23 / 35)
    assert api.upload("inspect", sheet)["questions"][0]["labels"] == [
        {"label": "Y", "count": 7},
        {"label": "N", "count": 5},
    ]


@pytest.mark.parametrize(
    ("encoding", "levels"),
    [("cp1252", ["très élevé", "médiocre"]), ("gb18030", ["优秀", "不合格"]), ("cp1251", ["хорошо", "плохо"])],
)
def test_excels_encodings(api, encoding, levels):
    sheet = WIDE.replace("yes", levels[0]).replace("no", levels[1]).encode(encoding)
    assert api.upload("cohen", sheet, levels=levels)["kappa"] == approx(2 / 3)


def test_an_id_that_looks_like_a_rating_is_no_rater(api):
    sheet = "Target,a,b,c,d\n" + "".join(f"{i},{','.join(map(str, row))}\n" for i, row in enumerate(JUDGES, 1))
    answer = api.upload("fleiss", sheet, levels=list(range(1, 11)))
    assert answer["n_raters"] == 4
    assert "labels_normalised" not in codes(answer)


@pytest.mark.parametrize(
    "write", [lambda x: f"{x / 4}".replace(".", ","), lambda x: f"{x / 4}", lambda x: f"{x}.000,5"]
)
def test_decimal_marks(api, write):
    sheet = "a;b;c;d\n" + "".join(";".join(map(write, row)) + "\n" for row in JUDGES)
    assert api.upload("icc", sheet)["icc"]["ICC3"]["value"] == approx(0.7148407148407147)


def test_row_numbers_and_a_row_of_means_are_no_scores(api):
    sheet = "a,b,c,d,pid\n" + "".join(f"{','.join(map(str, row))},{i}\n" for i, row in enumerate(JUDGES, 1))
    with_means = (
        "who,a,b,c,d\n"
        + "".join(f"p{i},{','.join(map(str, row))}\n" for i, row in enumerate(JUDGES))
        + "Mean,7.7,2.5,4.3,6.7"
    )
    assert [api.upload("icc", text)["icc"]["ICC3"]["value"] for text in (sheet, with_means)] == approx(
        [0.7148407148407147] * 2
    )


def test_a_blank_is_not_rated_whatever_else_is(api):
    assert api.upload("cohen", WIDE + "7,skip,yes\n8,,no\n", levels=YES_NO, missing=["skip"])["kappa"] == approx(2 / 3)


def test_sets_of_labels_in_a_cell(api):
    by_file = api.upload(
        "krippendorff", 'id,ann,bo\n1,a|b,a\n2,c,c\n3,"b, c",b;c\n', levels=list("abc"), multi_label=True
    )
    rows = [[["a", "b"], ["a"]], [["c"], ["c"]], [["b", "c"], ["b", "c"]]]
    assert by_file["kappa"] == api.krippendorff(levels=list("abc"), multi_label=True, ratings=rows)["kappa"]


QUESTIONS = "item,topic,worker,tone,clear\n" + "".join(
    f"{i},t{i % 2},ann,{a},{a}\n{i},t{i % 2},bo,{b},{a}\n" for i, (a, b) in enumerate(ROWS)
)


def test_questions_side_by_side_or_in_a_column(api):
    stacked = "item,rater,question,label\n" + "".join(
        f"{i},ann,tone,{a}\n{i},bo,tone,{b}\n{i},ann,x,no\n" for i, (a, b) in enumerate(ROWS)
    )
    for sheet in (QUESTIONS, stacked):
        assert api.upload("cohen", sheet, levels=YES_NO, question="Tone")["kappa"] == approx(2 / 3)
    results = api.upload("batch", QUESTIONS, levels=YES_NO)["results"]
    assert {result["id"]: result["body"]["primary"]["kappa"] for result in results} == approx(
        {"tone": 2 / 3, "clear": 1}
    )
    compared = api.upload("compare", QUESTIONS, levels=YES_NO, a={"question": "clear"}, b={"question": "tone"})
    assert (compared["difference"], compared["paired"]) == (approx(1 / 3), True)


def test_inspect_lists_what_it_found(api):
    found = api.upload("inspect", WIDE.replace("1,yes", "1,Yes") + "7,NA,\n")
    assert (found["format"], found["n_subjects"], found["raters"]) == ("wide", 7, ["ann", "bo"])
    assert found["questions"][0]["labels"] == [
        {"label": "yes", "count": 7, "spellings": ["Yes"], "first": {"row": 2, "column": "ann", "rater": "ann"}},
        {"label": "no", "count": 5, "first": {"row": 5, "column": "bo", "rater": "bo"}},
    ]


def test_an_error_names_its_row_and_column(api):
    for sheet, place in (
        ("Title\n\n" + WIDE.replace("4,yes,no", "4,yes,on"), (7, "bo")),
        (LONG.replace("4,bo,no", "4,bo,on"), (9, "Label")),
    ):
        error = api.upload_error("cohen", sheet, levels=YES_NO)
        assert (error["code"], error["row"], error["column"]) == ("unknown_label", *place)
        assert error["message"].startswith(f"Row {place[0]}")


@pytest.mark.parametrize(
    ("sheet", "options", "words"),
    [
        (WIDE, {"levels": None}, "never inferred"),
        (QUESTIONS, {}, "`question`"),
        ("1,2,3\n1,1,1\n2,2,3\n", {"levels": [1, 2, 3]}, "`header`"),
        ("id,1,2\na,1,2\nb,2,1\n", {"levels": [1, 2]}, "`format`"),
        ("ann,bo,cy\n" + "yes,yes,Y\nno,no,N\n" * 3, {}, "`columns.ignore`"),
        ("yes,no,mabye\n1,2,0\n3,0,1\n", {"levels": [*YES_NO, "maybe"]}, 'did you mean "maybe"'),
        ("visit,rater1,rater2\n1,1,1\n1,2,2\n2,2,1\n", {"levels": [1, 2]}, "`columns.ignore`"),
        ("code,x,y\n" + "".join(f"{900 + 7 * i},{i}.5,{i}.1\n" for i in range(8)), SCORES, "far from"),
        ("foo,bar,baz\n" + "".join(f"{i // 2},{i % 2},{i}.5\n" for i in range(8)), SCORES, "a row per rating"),
        ("id,n\na,2\nb,3\n", {"raters": ["ann", "bo"]}, "no two hold the levels"),
        ("rater,x,y,z\nann,yes,no,no\nbo,yes,no,yes\n", {}, "a column a subject"),
        ("a\tb\n1,234\t1,500\n2,100\t2,250\n", SCORES, "`decimal`"),
        (WIDE.replace("3,yes", '3,"yes'), {}, "Row 4: a quotation mark"),
        (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), {}, "damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}, "an image"),
        ("\n", {}, "empty"),
    ],
)
def test_what_is_unclear_is_named(api, sheet, options, words):
    assert words in api.upload_error("krippendorff", sheet, **{"levels": YES_NO} | options)["message"]


def test_a_zip_is_limited_by_its_unpacked_size(api, monkeypatch):
    monkeypatch.setattr(LIMITS, "unpacked_bytes", 10_000)
    assert "once unpacked" in api.upload_error("cohen", zipped({"a.csv": WIDE * 500}), 413, levels=YES_NO)["message"]


@given(
    st.lists(st.lists(st.sampled_from([*YES_NO, ""]), min_size=3, max_size=3), max_size=15),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "Study 7\n", "Ratings of March\n\n"]),
    st.booleans(),
)
def test_a_sheet_gives_the_answer_of_its_json(api, rows, separator, newline, title, long):
    rows = [*rows, ["yes", "no", "yes"], ["no", "no", "no"]]
    lines = [["item", "a", "b", "c"], *([f"s{i}", *row] for i, row in enumerate(rows))]
    if long:
        lines = [
            ["item", "coder", "code"],
            *([f"s{i}", rater, x] for i, row in enumerate(rows) for rater, x in zip("abc", row, strict=True)),
        ]
    sheet = title + newline.join(map(separator.join, lines))
    assert (
        api.upload("conger", sheet, levels=YES_NO)["bootstrap_ci"]
        == api.conger(levels=YES_NO, ratings=rows)["bootstrap_ci"]
    )


CELLS = st.sampled_from(
    [
        *YES_NO,
        "",
        "1",
        "2",
        "0",
        "1,5",
        "id",
        "item",
        "rater",
        "label",
        "n",
        "total",
        "cluster",
        "question",
        '"',
        "a b c",
        "[1]",
        "1e99",
    ]
)
FILE_OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "levels": st.sampled_from([YES_NO, YES_NO, [0, 1, 2]]),
        "format": st.sampled_from(["wide", "long", "counts", "table", "doccano", "label-studio"]),
        "header": st.booleans(),
        "multi_label": st.booleans(),
        "raters": st.just(["yes", "1"]),
        "columns": st.dictionaries(
            st.sampled_from(["subject", "rater", "label", "frequency", "cluster", "question"]), CELLS, max_size=2
        ),
    },
)


@given(
    st.lists(st.lists(CELLS, min_size=2, max_size=4), max_size=6),
    FILE_OPTIONS,
    st.sampled_from(["inspect", "report", "icc", "batch"]),
)
def test_any_sheet_gets_an_answer_or_a_refusal(api, rows, options, endpoint):
    on_schema(api.send_file(endpoint, "\n".join(map(";".join, rows)), options), endpoint)


@given(st.sampled_from(["", WIDE, SHEETS["JSON Lines"], SHEETS["zipped"]]), st.binary(max_size=6), st.integers(0, 400))
def test_a_damaged_file_gets_an_answer_or_a_refusal(api, content, damage, place):
    content = content if isinstance(content, bytes) else content.encode()
    on_schema(
        api.send_file("cohen", content[:place] + damage + content[place + len(damage) :], {"levels": YES_NO}), "cohen"
    )


def test_a_sheet_that_is_sorted_by_a_rater_is_not_asked_about(api):
    """p_o = 3/4 and p_e = 3/5."""
    pairs = ["1,1"] * 60 + ["1,2"] * 10 + ["2,1"] * 15 + ["2,2"] * 15
    sheet = "item,ann,bo\n" + "".join(f"s{i},{pair}\n" for i, pair in enumerate(pairs))

    assert api.upload("cohen", sheet, levels=[1, 2])["kappa"] == approx(3 / 8)


@pytest.mark.parametrize(("heading", "n_raters"), [("Sarah Gold", 3), ("Gold Standard", 2), ("Answer Key", 2)])
def test_gold_in_a_heading_is_asked_about_and_may_be_a_surname(api, heading, n_raters):
    rows = ["yes,yes,yes", "no,no,yes", "no,no,no", "yes,no,no"] * 3
    sheet = f"item,Jan Roth,{heading},Anna Berg\n" + "".join(f"s{i},{row}\n" for i, row in enumerate(rows))

    likeliest = api.upload_error("report", sheet, levels=YES_NO)["choices"][0]
    assert api.upload("report", sheet, levels=YES_NO, **likeliest["options"])["primary"]["n_raters"] == n_raters
