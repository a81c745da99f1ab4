"""The inputs of `reporting` for made-up measurements, through the real nodes in between."""

import numpy as np
import pandas as pd
from kedro.io import DataCatalog, MemoryDataset
from kedro.runner import SequentialRunner

from bbselect.pipelines.feature_selection.nodes import normalise_features, prune_features
from bbselect.pipelines.feature_selection.parameters import FeatureSelectionParameters
from bbselect.pipelines.features import FeatureParameters
from bbselect.pipelines.instance_selection.nodes import choose_instances, measure_diversity
from bbselect.pipelines.instance_selection.parameters import InstanceSelectionParameters
from bbselect.pipelines.measure_parameters import MeasureParameters
from bbselect.pipelines.modeling.nodes import (
    evaluate_selectors,
    reserve_problems,
    tabulate_portfolio,
)
from bbselect.pipelines.modeling.parameters import ModelingParameters
from bbselect.pipelines.performance.nodes import compare_portfolios
from bbselect.pipelines.performance.parameters import PerformanceParameters
from bbselect.pipelines.reporting import create_pipeline
from bbselect.pipelines.transfer_parameters import TransferParameters
from bbselect.problems.table import KEY
from bbselect.selection.instances import SET_KEY
from tests.pipelines.test_selection_pipelines import KeptDataset

SAMPLING = FeatureParameters(
    engine="compiled", points_factor=500, repeats=5, y_scaling="min_max", ic_start=0, seed=0
)


class Guess:
    """A selector that costs nothing to train, and chooses by the digits of the first feature."""

    def __init__(self, algorithms, random):
        self.algorithms, self.salt = np.array(algorithms), random.integers(1000, 9000)

    def select(self, features):
        digits = (self.salt * features.iloc[:, 0]).astype(int)
        return pd.Series(self.algorithms[digits % len(self.algorithms)], features.index)


def ma_bbob_problems(dimensions=(2,), mixtures=40, instances=2):
    rows = [(f"f{f}-i{i}", "bbob", 1, f) for f in range(1, 25) for i in range(instances)]
    rows += [(f"k{number}", "generated", 2 + number % 23, 0) for number in range(mixtures)]
    table = pd.DataFrame(rows, columns=["problem", "kind", "components", "function"])
    return pd.DataFrame({"dimension": dimensions}).merge(table, how="cross")


def own_problems(count=30, dimension=7):
    names = [f"p{number}" for number in range(count)]
    return pd.DataFrame({"dimension": dimension, "problem": names, "kind": "own"})


def made_up_study(
    problems,
    algorithms=("GOMEA", "MultiBFGS", "RCobyla", "modcma"),
    features=("ic.m0", "ic.h_max", "disp.ratio"),
    methods=("random", "greedy", "bbob"),
    sizes=(24,),
    repetitions=(2,),
    partial=(),
    performance=None,
    selector=None,
    modeling=None,
):
    """The algorithms in `partial` run on every third problem.

    `selector` makes a selector from the label of its training set.
    """
    random = np.random.default_rng(0)
    keys = problems[KEY]
    values = pd.DataFrame(random.random((len(keys), len(features))), columns=list(features))
    values = keys.assign(engine="compiled").join(values)
    drawn = pd.concat(
        [keys.assign(algorithm=name) for name in algorithms]
        + [keys[::3].assign(algorithm=name) for name in partial],
        ignore_index=True,
    ).assign(engine="compiled", runs=3, aocc=lambda rows: random.random(len(rows)))
    performance = drawn if performance is None else performance
    pruning = FeatureSelectionParameters(
        correlation_threshold=0.9, absolute_correlation=True, drop_constant=True
    )
    choosing = InstanceSelectionParameters(
        methods=methods,
        match=["p1*"],
        sizes=sizes,
        repetitions=repetitions,
        greedy_rule="nearest",
        seed=0,
    )
    modeling = ModelingParameters(
        **{"portfolio": None, "ties": "better_mean", "sbs": "all_problems", "seed": 0}
        | (modeling or {})
    )
    audit = prune_features(values, pruning)
    selected = normalise_features(values, audit)
    sets = choose_instances(problems, selected, choosing)
    reserved = reserve_problems(problems, performance, modeling)
    aocc = tabulate_portfolio(performance, modeling, reserved)
    selector = selector or (lambda label: Guess(aocc.columns.drop(KEY), random))
    selectors = {label: selector(label) for label, _ in sets.groupby(SET_KEY)}
    return {
        "package_versions": {"numpy": "0.1"},
        "problems": problems,
        "performance": performance,
        "portfolios": compare_portfolios(performance),
        "features": values,
        "feature_audit": audit,
        "selected_features": selected,
        "instance_sets": sets,
        "set_diversity": measure_diversity(sets, selected),
        "portfolio_aocc": aocc,
        "selectors": selectors,
        "gap_closed": evaluate_selectors(
            selectors, problems, sets, selected, aocc, modeling, reserved
        ),
        "params:features": SAMPLING,
        "params:instance_selection": choosing,
        "params:measure": MeasureParameters(),
        "params:transfer": TransferParameters(),
        "params:modeling": modeling,
        "params:performance": PerformanceParameters(
            algorithms=["modcma"],
            engine="compiled",
            runs=3,
            bbob_runs=4,
            budget_factor=2000,
            seed=0,
        ),
    }


def run_reporting(study, *outputs, **datasets):
    """Only as far as the `outputs`, or the sections unless the figures have a dataset.

    Returns the catalog.
    """
    pipeline = create_pipeline()
    if outputs:
        pipeline = pipeline.to_outputs(*outputs)
    elif "figures" not in datasets:
        pipeline = pipeline - pipeline.from_nodes("draw_figures")
    kept = {name: KeptDataset(copy_mode="assign") for name in pipeline.all_outputs()}
    empty = {
        name: {} if name.startswith("params:") else pd.DataFrame() for name in pipeline.inputs()
    }
    inputs = {name: MemoryDataset(data) for name, data in (empty | study).items()}
    catalog = DataCatalog(inputs | kept | datasets)
    SequentialRunner().run(pipeline, catalog)
    return catalog
