"""The commands in the docs run, their links lead somewhere, and they list what the code has."""

import csv
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score

from benchmarks.harness import ROOT
from kappa_service.limits import SizeLimits
from kappa_service.service.settings import JobLimits
from tests.conftest import program
from tests.reading.tools.made_up import CONFIG, label_studio

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
# p_o = 5/6 and p_e = 1/2, so kappa = 2/3.
ROWS = [("yes", "yes")] * 3 + [("no", "yes")] + [("no", "no")] * 2
WIDE = "item,ann,bo\n" + "".join(f"{i},{ann},{bo}\n" for i, (ann, bo) in enumerate(ROWS))


def blocks(page, language, heading=""):
    text = (ROOT / page).read_text().partition(f"# {heading}")[2]
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture
def run(live, tmp_path):
    """Runs the first block in a language under a heading, in a folder of its own."""
    programs = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"], "js": ["node", "--input-type=module", "-e"]}

    def run(heading, language, page="docs/recipes.md", block=0):
        script = blocks(page, language, heading)[block].replace("http://127.0.0.1:8000", live.url)
        for tool in [programs[language][0]] + ["curl"] * ("curl" in script):
            program(tool)
        return subprocess.check_output([*programs[language], script], cwd=tmp_path, env=ENVIRONMENT, text=True)

    return run


def read_rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def noisy(rng, truth, levels, error):
    return np.where(rng.random(len(truth)) < error, rng.choice(levels, len(truth)), truth)


@pytest.fixture
def judged(tmp_path):
    """Three careful people, a model that gives the true label, and one that mostly guesses."""
    rng = np.random.default_rng(0)
    truth = rng.choice(["yes", "no"], 300)
    errors = {"ann": 0.1, "bo": 0.1, "cy": 0.1, "big": 0, "small": 0.7}
    frame = pd.DataFrame({rater: noisy(rng, truth, ["yes", "no"], error) for rater, error in errors.items()})
    frame.rename_axis("item").to_csv(tmp_path / "judged.csv")
    return frame


def test_the_readme_shows_the_real_answer(run):
    answer = json.loads(run("", "sh", "README.md", block=1))

    for key, shown in json.loads(blocks("README.md", "json")[0]).items():
        found = {name: answer[key][name] for name in shown} if isinstance(shown, dict) else answer[key]
        assert found == approx(shown, abs=1e-3)


def test_the_guide_to_judges_passes_the_better_model(run, judged):
    assert "“big” is better than the baseline, “small”" in run("", "sh", "docs/judges.md")


def test_the_readme_reads_its_example_file(run, tmp_path):
    (tmp_path / "docs").symlink_to(ROOT / "docs")

    printed = run("", "sh", "README.md", block=2)

    assert "200 subjects, 4 raters" in printed
    assert "Agreement among 4 raters on 200 subjects" in printed


TUTORIAL = re.findall(r"```sh\n([^`]*)```\s*```text\n([^`]*)```", (ROOT / "docs/tutorial.md").read_text())


@pytest.mark.parametrize(("command", "shown"), TUTORIAL, ids=range(len(TUTORIAL)))
def test_each_step_of_the_tutorial_prints_what_it_shows(command, shown, tmp_path):
    """The tutorial wraps long lines, and has "..." where it skips some."""
    shutil.copy(ROOT / "docs/tickets.csv", tmp_path)

    done = subprocess.run(["sh", "-ec", command], cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True)

    printed = " ".join((done.stdout + done.stderr).split())
    assert re.search(".*".join(re.escape(" ".join(part.split())) for part in shown.split("...")), printed), printed
    assert done.returncode == (2 if "List the levels" in shown else 1 if "Not met" in shown else 0)


def test_the_tutorial_has_no_command_that_is_not_run():
    assert [command for command, _ in TUTORIAL] == blocks("docs/tutorial.md", "sh")


def test_the_library_and_the_command(run, tmp_path):
    (tmp_path / "ratings.csv").write_text(WIDE)

    assert float(run("The library\n", "python", "docs/library.md").split()[-1]) == approx(2 / 3)
    assert "0.67" in run("The command", "sh", "docs/library.md")
    assert len(read_rows(tmp_path / "final.csv")) == len(ROWS)


