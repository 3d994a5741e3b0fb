"""Free text in sheets and in Label Studio's TextArea, and the tree of its Taxonomy, against the same data as JSON."""

import csv
import json

import numpy as np
import pytest

import kappa_service as ks
from benchmarks.texts import transcripts
from kappa_service import Refusal

RATERS = ["Ann", "Bo", "Cy"]
SENTENCES = transcripts(np.random.default_rng(0), 30, n_words=(4, 40))
WORDS = transcripts(np.random.default_rng(1), 30, n_words=(1, 1), error=0.3)
AMOUNTS = [[f"{i * 37},5{i % 7}", f"{i * 37}.5{i % 7}", f"{i * 37},5{i % 6}"] for i in range(30)]
PROMPTS = [text for text, *_ in transcripts(np.random.default_rng(2), 30)]


def alpha(rows):
    return pytest.approx(ks.krippendorff(rows, scale="text").kappa)


@pytest.fixture
def saved(tmp_path):
    def save(header, rows, name="ratings.csv"):
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return tmp_path / name

    return save


@pytest.mark.parametrize("texts", [SENTENCES, WORDS, AMOUNTS], ids=["sentences", "words", "amounts"])
@pytest.mark.parametrize("layout", ["wide", "wide without ids", "long", "a file each"])
def test_a_sheet_of_texts(saved, layout, texts):
    clips = [(f"clip{i}.wav", row) for i, row in enumerate(texts)]
    if layout == "wide":
        files = saved(["clip", "seconds", *RATERS], [(clip, i % 9 + 3, *row) for i, (clip, row) in enumerate(clips)])
    elif layout == "wide without ids":
        files = saved(RATERS, texts)
    elif layout == "long":
        rows = [(clip, rater, text) for clip, row in clips for rater, text in zip(RATERS, row, strict=True)]
        files = saved(["clip", "worker", "transcript"], rows)
    else:
        files = [
            saved(["clip", "transcript"], [(clip, row[i]) for clip, row in clips], f"{rater}.csv")
            for i, rater in enumerate(RATERS)
        ]
    assert ks.krippendorff(files, scale="text").kappa == alpha(texts)


def test_a_sheet_of_texts_with_no_scale_offers_it(saved):
    with pytest.raises(Refusal) as refused:
        ks.report(saved(["id", *RATERS], [(i, *row) for i, row in enumerate(SENTENCES)]))
    assert refused.value.problems[0].choices[0].options == {"scale": "text"}


def test_a_column_of_other_texts_is_neither_counted_nor_dropped_unasked(saved):
    path = saved(["id", *RATERS, "Di"], [(i, *row, PROMPTS[i]) for i, row in enumerate(SENTENCES)])
    with pytest.raises(Refusal, match='Is "Di" a rater') as refused:
        ks.krippendorff(path, scale="text")
    assert ks.krippendorff(path, scale="text", **refused.value.problems[0].choices[0].options).kappa == alpha(SENTENCES)


def test_a_text_that_is_too_long_is_found(saved):
    rows = [(i, *row) for i, row in enumerate([*SENTENCES, ["a", "b" * 10_001, "c"]])]
    with pytest.raises(Refusal) as refused:
        ks.krippendorff(saved(["id", *RATERS], rows), scale="text")
    problem = refused.value.problems[0]
    assert (problem.code, problem.row, problem.column, problem.choices) == ("limit", 32, "Bo", None)


def export(path, **controls):
    """Each control has its type, and for each task and rater a value or None."""
    tasks = [{"id": i, "data": {"audio": f"{i}.wav"}, "annotations": []} for i in range(30)]
    for i, task in enumerate(tasks):
        for rater in range(3):
            given = [(name, kind, rows[i][rater]) for name, (kind, rows) in controls.items() if rows[i][rater]]
            result = [{"from_name": name, "type": kind, "value": value} for name, kind, value in given]
            task["annotations"].append({"completed_by": rater + 1, "result": result})
    path.write_text(json.dumps(tasks))
    return path


def typed(rows):
    return "textarea", [[text and {"text": text.split(" ", 1)} for text in row] for row in rows]


