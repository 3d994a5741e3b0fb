"""One study, written in every layout and under many headings, gives one answer: the krippendorff package's."""

import json
import os
import random

import krippendorff
import pytest
from pytest import approx

from tests.reading.saving import as_csv, as_json_lines, as_ods, as_parquet, as_xlsx, first_choices, read, zipped

N_SEEDS = int(os.environ.get("LAYOUT_SEEDS", 4))
LEVELS = [["low", "mid", "high"], [1, 2, 3, 4, 5], ["yes", "no"], [0, 1], ["PER", "LOC", "ORG", "MISC"], [0, 1, 2]]
RATERS = [
    ["Ann", "Bo", "Cy"],
    ["rater1", "rater2", "rater3"],
    ["Nurse", "Patient", "Doctor"],
    ["Coder A", "Coder B", "Coder C"],
    ["claude", "gpt-4o", "human"],
]
WORDS = ["the", "a", "quiet", "river", "market", "garden", "morning", "letter", "slowly", "crossed", "found"]


class Study:
    def __init__(self, seed):
        self.random = rng = random.Random(seed)
        self.levels, self.raters = LEVELS[seed % len(LEVELS)], rng.choice(RATERS)
        n = rng.choice([20, 24, 40, 75])
        self.subject = rng.choice(["item", "Case", "doc_id", "ID", "stimulus", "Biopsy"])
        self.rater = rng.choice(["rater", "Annotator", "worker_id", "coder", "Reader"])
        self.label = rng.choice(["label", "Rating", "sentiment", "severity"])
        self.ids = self._ids(n)
        self.texts = [" ".join(rng.choices(WORDS, k=9)) + f" {i}." for i in range(n)]
        self.rows, self.other = self._ratings(n), self._ratings(n)

    def _ids(self, n):
        style = self.random.choice(["s{}", "IMG_{:03}.png", 1, 101])
        return [style + i if isinstance(style, int) else style.format(i) for i in range(n)]

    def _ratings(self, n):
        rng, levels = self.random, self.levels
        truths = rng.choices(levels, k=n)
        return [[truth if rng.random() < 0.75 else rng.choice(levels) for _ in self.raters] for truth in truths]

    @property
    def alpha(self):
        by_rater = [[self.levels.index(label) for label in column] for column in zip(*self.rows, strict=True)]
        return krippendorff.alpha(by_rater, level_of_measurement="nominal")

    def table(self, header, *columns):
        """Each of `columns` has a cell, or a list of cells, for each subject."""
        rows = zip(*columns, strict=True)
        return [header, *([cell for part in row for cell in (part if type(part) is list else [part])] for row in rows)]

    def wide(self):
        return self.table([self.subject, *self.raters], self.ids, self.rows)

    def each(self):
        return [(i, rater, row[j]) for i, row in enumerate(self.rows) for j, rater in enumerate(self.raters)]

    def long(self):
        return [
            [self.subject, self.rater, self.label],
            *([self.ids[i], rater, label] for i, rater, label in self.each()),
        ]

    def of_rater(self, j, header, *columns):
        return self.table([*header, self.label], *columns, [row[j] for row in self.rows])

    def shuffled(self, rows):
        return [rows[0], *self.random.sample(rows[1:], len(rows) - 1)]

    def files(self, rows_of):
        return {f"{rater}.csv": rows_of(j) for j, rater in enumerate(self.raters)}

    def attribute(self, *values):
        return self.random.choices(values, k=len(self.ids))


def crossed(s, heading):
    header = [heading(question, rater) for question in ("tone", "clarity") for rater in s.raters]
    return s.table([s.subject, *header], s.ids, s.rows, s.other)


def two_header_rows(s):
    return [["", "tone", "", "", "clarity", "", ""], *crossed(s, lambda _, rater: rater)]


def patterns(s):
    distinct = dict.fromkeys(map(tuple, s.rows))
    return [[*s.raters, "count"], *([*row, s.rows.count(list(row))] for row in distinct)]


def counts(s):
    return [[row.count(level) for level in s.levels] for row in s.rows]


def one_hot(s):
    rows = ([s.ids[i], rater, *(int(label == level) for level in s.levels)] for i, rater, label in s.each())
    return [[s.subject, s.rater, *s.levels], *rows]


