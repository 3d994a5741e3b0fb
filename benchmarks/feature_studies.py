"""Made-up studies for the benchmark of features, each in the forms that the interfaces take."""

import io
import json
import zipfile
from dataclasses import dataclass

import numpy as np
import pandas as pd
from PIL import Image

from benchmarks.mask_studies import LEVELS, Imaging
from benchmarks.preferences import as_records, made_up
from benchmarks.region_studies import Project
from benchmarks.studies import WORDS, study
from benchmarks.texts import transcripts

GRADES = ["1 poor", "2 fair", "3 good", "4 excellent"]


@dataclass
class Sample:
    request: dict  # as JSON
    data: pd.DataFrame | bytes  # the same as a sheet, or as a zip
    options: dict  # that go with the file


def _wide(columns, **options):
    frame = pd.DataFrame(columns)
    frame.insert(0, "subject", [f"s{i}" for i in frame.index])
    return Sample(options | {"ratings": columns}, frame, options)


def _long(frame, **options):
    roles = {"columns": {name: name for name in frame}}
    return Sample(options | {"records": frame.to_dict("records")}, frame, options | roles)


def panel(n_raters, **design):
    return lambda rng, n: _wide(study(rng, n, n_raters, **design).columns(), levels=WORDS)


def crowd(rng, n):
    return _long(pd.DataFrame(study(rng, n, 3, crowd=max(10, n // 100)).records()), levels=WORDS)


def scores(rng, n):
    frame = pd.DataFrame((rng.normal(50, 10, (n, 1)) + rng.normal(0, 4, (n, 3))).round(2), columns=["ann", "bo", "cy"])
    return _wide(frame.to_dict("list"), scale="interval")


def rounds(rng, n):
    frame = pd.DataFrame(study(rng, n, 4).records())
    frame["round"] = frame["rater"].map({"r0": 1, "r1": 2, "r2": 1, "r3": 2})
    return _long(frame.replace({"rater": {"r1": "r0", "r3": "r2"}}), levels=WORDS)


def in_groups(design):
    """A site for every 250 subjects, so that there are more of them in a larger study."""

    def make(rng, n):
        frame = design(rng, n).data
        if "rater" not in frame:
            frame = frame.melt("subject", var_name="rater", value_name="label").dropna()
        sites = pd.factorize(frame["subject"])[0] % max(2, n // 250)
        return _long(frame.assign(group=[f"site {i}" for i in sites]), levels=WORDS)

    return make


def label_sets(rng, n):
    tags = np.array([f"tag {i}" for i in range(28)])
    ticked = (rng.random((n, 1, 28)) < 0.07) ^ (rng.random((n, 3, 28)) < 0.02)
    columns = {f"rater{j}": [tags[row].tolist() for row in ticked[:, j]] for j in range(3)}
    sample = _wide(columns, levels=tags.tolist(), multi_label=True)
    return Sample(sample.request, sample.data.assign(**sample.data[list(columns)].map(json.dumps)), sample.options)


def spot_checks(rng, n):
    """Two models judge every subject. One person checks a twentieth, with a leaning to what the first model failed."""
    ratings = study(rng, n, 3, k=2)
    ratings.codes[rng.random(n) > np.where(ratings.codes[:, 1] == 0, 0.07, 0.03), 0] = -1
    return _wide(ratings.columns(), levels=ratings.levels)


def tree(rng, n):
    leaves = [f"area {i // 20} > topic {i // 5} > tag {i}" for i in range(100)]
    truth = rng.integers(100, size=(n, 1))
    codes = (truth + rng.choice([0, 1, 7, 31], (n, 3), p=[0.75, 0.12, 0.08, 0.05])) % 100
    paths = {path for leaf in leaves for path in (leaf, leaf.rpartition(" > ")[0])}
    parents = {path: path.rpartition(" > ")[0] for path in sorted(paths)}
    return _wide(
        {f"rater{j}": [leaves[code] for code in codes[:, j]] for j in range(3)}, levels=leaves, parents=parents
    )


def off_scale(rng, n):
    ratings = study(rng, n, 3, k=4)
    ratings.levels = [*GRADES, "cannot tell"]
    ratings.codes[rng.random((n, 3)) < 0.05] = 4
    return _wide(ratings.columns(), levels=ratings.levels, scale="ordinal", off_scale=["cannot tell"])


def free_text(rng, n):
    return _wide(pd.DataFrame(transcripts(rng, n), columns=["ann", "bo", "cy"]).to_dict("list"), scale="text")


def codebook(endpoint):
    """Twenty questions, each put to two coders."""

    def make(rng, n):
        bodies = {f"question {i}": {"levels": WORDS, "ratings": study(rng, n, 2).columns()} for i in range(20)}
        sheet = pd.DataFrame({name: pd.DataFrame(body["ratings"]).stack() for name, body in bodies.items()})
        requests = [{"id": name, "endpoint": "report", "body": body} for name, body in bodies.items()]
        request = {"requests": requests} if endpoint == "batch" else {"questions": bodies}
        return Sample(request, sheet.rename_axis(["item", "coder"]).reset_index(), {"levels": WORDS})

    return make


def votes(rng, n):
    frame = made_up(n, n // 10, 100, rng=rng)
    return Sample({"records": as_records(frame)}, frame, {})


def _with_a_row_per_region(request, columns=dict):
    request.pop("documents")
    rows = [
        {"subject": record["subject"], "rater": record["rater"], **(columns(region) if region else {})}
        for record in request["records"]
        for region in record["regions"] or [None]
    ]
    options = {name: value for name, value in request.items() if name != "records"}
    return Sample(request, pd.DataFrame(rows).convert_dtypes(), options)


def spans(rng, n):
    return _with_a_row_per_region(Project("spans", n_raters=3).request(n, rng))


def points(rng, n):
    request = Imaging("points", n_raters=3, misses=0.05, strays=0.1, side=512, radius=10).request(n, rng)
    return _with_a_row_per_region(
        request, lambda region: {"label": region["label"], "x": region["point"][0], "y": region["point"][1]}
    )


def masks(rng, n):
    """The file is a zip of label maps, in which a lesion is painted over its organ."""
    request, packed = Imaging("masks", misses=0.05, side=512).request(n, rng), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for record in request["records"]:
            pixels = np.zeros(512 * 512, np.uint8)
            for region in record["regions"]:
                runs = region["mask"]["counts"]
                pixels[np.repeat(np.arange(len(runs)) % 2 == 1, runs)] = 1 + LEVELS.index(region["label"])
            with archive.open(f"{record['rater']}/{record['subject']}.png", "w") as file:
                Image.fromarray(pixels.reshape(512, 512).T).save(file, "PNG", compress_level=1)
    return Sample(request, packed.getvalue(), {})
