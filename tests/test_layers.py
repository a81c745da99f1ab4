"""Imports run one way."""

import ast
from pathlib import Path

import pytest

import bbselect

ROOT = Path(bbselect.__file__).parent
LAYERS = [
    *("commands", "hooks", "pipelines", "datasets", "workflow", "reports", "advice", "formats"),
    *("selection", "landscape", "assessment", "running", "optimizers", "problems", "jit"),
]


def imported_by(layer):
    for file in (ROOT / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_nothing_above_it(layer):
    place = LAYERS.index(layer)
    forbidden = [f"bbselect.{above}." for above in LAYERS[:place]]
    forbidden += ["kedro"] if place > LAYERS.index("datasets") else []
    imported = set(imported_by(layer))
    assert imported
    assert not {name for name in imported if name.startswith(tuple(forbidden))}
