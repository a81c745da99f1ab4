"""What holds for the options of every compiled optimizer."""

import dataclasses
import math
import pickle

import numba
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import bbselect as bb
from bbselect.errors import InputError
from bbselect.optimizers.bound_corrections import DE_CORRECTIONS
from bbselect.optimizers.de.modules import choices as de
from bbselect.optimizers.protocol import START_OPTIONS
from bbselect.optimizers.registry import BUILT_IN, built_in, on_engine
from bbselect.problems.box import Box
from bbselect.running.driver import run
from tests.driving import drive
from tests.libraries import needs_modcma


def edges(*values):
    """Any number between the first and the last, and often one of those listed."""
    return st.sampled_from(values) | st.floats(values[0], values[-1])


STEP_SIZES, SIZES = edges(1e-12, 1, 1e3), st.integers(1, 13)
FLAGS = st.booleans()
MODDE = {
    "lambda_": SIZES,
    "F": edges(0, 2),
    "CR": edges(0, 1),
    "oppositional_initialization": FLAGS,
    "mutation_base": st.sampled_from(de.BASES),
    "mutation_reference": st.sampled_from(de.REFERENCES),
    "pbest_value": edges(0, 1),
    "mutation_n_comps": st.integers(1, 2),
    "mutation_use_weighted_F": FLAGS,
    "use_archive": FLAGS,
    "crossover": st.sampled_from(de.CROSSOVERS),
    "eigenvalue_crossover": FLAGS,
    "adaptation_method_F": st.sampled_from(de.F_ADAPTATIONS),
    "adaptation_method_CR": st.sampled_from(de.CR_ADAPTATIONS),
    "memory_size": SIZES,
    "use_jso_caps": FLAGS,
    "lpsr": FLAGS,
    # The values that are left out can leave the box, as they do in modde.
    "base_sampler": st.sampled_from([it for it in de.SAMPLERS if it != "gaussian"]),
    "bound_correction": st.sampled_from([it for it in DE_CORRECTIONS if it not in (None, "COTN")]),
}
OPTIONS = {
    bb.ModularCMA: {"sigma0": STEP_SIZES, "lambda_": SIZES, "mu": SIZES},
    bb.DiagonalCMA: {"sigma0": STEP_SIZES, "popsize": st.integers(5, 60)},
    bb.ModularDE: MODDE,
    bb.LSHADE: MODDE,
    bb.DifferentialEvolution: {
        "popsize": SIZES,
        "F1": edges(0, 2),
        "F2": edges(0, 2),
        "crossover": edges(0, 1),
    },
    bb.ParticleSwarm: {
        "popsize": SIZES,
        "omega": edges(0, 1),
        "phip": edges(0, 4),
        "phig": edges(0, 4),
    },
    bb.GOMEA: {"sigma0": STEP_SIZES, "base_population_size": st.integers(5, 25)},
    bb.RestartedBFGS: {},
    bb.RestartedCOBYLA: {"sigma0": STEP_SIZES},
}
CHANGED = [
    bb.ModularCMA(x0=[1, 2], sigma0=1, lambda_=9, mu=2),
    bb.DiagonalCMA(x0=[1, 2], sigma0=1, popsize=9),
    bb.ModularDE(x0=[1, 2], lambda_=4, F=1, CR=[0, 1, 1, 0], base_sampler="LHC", use_archive=True),
    bb.LSHADE(population=np.eye(4, 2, dtype=int), pbest_value=1, eigenvalue_crossover=np.True_),
    bb.DifferentialEvolution(population=np.eye(2, dtype=np.float32), F1=1, F2=1, crossover=1),
    bb.ParticleSwarm(x0=1, popsize=np.int32(5), omega=1, phip=2, phig=2),
    bb.GOMEA(x0=[1, 2], sigma0=1, base_population_size=7.0),
    bb.RestartedBFGS(x0=[1, 2]),
    bb.RestartedCOBYLA(x0=[1, 2], sigma0=2),
]
FUNCTIONS = [
    lambda x: 1 + x @ x,
    lambda x: 100 - x.sum(),
    lambda x: 1.0,
    lambda x: math.nan if x[0] > 0 else 1e300 * (1 - x[0]),
]


def visited_in_box(optimizer, engine, budget):
    """The points of one run in the box [0, 100] x [-1, 1]."""
    points = []
    problem = bb.Problem(lambda x: points.append(x.copy()) or x @ x, [0, -1], [100, 1])
    run(problem, on_engine(optimizer, engine).load(), budget, [1])
    return np.array(points)


def test_each_named_optimizer_is_a_public_class_with_its_defaults():
    assert {built_in(name).load() for name in BUILT_IN} == {kind() for kind in OPTIONS}


