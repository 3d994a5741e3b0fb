"""Each rule of the layouts on both sides of its line: sheets that are read at once, and others that are asked about.

Every sheet holds the same study, so the right answer is always the krippendorff package's for that study.
"""

import json

import krippendorff
import pytest
from pytest import approx

from tests.reading.saving import as_csv, as_xlsx, first_choices, problem, read, zipped
from tests.reading.test_layouts import Study, counts, lines, one_hot

W, F = Study(0), Study(1)  # words, and a five-point scale
NAMES, NUMBERED = ["Ann", "Bo", "Cy"], ["rater1", "rater2", "rater3"]


def wide(s, names=NAMES, **beside):
    return s.table(["item", *names, *beside], s.ids, s.rows, *beside.values())


def long(s, header, cells):
    """`cells` makes a row from the subject's number, the rater's number and the label."""
    return [header, *(cells(i, j, label) for i, row in enumerate(s.rows) for j, label in enumerate(row))]


def other(s):
    return [row[0] for row in s.other]


def every(s, cell):
    return [cell(i) for i in range(len(s.rows))]


def turned(s, corner, names, heading):
    rows = ([name, *labels] for name, labels in zip(names, zip(*s.rows, strict=True), strict=True))
    return [[corner, *every(s, heading)], *rows]


def by_path(s, path, start_again=False):
    """Two batches for each rater."""
    half = len(s.rows) // 2
    batches = {"may": s.rows[:half], "june": s.rows[half:]}
    return zipped(
        {
            path.format(rater=rater, batch=batch): as_csv(
                [["item", "label"], *([f"{'s' if start_again else batch}{i}", row[j]] for i, row in enumerate(rows))]
            )
            for batch, rows in batches.items()
            for j, rater in enumerate(NAMES)
        }
    )


def pairs(s, first, second):
    """A row for each subject, which two columns name."""
    return s.table([first, second, *NAMES], every(s, lambda i: [f"p{i // 2}", "xy"[i % 2]]), s.rows)


def votes(s, write, heading="votes"):
    return s.table(["item", heading], s.ids, list(map(write, s.rows)))


def both(s, heading):
    header = [heading(question, rater) for question in ("tone", "facts") for rater in NAMES]
    return s.table(["item", *header], s.ids, s.rows, s.other)


def sheets(s, names, **more):
    return as_xlsx(**{name: s.of_rater(j, ["item"], s.ids) for j, name in enumerate(names)}, **more)


def columnwise(s):
    return dict(zip(NAMES, map(list, zip(*s.rows, strict=True)), strict=True))


def halves(rows):
    return {"a.csv": rows[:20], "b.csv": rows[:1] + rows[20:]}


def per_rater(s, header, *columns):
    """A file for each rater, with two questions after these columns."""
    answers = ([[row[j], s.other[i][j]] for i, row in enumerate(s.rows)] for j in range(3))
    return {
        f"{name}.csv": s.table([*header, "tone", "facts"], *columns, own)
        for name, own in zip(NAMES, answers, strict=True)
    }


