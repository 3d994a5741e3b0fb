"""The rules of docs/design.md that the source's imports and names can show."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# A request flows down this list, so a folder imports only those below it.
LAYERS = [
    "service",
    "cli",
    "library",
    "dispatch",
    "render",
    "analyses",
    "reading",
    "schemas",
    "study",
    "stats",
    "results",
]
# The arrays of ratings are what `stats` works on.
BELOW_STATS = {"kappa_service.study.ratings"}


def _name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    parts = parts if parts[0] == "kappa_service" else ("kappa_service", *parts)
    return ".".join(parts).removesuffix(".__init__")


MODULES = {_name(path): path for top in ("kappa_service", "schemas", "service") for path in (ROOT / top).rglob("*.py")}


def _imports(path):
    """Those inside functions count too, since they hide a cycle and do not remove it."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in MODULES else node.module


# The package's own __init__ loads the library only on first use.
IMPORTS = {name: set(_imports(path)) & MODULES.keys() - {"kappa_service"} for name, path in MODULES.items()}


def _folder(module):
    return [*module.split("."), ""][1]


def test_no_import_is_part_of_a_cycle():
    assert set(TopologicalSorter(IMPORTS).static_order()) == MODULES.keys()


@pytest.mark.parametrize("folder", LAYERS[2:])
def test_a_folder_imports_nothing_above_it(folder):
    above = LAYERS[: LAYERS.index(folder)] + {"analyses": ["reading", "schemas"], "render": ["reading"]}.get(folder, [])
    upward = {
        (module, imported)
        for module, imports in IMPORTS.items()
        for imported in imports - BELOW_STATS
        if _folder(module) == folder and _folder(imported) in above
    }
    assert not upward


# A result of the spec may share its name with the object that it is the JSON form of.
SHOWN_AS_RESULTS = {"Choice": "kappa_service.problems", "Question": "kappa_service.reading.source"}


def test_a_public_class_name_has_one_meaning():
    homes = defaultdict(list)
    for module, path in MODULES.items():
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef) and node.name[0] != "_" and SHOWN_AS_RESULTS.get(node.name) != module:
                homes[node.name].append(module)

    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}
