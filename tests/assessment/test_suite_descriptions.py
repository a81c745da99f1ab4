"""The suites' names, groups and targets, against cocoex and cocopp."""

import json
import subprocess
import sys

import cocoex
import numpy as np
import pytest

from bbselect.assessment.function_groups import FUNCTION_NAMES, function_name, group_of
from bbselect.assessment.suite_descriptions import describe
from bbselect.errors import InputError
from bbselect.running.targets import HITTING_TIME_COLUMNS, LOG_TARGETS

COCOPP_TARGETS = """
import json
from bbselect.formats.cocopp import import_offline
beds = import_offline().testbedsettings
classes = {
    "bbob": beds.GECCOBBOBTestbed,
    "bbob-constrained": beds.CONSBBOBTestbed,
    "bbob-biobj": beds.GECCOBiObjBBOBTestbed,
}
targets = {name: list(it.settings["pprldmany_target_values"]) for name, it in classes.items()}
json.dump(targets, open("targets.json", "w"))
"""


def test_the_targets_are_those_of_cocopps_ecdfs(tmp_path):
    subprocess.run([sys.executable, "-c", COCOPP_TARGETS], cwd=tmp_path, check=True)
    for suite, theirs in json.loads((tmp_path / "targets.json").read_text()).items():
        targets = describe(suite).targets
        np.testing.assert_allclose(targets.values, theirs, rtol=1e-12)
        recorded = describe(suite).recorded
        assert len(set(recorded.columns)) == len(recorded)
        assert {*targets.columns, *HITTING_TIME_COLUMNS} <= set(recorded.columns)


def test_the_usual_columns_are_named_by_their_exponents():
    assert [f"hit_{exponent:+.1f}" for exponent in LOG_TARGETS] == HITTING_TIME_COLUMNS


@pytest.mark.parametrize(
    ("suite", "expected"),
    [
        ("my own", [10, 1, 1e-5, 1e-8]),
        ("bbob-constrained", [10, 1, 1e-5, 1e-6]),
        ("bbob-biobj", [1, 1e-5]),
    ],
)
def test_a_precision_beyond_a_suites_targets_becomes_its_nearest(suite, expected):
    targets = describe(suite).targets
    assert targets.within([10, 1, 1e-5, 1e-8]) == pytest.approx(expected)
    assert targets.values[targets.index(expected[-1])] == targets.solved
    with pytest.raises(InputError, match="3 is not a target"):
        targets.index(3)


def test_biobjective_names_and_groups_follow_the_two_functions_that_cocoex_names():
    groups = {}
    for problem in cocoex.Suite("bbob-biobj", "instances: 1", "dimensions: 2"):
        pair = [int(part[6:9]) for part in problem.name.split("__")]
        names = function_name("bbob-biobj", problem.id_function).split("/")
        assert names == [FUNCTION_NAMES[it] for it in pair]
        in_bbob = tuple(group_of("bbob", it) for it in pair)
        groups.setdefault(in_bbob, []).append(problem.id_function)
    assert list(describe("bbob-biobj").groups.values()) == list(groups.values())


def test_constrained_names_and_groups_give_the_number_of_constraints():
    counts = {"1": 1, "3": 3, "9": 9, "9+3d/4": 24, "9+3d/2": 39, "9+9d/2": 99}
    groups = describe("bbob-constrained").groups
    for problem in cocoex.Suite("bbob-constrained", "instances: 1", "dimensions: 20"):
        count = function_name("bbob-constrained", problem.id_function).partition("m=")[2]
        assert counts[count] == problem.number_of_constraints
        _, by_count = (name for name, members in groups.items() if problem.id_function in members)
        assert by_count.split()[0] == count
