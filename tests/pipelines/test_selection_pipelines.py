"""From features and performance to gap closed, on a table where the answer is known."""

import numpy as np
import pandas as pd
import pytest
from kedro.io import DataCatalog, MemoryDataset
from kedro.runner import SequentialRunner

from bbselect.errors import InputError
from bbselect.pipelines import feature_selection, instance_selection, modeling
from bbselect.pipelines.feature_selection.parameters import FeatureSelectionParameters
from bbselect.pipelines.instance_selection.parameters import InstanceSelectionParameters
from bbselect.pipelines.modeling.parameters import ModelingParameters

TRAINED_ON = ["train_method", "train_size", "train_repetition"]


class KeptDataset(MemoryDataset):
    def _release(self):
        pass


def study(sbs=None, low=0.5, methods=("random", "greedy", "bbob"), change=None, **selector):
    """`low` wins where x < 0.5, by 0.2 if it scores 0.5; `high` wins elsewhere, by 0.4."""
    random = np.random.default_rng(0)
    problems = pd.DataFrame(
        [
            (d, f"p{i:03}", "bbob" if i < 48 else "generated", (i // 2 + 1) * (i < 48))
            for d in (2, 3)
            for i in range(200)
        ],
        columns=["dimension", "problem", "kind", "function"],
    )
    names = problems[["dimension", "problem"]]
    x = np.tile([0.0, 1.0], 200) + random.uniform(0, 0.1, 400)
    scores = {"low": low, "high": np.where(x < 0.5, 0.3, 0.9), "modcma": 1.0}
    inputs = {
        "problems": problems,
        "worker_count": 1,
        "features": names.assign(
            engine="compiled", x=x * names["dimension"], noise=random.random(400)
        ),
        "performance": names.assign(**scores).melt(
            list(names), var_name="algorithm", value_name="aocc"
        ),
        "params:feature_selection": FeatureSelectionParameters(
            correlation_threshold=0.9, absolute_correlation=True, drop_constant=True
        ),
        "params:instance_selection": InstanceSelectionParameters(
            methods=list(methods),
            match=["p00?"],
            sizes=[40],
            repetitions=[4 if "matched" in methods else 5],
            greedy_rule="nearest",
            seed=0,
        ),
        "params:modeling": ModelingParameters(
            ties="better_mean", sbs=sbs, seed=0, features="ela", **{"portfolio": None, **selector}
        ),
    }
    if change:
        change(inputs)
    first, *rest = (p.create_pipeline() for p in (feature_selection, instance_selection, modeling))
    pipeline = sum(rest, first)
    catalog = DataCatalog({name: KeptDataset() for name in pipeline.datasets()})
    for name, value in inputs.items():
        catalog.save(name, value)
    SequentialRunner().run(pipeline, catalog)
    return catalog


@pytest.fixture(scope="module")
def catalog():
    return study()


def test_features_span_the_unit_interval_in_each_dimension(catalog):
    spans = catalog.load("selected_features").groupby("dimension")["x"].agg(["min", "max"])
    assert spans.to_numpy().tolist() == [[0, 1], [0, 1]]


def test_repetitions_are_disjoint_and_bbob_sets_hold_every_function(catalog):
    sets = catalog.load("instance_sets").query("dimension == 2")
    assert not sets.duplicated(["method", "size", "problem"]).any()
    assert sets.groupby(["method", "size"]).size().to_dict() == {
        ("bbob", 24): 48,
        ("bbob", 48): 48,
        ("greedy", 40): 200,
        ("random", 40): 200,
    }
    second = sets.query("size == 24 and repetition == 2")["problem"]
    assert second.tolist() == [f"p{i:03}" for i in range(1, 48, 2)]


def test_a_selector_that_can_see_the_winner_closes_the_gap(catalog):
    row = catalog.load("gap_closed").query("train_size == 48 and test_method == 'unseen'").iloc[0]
    assert (row["sbs"], row["test_size"], row["overlap"]) == ("high", 152, 0)
    assert row[["sbs_aocc", "vbs_aocc"]].tolist() == pytest.approx([0.6, 0.7])
    assert row["gap_closed"] > 0.85


def test_a_selector_that_saw_one_winner_only_does_worse_than_the_sbs(catalog):
    rows = catalog.load("gap_closed").query(
        "train_size == 24 and train_repetition == 1 and test_method == 'bbob' and test_size == 48"
    )
    assert rows["gap_closed"].tolist() == pytest.approx([-1, -1])
    # Its training set has an instance of each of these functions, so none is left.
    assert rows["gap_closed_without_overlap"].isna().all()


def test_the_sbs_can_come_from_the_training_set():
    rows = study("training_set").load("gap_closed").query("train_size == 24")
    assert rows.groupby("train_repetition")["sbs"].unique().map(list).tolist() == [
        ["low"],
        ["high"],
    ]


def test_without_a_gap_the_share_closed_is_undefined():
    assert study(low=0.1).load("gap_closed")["gap_closed"].isna().all()


def unseen(catalog):
    return catalog.load("gap_closed").query("test_method == 'unseen'")


def test_other_instances_of_a_training_function_are_not_unseen(catalog):
    functions = catalog.load("problems").query("dimension == 2").set_index("problem")["function"]
    sets = catalog.load("instance_sets").query("dimension == 2")
    sizes = unseen(catalog).query("dimension == 2").set_index(TRAINED_ON)["test_size"]
    for label, members in sets.groupby(["method", "size", "repetition"])["problem"]:
        seen = functions[members]
        assert sizes[label] == 200 - (seen == 0).sum() - 2 * seen[seen > 0].nunique()
    assert sizes["bbob", 24, 1] == 152


def test_the_further_methods_give_disjoint_sets_without_the_matched_problems():
    methods = ["clusters", "performance", "hybrid", "matched"]
    sets = study(methods=methods, selector="regression").load("instance_sets")
    assert sets.groupby(["dimension", "method"])["problem"].nunique().tolist() == [160] * 8
    assert sets.query("method == 'matched'")["problem"].min() > "p009"


def test_by_default_all_training_sets_of_any_selector_share_one_sbs():
    rows = unseen(study(methods=["bbob"], selector="Ridge")).query("train_size == 24")
    assert rows["sbs"].tolist() == ["high"] * 4


def test_only_regression_trains_on_incomplete_results():
    def thin(inputs):
        results = inputs["performance"]
        inputs["performance"] = results[(results["algorithm"] != "high") | (results.index % 3 == 0)]

    rows = unseen(study(methods=["random"], change=thin, selector="regression"))
    assert rows["gap_closed"].mean() > 0.9
    assert rows["test_size"].max() < 67
    with pytest.raises(InputError, match="high did not run on every problem"):
        study(methods=["random"], change=thin, selector="pairwise", portfolio=["low", "high"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"methods": ["cluster"]}, "Did you mean 'clusters'"),
        ({"methods": ["weights"]}, "needs the MA-BBOB weights"),
        ({"selector": "regresion"}, "Did you mean 'regression'"),
        ({"settings": {"C": 1}}, "takes no settings"),
    ],
)
def test_an_impossible_choice_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        study(**settings)


def test_overlap_changes_the_gap_closed_only_where_there_is_some():
    def without_bbob(inputs):
        inputs["problems"] = inputs["problems"].assign(kind="generated", function=0)

    catalog = study(change=without_bbob)
    rows = catalog.load("gap_closed").dropna()
    is_same = np.isclose(rows["gap_closed"], rows["gap_closed_without_overlap"])
    assert is_same[rows["overlap"] == 0].all()
    assert not is_same.all()
