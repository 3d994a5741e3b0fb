"""Free text: exact against a plain edit distance, sampled against the exact figures, and on the report's page."""

from functools import cache

import numpy as np
import pytest

import kappa_service as ks
from benchmarks.texts import transcripts
from kappa_service.dispatch.catalogue import ANALYSES
from kappa_service.render.differences import marked
from kappa_service.results.disputed import Votes
from kappa_service.stats.distances import edits
from tests.analyses.test_label_kinds import problem_of, textbook_alpha


@cache
def apart(a, b):
    """Wagner and Fischer's table, over the longer length."""
    above = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        row = [i]
        for j, y in enumerate(b):
            row.append(min(row[j] + 1, above[j + 1] + 1, above[j] + (x != y)))
        above = row
    return above[-1] / max(len(a), len(b))


def made_up(n, m=3, **style):
    return transcripts(np.random.default_rng(0), n, m, **style)


def test_the_interval_is_about_as_wide_as_alpha_varies_between_studies():
    rng = np.random.default_rng(0)
    found = [ks.krippendorff(transcripts(rng, 40, 2), scale="text") for _ in range(100)]
    alphas, widths = np.array([(one.kappa, one.bootstrap_ci.upper - one.bootstrap_ci.lower) for one in found]).T
    assert 0.95 < widths.mean() / (2 * 1.96 * alphas.std(ddof=1)) < 1.25


@pytest.fixture
def sampling(monkeypatch):
    """A function that makes every later study sample its chance, with the fewest partners."""

    def start():
        monkeypatch.setattr(edits, "MOST_TABULATED", 0)
        monkeypatch.setattr(edits, "_MOST_PARTNERS", edits.FEWEST_PARTNERS)

    return start


@pytest.mark.parametrize(("unit", "split"), [("characters", str), ("words", lambda text: tuple(text.split()))])
def test_alpha_by_edit_distance(unit, split):
    rows = [*made_up(15, n_words=(1, 4), error=0.4), ["東京 🙂", "京都 🙂", None]]
    expected = textbook_alpha([[split(text) for text in row if text] for row in rows], apart)
    answer = ks.report(rows, scale="text", unit=unit).primary
    assert (answer.kappa, answer.sampling_error) == (pytest.approx(expected), None)


def test_only_what_nobody_can_see_is_evened_out():
    rows = [["caf\u00e9 au lait", " cafe\u0301  au\nlait "], [42, "42"], ["na", "Na"], ["x", " "], ["y", "NA"]]
    answer = ks.krippendorff(rows, scale="text")
    assert (answer.n_subjects, answer.exact_agreement) == (3, pytest.approx(2 / 3))


@pytest.mark.parametrize("n_silent", [0, 400])
def test_the_sampled_figure_is_within_its_stated_error(sampling, n_silent):
    """Many equal subjects are one heavy pattern, whose few partners must not decide the figure."""
    rows = made_up(400) + [["(silence)"] * 3] * n_silent
    exact = ks.krippendorff(rows, scale="text")
    sampling()
    sampled = ks.krippendorff(rows, scale="text")
    assert sampled.p_o == pytest.approx(exact.p_o)
    assert 0 < abs(sampled.kappa - exact.kappa) < 2 * sampled.sampling_error < 0.004
    assert sampled.se_unrestricted == pytest.approx(exact.se_unrestricted, rel=0.03)
    assert [notice.code for notice in sampled.warnings] == ["chance_sampled"]


def test_every_part_of_a_report_survives_sampling(sampling):
    rng, rows = np.random.default_rng(1), made_up(300, 5)
    rows = [[text if rng.random() < 0.8 else None for text in row] for row in rows]

    def figures():
        answer = ks.report(rows, scale="text", groups=[i % 3 for i in range(300)], candidates=[4])
        (candidate,) = answer.judges.candidates
        listed = [*answer.groups, *answer.raters.raters, *answer.pairwise.pairs]
        without = [rater.kappa_without for rater in answer.raters.raters]
        return [*(row.kappa for row in listed), *without, candidate.kappa_candidate, candidate.difference]

    exact = figures()
    sampling()
    assert figures() == pytest.approx(exact, abs=0.004)


def test_the_final_text_is_the_one_nearest_to_the_others():
    rows = [["the cat sad", "the cat sat", "a cat sat"], ["one", "two", None]]
    first, second = ks.consensus(rows, scale="text").subjects
    assert (first.label, first.is_tied, second.is_tied) == ("the cat sat", False, True)
    assert first.support == pytest.approx((3 - 1 / 11 - 3 / 11) / 4)


@pytest.mark.parametrize(
    ("cell", "options", "pointer", "code"),
    [
        ("x" * 10_001, {}, "/ratings/0/1", "limit"),
        (["a"], {}, "/ratings/0/1", "invalid"),
        ("a", {"levels": ["a", "b"]}, "/levels", "invalid"),
        ("a", {"multi_label": True}, "/multi_label", "invalid"),
        ("a", {"scale": "nominal", "unit": "words"}, "/unit", "invalid"),
    ],
    ids=range(5),
)
def test_a_fault_is_named(cell, options, pointer, code):
    problem = problem_of(ks.report, [["a", cell], ["b", "b"]], **{"scale": "text"} | options)
    assert (problem.pointer, problem.code) == (pointer, code)


def test_too_much_long_text_is_refused_before_it_is_compared():
    rows = [[f"{i} {rater} " + "word " * 1900 for rater in "ab"] for i in range(100)]
    assert '`unit: "words"`' in problem_of(ks.report, rows, scale="text").message


@pytest.mark.parametrize(
    ("texts", "shown"),
    [
        (["a cat sat", "the cat sat", "the cat sat down"], ["[the] cat sat", "[a] cat sat", "the cat sat [down]"]),
        (["colour", "color"], ["colo[u]r", "color"]),
    ],
)
def test_the_differences_are_marked(texts, shown):
    found = marked([Votes(level=text, count=1) for text in texts])
    assert ["".join(f"[{part.text}]" if part.differs else part.text for part in parts) for _, parts in found] == shown


@pytest.mark.parametrize("analysis", ["report", "consensus"])
def test_a_text_stays_text_on_the_page(analysis):
    rows = [*made_up(10), ["say <b>so</b>", "say so", "say so"]]
    page = ANALYSES[analysis].page(getattr(ks, analysis)(rows, scale="text"))
    assert "say <mark>&lt;b&gt;so&lt;/b&gt;</mark>" in page
