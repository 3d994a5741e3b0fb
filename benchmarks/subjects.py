"""Each subject's agreement over HTTP: one Label Studio task, and a million subjects beside pandas.

python -m benchmarks.subjects
"""

import io
import json
import time
from statistics import median

import numpy as np
import pandas as pd

from benchmarks import harness

N_SUBJECTS, N_CALLS = 1_000_000, 200


def one_task():
    """Three annotators each give a choice, a title and ten spans."""

    def results(user):
        spans = [{"start": 20 * i + user, "end": 20 * i + 9, "labels": ["NAME"]} for i in range(10)]
        values = [("choices", {"choices": ["ab"[user % 2]]}), ("textarea", {"text": [f"A title, version {user}"]})]
        values += [("labels", span) for span in spans]
        return [{"from_name": tag, "to_name": "text", "type": tag, "value": value} for tag, value in values]

    annotations = [{"completed_by": user, "result": results(user)} for user in (1, 2, 3)]
    return json.dumps({"id": 1, "data": {"text": "abcdefghi " * 20}, "annotations": annotations}).encode()


def many_subjects():
    labels = np.random.default_rng(0).choice(["cat", "dog", "fox"], (N_SUBJECTS, 3), p=[0.7, 0.2, 0.1])
    wide = pd.DataFrame(labels, columns=["ann", "bo", "cy"]).rename_axis(index="item", columns="rater")
    return wide.stack().rename("label").to_csv().encode()


def with_pandas(sheet):
    counts = pd.read_csv(io.BytesIO(sheet)).groupby(["item", "label"]).size()
    n = counts.groupby("item").sum()
    agreement = (counts * (counts - 1)).groupby("item").sum() / (n * (n - 1))
    return pd.DataFrame({"n_raters": n, "agreement": agreement}).reset_index().to_json(orient="records")


def main():
    task, sheet = harness.multipart({"task.json": one_task()}, {}), many_subjects()
    with harness.service() as server:
        client = harness.Client(server.port)
        client.timed("/v1/subjects", task, harness.MULTIPART)
        before = server.processor_seconds()
        seconds = median(client.timed("/v1/subjects", task, harness.MULTIPART)[0] for _ in range(N_CALLS))
        processor = (server.processor_seconds() - before) / N_CALLS
        print(f"One task: a median of {seconds * 1000:.1f} ms, and {processor * 1000:.1f} ms of processor time")
        seconds, _ = client.timed("/v1/subjects", harness.multipart({"log.csv": sheet}, {}), harness.MULTIPART)
    started = time.perf_counter()
    with_pandas(sheet)
    print(f"{N_SUBJECTS:,} subjects: {seconds:.1f} s; pandas in-process {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    main()
