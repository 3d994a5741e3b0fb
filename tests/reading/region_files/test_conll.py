import pytest

from tests.conftest import codes
from tests.reading.region_files.uploads import read, zipped

SENTENCES = ["Mira Okafor Bo met in Port Ellis", "Room # 4 is empty", "Ulm won"]
ANN = ["B-PER I-PER B-PER O O B-LOC I-LOC", "O O O O O", "B-ORG O"]
BO = ["B-PER I-PER I-PER O O B-LOC I-LOC", "O O O O O", "B-LOC O"]
EXACT = 2 / 7


def conll(*columns, line="{token} {tags}", sentences=SENTENCES, gap=" "):
    blocks = [
        "".join(
            line.format(i=i, token=token, tags=gap.join(tags)) + "\n"
            for i, (token, *tags) in enumerate(zip(*(text.split() for text in texts), strict=True), 1)
        )
        for texts in zip(sentences, *columns, strict=True)
    ]
    return "\n".join(blocks)


@pytest.mark.parametrize(
    ("top", "line"),
    [
        ("", "{token} {tags}"),
        ("", "{token}\t{tags}\r"),
        ("token\ttag\n", "{token}\t{tags}"),
        ("# newdoc id = 1\n", "{i}\t{token}\t{tags}"),
        ("-DOCSTART- -X- -X- O\n\n", "{token} NNP I-NP {tags}"),
        ("-DOCSTART- -X- O\n", "{token} -X- _ {tags}"),
    ],
    ids=["spaces", "tabs", "a header", "numbered", "CoNLL-2003", "Label Studio"],
)
def test_each_dialect_gives_the_same_spans(api, top, line):
    found = read(api, {"ann.txt": top + conll(ANN, line=line), "bo.txt": top + conll(BO, line=line)})

    assert (found["exact"]["f1"], found["n_subjects"]) == (pytest.approx(EXACT), 3)
    assert {subject["text"] for subject in found["disputed"]} == {SENTENCES[0], SENTENCES[2]}


@pytest.mark.parametrize(
    "tags",
    [
        ["I-PER I-PER B-PER O O I-LOC I-LOC", "O O O O O", "I-ORG O"],
        ["B-PER E-PER S-PER O O B-LOC E-LOC", "O O O O O", "S-ORG O"],
        ["B-PER L-PER U-PER O O B-LOC L-LOC", "O O O O O", "U-ORG O"],
        ["b-per i-per b-per o o b-loc i-loc", "o o o o o", "b-org o"],
    ],
    ids=["IOB1", "BIOES", "BILOU", "lower case"],
)
def test_each_scheme_of_tags_gives_the_same_spans(api, tags):
    found = read(api, {"ann.conll": conll(ANN), "bo.conll": conll(tags)})

    assert (found["exact"]["f1"], found["n_regions"]) == (1, 8)


def test_sentences_are_matched_by_their_text(api):
    found = read(api, {"ann.conll": conll(ANN), "bo.conll": conll(ANN[:0:-1], sentences=SENTENCES[:0:-1])})

    assert (found["exact"]["f1"], found["n_subjects"]) == (1, 2)
    assert "incomplete_subjects" in codes(found)


def test_tokens_may_be_cut_differently(api):
    files = {"ann.conll": "In O\nPort B-LOC\nEllis I-LOC\n. O\n", "bo.conll": "In O\nPort B-LOC\nEllis. I-LOC\n"}

    assert read(api, files)["mean_iou"] == pytest.approx(10 / 12)


def test_a_label_may_hold_spaces(api):
    text = "Mira -X- _ B-First name\nleft -X- _ O\n"

    assert read(api, {"ann.conll": text, "bo.conll": text})["levels"] == ["First name"]


def test_one_file_with_a_column_for_each_rater(api):
    found = read(api, {"tags.tsv": "token\tann\tbo\n" + conll(ANN, BO, line="{token}\t{tags}", gap="\t")})

    assert (found["exact"]["f1"], found["panel"]) == (pytest.approx(EXACT), ["ann", "bo"])


def test_where_the_levels_are_tags_a_report_is_on_tokens(api):
    sheet = "token\tann\tbo\n" + conll(ANN, BO, line="{token}\t{tags}", gap="\t")
    levels = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG"]

    assert api.upload("report", {"tags.tsv": sheet}, levels=levels)["primary"]["p_o"] == pytest.approx(12 / 14)


