"""The SVG files."""

from xml.etree import ElementTree

import pytest

from kappa_service.dispatch.analysis import SVG
from kappa_service.dispatch.catalogue import ANALYSES
from tests.render.pages import answer_for, answer_to, draw
from tests.render.studies import STUDIES, labels, weeks

HOSTILE = ['</text><script>alert("x")</script>', "a & b\x07 ]]>", "优秀"]


def chart(answer):
    return ElementTree.fromstring(draw(answer, SVG))


def texts(image):
    return [element.text for element in image.findall(".//{*}text")]


def share(percent):
    return float(percent.removesuffix("%")) / 100


@pytest.mark.parametrize("kind", [kind for kind, (endpoint, _) in STUDIES.items() if ANALYSES[endpoint].chart])
def test_each_kind_of_answer_is_drawn_with_readable_text(kind):
    sizes = [float(element.get("font-size")) for element in chart(answer_for(kind)).findall(".//{*}text")]
    assert min(sizes) >= 10


@pytest.mark.parametrize("endpoint", ["fleiss", "pairwise"])
def test_labels_stay_text(api, endpoint):
    study = labels(HOSTILE, 20, dict.fromkeys(HOSTILE, 0.7))
    response = api.send(endpoint, study, headers={"Accept": SVG})
    image = ElementTree.fromstring(response.text)
    assert response.mimetype == SVG
    assert "优秀" in " ".join(texts(image))
    assert not image.findall(".//{*}script")


def test_the_chart_shows_the_counts_and_ticks_but_no_adjectives():
    study = {"levels": ["y", "n"], "table": [[60, 10], [15, 16]], "benchmark": "landis-koch"}
    shown = texts(chart(answer_to("cohen", study)))
    assert {"60", "10", "15", "16", "0.2", "0.4", "0.6", "0.8"} <= set(shown)
    assert not any("fair" in text for text in shown)


def test_a_forest_plot_has_a_dot_at_each_group_that_can_be_judged():
    answer = answer_for("groups")
    image = chart(answer)
    kappas = [group.kappa for group in answer.groups if not group.reason] + [answer.within_groups.kappa]
    assert [share(dot.get("cx")) for dot in image.findall(".//{*}circle")] == pytest.approx(kappas, abs=1e-4)
    assert {"Welsh", "not judged"} <= set(texts(image))


def test_dates_are_a_trend_whose_band_breaks_at_a_week_that_is_too_small():
    answer = answer_to("fleiss", weeks())
    image = chart(answer)
    kappas = [group.kappa for group in answer.groups if not group.reason]
    assert [1 - share(dot.get("cy")) for dot in image.findall(".//{*}circle")] == pytest.approx(kappas, abs=1e-4)
    assert len(image.findall(".//{*}polygon")) == 2


def test_a_bland_altman_plot_has_a_dot_for_each_pair_and_names_its_limits():
    """The differences are -1, 1, -1, 1 and 0: their mean is 0, and their SD 1."""
    image = chart(answer_to("icc", {"ratings": {"a": [1, 4, 5, 8, 9], "b": [2, 3, 6, 7, 9]}}))
    assert len(image.findall(".//{*}g/{*}svg/{*}g/{*}circle")) == 5
    assert "\N{MINUS SIGN}1.96 and 1.96" in " ".join(texts(image))


def test_candidates_are_ranked_against_the_peoples_band():
    answer = answer_for("judges")
    image = chart(answer)
    assert [text for text in texts(image) if text.endswith("-model")][:3] == [
        "large-model",
        "tuned-model",
        "small-model",
    ]
    band = image.find(".//{*}g/{*}svg/{*}rect")
    assert share(band.get("x")) == pytest.approx(answer.bootstrap_ci.lower, abs=1e-4)


def test_each_candidate_is_drawn_against_its_own_margin():
    """The ends of each interval give the axis' scale, and so the place of the margin on it."""
    answer = answer_for("judges")
    candidates = [found.replace(margin=0.03 * found.rank) for found in answer.candidates]
    rows = chart(answer.replace(candidates=candidates)).findall(".//{*}g/{*}svg/{*}line[@stroke-dasharray]/..")
    for row, found in zip(rows, sorted(candidates, key=lambda found: found.rank), strict=True):
        *_, margin, interval = row.findall("{*}line")
        start, end, limits = share(interval.get("x1")), share(interval.get("x2")), found.bootstrap_ci
        drawn = limits.lower + (share(margin.get("x1")) - start) / (end - start) * (limits.upper - limits.lower)
        assert drawn == pytest.approx(-found.margin, abs=1e-3)
