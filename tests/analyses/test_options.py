"""The table of analysis x kind of rating x option. Each cell is an answer that uses the option, or a refusal of it."""

from functools import cache

import numpy as np
import pytest

from kappa_service import Refusal
from kappa_service.dispatch.catalogue import IN_A_BATCH
from kappa_service.results.base import to_json
from tests.analyses.test_preferences import simulated


def _grade(x):
    return int(np.clip(round(x), 0, 3))


RATERS = ["ann", "bo", "cy", "di", "model"]
N_SUBJECTS = 48
KINDS = {
    "nominal": ({"levels": [0, 1, 2, 3]}, _grade),
    "ordinal": ({"levels": [0, 1, 2, 3], "scale": "ordinal"}, _grade),
    "sets": ({"levels": [0, 1, 2, 3], "multi_label": True}, lambda x: [i for i in range(4) if abs(x - i) < 0.8]),
    "tree": ({"levels": [0, 1, 2, 3], "parents": {"0": "low", "1": "low"}}, _grade),
    "off_scale": ({"levels": [0, 1, 2, "?"], "off_scale": ["?"]}, lambda x: [0, 1, 2, "?"][_grade(x)]),
    "distances": ({"levels": [0, 1, 2], "distances": [[0, 1, 5], [1, 0, 3], [5, 3, 0]]}, lambda x: min(_grade(x), 2)),
    "text": ({"scale": "text"}, lambda x: f"it was {round(x)}, or about {x + 5:.1f}"),
    "scores": ({"scale": "interval"}, lambda x: round(x + 5, 1)),
}
BY_ALPHA = ("sets", "distances", "text")
OPTIONS = {
    "weights": "radical",
    "estimator": "fleiss",
    "method": "majority",
    "unit": "words",
    "missing_rule": "gwet",
    "confidence": 0.8,
    "bootstrap": {"method": "percentile", "resamples": 50},
    "raters_are": "sampled",
    "null_kappa": 0.3,
    "benchmark": "landis-koch",
    "gold": "di",
    "candidate": "cy",
    "candidates": ["cy"],
    "baseline": "cy",
    "panel": ["ann", "bo"],
    "raters": ["ann", "bo", "model"],
    "margin": 0.3,
    "epsilon": 0.2,
    "limit": 1,
    "min_overlap": 1000,
    "paired": False,
    "n_raters": 3,
    "half_width": 0.2,
    "power": 0.95,
    "reliability": 0.9,
    "kappa": 0.5,
    "prevalence": [0.5, 0.5],
    "icc": 0.5,
    "offsets_share": 0.1,
    "overlap": 0.9,
    "tolerance": 1,
    "radius": 2,
}
RECORD_KEYS = {"group": lambda subject: subject % 2, "cluster": lambda subject: subject // 4}
# These choose what a study is and not how it is analysed, so one reader serves every analysis, and has its own tests.
OF_THE_STUDY = {"ratings", "records", "table", "counts", "frequencies", "subjects", "clusters", "groups", "a", "b"}
OF_THE_STUDY |= {"levels", "scale", "missing", "merge", "multi_label", "duplicates", "documents", "kind", "questions"}
OF_THE_STUDY |= {"parents", "off_scale", "distances"}

ON_REGIONS = ["regions", "subjects"]
ON_RATINGS = [name for name, analysis in IN_A_BATCH.items() if "ratings" in analysis.fields]


def _records(analysis, kind):
    if kind == "votes":
        yield from simulated(N_SUBJECTS, RATERS)
        return
    rng = np.random.default_rng(0)
    truth = rng.uniform(-0.5, 3.5, N_SUBJECTS)
    for subject in range(N_SUBJECTS):
        for place, rater in enumerate(RATERS[: 1 if subject < 3 else None]):
            for reading in (1, 2) if analysis == "retest" else (None,):
                seen = truth[subject] + rng.normal(0.1 * place, 0.2 + 0.2 * place)
                if kind == "regions":
                    start = round(10 + 4 * seen)
                    answer = {"regions": [{"label": "x", "start": start, "end": start + 8}]}
                else:
                    answer = {"label": KINDS[kind][1](seen), "round": reading}
                yield {"subject": subject, "rater": rater, **answer}


def _request(analysis, kind, option):
    records = list(_records(analysis, kind))
    if option in RECORD_KEYS:
        records = [record | {option: RECORD_KEYS[option](record["subject"])} for record in records]
    request = {"records": records}
    if kind == "regions":
        request |= {"levels": ["x"], "documents": {str(subject): {"length": 60} for subject in range(N_SUBJECTS)}}
    elif kind == "votes":
        request["candidates"] = ["model", "di"]
    else:
        request |= KINDS[kind][0]
    if analysis in ("cohen", "scott"):
        request["raters"] = ["ann", "bo"]
    if analysis == "pairwise":
        request["bootstrap"] = True
    if analysis == "subjects" and kind == "scores":
        request["tolerance"] = 0.5
    if analysis == "sample-size":
        request |= {"raters_are": "fixed"} | ({} if option == "null_kappa" else {"half_width": 0.05})
        request |= {"half_width": None, "null_kappa": 0.1} if option == "power" else {}
    if analysis == "judges":
        request["candidates"] = ["model"]
    if analysis == "compare":
        request |= {"a": {}, "b": {"records": records[::-1][:-20]}, "paired": True}
    return request | ({option: _value(analysis, kind, option)} if option in OPTIONS else {})


def _value(analysis, kind, option):
    """A value that is not the cell's default."""
    if option == "raters" and analysis in ("cohen", "scott"):
        return ["ann", "cy"]
    if option == "estimator" and kind in ("scores", "text"):
        return "krippendorff"
    if option == "raters_are" and (analysis == "icc" or (kind == "scores" and analysis in ("report", "retest"))):
        return "fixed"
    if option == "method" and kind == "sets":
        return "dawid-skene"
    return OPTIONS[option]


def _outcome(analysis, request):
    """The answer without its warnings, which could name an option that was not used; or the refusal."""
    try:
        answer = IN_A_BATCH[analysis].answer(request)
    except Refusal as refusal:
        return refusal
    return to_json(answer.replace(warnings=[]))


@cache
def _plain(analysis, kind, with_candidate):
    return _outcome(analysis, _request(analysis, kind, None) | ({"candidate": "cy"} if with_candidate else {}))


CELLS = [(analysis, kind) for analysis in ON_RATINGS for kind in KINDS] + [(name, "regions") for name in ON_REGIONS]
CELLS += [("preferences", "votes")]


def _does_not_apply(analysis, kind, option):
    """The two options that the manual says some coefficients have no use for. Their answers say what was done."""
    chooses = analysis == "judges" or "estimator" in IN_A_BATCH[analysis].fields
    is_icc = analysis == "icc" or (kind == "scores" and chooses)
    if analysis == "sample-size":  # It plans a study of its own, which has no groups.
        return option == "group"
    pairs_only = analysis in ("cohen", "scott", "pairwise", "krippendorff") or (kind in BY_ALPHA and chooses)
    return (option == "bootstrap" and is_icc) or (option == "missing_rule" and (is_icc or pairs_only))


@pytest.mark.parametrize(("analysis", "kind"), CELLS)
def test_an_option_is_used_or_refused(analysis, kind):
    plain, fields = _plain(analysis, kind, False), IN_A_BATCH[analysis].fields
    if isinstance(plain, Refusal):  # The analysis does not take this kind of rating, and says what does.
        assert plain.problems[0].pointer in ("/levels", "/scale", *(f"/{name}" for name in KINDS[kind][0]))
        return
    ignored, unexplained = [], []
    for option in [*OPTIONS, *RECORD_KEYS]:
        judges_one = option in ("margin", "epsilon") and "candidate" in fields and option in fields
        request = _request(analysis, kind, option) | ({"candidate": "cy"} if judges_one else {})
        outcome = _outcome(analysis, request)
        if isinstance(outcome, Refusal):
            if not any(p.pointer.startswith(f"/{option}") or option in p.message for p in outcome.problems):
                unexplained.append((option, outcome.problems[0]))
        elif outcome == _plain(analysis, kind, judges_one) and not _does_not_apply(analysis, kind, option):
            ignored.append(option)
    assert (ignored, unexplained) == ([], [])


@pytest.mark.parametrize("analysis", [*ON_RATINGS, *ON_REGIONS, "preferences"])
def test_the_table_has_every_option(analysis):
    assert IN_A_BATCH[analysis].fields.keys() - OPTIONS.keys() - OF_THE_STUDY == set()
