import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.harness import ROOT
from tests.conftest import codes
from tests.reading.region_files.uploads import chosen, read

TEXT = "Mira Okafor flew from Port Ellis to Ulm."
ROWS = [
    ("d1", "ann", 0, 11, "PER"),
    ("d1", "ann", 22, 32, "LOC"),
    ("d1", "bo", 0, 11, "PER"),
    ("d1", "bo", 22, 30, "PER"),
    ("d2", "ann", 36, 39, "LOC"),
    ("d2", "bo", 36, 39, "LOC"),
    ("d2", "bo", 0, 4, "PER"),
]
HEADER = "subject,rater,start,end,label"
FIGURES = (4 / 7, 6 / 7, 2.8 / 3)


def sheet(header=HEADER, row=lambda *cells: cells, rows=ROWS, mark=","):
    return "".join(mark.join(map(str, cells)) + "\n" for cells in [header.split(","), *(row(*cells) for cells in rows)])


def figures(answer):
    return pytest.approx((answer["labelled"]["f1"], answer["found"]["f1"], answer["mean_iou"]))


@pytest.mark.parametrize(
    ("header", "row", "kind"),
    [
        (HEADER, lambda *cells: cells, "text"),
        ("Type,End Offset,Start Offset,Annotator,Doc ID", lambda s, r, a, b, k: (k, b, a, r, s), "text"),
        ("doc,coder,span_id,begin,length,tag", lambda s, r, a, b, k: (s, r, f"T{a}", a, b - a, k), "text"),
        ("doc,coder,first_token,last_token,tag", lambda s, r, a, b, k: (s, r, a, b - 1, k), "text"),
        ("file,observer,onset,offset,behaviour", lambda *cells: cells, "time"),
        ("clip,rater,start,end,label", lambda s, r, a, b, k: (s, r, f"01:{a:02}.5", f"0:01:{b:02}.5", k), "time"),
        (
            "image,rater,xmin,ymin,xmax,ymax,width,height,class",
            lambda s, r, a, b, k: (s, r, a, 2, b, 7, 99, 99, k),
            "image",
        ),
        ("image,rater,bbox_x,bbox_y,bbox_w,bbox_h,class", lambda s, r, a, b, k: (s, r, a, 2, b - a, 5, k), "image"),
        (
            "image,rater,x_center,y_center,width,height,class",
            lambda s, r, a, b, k: (s, r, (a + b) / 2, 2, b - a, 5, k),
            "image",
        ),
        ("image,rater,polygon,class", lambda s, r, a, b, k: (s, r, f'"[[{a},0],[{b},0],[{b},5],[{a},5]]"', k), "image"),
    ],
)
@pytest.mark.parametrize("endpoint", ["regions", "report"])
def test_each_way_to_write_bounds_gives_the_same_figures(api, endpoint, header, row, kind):
    found = read(api, sheet(header, row), endpoint)

    assert (figures(found), found["kind"]) == (FIGURES, kind)


def test_decimal_commas_below_a_title(api):
    text = "Sounds, by ear\n\n" + sheet(row=lambda s, r, a, b, k: (s, r, f"{a},5", f"{b},5", k), mark=";")

    assert figures(read(api, text)) == FIGURES


def test_a_file_for_each_rater(api):
    files = {
        f"{rater}.csv": sheet(
            "doc,start,end,label", lambda s, r, *rest: (s, *rest), [row for row in ROWS if row[1] == rater]
        )
        for rater in ("ann", "bo")
    }
    found = read(api, files, "report")

    assert (figures(found), found["panel"]) == (FIGURES, ["ann", "bo"])


@pytest.mark.parametrize("blank", [("", "", ""), ("NA", "NA", "NA"), ("", "", "No finding")])
def test_a_row_with_no_bounds_is_seen_with_nothing_marked(api, blank):
    found = read(api, sheet(rows=[*ROWS, ("d3", "ann", 0, 4, "PER"), ("d3", "bo", *blank)]))

    assert (found["labelled"]["f1"], found["levels"]) == (4 / 8, ["LOC", "PER"])


