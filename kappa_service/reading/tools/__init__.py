"""The readers of annotation tools' exports.

Each turns its tool's files into an `Export`. `questions.source_of` then applies the rules that all of them share.
"""

from types import ModuleType

from kappa_service.reading.inputs import Reader
from kappa_service.reading.tools import argilla, doccano, label_studio, mturk, prodigy, rayyan, toloka
from kappa_service.reading.tools.questions import TAKES, source_of


def _reader(name: str, tool: ModuleType, *takes: str) -> Reader:
    return Reader(
        name,
        lambda inputs: (tool is rayyan or bool(inputs.tables)) and tool.recognises(inputs),
        lambda inputs: source_of(tool.read(inputs), name, inputs.rules),
        TAKES.union(takes),
    )


READERS = [
    _reader("label-studio", label_studio, "config"),
    _reader("argilla", argilla),
    _reader("prodigy", prodigy),
    _reader("doccano", doccano),
    _reader("mturk", mturk),
    _reader("toloka", toloka),
    _reader("rayyan", rayyan),
]
