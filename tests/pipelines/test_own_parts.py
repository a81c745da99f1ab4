"""A study with the user's own features and selector, and the reasons for its choices."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bbselect.errors import InputError
from bbselect.landscape.own_features import _features
from bbselect.landscape.sampling import sobol_points
from bbselect.problems.table import from_table
from bbselect.reports.page import Plot, Table
from bbselect.reports.study.explanations import describe_reasons
from bbselect.running.own_code import OwnCode
from bbselect.selection.feature_sources import with_own_features

FEATURES = """
import numpy as np

def shape(X, y):
    y **= float(open("power.txt").read())
    return {"mean": y.mean(), "best_x": X[y.argmin(), 0]}
"""
SELECTOR = """
class Sides:
    def fit(self, features, performance):
        assert list(features) == ["shape.best_x", "shape.mean"]
        self.names = performance.columns
    def select(self, features):
        return self.names[(features["shape.best_x"] > 0).astype(int)]
"""


def test_own_parts_are_used_explained_and_watched(study):
    Path("shapes.py").write_text(FEATURES)
    Path("sides.py").write_text(SELECTOR)
    Path("power.txt").write_text("2")
    problems = from_table(study.table("problems"))
    name, problem = next(iter(problems.items()))
    explain = {"problems": [name], "trained_on": {"method": "random", "size": 5, "repetition": 2}}
    study.configure(
        modeling={"selector": "sides:Sides", "features": "shapes:shape", "explain": explain}
    )
    study.run("modeling")

    points = sobol_points(2, 100, 0)
    values = (problem(points) - problem(points).min()) / np.ptp(problem(points))
    best_x = points[values.argmin(), 0]
    importances, reasons = study.table("feature_importances"), study.table("explanations")
    assert importances.set_index("feature")["importance"].to_dict() == {
        "shape.best_x": 1,
        "shape.mean": 0,
    }
    assert reasons["value"].tolist() == pytest.approx([best_x, np.mean(values**2)])
    chosen = "DifferentialEvolution" if best_x > 0 else "ConfiguredPSO"
    assert reasons[["chosen", "repetition"]].drop_duplicates().to_numpy().tolist() == [[chosen, 2]]

    blocks = describe_reasons(importances, reasons).blocks
    assert any(f"The selector chooses {chosen}" in it for it in blocks if isinstance(it, str))
    assert all(it.draw().axes for it in blocks if isinstance(it, Plot))
    assert all(it.cells for it in blocks if isinstance(it, Table))

    Path("shapes.py").write_text(FEATURES.replace("y.mean()", "y.max()"))
    Path("sides.py").write_text(SELECTOR.replace("> 0", "> 1"))
    Path("power.txt").write_text("3")
    message = study.error("reporting")
    for part in ("the code of shapes:shape", "the code of sides:Sides", "power.txt"):
        assert f"{part} has changed" in message


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ("modeling.features=blackbox", "Did you mean 'black_box'"),
        ("modeling.features=ela black_box", "one built-in set at most"),
        ("modeling.features=ela nowhere:shape", "There is no module nowhere"),
        ("modeling.explain.problems=nothing", "Unknown problem to explain 'nothing'"),
    ],
)
def test_an_impossible_part_is_refused_before_any_work(study, params, message):
    assert message in study.error("modeling", params)


def test_a_feature_that_one_problem_lacks_takes_the_median_of_its_dimension():
    table = pd.DataFrame({"dimension": [2, 2, 2, 2, 5], "problem": list("abcda")})
    own = table.assign(feature="f", value=[1, 2, 9, np.nan, 100])
    assert with_own_features(table, own)["f"].tolist() == [1, 2, 9, 2, 100]


def features_of(answer):
    return _features(lambda X, y: answer, OwnCode("mine:f"), np.eye(2), np.ones(2), 0)


def test_a_feature_function_may_return_a_number_or_named_numbers():
    assert features_of(np.float32(2)) == {"f": 2}
    assert features_of(pd.Series({"a": 1})) == {"f.a": 1}
    mixed = features_of({"flag": np.True_, "unknown": None, "huge": np.inf})
    assert list(mixed.values()) == pytest.approx([1, np.nan, np.nan], nan_ok=True)


@pytest.mark.parametrize("answer", [None, [1.0], {}, {"a": "1"}, {"a": np.ones(2)}])
def test_any_other_answer_is_named(answer):
    with pytest.raises(InputError, match=r"must (return|be) a number"):
        features_of(answer)
