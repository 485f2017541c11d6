"""Imports point one way: down the layers that docs/architecture.md draws."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "amtool"

# From the top. A part may import its own layer, with no cycle, and those below it.
LAYERS = [
    "__init__ __main__ cli api spacy_component",
    "jobs",
    "training diagnosis display releases",
    "model",
    "network",
    "inference",
    "graphbanks",
    "decomposition decoding scoring formats text",
    "graphs algebra settings",
    "util errors",
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer.split()}

HEAVY = {
    "torch": {"network", "training", "model", "spacy_component", "jobs"},
    "pytorch_lightning": {"training"},
    "transformers": {"network"},
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.fixture(scope="module")
def imports():
    """Every name that each top-level part imports, inside its functions too."""
    found = {}
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        found.setdefault(part, set()).update(imported(path))
    return found


@pytest.fixture(scope="module")
def uses(imports):
    return {
        part: {name.split(".")[1] for name in names if name.startswith("amtool.")}
        & imports.keys() - {part}
        for part, names in imports.items()
    }


def test_every_part_has_a_layer(imports):
    assert imports.keys() == DEPTH.keys()


def test_no_part_imports_a_layer_above_its_own(uses):
    assert [(a, b) for a, used in uses.items() for b in used if DEPTH[b] < DEPTH[a]] == []


def test_no_parts_import_each_other_in_a_cycle(uses):
    assert len(list(TopologicalSorter(uses).static_order())) == len(uses)


@pytest.mark.parametrize("library", HEAVY)
def test_heavy_libraries_stay_in_their_parts(imports, library):
    users = {p for p, names in imports.items() if any(n.split(".")[0] == library for n in names)}
    assert users and users <= HEAVY[library]
