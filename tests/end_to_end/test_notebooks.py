import nbformat
import pytest
from nbclient import NotebookClient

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
    return [
        {kind: data for output in cell.outputs for kind, data in output.get("data", {}).items()}
        for cell in code
    ]


def test_the_lecture_exercise_answers_each_question(tmp_path):
    shown = shown_by("lecture_exercise", tmp_path, TINY)
    assert [bool(kinds.keys() & {"image/png", "text/html"}) for kinds in shown[-5:]] == [True] * 5


def test_the_advice_notebook_solves_its_function(tmp_path):
    advice, figure, solution, noisy, ranking = shown_by("advice", tmp_path)
    assert "expected_aocc" in advice["text/plain"]
    assert "image/png" in figure
    assert float(solution["text/plain"].rpartition(",")[2].strip(" \n)")) < 1e-6
    assert "noisy" in noisy["text/plain"]
    assert "text/html" in ranking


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
