"""Files of preferences. Each holds one made-up study, and must give the answer that its records give as JSON."""

import json

import numpy as np
import pytest

import kappa_service
from tests.analyses.test_preferences import SIDES, simulated
from tests.reading.saving import as_json_lines, as_parquet, as_xlsx, problem, read
from tests.reading.tools.made_up import annotation, as_csv, as_lines, flattened, result, task

SYSTEMS = ["alpha", "beta", "gamma"]
VOTES, IN_ONE_ORDER = (simulated(40, systems=SYSTEMS, shuffled=shuffled, lean=0.3) for shuffled in (True, False))
HEADER = ["question_id", "judge", "model_a", "model_b", "winner"]
WORDS = ["model_a", "tie", "model_b"]


def sheet(header=HEADER, words=WORDS, votes=VOTES):
    def winner(vote):
        word = words[SIDES.index(vote["choice"])]
        return vote[vote["choice"]] if word == "NAME" else word

    return [header, *([v["subject"], v["rater"], v["first"], v["second"], winner(v)] for v in votes)]


def figures(answer):
    strengths = {entry.system: round(entry.strength, 9) for entry in answer.systems}
    return pytest.approx(answer.kappa), answer.n_subjects, pytest.approx(answer.people.first_share), strengths


def check(content, records=VOTES, endpoint="report", **options):
    """The answer is that of the records, and so is the one under its own `reading.options`."""
    answer, wanted = read(content, endpoint, **options), kappa_service.preferences(records=records)
    assert figures(answer) == figures(wanted)
    assert figures(read(content, endpoint, **options | answer.reading.options)) == figures(wanted)
    return answer


@pytest.mark.parametrize(
    ("header", "words"),
    [
        (HEADER, WORDS),
        (HEADER, ["model_a", "tie (bothbad)", "model_b"]),
        (HEADER, ["leftvote", "bothbad_vote", "rightvote"]),
        (HEADER, ["[[A>B]]", "[[A=B]]", "[[B>>A]]"]),
        (HEADER, ["NAME", "draw", "NAME"]),
        (["Prompt", "Annotator", "System A", "System B", "Preference"], ["A", "Tie", "b"]),
        (["item", "worker_id", "system1", "system2", "label"], [1, 0, 2]),
        (["item", "rater", "model_0", "model_1", "choice"], [0, "tie", 1]),
        (["prompt", "worker", "left", "right", "winner"], ["left", "tie", "right"]),
        (["query_id", "user", "modelLeft", "modelRight", "Which is better?"], ["Left is better", "Both", "Right"]),
        (["subject", "rater", "first", "second", "choice"], SIDES),
    ],
)
def test_the_usual_spellings(header, words):
    check(sheet(header, words))


@pytest.mark.parametrize("save", [as_json_lines, as_parquet, lambda rows: as_xlsx(votes=rows)])
def test_other_containers(save):
    check(save(sheet()))


def test_a_side_is_never_a_label_where_the_systems_change_sides():
    check(sheet(), levels=WORDS)
    assert "holds preferences" in problem(sheet(), "fleiss", levels=WORDS).message


def test_a_side_is_a_label_where_all_saw_one_order_and_the_levels_are_given():
    rows = sheet(votes=IN_ONE_ORDER)
    columns = {"subject": "question_id"}

    assert read(rows, "report", levels=WORDS, columns=columns).primary.estimator == "conger"
    check(rows, IN_ONE_ORDER)


def test_two_models_labels_are_no_systems():
    rng = np.random.default_rng(0)
    labels = np.where(rng.random((60, 3)) < 0.8, rng.integers(2, size=(60, 1)), rng.integers(2, size=(60, 3)))
    rows = [
        ["item", "model_a", "model_b", "human"],
        *([f"s{i}", *("AB"[x] for x in row)] for i, row in enumerate(labels)),
    ]

    assert read(rows, "inspect").format == "wide"


def test_a_column_for_each_rater():
    by_subject = np.reshape([WORDS[SIDES.index(vote["choice"])] for vote in IN_ONE_ORDER], (-1, 3)).tolist()
    rows = [[v["subject"], v["first"], v["second"], *own] for v, own in zip(IN_ONE_ORDER[::3], by_subject, strict=True)]

    assert check([["item", "model_a", "model_b", "ann", "bo", "cy"], *rows], IN_ONE_ORDER).panel == ["ann", "bo", "cy"]