def test_without_such_rows_an_absent_rater_did_not_see_the_subject_unless_told(api):
    text = sheet(rows=[*ROWS, ("d3", "ann", 0, 4, "PER")])
    found = read(api, text)

    assert (figures(found), "unseen_or_empty" in codes(found)) == (FIGURES, True)
    assert read(api, text, unanswered="empty")["labelled"]["f1"] == 4 / 8


def test_a_column_of_texts_is_used_and_one_of_quotes_is_not(api):
    with_texts = read(api, sheet(HEADER + ",text", lambda *cells: (*cells, TEXT)))
    with_quotes = read(api, sheet(HEADER + ",text", lambda *cells: (*cells, TEXT[cells[2] : cells[3]])))

    assert (with_texts["disputed"][0]["text"], with_quotes["extent"]) == (TEXT, None)


def test_quotes_that_show_inclusive_ends_are_asked_about(api):
    text = sheet(HEADER + ",quote", lambda s, r, a, b, k: (s, r, a, b - 1, k, TEXT[a:b]))

    assert figures(chosen(api, text)) == FIGURES


def test_a_subject_in_two_columns_is_asked_about(api):
    rows = [(doc, *row) for doc in ("x", "y") for row in ROWS]
    found = chosen(api, sheet("doc,sentence_id,rater,start,end,label", rows=rows))

    assert (figures(found), found["n_subjects"]) == (FIGURES, 4)


def test_a_second_round_is_not_added_to_the_first(api):
    text = sheet("round," + HEADER, rows=[(i, *row) for i in (1, 2) for row in ROWS])

    assert [chosen(api, text, place)["n_subjects"] for place in (0, 1)] == [4, 2]


def test_two_columns_that_could_each_be_the_rater_are_asked_about(api):
    assert figures(chosen(api, sheet("a,b,start,end,c"), 1, levels=["PER", "LOC"])) == FIGURES


def test_labels_under_an_unknown_heading_are_not_dropped(api):
    assert figures(chosen(api, sheet("subject,rater,start,end,what"))) == FIGURES


def test_named_columns_need_no_known_heading(api):
    columns = {"subject": "a", "rater": "b", "start": "c", "end": "d", "label": "e"}

    assert figures(read(api, sheet("a,b,c,d,e"), "report", columns=columns)) == FIGURES


def test_each_tier_is_a_question(api):
    rows = [("names", *row) for row in ROWS] + [("noise", "d1", rater, 0, 9, "cough") for rater in ("ann", "bo")]
    results = api.upload("batch", sheet("tier," + HEADER, rows=rows))["results"]

    assert {result["id"]: result["body"]["labelled"]["f1"] for result in results} == {"names": 4 / 7, "noise": 1}


@pytest.mark.parametrize(
    "bounds",
    [lambda subject, rater: (subject, subject + 5), lambda subject, rater: (subject + rater, 90 + rater)],
    ids=["fixed segments", "the time that a rating took"],
)
def test_a_sheet_of_ratings_with_a_start_and_an_end_is_still_one(api, bounds):
    rows = [(f"s{i}", f"r{r}", *bounds(i, r), "ab"[i % 2]) for i in range(8) for r in range(2)]

    assert api.upload("report", sheet(rows=rows), levels=["a", "b"])["primary"]["kappa"] == 1


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (("d2", "bo", 5, "", "PER"), "blank"),
        (("d2", "bo", 5, "nine", "PER"), "not a number"),
        (("d2", "bo", "", "", "PER"), "has no bounds"),
        (("d1", "bo", 9, 5, "PER"), "ends before it starts"),
        (("d1", "bo", 5, 9, ""), "no label"),
        (("d1", "", 5, 9, "PER"), ""),
    ],
)
def test_a_bad_row_is_refused_by_its_number(api, row, words):
    error = api.upload_error("regions", sheet(rows=[*ROWS, row]))

    assert (error["row"], words in error["message"]) == (9, True)


def test_a_sheet_of_labels_is_told_where_to_go(api):
    assert "/v1/report" in api.upload_error("regions", "item,ann,bo\n1,a,b\n2,a,a\n")["message"]


SPANS = st.lists(st.tuples(st.integers(0, 20), st.integers(1, 9), st.sampled_from("AB")), max_size=3)


