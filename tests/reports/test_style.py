import re

import matplotlib
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.cbook import is_math_text

from bbselect.formats.file_names import file_stem
from bbselect.optimizers.registry import PORTFOLIO
from bbselect.reports.style import colour, distinct_colours, new_figure, render, safe_label


def labelled(name):
    figure = new_figure(1, 2)
    panel = figure.subplots()
    panel.semilogy([1, 100], label=safe_label(name))
    panel.legend()
    return figure


@pytest.mark.parametrize("name", ["$x_{$", "_x", r"\$a$^{$"])
def test_a_users_name_reaches_the_legend_and_renders(name):
    figure = labelled(name)
    assert render(figure).startswith(b"\x89PNG")
    (text,) = figure.axes[0].get_legend().get_texts()
    assert text.get_text().replace(r"\$", "$").endswith(name)


@given(st.text("$\\_x{ \n", max_size=80))
def test_a_label_is_never_a_formula(text):
    assert not is_math_text(safe_label(text))


def test_rendering_ignores_and_keeps_the_users_settings():
    png = render(lambda: labelled("a"))
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True}):
        again = render(lambda: labelled("a"))
        assert (again, again.pdf) == (png, png.pdf)
        assert matplotlib.rcParams["font.size"] == 30
    assert b"/Type3" not in png.pdf


def test_the_studys_colours_differ_from_each_other_and_from_any_other_solvers():
    study = {colour(name) for name in PORTFOLIO}
    assert len(study) == len(PORTFOLIO)
    assert not study & {colour(f"mine{number}") for number in range(50)}


@given(st.sets(st.text("a_./\\ é", max_size=6) | st.text(max_size=300), min_size=2))
def test_file_names_are_safe_and_distinct(names):
    stems = {file_stem(name) for name in names}
    assert len(stems) == len(names)
    assert all(re.fullmatch(r"[A-Za-z0-9][\w-]{0,120}", stem, re.ASCII) for stem in stems)


def test_distinct_colours_differ_and_keep_those_of_the_study():
    colours = distinct_colours([*(f"own {number}" for number in range(12)), "modcma", "GOMEA"])
    assert len(set(colours.values())) == 14
    assert all(colours[name] == colour(name) for name in ("modcma", "GOMEA"))
