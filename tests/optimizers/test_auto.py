"""`auto`: its promises under any policy, what each search is for, and the shipped policy."""

import numpy as np
import pytest

import bbselect as bb
from bbselect.optimizers.auto import episodes
from bbselect.optimizers.auto.episodes import EPISODES, SEARCHES, TABLE
from bbselect.optimizers.auto.optimizer import Auto
from bbselect.optimizers.auto.policy import GO_ON, SHIPPED, shipped_policy, untrained_policy
from bbselect.optimizers.auto.schedule import TRACE_COLUMNS, TRACED_DECISION
from bbselect.optimizers.auto.tuning import RANGES
from bbselect.problems.sampling import random_problem
from bbselect.running.driver import run
from bbselect.selection.policy.baselines import fixed_schedule, without_search
from tests.driving import Watched, drive

KINDS = [(it.search, it.origin) for it in EPISODES]
STRATEGY = KINDS.index((episodes.STRATEGY, episodes.ANYWHERE))
DESCENT = KINDS.index((episodes.DESCENT, episodes.ANYWHERE))
COORDINATES = KINDS.index((episodes.COORDINATES, episodes.BEST))
ROTATION = np.linalg.qr(np.random.default_rng(0).normal(size=(5, 5)))[0]


def restless():
    """It starts episodes of every kind far more often than a trained policy does."""
    policy = untrained_policy()
    policy.first[-1, len(policy.second) + GO_ON] = 2
    return policy


def points_of(optimizer, function, dimension, budget, seed=0):
    problem = Watched(function, dimension)
    with np.errstate(all="ignore"):
        run(problem, optimizer, budget, [seed])
    return np.array(problem.points)


def kinds_started(policy, function, budget):
    trace = np.full((budget, TRACE_COLUMNS), -1.0)
    points_of(Auto(policy=policy, trace=trace), function, 2, budget)
    return [int(it) for it in trace[:, TRACED_DECISION] if 0 <= it < GO_ON]


def ellipsoid(x):
    return np.logspace(0, 6, 5) @ (ROTATION @ (x - 1.3)) ** 2


def rosenbrock(x):
    return np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)


def rastrigin(x):
    return np.sum((x - 1.3) ** 2 + 10 - 10 * np.cos(2 * np.pi * (x - 1.3)))


HOSTILE = {
    "constant": lambda x: 1.0,
    "undefined": lambda x: np.nan,
    "noise": lambda x: np.sin(1e9 * x.sum()),
    "mostly undefined": lambda x: x @ x if np.sin(1e9 * x.sum()) > 0.6 else np.nan,
    "huge": lambda x: 1.7e308 * np.tanh(x[0]) * np.cos(9 * x[-1]),
    "tiny": lambda x: 1e-310 * (x @ x),
    "slope": np.sum,
    "stairs": lambda x: np.floor(x).sum(),
    "overflowing": lambda x: np.exp(60 * np.abs(x).sum()),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_spends_exactly_the_budget_inside_the_box(name):
    random = np.random.default_rng(list(HOSTILE).index(name))
    for seed, dimension in enumerate([1, 1, 2, 2, 3, 5, 13, 21, 61]):
        budget, width = (int(random.choice(it)) for it in ([1, 7, 100, 2000], [1, 1, 3, 16, 100]))
        optimizer = Auto(policy=restless(), width=width, x0=None if seed % 3 else [5.0] * dimension)
        points = points_of(optimizer, HOSTILE[name], dimension, budget, seed)
        assert points.shape == (budget, dimension)
        assert (np.abs(points) <= 5).all()


@pytest.mark.parametrize("policy", [None, restless()], ids=["shipped", "restless"])
@pytest.mark.parametrize("scale", [2.0**-600, 2.0**600])
def test_the_scale_of_the_values_changes_no_point(policy, scale):
    """A power of two scales without rounding."""
    plain = points_of(Auto(policy=policy), rastrigin, 3, 3000)
    scaled = points_of(Auto(policy=policy), lambda x: scale * rastrigin(x), 3, 3000)
    np.testing.assert_array_equal(scaled, plain)


@pytest.mark.parametrize("offset", [-1e6, 1e6])
@pytest.mark.parametrize("function", [ellipsoid, rosenbrock])
def test_an_offset_costs_only_the_digits_that_it_takes(function, offset):
    points = points_of(Auto(), lambda x: function(x) + offset, 5, 5000)
    assert min(map(function, points)) < 1e-7


@pytest.mark.parametrize("penalty", [1e10, 1e20, 1e300, np.inf])
@pytest.mark.parametrize("kinds", [[COORDINATES], [STRATEGY, COORDINATES]])
def test_the_size_of_a_penalty_does_not_hold_a_search_up(kinds, penalty):
    def cut_sphere(x):
        return penalty if x.max() > 2 else np.sum((x - 1.3) ** 2)

    optimizer = Auto(policy=fixed_schedule(untrained_policy(), kinds), x0=[0.0] * 5)
    hits, _ = drive(optimizer, cut_sphere, 5, 1000, range(5))
    assert np.median(hits.precision) < 1e-8


def test_arrays_of_another_shape_are_refused():
    policy = shipped_policy()
    with pytest.raises(ValueError, match="Train the policy again"):
        points_of(Auto(policy=policy._replace(first=policy.first[3:])), np.sum, 2, 10)
    with pytest.raises(ValueError, match="trace must have rows"):
        points_of(Auto(trace=np.zeros((5, 3))), np.sum, 2, 10)


def test_the_seed_decides_the_run():
    first, again, other = (points_of(Auto(), rastrigin, 3, 500, seed) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("kind", "function", "budget"),
    [
        (STRATEGY, ellipsoid, 200),  # A plain CMA-ES needs about ten times as many.
        (DESCENT, rosenbrock, 1500),
        (COORDINATES, rastrigin, 2000),
    ],
)
def test_each_search_alone_solves_what_it_is_for(kind, function, budget):
    optimizer = Auto(policy=fixed_schedule(untrained_policy(), [kind]), x0=[-1.0] * 5)
    hits, _ = drive(optimizer, function, 5, budget, range(5))
    assert np.median(hits.precision) < 1e-6


def test_the_model_solves_a_rotated_ellipsoid_in_20_dimensions():
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(20, 20)))[0]
    optimizer = Auto(policy=fixed_schedule(untrained_policy(), [STRATEGY]))
    weights = np.logspace(0, 6, 20)  # A plain active CMA-ES needs about 13,000 evaluations.
    hits, _ = drive(optimizer, lambda x: weights @ (rotation @ (x - 1.3)) ** 2, 20, 1500, range(3))
    assert np.median(hits.precision) < 1e-6


