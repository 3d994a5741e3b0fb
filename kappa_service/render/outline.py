"""A page's sections, read back from its HTML, so that the menu and the advice link only to those that are there."""

import re
from html import unescape
from typing import NamedTuple

from kappa_service.results.base import Answer
from kappa_service.results.judges import Judges
from kappa_service.words import for_people

# As the macro `section` in parts.html writes it. Users' text is escaped, so it cannot match.
_SECTION = re.compile(r'<section id="([^"]*)" data-about="([^"]*)"[^>]*>\s*<h2>([^<]*)</h2>')
_MOST_LINKS = 2


class Section(NamedTuple):
    id: str
    about: list[str]  # the kinds of advice that it bears out
    heading: str


def sections_in(html: str) -> list[Section]:
    return [Section(id_, about.split(), unescape(heading)) for id_, about, heading in _SECTION.findall(html)]


def evidence_for(sentence: str, answer: Answer, sections: list[Section]) -> list[Section]:
    """Return the sections behind a line of advice. A line that is not in the answer's `advice` is on candidates."""
    kinds = {entry.message: entry.kind for entry in getattr(answer, "advice", None) or []}
    judges = getattr(answer, "judges", answer)
    for candidate in judges.candidates if isinstance(judges, Judges) else ():
        parts = {"baseline": candidate.against_baseline, "corrected": candidate.corrected}
        kinds |= {for_people(part.message): kind for kind, part in parts.items() if part}
    return [section for section in sections if kinds.get(sentence, "candidates") in section.about][:_MOST_LINKS]
