"""`bb.apply_selector` against the pipeline: the study's own problems, given as if they were new."""

from pathlib import Path

import numpy as np
import pytest

import bbselect as bb
from bbselect.datasets.selectors import SelectorsDataset
from bbselect.problems.table import KEY, from_table
from bbselect.workflow.stored_features import StudyFeatures
from bbselect.workflow.stored_study import StoredStudy

FEATURES = "def spread(X, y):\n    return y.std()\n"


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
    study.configure(modeling={"selector": "regression", "features": ["both", "my_spread:spread"]})
    study.run("modeling")
    table = study.table("problems")
    seen, new = StudyFeatures(StoredStudy(Path("data"))).of(table[KEY], from_table(table))
    assert {"spread", "ela_meta.lin_simple.adj_r2"} < set(seen)
    np.testing.assert_allclose(new, seen, rtol=1e-9, atol=1e-12)
    assert len(bb.apply_selector(bb.suite("cec2022", 2))) == 9

    Path("my_spread.py").write_text(FEATURES.replace("std", "var"))
    with pytest.raises(ValueError, match="my_spread:spread has changed"):
        bb.apply_selector(bb.suite("cec2022", 2))


def test_what_the_study_cannot_answer_is_refused(study):
    with pytest.raises(ValueError, match="no selector for 10d, only for 2d"):
        bb.apply_selector(bb.suite("cec2022", 10))
    with pytest.raises(ValueError, match=r"The sets are \('random', 5, 1\)"):
        bb.apply_selector(bb.suite("cec2022", 2), trained_on="random")
    study.run("features", "features.seed=1")
    with pytest.raises(ValueError, match="out of date, because features has changed"):
        bb.apply_selector(bb.suite("cec2022", 2))