def nested(s):
    return [
        [{"annotator": rater, "label": label} for rater, label in zip(s.raters, row, strict=True)] for row in s.rows
    ]


def by_subject(s):
    return {str(name): dict(zip(s.raters, row, strict=True)) for name, row in zip(s.ids, s.rows, strict=True)}


def by_rater(s):
    return {rater: {name: row[rater] for name, row in by_subject(s).items()} for rater in s.raters}


def lines(**columns):
    return as_json_lines([list(columns), *zip(*columns.values(), strict=True)])


AT_ONCE = {
    "wide": Study.wide,
    "wide with no id": lambda s: [s.raters, *s.rows],
    "wide with a title": lambda s: [["Pilot study, second wave"], [], *s.wide()],
    "wide with semicolons": lambda s: as_csv(s.wide(), ";", "utf-16"),
    "wide with an index": lambda s: s.table(["", s.subject, *s.raters], range(len(s.ids)), s.ids, s.rows),
    "wide with texts": lambda s: s.table(
        ["post", *s.raters, "comment"], s.texts, s.rows, s.attribute("", "", "unsure of this")
    ),
    "wide with attributes": lambda s: s.table(
        [s.subject, "topic", "words", *s.raters],
        s.ids,
        s.attribute("sport", "arts"),
        s.attribute(*range(20, 300)),
        s.rows,
    ),
    "wide with a majority": lambda s: s.table(
        [s.subject, *s.raters, "majority"], s.ids, s.rows, [max(r, key=r.count) for r in s.rows]
    ),
    "wide in xlsx": lambda s: as_xlsx(Notes=[["Rated in March"], ["by three people"]], Data=s.wide()),
    "wide in ods": lambda s: as_ods(s.wide()),
    "wide in Parquet": lambda s: as_parquet(s.wide()),
    "wide in JSON Lines": lambda s: as_json_lines(s.wide()),
    "long": Study.long,
    "long, shuffled": lambda s: s.shuffled(s.long()),
    "long, rater first": lambda s: [[rater, subject, label] for subject, rater, label in s.long()],
    "long with numbered raters": lambda s: [s.long()[0], *([a, s.raters.index(b) + 1, c] for a, b, c in s.long()[1:])],
    "long with more columns": lambda s: [
        ["id", s.subject, "text", s.rater, s.label, "created_at", "seconds"],
        *(
            [k, s.ids[i], s.texts[i], rater, label, f"2026-03-{k % 28 + 1:02}", k * 7 % 31]
            for k, (i, rater, label) in enumerate(s.each())
        ),
    ],
    "long in two files": lambda s: {"a.csv": s.long()[:30], "b.csv": s.long()[:1] + s.long()[30:]},
    "long in Parquet": lambda s: as_parquet(s.long()),
    "long in JSON Lines": lambda s: as_json_lines(s.long()),
    "no rater ids": lambda s: [[subject, label] for subject, _, label in s.long()],
    "patterns": patterns,
    "a file per rater": lambda s: s.files(lambda j: s.shuffled(s.of_rater(j, [s.subject], s.ids))),
    "a file per rater, by text": lambda s: s.files(lambda j: s.shuffled(s.of_rater(j, ["passage"], s.texts))),
    "a file per rater, with its own index": lambda s: s.files(
        lambda j: [[k - 1 if k else "", *row] for k, row in enumerate(s.shuffled(s.of_rater(j, ["text"], s.texts)))]
    ),
    "a folder per rater": lambda s: zipped(
        {f"{rater}/labels.csv": as_csv(s.of_rater(j, [s.subject], s.ids)) for j, rater in enumerate(s.raters)}
    ),
    "a sheet per rater": lambda s: as_xlsx(
        **{rater: s.of_rater(j, [s.subject], s.ids) for j, rater in enumerate(s.raters)}
    ),
    "JSON by rater": lambda s: json.dumps(by_rater(s)),
    "votes in a cell": lambda s: s.table([s.subject, "votes"], s.ids, map(str, s.rows)),
    "votes in a list": lambda s: lines(id=s.ids, text=s.texts, labels=s.rows),
    "votes beside their raters": lambda s: lines(id=s.ids, labels=s.rows, annotators=[s.raters] * len(s.ids)),
    "annotations in a list": lambda s: lines(id=s.ids, text=s.texts, votes=nested(s)),
    "labels by rater in each record": lambda s: lines(id=s.ids, text=s.texts, labels=by_subject(s).values()),
}
OF_TONE = {
    "questions after raters": lambda s: crossed(s, lambda question, rater: f"{rater}_{question}"),
    "questions with numbers": lambda s: crossed(s, lambda question, rater: f"{question}{s.raters.index(rater) + 1}"),
    "two header rows": two_header_rows,
    "a column for each question": lambda s: [
        [s.subject, s.rater, "tone", "clarity"],
        *([s.ids[i], rater, label, s.other[i][s.raters.index(rater)]] for i, rater, label in s.each()),
    ],
    "a row for each question": lambda s: [
        [s.subject, "criterion", *s.raters],
        *(
            [name, question, *rows[i]]
            for i, name in enumerate(s.ids)
            for question, rows in (("tone", s.rows), ("clarity", s.other))
        ),
    ],
}
MAY_ASK = {
    "wide with gold": lambda s: s.table([s.subject, "gold", *s.raters], s.ids, [row[0] for row in s.other], s.rows),
    "no header": lambda s: s.rows,
    "counts": lambda s: s.table([s.subject, *s.levels], s.ids, counts(s)),
    "counts with an index": lambda s: s.table(["", *s.levels], range(len(s.ids)), counts(s)),
    "one-hot": one_hot,
    "JSON by subject": lambda s: json.dumps(by_subject(s)),
    "raters in rows": lambda s: [
        [s.rater, *s.ids],
        *([rater, *column] for rater, *column in zip(s.raters, *s.rows, strict=True)),
    ],
    "a subject in two columns": lambda s: [
        ["story", "engine", s.rater, s.label],
        *([f"t{i // 2}", "xy"[i % 2], rater, label] for i, rater, label in s.each()),
    ],
    "files in one order": lambda s: s.files(lambda j: s.of_rater(j, [])),
}


