from itertools import product

import pytest

from bbselect.pipeline_registry import register_pipelines
from bbselect.pipelines.wiring import Wiring


@pytest.mark.parametrize(("only_on", "black_box"), list(product([False, True], repeat=2)))
@pytest.mark.parametrize(("study", "runs"), [("__default__", "runs"), ("redraw", "added_runs")])
def test_the_graph_has_an_optional_step_only_if_it_is_needed(study, runs, only_on, black_box):
    pipelines = register_pipelines(Wiring(only_on, black_box))
    assert ("selected_features" in pipelines[study].to_outputs(runs).datasets()) == only_on
    assert ("selector_feature_shards" in pipelines[study].datasets()) == black_box
    # Kedro refuses a sum that has a cycle, or two nodes that make one dataset.
    both = pipelines[study] + pipelines["selector_study"]
    assert len(both.only_nodes_with_outputs("selector_feature_shards").nodes) == 1


@pytest.mark.filterwarnings("error")  # Kedro warns of a namespace that is left and entered again
def test_with_rounds_the_runs_wait_for_the_selectors_features():
    wiring = Wiring(black_box_features=True, own_features=True, explanations=True, rounds=True)
    study = register_pipelines(wiring)["__default__"]
    assert "own_feature_shards" in study.to_outputs("round_runs").datasets()
    assert "test_problems" in study.to_outputs("runs").datasets()