@settings(max_examples=25)
@given(st.lists(st.tuples(SPANS, SPANS), min_size=2, max_size=4))
def test_a_study_gives_one_answer_as_a_request_a_sheet_and_json_files(api, subjects):
    records = [
        {"subject": f"d{i}", "rater": rater, "regions": [{"start": a, "end": a + n, "label": k} for a, n, k in spans]}
        for i, raters in enumerate(subjects)
        for rater, spans in zip(("ann", "bo"), raters, strict=True)
    ]
    flat = [
        {"subject": record["subject"], "rater": record["rater"], "start": None, "end": None, "label": None} | region
        for record in records
        for region in record["regions"] or [{}]
    ]
    request = {"levels": ["A", "B"], "overlap": 0.3, "bootstrap": False}
    expected = api.regions(records=records, **request)
    texts = [
        sheet(rows=[["" if cell is None else cell for cell in row.values()] for row in flat]),
        json.dumps(flat),
        "\n".join(map(json.dumps, records)),
    ]

    answers = [api.upload("regions", text, **request) for text in texts]
    answers.append(api.upload("regions", json.dumps(request | {"records": records})))

    assert [answer | {"reading": None} for answer in answers] == [expected | {"reading": None}] * 4


def test_an_id_in_another_letter_case_is_the_same_one_unless_raters_share_both(api):
    slips = read(api, sheet(rows=[*ROWS[:-1], ("D2", "Bo.", 0, 4, "per")]))
    twins = read(api, sheet(rows=[(subject.replace("d2", "D1"), *rest) for subject, *rest in ROWS]))

    assert (figures(slips), slips["panel"], slips["levels"]) == (FIGURES, ["ann", "bo"], ["LOC", "PER"])
    assert (figures(twins), twins["n_subjects"]) == (FIGURES, 2)


def test_a_likely_typo_in_a_label_is_pointed_out(api):
    rows = [(i, rater, 0, 4, "person") for i in range(6) for rater in ("ann", "bo")]

    assert "likely_typos" in codes(read(api, sheet(rows=[*rows, (0, "bo", 5, 9, "persno")])))


def test_offsets_count_the_spaces_that_a_text_starts_with(api):
    text = sheet(HEADER + ",text", lambda s, r, a, b, k: (s, r, a + 2, b + 2, k, f'"  {TEXT}"'))

    assert read(api, text)["disputed"][0]["marks"][0]["regions"][0]["quote"] == "Mira Okafor"


def test_the_manuals_examples_give_the_f1_that_it_states(api):
    manual = (ROOT / "docs/regions.md").read_text()
    request, text = re.search(r"-d '(.*?)'\n```.*```csv\n(.*?)```", manual, re.DOTALL).groups()

    assert api.regions(**json.loads(request))["labelled"]["f1"] == read(api, text)["labelled"]["f1"] == 2 / 3


def test_inspect_shows_each_columns_role_even_where_a_rater_is_blank(api):
    found = api.upload("inspect", sheet(rows=[*ROWS, ("d1", "", 5, 9, "PER")]))

    assert [column["role"] for column in found["columns"]] == HEADER.split(",")
    assert found["raters"] == ["ann", "bo"]


def test_roles_that_the_values_show_need_no_known_heading(api):
    rows = [(f"{subject}{i}", rater, a + i, b + i, label) for i in range(3) for subject, rater, a, b, label in ROWS]

    assert figures(read(api, sheet("Probe,wer,von,bis,Befund", rows=rows), levels=["PER", "LOC"])) == FIGURES


@pytest.mark.parametrize("path", ["{rater}/{clip}.csv", "{clip}_{rater}.csv"])
def test_a_sheet_for_each_rater_and_recording_is_read_by_its_path(api, path):
    starts = {"marsh1": 1.5, "marsh2": 11.5, "marsh3": 21.5}
    files = {
        path.format(rater=rater, clip=clip): f"onset,offset,label\n{start},{start + 2},wren\n"
        for clip, start in starts.items()
        for rater in ("ada", "ben")
    }
    answer = chosen(api, files)

    assert (answer["labelled"]["f1"], answer["n_subjects"], answer["panel"]) == (1, 3, ["ada", "ben"])


