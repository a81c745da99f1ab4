import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bbselect.formats.latex import escape_latex
from bbselect.reports.page import Composite, Table
from bbselect.reports.table_files import as_csv, as_latex

needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex on PATH")


def pdflatex_log(folder, source):
    (folder / "main.tex").write_bytes(source)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main.tex"]
    result = subprocess.run(command, cwd=folder, capture_output=True, timeout=120)
    log = (folder / "main.log").read_text("latin-1")
    assert result.returncode == 0, log[-2000:]
    return log


@given(st.lists(st.floats(allow_nan=False), min_size=1))
def test_the_csv_has_every_digit(values):
    table = Table(pd.DataFrame({"share ±": values}), formats={"share ±": ".0%"})
    name, *cells = as_csv(table).decode("utf-8-sig").splitlines()
    assert (name, list(map(float, cells))) == ("share ±", values)


def test_a_name_in_the_csv_is_no_formula():
    rows = pd.DataFrame({"@name": ["=1+1", 'a,"b"'], "runs": [-1, 2], "mean": [np.nan, 0.5]})
    expected = '\'@name,runs,mean\n\'=1+1,-1,\n"a,""b""",2,0.5\n'
    assert as_csv(Table(rows)).decode("utf-8-sig") == expected


def test_the_csv_has_a_column_for_each_number_in_a_cell():
    cells = [Composite("-12% ± 3", -0.125, {"error": 0.031}), "not run"]
    table = Table(pd.DataFrame({"gain": cells, "size": [1, 2]}, index=[7, 7]))
    assert table.cells == [["-12% ± 3", "1"], ["not run", "2"]]
    expected = 'gain,"gain, error",size\n-0.125,0.031,1\nnot run,,2\n'
    assert as_csv(table).decode("utf-8-sig") == expected


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("a_b & 5% #1", r"a\_b \& 5\% \#1"),
        (r"\input{x}", r"$\backslash$input\{x\}"),
        ("(μ,λ) ± ≤ Δ", r"($\mu$,$\lambda$) $\pm$ $\leq$ $\Delta$"),
        ("Bäck Ba\u0308ck", r"B\"{a}ck B\"{a}ck"),
        ("a---b\n\nc", "a-{}-{}-b c"),
        ("中", "{[}U+4E2D{]}"),
    ],
)
def test_latex_prints_text_as_it_is(text, latex):
    assert escape_latex(text) == latex


def test_the_latex_has_the_shown_values():
    rows = pd.DataFrame({"name": ["de-1"], "gap": [-0.256], "ERT": [np.nan]})
    latex = as_latex(Table(rows, "Gaps", {"gap": ".1%"}, missing="never")).decode()
    assert r"de-1 & $-$25.6\% & never \\" in latex
    assert r"\caption{Gaps}" in latex


@needs_pdflatex
def test_any_character_compiles_wherever_it_stands(tmp_path):
    codes = [*range(0x400), *range(0x1E00, 0x1F00), *range(0x2000, 0x2300), 0x2605, 0x1F600]
    texts = ["".join(map(chr, codes[start : start + 16])) for start in range(0, len(codes), 16)]
    rows = pd.DataFrame({"[a long heading] *of\\ several lines": [*texts, "[1]", "*", ""]})
    log = pdflatex_log(tmp_path, as_latex(Table(rows, "".join(texts[:16]))))
    assert "Missing character" not in log


@needs_pdflatex
def test_tables_of_any_size_fit_the_pages_of_a_paper(tmp_path):
    shapes = {"wide": (2, 200), "long": (900, 2), "empty": (0, 3)}
    for name, shape in shapes.items():
        rows = pd.DataFrame(np.full(shape, 1234.0)).assign(remark="some words " * 5)
        (tmp_path / f"{name}.tex").write_bytes(latex := as_latex(Table(rows, name)))
        assert latex.count(b"1234") >= np.prod(shape)
    paper = rb"""\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}
        \begin{document}\input{wide}\input{long}\input{empty}\typeout{The end}\end{document}"""
    log = pdflatex_log(tmp_path, paper)
    assert "The end" in log
    assert "Overfull" not in log
    assert "too large" not in log