@pytest.mark.parametrize("kind", OPTIONS)
def test_every_option_is_documented_and_tested(kind):
    names = {option.name for option in dataclasses.fields(kind)}
    if kind is not bb.ModularCMA:  # test_cma_modules.py covers its many options
        assert names - {"name", "x0", "population"} == set(OPTIONS[kind])
    text = "".join(it.__doc__ for it in kind.__mro__ if it in OPTIONS).replace("    ", "")
    assert all(f"\n{name}: " in text for name in names)


@pytest.mark.parametrize("kind", OPTIONS)
@settings(derandomize=True, deadline=None, max_examples=40)
@given(data=st.data(), dimension=st.integers(1, 5), budget=st.integers(1, 500))
def test_any_valid_options_spend_the_budget_inside_the_box(kind, data, dimension, budget):
    point = st.lists(edges(-5, 0, 5), min_size=dimension, max_size=dimension)
    options = data.draw(st.fixed_dictionaries({}, optional=OPTIONS[kind] | {"x0": point}))
    if hasattr(kind, "population") and not options.keys() & {"x0", kind.size_option}:
        options["population"] = data.draw(st.none() | st.lists(point, min_size=1, max_size=6))
    try:
        optimizer = kind(**options).for_box(Box.standard(dimension))
    except InputError:
        assume(False)
    _, points = drive(optimizer, data.draw(st.sampled_from(FUNCTIONS)), dimension, budget, [1, 2])
    assert points.shape == (2 * budget, dimension)
    assert (np.abs(points) <= 5).all()


@pytest.mark.parametrize("changed", CHANGED, ids=lambda it: type(it).__name__)
def test_other_values_compile_nothing(changed):
    _, usual = drive(type(changed)(), FUNCTIONS[0], 2, 50, [1])
    with numba.core.event.install_recorder("numba:compiler_lock") as compilations:
        _, points = drive(changed, FUNCTIONS[0], 2, 50, [1])
    assert not compilations.buffer
    assert not np.array_equal(points, usual)


@pytest.mark.parametrize("changed", CHANGED, ids=lambda it: type(it).__name__)
def test_an_optimizer_is_a_frozen_value(changed):
    assert {pickle.loads(pickle.dumps(changed)), dataclasses.replace(changed)} == {changed}
    assert on_engine(changed).key != on_engine(type(changed)(name=changed.label)).key
    with pytest.raises(dataclasses.FrozenInstanceError):
        changed.x0 = None


@pytest.mark.parametrize(
    ("kind", "engine"),
    [
        *((kind, "compiled") for kind in OPTIONS),
        pytest.param(bb.ModularCMA, "libraries", marks=needs_modcma),
        *((kind, "libraries") for kind in (bb.DiagonalCMA, bb.ModularDE, bb.LSHADE, bb.GOMEA)),
    ],
)
def test_x0_is_in_the_problems_own_coordinates(kind, engine):
    options = {"sigma0": 1e-6} if "sigma0" in OPTIONS[kind] else {}
    points = visited_in_box(kind(x0=[70, -0.25], **options), engine, 1)
    np.testing.assert_allclose(points, [[70, -0.25]], rtol=1e-5)


@pytest.mark.parametrize(
    ("kind", "engine"),
    [
        *((kind, "compiled") for kind in OPTIONS if hasattr(kind, "population")),
        *((kind, "libraries") for kind in (bb.ModularDE, bb.LSHADE)),
    ],
)
def test_the_given_population_is_evaluated_first(kind, engine):
    population = [[0, -1], [100, 1], [30, 0.5], [31, 0.25]]
    points = visited_in_box(kind(population=population), engine, 20)
    np.testing.assert_allclose(points[:4], population)
    assert len(points) == 20


@pytest.mark.parametrize(
    "kind",
    [
        pytest.param(it, marks=needs_modcma if it is bb.ModularCMA else ())
        for it in OPTIONS
        if not issubclass(it, bb.ModularDE)  # test_modular_de.py covers its many options
    ],
)
def test_each_option_reaches_the_library_or_is_refused(kind):
    values = {"x0": [70, 0.5], "population": np.eye(7, 2), "lambda_": 7, "popsize": 7, "mu": 2}
    values |= {"base_population_size": 7}
    usual = visited_in_box(kind(), "libraries", 120)
    for name in {*OPTIONS[kind], *START_OPTIONS} & kind.defaults().keys():
        optimizer = kind(**{name: values.get(name, 0.25)})
        if name in kind.compiled_only:
            with pytest.raises(InputError, match=f"nevergrad cannot set {name}"):
                on_engine(optimizer, "libraries")
        else:
            assert not np.array_equal(visited_in_box(optimizer, "libraries", 120), usual), name


