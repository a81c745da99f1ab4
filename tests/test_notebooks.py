from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
TINY = "FUNCTIONS, INSTANCES, DIMENSIONS, BUDGET_FACTOR = [1, 2, 3, 10, 15], [1, 2], [2, 3], 20"


def shown_by(name, folder, parameters=None):
    """What each code cell shows, by media type. The notebook is stored clean and leaves no file."""
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    if parameters:
        (settings,) = (cell for cell in code if "parameters" in cell.metadata.get("tags", ()))
        settings.source = parameters
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    assert not list(folder.iterdir())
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
