"""Imports run downward, and no pipeline reaches into another."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

import bbselect

ROOT = Path(bbselect.__file__).parent

# From top to bottom. A name is a package or a top-level module, and may import from its own row.
LAYERS = [
    {"__main__", "cli", "commands", "hooks", "settings", "configuration", "viz"},
    {"pipelines", "pipeline_registry", "slicing"},
    {"datasets"},
    {"__init__"},
    {"workflow"},
    {"reports"},
    {"advice"},
    {"formats"},
    {"selection"},
    {"landscape"},
    {"assessment"},
    {"running"},
    {"optimizers"},
    {"problems"},
    {"jit"},
    {"arrays", "code_versions", "errors", "failures", "fingerprints", "subprocesses"},
]
KEDRO_LAYERS = 3  # only this many, from the top, may import Kedro
ROW = {name: row for row, names in enumerate(LAYERS) for name in names}
PIPELINES = sorted(file.parent.name for file in ROOT.glob("pipelines/*/__init__.py"))


def imports_in(place):
    """Yield each file of a package or module with each dotted name that it imports."""
    files = sorted(place.rglob("*.py")) if place.is_dir() else [place.with_suffix(".py")]
    for file in files:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{file} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    yield file.relative_to(ROOT).as_posix(), prefix + alias.name


def row_of(imported):
    """Names such as `bbselect.benchmark` come from the package's `__init__`."""
    _, part, *_ = f"{imported}.__init__".split(".")
    return ROW.get(part, ROW["__init__"])


def test_every_package_and_top_level_module_has_a_layer():
    modules = {file.stem for file in ROOT.glob("*.py")}
    packages = {file.parent.name for file in ROOT.glob("*/__init__.py")}
    assert modules | packages == set(ROW)


@pytest.mark.parametrize("name", sorted(ROW))
def test_nothing_is_imported_from_above(name):
    upward = [
        (file, imported)
        for file, imported in imports_in(ROOT / name)
        if imported.split(".")[0] == "bbselect" and row_of(imported) < ROW[name]
    ]
    assert not upward


@pytest.mark.parametrize("name", sorted(name for name in ROW if ROW[name] >= KEDRO_LAYERS))
def test_only_the_top_layers_import_kedro(name):
    assert not [found for found in imports_in(ROOT / name) if found[1].startswith("kedro")]


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_others_import_only_what_a_pipeline_exports(pipeline):
    package = f"bbselect.pipelines.{pipeline}"
    exports = {f"{package}.{name}" for name in import_module(package).__all__}
    insides = [
        (file, imported)
        for file, imported in imports_in(ROOT / "pipelines")
        if imported.startswith(f"{package}.")
        and imported not in exports
        and not file.startswith(f"pipelines/{pipeline}/")
    ]
    assert not insides


def test_pipelines_draw_nothing():
    assert not [found for found in imports_in(ROOT / "pipelines") if "matplotlib" in found[1]]
