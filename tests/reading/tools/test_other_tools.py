"""What is particular to Argilla, doccano, Prodigy, MTurk and Toloka."""

import io
import json

import pytest
from pytest import approx

from tests.reading.tools import made_up
from tests.reading.tools.made_up import (
    ANSWERS,
    CODES,
    TONES,
    alpha,
    as_csv,
    as_lines,
    prodigy_line,
    refused,
    said,
    send,
)

IS_COLD = [[x and 1 for x in row] for row in CODES]
SETS = [["cold"], ["cold", "flat"], ["flat", "warm"]]


def on_sets(api, sets=SETS):
    ratings = [[None if x is None else sets[x] for x in row] for row in CODES]
    return approx(api.krippendorff(levels=TONES, multi_label=True, ratings=ratings)["kappa"])


def argilla_with(answers):
    return [
        r | {"tone.responses": [answers[TONES.index(x)] for x in r["tone.responses"]]} for r in made_up.argilla_flat()
    ]


def test_an_argilla_suggestion_is_a_rater_when_named(api):
    raters = send(api, "raters", made_up.argilla_flat(), levels=TONES, question="tone", gold="suggestion")["raters"]
    shares = [[x == TONES.index("cold") for _, r, x in ANSWERS if r == rater] for rater in (1, 2, 3)]
    assert [rater["accuracy"] for rater in raters] == approx([sum(share) / len(share) for share in shares])


@pytest.mark.parametrize("response", ["warm", {"value": "warm"}, {"user_id": "u1", "status": 3}])
def test_a_malformed_argilla_response_is_placed(api, response):
    records = made_up.argilla_nested()
    records[3]["responses"]["tone"].append(response)
    assert "item 4," in refused(api, "fleiss", records, levels=TONES)["message"]


def test_argilla_as_parquet(api):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(pyarrow.Table.from_pylist(made_up.argilla_flat()), content := io.BytesIO())
    assert send(api, "krippendorff", content.getvalue(), levels=TONES)["kappa"] == alpha()


def test_argilla_as_csv_is_named(api):
    assert "JSON or Parquet" in refused(api, "krippendorff", as_csv(made_up.argilla_flat()), levels=TONES)["message"]


def test_argillas_lists_are_sets_or_rankings(api):
    assert send(api, "krippendorff", argilla_with(SETS), levels=TONES)["kappa"] == on_sets(api)
    pairs = argilla_with([["a", "b"], ["b", "a"], ["b", "a"]])
    assert send(api, "krippendorff", pairs, levels=["a", "b"])["kappa"] == alpha(IS_COLD)
    rankings = argilla_with([TONES, TONES[::-1], TONES])
    assert "a ranking" in refused(api, "krippendorff", rankings, levels=TONES, question="tone")["message"]


def doccano_csv(labels):
    def write(examples):
        cells = ["#".join(labels[TONES.index(one["label"][0])]) if one["label"] else "" for one in examples]
        return as_csv([one | {"label": cell, "Comments": ""} for one, cell in zip(examples, cells, strict=True)])

    return made_up.doccano(write)


def test_doccanos_csv_joins_labels_with_a_hash(api):
    assert send(api, "krippendorff", doccano_csv(SETS), levels=TONES)["kappa"] == on_sets(api)
    assert send(api, "krippendorff", doccano_csv([["C"], ["C#"], ["F#"]]), levels=["C", "C#", "F#"])["kappa"] == alpha()


def test_doccanos_metadata_names_no_rater(api):
    files = made_up.doccano(lambda examples: as_lines(one | {"username": f"author{one['id']}"} for one in examples))
    assert send(api, "inspect", files)["raters"] == ["user0", "user1", "user2"]


def test_one_doccano_file_is_named(api):
    assert refused(api, "krippendorff", made_up.doccano()["user0"], levels=TONES)["code"] == "rater_count"


def test_prodigys_options_are_the_levels(api):
    assert send(api, "krippendorff", as_lines(made_up.prodigy()))["levels"] == TONES


def test_nothing_selected_in_prodigys_multiple_choice_is_an_empty_set(api):
    sets = [[], *SETS[1:]]
    lines = [
        line | {"accept": sets[TONES.index(line["accept"][0])], "config": {"choice_style": "multiple"}}
        for line in made_up.prodigy()
    ]
    assert send(api, "krippendorff", as_lines(lines))["kappa"] == on_sets(api, sets)


