"""The study on made-up results, where the black-box features alone tell the winner."""

import numpy as np
import pandas as pd
import pytest
from kedro.io import DataCatalog, MemoryDataset
from kedro.runner import SequentialRunner

from bbselect.assessment.averages import average_runs
from bbselect.datasets.figures import FiguresDataset
from bbselect.landscape.black_box import black_box_features
from bbselect.landscape.sampling import sobol_points
from bbselect.pipelines import advice
from bbselect.pipelines.advice.parameters import AdviceParameters
from bbselect.pipelines.feature_selection.parameters import FeatureSelectionParameters
from bbselect.pipelines.features.parameters import FeatureParameters
from bbselect.pipelines.modeling.nodes import sample_for_selector
from bbselect.pipelines.modeling.parameters import ModelingParameters
from bbselect.pipelines.performance.parameters import PerformanceParameters
from bbselect.pipelines.selector_study import create_pipeline
from bbselect.pipelines.selector_study.nodes import hold_out_problems
from bbselect.pipelines.selector_study.parameters import SelectorStudyParameters
from bbselect.problems.sampling import bbob_name, random_problem, rescaled_bbob
from bbselect.problems.table import KEY, to_table
from bbselect.reports.page import Section
from bbselect.reports.selector_study.views import OURS, PAPERS, where
from bbselect.selection.splits import is_held_out
from tests.pipelines.test_selection_pipelines import KeptDataset

PROBLEMS = {f"p{i:03}": random_problem(2, 2, i, 0) for i in range(240)}
BBOB = {bbob_name(f, i): rescaled_bbob(2, f, i) for f in range(1, 25) for i in (1, 2)}
TABLE = pd.concat([to_table(PROBLEMS, "generated"), to_table(BBOB, "bbob")], ignore_index=True)
HELD_OUT = TABLE["problem"][is_held_out(TABLE)]
SAMPLING = FeatureParameters(
    engine="compiled", points_factor=100, repeats=2, y_scaling="none", seed=0
)


def study(figures=None, spoil_test_results=False, score_on="test", gain=0.2):
    random, problems = np.random.default_rng(0), TABLE
    keys, side = problems[KEY], random.choice([-1.0, 1.0], len(problems))
    scores = {"left": 0.6 - gain * side, "right": 0.55 + gain * side, "modcma": 0.65}
    runs = keys.assign(**scores).melt(KEY, var_name="algorithm", value_name="aocc")
    if spoil_test_results:
        runs.loc[runs["problem"].isin(HELD_OUT), "aocc"] = 1 - runs["aocc"]
    runs = pd.concat([runs.assign(run=run, engine="compiled", precision=0.0) for run in (0, 1)])
    inputs = {
        "problems": problems,
        "performance": average_runs(runs),
        "features": keys.assign(engine="compiled", noise=random.random(len(keys))),
        "selector_feature_shards": pd.concat(
            [keys.assign(sample=sample, side=side) for sample in ("full", "small")]
        ),
        "package_versions": {},
        "study_advice_section": Section("Advice"),
        "params:advice": AdviceParameters(
            unscaled_instances=0, most_problems=20, ngopt_problems=0, seed=0
        ),
        "params:features": SAMPLING,
        "params:performance": PerformanceParameters(
            algorithms=["modcma"], engine="compiled", runs=2, bbob_runs=2, budget_factor=200, seed=0
        ),
        "params:feature_selection": FeatureSelectionParameters(
            correlation_threshold=0.9, absolute_correlation=True, drop_constant=True
        ),
        "params:modeling": ModelingParameters(portfolio=None, ties="better_mean", seed=0),
        "params:selector_study": SelectorStudyParameters(
            score_on=score_on,
            sizes=[30, 5000],
            repetitions=[2, 1],
            peer_sizes=None,
            peer_repetitions=1,
            seed=0,
        ),
    }
    pipeline = create_pipeline()
    pipeline -= advice.create_pipeline()  # it has tests of its own
    pipeline -= pipeline.only_nodes(
        "sample_for_selector", "run_ngopt", "write_study_advice_section"
    )
    if figures:
        datasets = {"selector_study_figures": FiguresDataset(figures)}
    else:
        pipeline, datasets = pipeline.to_outputs("selector_choices"), {}
    kept = {name: KeptDataset(copy_mode="assign") for name in pipeline.all_outputs()}
    given = {name: MemoryDataset(value) for name, value in inputs.items()}
    catalog = DataCatalog(kept | given | datasets)
    SequentialRunner().run(pipeline, catalog)
    return catalog


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    return study(tmp_path_factory.mktemp("figures"))


