"""Which subjects or clusters the two sides of a comparison share, and so are resampled by together."""

from typing import NamedTuple

import numpy as np

from kappa_service.arrays import Floats, Ints
from kappa_service.problems import counted, refusal
from kappa_service.results.base import Notice
from kappa_service.study.study import Study


class Pairing(NamedTuple):
    """The units that two sides are resampled by together."""

    keys: tuple[Ints, Ints]  # of each side's rows
    frequency: Floats | None  # by key: how many subjects it stands for; None for clusters


def paired_by_cluster(a: Study, b: Study) -> Pairing | None:
    """Pair two groups of one study by cluster, or return None if no cluster has subjects in both."""
    if a.clusters is None or b.clusters is None or not np.isin(a.clusters, b.clusters).any():
        return None
    return Pairing((a.clusters, b.clusters), None)


def paired_by_subject(a: Study, b: Study, notices: list[Notice]) -> Pairing:
    """Pair two sides by subject, or by cluster if either has clusters. Warnings are appended to `notices`."""
    sent = _match_subjects(a, b)
    keys, n = (sent[0][a.rows], sent[1][b.rows]), max(key.max() for key in sent) + 1
    frequency, clusters, is_counted = np.zeros(n), np.full(n, -1), np.zeros((2, n), bool)
    for study, key, counts in zip((a, b), keys, is_counted, strict=True):
        if ((frequency[key] > 0) & (frequency[key] != study.ratings.frequency)).any():
            message = "Paired rows stand for the same subjects, so their frequencies must match."
            raise refusal("/b/frequencies", "invalid", message)
        frequency[key] = study.ratings.frequency
        counts[key[study.ratings.n_ratings >= 2]] = True
        if study.clusters is not None and study.sampling_unit == "cluster" and (clusters < 0).all():
            clusters[key] = study.clusters
    if n_alone := frequency @ (is_counted[0] != is_counted[1]):
        message = (
            f"{counted(n_alone, 'subject')} count on one side only, so the two figures rest on different "
            "subjects. Remove those for a like-for-like comparison."
        )
        notices.append(Notice("partly_paired", message))
    if (clusters < 0).all():
        return Pairing(keys, frequency)
    if (clusters[frequency > 0] < 0).any():
        message = "With clusters, both sides of a paired comparison need the same subjects."
        raise refusal(f"/b{b.pointer}", "invalid", message)
    return Pairing((clusters[keys[0]], clusters[keys[1]]), None)


def _match_subjects(a: Study, b: Study) -> list[Ints]:
    """Number the subjects that each side sent, so that a subject has the same number on both."""
    for name, study in (("a", a), ("b", b)):
        if study.shape == "table":
            message = "A table does not say which subject is which, so it cannot be paired."
            raise refusal(f"/{name}/table", "invalid", message)
    if a.subjects is not None and b.subjects is not None:
        number: dict[str, int] = {}
        keys = [
            np.array([number.setdefault(str(name), len(number)) for name in ids]) for ids in (a.subjects, b.subjects)
        ]
        if len(number) == len(a.subjects) + len(b.subjects):
            raise refusal(
                f"/b{b.pointer}", "no_overlap", "The two sides share no subject id, so they cannot be paired."
            )
        return keys
    if a.n_rows_sent != b.n_rows_sent or "records" in (a.shape, b.shape):
        message = (
            "Paired sides match by subject id if both have ids, else row by row; "
            f"here there are {a.n_rows_sent:,} and {b.n_rows_sent:,}."
        )
        raise refusal(f"/b{b.pointer}", "wrong_shape", f"{message} Name the rows with `subjects`.")
    return [np.arange(a.n_rows_sent)] * 2
