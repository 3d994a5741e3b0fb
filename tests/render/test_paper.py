"""Many variables as one table, paragraph and figure."""

import re

import pandas as pd
import pytest
from markdown_it import MarkdownIt
from sklearn.metrics import cohen_kappa_score

import kappa_service
from kappa_service.dispatch.catalogue import written

# 60, 10, 15 and 15 subjects: 75% agree, and kappa is 3/8.
YES_NO = {"levels": ["yes", "no"], "table": [[60, 10], [15, 15]]}
ANN, BO = [1, 2, 3, 3, 2, 1] * 5, [1, 2, 3, 2, 2, 3] * 5
GRADES = {"levels": [1, 2, 3], "scale": "ordinal", "ratings": {"ann": ANN, "bo": BO}}
SCORES = {"scale": "interval", "ratings": [[i, i + (i % 3) / 2] for i in range(20)]}


def batch_of(bodies, endpoint="report"):
    return kappa_service.batch(requests=[{"id": i, "endpoint": endpoint, "body": body} for i, body in bodies.items()])


def parsed(answer):
    """The cells and the paragraph, as a Markdown reader sees them."""
    tokens = MarkdownIt().enable("table").parse(written(answer, "text/markdown").decode())
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    *cells, paragraph = ["".join(child.content for child in children) for children in inline]
    return [cells[i : i + 8] for i in range(0, len(cells), 8)], paragraph


@pytest.fixture(scope="module")
def codebook():
    return batch_of({"size": SCORES, "smoker": YES_NO, "stage": GRADES, "broken": {}})


def test_a_row_for_each_variable_in_the_order_sent(codebook):
    (header, size, smoker, stage, broken), _ = parsed(codebook)

    assert header[-3:] == ["Exact agreement", "Estimate", "95% interval"]
    assert size[:2] == ["size", "ICC(2,1)"]
    assert smoker[:6] == ["smoker", "Cohen's kappa", "none", "100", "2", "75%"]
    assert stage[2:7] == ["linear", "30", "2", "67%", f"{cohen_kappa_score(ANN, BO, weights='linear'):.2f}"]
    assert broken[1] == "Not analysed"


def test_the_paragraph_says_each_thing_once(codebook):
    paragraph = parsed(codebook)[1]

    assert "with linear weights (Cohen 1968) for “stage”" in paragraph
    assert paragraph.count("Bayesian bootstrap") == paragraph.count("jackknife") == 1
    assert "no figure for “broken”" in paragraph
    assert "“" not in parsed(batch_of(dict.fromkeys("abc", YES_NO), "cohen"))[1]


def test_the_page_and_the_figure_keep_that_order(codebook):
    table = written(codebook, "text/html").decode().partition('id="paper"')[2].partition("</table>")[0]
    figure = written(codebook, "image/svg+xml").decode()

    for text in (table, figure):
        assert re.findall(">(size|smoker|stage|broken)<", text) == ["size", "smoker", "stage", "broken"]


def test_intervals_at_two_levels_each_say_theirs():
    rows, _ = parsed(batch_of({"a": YES_NO, "b": YES_NO | {"confidence": 0.9}}))

    assert [row[-1].split()[-1] for row in rows] == ["Interval", "(95%)", "(90%)"]


def test_a_variables_name_stays_text():
    name = r"a|b *c* <img src=x> [d](http://e) `f` \| &amp;"

    rows, paragraph = parsed(batch_of({name: YES_NO, "two\nlines": GRADES}))

    assert [row[0] for row in rows[1:]] == [name, "two lines"]
    assert name in paragraph


def test_a_files_variables_follow_the_codebook():
    names = ["tone", "theme", "mood"]
    frame = pd.DataFrame(
        {"item": [*range(30)] * 2, "rater": ["ann"] * 30 + ["bo"] * 30} | dict.fromkeys(names, ANN + BO)
    )

    for listed, expected in (([], names), (["mood"], names), (["mood", "tone", "theme"], ["mood", "tone", "theme"])):
        answer = kappa_service.batch(frame, levels=[1, 2, 3], questions={name: {} for name in listed})
        assert [row[0] for row in parsed(answer)[0][1:]] == expected
