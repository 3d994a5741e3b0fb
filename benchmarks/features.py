"""Each feature through each interface, at a usual size and at ten times it, in milliseconds and on new data each time.

JSON and upload go to a server with one worker. The library gets a DataFrame. The command's time includes its start.
The page's runs from choosing the file in headless Chromium to the drawn result or the download, clicks included.
Name some features to time only those.
"""

import compileall
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import kappa_service
from benchmarks import feature_studies as studies
from benchmarks.feature_studies import crowd, in_groups, panel
from benchmarks.harness import COMMAND, MULTIPART, ROOT, Client, multipart, seconds, service, table
from kappa_service.dispatch.analysis import CSV, HTML, JSON, MARKDOWN, SUFFIXES, XLSX

REPEATS = {1: 3, 10: 1}  # by the multiple of the usual size
INTERFACES = ["JSON", "Upload", "Page", "Library", "Command"]
_UNTIL_DRAWN = """async () => {
  do await new Promise(requestAnimationFrame);
  while (document.querySelector(".busy") || !document.querySelector("#reading"));
  await new Promise(requestAnimationFrame);
}"""


@dataclass
class Feature:
    name: str
    endpoint: str
    design: Callable
    usual_size: int
    clicks: list = field(default_factory=list)  # on the page: a text to click, or a field with its value
    options: dict = field(default_factory=dict)
    accept: str = JSON


def judging(name, design, size, *candidates, **options):
    picks = [("A model or new hire to judge", candidate) for candidate in candidates]
    picks += [("The baseline", options["baseline"])] if options else []
    picks += [BY_SITE] * name.endswith("groups")
    return Feature(name, "judges", design, size, [*picks, "Judge the candidates"], {"candidates": candidates} | options)


REPORT, FINAL, BY_SITE = "Show the report", "Get the final labels", ("Break down by", "group")
SIDES = {"a": {"raters": ["rater0", "rater1"]}, "b": {"raters": ["rater0", "rater2"]}}
PICK_SIDES = [("Test a difference between", "Two sets of raters")]
PICK_SIDES += [(f"{side} side", f"rater{j}") for side, j in [("First", 0), ("First", 1), ("Second", 0), ("Second", 2)]]
AS_GRADES = ["Grades, in the order below", "It is an answer, off the scale", "This order is right"]
FOR_A_PAPER = ["Compare all 20 questions", "Table for a paper (Markdown)"]

FEATURES = [
    Feature("Cohen", "cohen", panel(2), 2000),
    Feature("Conger, 5 raters with gaps", "conger", panel(5, missing=0.2), 2000, options={"weights": "linear"}),
    Feature("Alpha, a crowd", "krippendorff", crowd, 10_000),
    Feature("ICC", "icc", studies.scores, 2000),
    Feature("Report, 5 raters", "report", panel(5), 2000, [REPORT]),
    Feature("Report as a page", "report", panel(5), 2000, [REPORT], accept=HTML),
    Feature("Report, a crowd", "report", crowd, 10_000, [REPORT]),
    Feature("Report, scores", "report", studies.scores, 2000, [REPORT]),
    Feature(
        "Report, label sets",
        "report",
        studies.label_sets,
        2000,
        [("A cell holds", "Several labels, such as a; b"), REPORT],
    ),
    Feature("Report, a tree of 100 levels", "report", studies.tree, 2000, ["A tree, such as", REPORT]),
    Feature("Report, off-scale answers", "report", studies.off_scale, 2000, [*AS_GRADES, REPORT]),
    Feature("Report, free text", "report", studies.free_text, 500, ["The ratings are free text", REPORT]),
    Feature("Report, groups", "report", in_groups(panel(3)), 2000, [BY_SITE, REPORT]),
    Feature("Pairs of 10 raters, groups", "pairwise", in_groups(panel(10)), 2000),
    Feature("Raters, 10, groups", "raters", in_groups(panel(10)), 2000),
    Feature("Disputed, groups", "disputed", in_groups(panel(5)), 2000),
    Feature("Retest, groups", "retest", in_groups(studies.rounds), 2000, ["is the round", BY_SITE, REPORT]),
    Feature("Compare", "compare", panel(3), 2000, [*PICK_SIDES, "Compare the two sides"], SIDES),
    judging("Judges, 2 against 3 people", panel(5), 500, "rater3", "rater4"),
    judging("Judges, 2 against one person", panel(3), 500, "rater1", "rater2", baseline="rater1"),
    judging("Judges, spot checks", studies.spot_checks, 10_000, "rater1", "rater2"),
    judging("Judges, groups", in_groups(panel(4)), 2000, "rater3"),
    Feature("Preferences", "preferences", studies.votes, 2500, [REPORT]),
    Feature("Consensus", "consensus", crowd, 10_000, [FINAL]),
    Feature("Consensus, groups", "consensus", in_groups(crowd), 2000, [BY_SITE, FINAL]),
    Feature("Consensus as CSV", "consensus", crowd, 10_000, [FINAL, "Final labels (CSV)"], accept=CSV),
    Feature("Consensus as a workbook", "consensus", crowd, 10_000, [FINAL, "Final labels (Excel)"], accept=XLSX),
    Feature("Each task, 20 questions", "subjects", studies.codebook("subjects"), 2000),
    Feature("Paper table, 20 questions", "batch", studies.codebook("batch"), 500, FOR_A_PAPER, accept=MARKDOWN),
    Feature("Plan", "sample-size", panel(3), 100, ["Plan a larger study"], {"half_width": 0.05, "reliability": 0.8}),
    Feature("Spans", "regions", studies.spans, 1000, [REPORT]),
    Feature("Masks of 512 x 512", "regions", studies.masks, 100, [REPORT]),
    Feature("Points", "regions", studies.points, 1000, [("Points match within a radius of", 10), REPORT]),
]


