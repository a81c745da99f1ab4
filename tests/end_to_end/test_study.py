import shutil

import pandas as pd
import pytest

from bbselect.pipeline_registry import STUDY
from tests.commands import run_here, write_conf
from tests.libraries import needs_modcma

pytestmark = pytest.mark.xdist_group("end_to_end")

LAST_OUTPUTS = {
    "generation": "02_intermediate/problems.parquet",
    "performance": "03_primary/performance.parquet",
    "features": "04_feature/features.parquet",
    "feature_selection": "05_model_input/selected_features.parquet",
    "instance_selection": "05_model_input/instance_sets.parquet",
    "modeling": "07_model_output/gap_closed.parquet",
    "reporting": "08_reporting/report.html",
}


def test_the_smoke_run_makes_the_report_and_its_figures(smoke_data):
    for number in range(1, 9):
        for kind, start in (("png", b"\x89PNG"), ("pdf", b"%PDF")):
            (figure,) = (smoke_data / "08_reporting/figures").glob(f"fig{number}_*.{kind}")
            assert figure.read_bytes().startswith(start)
    performance = pd.read_parquet(smoke_data / LAST_OUTPUTS["performance"])
    problems = pd.read_parquet(smoke_data / LAST_OUTPUTS["generation"])
    assert len(performance) == 8 * len(problems)
    assert performance["aocc"].between(0, 1).all()
    assert set(performance["engine"]) == {"compiled"}


def test_the_log_has_a_line_a_step_and_ends_with_the_report(smoke_log, smoke_data):
    lines = smoke_log.splitlines()
    steps = [line for line in lines if " INFO [" in line]
    assert f"[{len(steps)}/{len(steps)}]" in steps[-1]
    assert len(lines) - len(steps) <= 8, smoke_log
    assert lines[-1].endswith(str(smoke_data / LAST_OUTPUTS["reporting"]))


@pytest.mark.parametrize("pipeline", STUDY)
def test_a_pipeline_alone_remakes_its_output_from_what_is_saved(smoke_data, tmp_path, pipeline):
    remade = shutil.copytree(smoke_data, tmp_path / "data/smoke") / LAST_OUTPUTS[pipeline]
    remade.unlink()
    result = run_here(tmp_path, "--env=smoke", f"--pipelines={pipeline}")
    assert result.exit_code == 0, result.output
    first = smoke_data / LAST_OUTPUTS[pipeline]
    if pipeline == "reporting":
        assert remade.read_text("utf-8").count("<img") == first.read_text("utf-8").count("<img") > 7
    else:
        pd.testing.assert_frame_equal(pd.read_parquet(remade), pd.read_parquet(first))


def test_own_data_does_not_replace_a_study_unasked(smoke_data, tmp_path):
    shutil.copytree(smoke_data, tmp_path / "data")
    result = run_here(tmp_path, "--pipelines=own_data")
    assert result.exit_code == 1
    assert "own_data would replace" in result.output


@needs_modcma
def test_the_study_runs_on_the_libraries(tmp_path):
    tiny = {
        "generation": {"with_few_components": 2, "bbob_instances": 0},
        "performance": {"budget_factor": 40},
        "instance_selection": {"sizes": [4], "repetitions": [2]},
    }
    write_conf(tmp_path, "local", parameters=tiny, globals={"workers": 1})
    result = run_here(tmp_path, "--env=libraries")
    assert result.exit_code == 0, result.output
    data = tmp_path / "data/libraries"
    for pipeline, rows in (("performance", 8 * 8), ("features", 8)):
        engines = pd.read_parquet(data / LAST_OUTPUTS[pipeline])["engine"]
        assert engines.tolist() == ["libraries"] * rows
    assert "The selectors" in (data / LAST_OUTPUTS["reporting"]).read_text("utf-8")
