"""A study whose runs are chosen in rounds."""

import pandas as pd
import pytest

from bbselect.datasets.shards import ShardDataset
from bbselect.pipelines.modeling.nodes import tabulate_test_results
from bbselect.reports.study.rounds import describe_rounds
from tests.studies import UP_TO_MODELING


def test_only_the_chosen_runs_are_made_and_a_stopped_study_finds_them_again(study):
    study.configure(
        generation={"with_few_components": 10},
        performance={"algorithms": ["ConfiguredPSO", "DifferentialEvolution", "RCobyla", "modde"]},
        instance_selection={"rounds": {"budget": 15, "count": 3, "test_problems": 4}},
    )
    assert "--pipelines" in study.error("modeling")
    study.run(UP_TO_MODELING)
    tested, chosen = study.table("performance"), study.table("round_performance")
    assert len(tested) == 4 * 4
    assert 14 * 4 < len(chosen) <= 15 * 4
    assert chosen["problem"].nunique() > 15
    assert not set(chosen["problem"]) & set(tested["problem"])
    runs = ShardDataset("data/03_primary/round_runs")
    assert set(runs.files()) == set(runs.path.glob("*.parquet"))
    assert len(runs.load()) == 2 * len(chosen)
    scored = study.table("gap_closed")[["train_method", "train_size", "test_size"]]
    assert scored.to_numpy().tolist() == [["rounds", chosen["problem"].nunique(), 4]]
    (finding,) = describe_rounds(study.table("problems"), chosen, tested).findings
    assert f"That is {(len(chosen) + 16) / (40 * 4):.1%} of running every optimizer" in finding

    before, lost = study.shards("round_runs"), runs.files()[4]
    lost.unlink()
    study.run("performance")
    assert {name for name, _ in study.shards("round_runs").items() - before.items()} == {lost.name}
    pd.testing.assert_frame_equal(study.table("round_performance"), chosen)


@pytest.mark.parametrize(
    ("pipeline", "rounds", "solvers", "message"),
    [
        ("performance", {"budget": 20}, {}, "Raise `budget` to 30, or lower `count`"),
        ("advice", {"budget": 30}, {}, "work on whole tables"),
        (
            "performance",
            {"budget": 30},
            {"powell": {"scipy": "Powell", "only_on": {"method": "random", "size": 5}}},
            "Remove it from powell",
        ),
    ],
)
def test_impossible_rounds_are_refused(study, pipeline, rounds, solvers, message):
    study.configure(instance_selection={"rounds": rounds}, performance={"solvers": solvers})
    assert message in study.error(pipeline)


def test_the_results_of_a_whole_study_do_not_pass_for_those_of_the_test_problems(study):
    performance = study.table("performance")
    with pytest.raises(ValueError, match="First run with --pipelines performance"):
        tabulate_test_results(performance, performance.head(2))


def test_the_test_problems_may_not_choose_the_portfolio(study):
    params = "instance_selection.rounds.budget=30,modeling.portfolio_size=2"
    assert "must not choose the portfolio" in study.error("performance", params)
