import numpy as np
import pytest

from bbselect.problems.sampling import random_problem
from bbselect.problems.table import KEY, with_bbob_instances
from bbselect.selection.instance_methods import METHODS
from bbselect.selection.instance_sets import SetDesign

MIXTURES = {d: {f"p{i}": random_problem(d, 2, i, 0) for i in range(10)} for d in (2, 3)}
PROBLEMS = with_bbob_instances(MIXTURES, 2)
FEATURES = PROBLEMS[KEY].assign(x=np.random.default_rng(0).random(len(PROBLEMS)))


@pytest.mark.parametrize("method", sorted({*METHODS, "bbob"} - {"performance"}))
def test_a_set_that_is_drawn_alone_is_the_one_that_the_study_draws(method):
    methods = sorted({"random", "greedy", method})
    design = SetDesign(methods, {4: 3, 24: 2}, "nearest", ["p1"], seed=3)
    sets = design.draw(PROBLEMS, FEATURES).query("method == @method")
    for (size, repetition), members in sets.groupby(["size", "repetition"]):
        alone = design.draw_one(PROBLEMS, FEATURES, method, size, repetition)
        assert alone.to_numpy().tolist() == members[KEY].to_numpy().tolist()
