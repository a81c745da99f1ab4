"""The ways to start a Kedro project other than `kedro run`."""

import shutil
import sys

from tests.commands import ROOT, output_of
from tests.studies import Study

UNGUARDED = """
from kedro.framework.project import configure_project
from kedro.framework.session import KedroSession

with open("starts.txt", "a") as starts:
    starts.write("started\\n")
configure_project("bbselect")
with KedroSession.create(runtime_params={"workers": 2}) as session:
    session.run(pipeline_names=["generation", "performance"])
"""


def test_workers_do_not_run_a_script_without_a_main_guard_again(tmp_path):
    study = Study(tmp_path)
    (tmp_path / "script.py").write_text(UNGUARDED)
    output_of(sys.executable, "script.py", cwd=tmp_path)
    assert (tmp_path / "starts.txt").read_text() == "started\n"
    assert len(study.table("performance"))


def test_the_module_runs_on_an_archive_and_leaves_another_project_alone(tmp_path):
    Study(source := tmp_path / "source")
    archive = shutil.make_archive(tmp_path / "conf-bbselect", "gztar", source, "conf")
    study = Study(other := tmp_path / "other")
    shutil.rmtree(other / "conf")
    (other / "pyproject.toml").write_text("[tool.kedro]\npackage_name = 'spaceflights'\n")
    options = ("--pipelines=generation", f"--conf-source={archive}")
    printed = output_of(sys.executable, "-m", "bbselect", *options, cwd=other)
    assert len(study.table("problems")) == 4 * 3  # as the archive says
    assert {path.name for path in other.iterdir()} == {"pyproject.toml", "data"}
    assert "WARNING" not in printed


def test_in_a_checkout_kedro_viz_gets_row_counts(tmp_path):
    Study(tmp_path)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    printed = output_of(sys.executable, "-m", "bbselect", "run", "--tags=generation", cwd=tmp_path)
    assert '"problems": {"rows": 12,' in (tmp_path / ".viz/stats.json").read_text()
    assert "WARNING" not in printed
