"""Versions of code, which key the stored shards and the cache of compiled kernels.

Comments, docstrings and layout do not count, so only a change that can alter a result costs time.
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
    """The fingerprint of a call: its arguments, its code, and the releases of these packages.

    The code is the function's module with all of ours that it imports. An argument that loads
    further code, as an algorithm does, covers that code in its own `key`.
    """
    code = code_version(job.func.__module__), job.func.__qualname__
    return fingerprint(code, job.args, job.keywords, {name: _release(name) for name in packages})


@cache
def code_version(module: str) -> str:
    """The fingerprint of one of our modules, and of all of ours that it imports."""
    statements: dict[str, str] = {}
    pending = list(with_parents(module))
    while pending:
        name = pending.pop()
        if name not in statements and name not in _DECIDE_NO_RESULT and _source_file(name):
            statements[name], imported = _parse(name)
            pending.extend(imported)
    return fingerprint(statements)


def without_docstrings(tree: ast.Module) -> ast.Module:
    """The same tree, changed in place."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[bool(ast.get_docstring(node)) :]
    return tree


def imported_names(node: ast.AST, package: str) -> Iterator[str]:
    """Every name that an import statement may load as a module, with its parent packages.

    Statements inside functions count too. Relative ones start from `package`.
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
    """The module's statements in normal form, and the names of ours that it imports."""
    file: Any = _source_file(module)
    tree = without_docstrings(ast.parse(file.read_bytes()))
    imported = imported_names(
        tree, module if file.stem == "__init__" else module.rpartition(".")[0]
    )
    return ast.unparse(tree), [name for name in imported if name.startswith("bbselect.")]
