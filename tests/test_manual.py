"""The public names are documented, and the manual's page on them runs as written."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bbselect as bb
from tests.commands import ROOT

PAGE = (ROOT / "docs/python.md").read_text(encoding="utf-8")
SOURCE = Path(bb.__file__).parent
WITH_EXAMPLES = [
    ".".join(file.relative_to(SOURCE.parent).with_suffix("").parts)
    for file in sorted(SOURCE.rglob("*.py"))
    if b">>> " in file.read_bytes()
]


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_in_docstrings_hold(module):
    usual = {"bb": bb, "np": np, "pd": pd}
    results = doctest.testmod(import_module(module), extraglobs=usual, optionflags=doctest.ELLIPSIS)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("name", bb.__all__)
def test_a_public_name_has_an_example_and_a_place_in_the_manual(name):
    assert ">>> " in getattr(bb, name).__doc__
    assert f"bb.{name}" in PAGE


def test_the_examples_of_the_page_run_one_after_another():
    scope = {}
    for example in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(example, scope)
    assert len(scope["runs"])


def test_the_example_of_compare_runs():
    page, scope = (ROOT / "docs/comparing.md").read_text(encoding="utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], scope)
    assert set(scope["report"].versus["rival"]) == {"MultiBFGS", "RCobyla"}


def test_the_examples_of_minimize_run_one_after_another():
    page, scope = (ROOT / "docs/minimize.md").read_text(encoding="utf-8"), {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, scope)
    assert max(scope["result"].fun, scope["more"].fun, scope["optimizer"].result.fun) < 1e-3