@pytest.mark.parametrize("dimension", [2, 20])
@pytest.mark.parametrize("engine", ["compiled", "libraries"])
def test_sigma0_is_the_spread_of_the_first_generation(engine, dimension):
    optimizer = on_engine(bb.DiagonalCMA(sigma0=0.8, popsize=400), engine).load()
    _, points = drive(optimizer, FUNCTIONS[0], dimension, 400, [1])
    assert points.std() == pytest.approx(0.8, rel=0.1)


def test_names_show_the_changed_options():
    optimizers = [
        bb.ModularCMA(),
        bb.ModularCMA(sigma0=1),
        bb.ModularCMA(sigma0=1 + 1e-9, x0=[0.5, 2]),
        bb.ModularCMA(sigma0=3, name="wide"),
        "modcma",
    ]
    runs = bb.benchmark(bb.Problem(FUNCTIONS[0], -5, 5, dimension=2), optimizers, 1, 10)
    assert list(runs["algorithm"]) == [
        "ModularCMA",
        "ModularCMA(sigma0=1)",
        "ModularCMA(x0=[0.5, 2], sigma0=1.000000001)",
        "wide",
        "modcma",
    ]
    labels = {bb.ModularDE(population=factor * np.eye(30)).label for factor in (1, 1.0, 2)}
    assert len(labels) == 2
    assert max(map(len, labels)) < 40


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        *(
            (bb.ModularCMA, {"sigma0": bad}, "sigma0 must be a number from")
            for bad in (0, -1, math.nan, math.inf, "1", True, None)
        ),
        *((bb.ModularCMA, {"lambda_": bad}, "whole number from 2 to") for bad in (1, 2.5, 10**30)),
        (bb.ModularCMA, {"x0": [0, math.nan]}, "finite numbers"),
        (bb.ModularCMA, {"x0": "centre"}, "finite numbers"),
        (bb.ModularCMA, {"x0": np.eye(2)}, "x0 must be a point"),
        (bb.ModularCMA, {"x0": []}, "x0 must be a point"),
        (bb.ModularCMA, {"name": " "}, "not empty"),
        (bb.ModularDE, {"CR": [0.5, 1.5]}, "CR must be a number from 0 to 1"),
        (bb.ModularDE, {"population": [[1, 2], [3]]}, "differ in length"),
        (bb.ModularDE, {"crossover": "exponential"}, "crossover must be one of 'bin', 'exp'"),
        (bb.ModularDE, {"lpsr": "yes"}, "lpsr must be true or false"),
        (bb.ModularDE, {"population": 30}, "one point in each row"),
        (bb.ModularDE, {"population": np.eye(2)}, "number of points in population"),
        (bb.ModularDE, {"population": np.eye(4), "lambda_": 5}, "4 points, but lambda_ is 5"),
        (bb.ModularDE, {"population": np.eye(4), "x0": 0}, "not both"),
    ],
)
def test_a_bad_option_is_refused_by_name(kind, options, message):
    with pytest.raises(InputError, match=message):
        kind(**options)


@pytest.mark.parametrize("engine", ["compiled", "libraries"])
@pytest.mark.parametrize(
    ("optimizer", "message"),
    [
        (bb.ModularCMA(x0=[1, 2, 3]), r"3 coordinate\(s\), but the problem has 2"),
        (bb.ModularCMA(x0=-1), "outside the problem's box: coordinate 1 is -1"),
        (bb.ModularCMA(mu=7), "cannot exceed lambda_, which is 6"),
        (bb.ModularDE(F=[0.5] * 30), "30 values, but the population has 20"),
        (bb.ModularDE(population=np.eye(3)), r"3 coordinate\(s\)"),
        (bb.ModularCMA(sigma0=1, name="modcma"), "Two optimizers are called modcma"),
        (bb.ModularCMA, r"Write ModularCMA\(\)"),
    ],
)
def test_options_that_do_not_suit_a_problem_are_refused_before_any_run(optimizer, message, engine):
    calls = []
    problems = [
        bb.Problem(lambda x: calls.append(x) or 1.0, lower, 10, dimension=dimension)
        for lower, dimension in [(-10, 3), (0, 2)]
    ]
    with pytest.raises(InputError, match=message):
        bb.benchmark(problems, ["modcma", optimizer], engine=engine)
    assert not calls


@pytest.mark.parametrize(
    ("kind", "option", "message"),
    [
        (bb.ModularCMA, "ps_factor", "in YAML, as `modcma: {ps_factor: ...}`"),
        (bb.ModularDE, "oppositional_generation_probability", "in YAML, as `modde: {opp"),
        (bb.ModularCMA, "activ", "Did you mean 'active'"),
        (bb.DiagonalCMA, "x00", "Did you mean 'x0'.$"),
    ],
)
def test_an_unknown_option_gets_a_suggestion_or_the_way_to_the_library(kind, option, message):
    with pytest.raises(ValueError, match=message):
        kind(**{option: 0.5})