def check(study, content, most_asked, **options):
    options["levels"] = study.levels
    answer, n_asked = first_choices(content, **options)
    assert (answer.kappa, answer.n_subjects) == (approx(study.alpha), len(study.rows)), answer.reading.summary
    assert n_asked <= most_asked
    pinned = read(content, **options | answer.reading.options)
    assert (pinned.kappa, pinned.reading.options) == (answer.kappa, answer.reading.options)


@pytest.mark.parametrize("seed", range(N_SEEDS))
@pytest.mark.parametrize("layout", AT_ONCE)
def test_an_ordinary_file_goes_through_at_once(layout, seed):
    study = Study(seed)
    check(study, AT_ONCE[layout](study), 0)


@pytest.mark.parametrize("seed", range(N_SEEDS))
@pytest.mark.parametrize("layout", OF_TONE)
def test_one_question_of_several(layout, seed):
    study = Study(seed)
    check(study, OF_TONE[layout](study), 0, question="tone")


@pytest.mark.parametrize("seed", range(N_SEEDS))
@pytest.mark.parametrize("layout", MAY_ASK)
def test_where_it_asks_the_first_choice_is_right(layout, seed):
    study = Study(seed)
    check(study, MAY_ASK[layout](study), 2)


@pytest.mark.parametrize("seed", range(N_SEEDS))
@pytest.mark.parametrize("layout", AT_ONCE | MAY_ASK)
def test_inspect_finds_the_reading_before_the_levels_are_known(layout, seed):
    study = Study(seed)
    content = (AT_ONCE | MAY_ASK)[layout](study)
    found, _ = first_choices(content, "inspect")
    answer = read(content, levels=study.levels, **found.reading.options)
    assert answer.kappa == approx(study.alpha), found.reading.summary
    assert {str(entry.label) for entry in found.questions[0].labels} <= set(map(str, study.levels))


def test_files_that_share_no_id_are_not_joined_row_by_row_unasked(api):
    files = {
        "one.csv": "item,Ann,Bo\nt1,yes,yes\nt2,no,no\nt3,no,yes\n",
        "two.csv": "item,Ann,Bo\nt4,no,yes\nt5,no,no\nt6,yes,yes\n",
    }
    (problem,) = api.upload("inspect", files)["problems"]
    assert 'No "item" is in two files' in problem["message"]
    assert (6, 2) in [(choice["n_subjects"], choice["n_raters"]) for choice in problem["choices"]]