def test_two_views_of_one_region_are_asked_about(api):
    header, views = "View,onset,offset,label\n", ("Spectrogram", "Waveform")
    rows = {view: f"{view},1.5,3,wren\n{view},6.5,9,lark\n" for view in views}
    answer = chosen(
        api, {"ada.csv": header + rows[views[0]], "ben.csv": header + "".join(rows.values())}, columns={"subject": []}
    )

    assert (answer["labelled"]["f1"], answer["n_regions"]) == (1, 4)


def test_regions_by_group_and_cluster(api):
    rows = [
        f"d{i},{'en' if i < 4 else 'de'},p{i // 2},{rater},{start},{start + 3},PER\n"
        for i in range(8)
        for rater, start in (("ann", 0), ("bo", 0 if i < 4 else 10))
    ]
    sheet = "doc,language,author,rater,start,end,label\n" + "".join(rows)
    answer = read(api, sheet, columns={"group": "language", "cluster": "author"})

    assert {group["group"]: group["labelled"]["f1"] for group in answer["groups"]} == {"en": 1, "de": 0}


def marks(header, row):
    """Two raters mark the same two spans in each of three documents, and differ in the label of one span in each."""
    spans = [(doc, rater, start) for doc in range(3) for rater in ("ann", "bo") for start in (0, 10)]
    cells = (row(d, r, f"{s + d},{s + d + 3}", "LOC" if s and r == "bo" else "PER") for d, r, s in spans)
    return "\n".join([header, *cells])


AT_ONCE = {
    "a system": marks("system,rater,start,end,label", "s{},{},{},{}".format),
    "a recording": marks("audio recording,rater,start,end,label", "s{},{},{},{}".format),
    "a quote that is headed like a label": marks("doc,rater,start,end,type,entity text", "d{},{},{},{},abc".format),
}
ASKED = {
    "two headings of subjects": marks(
        "doc,page,rater,start,end,label", lambda d, *rest: f"d{d // 2},{d % 2}," + ",".join(rest)
    ),
    "two headings of raters": marks(
        "doc,rater,reviewer,start,end,label", lambda d, r, *rest: f"d{d},{r},r{d % 2}," + ",".join(rest)
    ),
    "two pairs of bounds": marks(
        "doc,rater,start_char,end_char,start_token,end_token,label", lambda d, r, at, x: f"d{d},{r},{at},{at},{x}"
    ),
}


@pytest.mark.parametrize("case", AT_ONCE | ASKED)
def test_which_column_is_which(api, case):
    answer = read(api, AT_ONCE[case]) if case in AT_ONCE else chosen(api, ASKED[case])

    assert (answer["labelled"]["f1"], answer["found"]["f1"], answer["n_subjects"]) == (0.5, 1, 3)


def test_one_bound_that_the_caller_names_is_not_enough(api):
    sheet = marks("doc,rater,start,end,label", "d{},{},{},{}".format)

    assert api.upload_error("regions", sheet, columns={"start": "start"})["pointer"] == "/columns/start"


@pytest.mark.parametrize("heading", ["criterion", "tier"])
def test_layers_of_regions_are_questions(api, heading):
    sheet = marks(f"doc,rater,start,end,label,{heading}", lambda d, r, at, x: f"d{d},{r},{at},{x},{len(at) > 4}")

    assert [read(api, sheet, question=name)["labelled"]["f1"] for name in ("False", "True")] == [1, 0]


def test_the_times_at_which_ratings_began_and_ended_are_no_regions(api):
    rows = [
        f"d{i // 4},{'ab'[i % 2]},{1_700_000_000 + 9 * i},{1_700_000_005 + 9 * i},{'xy'[i // 4 % 2]}" for i in range(16)
    ]

    assert api.upload("inspect", "\n".join(["doc,rater,start,end,label", *rows]))["format"] == "long"


def test_one_rater_is_named_as_such(api):
    assert (
        api.upload_error("regions", "doc,rater,start,end,label\nd1,ann,0,3,PER\nd2,ann,1,3,LOC")["code"]
        == "rater_count"
    )
