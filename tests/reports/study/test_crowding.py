from pathlib import Path

import pandas as pd
import pytest
from kedro.config import OmegaConfigLoader

from bbselect.optimizers.registry import PORTFOLIO
from bbselect.pipelines.generation.parameters import GenerationParameters
from bbselect.pipelines.reporting.nodes import find_crowded_sets
from bbselect.reports.page import Plot, Table
from tests.pipelines.reporting.made_up_study import (
    ma_bbob_problems,
    made_up_study,
    own_problems,
    run_reporting,
)

CONF = Path(__file__).parents[3] / "conf"


def shown(study):
    """Everything that the report says about training sets and selectors, figures included."""
    catalog = run_reporting(study)
    texts = [catalog.load("replication").to_csv()]
    for section in catalog.load("training_sets_section"), catalog.load("selectors_section"):
        texts += section.findings
        for block in section.blocks:
            if isinstance(block, Plot):
                figure = block.draw()
                texts += [
                    text.get_text() for text in figure.findobj(lambda it: hasattr(it, "get_text"))
                ]
            else:
                texts.append(block.rows.to_csv() if isinstance(block, Table) else block)
    return texts


def test_crowded_greedy_sets_are_nowhere_in_the_report_and_it_says_why():
    study = made_up_study(ma_bbob_problems(mixtures=52), PORTFOLIO, repetitions=[4])
    claims, *texts = shown(study)
    (note,) = {text for text in texts if "greedy" in text}
    assert "greedy sets of 24 are withheld. With 4 sets, a method takes 96% of the 100" in note
    assert "repetitions to 2 at most" in note
    assert any("random 1" in text for text in texts)
    (row,) = (line for line in claims.splitlines() if "greedy" in line)
    assert row.endswith("they take 96% of the problems,,withheld")
    assert "Table 1, random sets of 24" in claims


def test_the_sizes_that_fit_are_still_compared():
    study = made_up_study(own_problems(100), sizes=[10, 70], repetitions=[6, 1])
    catalog = run_reporting(study)
    ratio, note = catalog.load("training_sets_section").findings
    assert "greedy set of 10 lie" in ratio
    assert "size 70" not in ratio
    assert "greedy sets of 70 are withheld" in note
    assert "Lower their size" in note


def test_a_report_of_crowded_sets_alone_explains_its_emptiness():
    study = made_up_study(own_problems(50), methods=["greedy", "clusters"])
    assert "clusters and greedy sets of 24 are withheld" in " ".join(shown(study)[1:])


@pytest.mark.parametrize(
    ("methods", "withheld"), [(["greedy", "matched"], ["matched"]), (["matched"], [])]
)
def test_matched_sets_have_a_smaller_pool_and_a_lone_method_is_in_no_comparison(methods, withheld):
    study = made_up_study(own_problems(40), methods=methods, sizes=[12])
    inputs = (
        study[name] for name in ("instance_sets", "selected_features", "params:instance_selection")
    )
    assert find_crowded_sets(*inputs)["method"].tolist() == withheld


@pytest.mark.parametrize("env", ["base", "smoke", "paper"])
def test_the_shipped_sizes_are_all_reported(env):
    parameters = OmegaConfigLoader(
        CONF, env, base_env="base", default_run_env="base", merge_strategy={"parameters": "soft"}
    )["parameters"]
    count = GenerationParameters(**parameters["generation"]).problem_count(None)
    features = pd.DataFrame({"dimension": 2, "problem": range(count)})
    choice = parameters["instance_selection"]
    sets = pd.concat(
        features[: size * repetitions].assign(method=method, size=size)
        for size, repetitions in zip(choice["sizes"], choice["repetitions"], strict=True)
        for method in ("random", "greedy")
    )
    assert find_crowded_sets(sets, features, None).empty
