"""Any part of the study runs on what a finished run has stored."""

import shutil

import pytest
from kedro.framework import project
from kedro.framework.session import KedroSession

from bbselect.errors import InputError
from bbselect.pipeline_registry import register_pipelines
from tests.commands import write_conf
from tests.studies import Study

NODES = [node.short_name for node in register_pipelines()["__default__"].nodes]


def session_in(folder):
    project.configure_project("bbselect")
    return KedroSession.create(folder, runtime_params={"workers": 1})


@pytest.fixture(scope="module")
def reported(finished_study, tmp_path_factory):
    """A study that has run to its end."""
    folder = shutil.copytree(finished_study, tmp_path_factory.mktemp("reported") / "study")
    Study(folder).run("__default__", "", "--tags", "reporting")
    return Study(folder)


def written(study, pattern):
    (file,) = study.folder.glob(f"data/0*/{pattern}")
    return file.stat().st_mtime_ns, file.read_bytes()


def test_from_every_node_on_all_inputs_are_stored(reported):
    with session_in(reported.folder) as session:
        catalog = session.load_context().catalog
        for name in NODES:
            part = project.pipelines["__default__"].filter(from_nodes=[name])
            assert name in {node.short_name for node in part.nodes}
            assert all(map(catalog.exists, part.inputs())), name


def test_figures_are_drawn_again_and_nothing_is_trained(reported):
    selectors, report = written(reported, "selectors.parquet"), written(reported, "report.html")
    reported.run("__default__", "", "--from-nodes", "draw_figures")
    assert written(reported, "selectors.parquet") == selectors
    assert written(reported, "report.html")[0] > report[0]


def test_a_plain_session_trains_again_to_the_same_result(study):
    time, content = written(study, "gap_closed.parquet")
    shards = study.shards()
    with session_in(study.folder) as session:
        session.run(from_nodes=["train_selectors"], to_nodes=["modeling.evaluate_selectors"])
    assert written(study, "gap_closed.parquet")[0] > time
    assert written(study, "gap_closed.parquet")[1] == content
    assert study.shards() == shards


def test_a_part_is_refused_if_the_data_behind_its_in_memory_input_is_out_of_date(study):
    changed = "feature_selection.correlation_threshold=0.5"
    assert "out of date" in study.error("modeling", changed, "--nodes", "train_selectors")


def test_the_advice_for_an_outdated_part_names_all_that_must_run(reported):
    changed = "instance_selection.seed=1"
    message = reported.error("__default__", changed, "--from-nodes", "train_selectors")
    assert message.endswith("--pipelines instance_selection,modeling,reporting\n")


def test_the_users_catalog_decides_what_is_in_memory(tmp_path):
    write_conf(tmp_path, "local", catalog={"feature_audit": {"type": "MemoryDataset"}})
    with session_in(tmp_path) as session:
        session.load_context()
        part = project.pipelines["__default__"].filter(node_names=["normalise_features"])
    assert [node.short_name for node in part.nodes] == ["prune_features", "normalise_features"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tags": ["reports"]}, "Did you mean 'reporting'"),
        ({"node_namespaces": ["modelling"]}, "Did you mean 'modeling'"),
        ({"to_nodes": ["modeling.train"]}, "Did you mean 'modeling.train_selectors'"),
        ({"tags": ["generation"], "from_nodes": ["draw_figures"]}, "no nodes"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(InputError, match=message):
        register_pipelines()["__default__"].filter(**options)