CHOICES = (
    "choices",
    [[{"choices": ["yes" if (i + rater * i // 9) % 2 else "no"]} for rater in range(3)] for i in range(30)],
)


def test_a_text_area(tmp_path):
    rows = [[None, *SENTENCES[0][1:]], *SENTENCES[1:]]
    assert ks.report(export(tmp_path / "alone.json", said=typed(rows))).primary.kappa == alpha(rows)
    both = export(tmp_path / "both.json", said=typed(rows), clear=CHOICES)
    assert ks.report(both, scale="text").question == "said"
    assert ks.report(both, levels=["yes", "no"]).question == "clear"


def test_a_text_area_beside_another_question_is_analysed_only_when_asked_for(tmp_path):
    path = export(tmp_path / "export.json", why=typed(SENTENCES), clear=CHOICES)
    assert [result.id for result in ks.batch(path, levels=["yes", "no"]).results] == ["clear"]
    assert {question.name: question.holds for question in ks.inspect(path).questions} == {
        "clear": "labels",
        "why": "text",
    }
    assert ks.report(path, question="why").primary.kappa == alpha(SENTENCES)
    both = ks.batch(path, questions={"why": {}, "clear": {"levels": ["yes", "no"]}})
    assert [result.status for result in both.results] == [200, 200]


@pytest.mark.parametrize("options", [{"scale": "text"}, {"question": "said"}])
def test_long_texts_in_label_studios_csv_are_kept_whole(saved, options):
    rows = [(f"{i}.wav", i, j + 1, 3 * i + j, text) for i, row in enumerate(SENTENCES) for j, text in enumerate(row)]
    path = saved(["audio", "id", "annotator", "annotation_id", "said"], rows)
    assert ks.krippendorff(path, **options).kappa == alpha(SENTENCES)


TAXONOMY = """<View><Audio name="a" value="$audio"/><Taxonomy name="what" toName="a">
<Choice value="animal"><Choice value="cat"/><Choice value="dog"/></Choice>
<Choice value="vehicle"><Choice value="car"/></Choice></Taxonomy></View>"""
LEAVES = ["animal > cat", "animal > dog", "vehicle > car"]


def taxonomy(tmp_path, levels, name="export.json"):
    rows = [[levels[(i + rater * (i % 4 == 0)) % len(levels)] for rater in range(3)] for i in range(30)]
    (tmp_path / "config.xml").write_text(TAXONOMY)
    values = [[{"taxonomy": [label.split(" > ")]} for label in row] for row in rows]
    return rows, export(tmp_path / name, what=("taxonomy", values)), {"config": tmp_path / "config.xml"}


@pytest.mark.parametrize("levels", [LEAVES, ["animal", *LEAVES]])
def test_a_taxonomy_gives_its_tree_and_the_inner_nodes_that_were_chosen(tmp_path, levels):
    rows, path, config = taxonomy(tmp_path, levels)
    tree = {"levels": levels, "parents": {leaf: leaf.split(" > ")[0] for leaf in LEAVES}}
    for analysis in (ks.gwet, ks.krippendorff):
        expected = levels, analysis(rows, levels=levels).kappa, analysis(rows, **tree).by_depth
        for answer in (analysis(path, **config), analysis(path, levels=levels)):
            assert (answer.levels, answer.kappa, answer.by_depth) == expected
    assert ks.report(path, **config).primary.kappa == ks.conger(rows, **tree).kappa
    for flat in ({"weights": "unweighted"}, {"parents": {}}):
        assert ks.report(path, **config | flat).primary.kappa == ks.conger(rows, levels=levels).kappa
    assert ks.consensus(path, **config).levels == levels


def test_two_exports_that_chose_other_inner_nodes_can_be_compared(tmp_path):
    _, first, config = taxonomy(tmp_path, LEAVES, "first.json")
    second = taxonomy(tmp_path, ["animal", *LEAVES], "second.json")[1]
    answer = ks.compare(a=first, b=second, **config)
    assert answer.b.kappa == pytest.approx(ks.report(second, **config).primary.kappa)


@pytest.mark.parametrize("heading", ["transcript", "text"])
def test_an_id_and_its_files_name_are_alike_but_are_not_the_texts(saved, heading):
    clips = [f"speaker{i // 8}_{i * 37:04}" for i in range(len(SENTENCES))]
    long = [
        [clip, f"{clip}.wav", rater, text]
        for clip, texts in zip(clips, SENTENCES, strict=True)
        for rater, text in zip(RATERS, texts, strict=True)
    ]

    answer = ks.krippendorff(saved(["clip", "file", "rater", heading], long), scale="text")

    assert answer.kappa == alpha(SENTENCES)


def test_texts_that_mostly_agree_do_not_pass_for_the_subjects_ids(saved):
    rows = [[text, text, text[2:] if i % 3 else text] for i, (text, *_) in enumerate(WORDS)]
    long = [[i, rater, text] for i, texts in enumerate(rows) for rater, text in zip(RATERS, texts, strict=True)]

    assert ks.krippendorff(saved(["task", "worker", "text"], long), scale="text").kappa == alpha(rows)
