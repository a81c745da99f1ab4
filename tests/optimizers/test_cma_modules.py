"""Every module of the compiled CMA-ES, alone and with others, against modcma itself."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytest.importorskip("modcma")

from modcma import Parameters

import bbselect as bb
from bbselect.optimizers.registry import on_engine
from tests.driving import drive
from tests.optimizers.modcma_replay import assert_same_points, bbob

# The library's own lists, so that a module or a value that it gains fails here.
MODULES = {
    name: getattr(getattr(Parameters, name), "options", (False, True))
    for name in (*Parameters.__modules__, "sample_sigma")
}
ANY_MODULES = st.fixed_dictionaries({name: st.sampled_from(it) for name, it in MODULES.items()})
# Values that do not depend on the points are never tied by rounding, however long a run is.
NOISE = 1 + np.random.default_rng(0).random(3000)
SLOW = {"c1": 1e-3, "cmu": 1e-3, "cs": 1e-3}  # keeps the distribution from degenerating


@pytest.mark.parametrize(
    ("name", "value"),
    [
        (name, value)
        for name, values in MODULES.items()
        for value in values
        if value != bb.ModularCMA.defaults()[name] and name != "local_restart"
    ],
)
def test_each_module_visits_modcmas_points(name, value):
    for d in (2, 5):
        assert_same_points(bbob(8, d), d, 150, **{name: value})


@settings(max_examples=40, deadline=None, derandomize=True)
@given(ANY_MODULES, st.sampled_from([2, 3]), st.sampled_from([None, 9, 12]))
def test_any_combination_visits_modcmas_points(modules, d, lam):
    assert_same_points(NOISE, d, 100, **modules, lambda_=lam, tolx=0.2)


@pytest.mark.parametrize(
    "options",
    [
        {"cs": 0.2, "cc": 0.3, "c1": 0.05, "cmu": 0.1, "active": True},
        {"step_size_adaptation": "tpa", "a_tpa": 0.3, "b_tpa": 0.1},
        {"threshold_convergence": True, "init_threshold": 0.2, "decay_factor": 3.0},
        {"sequential": True, "lambda_": 12, "mu": 2, "seq_cutoff_factor": 2},
        {"sequential": True, "lambda_": 20, "mu": 2, "mirrored": "mirrored pairwise"},
        {"sequential": True, "lambda_": 20, "mu": 2, "step_size_adaptation": "psr"},
        {"active": True, "lambda_": 12, "mu": 3, "step_size_adaptation": "xnes"},
        {"active": True, "lambda_": 6, "mu": 6, "weights_option": "1/2^lambda"},
        {"local_restart": "IPOP", "ipop_factor": 3, "mu": 1, "tolx": 0.2, "elitist": True},
    ],
)
def test_the_numeric_options_follow_modcma(options):
    assert_same_points(bbob(8, 2), 2, 150, **options)


def test_an_orthogonal_block_that_is_smaller_than_the_dimension_follows_modcma():
    assert_same_points(bbob(8, 5), 5, 150, orthogonal=True, mirrored="mirrored")


@pytest.mark.parametrize(
    ("criterion", "function", "budget", "options"),
    [
        ("flat_fitness", lambda _: np.inf, 60, {}),
        ("equalfunvalues", np.where(np.arange(3000) % 6, NOISE, 3), 200, {}),
        ("stagnation", NOISE + np.linspace(0, 0.1, 3000), 1500, SLOW),
        ("max_iter", NOISE + np.linspace(99, 0, 3000), 3000, SLOW | {"lambda_": 3}),
        ("tolx", bbob(15, 2), 300, {"tolx": 1e-2}),
        ("tolupsigma", bbob(5, 2), 100, {"tolup_sigma": 2.0, "sigma0": 0.01}),
        ("conditioncov", bbob(10, 2), 400, {"condition_cov": 100.0}),
        (
            "noeffectcoor",
            NOISE,
            200,
            {"x0": np.full(2, 4.0), "sigma0": 1e-12, "tolx": 0.0, "c1": 1e-3, "cmu": 1e-3}
            | {"step_size_adaptation": "tpa", "b_tpa": -1.0},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_criterion_restarts_when_modcma_does(criterion, function, budget, options):
    run = assert_same_points(function, 2, budget, local_restart="restart", **options)
    assert [criterion] in run.criteria


def test_ipop_doubles_the_population_up_to_modcmas_limit():
    run = assert_same_points(lambda _: 1.0, 2, 1400, local_restart="IPOP")
    assert run.sizes == [6, 12, 24, 48, 96, 192]


def test_bipop_alternates_as_modcma_does():
    run = assert_same_points(lambda _: 1.0, 2, 1500, local_restart="BIPOP", active=True)
    assert (np.diff(run.sizes) < 0).sum() > 3
    assert max(run.sizes) >= 96


def test_stop_ends_the_run_where_modcma_does():
    assert (
        len(assert_same_points(bbob(15, 2), 2, 999, local_restart="STOP", tolx=1e-2).points) < 999
    )


def test_the_library_repeats_a_run_that_restarts_under_tpa():
    optimizer = bb.ModularCMA(step_size_adaptation="tpa", local_restart="restart")
    solver = on_engine(optimizer, "libraries").load()
    first, second = (drive(solver, lambda _: 1.0, 2, 100, [1])[1] for _ in range(2))
    np.testing.assert_array_equal(first, second)
