import ast
import re
import shutil

import nbformat
import pytest
from nbclient import NotebookClient

import bbselect as bb
from tests.commands import ROOT

NOTEBOOKS = ROOT / "notebooks"
TINY = "FUNCTIONS, INSTANCES, DIMENSIONS, BUDGET_FACTOR = [1, 2, 3, 10, 15], [1, 2], [2, 3], 20"


def shown_by(name, folder, parameters=None):
    """What each code cell shows, by media type. The notebook is stored clean and leaves no file."""
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    if parameters:
        (settings,) = (cell for cell in code if "parameters" in cell.metadata.get("tags", ()))
        settings.source = parameters
    before = set(folder.iterdir())
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    assert set(folder.iterdir()) == before
    assert not [cell.source for cell in code if "Warning:" in str(cell.outputs)]
    return [
        {kind: data for output in cell.outputs for kind, data in output.get("data", {}).items()}
        for cell in code
    ]


def names_used_from_bbselect(source):
    """The dotted names that a cell imports from the package, or reads from it."""
    for node in ast.walk(ast.parse(re.sub(r"(?m)^%.*", "", source))):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) in ("bb", "bbselect"):
            names = [f"bbselect.{node.attr}"]
        else:
            names = []
        yield from (name for name in names if name.startswith("bbselect."))


def public_names():
    """The package's own names, and those that a program in the manual imports."""
    manual = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    imports = "\n".join(re.findall(r"(?m)^from bbselect\S* import [\w, ]+$", manual))
    return {f"bbselect.{name}" for name in bb.__all__} | set(names_used_from_bbselect(imports))


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_uses_only_public_names(path):
    code = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert set(names_used_from_bbselect("\n".join(code))) <= public_names()


@pytest.mark.parametrize(
    "line",
    ["from bbselect.reports.style import render", "import bbselect.jit", "bb.running.driver"],
)
def test_an_inner_name_is_noticed(line):
    assert set(names_used_from_bbselect(line)) - public_names()


def test_the_lecture_exercise_answers_each_question(checkout, tmp_path):
    # A run replaces kedro-viz's statistics, so it gets a project of its own.
    project = shutil.copytree(
        checkout, tmp_path / "project", ignore=shutil.ignore_patterns("data", ".viz")
    )
    for written in ("data", ".viz"):
        (project / written).mkdir()
    shown = shown_by("lecture_exercise", project, f'{TINY}\nDATA_DIR, WORKERS = "data/lecture", 1')
    assert [bool(kinds.keys() & {"image/png", "text/html"}) for kinds in shown[-5:]] == [True] * 5


def test_the_advice_notebook_solves_its_function(tmp_path):
    advice, figure, solution, noisy, ranking = shown_by("advice", tmp_path)
    assert "expected_aocc" in advice["text/plain"]
    assert "image/png" in figure
    assert float(solution["text/plain"].rpartition(",")[2].strip(" \n)")) < 1e-6
    assert "noisy" in noisy["text/plain"]
    assert "text/html" in ranking


def test_the_ode_notebook_fits_as_well_as_the_true_rates(tmp_path):
    _, rates, ratio, fit, solvers = shown_by("fit_an_ode", tmp_path)
    assert "fitted" in rates["text/html"]
    assert float(ratio["text/plain"]) <= 1
    assert "image/png" in fit.keys() & solvers.keys()


@pytest.mark.xdist_group("end_to_end")
def test_the_results_notebook_loads_through_the_catalog(checkout, smoke_data):
    *_, means, _, _, figure, choices = shown_by("results", checkout, 'ENV = "smoke"')
    assert "modcma" in means["text/html"]
    assert "image/png" in figure
    assert "problems" in choices["text/html"]


def test_the_solver_notebook_ranks_its_solver(tmp_path):
    *_, means, figure = shown_by(
        "add_a_solver", tmp_path, "PROBLEMS, RUNS, BUDGET_FACTOR = 3, 2, 50"
    )
    assert "hill_climber" in means["text/html"]
    assert "image/png" in figure
