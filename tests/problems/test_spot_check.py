import numpy as np
import pytest

from bbselect.problems.library import EngineMismatchError
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.sampling import random_problem
from bbselect.problems.spot_check import spot_check_problems
from bbselect.problems.table import to_table


@pytest.mark.parametrize("factor", [1.00001, np.nan])
def test_a_study_stops_when_its_values_are_not_those_of_ioh(monkeypatch, factor):
    problems = to_table({"one": random_problem(3, 4, 0, seed=0)}, "generated")
    spot_check_problems(problems)
    right = ManyAffine.__call__
    monkeypatch.setattr(ManyAffine, "__call__", lambda self, X: factor * right(self, X))
    with pytest.raises(EngineMismatchError, match="differs from ioh"):
        spot_check_problems(problems)
