"""`__init__.pyi`, from which editors and type checkers learn the functions' keywords. `make spec` writes it."""

import json
import sys
from collections.abc import Mapping
from typing import Any

import kappa_service
from kappa_service.dispatch.analysis import Analysis
from kappa_service.dispatch.catalogue import ANALYSES
from kappa_service.library import RESULTS, keywords_of

_TOP = """# Written by `make spec`, from the schemas.
# ruff: noqa
# fmt: off
from typing import Any, Literal

from kappa_service.limits import LIMITS as LIMITS
from kappa_service.problems import Refusal as Refusal"""
_SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}


def _annotation(spec: Mapping[str, Any]) -> str:
    """Type a scalar exactly. A list may come in any library's container, so it is left open."""
    if "enum" in spec:
        return f"Literal{json.dumps(spec['enum'])} | None"
    kind = _SCALARS.get(spec.get("type", ""))
    return f"{kind} | None" if kind else "Any"


def _function(analysis: Analysis[Any, Any]) -> str:
    keywords = "".join(f"    {name}: {_annotation(spec)} = None,\n" for name, spec in keywords_of(analysis).items())
    return (
        f"def {analysis.name.replace('-', '_')}(\n    *data: Any,\n{keywords}) -> {analysis.result.__name__}:\n"
        f"    {json.dumps(analysis.description)}\n"
    )


def stub_text() -> str:
    imports = sorted(f"from {result.__module__} import {name} as {name}" for name, result in RESULTS.items())
    names = f"\n__version__: str\n__all__ = {json.dumps(kappa_service.__all__)}\n"
    return "\n".join([_TOP, *imports, names, *map(_function, ANALYSES.values())])


if __name__ == "__main__":
    sys.stdout.write(stub_text())