def test_two_layers_of_tags_are_two_questions(api):
    files = {"ann.conll": conll(ANN, ANN), "bo.conll": conll(BO, ANN)}
    choices = api.upload_error("regions", files)["choices"]

    assert [read(api, files, **choice["options"])["exact"]["f1"] for choice in choices] == pytest.approx([EXACT, 1])


def test_a_folder_for_each_document_with_a_file_for_each_rater(api):
    files = {
        f"annotation/{i}.txt/{rater}.conll": conll(tags[i : i + 1], sentences=SENTENCES[i : i + 1])
        for rater, tags in (("ann", ANN), ("bo", BO))
        for i in range(3)
    }
    found = read(api, {"project.zip": zipped(files | {"log.txt": "exported"})})

    assert (found["exact"]["f1"], found["panel"]) == (pytest.approx(EXACT), ["ann", "bo"])


@pytest.mark.parametrize(("line", "words"), [("Ulm PER", "is not a tag"), ("Ulm", "has 1 field")])
def test_a_bad_line_is_refused_by_its_number(api, line, words):
    text = conll(ANN * 3, sentences=SENTENCES * 3)
    error = api.upload_error("regions", {"ann.conll": text, "bo.conll": text.replace("Ulm B-ORG", line, 1)})

    assert (error["row"], words in error["message"]) == (15, True)


def test_one_file_of_one_rater_is_refused(api):
    assert api.upload_error("regions", {"ann.conll": conll(ANN, line="{token} I-NP {tags}")})["code"] == "rater_count"


def test_a_level_may_look_like_a_tag(api):
    text = "naive B-B-cell\nones I-B-cell\nin O\nNature B-work-of-art\n"

    assert read(api, {"ann.bio": text, "bo.bio": text}, levels=["B-cell", "work-of-art"])["n_regions"] == 4


def bare(tags):
    return [" ".join(tag[2:] or "O" for tag in sentence.split()) for sentence in tags]


@pytest.mark.parametrize("suffix", ["conll", "tsv"])
@pytest.mark.parametrize("top", ["", "token\tner\n"])
def test_tags_with_no_letter_before_them_are_runs_of_one_label(api, suffix, top):
    files = {f"ann.{suffix}": top + conll(bare(BO), line="{token}\t{tags}"), f"bo.{suffix}": conll(BO)}
    answer = read(api, files)

    assert (answer["exact"]["f1"], answer["n_regions"]) == (1, 6)


@pytest.mark.parametrize("options", [{}, {"missing": ["?"]}])
def test_a_raters_column_marks_the_sentences_that_they_did_not_see(api, options):
    late = ["? ? ? ? ? ? ?", "? ? ? ? ?", ANN[2]]
    answer = read(api, {"crowd.txt": conll(ANN, [*ANN[:2], "? ?"], late)}, **options)

    assert (answer["exact"]["f1"], answer["n_raters"], answer["n_regions"]) == (1, 3, 8)


def test_a_sentence_that_is_only_partly_tagged_is_refused(api):
    error = api.upload_error("regions", {"crowd.txt": conll(ANN, [*ANN[:2], "B-ORG ?"])})

    assert (error["row"], "is not a tag" in error["message"]) == (16, True)


@pytest.mark.parametrize("gap", [" ", "\t"])
def test_a_comment_is_no_token_even_where_a_word_of_it_looks_like_a_tag(api, gap):
    text = conll(ANN, line=gap.join(["{i}", "{token}", "{tags}", "-", "-"]))

    assert read(api, {"ann.iob2": "# text = I agree\n" + text, "bo.iob2": text})["n_subjects"] == 3


def test_a_hash_with_a_tag_is_a_token(api):
    text = "# B-TAG\nwin I-TAG\n\n# newdoc\n"

    assert read(api, {"ann.conll": text, "bo.conll": text.replace("B-TAG", "O")})["mean_iou"] == 3 / 5


@pytest.mark.parametrize(
    ("files", "options", "words"),
    [
        ({"a.conll": "two words\nno tags\n"}, {}, "a token and a tag"),
        ({"a.conll": conll(ANN), "b.conll": conll(BO)}, {"columns": {"raters": ["a", "b"]}}, "one file"),
        ({"a.conll": conll(ANN, ANN), "b.conll": conll(BO, line="{token} x y {tags}")}, {}, "different columns"),
    ],
)
def test_files_that_do_not_fit_say_why(api, files, options, words):
    assert words in api.upload_error("regions", files, **options)["message"]
