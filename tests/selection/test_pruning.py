import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from bbselect.selection.pruning import audit_features, with_gaps_of_suites_filled


def statuses(table, **options):
    return audit_features(table, 0.9, **options).set_index("feature")["status"].to_dict()


def test_each_kind_of_drop_has_its_reason():
    a, b = np.random.default_rng(0).normal(size=(2, 500))
    # The hub correlates with both sides at 0.94, which correlate with each other at 0.78.
    table = pd.DataFrame(
        {"left": a - 0.35 * b, "hub": a, "right": a + 0.35 * b, "flat": 3.0, "gaps": b}
    )
    table.loc[[1, 2], "gaps"] = [np.inf, np.nan]
    assert audit_features(table, 0.9).to_numpy().tolist() == [
        ["left", "kept", ""],
        ["hub", "correlated", "correlation above 0.9 with left, right"],
        ["right", "kept", ""],
        ["flat", "constant", "3 on every problem"],
        ["gaps", "non-finite", "not finite on 2 of 500 problems"],
    ]


def test_negative_correlation_counts_unless_switched_off():
    table = pd.DataFrame({"b": [1.0, 2, 4], "a": [-1e200, -2e200, -4e200]})
    assert statuses(table) == {"a": "correlated", "b": "kept"}
    assert statuses(table, absolute=False) == {"a": "kept", "b": "kept"}


@given(st.integers(0, 10**6))
def test_no_strong_pair_is_left_whatever_the_column_order(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        random.normal(size=(30, 2)) @ random.normal(size=(2, 8)), columns=list("abcdefgh")
    )
    verdict = statuses(table)
    kept = table[[name for name in table if verdict[name] == "kept"]]
    assert (np.triu(kept.corr().abs(), 1) <= 0.9).all()
    assert statuses(table[random.permutation(table.columns)]) == verdict


def test_a_feature_that_tells_only_the_dimension_is_constant():
    table = pd.DataFrame({"a": [0.5, 0.5, 0.2, 0.2], "b": [0.5, 0.5, 0.1, 0.9]})
    assert statuses(table, dimensions=pd.Series([2, 2, 5, 5])) == {"a": "constant", "b": "kept"}


def test_a_gap_on_another_suite_takes_that_suites_median_and_one_on_a_mixture_stays():
    suites = ["ma-bbob"] * 3 + ["mine"] * 3 + ["flat"]
    problems = pd.DataFrame({"dimension": 2, "problem": list("abcdefg"), "suite": suites})
    features = problems.drop(columns="suite").assign(
        engine="compiled", x=[1, 2, np.inf, 10, 20, -np.inf, np.nan]
    )
    filled = with_gaps_of_suites_filled(features, problems[::-1])
    assert filled["x"].tolist() == [1, 2, np.inf, 10, 20, 15, 6]
