import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.sampling import bbob_name, random_problem, rescaled_bbob
from bbselect.problems.table import to_table
from bbselect.selection.splits import bbob_function, fold_of, fold_weights, group_of, is_held_out

BBOB = to_table(
    {bbob_name(f, i): rescaled_bbob(2, f, i) for f in range(1, 25) for i in (1, 2, 3)}, "bbob"
)
MIXTURES = to_table({f"p{i}": random_problem(2, 3, i, 0) for i in range(40)}, "generated")
PROBLEMS = pd.concat([BBOB, MIXTURES], ignore_index=True)


def test_a_quarter_of_the_bbob_functions_is_held_out_with_all_instances():
    held_out = BBOB["function"][is_held_out(BBOB)]
    assert held_out.value_counts().to_dict() == dict.fromkeys([1, 5, 9, 13, 17, 21], 3)
    assert (fold_weights(BBOB).argmax(axis=1) == fold_of(BBOB)).all()


def test_a_function_is_known_by_its_weights_whatever_its_name_kind_and_scale():
    lone = {f"row{f}": ManyAffine(0.7 * np.eye(24)[f], np.full(24, 9), [0, 0]) for f in range(24)}
    table = to_table(lone, "generated")
    assert group_of(table).tolist() == group_of(BBOB[::3]).tolist()
    assert fold_of(table).tolist() == fold_of(BBOB[::3]).tolist()


def test_instances_of_one_mixture_stay_together():
    twins = MIXTURES.assign(problem=MIXTURES["problem"] + "-moved", optimum_1=0.0)
    both = pd.concat([MIXTURES, twins])
    assert len(set(group_of(both))) == len(MIXTURES)
    assert fold_of(both).tolist() == 2 * fold_of(MIXTURES).tolist()


def test_imported_problems_are_grouped_by_their_label():
    labelled = pd.DataFrame({"problem": list("abcd"), "function": [7, 7, 0, 0]})
    assert bbob_function(labelled).tolist() == [7, 7, 0, 0]
    assert pd.factorize(group_of(labelled))[0].tolist() == [0, 0, 1, 2]
    assert group_of(labelled[["problem"]]).tolist() == list("abcd")


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.lists(st.integers(0, len(PROBLEMS) - 1), min_size=1, unique=True))
def test_a_smaller_study_has_the_same_folds(rows):
    assert (fold_of(PROBLEMS.iloc[rows]) == fold_of(PROBLEMS)[rows]).all()
