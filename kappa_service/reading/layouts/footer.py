"""A closing row of means or sums, known by its numbers whatever it is called."""

import numpy as np

from kappa_service.arrays import Floats
from kappa_service.reading.frame import FILE, Frame, as_text
from kappa_service.reading.source import with_point
from kappa_service.study.coded import Coded
from kappa_service.study.labels import as_number

_MOST_ROWS = 20_000  # a longer sheet was not made by hand


def has_footer(frame: Frame) -> bool:
    if not 2 < len(frame) <= _MOST_ROWS or frame.delimiter is None or FILE in frame.columns or not frame.columns:
        return False
    first, *rest = frame.columns.values()
    name = as_text(first[-1])
    if any(map(str.isdecimal, name)) or np.count_nonzero(first.codes == first.codes[-1]) > 1:
        return False
    columns = [_numbers(cells) for cells in rest if as_number(with_point(cells[-1])) is not None]
    above = [numbers[:-1][np.isfinite(numbers[:-1])] for numbers in columns]
    if len(columns) < 2 or not all(map(len, above)) or not any(map(np.ptp, above)):
        return False
    last = np.array([numbers[-1] for numbers in columns])
    sums, sizes = np.array(list(map(np.sum, above))), np.array(list(map(len, above)))
    are_means = len(frame) > 5 and (abs(last - sums / sizes) <= np.minimum(0.051, [x.std() / 20 for x in above])).all()
    return bool(are_means or np.allclose(last, sums, rtol=1e-4))


def _numbers(cells: Coded) -> Floats:
    return np.array([as_number(with_point(value)) for value in cells.values], float)[cells.codes]
