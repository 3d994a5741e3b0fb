"""The report page and the SVG charts, as markup."""

from xml.etree import ElementTree

import pytest

from tests.data import DIAGNOSES

HOSTILE = ['</text><script>alert("x")</script>', "a & b\x07 ]]>", "优秀"]
BODY = {
    "levels": HOSTILE,
    "ratings": {name: [*HOSTILE, HOSTILE[i]] for i, name in enumerate(HOSTILE)},
    "subjects": [*HOSTILE, "<img>"],
}


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize("endpoint", ["fleiss", "pairwise"])
def test_labels_stay_text_in_svg(api, endpoint):
    response = api.send(endpoint, BODY, headers={"Accept": "image/svg+xml"})
    assert response.mimetype == "image/svg+xml"
    assert "优秀" in texts(response.text)
    assert not ElementTree.fromstring(response.text).findall(".//{*}script")


def test_labels_stay_text_in_the_report(api):
    response = api.send("report", BODY | {"candidate": HOSTILE[0]}, headers={"Accept": "text/html"})
    assert "&lt;script&gt;" in response.text
    assert not any(markup in response.text for markup in ("<script", "<img", "src="))
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_the_chart_shows_the_counts_and_ticks_but_no_adjectives(api):
    shown = texts(
        api.send(
            "cohen",
            {"levels": ["y", "n"], "table": [[60, 10], [15, 16]], "benchmark": "landis-koch"},
            headers={"Accept": "image/svg+xml"},
        ).text
    )
    assert {"60", "10", "15", "16", ".2", ".4", ".6", ".8"} <= set(shown)
    assert not any("fair" in text for text in shown)


def test_the_report_leads_with_the_coefficient(api):
    page = api.send("report", DIAGNOSES, headers={"Accept": "text/html,*/*;q=0.8"}).text
    assert (
        page.index('id="coefficient">0.44<')
        < page.index("Rater bias")
        < page.index("<svg")
        < page.index('id="methods"')
    )
