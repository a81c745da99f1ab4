"""Stable hashes of data and of code. They key random streams, shards and the compiled cache."""

import ast
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

_SOURCE_ROOT = Path(__file__).parent.parent
_DECIDE_NO_RESULT = {"bbselect.errors", __name__}


def fingerprint(*parts: Any) -> str:
    """16 hex digits that identify JSON-like values and arrays, in any process on any machine."""
    text = json.dumps(parts, sort_keys=True, default=_as_json)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _as_json(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return [value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"Cannot fingerprint a {type(value).__name__}")


@cache
def code_version(module: str) -> str:
    """The fingerprint of one of our modules, and of all of ours that it imports.

    Comments, docstrings and layout do not count.
    """
    statements: dict[str, str] = {}
    pending = [module]
    while pending:
        name = pending.pop()
        if name not in statements and name not in _DECIDE_NO_RESULT:
            statements[name], imported = _parse(name)
            pending.extend(imported)
    return fingerprint(statements)


def without_docstrings(tree: ast.Module) -> ast.Module:
    """The same tree, changed in place."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[bool(ast.get_docstring(node)) :]
    return tree


def _source_file(module: str) -> Path:
    return _SOURCE_ROOT.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _parse(module: str) -> tuple[str, list[str]]:
    """The module's statements in normal form, and the modules of ours that it imports."""
    tree = without_docstrings(ast.parse(_source_file(module).read_bytes()))
    imported = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            imported += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    ours = [name for name in imported if name.startswith("bbselect.")]
    return ast.unparse(tree), [name for name in ours if _source_file(name).is_file()]
