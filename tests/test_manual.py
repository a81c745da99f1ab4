"""The public names are documented, and the manual's page on them runs as written."""

import re

import pytest

import bbselect as bb
from tests.commands import ROOT

PAGE = (ROOT / "docs/python.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", bb.__all__)
def test_a_public_name_has_an_example_and_a_place_in_the_manual(name):
    assert ">>> " in getattr(bb, name).__doc__
    assert f"bb.{name}" in PAGE


def test_the_examples_of_the_page_run_one_after_another():
    scope = {}
    for example in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(example, scope)
    assert len(scope["runs"])