def test_a_file_that_names_no_rater_is_one_raters():
    own = [[row[0], *row[2:]] for row in sheet() if row[1] in ("judge", "cy")]
    files = {"people.csv": [row for row in sheet() if row[1] != "cy"], "cy.csv": own}

    check(files)
    assert read(files, "preferences", candidates=["cy"]).panel == ["ann", "bo"]


def test_answers_that_change_sides_are_told_apart_by_their_text():
    texts = [[s, g, f"{a} says {s}", f"{b} says {s}", w[-1] if w != "tie" else w] for s, g, a, b, w in sheet()[1:]]
    answer = read(
        [["prompt", "rater", "response_a", "response_b", "winner"], *texts], "report", levels=["a", "b", "tie"]
    )

    assert answer.kappa == pytest.approx(kappa_service.preferences(records=VOTES).kappa)


def test_a_system_that_is_called_as_a_side_is_asked_about():
    votes = simulated(30, systems="AB")
    rows = sheet(words=["NAME", "tie", "NAME"], votes=votes)
    side, name = problem(rows, "report").choices

    check(rows, votes, **name.options)
    check(sheet(words=["A", "tie", "B"], votes=votes), votes, **side.options)


def test_0_and_1_are_asked_about():
    votes = [vote for vote in VOTES if vote["choice"] != "tie"]
    rows = sheet(words=[1, None, 0], votes=votes)

    check(rows, votes, **problem(rows, "report").choices[1].options)


def test_a_subject_with_an_unknown_heading_is_asked_about():
    rows = sheet(["Frage", *HEADER[1:]])

    check(rows, **problem(rows, "report").choices[0].options)


@pytest.mark.parametrize(
    ("cells", "column", "words"),
    [
        ([3, "ann", "alpha", "alpha", "tie"], "model_b", "compared with itself"),
        ([3, "ann", "alpha", "beta", "gamma"], "winner", "is no side"),
        ([3, "ann", "", "beta", "tie"], "model_a", "has no `first`"),
        ([3, "", "alpha", "beta", "tie"], "judge", "blank"),
    ],
)
def test_a_faulty_row_is_refused_by_its_place(cells, column, words):
    rows = sheet()
    found = problem([*rows[:5], cells, *rows[5:]], "report")

    assert (found.row, found.column, words in found.message) == (6, column, True)
    check([*rows[:5], cells, *rows[5:]], skip_rows=[6])


def test_a_row_with_no_vote_is_counted():
    answer = check([*sheet(), [3, "di", "alpha", "beta", ""]])

    assert "Left out 1 row with no vote." in [warning.message for warning in answer.warnings]


def test_groups_and_where():
    rows = [[*row, "topic" if i == 0 else ["code", "prose"][row[0] % 2]] for i, row in enumerate(sheet())]
    prose = check(rows, [vote for vote in VOTES if vote["subject"] % 2], where={"topic": "prose"})

    assert check(rows, columns={"group": "topic"}).groups[1].kappa == pytest.approx(prose.kappa)


def test_mt_bench_has_a_subject_for_each_turn_and_the_lengths_of_its_answers():
    def conversation(system):
        answers = ["x" * (10 + SYSTEMS.index(system)), "x" * (90 - 20 * SYSTEMS.index(system))]
        return [
            {"role": role, "content": text}
            for answer in answers
            for role, text in (("user", "?"), ("assistant", answer))
        ]

    lines, records = [], []
    for vote, row in zip(VOTES, sheet()[1:], strict=True):
        question, turn = divmod(vote["subject"], 2)
        texts = {"conversation_a": conversation(vote["first"]), "conversation_b": conversation(vote["second"])}
        lines.append(dict(zip(HEADER, row, strict=True)) | {"question_id": question, "turn": turn + 1} | texts)
        lengths = [len(own[1 + 2 * turn]["content"]) for own in texts.values()]
        records.append(vote | {"cluster": question, "first_length": lengths[0], "second_length": lengths[1]})
    answer, wanted = check(as_lines(lines)), kappa_service.preferences(records=records)

    assert (answer.n_clusters, answer.people.longer_share) == (20, wanted.people.longer_share)
    assert read(as_lines(lines), "report", **answer.reading.options).n_clusters == 20


RANKINGS = [
    {"subject": subject, "rater": rater, "ranking": [SYSTEMS[i] for i in np.argsort(worth)]}
    for subject, rows in enumerate(np.random.default_rng(0).normal(size=(12, 2, 3)) + np.array([0, 1, 2]), 1)
    for rater, worth in enumerate(rows, 1)
]
WITH_A_TIE = [RANKINGS[0] | {"ranking": ["beta", ["alpha", "gamma"]]}, *RANKINGS[1:]]


