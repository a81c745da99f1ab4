"""What a solver sees of integer variables, constraints and two objectives, against cocoex."""

import cocoex
import numpy as np
import pytest
from cocoex.noiser import Noisifier

import bbselect as bb
from bbselect.formats.logs.folders import read_result_folders
from bbselect.optimizers.registry import BASELINES, CLASSICS, built_in
from bbselect.problems.coco import CocoFunction, Experiment
from bbselect.problems.outliers import NO_OUTLIERS, Outliers
from bbselect.running.own_solver import OwnSolver, SolverError
from bbselect.running.runs import Benchmark
from bbselect.running.targets import ALL_TARGETS
from bbselect.workflow.coco_jobs import run_on_coco_suite

SUITES = {
    "continuous": "bbob",
    "mixed-integer": "bbob-mixint",
    "constrained": "bbob-constrained",
    "bi-objective": "bbob-biobj",
}
POINTS = np.random.default_rng(0).uniform(-5, 5, (100, 5))


def run(kind, algorithm, budget_factor, function=2, outliers=NO_OUTLIERS, runs=1):
    chosen = {"suite": SUITES[kind], "functions": [function], "dimension": 5, "instances": [1]}
    settings = {"runs": runs, "budget_factor": budget_factor, "outliers": outliers}
    return run_on_coco_suite(
        **chosen, algorithm=algorithm, algorithm_id=None, labels={}, **settings
    )


def seen(kind, look, handles=None, outliers=NO_OUTLIERS):
    """What a function of the objective returns within a run, and the row of that run."""
    results = []

    def solve(objective, *_):
        results.append(look(objective))

    solver = OwnSolver("mine", solve, may_return_early=True, handles=(handles or kind,))
    row = run(kind, solver, 200, outliers=outliers).iloc[0]
    return results[0], row


@pytest.fixture
def in_cocoex():
    """cocoex's own problem for each kind. The suites have to stay alive."""
    options = "instances: 1", "dimensions: 5 function_indices: 2"
    suites = {kind: cocoex.Suite(name, *options) for kind, name in SUITES.items()}
    problems = {kind: suite[0] for kind, suite in suites.items()}
    yield problems
    for problem in problems.values():
        problem.free()


def test_a_solver_for_integers_works_in_the_problems_own_coordinates(in_cocoex):
    problem, points = in_cocoex["mixed-integer"], POINTS + 4
    (objective, values), _ = seen("mixed-integer", lambda f: (f, f(points)))
    assert objective.is_integer.tolist() == [True, True, True, True, False]
    assert (objective.lower.tolist(), objective.upper.tolist()) == (
        [0] * 4 + [-5],
        [1, 3, 7, 15, 5],
    )
    assert objective.x0.tolist() == problem.initial_solution.tolist()
    assert values.tolist() == list(map(problem, points))


def test_any_other_solver_has_an_equal_part_of_the_standard_box_for_each_integer(in_cocoex):
    (objective, values), _ = seen("mixed-integer", lambda f: (f, f(POINTS)), "continuous")
    integers = np.floor((POINTS[:, :4] + 5) / 10 * [2, 4, 8, 16])
    assert values.tolist() == list(map(in_cocoex["mixed-integer"], np.c_[integers, POINTS[:, 4]]))
    assert not objective.is_integer.any()
    assert objective.upper.tolist() == [5] * 5


def test_outliers_among_integers_have_their_share_and_depend_on_the_rounded_point(in_cocoex):
    points = np.c_[np.ones((400, 4)), np.linspace(-5, 5, 400)]
    nudged = points + np.array([0.3, -0.3, 0.2, 0.4, 0])
    (values, again), _ = seen(
        "mixed-integer", lambda f: (f(points), f(nudged)), None, Outliers(0.3)
    )
    assert values.tolist() == again.tolist()
    share = np.mean(values > list(map(in_cocoex["mixed-integer"], points)))
    assert share == pytest.approx(0.3, abs=0.07)