def test_the_label_studio_recipe(run, tmp_path):
    (tmp_path / "export.json").write_text(json.dumps(label_studio()))
    (tmp_path / "config.xml").write_text(CONFIG)

    primary = json.loads(run("Label Studio", "sh"))["results"][0]["body"]["primary"]

    assert primary["levels"] == ["cold", "flat", "warm"]
    assert f"was {primary['kappa']:.3f}" in (tmp_path / "report.html").read_text()


def test_the_weekly_dashboard(run, tmp_path):
    """In the second week the raters always agree, but for the German items."""
    weeks = {("2026-03-03", "en"): ROWS * 5, ("2026-03-11", "en"): [("yes", "yes"), ("no", "no")] * 15}
    weeks["2026-03-12", "de"] = ROWS
    rows = [
        (f"s{date[-2:]}-{i}", rater, label, date, language)
        for (date, language), pairs in weeks.items()
        for i, pair in enumerate(pairs)
        for rater, label in zip(("ann", "bo"), pair, strict=True)
    ]
    pd.DataFrame(rows, columns=["item", "rater", "label", "date", "language"]).to_csv(tmp_path / "log.csv", index=False)

    run("A weekly dashboard", "sh")

    found = [(row["start"], float(row["kappa"])) for row in read_rows(tmp_path / "weekly.csv")]
    assert found == [("2026-03-02", approx(2 / 3)), ("2026-03-09", 1)]
    assert "2026-W11" in (tmp_path / "weekly.svg").read_text()


def test_the_reader_study(run, tmp_path):
    rng, grades = np.random.default_rng(0), ["mild", "moderate", "severe"]
    truth = rng.choice(grades, 40)
    read = {(reader, session): noisy(rng, truth, grades, 0.3) for reader in "ABC" for session in (1, 2)}
    frame = pd.DataFrame(read).rename_axis(index="case", columns=["reader", "session"])
    frame.stack([0, 1]).rename("grade").to_csv(tmp_path / "readings.csv")

    printed = run("A reader study", "python").splitlines()

    for reader, line in zip("ABC", printed, strict=False):
        kappa = cohen_kappa_score(read[reader, 1], read[reader, 2], labels=grades, weights="linear")
        assert line.startswith(f"{reader} {kappa:.2f} (")
    assert "40 subjects" in printed[3]


def test_the_recipe_for_judges(run, judged):
    decisions = [line.split()[:2] for line in run("Can a model stand in?", "python").splitlines()]

    assert decisions == [["big", "True"], ["small", "False"]]


def test_the_sql_recipe(run, tmp_path):
    rows = [(i, rater, label) for i, row in enumerate(ROWS) for rater, label in zip(("ann", "bo"), row, strict=True)]
    with sqlite3.connect(tmp_path / "labels.db") as database:
        database.execute("CREATE TABLE labels (item, rater, label)")
        database.executemany("INSERT INTO labels VALUES (?, ?, ?)", rows)

    assert float(run("SQL", "python")) == approx(2 / 3)


def test_the_pandas_recipe(run, tmp_path):
    (tmp_path / "ratings.csv").write_text(WIDE + "7,yes,\n")

    assert "was 0.667" in run("pandas", "python")


def test_the_javascript_recipe(run):
    assert float(run("JavaScript", "js").split()[0]) == approx(0.375)


def test_the_comparison_example(api):
    assert api.answer("compare", json.loads(blocks("docs/report.md", "json")[0]))["difference"] == approx(0.5)


def test_every_limit_is_documented_with_its_default():
    listed = re.findall(r"^\| `KAPPA_MAX_(\w+)` \| ([\d,]+) ", (ROOT / "docs/operations.md").read_text(), re.MULTILINE)
    defaults = vars(SizeLimits(unpacked_bytes=JobLimits.body_bytes)) | vars(JobLimits())

    assert dict(listed) == {name.upper(): f"{default:,}" for name, default in defaults.items()}


def test_every_warning_is_documented():
    folders = ("kappa_service", "schemas", "service")
    source = "".join(path.read_text() for folder in folders for path in (ROOT / folder).rglob("*.py"))
    found = set(re.findall(r'(?:Notice\(\s*|\._note\([^"]*)"(\w+)"', source))

    assert found == set(re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/warnings.md").read_text(), re.MULTILINE))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)(.*?)\)", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
