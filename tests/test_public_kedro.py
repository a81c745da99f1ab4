"""The source uses only what Kedro and its plugins make public."""

import ast
from importlib.util import find_spec
from pathlib import Path

import pytest

import bbselect

# Kedro documents these for datasets of one's own.
DOCUMENTED = {"_describe", "_exists", "_release", "_EPHEMERAL", "_SINGLE_PROCESS"}


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def defined_names(tree):
    """The methods, attributes and class attributes that a module defines."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr
        elif isinstance(node, ast.ClassDef):
            for member in node.body:
                if isinstance(member, ast.FunctionDef):
                    yield member.name
                elif isinstance(member, ast.Assign | ast.AnnAssign):
                    targets = getattr(member, "targets", None) or [member.target]
                    yield from (target.id for target in targets if isinstance(target, ast.Name))


def trees(package):
    root = Path(find_spec(package).origin).parent
    files = (file for file in root.rglob("*.py") if "templates" not in file.parts)
    return {file: ast.parse(file.read_bytes()) for file in files}


def private_uses(tree, kedro_names, our_names):
    """Private imports, private attributes that are not ours, and overrides of private names."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                parts = f"{getattr(node, 'module', None) or ''}.{alias.name}".strip(".").split(".")
                if parts[0].startswith("kedro"):
                    yield from filter(is_private, parts)
        elif isinstance(node, ast.Attribute) and node.attr in kedro_names:
            is_on_self = isinstance(node.value, ast.Name) and node.value.id == "self"
            if not (is_on_self and node.attr in our_names):
                yield node.attr
        elif isinstance(node, ast.ClassDef) and node.bases:
            methods = (member for member in node.body if isinstance(member, ast.FunctionDef))
            yield from (method.name for method in methods if method.name in kedro_names)


@pytest.fixture(scope="module")
def kedro_names():
    names = {name for tree in trees("kedro").values() for name in defined_names(tree)}
    return set(filter(is_private, names)) - DOCUMENTED


def test_the_source_uses_nothing_private(kedro_names):
    ours = trees(bbselect.__name__)
    found = {
        (file.name, name)
        for file, tree in ours.items()
        if file.parent.name != "jit"  # its private names are Numba's
        for name in private_uses(tree, kedro_names, set(defined_names(tree)))
    }
    assert not found


@pytest.mark.parametrize(
    "code",
    [
        "from kedro.framework.hooks import _create_hook_manager",
        "self._register_runtime_params_resolver()",
        "name in self._globals",
        "catalog._datasets",
        "dataset._filepath",
        "class Loader(OmegaConfigLoader):\n def _is_hidden(self): ...",
    ],
)
def test_a_private_use_is_noticed(kedro_names, code):
    tree = ast.parse(code)
    assert list(private_uses(tree, kedro_names, set(defined_names(tree))))
