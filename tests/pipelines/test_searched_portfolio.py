"""The problems that choose the selectors' portfolio must not test the selectors."""

import numpy as np
import pandas as pd
from kedro.io import DataCatalog, MemoryDataset
from kedro.runner import SequentialRunner

from bbselect.pipelines.modeling import ModelingParameters, create_pipeline
from bbselect.problems.table import KEY
from tests.pipelines.reporting.made_up_study import ma_bbob_problems

PROBLEMS = ma_bbob_problems(mixtures=0, instances=2)
USUAL = np.random.default_rng(0).uniform(0.1, 1, (len(PROBLEMS), 21))


def run_modeling(lucky_function=None, **given):
    """Each function is a test set. `lucky` is the worst optimizer, but on the one function."""
    results = PROBLEMS[KEY].join(pd.DataFrame(USUAL).add_prefix("usual"))
    results["lucky"] = 100.0 * (PROBLEMS["function"] == lucky_function)
    sets = PROBLEMS[KEY].assign(method="random", size=2, repetition=PROBLEMS["function"])
    inputs = {
        "problems": PROBLEMS,
        "performance": results.melt(KEY, var_name="algorithm", value_name="aocc"),
        "instance_sets": sets[sets["repetition"] <= 4],
        "selector_features": PROBLEMS[KEY].assign(x=USUAL[:, 0]),
        "params:modeling": ModelingParameters(
            **{"selector": "regression", "portfolio": None, "ties": "first", "seed": 0} | given
        ),
        "worker_count": 1,
    }
    catalog = DataCatalog({name: MemoryDataset(data) for name, data in inputs.items()})
    pipeline = create_pipeline()
    pipeline -= pipeline.only_nodes("gather_features")
    SequentialRunner().run(pipeline, catalog)
    return catalog.load("gap_closed")


def test_a_function_either_chooses_the_portfolio_or_tests_the_selectors():
    chose, tested = set(), set()
    for function in range(1, 5):
        scores = run_modeling(function)
        if "lucky" in set(scores["sbs"]):
            chose.add(function)
        if function in set(scores.query("test_method == 'random'")["test_repetition"]):
            tested.add(function)
        assert scores["vbs_aocc"].max() <= 1
    assert (chose, tested) == ({3, 4}, {1, 2})


def test_with_a_named_portfolio_every_function_tests():
    scores = run_modeling(portfolio=["usual0", "usual1"])
    assert set(scores.query("test_method == 'random'")["test_repetition"]) == {1, 2, 3, 4}
    assert set(scores.query("test_method == 'unseen'")["test_size"]) == {len(PROBLEMS) - 2}
