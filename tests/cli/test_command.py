"""The command, run as a user runs it."""

import csv
import io
import json
import os
import pty
import shlex
import subprocess
import sys

import pytest

from benchmarks.harness import COMMAND
from kappa_service.cli.flags import analysis_flags
from kappa_service.cli.progress import progress

# p_o = 3/4 and p_e = 3/5, so kappa = 3/8.
PAIRS = ["yes,yes"] * 60 + ["yes,no"] * 10 + ["no,yes"] * 15 + ["no,no"] * 15
SHEET = "item,ann,bo\n" + "".join(f"s{i},{pair}\n" for i, pair in enumerate(PAIRS))


@pytest.fixture
def run(tmp_path):
    def run(line, sheet=SHEET):
        (tmp_path / "ratings.csv").write_text(sheet)
        return subprocess.run([COMMAND, *shlex.split(line)], cwd=tmp_path, capture_output=True, text=True)

    return run


def test_a_summary_and_a_page(run, tmp_path):
    done = run("report ratings.csv --levels yes,no --html report.html")

    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("Cohen's kappa (unweighted): 0.38 (95% interval ")
    assert '"ann"' in done.stdout
    assert len(done.stdout.splitlines()) < 20
    assert "0.375" in (tmp_path / "report.html").read_text()


def test_json_is_the_servers_answer(run, api):
    answer = json.loads(run("report ratings.csv --levels yes,no --json").stdout)

    assert answer == api.upload("report", SHEET, levels=["yes", "no"])


def test_csv_has_every_subject(run):
    rows = list(csv.DictReader(io.StringIO(run("consensus ratings.csv --levels yes,no --csv").stdout)))

    assert (len(rows), rows[0]["subject"], rows[0]["label"]) == (100, "s0", "yes")


@pytest.mark.parametrize(("bar", "status"), [(0.1, 0), (0.3, 1), (0.6, 1)])
def test_the_gate_goes_by_the_interval_and_not_the_estimate(run, bar, status):
    assert run(f"cohen ratings.csv --levels yes,no --require {bar}").returncode == status


@pytest.mark.parametrize("analysis", ["judges", "report", "batch"])
@pytest.mark.parametrize(("n_flipped", "status"), [(0, 0), (4, 1), (30, 1)], ids=["no worse", "not settled", "worse"])
def test_a_baseline_makes_the_command_a_gate(run, analysis, n_flipped, status):
    rows = [f"s{i},{pair},{'no' if i < n_flipped else pair.split(',')[1]}\n" for i, pair in enumerate(PAIRS)]
    line = f"{analysis} ratings.csv --levels yes,no --candidates old,new --baseline old --margin 0.12"

    done = run(line, "item,ann,old,new\n" + "".join(rows))

    assert (done.returncode, done.stderr.partition(":")[0]) == (status, "Not met" if status else "Met")


def test_an_undefined_figure_does_not_pass_the_gate(run):
    assert run("cohen ratings.csv --levels yes,no --require -1", SHEET.replace("no", "yes")).returncode == 1


def test_the_suggested_levels_leave_out_typos_and_broken_cells(run):
    done = run("report ratings.csv", SHEET + "s100,#REF!,n/a\ns101,yse,no\n")

    assert "#REF! (1)" in done.stderr
    assert done.stderr.endswith("--levels yes,no\n")


def test_without_levels_it_lists_the_labels(run):
    done = run("report ratings.csv")

    assert done.returncode == 2
    assert "yes (145)" in done.stderr
    assert run(f"report ratings.csv {done.stderr.splitlines()[-1]}").returncode == 0


def test_choices_are_flags_to_paste(run):
    sheet = "item,rater,tone,it's safe\n" + "".join(
        f"s{i},{rater},{label},{'yes' if i % 2 else 'no'}\n"
        for i, pair in enumerate(PAIRS)
        for rater, label in zip(("ann", "bo"), pair.split(","), strict=True)
    )
    asked = run("cohen ratings.csv --levels yes,no", sheet)
    flags = [line for line in asked.stderr.splitlines() if line.startswith("  --options")]

    assert asked.returncode == 2
    answers = [json.loads(run(f"cohen ratings.csv --levels yes,no --json {flag}", sheet).stdout) for flag in flags[:2]]
    assert sorted(answer["kappa"] for answer in answers) == pytest.approx([3 / 8, 1])


def test_bad_input_names_its_place_and_cannot_drive_the_terminal(run):
    done = run("cohen ratings.csv --levels yes,no", SHEET + "s100,yes,n\x9b31m\n")

    assert (done.returncode, done.stdout) == (2, "")
    assert 'Row 102, column "bo"' in done.stderr
    assert "\x9b" not in done.stderr


@pytest.mark.parametrize(
    ("typed", "levels"),
    [
        ("-1,0,1", [-1, 0, 1]),
        ("low, high", ["low", "high"]),
        ('"a, b",c', ["a, b", "c"]),
        ("1.1,1.10", ["1.1", "1.10"]),
        ("01,02", ["01", "02"]),
    ],
)
def test_levels_as_typed(typed, levels):
    assert analysis_flags(["report", "--levels", typed, "a.csv"]).options == {"levels": levels}


def test_long_work_shows_progress_on_a_terminal(monkeypatch):
    screen, terminal = pty.openpty()
    with open(terminal, "w") as stream:
        monkeypatch.setattr(sys, "stderr", stream)
        with progress("Reading"):
            shown = os.read(screen, 100)  # waits for it
    os.close(screen)

    assert b"Reading: " in shown