def test_a_request_saved_as_a_file_keeps_its_options():
    records = [*WITH_A_TIE, *VOTES]
    check(as_lines(records), records)

    assert read(json.dumps({"records": records, "candidates": ["cy"]}), "report").candidates[0].rater == "cy"


def test_rankings_as_text():
    rows = [["item", "rater", "ranking"], [1, 1, "beta > alpha = gamma"]]

    check(rows + [[r["subject"], r["rater"], " > ".join(r["ranking"])] for r in RANKINGS[1:]], WITH_A_TIE)


@pytest.mark.parametrize("save", [json.dumps, lambda tasks: as_csv(flattened(tasks))])
def test_label_studios_ranker(save):
    def ranked(record):
        return annotation(record["rater"], result("rank", "ranker", {"ranker": {"rank": record["ranking"]}}))

    check(save([task(n, *(ranked(r) for r in RANKINGS if r["subject"] == n)) for n in range(1, 13)]), RANKINGS)


def test_label_studios_buckets_are_no_ranking():
    sorted_ = result("rank", "ranker", {"ranker": {"good": ["alpha"], "bad": ["beta"]}})

    assert "buckets" in problem(json.dumps([task(1, annotation(1, sorted_), annotation(2, sorted_))]), "report").message


def _pairwise(vote):
    return annotation(
        ["ann", "bo", "cy"].index(vote["rater"]),
        result("better", "pairwise", {"selected": ["left", "", "right"][SIDES.index(vote["choice"])]}),
    )


def test_label_studios_pairwise_with_a_task_for_each_order():
    votes = [vote for vote in VOTES if vote["choice"] != "tie"]
    tasks = [
        task(i, _pairwise(vote), prompt=f"Question {vote['subject']}", model_a=vote["first"], model_b=vote["second"])
        for i, vote in enumerate(votes)
    ]

    check(json.dumps(tasks), votes)


def test_label_studios_pairwise_with_no_systems_takes_each_side_for_one():
    votes = [vote | {"first": "left", "second": "right"} for vote in IN_ONE_ORDER if vote["choice"] != "tie"]
    tasks = [task(n + 1, *(_pairwise(vote) for vote in votes if vote["subject"] == n)) for n in range(40)]

    check(json.dumps(tasks), votes, "preferences")


@pytest.mark.parametrize("has_ranks", [True, False])
def test_argillas_rankings(has_ranks):
    def response(record):
        places = enumerate(record["ranking"], 1)
        ranks = [{"value": name, "rank": i} for i, own in places for name in (own if type(own) is list else [own])]
        return {"user_id": f"u{record['rater']}", "value": ranks[::-1] if has_ranks else record["ranking"]}

    records = WITH_A_TIE if has_ranks else RANKINGS
    responses = [{"best": [response(r) for r in records if r["subject"] == n]} for n in range(1, 13)]

    check(
        json.dumps([{"id": n, "fields": {"text": f"Text {n}"}, "responses": own} for n, own in enumerate(responses)]),
        records,
    )


def test_votes_on_two_criteria_are_not_taken_for_repeats():
    rows = [[*HEADER, "aspect"], *([*row, "truth"] for row in sheet()[1:])]
    rows += [[*row, "style"] for row in sheet(words=WORDS[::-1])[1:]]

    check(rows, question="truth", **problem(rows, "report").choices[0].options)


def test_a_rater_with_an_unknown_heading_is_asked_about():
    rows = sheet(["question_id", "who", *HEADER[2:]], votes=IN_ONE_ORDER)

    check(rows, IN_ONE_ORDER, **problem(rows, "report").choices[0].options)


def test_a_judges_own_column_is_no_column_of_raters():
    rows = [[i, "old", "new", "AB"[i % 2], "AB"[i % 3 > 0]] for i in range(30)]

    assert read([["item", "model_a", "model_b", "human", "judge"], *rows], "report").panel == ["human", "judge"]


def test_a_column_of_0_and_1_for_each_winner():
    header = [*HEADER[:4], "winner_model_a", "winner_tie", "winner_model_b"]

    check([header, *([*row[:4], *(int(row[4] == word) for word in WORDS)] for row in sheet()[1:])])


def test_votes_listed_within_each_question():
    votes = [dict(zip(HEADER, row, strict=True)) for row in sheet()[1:]]
    lines = [{"question_id": i, "votes": [v for v in votes if v["question_id"] == i]} for i in range(40)]

    check(as_lines(lines), levels=WORDS)
