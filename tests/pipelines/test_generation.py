import ioh
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bbselect.optimizers.registry import built_in
from bbselect.pipelines.generation.nodes import generate_problems
from bbselect.pipelines.generation.parameters import GenerationParameters
from bbselect.problems.outliers import NO_OUTLIERS
from bbselect.problems.table import INSTANCES, KEY, WEIGHTS, from_table
from bbselect.workflow.table_shards import RunPlan


def generate(few, many, dimensions=(2, 5), bbob=2, seed=0):
    return generate_problems(
        GenerationParameters(
            dimensions=list(dimensions),
            with_few_components=few,
            with_many_components=many,
            bbob_instances=bbob,
            seed=seed,
        )
    )


@pytest.fixture(scope="module")
def problems():
    return generate(50, 5)


def test_counts_by_active_components(problems):
    for _, rows in problems.groupby("dimension"):
        counts = (rows[WEIGHTS] > 0).sum(axis=1).value_counts().to_dict()
        assert counts == {1: 48} | dict.fromkeys(range(2, 6), 50) | dict.fromkeys(range(6, 25), 5)


def test_mixtures_follow_the_papers_distributions(problems):
    generated = problems[problems["kind"] == "generated"]
    weights = generated[WEIGHTS].to_numpy()
    instances = generated[INSTANCES].to_numpy()[weights > 0]
    np.testing.assert_allclose(weights.sum(axis=1), 1)
    assert set(instances) == set(range(1, 101))
    assert stats.chisquare((weights > 0).sum(axis=0)).pvalue > 0.001
    assert stats.kstest(generated["optimum_2"], stats.uniform(-5, 10).cdf).pvalue > 0.001


def test_a_smaller_study_is_a_subset_of_a_larger_one(problems):
    small = generate(3, 1, dimensions=[5], bbob=1).set_index(KEY)
    pd.testing.assert_frame_equal(small, problems.set_index(KEY).loc[small.index], check_exact=True)


def test_a_rescaled_bbob_instance_orders_points_as_bbob_does(problems):
    rescaled = from_table(problems[problems["dimension"] == 5])["f15-i2"]
    points = np.random.default_rng(0).uniform(-5, 5, (50, 5))
    assert (
        np.argsort(rescaled(points)).tolist()
        == np.argsort(ioh.get_problem(15, 2, 5)(points)).tolist()
    )


def test_a_larger_study_keeps_the_full_shards_of_a_smaller_one():
    def run_shards(few, many):
        plan = RunPlan([built_in("modde")], 5, 5, 2000, 0, NO_OUTLIERS)
        return [shard.key() for shard in plan.shards(generate(few, many, [2], bbob=0))]

    smaller, larger = run_shards(20, 10), run_shards(40, 10)
    assert len(smaller) == len(larger) == 2  # and not one for each number of components
    assert smaller[0] == larger[0]
