"""A TypeScript client generated from openapi.yaml compiles under `--strict`, and calls the service."""

import json
import shutil
import subprocess
from pathlib import Path

from pytest import approx

from benchmarks.harness import ROOT
from tests.conftest import program
from tests.test_docs import blocks


def test_a_typescript_client_compiles_and_calls_the_service(live, tmp_path):
    node, npm = program("node"), program("npm")
    folder = shutil.copytree(Path(__file__).parent / "typescript", tmp_path / "client")
    sources = {"recipe": blocks("docs/clients.md", "ts")[0], "types": (folder / "types.ts").read_text()}
    for name, source in sources.items():
        (folder / f"{name}.ts").write_text(source.replace("http://127.0.0.1:8000", live.url))

    def run(*command):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run(npm, "ci", "--include=dev", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
    run("node_modules/.bin/openapi-typescript", ROOT / "openapi.yaml", "-o", "kappa.ts")
    run("node_modules/.bin/tsc", "--strict", "--target", "es2022", "--module", "nodenext", "recipe.ts", "types.ts")

    assert float(run(node, "recipe.js").split()[0]) == approx(0.375)
    assert json.loads(run(node, "types.js")) == {
        "headline": approx(0.375),
        "codes": [],
        "fault": "required",
        "results": [approx(0.375), 1, "required"],
        "column": "estimator",
    }
