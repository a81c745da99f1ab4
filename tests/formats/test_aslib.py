import arff
import numpy as np
import pandas as pd
import pytest
import yaml

from bbselect.configuration import LayeredConfigLoader
from bbselect.errors import InputError
from bbselect.formats.aslib import read_scenario
from bbselect.pipelines.export.nodes import export_aslib
from bbselect.pipelines.own_data.nodes import import_tables
from bbselect.pipelines.own_data.parameters import OwnDataParameters

FILES = {
    "description.txt": """\
scenario_id: TOY
performance_measures: [runtime, quality]
maximize: [false, true]
performance_type: [runtime, solution_quality]
algorithm_cutoff_time: 100
algorithm_cutoff_memory: ?
""",
    "feature_values.arff": """\
@RELATION FEATURE_VALUES_TOY
@ATTRIBUTE instance_id STRING
@ATTRIBUTE repetition NUMERIC
@ATTRIBUTE dimension NUMERIC
@ATTRIBUTE probe NUMERIC
@ATTRIBUTE shape {flat, steep}
@DATA
dir/a.cnf,1,10,1,flat
dir/a.cnf,2,10,3,flat
sum,1,20,?,steep
sum,2,20,5,steep
blank,1,?,?,?
""",
    "algorithm_runs.arff": """\
@RELATION ALGORITHM_RUNS_TOY
@ATTRIBUTE instance_id STRING
@ATTRIBUTE repetition NUMERIC
@ATTRIBUTE algorithm STRING
@ATTRIBUTE runtime NUMERIC
@ATTRIBUTE quality NUMERIC
@ATTRIBUTE runstatus {ok , timeout , memout , crash}
@DATA
dir/a.cnf, 1, x, 4, 1, ok
dir/a.cnf, 2, x, 100, 2, timeout
dir/a.cnf, 1, y, 0.5, 3, crash
sum, 1, x, ?, 4, memout
sum, 1, y, 7, 5, ok
blank, 1, x, 1, 6, ok
blank, 1, y, 1, 7, ok
absent, 1, x, 1, 8, ok
""",
}


def write(folder, old="", new=""):
    for name, text in FILES.items():
        (folder / name).write_text(text.replace(old, new))
    return folder


def imported(folder, **settings):
    loader = LayeredConfigLoader(
        folder / "conf", runtime_params={"own_data": settings} if settings else {}
    )
    parameters = OwnDataParameters(**loader["parameters"]["own_data"])
    _, features, performance, *_ = import_tables(read_scenario(folder), None, parameters)
    scores = performance.pivot(index="problem", columns="algorithm", values="aocc")
    values = features.set_index("problem").drop(columns=["dimension", "engine"])
    return values, scores, performance["measure"][0]


def test_a_scenario_needs_no_settings(tmp_path, caplog):
    features, scores, measure = imported(write(tmp_path))
    assert list(features) == ["dimension_", "probe", "shape_flat", "shape_steep"]
    assert features.to_numpy().tolist() == [[10, 2, 1, 0], [20, 5, 0, 1]]
    assert (-scores).to_numpy().tolist() == [[502, 1000], [1000, 7]]
    assert measure == "negated PAR10"
    assert "without any feature value (2): absent, blank" in caplog.text


def test_a_runtime_beyond_the_cutoff_is_a_timeout(tmp_path):
    assert imported(write(tmp_path, "y, 7,", "y, 101,"))[1].at["sum", "y"] == -1000


def test_another_measure_has_its_own_direction_and_failures_count_as_its_worst(tmp_path):
    features, scores, measure = imported(
        write(tmp_path), measure="quality", features={"ignore": "shape*"}
    )
    assert (scores.to_numpy().tolist(), measure) == ([[1.5, 1], [1, 5]], "quality")
    assert list(features) == ["dimension_", "probe"]


@pytest.mark.parametrize(
    ("edit", "settings", "message"),
    [
        (("time: 100", "time: '?'"), {}, "3 failed runs, and PAR10 needs a cut-off"),
        (("maximize", "maximise"), {}, "maximize: Field required"),
        (("[false, true]", "false"), {}, "for each measure"),
        (("[false, true]", "[false"), {}, "Cannot read .*description.txt"),
        ((), {"better": "higher"}, "says that lower PAR10 is better"),
        ((), {"measure": "qualty"}, "Did you mean 'quality'"),
    ],
)
def test_what_does_not_fit_is_named(tmp_path, edit, settings, message):
    with pytest.raises(InputError, match=message):
        imported(write(tmp_path, *edit), **settings)


def test_a_timeout_cannot_beat_every_finished_run(tmp_path):
    scores = imported(write(tmp_path, "100, 2, timeout", "100, 99, timeout"), measure="quality")[1]
    assert scores.at["dir/a.cnf", "x"] == 1


def test_performance_is_no_feature_of_a_scenario(tmp_path, caplog):
    values = np.random.default_rng(0).random((40, 3))
    table = pd.DataFrame(values, columns=["u", "x", "y"]).rename_axis("problem").rename(str)
    features = table[["u"]].assign(leak=table["x"]).reset_index()
    runs = table[["x", "y"]].reset_index().melt("problem", var_name="algorithm", value_name="aocc")
    export_aslib(features.assign(dimension=2), runs.assign(dimension=2))(tmp_path)
    assert list(imported(tmp_path / "bbselect_2d")[0]) == ["u"]
    assert "leak is not used as a feature" in caplog.text


@pytest.fixture
def exported(tmp_path):
    ids = pd.Index([f"it's {n}, 50%" for n in range(6)], name="problem")
    values = np.random.default_rng(0).random((6, 5))
    values[2, 1] = np.nan
    table = pd.DataFrame(values, ids, ["a", "algorithm", "c", "x", "y z"])
    features, scores = table.iloc[:, :3], table.iloc[:, 3:]
    performance = scores.reset_index().melt("problem", var_name="algorithm", value_name="aocc")
    export_aslib(features.reset_index().assign(dimension=2), performance.assign(dimension=2))(
        tmp_path
    )
    return tmp_path / "bbselect_2d", features, scores


def test_an_export_reads_back(exported):
    folder, features, scores = exported
    found_features, found_scores, _ = imported(folder)
    pd.testing.assert_frame_equal(found_features, features, check_exact=True)
    pd.testing.assert_frame_equal(found_scores, scores, check_exact=True, check_names=False)
    with pytest.raises(InputError, match=r"Name one of .*bbselect_2d"):
        imported(folder.parent)


def test_an_export_explains_itself_and_its_missing_features(exported):
    folder, features, _ = exported
    assert "Algorithms: x, y z" in (folder / "readme.txt").read_text()
    files = {path.stem: arff.loads(path.read_text()) for path in folder.glob("*.arff")}
    assert len(files) == 4
    for kind, content in files.items():
        assert content["relation"] == f"{kind.upper()}_bbselect_2d"
    content = files["feature_runstatus"]
    statuses = pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])
    steps = yaml.safe_load((folder / "description.txt").read_text())["feature_steps"]
    failed = {name: statuses[step] != "ok" for step in steps for name in steps[step]["provides"]}
    np.testing.assert_array_equal(pd.DataFrame(failed)[features.columns], features.isna())
