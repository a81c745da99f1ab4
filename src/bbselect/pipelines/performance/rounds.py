"""The steps that `instance_selection.rounds` adds, which choose the runs to train on."""

import pandas as pd
from kedro.pipeline import Node, Pipeline

from bbselect.pipelines import modeling
from bbselect.pipelines.instance_selection import InstanceSelectionParameters
from bbselect.pipelines.measure_parameters import MeasureParameters
from bbselect.pipelines.modeling import ModelingParameters
from bbselect.pipelines.performance.nodes import measure_performance
from bbselect.pipelines.performance.parameters import PerformanceParameters
from bbselect.pipelines.wiring import Wiring
from bbselect.problems.table import KEY
from bbselect.selection.rounds.study import StudyRounds, candidates, set_aside
from bbselect.workflow.round_shards import RoundPlan


def choose_test_problems(problems: pd.DataFrame, sets: InstanceSelectionParameters) -> pd.DataFrame:
    """Choose the only problems that every optimizer is sure to run on."""
    assert sets.rounds is not None
    return set_aside(problems, sets.rounds.test_problems, sets.rounds.budget)


def run_in_rounds(
    problems: pd.DataFrame,
    test_problems: pd.DataFrame,
    features: pd.DataFrame,
    *,
    sets: InstanceSelectionParameters,
    selector: ModelingParameters,
    measure: MeasureParameters,
    parameters: PerformanceParameters,
) -> RoundPlan:
    """Plan the rounds for the selector's portfolio, among all but the test problems."""
    assert sets.rounds is not None
    pool = candidates(problems, test_problems)
    rounds = StudyRounds(
        sets.rounds.design(sets.seed),
        pool[KEY].merge(features, on=KEY),
        selector.portfolio_among(parameters.names),
    )
    return RoundPlan(rounds, pool, parameters.plan, measure.for_runs_of(parameters.budget_factor))


def steps_for_rounds(wiring: Wiring) -> Pipeline:
    return Pipeline(
        [
            modeling.create_pipeline(wiring).to_outputs("selector_features"),
            Node(
                choose_test_problems,
                inputs=["problems", "params:instance_selection"],
                outputs="test_problems",
                name="choose_test_problems",
            ),
            Node(
                run_in_rounds,
                inputs={
                    "problems": "problems",
                    "test_problems": "test_problems",
                    "features": "selector_features",
                    "sets": "params:instance_selection",
                    "selector": "params:modeling",
                    "measure": "params:measure",
                    "parameters": "params:performance",
                },
                outputs="round_runs",
                name="run_in_rounds",
            ),
            Node(
                measure_performance,
                inputs=["round_runs", "params:measure", "params:performance"],
                outputs="round_performance",
                name="average_round_runs",
            ),
        ]
    )