def test_in_prodigys_binary_tasks_each_text_and_label_is_a_subject(api):
    lines = [
        prodigy_line(t // 2, r, label="AB"[t % 2], _view_id="classification", answer="reject" if x else "accept")
        for t, r, x in ANSWERS
    ]
    answer = send(api, "krippendorff", as_lines(lines))
    assert (answer["kappa"], answer["n_subjects"]) == (alpha(IS_COLD), 6)
    assert send(api, "krippendorff", as_lines(lines), where={"label": "B"})["kappa"] == alpha(IS_COLD[::2])


@pytest.mark.parametrize("session", [None, "2026-03-02_09-00-00"])
def test_without_named_sessions_a_prodigy_file_is_a_rater(api, session):
    files = {
        f"r{rater}.jsonl": as_lines(
            line | {"_annotator_id": session} for line in made_up.prodigy() if line["_annotator_id"] == f"set-{rater}"
        )
        for rater in (1, 2, 3)
    }
    assert send(api, "inspect", files)["raters"] == ["r1", "r2", "r3"]
    assert send(api, "krippendorff", files)["kappa"] == alpha()


@pytest.mark.parametrize(
    "answers",
    [
        lambda x: {"Answer.tone": TONES[x], "Answer.feedback": "{}"},
        lambda x: {f"Answer.tone.{tone}": str(tone == TONES[x]).lower() for tone in TONES},
        lambda x: {f"Answer.{tone}.on": str(tone == TONES[x]).upper() for tone in TONES},
        lambda x: {"Answer.taskAnswers": json.dumps([{"tone": {"label": TONES[x]}}])},
        lambda x: {"Answer.taskAnswers": json.dumps([{"tone": {tone: tone == TONES[x] for tone in TONES}}])},
    ],
)
def test_each_kind_of_mturk_form(api, answers):
    assert send(api, "krippendorff", as_csv(made_up.mturk(answers)), levels=TONES)["kappa"] == alpha()


def test_mturks_checkboxes_are_a_set(api):
    content = as_csv(made_up.mturk(lambda x: {"Answer.tone": "|".join(SETS[x])}))
    assert send(api, "krippendorff", content, levels=TONES)["kappa"] == on_sets(api)


def test_an_assignment_marked_for_rejection_is_left_out(api):
    rows = made_up.mturk()
    rows[-1] |= {"AssignmentStatus": "Submitted", "Reject": "Answered at random"}
    answer = send(api, "krippendorff", as_csv(rows), levels=TONES)
    assert (answer["kappa"], said(answer, "answers_left_out")) == (alpha(), "Left out 1 rejected assignment.")


def test_a_batch_without_its_hit_ids_still_leaves_out_rejected_assignments(api):
    rows = [{key: cell for key, cell in row.items() if key != "HITId"} for row in made_up.mturk()]
    assert send(api, "krippendorff", as_csv(rows), levels=TONES)["kappa"] == alpha()


def test_each_numbered_item_of_a_hit_is_a_subject(api):
    def row(hit, worker):
        codes = {n: CODES[3 * hit + n - 1][worker] for n in (1, 2, 3)}
        answers = {f"Answer.tone_{n}": "" if x is None else TONES[x] for n, x in codes.items()}
        return (
            {"HITId": f"H{hit}", "WorkerId": f"W{worker}"} | {f"Input.text_{n}": f"{hit}.{n}" for n in codes} | answers
        )

    content = as_csv([row(hit, worker) for hit in range(2) for worker in range(3)])
    assert send(api, "krippendorff", content, levels=TONES)["kappa"] == alpha()
    assert send(api, "krippendorff", content, levels=TONES, question="tone_2")["kappa"] == alpha(CODES[1::3])


@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        (made_up.mturk(), {"subject": "HITId", "rater": "WorkerId", "label": "Answer.tone.label"}),
        (made_up.toloka(), {"subject": "INPUT:text", "rater": "ASSIGNMENT:worker_id", "label": "OUTPUT:tone"}),
    ],
)
def test_a_crowds_columns_can_be_named_as_in_a_long_sheet(api, rows, columns):
    assert send(api, "krippendorff", as_csv(rows), levels=TONES, columns=columns)["kappa"] == alpha()
    assert send(api, "krippendorff", as_csv(rows), levels=TONES, question=columns["label"])["kappa"] == alpha()


