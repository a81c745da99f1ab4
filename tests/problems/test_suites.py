import pickle
import sys
from dataclasses import replace

import ioh
import minionpy
import numpy as np
import pytest

import bbselect as bb
from bbselect.landscape.sampling import sampled_values, sobol_points
from bbselect.problems.suites.choice import choose
from bbselect.problems.suites.own import OwnSuite
from bbselect.problems.suites.registry import SUITES, _Imported
from bbselect.running.suite_table import list_problems, with_best_found

MODULE = """
import numpy as np
import bbselect as bb

def shifted(shift):
    def bowl(x):
        return ((x - shift) ** 2).sum()
    return bb.Problem(bowl, -9, 9, dimension=2)

def listed():
    flat = [bb.Problem(lambda x, k=k: k, 0, 1, dimension=d) for k, d in enumerate([2, 2, 3])]
    return [shifted(1), *flat, shifted(2), *bb.suite("bbob", 2, 8, [1, 2])]

def named(dimension):
    return {"ours": [shifted(1), shifted(2)], 7: bb.suite("bbob", dimension, 7, 1)[0]}

def numbered():
    return {50: shifted(50), 1: shifted(1)}

def growing(dimension):
    problem = bb.Problem(sum, 0, 1, dimension=dimension)
    return {"large": [problem] * (dimension > 2), "always": problem}

def raised(offset):
    return [bb.Problem(lambda x: offset + x @ x, -1, 1, offset, dimension=2)]

def plain():
    return [sum]

def broken():
    return 1 / 0
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "my_suites.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("my_suites", None)


ONLY_FOR_BENCHMARKING = ("bbob-noisy", "bbob-mixint", "bbob-constrained", "bbob-biobj")


@pytest.mark.parametrize("name", ONLY_FOR_BENCHMARKING)
def test_a_suite_that_a_study_cannot_use_points_to_the_benchmarking_pipeline(name):
    with pytest.raises(ValueError, match="`benchmarking` pipeline"):
        list_problems(SUITES[name], [5], None, [1])


@pytest.mark.parametrize("name", sorted(SUITES.keys() - {*ONLY_FOR_BENCHMARKING}))
def test_every_listed_function_can_be_sent_built_and_evaluated(name):
    suite = SUITES[name]
    dimensions = list(suite.by_dimension) if suite.instance_count else [min(suite.by_dimension)]
    for problem in choose(suite, [d for d in dimensions if d <= 30], instances=[1]):
        problem(problem.box.centre)  # so that there is something that cannot be pickled
        sent = pickle.loads(pickle.dumps(problem))
        box = sent.box
        values = sent(np.random.default_rng(0).uniform(box.lower, box.upper, (30, box.dimension)))
        assert (box.dimension, sent.key) == (problem.dimension, problem.key)
        assert np.nanmin(values) > (
            -np.inf if sent.least_value is None else sent.least_value - 1e-9
        )
        assert np.nanmin(values) < np.nanmax(values), problem


def test_the_cec_suites_have_their_published_sizes_boxes_and_optima():
    cec2017, cec2022 = bb.suite("cec2017", 10), bb.suite("cec2022", 10)
    assert [it.least_value for it in cec2017] == [100, *range(300, 3001, 100)]
    assert [it.least_value for it in cec2022[:6]] == [300, 400, 600, 800, 900, 1800]
    assert {(*it.box.lower, *it.box.upper) for it in cec2017 + cec2022} == {
        (*[-100] * 10, *[100] * 10)
    }


@pytest.mark.parametrize("function", [4, 1004, "CEC2022Rastrigin"])
def test_features_sample_a_problem_in_its_own_box(function):
    points = sobol_points(10, 16, 0)
    (values,) = sampled_values(bb.suite("cec2022", 10, function), points, "compiled")
    np.testing.assert_allclose(values, minionpy.CEC2022Functions(4, 10)(20 * points))


def test_a_failed_point_takes_the_worst_value_of_its_sample():
    half = bb.Problem(lambda x: x[0] if x[0] < 1 else np.nan, -5, 5, dimension=1)
    never = bb.Problem(lambda x: np.inf, -5, 5, dimension=1)
    values = sampled_values([half, never], np.array([[-3.0], [-1.0], [2.0]]), "compiled")
    assert values.tolist() == [[-3, -1, -1], [0, 0, 0]]


def test_a_maximised_suite_is_negated():
    (problem,) = bb.suite("cec2013-niching", 2, "Himmelblau1104")
    points = [[3.0, 2.0], [0.0, 1.0]]
    np.testing.assert_array_equal(-problem(points), ioh.problem.CEC2013.create(1104, 1, 2)(points))
    assert problem.least_value == -200


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("CEC2022", 10), "Did you mean 'cec2022'"),
        (("cec2022", [10, 5]), "no dimension 5, only 2, 10, 20"),
        (("cec2017", 10, 2), "no function 2"),
        (("cec2022", 2, 6), "no function 6"),
        (("cec2022", 10, None, 2), "no instance 2"),
        (("families", 2, "sphere"), "no function sphere, only blocks"),
        (("bbob", 2, 1, 0), "An instance must be"),
        (("my_suites:plain", 2), "is not a problem. Use bb.Problem"),
        (("my_suites:broken", 2), r"ZeroDivisionError.*my_suites.py, line \d+"),
        (("my_suites:absent", 2), "has no attribute 'absent'"),
        (("my_suites:listed", 5), "no problem of dimension 5"),
    ],
)
def test_what_a_suite_lacks_is_refused(module, arguments, message):
    with pytest.raises(ValueError, match=message):
        bb.suite(*arguments)


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "minionpy", None)
    with pytest.raises(ValueError, match="`cec` extra, or run `pip install minionpy`"):
        bb.suite("cec2017", 10)


def test_in_a_list_problems_of_one_name_are_instances_but_lambdas_are_not(module):
    assert [it([0, 0]) for it in bb.suite("my_suites:listed", 2, "bowl")] == [2, 8]
    assert [it.instance for it in bb.suite("my_suites:listed", 2, "f8")] == [1, 2]
    assert len(bb.suite("my_suites:listed", [2, 3], instances=1)) == 5


def test_a_dict_names_the_functions(module):
    assert [it([0, 0]) for it in bb.suite("my_suites:named", 2, "ours", 2)] == [8]
    assert [it.dimension for it in bb.suite("my_suites:named", [2, 3], "7")] == [2, 3]


def test_a_name_that_is_a_number_goes_before_a_position(module):
    assert [it([0, 0]) for it in bb.suite("my_suites:numbered", 2, [1, 50])] == [2, 5000]


def test_a_function_keeps_its_number_in_a_dimension_that_has_more(module):
    suite = OwnSuite("mine", _Imported("my_suites:growing"))
    functions = {problem.function for problem in choose(suite, [2, 3])}
    assert functions == {(1, "always"), (2, "large")}


@pytest.mark.parametrize("offset", [1e12, -1e8])
def test_a_least_value_that_rounds_away_the_last_target_is_refused(module, offset):
    suite = OwnSuite("mine", _Imported("my_suites:raised"), {"offset": offset})
    with pytest.raises(ValueError, match="precision of 1e-08 cannot be measured"):
        list_problems(suite, [2], None, None)
    with pytest.raises(ValueError, match="cannot be measured"):
        bb.benchmark(bb.suite("my_suites:raised", 2, settings={"offset": offset}), "modcma")
    listed = list_problems(replace(suite, settings={"offset": 1e7}), [2], None, None)
    with pytest.raises(ValueError, match="cannot be measured"):
        with_best_found(listed.assign(least_value=np.nan), listed.assign(best_value=offset))


def test_numbers_may_be_written_as_ranges():
    written = bb.suite("bbob", 2, "1-3, 8", "1-2")
    assert list(map(repr, written)) == list(map(repr, bb.suite("bbob", 2, [1, 2, 3, 8], [1, 2])))
    with pytest.raises(ValueError, match="has no function 30, only"):
        bb.suite("bbob", 2, functions="1-3,30")
    with pytest.raises(ValueError, match="takes no `settings`"):
        bb.suite("bbob", 2, settings={"count": 2})
