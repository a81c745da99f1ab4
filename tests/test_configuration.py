from pathlib import Path

from bbselect.configuration import LayeredConfigLoader
from tests.commands import write_conf


def test_each_layer_overlays_those_below(tmp_path):
    names = ["seed", "runs", "bbob_runs", "budget_factor"]
    write_conf(tmp_path, "base", parameters={"performance": dict.fromkeys(names, 11)})
    write_conf(tmp_path, "smoke", parameters={"performance": dict.fromkeys(names[2:], 12)})
    write_conf(tmp_path, "local", parameters={"performance": {"budget_factor": 13}})
    typed = {"features": {"repeats": 14}}
    parameters = LayeredConfigLoader(tmp_path / "conf", "smoke", runtime_params=typed)["parameters"]
    assert [parameters["performance"][name] for name in names] == [11, 3, 12, 13]
    assert parameters["performance"]["engine"] == "compiled"
    assert parameters["features"]["repeats"] == 14


def test_an_own_environment_moves_the_catalog(tmp_path):
    write_conf(tmp_path, "mine", globals={"data_dir": "~/study"})
    catalog = LayeredConfigLoader(tmp_path / "conf", "mine", runtime_params={})["catalog"]
    assert Path(catalog["report"]["filepath"]) == Path.home() / "study/08_reporting/report.html"


def test_a_dataset_is_replaced_whole(tmp_path):
    write_conf(tmp_path, "local", catalog={"runs": {"type": "MemoryDataset"}})
    catalog = LayeredConfigLoader(tmp_path / "conf", runtime_params={})["catalog"]
    assert catalog["runs"] == {"type": "MemoryDataset"}
    assert "problems" in catalog


def test_a_file_that_is_not_read_is_named(tmp_path, caplog):
    write_conf(tmp_path, "local", params={}, parameters_mine={})
    LayeredConfigLoader(tmp_path / "conf")
    assert "params.yml is not read" in caplog.text
    assert "parameters_mine" not in caplog.text
