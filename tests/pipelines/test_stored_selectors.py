"""`bb.apply_selector` against the pipeline: the study's own problems, given as if they were new."""

import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest

import bbselect as bb
from bbselect.datasets.selectors import SelectorsDataset
from bbselect.problems.table import KEY, from_table
from bbselect.running import own_code
from bbselect.workflow.stored_features import StudyFeatures
from bbselect.workflow.stored_study import StoredStudy

FEATURES = """
def spread(X, y):
    return y.std() * float(open("scale.txt").read()) if y.any() else float("nan")
"""
SELECTOR = """
class Fixed:
    def fit(self, features, performance):
        pass
    def select(self, features):
        return ["ConfiguredPSO"] * len(features)
"""


def stretched(problem):
    """The same function in another box, and as a closure that cannot be pickled."""
    return bb.Problem(lambda X: problem((X - 15) / 3), 0, 30, dimension=2, vectorized=True)


def test_the_choices_are_those_of_the_stored_selector_in_any_box(study):
    problems, features = from_table(study.table("problems")), study.table("selected_features")
    selectors = SelectorsDataset(filepath="data/06_models/selectors.parquet").load()
    expected = selectors[2, "random", 5, 2].select(
        features.set_index("problem").loc[list(problems)]
    )
    choices = bb.apply_selector(map(stretched, problems.values()), "data", ("random", 5, 2))
    assert choices["algorithm"].tolist() == expected.tolist()
    members = study.table("instance_sets").query("repetition == 2")["problem"]
    assert (choices["remoteness"] < 1e-3).tolist() == [name in set(members) for name in problems]


def test_any_features_are_computed_as_in_the_study(study):
    Path("my_spread.py").write_text(FEATURES)
    Path("scale.txt").write_text("1")
    study.configure(modeling={"selector": "regression", "features": ["both", "my_spread:spread"]})
    study.run("modeling")
    table = study.table("problems")
    features = StudyFeatures(StoredStudy(Path("data")))
    seen, new = features.of(table[KEY], from_table(table))
    assert {"spread", "ela_meta.lin_simple.adj_r2"} < set(seen)
    np.testing.assert_allclose(new, seen, rtol=1e-9, atol=1e-12)
    assert len(bb.apply_selector(bb.suite("cec2022", 2))) == 9

    _, flat = features.of(table[KEY], {"flat": bb.Problem(lambda x: 0, 0, 1, dimension=2)})
    assert flat["spread"].item() == seen["spread"].median()

    Path("scale.txt").write_text("2")
    with pytest.raises(ValueError, match=r"scale\.txt has changed"):
        bb.apply_selector(bb.suite("cec2022", 2))
    Path("my_spread.py").write_text(FEATURES.replace("std", "var"))
    with pytest.raises(ValueError, match="my_spread:spread has changed"):
        bb.apply_selector(bb.suite("cec2022", 2))


def test_an_own_selector_is_the_stored_one_and_not_one_imported_earlier(study, monkeypatch):
    Path("my_fixed.py").write_text(SELECTOR)
    study.run("modeling", "modeling.selector=my_fixed:Fixed,modeling.features=ela")
    earlier = ModuleType("my_fixed")
    exec(SELECTOR.replace("ConfiguredPSO", "DifferentialEvolution"), vars(earlier))
    monkeypatch.setitem(sys.modules, "my_fixed", earlier)
    monkeypatch.setattr(own_code._IMPORTER, "_modules", {})  # as if another process had trained it
    assert bb.apply_selector(bb.suite("cec2022", 2, 1))["algorithm"].item() == "ConfiguredPSO"


def test_what_the_study_cannot_answer_is_refused(study):
    with pytest.raises(ValueError, match="no selector for 10d, only for 2d"):
        bb.apply_selector(bb.suite("cec2022", 10))
    with pytest.raises(ValueError, match=r"The sets are \('random', 5, 1\)"):
        bb.apply_selector(bb.suite("cec2022", 2), trained_on="random")
    failing = bb.Problem(lambda x: np.nan, 0, 1, dimension=2)
    with pytest.raises(ValueError, match=r"Problem 1, .* gave NaN or an infinity at all"):
        bb.apply_selector([*bb.suite("cec2022", 2, 1), failing])
    study.run("features", "features.seed=1")
    with pytest.raises(ValueError, match="out of date, because features has changed"):
        bb.apply_selector(bb.suite("cec2022", 2))
