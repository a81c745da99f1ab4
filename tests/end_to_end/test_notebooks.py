"""Every notebook runs, at a small size, and shows something."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.commands import ROOT

pytestmark = pytest.mark.xdist_group("end_to_end")

# What replaces the cell tagged `parameters`, and how many cells then show a table or a figure.
NOTEBOOKS = {
    "results": ('ENV = "smoke"', 5),
    "add_a_solver": ("PROBLEMS, RUNS, BUDGET_FACTOR = 3, 2, 50", 2),
}


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_is_stored_clean_and_runs(name, checkout, smoke_data):
    small, displays = NOTEBOOKS[name]
    notebook = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    for cell in code:
        if "parameters" in cell.metadata.get("tags", ()):
            cell.source = small
    NotebookClient(notebook, resources={"metadata": {"path": checkout}}).execute()
    shown = [{kind for output in cell.outputs for kind in output.get("data", ())} for cell in code]
    assert sum(bool(kinds & {"image/png", "text/html"}) for kinds in shown) >= displays