def on_the_page(page, file, feature):
    page.set_input_files("#file", file)
    for click in feature.clicks:
        page.evaluate(_UNTIL_DRAWN)
        if isinstance(click, str):
            page.locator("button, label", has_text=click).first.dispatch_event("click")
        elif isinstance(click[1], str):
            page.locator("label", has_text=click[0]).locator("select").select_option(label=click[1], force=True)
        else:
            page.get_by_label(click[0]).fill(str(click[1]), force=True)
    page.evaluate(_UNTIL_DRAWN)
    if page.locator("[role=alert]").count() or not page.locator("#report").count():
        raise RuntimeError(f"{feature.name}: the page says {page.inner_text('main')}")


def in_the_library(feature, data, options, output):
    answer = getattr(kappa_service, feature.endpoint.replace("-", "_"))(data, **options)
    if feature.accept != JSON:
        answer.save(output)


def through_each(feature, sample, server, page, folder):
    """The seconds through each of the interfaces."""
    client, path, accept = Client(server.port), f"/v1/{feature.endpoint}", {"Accept": feature.accept}
    options, is_zip = sample.options | feature.options, isinstance(sample.data, bytes)
    file, output = folder / ("maps.zip" if is_zip else "ratings.csv"), folder / f"answer{SUFFIXES[feature.accept]}"
    file.write_bytes(sample.data if is_zip else sample.data.to_csv(index=False).encode())
    flags = {HTML: ["--html", output], XLSX: ["--xlsx", output], CSV: ["--csv"], MARKDOWN: ["--markdown"], JSON: []}
    command = [COMMAND, feature.endpoint, file, "--options", json.dumps(options), *flags[feature.accept]]
    page.goto(server.url)
    return (
        client.timed(path, json.dumps(sample.request | feature.options).encode(), accept)[0],
        client.timed(path, multipart({file.name: file.read_bytes()}, options), MULTIPART | accept)[0],
        seconds(on_the_page, page, file, feature)[0] if feature.clicks else np.nan,
        seconds(in_the_library, feature, file if is_zip else sample.data, options, output)[0],
        seconds(lambda: subprocess.run(command, check=True, capture_output=True))[0],
    )


def main():
    for package in ("kappa_service", "schemas", "service"):  # pip compiles what it installs, but not a clone.
        compileall.compile_dir(ROOT / package, quiet=1)
    rng, words = np.random.default_rng(), [word.casefold() for word in sys.argv[1:] or [""]]
    columns = ["Feature", "Subjects", *INTERFACES, "Ten times: JSON", *INTERFACES[1:]]
    with (
        service() as server,
        sync_playwright() as driver,
        tempfile.TemporaryDirectory() as folder,
        table(*columns) as row,
    ):
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for feature in (each for each in FEATURES if any(word in each.name.casefold() for word in words)):
            cells = []
            for multiple, repeats in REPEATS.items():
                samples = (feature.design(rng, multiple * feature.usual_size) for _ in range(repeats))
                times = [through_each(feature, sample, server, page, Path(folder)) for sample in samples]
                cells += ["" if np.isnan(ms) else f"{ms:,.0f}" for ms in 1000 * np.median(times, axis=0)]
            row(feature.name, f"{feature.usual_size:,}", *cells)


if __name__ == "__main__":
    main()
