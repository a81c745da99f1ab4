"""The shipped results are what today's code computes."""

import json
from pathlib import Path

import numpy as np
import pytest

from bbselect.assessment.averages import average_runs
from bbselect.pipelines.features.nodes import sample_landscapes
from bbselect.pipelines.features.parameters import FeatureParameters
from bbselect.pipelines.generation.nodes import generate_problems
from bbselect.pipelines.generation.parameters import GenerationParameters
from bbselect.pipelines.performance.nodes import run_optimizers
from bbselect.pipelines.performance.parameters import PerformanceParameters
from bbselect.problems.table import KEY, WEIGHTS
from bbselect.workflow.storage import read_table
from tests.shards import computed

SHIPPED = Path(__file__).parents[1] / "data" / "shipped"
METHOD = json.loads((SHIPPED / "method.json").read_text())
NAMES = ["f16-i1", "k02-0001", "k04-0000", "k11-0000", "k24-0000"]


def beside_shipped(ours, table, labels):
    ours = ours.set_index(labels).select_dtypes("number")
    return ours, read_table(SHIPPED / f"{table}.parquet").set_index(labels).loc[
        ours.index, ours.columns
    ]


@pytest.fixture(scope="module")
def problems():
    few = {"with_few_components": 2, "with_many_components": 1, "bbob_instances": 1}
    table = generate_problems(GenerationParameters(**METHOD["generation"] | few))
    return table[table["problem"].isin(NAMES)]


def test_the_whole_paper_is_there_in_20_megabytes():
    runs = read_table(SHIPPED / "performance.parquet")["runs"].value_counts().to_dict()
    assert runs == {15: 2 * 11_800 * 8, 50: 2 * 120 * 8}
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) <= 20e6


def test_the_problems_cover_every_function_in_each_dimension(problems):
    is_used = problems.groupby("dimension")[WEIGHTS].max() > 0
    assert is_used.shape == (2, 24)
    assert is_used.all(axis=None)


def test_problems(problems):
    np.testing.assert_array_equal(*beside_shipped(problems, "problems", KEY))


def test_features(problems):
    ours = computed(sample_landscapes(problems, FeatureParameters(**METHOD["features"])))
    np.testing.assert_allclose(*beside_shipped(ours, "features", KEY), rtol=1e-6, atol=1e-9)


def test_performance(problems):
    runs = computed(run_optimizers(problems, PerformanceParameters(**METHOD["performance"])))
    averages = average_runs(runs).drop(columns="aocc_even_variance")  # the shipped table has none
    ours, shipped = beside_shipped(averages, "performance", [*KEY, "algorithm"])
    assert len(ours) == 2 * len(NAMES) * 8
    np.testing.assert_allclose(ours, shipped, atol=1e-6)
