"""Only a bar that is not met may exit 1, since a pipeline acts on that."""

import os
import subprocess
import sys

import pytest

from benchmarks.harness import COMMAND
from kappa_service import cli
from tests.cli.test_command import SHEET

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, and names that are not UTF-8")


@pytest.fixture
def run(tmp_path):
    (tmp_path / "ratings.csv").write_text(SHEET)

    def run(*words, redirect="", stdout=subprocess.PIPE, **settings):
        line = ["sh", "-c", f'exec "$@" {redirect}', "sh", COMMAND, "report", "ratings.csv", "--levels=yes,no", *words]
        return subprocess.run(line, cwd=tmp_path, env=os.environ | settings, stdout=stdout, stderr=subprocess.PIPE)

    return run


BAD_WORDS = {
    "deep options": ["--options", "[" * 5000 + "]" * 5000],
    "a deep field": ["--options", '{"missing": ' + "[" * 500 + "]" * 500 + "}"],
    "deep levels": ["--levels", "[" * 5000],
    "a huge number": ["--options", '{"confidence": 1' + "0" * 5000 + "}"],
    "a level past any float": ["--levels", "1," + "9" * 400],
    "levels on two lines": ["--levels", "yes\nno"],
    "a level in Latin-1": ["--json", "--levels", b"caf\xe9,no"],
    "a missing file in Latin-1": ["--json", b"caf\xe9.csv"],
    "a page in no folder": ["--json", "--html", b"caf\xe9/report.html"],
    "a page on a full disk": ["--html", "/dev/full"],
}


@pytest.mark.parametrize("name", BAD_WORDS)
def test_bad_input_exits_2_with_a_message(run, name):
    done = run(*BAD_WORDS[name])

    assert (done.returncode, b"Traceback" in done.stderr) == (2, False)
    assert done.stderr


def test_a_bad_setting_exits_2(run):
    assert run(KAPPA_MAX_LEVELS="many").returncode == 2


@pytest.mark.parametrize(("redirect", "cause"), [(">/dev/full", b"No space left"), (">&-", b"Bad file descriptor")])
def test_an_answer_that_cannot_be_written_exits_2(run, redirect, cause):
    done = run("--require", "0.9", redirect=redirect)

    assert (done.returncode, cause in done.stderr) == (2, True)


@pytest.mark.parametrize(("bar", "status"), [("0", 0), ("0.9", 1)])
def test_the_verdict_stands_though_nobody_reads(run, bar, status):
    unread, pipe = os.pipe()
    os.close(unread)
    with open(pipe, "wb") as closed:
        assert run("--require", bar, redirect="2>/dev/full", stdout=closed).returncode == status


def test_a_bug_exits_70(monkeypatch, capfd):
    monkeypatch.setattr(cli, "_run", lambda words: 1 / 0)

    with pytest.raises(SystemExit) as ended:
        cli.main()

    assert ended.value.code == 70
    assert "ZeroDivisionError" in capfd.readouterr().err
