import warnings

import pytest

from bbselect.pipeline_registry import STUDY, register_pipelines
from bbselect.pipelines.wiring import PLAIN, Wiring


@pytest.mark.parametrize("wiring", [PLAIN, Wiring(True, True), Wiring(suites=True, transfer=True)])
def test_the_study_is_seven_groups_that_no_other_group_interrupts(wiring):
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Namespace .* is interrupted")
        pipelines = register_pipelines(wiring)
    study = pipelines["__default__"]
    groups = study.group_nodes_by("namespace")
    assert {group.name for group in groups} - {"choose_solver_problems"} == set(STUDY)
    # The report needs two tables of `modeling` that are not stored, so it runs their nodes too.
    borrowed = {"reporting": study.only_nodes("gather_features", "reserve_problems").nodes}
    for name in STUDY:
        own = study.only_nodes_with_tags(name).nodes
        assert {*own, *borrowed.get(name, [])} == set(pipelines[name].nodes)
    assert {"problems", "figures", "params:modeling"} <= study.datasets()


def test_a_shared_node_has_one_name():
    pipelines = register_pipelines()
    for name in ("__default__", "modeling", "redraw", "own_data"):
        (node,) = pipelines[name].only_nodes("train_selectors").nodes
        assert node.name == "modeling.train_selectors"
