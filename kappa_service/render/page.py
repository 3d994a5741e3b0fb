"""A result as one self-contained page. It has no script, and loads nothing."""

import base64
import hashlib
from datetime import date
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from kappa_service import words
from kappa_service.analyses.report.wording import limits_of, needs_exact_p
from kappa_service.problems import counted
from kappa_service.render import heat_map
from kappa_service.render.advice import messages
from kappa_service.render.charts.coefficients import plain_title
from kappa_service.render.charts.groups import by_group
from kappa_service.render.differences import marked
from kappa_service.render.outline import evidence_for, sections_in
from kappa_service.results.base import Answer

if TYPE_CHECKING:
    from jinja2 import Environment

_TEMPLATES = Path(__file__).parent / "templates"
_STYLE = "".join(sheet.read_text(encoding="utf-8") for sheet in sorted(_TEMPLATES.glob("*.css")))
_STYLE += "".join(f".{shade} {{ background: {fill}; }}\n" for shade, fill in heat_map.FILLS.items())
STYLE_HASH = f"'sha256-{base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()}'"
POLICY = f"default-src 'none'; style-src {STYLE_HASH}; img-src data:; base-uri 'none'; form-action 'none'"


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # slow to import, and only pages need it

    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    writers = (words.decimal, words.signed, words.percent, words.amount, words.p_value, words.span, words.called)
    environment.filters.update({write.__name__: write for write in (*writers, words.for_people, words.listed, counted)})
    environment.filters.update(name=words.name_of, rater=words.rater_name, short_names=words.short_names)
    environment.globals.update(title=plain_title, limits_of=limits_of, needs_exact_p=needs_exact_p)
    environment.globals.update(by_group=by_group, sections_in=sections_in, evidence_for=evidence_for)
    environment.globals.update(marked=marked, style=_STYLE, policy=POLICY)
    return environment


def render_page(template: str, answer: Answer, **more: object) -> str:
    """Fill in a `template` that extends frame.html."""
    given = {"advice": messages(answer), "question": getattr(answer, "question", None)} | more
    return _environment().get_template(template).render(answer=answer, today=date.today(), **given)


def framed(page: str) -> str:
    """Put the page in a frame, so that neither it nor a notebook can restyle the other."""
    page = page.replace(
        ' href="#', ' href="about:srcdoc#'
    )  # or a link to a section would load the notebook's own address
    return (
        '<iframe title="Rater agreement" sandbox="allow-downloads" '
        f'style="width: 100%; height: 720px; border: 0; resize: vertical" srcdoc="{escape(page)}"></iframe>'
    )