AT_ONCE = {
    "files of several questions, by id": (W, per_rater(W, ["item"], W.ids), {"question": "tone"}),
    "files of several questions, by row": (W, per_rater(W, []), {"question": "tone"}),
    "a wide sheet of numbered raters in two files": (W, halves(wide(W, NUMBERED))),
    "files that name their rater inside": (
        W,
        {
            f"{j}.csv": W.of_rater(j, ["item", "crowd_worker_id"], W.ids, every(W, lambda _, j=j: f"w{j}"))
            for j in range(3)
        },
        {"columns": {"rater": "crowd_worker_id"}},
    ),
    "files of which the caller picks some": (
        W,
        W.files(lambda j: W.of_rater(j, ["item"], W.ids)) | {"extra.csv": W.table(["item", W.label], W.ids, other(W))},
        {"raters": W.raters},
    ),
    "files in folders, joined by row": (
        W,
        {
            f"{name}/{part}.csv": [["label"], *([row[j]] for row in rows)]
            for j, name in enumerate(NAMES)
            for part, rows in (("one", W.rows[:30]), ("two", W.rows[30:]))
        },
        {"format": "file-per-rater", "columns": {"rater": "(folder 1)", "subject": []}},
    ),
    "a sheet of counts beside a codebook": (
        W,
        as_xlsx(Codes=[["code", "meaning"], ["L", "little"]], Counts=W.table(["item", *W.levels], W.ids, counts(W))),
    ),
    "counts beside their clusters": (W, W.table(["cluster", *W.levels], every(W, lambda i: i // 5), counts(W))),
    "a second try at another time, which the caller settles": (
        W,
        [
            ["item", "rater", "attempt", "label"],
            *([i, name, 1, "low"] for i in range(len(W.rows)) for name in NAMES),
            *long(W, [], lambda i, j, x: [i, NAMES[j], 2, x])[1:],
        ],
        {"duplicates": "last"},
    ),
    "ids that recur beside raters that the caller names": (
        W,
        W.table(["patient", *NAMES], every(W, lambda i: f"p{i // 3}"), W.rows),
        {"columns": {"raters": NAMES}},
    ),
    "a second key beside raters that the caller names": (
        W,
        pairs(W, "prompt_id", "engine"),
        {"columns": {"raters": NAMES}},
    ),
    "votes of which some are blank": (W, [*votes(W, "; ".join), ["extra", ""], ["lone", "low"]]),
    "a key is no answer key": (W, wide(W, ["Ann", "Bo", "key"])),
    "gold that the caller names": (W, wide(W, gold=other(W)), {"columns": {"gold": "gold"}}),
    "raters that the caller names": (W, wide(W, Di=other(W)), {"raters": NAMES}),
    "names for a sheet with no header": (W, W.rows, {"raters": NAMES}),
    "a rater called Final whom the caller names": (
        W,
        wide(W, ["Ann", "Bo", "Final"]),
        {"raters": ["Ann", "Bo", "Final"]},
    ),
    "a column headed cluster": (W, wide(W, cluster=every(W, lambda i: f"c{i // 2}"))),
    "a cluster in a long sheet": (
        W,
        long(W, ["item", "cluster", "rater", "label"], lambda i, j, x: [i, f"c{i // 2}", NAMES[j], x]),
    ),
    "a cluster without raters": (W, long(W, ["item", "cluster", "label"], lambda i, j, x: [i, f"c{i // 2}", x])),
    "an id that the caller calls the cluster": (
        W,
        W.table(["patient", *NAMES], every(W, lambda i: f"p{i // 3}"), W.rows),
        {"columns": {"cluster": "patient"}},
    ),
    "a system beside a prompt": (W, pairs(W, "prompt_id", "system")),
    "a second try that the caller settles": (
        W,
        [wide(W)[0], [W.ids[0], *W.other[0]], *wide(W)[1:]],
        {"duplicates": "last"},
    ),
    "a count of each row's ratings": (F, wide(F, n=every(F, lambda _: 3))),
    "an index headed row": (F, F.table(["row", *NAMES], every(F, lambda i: i + 1), F.rows)),
    "a crowd worker's id": (W, long(W, ["item", "crowd_worker_id", "label"], lambda i, j, x: [i, f"w{j}", x])),
    "a judge's model": (W, long(W, ["item", "judge_model", "label"], lambda i, j, x: [i, f"m{j}", x])),
    "a model as the rater": (W, long(W, ["item", "model", "label"], lambda i, j, x: [i, f"m{j}", x])),
    "a full name as the rater": (W, long(W, ["item", "Full name", "label"], lambda i, j, x: [i, NAMES[j], x])),
    "a question's id as the subject": (W, long(W, ["question_id", "rater", "label"], lambda i, j, x: [i, NAMES[j], x])),
    "many questions as subjects": (W, long(W, ["question", "rater", "label"], lambda i, j, x: [f"q{i}", NAMES[j], x])),
    "a rater's id and name": (
        W,
        long(W, ["item", "worker_id", "username", "label"], lambda i, j, x: [i, 700 + j, NAMES[j], x]),
    ),
    "known answers in a long sheet": (
        W,
        long(W, ["item", "rater", "label", "gold"], lambda i, j, x: [i, NAMES[j], x, W.other[i][0]]),
    ),
    "a fact about the rater": (
        F,
        long(F, ["item", "rater", "grade", "years"], lambda i, j, x: [f"s{i}", NAMES[j], x, j + 1]),
    ),
    "the caller's question in a column": (
        W,
        long(W, ["item", "facet", "rater", "label"], lambda i, j, x: [i, "tone", NAMES[j], x])
        + [[i, "facts", name, row[j]] for i, row in enumerate(W.other) for j, name in enumerate(NAMES)],
        {"question": "tone"},
    ),
    "counts under a prefix": (W, W.table(["item", *(f"n_{x}" for x in W.levels)], W.ids, counts(W))),
    "counts that the caller names": (W, counts(W), {"format": "counts", "header": False}),
    "counts of votes that the caller calls missing": (
        W,
        W.table(["item", *W.levels, "skip"], W.ids, counts(W), every(W, lambda i: i % 2)),
        {"missing": ["skip"], "columns": {"levels": [*W.levels, "skip"]}},
    ),
    "ticks as x": (
        W,
        [[{0: "", 1: "x"}[c] if i and k > 1 else c for k, c in enumerate(r)] for i, r in enumerate(one_hot(W))],
    ),
    "ticks without raters": (W, [[row[0], *row[2:]] for row in one_hot(W)]),
    "votes as numpy prints them": (W, votes(W, lambda row: str(row).replace(",", ""))),
    "votes with a gap": (W, votes(W, lambda row: str([*row, None]))),
    "votes without ids": (W, lines(text=["same"] * len(W.rows), labels=W.rows)),
    "votes beside a list of ids": (F, lines(id=F.ids, labels=F.rows, sentence_ids=F.other)),
    "numbered raters in rows": (W, turned(W, "", NUMBERED, "item {}".format), {"format": "raters-in-rows"}),
    "questions on a form": (W, turned(W, "Reviewer", NAMES, "Is picture {} sharp?".format)),
    "subjects that the caller names": (
        W,
        turned(W, "who", NAMES, "x{}".format),
        {"columns": {"subjects": every(W, "x{}".format)}},
    ),
    "a rater's column that the caller names": (W, turned(W, "who", NAMES, "x{}".format), {"columns": {"rater": "who"}}),
    "models and judges in a series": (
        F,
        F.table(["item", "judge_1", "judge_2", "model_1"], F.ids, F.rows),
    ),
    "a question under a merged heading": (
        W,
        [["item", "tone", "", "", "facts", "", ""], ["", *NAMES, *NAMES], *both(W, str.__add__)[1:]],
        {"question": "tone", "first_row": 1},
    ),
    "two header rows that the caller names": (
        W,
        [["item", "tone", "", "", "facts", "", ""], ["", *NAMES, *NAMES], *both(W, str.__add__)[1:]],
        {"question": "tone", "header_rows": 2},
    ),
    "the three header rows of Qualtrics": (
        W,
        [
            W.long()[0],
            ["Which item?", "Who are you?", "How high?"],
            [f'{{"ImportId":"QID{i}"}}' for i in range(3)],
            *W.long()[1:],
        ],
    ),
    "hashes that start with digits": (
        W,
        long(W, ["item", "worker", "label"], lambda i, j, x: [f"{i:012}f", f"{j:012}e", x]),
    ),
    "remarks that recur, but are mostly blank": (
        W,
        [
            [*row[1:], f"see note {i // 8}" * (i % 4 == 0) if i else "obs"]
            for i, row in enumerate(both(W, "{}_{}".format))
        ],
        {"question": "tone"},
    ),
    "R's row names": (W, [NAMES, *wide(W)[1:]]),
    "a folder for each rater": (W, by_path(W, "{rater}/{batch}.csv")),
    "a folder for each batch": (W, by_path(W, "{batch}/{rater}.csv")),
    "ids that start again, and a folder that the caller names": (
        W,
        by_path(W, "{rater}/{batch}.csv", start_again=True),
        {"columns": {"rater": "(folder 1)", "subject": ["item", "(rest of path)"]}},
    ),
    "each file heads its labels by its rater": (
        W,
        {f"{name}.csv": W.table(["item", name], W.ids, cells) for name, cells in columnwise(W).items()},
    ),
    "a wide sheet in two files": (W, {"a.csv": wide(W)[:20], "b.csv": wide(W)[:1] + wide(W)[20:]}),
    "numbered sheets beside a codebook": (
        W,
        sheets(W, NUMBERED, Codes=[["code", "meaning"], ["L", "little"], ["M", "much"]]),
    ),
    "one study beside one rater's sheet": (W, as_xlsx(Draft=W.of_rater(0, ["id"], W.ids), All=wide(W))),
    "JSON as lists": (W, json.dumps(W.rows)),
    "JSON as lists of unequal length": (W, json.dumps([[*W.rows[0], None], *W.rows[1:]])),
    "JSON as pandas splits it": (W, json.dumps({"columns": NAMES, "index": W.ids, "data": W.rows})),
    "JSON with a list for each rater": (W, json.dumps(columnwise(W))),
    "JSON with a list for each subject": (W, json.dumps(dict(zip(W.ids, W.rows, strict=True)))),
    "JSON with a file for each rater": (
        W,
        {f"{name}.json": json.dumps(dict(zip(W.ids, cells, strict=True))) for name, cells in columnwise(W).items()},
    ),
    "JSON keyed by a crowd": (
        W,
        lines(
            id=W.ids, labels=[{f"w{(3 * i + j) % 50}": x for j, x in enumerate(row)} for i, row in enumerate(W.rows)]
        ),
    ),
    "JSON that describes its labels above its records": (
        W,
        json.dumps(
            {
                "metrics": [{"name": "height", "labels": W.levels}],
                "instances": [{"id": name, "scores": row} for name, row in zip(W.ids, W.rows, strict=True)],
            }
        ),
    ),
    "votes beside their shares": (
        W,
        W.table(
            ["item", "votes", *W.levels], W.ids, list(map(str, W.rows)), [[n / 3 for n in row] for row in counts(W)]
        ),
    ),
    "numbered labels beside an id that recurs": (
        W,
        W.table(
            ["template_id", "system", "label_1", "label_2", "label_3"],
            [row[:2] for row in pairs(W, "", "")[1:]],
            W.rows,
        ),
    ),
    "numbered ratings beside their z-scores": (
        F,
        F.table(["item", *(f"rating_{j}{z}" for z in ("", "_zscore") for j in "123")], F.ids, F.rows, F.other),
    ),
    "numbered labels beside a column of raters": (
        W,
        long(W, ["item", "rater", "label_1", "label_2"], lambda i, j, x: [i, NAMES[j], x, W.other[i][j]]),
        {"question": "label_1"},
    ),
    "a criterion's id": (
        W,
        long(W, ["item", "criteriaID", "rater", "label"], lambda i, j, x: [i, "tone", NAMES[j], x])
        + [[i, "facts", name, "maybe"] for i in range(len(W.rows)) for name in NAMES],
    ),
    "a text that the raters were shown": (
        W,
        long(W, ["story_id", "explanation", "label"], lambda i, j, x: [i // 2, W.texts[i] * 2, x]),
    ),
    "spaces around quoted cells": (W, "".join(" , ".join(f'"{cell}"' for cell in row) + "\n" for row in wide(W))),
}

ASKED = {
    "counts with no header": (W, W.table(None, W.ids, counts(W))[1:]),
    "counts under other words": (W, [["1=little", "2=some", "3=much"], *counts(W)]),
    "files whose subjects have two keys": (
        W,
        W.files(
            lambda j: W.shuffled(
                W.of_rater(j, ["prompt_id", "engine"], every(W, lambda i: [f"p{i // 2}", "xy"[i % 2]]))
            )
        ),
    ),
    "files whose subjects have two keys, beside an index": (
        W,
        W.files(
            lambda j: [
                [k or "", *row]
                for k, row in enumerate(
                    W.shuffled(W.of_rater(j, ["story", "engine"], [row[:2] for row in pairs(W, "", "")[1:]]))
                )
            ]
        ),
    ),
    "a wide sheet with no ids in two files of one length": (
        F,
        {"a.csv": [NAMES, *F.rows[:10]], "b.csv": [NAMES, *F.rows[10:]]},
    ),
    "an answer key": (W, wide(W, **{"answer key": other(W)})),
    "the base of the raters' headings": (W, wide(W, [f"{name}_finding" for name in NUMBERED], finding=other(W))),
    "a label beside numbered raters": (W, wide(W, NUMBERED, label=other(W))),
    "a label beside raters numbered in several ways": (W, wide(W, ["rater1", "coder B", "R3"], diagnosis=other(W))),
    "a prediction beside a long series of raters": (W, wide(W, NUMBERED, mace=other(W))),
    "a name beside numbered raters": (W, wide(W, ["rater1", "rater2", "Cy"])),
    "a column that is unrelated and headed otherwise": (W, wide(W, prior_guess=W.attribute(*W.levels))),
    "an id that recurs in clusters": (W, W.table(["patient", *NAMES], every(W, lambda i: f"p{i // 3}"), W.rows)),
    "an id that recurs once": (W, [*wide(W)[:-1], [W.ids[0], *W.rows[-1]]]),
    "an unknown second key beside an id": (W, pairs(W, "prompt_id", "engine")),
    "a system that no rater sees twice": (
        W,
        long(W, ["prompt_id", "system", "worker", "label"], lambda i, j, x: [i // 2, "xy"[i % 2], f"w{j}{i % 3}", x]),
    ),
    "a subject in three columns": (
        W,
        long(
            W,
            ["story", "lang", "engine", "rater", "label"],
            lambda i, j, x: [f"t{i // 4}", "de"[i // 2 % 2], "xy"[i % 2], NAMES[j], x],
        ),
    ),
    "numbered raters in rows": (W, turned(W, "", NUMBERED, "x{}".format)),
    "many columns beside few rows": (W, turned(W, "who", NAMES, "x{}".format)),
    "ids that start again in each batch": (W, by_path(W, "{rater}/batch {batch} 1.csv", start_again=True)),
    "sheets that are alike beside another": (
        W,
        sheets(W, NAMES, Draft=W.table(["id", "x", "note"], W.ids, other(W), W.texts)),
    ),
    "one rater's headings have no suffix": (
        W,
        both(W, lambda question, rater: question + {"Ann": "", "Bo": "_2", "Cy": "_3"}[rater]),
        {"question": "tone"},
    ),
    "quotation marks that enclose nothing": (
        W,
        "".join(f'"{row[0]},' + ",".join(row[1:]) + "\n" for row in wide(W)[:2]).lstrip('"')
        + as_csv(wide(W)[2:]).decode(),
    ),
}


def follow(study, content, options=None):
    options = {"levels": study.levels} | (options or {})
    answer, n_asked = first_choices(content, **options)
    assert (answer.kappa, answer.n_subjects) == (approx(study.alpha), len(study.rows)), answer.reading.summary
    assert read(content, **options | answer.reading.options).kappa == answer.kappa
    return n_asked


@pytest.mark.parametrize("case", AT_ONCE)
def test_read_at_once(case):
    assert follow(*AT_ONCE[case]) == 0


@pytest.mark.parametrize("case", ASKED)
def test_asked_with_the_right_choice_first(case):
    assert follow(*ASKED[case]) == 1


@pytest.mark.parametrize(
    "case", [name for name, case in AT_ONCE.items() if len(case) == 2 and not name.startswith("ticks as")]
)
def test_inspect_needs_no_levels_for_it(case):
    study, content = AT_ONCE[case]
    assert read(content, levels=study.levels, **read(content, "inspect").reading.options).kappa == approx(study.alpha)


@pytest.mark.parametrize("names", [("test", "retest"), ("t1", "t2"), ("session 1", "session 2"), ("1", "2")])
def test_headings_that_name_rounds(names):
    header = [f"{rater}_{name}" for name in names for rater in NAMES]
    answer, _ = first_choices(W.table(["item", *header], W.ids, W.rows, W.rows), "retest", levels=W.levels)
    assert (answer.intra.kappa, list(answer.reading.options["columns"]["rounds"])) == (1, list(names))


@pytest.mark.parametrize("rater", [["ann"], []])
def test_one_raters_two_readings(rater):
    rows = [[i, *rater, round_, row[0]] for i, row in enumerate(W.rows) for round_ in (1, 2)]
    rows = [["item", *["rater"] * len(rater), "round", "label"], *rows]
    assert read(rows, "retest", levels=W.levels).intra.kappa == 1
    assert read(rows, "report", levels=W.levels, columns={"round": "round"}).headlines[0].value == 1


def test_candidates_beside_gold_alone_are_ratings():
    columns = {"gold": "Ann", "candidates": ["Bo", "Cy"]}
    assert read(wide(W), "inspect", columns=columns).raters == NAMES


def test_a_form_that_asks_several_questions_of_each_subject():
    header = ["Timestamp", *(f"photo_{i}_{question}" for i in range(len(W.rows)) for question in ("calm", "safe"))]
    rows = [
        [f"2026-03-0{j + 1}", *(x[j] for pair in zip(W.rows, W.other, strict=True) for x in pair)] for j in range(3)
    ]
    assert follow(W, [header, *rows], {"question": "calm"}) == 1


def test_inspect_takes_cells_of_tags_for_ratings():
    tags = ["a; b", "a", "b; c", "c; d; e", "e", "a; d", "b", "d; e", "a; c", "b; e", "c", "a; e", "b; d", "d"]
    rows = W.table(
        ["item", *NAMES], W.ids, [[tags[(i + j * (i % 4)) % 14] for j in range(3)] for i in range(len(W.ids))]
    )
    found = read(rows, "inspect")
    assert (found.raters, found.problems) == (NAMES, [])


def test_lists_of_scores_are_votes_though_none_repeats():
    scores = [[x + (i + j) / 1000 for j, x in enumerate(row)] for i, row in enumerate(F.rows)]
    answer = read(lines(id=F.ids, scores=scores, n_skipped=[0] * len(scores)), scale="interval")
    assert answer.kappa == approx(krippendorff.alpha(list(zip(*scores, strict=True))))


def test_a_column_headed_like_a_round_is_offered_as_one_first():
    rows = [
        [i, name, session, row[j]] for i, row in enumerate(W.rows) for j, name in enumerate(NAMES) for session in "ab"
    ]
    found = problem([["item", "rater", "session", "label"], *rows], "report", levels=W.levels)
    assert found.choices[0].options["columns"]["round"] == "session"


def test_numbered_raters_whose_scores_add_up_are_no_counts():
    rows = [["rater1", "rater2"], *([i % 5, 4 - i % 5] for i in range(20))]
    assert read(rows, "inspect").format == "wide"


def test_a_cross_table_of_numbers_is_no_list_of_subjects():
    rows = [["", *range(1, 7)], *([i, *(3 * (i == j) for j in range(1, 7))] for i in range(1, 7))]
    answer, _ = first_choices(rows, "cohen", levels=list(range(1, 7)))
    assert (answer.kappa, answer.n_subjects) == (1, 18)


def test_a_log_of_keys_and_values_offers_the_key_as_the_question():
    rows = long(W, ["article", "user", "key", "value"], lambda i, j, x: [f"a{i}", NAMES[j], "included", x])
    rows += [[f"a{i}", name, "reason", "design"] for i in range(30) for name in NAMES]
    assert first_choices(rows, levels=W.levels)[0].kappa == approx(W.alpha)


def test_headings_that_cross_either_way_are_asked_about():
    rows = W.table(["item", "red_up", "red_down", "blue_up", "blue_down"], W.ids, *[other(W)] * 4)
    assert [list(choice.options["columns"]["questions"]) for choice in problem(rows, levels=W.levels).choices[:2]] in (
        [["red", "blue"], ["up", "down"]],
        [["up", "down"], ["red", "blue"]],
    )


def test_a_cross_table_is_known_without_its_levels():
    assert read(",cat,dog\ncat,3,1\ndog,0,2\n", "inspect").format == "table"


def test_ticks_under_several_levels_are_sets():
    rows = [
        ["item", "rater", "a", "b"],
        [1, "x", 1, 1],
        [1, "y", 1, 1],
        [2, "x", 0, 1],
        [2, "y", 0, 1],
        [3, "x", 1, 0],
        [3, "y", 1, 0],
    ]
    assert read(rows, levels=["a", "b"]).kappa == 1
    rows[1][2] = 2
    assert problem(rows, levels=["a", "b"], format="one-hot").row == 2


def test_ids_that_hold_the_joining_mark_stay_apart():
    ids = [["a / b", "c"], ["a", "b / c"], *every(W, lambda i: [f"s{i}", "x"])[2:]]
    rows = W.table(["one", "two", *NAMES], ids, W.rows)
    assert read(rows, levels=W.levels, columns={"subject": ["one", "two"]}).n_subjects == len(W.rows)


@pytest.mark.parametrize(("decimal", "mean"), [(",", 1.75), (".", 1750)])
def test_the_caller_settles_what_1_comma_500_is(decimal, mean):
    found = read("a\tb\n1,500\t1,500\n2,000\t2,000\n", "inspect", decimal=decimal, columns={"raters": ["a", "b"]})
    assert sum(float(entry.label) for entry in found.questions[0].labels) / 2 == mean


REFUSED = {
    "a rater's column of broken formulas": (wide(W, Di=every(W, lambda _: "#REF!")), {}, "#REF!"),
    "a numbered rater who wrote other words": (
        wide(W, NUMBERED, rater4=W.attribute("up", "down")),
        {},
        "not in levels",
    ),
    "a rater's set of labels in a cell": (
        long(W, ["item", "rater", "label"], lambda i, j, x: [i, NAMES[j], "low; mid" if i % 4 else x]),
        {},
        "not in levels",
    ),
    "counts of one level more": (
        W.table(["item", *W.levels, "top"], W.ids, counts(W), every(W, lambda i: i % 2)),
        {},
        '"top"',
    ),
    "a frequency that is no number": ("Ann,Bo,n\nlow,low,3\nlow,mid,2\nmid,mid,x\n", {}, 'Row 4, column "n"'),
    "frequencies with rounds": (
        "item,round,Ann,Bo,n\na,1,low,low,3\na,2,low,mid,2\n",
        {"columns": {"subject": "item", "round": "round", "frequency": "n"}},
        "do not go with rounds",
    ),
    "files that share nothing": (
        {"a.csv": [["label"], ["low"], ["mid"], ["low"]], "b.csv": [["label"], ["low"], ["mid"]]},
        {},
        "different numbers of rows",
    ),
    "one table as a file per rater": (wide(W), {"format": "file-per-rater"}, "one table"),
    "two roles for a column": (W.long(), {"columns": {"subject": W.rater, "rater": W.rater}}, "one role"),
    "raters and questions": (
        wide(W),
        {"columns": {"raters": ["Cy"], "questions": {"q": {"a": "Ann", "b": "Bo"}}}},
        "either",
    ),
    "rounds with no id": (
        wide(W, t=every(W, lambda i: i % 2)),
        {"columns": {"subject": [], "round": "t"}},
        "subject's id",
    ),
    "a long sheet with no id": (
        W.long(),
        {"format": "long", "columns": {"subject": [], "label": W.label}},
        "do not fit",
    ),
    "gold beside unnamed raters": (
        long(W, ["item", "label", "truth"], lambda i, j, x: [i, x, "low"]),
        {"endpoint": "raters", "format": "long", "columns": {"gold": "truth"}},
        "name their column",
    ),
    "counts of one level twice": (
        "low,LOW,mid\n1,1,0\n0,0,2\n",
        {"columns": {"levels": ["low", "LOW", "mid"]}},
        "same level",
    ),
    "counts of no level": ("low,top\n1,1\n0,2\n", {"columns": {"levels": ["low", "top"]}}, "not in levels"),
    "a group that differs within a subject": (
        long(W, ["item", "rater", "label", "site"], lambda i, j, x: [i, NAMES[j], x, "abc"[j]]),
        {"endpoint": "report", "columns": {"group": "site"}},
        "does not put subjects in groups",
    ),
    "times with no period": (
        wide(W, date=every(W, lambda i: f"2026-03-01 10:{i % 60:02}")),
        {"endpoint": "report", "columns": {"group": "date"}},
        "`period`",
    ),
    "an option that is mistyped": (wide(W), {"skip_row": [2]}, 'did you mean "skip_rows"'),
    "ratings beside a file": (wide(W), {"ratings": [["low", "low"]]}, "not both"),
    "rows past the end": (wide(W), {"first_row": 900}, "empty in those rows"),
    "a sheet that is not there": (as_xlsx(Data=wide(W)), {"sheet": "Dta"}, 'did you mean "Data"'),
    "a workbook with no table": (as_xlsx(Data=[["hello"]]), {}, "no sheet with a table"),
    "a split with rows of another width": (json.dumps({"columns": ["a", "b"], "data": [[1]]}), {}, "a cell for each"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refused_with_its_cause(case):
    content, options, words = REFUSED[case]
    assert words in problem(content, **{"levels": W.levels} | options).message
