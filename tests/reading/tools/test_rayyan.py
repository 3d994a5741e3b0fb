"""Rayyan's articles and its log, in the forms that public exports have."""

import pytest

from tests.reading.tools.made_up import ANSWERS, CODES, EARLY, LATE, alpha, as_csv, refused, review, said, send, zipped

DECISIONS = ["Excluded", "Maybe", "Included"]
NAMES = {1: "Ines", 2: "Olaf ", 3: 'Jo \\"Z\\"'}


def note(article, screeners=NAMES):
    given = [f'"{NAMES[r]}"=>"{DECISIONS[x]}"' for t, r, x in ANSWERS if t == article and r in screeners]
    decisions = f" | RAYYAN-INCLUSION: {{{', '.join(given)}}} | RAYYAN-EXCLUSION-REASONS: wrong setting" * bool(given)
    return f"Cited By :2\nExport Date: 10 May 2021{decisions}"


def articles(numbers=range(1, 8), screeners=NAMES, first_key=0):
    return as_csv(
        [
            {"key": f"rayyan-{first_key + t}", "title": review(t), "year": 2020 + (t > 3), "notes": note(t, screeners)}
            for t in numbers
        ]
    )


def log(email=True):
    def click(article, user, key, value, time=LATE):
        who = {"user_id": user} | ({"user_email": f"r{user}@example.com"} if email else {})
        return {"created_at": time, **who, "article_id": article, "key": key, "value": value}

    clicks = [click(t, r, "included", x - 1) for t, r, x in ANSWERS]
    clicks += [click(1, 1, "included", 1, EARLY), click(2, 1, '"__EXR__wrong setting"', 1)]
    return as_csv([*clicks, click(4, 3, "included", 1, EARLY), click(4, 3, "included", "deleted")])


def citations(form):
    return "".join(form.format(key=f"rayyan-{t}", note=note(t)) for t in range(1, 8))


EXPORTS = {
    "CSV": {"articles.csv": articles()},
    "undecided articles first": {"articles.csv": articles([*range(10, 2100), *range(1, 7)])},
    "RIS": {"articles.ris": citations("TY  - JOUR\nAN  - {key}\nN1  - {note}\nER  - \n\n")},
    "BibTeX": {"articles.bib": citations("@article{{{key},\n  note={{{note}}},\n}}\n\n")},
    "the log": {"customizations_log.csv": log()},
    "the log without addresses": {"log.csv": log(email=False)},
    "the zip": {"export.zip": zipped({"customizations_log.csv": log(), "articles.csv": articles()})},
    "a review each": {f"{r}.csv": articles(screeners=[r], first_key=100 * r) for r in NAMES},
}


@pytest.mark.parametrize("name", EXPORTS)
def test_each_screeners_last_decision_counts(api, name):
    answer = send(api, "krippendorff", EXPORTS[name])

    assert (answer["kappa"], answer["n_ratings"], answer["reading"]["options"]["format"]) == (alpha(), 17, "rayyan")
    assert "labels and reasons" in said(answer, "questions_skipped")


def test_beside_the_articles_the_log_is_named_as_not_read(api):
    assert "customizations_log.csv" in said(send(api, "krippendorff", EXPORTS["the zip"]), "files_skipped")


def test_an_articles_field_picks_subjects(api):
    assert send(api, "krippendorff", articles(), where={"year": 2021})["kappa"] == alpha(CODES[3:])


def test_an_export_made_in_blind_mode_says_so(api):
    assert "blind mode" in refused(api, "krippendorff", articles(screeners=[1]))["message"]


def test_a_sheet_with_rayyans_keys_and_a_column_for_each_screener_is_a_sheet(api):
    rows = [{"key": f"rayyan-{t}", "notes": "", "ann": row[0], "bo": row[1]} for t, row in enumerate(CODES)]

    assert send(api, "krippendorff", as_csv(rows), levels=[0, 1, 2])["kappa"] == alpha([row[:2] for row in CODES])
