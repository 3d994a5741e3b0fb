"""How much of each subject lies under the spans of 0, 1, 2... raters. The work follows the spans, not the text."""

import numpy as np

from kappa_service.arrays import Floats, Ints, ranges, starts_of, totals
from kappa_service.stats.regions.marks import Marks, order_within


def coverage(marks: Marks, lengths: Floats) -> tuple[Ints, Ints, Floats]:
    """Return rows of a subject, a number of raters, and the length of it that just so many raters marked.

    `lengths` has each subject's whole length. A subject whose length is NaN gives no rows.
    """
    start, _, end, _ = marks.shapes.bounds
    record, position = np.tile(marks.record, 2), np.concatenate([start, end])
    step = np.repeat([1, -1], marks.n_regions)

    # A rater's own spans may overlap, so keep only the points where their first begins or their last ends.
    order = order_within(record, position)
    step = np.diff((step[order].cumsum() > 0).astype(np.intp), prepend=0)
    order, step = order[step != 0], step[step != 0]
    subject, position = marks.record_subject[record[order]], position[order]

    order = order_within(subject, position)
    subject, depth, stretch = subject[order][:-1], step[order].cumsum()[:-1], np.diff(position[order])
    is_marked = (depth > 0) & (stretch > 0)
    subject, depth, stretch = subject[is_marked], depth[is_marked], stretch[is_marked]

    first_row = starts_of(marks.n_raters + 1)
    amount = totals(first_row[subject] + depth, stretch, first_row[-1])
    amount[first_row[:-1]] = lengths - totals(subject, stretch, marks.n_subjects)
    row_subject = np.arange(marks.n_subjects).repeat(marks.n_raters + 1)
    row_depth = ranges(np.zeros(marks.n_subjects, np.intp), marks.n_raters + 1)
    rows = (amount > 0) & np.isfinite(lengths)[row_subject]
    return row_subject[rows], row_depth[rows], amount[rows]
