import pytest

from tests.conftest import codes
from tests.reading.region_files.uploads import chosen, read, warning, zipped

TEXTS = {"one": "Mira flew home.\nShe met Bo in Ulm.\n", "two": "Nobody came to Ulm.\n"}
WORK = {
    ("ann", "one"): "T1\tPER 0 4\tMira\nT2\tPER 24 26\tBo\nT3\tLOC 30 33\tUlm\n",
    ("bo", "one"): "T1\tPER 0 4\tMira\nT2\tPER 30 33\tUlm\n",
    ("ann", "two"): "T1\tLOC 15 18\tUlm\n",
    ("bo", "two"): "",
}
F1 = (2 / 6, 4 / 6)  # labelled and found


def collection(path="{rater}/{name}", work=WORK, texts=TEXTS):
    files = {}
    for (rater, name), lines in work.items():
        stem = path.format(rater=rater, name=name)
        files |= {f"{stem}.ann": lines, f"{stem}.txt": texts[name]}
    return files


def upload(files):
    return {"project.zip": zipped(files)}


def f1(answer):
    return pytest.approx((answer["labelled"]["f1"], answer["found"]["f1"]))


@pytest.mark.parametrize(
    "path", ["{rater}/{name}", "news/{rater}/done/{name}", "{name}/{rater}", "{name}/{rater}/{name}"]
)
def test_the_raters_are_found_wherever_they_stand_in_the_path(api, path):
    found = read(api, upload(collection(path) | {"annotation.conf": "[entities]", "README.md": "# News"}))

    assert f1(found) == F1
    assert (found["panel"], found["levels"]) == (["ann", "bo"], ["LOC", "PER"])
    assert {subject["subject"] for subject in found["disputed"]} == {"one", "two"}


def test_a_zip_for_each_rater(api):
    files = {
        f"{rater}.zip": zipped(collection("{name}", {key: lines for key, lines in WORK.items() if key[0] == rater}))
        for rater in ("ann", "bo")
    }

    assert f1(read(api, files)) == F1


def test_raters_may_share_a_folder_of_texts(api):
    files = {name: lines for name, lines in collection().items() if name.endswith(".ann")}
    found = read(api, upload(files | {f"texts/{name}.txt": text for name, text in TEXTS.items()}))

    assert f1(found) == F1
    assert found["extent"]["kappa"] == read(api, upload(collection()))["extent"]["kappa"]


def test_two_rounds_by_the_same_raters_are_asked_about(api):
    files = upload(collection("may/{rater}/{name}") | collection("june/{rater}/{name}"))
    found = chosen(api, files, 1)

    assert (found["panel"], found["n_subjects"]) == (["ann", "bo"], 4)


@pytest.mark.parametrize("converted", [False, True])
def test_offsets_that_count_windows_line_breaks(api, converted):
    files = collection()
    files["bo/one.ann"] = "T1\tPER 0 4\tMira\r\nT2\tPER 31 34\tUlm\r\n"
    if not converted:
        files["bo/one.txt"] = TEXTS["one"].replace("\n", "\r\n")

    assert read(api, upload(files))["mean_iou"] == 1


def test_relations_and_attributes_are_named_as_skipped(api):
    files = collection()
    files["ann/one.ann"] += "R1\tMet Arg1:T1 Arg2:T2\t\nA1\tUnsure T1\n*\tSame T1 T2\n#1\tAnnotatorNotes T1\tsure?\n"
    found = read(api, upload(files))

    assert f1(found) == F1
    assert "2 relations, 1 attribute" in warning(found, "regions_skipped")


@pytest.mark.parametrize(
    ("line", "has_gap"), [("T1\tX 10 15;16 19\thome. She", False), ("T1\tX 10 12;17 19\tho he", True)]
)
def test_fragments_are_one_span(api, line, has_gap):
    found = read(api, upload(collection(work={("ann", "one"): line, ("bo", "one"): "T1\tX 10 19\thome. She"})))

    assert (found["exact"]["f1"], "fragments_joined" in codes(found)) == (1, has_gap)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"bo/one.ann": "\nT1\tPER 1 5\tMira"}, 'bo/one.ann", line 2: The span quotes "Mira"'),
        ({"bo/one.ann": "T1\tPER four\tMira"}, "line 1:"),
        ({"bo/two.txt": "Another text."}, "differs from another rater's"),
    ],
)
def test_a_damaged_collection_is_refused_at_its_place(api, changes, words):
    assert words in api.upload_error("regions", upload(collection() | changes))["message"]


def test_a_label_that_is_no_level_is_placed_at_its_line(api):
    error = api.upload_error("regions", upload(collection()), levels=["PER"])

    assert (error["code"], error["row"]) == ("unknown_label", 3)
    assert "ann/one.ann" in error["message"]


def test_one_raters_folder_is_refused(api):
    files = collection(work={key: lines for key, lines in WORK.items() if key[0] == "ann"})

    assert "folder for each rater" in api.upload_error("regions", upload(files))["message"]


@pytest.mark.parametrize(
    "options",
    [
        {"where": {"a": 1}},
        {"columns": {"subject": "a"}},
        {"columns": {"rater": "a"}},
        {"question": "a"},
        {"header": True},
        {"delimiter": ","},
    ],
)
def test_no_option_is_ignored(api, options):
    assert api.upload_error("regions", upload(collection()), **options)["pointer"].split("/")[1] in options


def test_documents_may_have_one_text(api):
    work = {(rater, name): "T1\tPER 0 4\tMira" for rater in ("ann", "bo") for name in "abc"}
    found = read(api, upload(collection(work=work, texts=dict.fromkeys("abc", TEXTS["one"]))))

    assert (found["panel"], found["n_subjects"]) == (["ann", "bo"], 3)


@pytest.mark.parametrize("line", ["T1\tLOC 16 19\tUlm", "T1\tLOC 15 18\tUlm"], ids=["counted", "added since"])
def test_a_byte_order_mark_may_be_a_character_of_the_text(api, line):
    files = collection() | {"bo/two.txt": "\ufeff" + TEXTS["two"], "bo/two.ann": line}

    assert read(api, upload(files))["mean_iou"] == 1


def test_a_files_name_may_hold_the_document_and_the_rater(api):
    answer = read(api, upload(collection("{name}_{rater}")))

    assert (f1(answer), answer["panel"]) == (F1, ["ann", "bo"])


def test_texts_without_annotations_are_refused(api):
    assert "no .ann file" in api.upload_error("regions", upload({"a/one.txt": "Hi"}), format="brat")["message"]
