"""Each module of the compiled modDE against the library, on the same random numbers."""

import math
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from modde.parameters import Parameters

from bbselect.errors import InputError
from bbselect.optimizers.de.lshade import LSHADE
from bbselect.optimizers.de.modular import ModularDE
from bbselect.optimizers.registry import on_engine
from tests.optimizers.modde_replay import bbob, library_points
from tests.optimizers.replay import visited

# The values come from the library's own declarations.
MODULES = {
    name: getattr(vars(Parameters)[name], "options", (False, True))
    for name in Parameters.__modules__
}
AS_LSHADE = {
    "mutation_base": "target",
    "mutation_reference": "pbest",
    "lpsr": True,
    "use_archive": True,
    "adaptation_method_F": "shade",
    "adaptation_method_CR": "shade",
}
# NumPy's exp, log, mean and matrix products round differently from ours.
ROUNDED = {
    "bound_correction": ("expc_target", "expc_center", "exps"),
    "adaptation_method_F": ("shade_modified",),
    "eigenvalue_crossover": (True,),
}
pytestmark = pytest.mark.filterwarnings("ignore:The balance properties of Sobol")

POINTS = np.random.default_rng(0).uniform(-5, 5, (9, 3))
_eigh = np.linalg.eigh


def eigh_with_our_signs(matrix):
    values, vectors = _eigh(matrix)
    return values, vectors * (np.sign(vectors[0]) if len(values) > 2 else 1)


def assert_same_points(options, function, dimension, budget, seed, start=None, given=()):
    run = bbob(function, dimension), dimension, budget, seed
    with mock.patch("numpy.linalg.eigh", eigh_with_our_signs):
        expected = library_points(*run, given, **options)
    ours = visited(ModularDE(**options, **start or {}), *run)
    is_rounded = any(options.get(name) in values for name, values in ROUNDED.items())
    np.testing.assert_allclose(ours, expected, rtol=0, atol=1e-9 if is_rounded else 0)


@pytest.mark.parametrize("options", [{}, AS_LSHADE], ids=["modde", "modde-lshade"])
@pytest.mark.parametrize(
    ("function", "dimension", "budget"),
    [(1, 2, 4000), (5, 3, 2000), (7, 5, 3000), (15, 5, 10_000), (21, 2, 4000), (8, 40, 1500)],
    ids=["converged", "on the bounds", "plateaus", "rugged", "peaks", "40d"],
)
def test_the_named_settings_visit_the_very_points_of_modde(options, function, dimension, budget):
    assert_same_points(options, function, dimension, budget, seed=function)


def test_lshade_is_a_setting():
    run = bbob(15, 3), 3, 400, 1
    np.testing.assert_array_equal(visited(LSHADE(), *run), visited(ModularDE(**AS_LSHADE), *run))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        (name, value)
        for name, values in MODULES.items()
        for value in values
        if value != getattr(ModularDE, name)
    ],
)
def test_each_module_changes_the_run_as_in_modde(name, value):
    options, run = {"lambda_": 15, "F": 0.9, "CR": 0.7}, (bbob(15, 3), 3, 400, 1)
    assert_same_points(options | {name: value}, 15, *run[1:])
    changed = visited(ModularDE(**options, **{name: value}), *run)
    assert not np.allclose(changed, visited(ModularDE(**options), *run))


@settings(max_examples=100)
@given(st.integers(0, 2**32 - 1))
def test_any_combination_of_modules_visits_the_points_of_modde(seed):
    random = np.random.default_rng(seed)
    values = MODULES | {"pbest_value": (None, 0.6), "memory_size": (1, 6, 100), "F": (0.4, 0.9)}
    options = {name: some[random.integers(len(some))] for name, some in values.items()}
    dimension, budget = int(random.integers(2, 5)), int(random.integers(80, 250))
    if options["eigenvalue_crossover"]:
        # Rounding would decide between a parent and its rotated copy, and among the eigenvectors
        # of a population of few distinct points.
        options |= {"mutation_base": "rand", "lpsr": False}
    assert_same_points(options | {"lambda_": 17}, 8, dimension, budget, seed)


@pytest.mark.parametrize("modules", [{}, AS_LSHADE | {"memory_size": 6}])
@pytest.mark.parametrize(
    ("options", "start", "given"),
    [
        ({"lambda_": 3, "F": 0.9, "CR": 0.1}, {}, []),
        ({"lambda_": 7, "F": np.linspace(0, 2, 7), "CR": np.linspace(0, 1, 7)}, {}, []),
        ({"lambda_": 25, "F": 0.7}, {"x0": POINTS[0]}, POINTS[:1]),
        ({"base_sampler": "LHC"}, {"x0": POINTS[0]}, POINTS[:1]),
        ({"lambda_": 9}, {"population": POINTS}, POINTS),
    ],
)
def test_sizes_and_starts_give_the_very_points_of_modde(modules, options, start, given):
    assert_same_points(options | modules, 15, 3, 600, 1, start, given)


@pytest.mark.parametrize("kind", [ModularDE, LSHADE])
def test_the_libraries_engine_gets_the_value_of_every_option(kind):
    changes = [{name: value} for name, values in MODULES.items() for value in values]
    changes += [{"lambda_": 7}, {"F": 0.25}, {"CR": 1}, {"pbest_value": 1}, {"memory_size": 2}]
    for change in changes:
        optimizer = kind(**change)
        with mock.patch("modde.ModularDE.run", autospec=True) as run:
            on_engine(optimizer, "libraries").load()(bbob(1, 3), 3, 100, 1)
        parameters = run.call_args.args[0].parameters
        assert parameters.lambda_ == optimizer.size(3)
        for name in {*MODULES, *change}:
            assert np.all(getattr(parameters, name) == getattr(optimizer, name)), change


def test_stays_in_the_box_after_an_infinite_gain():
    points = visited(LSHADE(), lambda x: math.inf if x[0] > 0 else 1 + x @ x, 3, 3000, seed=0)
    assert points.shape == (3000, 3)
    assert np.all(np.abs(points) <= 5)


@pytest.mark.parametrize("rotates", [False, True])
def test_stays_finite_on_a_plateau_without_bounds(rotates):
    optimizer = ModularDE(
        lambda_=6,
        F=2,
        CR=1,
        mutation_n_comps=2,
        bound_correction=None,
        eigenvalue_crossover=rotates,
    )
    points = visited(optimizer, lambda _: 1.0, 3, 5000, seed=0)
    assert np.isfinite(points).all()
    assert np.abs(points).max() > 1e50


def test_a_population_that_cannot_shrink_is_refused():
    with pytest.raises(InputError, match="shrinks to 5 individuals, but it starts with 4"):
        LSHADE(lambda_=4, mutation_n_comps=2).check_dimension(2)