def test_badly_scaled_coordinates_are_learned_quickly_without_a_model():
    optimizer = Auto(policy=fixed_schedule(untrained_policy(), [STRATEGY]))
    weights = np.logspace(0, 6, 70)  # A plain active CMA-ES needs over 100,000 evaluations.
    hits, _ = drive(optimizer, lambda x: weights @ (x - 1.3) ** 2, 70, 25_000, [0])
    assert hits.precision.item() < 1e-6


@pytest.mark.parametrize("width", [4, 16])
def test_wide_batches_still_solve_smooth_and_separable_functions(width):
    for function in (ellipsoid, rosenbrock, rastrigin):
        hits, _ = drive(Auto(width=width), function, 5, 10_000, range(5))
        assert np.median(hits.precision) < 1e-6, function.__name__


def test_a_coordinate_search_keeps_all_gains_of_a_wide_batch():
    def evaluations(width):
        policy = fixed_schedule(untrained_policy(), [COORDINATES])
        points = points_of(Auto(policy=policy, width=width, x0=[-1.0] * 20), rastrigin, 20, 6000)
        return np.flatnonzero([rastrigin(x) < 1e-6 for x in points])[0]

    assert evaluations(20) < 1.5 * evaluations(1)


def test_checking_the_model_on_new_points_pays_on_mixed_landscapes():
    wary = fixed_schedule(untrained_policy(), [STRATEGY])
    is_check = np.isin(list(RANGES), ["foresight_to_skip", "share_if_surprised"])
    credulous = wary._replace(tuning=np.where(is_check, -30.0, wary.tuning))
    optimizers = [Auto(policy=wary, name="wary"), Auto(policy=credulous, name="credulous")]
    problems = [random_problem(5, 3, number, seed=0) for number in range(100)]
    runs = bb.benchmark(problems, optimizers, runs=4, budget_factor=200)
    aocc = runs.groupby("algorithm")["aocc"].mean()
    assert aocc["wary"] > aocc["credulous"] + 0.02


def test_a_fixed_schedule_takes_its_kinds_in_turn():
    kinds = [STRATEGY, COORDINATES, DESCENT]
    started = kinds_started(fixed_schedule(shipped_policy(), kinds), rastrigin, 5000)
    assert len(started) > 6
    assert started == (kinds * len(started))[: len(started)]


def test_a_descent_is_not_repeated_from_the_same_point():
    from_best = KINDS.index((episodes.DESCENT, episodes.BEST))
    policy = fixed_schedule(untrained_policy(), [STRATEGY, from_best])
    started = kinds_started(policy, lambda x: np.floor(x @ x), 2000)
    assert started.count(from_best) == 1 < started.count(STRATEGY)


@pytest.mark.parametrize("search", range(len(SEARCHES)))
def test_a_search_that_is_left_out_never_starts(search):
    started = kinds_started(without_search(restless(), search), rastrigin, 20_000)
    assert set(TABLE["search"][started]) == set(range(len(SEARCHES))) - {search}


def test_the_shipped_policy_is_small_and_fits_the_code():
    assert SHIPPED.stat().st_size < 2**20
    assert [it.shape for it in shipped_policy()] == [it.shape for it in untrained_policy()]


def test_the_shipped_policy_beats_an_untrained_one_and_the_best_of_the_study():
    optimizers = [Auto(name="shipped"), Auto(policy=untrained_policy(), name="untrained"), "modcma"]
    runs = bb.benchmark(
        bb.suite("bbob", [2, 5], instances=1), optimizers, runs=3, budget_factor=500
    )
    aocc = runs.groupby("algorithm")["aocc"].mean()
    assert aocc["shipped"] > aocc.drop("shipped").max() + 0.02
