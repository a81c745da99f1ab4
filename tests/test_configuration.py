import re
import shutil
from pathlib import Path

import fsspec
import pytest

from bbselect.configuration import LayeredConfigLoader
from bbselect.errors import InputError
from tests.commands import run_here, write_conf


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


@pytest.fixture
def conf(tmp_path):
    write_conf(tmp_path, "base", parameters={"performance": {"seed": 11, "runs": 12}})
    write_conf(tmp_path, "mine", parameters={"performance": {"runs": 13}}, globals={"workers": 1})
    return tmp_path / "conf"


def archive(conf, kind="gztar"):
    return shutil.make_archive(conf.parent / "conf-bbselect", kind, conf.parent, "conf")


def in_memory(conf):
    fsspec.filesystem("memory").put(
        str(conf), url := f"memory://{conf.parent.name}", recursive=True
    )
    return url


SOURCES = {
    "folder": lambda conf: conf.rename(conf.with_name("elsewhere")),
    "tar.gz": archive,
    "zip": lambda conf: archive(conf, "zip"),
    "archive without conf": lambda conf: shutil.make_archive(conf.parent / "flat", "gztar", conf),
    "file URL": Path.as_uri,
    "URL of an archive": lambda conf: Path(archive(conf)).as_uri(),
    "fsspec": in_memory,
}


@pytest.mark.parametrize("kind", SOURCES)
def test_every_kind_of_source_is_layered_over_the_defaults(conf, kind):
    loader = LayeredConfigLoader(SOURCES[kind](conf), "mine")
    performance = loader["parameters"]["performance"]
    assert [performance[name] for name in ("seed", "runs", "engine")] == [11, 13, "compiled"]
    assert loader["catalog"]["runs"]["workers"] == 1


@pytest.mark.parametrize("kind", ["tar.gz", "file URL", "fsspec"])
def test_a_mistake_is_named_by_its_place_in_the_source(conf, kind):
    write_conf(conf.parent, "local", parameters="performance:\n\truns: 3\n")
    source = SOURCES[kind](conf)
    printed = run_here(conf.parent, "--env=smoke", f"--conf-source={source}").output
    assert f"{source}/local/parameters.yml, line 2" in printed


@pytest.mark.parametrize(
    "source", ["memory://nothing/conf", "nothing", "nothing.zip", "nothing://conf", "."]
)
def test_a_source_without_configuration_is_refused(conf, source, monkeypatch):
    monkeypatch.chdir(conf.parent)
    with pytest.raises(InputError, match=f"configuration (in|source) {re.escape(source)}"):
        LayeredConfigLoader(source)


def test_two_loaders_keep_their_own_globals(conf):
    mine, plain = LayeredConfigLoader(conf, "mine"), LayeredConfigLoader(conf)
    assert [loader["catalog"]["runs"]["workers"] for loader in (mine, plain)] == [1, None]