@pytest.mark.parametrize("level", [0, 0.4])
def test_constraints_and_two_objectives_have_cocos_values_and_outliers(in_cocoex, level):
    outliers = Outliers(level, 0.25)
    noisy = {it: Noisifier(level * 0.75, level / 4).noisify(in_cocoex[it]) for it in SUITES}
    (g, f), row = seen("constrained", lambda f: (f.constraints(POINTS), f(POINTS)), None, outliers)
    np.testing.assert_allclose(g, [noisy["constrained"].constraint(x) for x in POINTS])
    np.testing.assert_allclose(f, [noisy["constrained"](x) for x in POINTS])
    assert row["evaluations"] == 200
    pairs, row = seen("bi-objective", lambda f: f(POINTS), None, outliers)
    np.testing.assert_allclose(pairs, [noisy["bi-objective"](x) for x in POINTS])
    assert row["evaluations"] == 100
    assert row["precision"] == seen("bi-objective", lambda f: f(POINTS))[1]["precision"]


@pytest.mark.parametrize("kind", SUITES)
def test_one_solver_can_read_the_shape_of_every_kind(in_cocoex, kind):
    (objective, g, f), _ = seen(kind, lambda f: (f, f.constraints(f.x0), f(f.x0)))
    assert objective.number_of_constraints == len(g) == in_cocoex[kind].number_of_constraints
    assert objective.number_of_objectives == np.size(f) == in_cocoex[kind].number_of_objectives
    assert (g <= 0).all()


@pytest.mark.parametrize("kind", list(SUITES)[1:])
def test_points_that_are_undefined_or_huge_count_and_reach_nothing(kind):
    points = np.outer([np.nan, np.inf, 1e300, -1e300], np.ones(5))
    _, row = seen(kind, lambda f: (f.constraints(points), f(points), f(f.x0)))
    assert row["evaluations"] == (9 if kind == "constrained" else 5)
    assert row["precision"] == pytest.approx(seen(kind, lambda f: f(f.x0))[1]["precision"])


def test_the_budget_covers_the_constraints():
    def solve(objective, dimension, budget, seed):
        for _ in range(budget):
            objective(objective.x0), objective.constraints(objective.x0)

    with pytest.raises(SolverError, match="20 evaluations, which include those of the constraints"):
        run("constrained", OwnSolver("mine", solve, handles=("constrained",)), 4)


def test_a_run_goes_on_below_the_reference_hypervolume_and_cocos_log_agrees(tmp_path):
    """The Pareto set of two spheres is the line between their optima."""
    ends = [cocoex.BareProblem("bbob", 1, 2, instance).best_parameter() for instance in (2, 4)]
    line = np.linspace(*ends, 1000)
    solver = OwnSolver("line", lambda f, *_: f(line), handles=("bi-objective",))
    experiment = Experiment(CocoFunction("bbob-biobj", 1, 2, [1]), "line", tmp_path)
    (problem,) = experiment.problems()
    ours = Benchmark(1, 500).table([problem], [solver])
    columns = ["precision", *ALL_TARGETS.columns]
    np.testing.assert_allclose(ours[columns], read_result_folders(tmp_path)[columns], atol=1e-11)
    problem._reference_value -= ours["precision"][0] + 2e-5
    beaten = Benchmark(1, 500).table([problem], [solver]).iloc[0]
    assert beaten["hit_-5.0"] <= beaten["hit_zero"] <= beaten["hit_minus_-4.8"] <= 1000
    assert beaten["hit_minus_-4.6"] == np.inf


@pytest.mark.parametrize(
    ("kind", "name"),
    [(kind, name) for kind, names in BASELINES.items() for name in names if name not in CLASSICS],
)
def test_a_baseline_makes_progress_repeats_and_writes_no_file(kind, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    short, first, again = (run(kind, built_in(name), it, function=1) for it in (2, 90, 90))
    assert first.equals(again)
    assert first["precision"][0] < short["precision"][0]
    assert first["evaluations"][0] >= 449 or first["precision"][0] <= 1e-8
    assert not list(tmp_path.iterdir())


def test_benchmark_refuses_an_optimizer_for_another_kind():
    with pytest.raises(ValueError, match="NSGA-II cannot run on continuous problems"):
        bb.benchmark(bb.suite("bbob", 2, 1, 1), ["modcma", "NSGA-II"])