@pytest.fixture(scope="module")
def scores(catalog):
    return where(catalog.load("selector_scores"), distribution="all", solvers=2)


def test_only_features_that_tell_the_winner_close_the_gap(scores):
    assert where(scores, **OURS)["closed"].tolist() == pytest.approx([1] * 10)
    (papers,) = where(scores, **PAPERS).itertuples()
    assert papers.closed_low < papers.closed < papers.closed_high < 0.6
    assert papers.lead == pytest.approx(papers.closed - 1)


def test_no_choice_depends_on_the_results_of_the_test_problems(catalog):
    choices = catalog.load("selector_choices")
    assert set(choices["problem"]) == set(HELD_OUT)
    pd.testing.assert_frame_equal(study(spoil_test_results=True).load("selector_choices"), choices)


def test_the_test_problems_do_not_choose_the_portfolio(catalog):
    problems, features = catalog.load("problems"), catalog.load("selected_features")
    is_tested = is_held_out(problems)
    results = {
        "first": 0.5,
        "second": np.arange(len(problems)) % 2 * 0.51,
        "lucky": 1.0 * is_tested,
    }
    performance = problems[KEY].assign(**results).melt(KEY, var_name="algorithm", value_name="aocc")
    performance = performance.assign(
        **dict.fromkeys(["aocc_even_runs", "aocc_odd_runs"], performance["aocc"])
    )
    modeling = ModelingParameters(portfolio=None, portfolio_size=2, ties="first", seed=0)
    assert "lucky" in modeling.searched_portfolio(performance, problems)
    parameters = catalog.load("params:selector_study")
    (split,) = hold_out_problems(problems, features, performance, modeling, parameters)
    assert split.portfolios[2] == ["first", "second"]


def test_validation_leaves_the_test_problems_out():
    (split,) = study(score_on="validation").load("selector_splits")
    assert not split.names[np.r_[split.pool, split.test]].isin(HELD_OUT).any()
    assert not set(split.pool) & set(split.test)
    assert_split_by_function(split)


def test_no_bbob_function_is_both_trained_and_tested_on(catalog):
    assert_split_by_function(*catalog.load("selector_splits"))


def assert_split_by_function(split):
    functions = split.definitions["function"].to_numpy()
    trained, tested = (set(functions[rows]) - {0} for rows in (split.pool, split.test))
    assert len(tested) == 6
    assert len(trained) >= 12
    assert not trained & tested


def test_samples_and_training_data_are_paid_for(catalog, scores):
    (small,) = where(scores, features="black_box_small").itertuples()
    assert small.charged_aocc == pytest.approx(small.selector_aocc - 50 / 200)
    assert set(where(scores, **OURS)["charged_aocc"]) == {0}
    pool, solved, sampled = catalog.load("selector_baselines")["pool"][0], 2 * 2 * 400, 400
    spent = where(scores, **OURS).set_index("method")["evaluations"]
    assert spent["random"] == 30 * (solved + sampled)
    assert spent["greedy"] == 30 * solved + pool * sampled
    assert spent["performance"] == pool * solved + 30 * sampled


def test_the_page_states_what_was_measured(catalog):
    page = catalog.load("selector_study_report")
    assert "classifier: 100% (100 to 100) against" in page
    assert "with 2 optimizers, 0% (0 to 0) of the gap" in page
    assert page.count("data:image/png") == 2


def test_without_a_gap_the_page_says_so(tmp_path):
    assert "there is no gap to close" in study(tmp_path, gain=0).load("selector_study_report")


def test_the_full_sample_pools_the_papers_designs():
    problem = PROBLEMS["p000"]
    (shard,) = sample_for_selector(to_table({"p000": problem}, "generated"), SAMPLING)
    table = shard.compute().drop(columns=KEY).set_index("sample")
    pooled = np.vstack([sobol_points(2, 200, seed) for seed in (0, 1)])
    for sample, X in ("full", pooled), ("small", pooled[:100]):
        expected = black_box_features(X, problem(X)).iloc[0]
        assert table.loc[sample].to_numpy() == pytest.approx(expected.to_numpy())
