"""Fingerprints source code, to tell when stored shards and cached kernels are out of date.

Comments, docstrings and layout are ignored, so editing them causes no shard to be computed again.
"""

import ast
from collections.abc import Iterable, Iterator
from functools import cache, partial
from importlib import metadata, util
from pathlib import Path
from typing import Any

from bbselect.fingerprints import fingerprint

_SOURCE_ROOT = Path(__file__).parent.parent
_DECIDE_NO_RESULT = {"bbselect.errors", __name__}


def job_key(job: partial[Any], packages: Iterable[str] = ()) -> str:
    """Return a fingerprint of a call's arguments, its code, and the versions of these packages.

    The code is the function's module and every module of bbselect that it imports. An argument that
    loads further code, such as an optimizer, covers that code in its own `key`.
    """
    code = code_version(job.func.__module__), job.func.__qualname__
    return fingerprint(code, job.args, job.keywords, {name: _release(name) for name in packages})


@cache
def code_version(module: str) -> str:
    """Return a fingerprint of a module of bbselect, and of all others that it imports."""
    statements: dict[str, str] = {}
    pending = list(with_parents(module))
    while pending:
        name = pending.pop()
        if name not in statements and name not in _DECIDE_NO_RESULT and _source_file(name):
            statements[name], imported = _parse(name)
            pending.extend(imported)
    return fingerprint(statements)


def without_docstrings(tree: ast.Module) -> ast.Module:
    """Remove the docstrings from a syntax tree in place, and return the tree."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[bool(ast.get_docstring(node)) :]
    return tree


def imported_names(node: ast.AST, package: str) -> Iterator[str]:
    """Yield every name that an import statement may load as a module, and its parent packages.

    Imports inside functions are included. Relative imports are resolved against `package`.
    """
    if isinstance(node, ast.Import):
        for alias in node.names:
            yield from with_parents(alias.name)
    elif isinstance(node, ast.ImportFrom) and node.level <= len(list(with_parents(package))):
        module = util.resolve_name("." * node.level + (node.module or ""), package)
        for alias in node.names:
            yield from with_parents(f"{module}.{alias.name}")
    elif not isinstance(node, ast.expr):
        is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
        for child in node.orelse if is_for_types else ast.iter_child_nodes(node):  # type: ignore[attr-defined]
            yield from imported_names(child, package)


def with_parents(module: str) -> Iterator[str]:
    """Yield a dotted name and its parents, such as `a.b.c`, `a.b` and `a`."""
    while module:
        yield module
        module = module.rpartition(".")[0]


@cache
def _release(package: str) -> list[str]:
    return [found.version for found in metadata.distributions(name=package)][:1]


@cache
def _source_file(module: str) -> Path | None:
    stem = _SOURCE_ROOT.joinpath(*module.split("."))
    files = (stem / "__init__.py", stem.with_suffix(".py"))
    # A name such as `Design` must not find `design.py` where the disk ignores letter case.
    return next(filter(Path.is_file, files), None) if module.islower() else None


@cache
def _parse(module: str) -> tuple[str, list[str]]:
    """Return a module's statements in a normal layout, and the bbselect names that it imports."""
    file: Any = _source_file(module)
    tree = without_docstrings(ast.parse(file.read_bytes()))
    imported = imported_names(
        tree, module if file.stem == "__init__" else module.rpartition(".")[0]
    )
    return ast.unparse(tree), [name for name in imported if name.startswith("bbselect.")]
