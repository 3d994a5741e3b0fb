import re
from xml.etree import ElementTree

import numpy as np
import pytest

from benchmarks.region_studies import Project
from kappa_service.dispatch.analysis import HTML, SVG
from kappa_service.render.advice import messages
from tests.analyses.test_regions import TEXT, span, study
from tests.render.pages import answer_to, draw, words_of

HOSTILE = '<img src="//example.org/x">'


def page(request):
    return draw(answer_to("regions", request), HTML)


def test_each_raters_spans_stand_under_their_own_words():
    found = page(study([[span(0, 11), span(5, 11, "LOC")], [span(0, 4)]], documents={"d1": {"text": TEXT}}))

    assert re.findall(r'<mark class="\w+" title="(\w+)"><i>(.*?)</i>', found) == [
        ("PER", "Mira Okafor"),
        ("LOC", "Okafor"),
        ("PER", "Mira"),
    ]


def test_segments_lie_on_a_timeline():
    found = page(study([[span(2.5, 7.5)], []], documents={"d1": {"length": 10}}))

    assert '<svg x="25.00%" width="50.00%" height="100%" class="alone">' in found


def test_outlines_are_drawn_to_the_scale_of_their_image():
    box = {"label": "PER", "box": [100, 50, 300, 150]}

    assert 'd="M50 25 150 25 150 75 50 75Z"' in page(
        study([[box], []], documents={"d1": {"width": 400, "height": 200}})
    )


def test_labels_that_start_alike_are_numbered_so_that_a_narrow_span_tells_them_apart():
    levels = ["Hate speech: threat", "Hate speech: slur"]
    found = words_of(page(study([[span(0, 4, levels[0])], [span(0, 4, levels[1])]], levels=levels)))

    assert "Labels: 1 Hate speech: slur; 2 Hate speech: threat." in found


@pytest.mark.parametrize("shape", [{"start": 0, "end": 9}, {"start": 0.5, "end": 9}, {"box": [0, 0, 9, 9]}])
def test_users_text_stays_text_and_nothing_is_loaded(shape):
    records = [
        {"subject": HOSTILE, "rater": HOSTILE, "regions": [shape | {"label": HOSTILE}]},
        {"subject": HOSTILE, "rater": "bo", "regions": [shape | {"label": "x"}]},
    ]
    documents = {HOSTILE: {"text": HOSTILE}} if shape.get("start") == 0 else {}
    answer = answer_to("regions", {"levels": [HOSTILE, "x"], "records": records, "documents": documents})
    found = draw(answer, HTML)

    assert "<img" not in found
    assert HOSTILE in words_of(found)
    assert all(address.startswith(("data:", "#")) for address in re.findall(r'<[^>]* (?:href|src)="([^"]*)', found))
    assert HOSTILE.removeprefix("<img ") in "".join(ElementTree.fromstring(draw(answer, SVG)).itertext())


def test_the_advice_names_the_level_and_the_rater_who_stand_out():
    agreed, place = [span(0, 4), span(10, 14), span(20, 24)], span(30, 34, "LOC")
    found = " ".join(messages(answer_to("regions", study(*[[[*agreed, place], agreed, agreed[:1]]] * 30))))

    assert "100% of the disagreement is spans that another rater did not mark" in found
    assert "Clarify the level “LOC”" in found
    assert "Talk to “cy”" in found


@pytest.mark.parametrize(
    "request_",
    [
        study([[], []]),
        study([[span(0, 4)], [span(0, 4)]]),
        study([[], [span(0, 4)], [span(0, 4)]], [[], [span(0, 4)], None], gold="ann"),
        study([[span(0, 4)], [], []], [[span(0, 4)], [], []], gold="ann"),
        study([[span(0, 4)], []], [[span(0, 4)], []], [[], None], documents={"d1": {"length": 9}}),
        Project("", n_raters=30, shape="polygon").request(12, np.random.default_rng(0)),
    ],
    ids=["nothing marked", "full agreement", "empty gold", "only gold marks", "warnings", "a crowd"],
)
def test_the_page_names_no_option_and_no_missing_figure(request_):
    answer = answer_to("regions", request_)

    assert not re.search(r"`|\b[a-z]+_[a-z]+\b|/v1|\bNone\b|\bnan\b|\bnull\b|IoU", words_of(draw(answer, HTML)))
    ElementTree.fromstring(draw(answer, SVG))
