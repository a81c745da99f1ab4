from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[1] / "notebooks/lecture_exercise.ipynb"
TINY = "FUNCTIONS, INSTANCES, DIMENSIONS, BUDGET_FACTOR = [1, 2, 3, 10, 15], [1, 2], [2, 3], 20"


def test_the_notebook_is_stored_clean_and_answers_each_question(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    (settings,) = (cell for cell in code if "parameters" in cell.metadata.get("tags", ()))
    settings.source = TINY
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [{kind for output in cell.outputs for kind in output.get("data", ())} for cell in code]
    assert [bool(kinds & {"image/png", "text/html"}) for kinds in shown[-5:]] == [True] * 5
    assert not list(tmp_path.iterdir())