def test_tolokas_rows_between_assignments_are_passed_over(api):
    rows = [row for given in made_up.toloka() for row in (given, {})]
    assert send(api, "krippendorff", as_csv(rows, "\t"), levels=TONES)["kappa"] == alpha()


def test_two_numbered_answers_about_a_pair_are_asked_about(api):
    rows = [
        row | {"Input.sentence1": "a", "Input.sentence2": "b"}
        for row in made_up.mturk(lambda x: {"Answer.tone1": TONES[x], "Answer.tone2": "cold"})
    ]
    choices = refused(api, "krippendorff", as_csv(rows), levels=TONES)["choices"]
    assert {choice["options"]["question"] for choice in choices} == {"tone", "tone1", "tone2"}


def test_tolokas_control_tasks_can_be_left_out(api):
    rows = [row | {"GOLDEN:tone": "cold" * (row["INPUT:language"] == "en")} for row in made_up.toloka()]
    answer = send(api, "krippendorff", as_csv(rows, "\t"), levels=TONES, where={"GOLDEN:tone": ""})
    assert answer["kappa"] == alpha(CODES[3:])


def test_one_prodigy_file_without_sessions_is_one_rater(api):
    lines = as_lines(line | {"_annotator_id": None} for line in made_up.prodigy())
    assert refused(api, "krippendorff", lines)["pointer"] == "/file"


def test_argillas_first_hundred_records_may_have_no_response(api):
    pending = [{"id": -i, "_server_id": None, "text": f"Pending {i}"} for i in range(1, 120)]
    assert send(api, "krippendorff", pending + made_up.argilla_flat(), levels=TONES)["kappa"] == alpha()


def test_ids_may_start_at_zero(api):
    rows = [row | {key: int(row[key][1:]) - 1 for key in ("HITId", "WorkerId")} for row in made_up.mturk()]
    assert send(api, "krippendorff", as_csv(rows), levels=TONES)["kappa"] == alpha()


def test_a_suggestion_in_hugging_faces_parquet_is_a_number_for_its_label(api):
    import pyarrow.parquet

    records = [
        record | {"tone.suggestion": 2 - row[0]} for record, row in zip(made_up.argilla_flat(), CODES, strict=True)
    ]
    features = {"tone.suggestion": {"names": TONES[::-1], "_type": "ClassLabel"}, "text": {"_type": "Value"}}
    table = pyarrow.Table.from_pylist(records, metadata={"huggingface": json.dumps({"info": {"features": features}})})
    pyarrow.parquet.write_table(table, content := io.BytesIO())
    assert send(api, "krippendorff", content.getvalue(), levels=TONES, raters=["u1", "suggestion"])["kappa"] == 1


def test_a_tied_ranking_is_counted_as_left_out(api):
    def ranked(*ranks):
        return [{"value": option, "rank": rank} for option, rank in zip("ab", ranks, strict=True)]

    answer = send(api, "krippendorff", argilla_with([ranked(1, 2), ranked(2, 1), ranked(1, 1)]), levels=["a", "b"])
    assert answer["kappa"] == alpha([[None if x == 2 else x for x in row] for row in CODES])
    assert "6 tied rankings" in said(answer, "answers_left_out")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([row | {"ASSIGNMENT:status": "LOST"} for row in made_up.toloka()], "is not the status"),
        ([row | {"ASSIGNMENT:status": "EXPIRED"} for row in made_up.toloka()], "Nobody has submitted"),
        ([{key: row[key] for key in row if "INPUT" not in key} for row in made_up.toloka()], "Nothing names a subject"),
    ],
)
def test_a_toloka_export_that_cannot_be_used_says_why(api, rows, words):
    assert words in refused(api, "krippendorff", as_csv(rows, "\t"), levels=TONES)["message"]


def test_without_tolokas_statuses_every_assignment_counts(api):
    rows = [{key: row[key] for key in row if "status" not in key} for row in made_up.toloka()[:-1]]
    answer = send(api, "krippendorff", as_csv(rows, "\t"), levels=TONES)
    assert (answer["kappa"], "any rejected assignments" in said(answer, "export_incomplete")) == (alpha(), True)


def test_doccanos_translations_are_free_text(api):
    drafts = iter(range(99))

    def translated(examples):
        return as_lines(
            one | {"label": [f"Satz {one['id']} ist {x}, Fassung {next(drafts)}" for x in one["label"]]}
            for one in examples
        )

    assert "free text" in refused(api, "krippendorff", made_up.doccano(translated))["message"]
