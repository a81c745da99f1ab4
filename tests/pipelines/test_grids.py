"""One entry of `solvers` spans a grid of settings, or a sample of one."""

import logging
from itertools import product

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import bbselect as bb
from bbselect.hooks.optimizer_checks import check_optimizers, check_settings
from bbselect.pipelines.solver_parameters import AlgorithmParameters
from bbselect.problems.outliers import NO_OUTLIERS
from bbselect.workflow.run_shards import run_shards

LARGE = {"sigma0": [0.5, 1, 2, 3], "lambda_": list(range(4, 104)), "mu": list(range(1, 51))}


def study(solvers, **others):
    solvers = yaml.safe_load(solvers) if isinstance(solvers, str) else solvers
    return AlgorithmParameters(
        **{"algorithms": None, "engine": "compiled"} | others, solvers=solvers
    )


def options(parameters):
    return {it.name: it.load().changed_options for it in parameters.resolve()}


def test_a_grid_spans_every_combination_and_names_what_differs_from_the_defaults():
    parameters = study("cma: {modcma: {x0: [1, 2]}, grid: {lambda_: [null, 9], sigma0: [2, 0.5]}}")
    assert options(parameters) == {
        "cma-defaults": {"x0": (1, 2)},
        "cma-sigma0=0.5": {"x0": (1, 2), "sigma0": 0.5},
        "cma-lambda_=9": {"x0": (1, 2), "lambda_": 9},
        "cma-sigma0=0.5-lambda_=9": {"x0": (1, 2), "sigma0": 0.5, "lambda_": 9},
    }
    assert parameters.names == list(options(parameters))
    assert {it.engine for it in parameters.resolve()} == {"compiled"}


def test_a_text_stands_alone_in_a_name_unless_another_option_takes_it_too():
    assert study("""
        cma:
          modcma: {}
          grid: {mirrored: [mirrored pairwise], active: [true], bound_correction: [null]}
        de: {modde: {}, grid: {crossover: [exp], adaptation_method_F: [shade]}}
    """).names == [
        "cma-active-mirrored_pairwise-bound_correction=null",
        "de-exp-adaptation_method_F=shade",
    ]


def test_a_setting_keeps_its_stored_runs_when_the_grid_grows_or_is_reordered():
    small = study("cma: {modcma: {}, grid: {sigma0: [1, 3], lambda_: [8]}}")
    large = study("cma: {modcma: {}, grid: {mu: [2, null], lambda_: [20, 8], sigma0: [3.0, 1]}}")
    assert {it.key for it in small.resolve()} < {it.key for it in large.resolve()}


def test_a_plain_list_is_one_value():
    assert options(study("de: {modde: {lambda_: 3, F: [0.4, 0.6, 0.8]}}")) == {
        "de": {"lambda_": 3, "F": (0.4, 0.6, 0.8)}
    }


def test_any_optimizer_with_options_has_grids():
    parameters = study("""
        pso: {optimizer: ConfiguredPSO, settings: {popsize: 9}, grid: {omega: [0.1]}}
        own: {function: "solver:solve", grid: {step: [1, 2.5], rule: [a b], ends: [[1, 2]]}}
        powell: {scipy: Powell, grid: {xtol: [1.0e-9]}}
    """)
    pso, first, second, powell = parameters.resolve()
    assert pso.load() == bb.ParticleSwarm(popsize=9, omega=0.1)
    assert first.name == "own-ends=1_2-rule=a_b-step=1"
    assert second.settings == {"step": 2.5, "rule": "a b", "ends": [1, 2]}
    assert (powell.name, powell.settings) == (
        "powell-xtol=1e-09",
        {"xtol": 1e-9, "method": "Powell"},
    )


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(1, 40), st.integers(0, 1000))
def test_a_sample_is_distinct_possible_and_grows_at_its_end(size, seed):
    def names(size, seed, grid=LARGE):
        return study({"cma": {"modcma": {}, "grid": grid, "sample": size, "seed": seed}}).names

    assert len(set(names(size, seed))) == size
    assert names(size + 5, seed, dict(reversed(LARGE.items())))[:size] == names(size, seed)
    assert names(size + 5, seed + 1) != names(size + 5, seed)


def test_impossible_combinations_are_left_out_and_logged(caplog):
    grid = {"lambda_": [4, 8, 16], "mu": [2, 6, 12]}
    whole, drawn = (study({"cma": {"modcma": {}, "grid": grid, "sample": n}}) for n in (None, 6))
    possible = {f"cma-lambda_={a}-mu={b}" for a, b in product(*grid.values()) if b <= a}
    assert set(whole.names) == set(drawn.names) == possible
    with caplog.at_level(logging.INFO, "bbselect"):
        check_settings(whole.solvers, [2])
    assert "runs 6 of its grid's 9 settings" in caplog.text
    assert "leaves out 3 impossible combinations. For example: mu is 6" in caplog.text


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"modcma": {}, "grid": LARGE}, "spans 20,000 settings.*`sample: 200`"),
        ({"modcma": {}, "grid": {"sigma0": [1, -1]}}, "sigma0 must be a number"),
        ({"modcma": {}, "grid": {"sigma0": [1, 1.0]}}, "lists 1.0 twice"),
        ({"modcma": {}, "grid": {"sigma0": 1}}, "valid list"),
        ({"modcma": {}, "grid": {"sigma0": []}}, "at least 1 item"),
        ({"modcma": {}, "grid": {"sigma0": [1, 2]}, "sample": 3}, "only 2 possible"),
        ({"modcma": {}, "sample": 3}, "needs a `grid`"),
        ({"modcma": {}, "seed": 3}, "only seeds"),
        ({"modcma": {"sigma0": [1, 2]}}, "put it under `grid`"),
        ({"modcma": {"sigma0": 1}, "grid": {"sigma0": [2]}}, "both in `grid` and beside"),
        ({"modcma": {"grid": {"sigma0": [2]}}}, "beside `modcma`"),
        ({"modcma": {"lambda_": 4, "mu": 5}}, "cannot exceed lambda_"),
        ({"modcma": {"lambda_": 4}, "grid": {"mu": [5, 6]}}, "No setting of `grid` is possible"),
        ({"nevergrad": "DE", "grid": {"a": [1]}}, "no options"),
        ({"optimizer": "GOMEA", "settings": {"sigma": 1}}, "Did you mean 'sigma0'"),
        ({"optimizer": "GOMA"}, "Did you mean 'GOMEA'"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(entry, message):
    with pytest.raises(ValueError, match=message):
        study({"mine": entry})


def test_two_entries_cannot_give_one_name():
    with pytest.raises(ValueError, match="Two settings in `solvers` are called a-mu=2"):
        study("{a: {modcma: {}, grid: {mu: [2]}}, a-mu=2: {scipy: Powell}}")


def test_a_setting_must_suit_every_dimension():
    parameters = study("cma: {modcma: {x0: [1, 2]}, grid: {mu: [2, 7]}}")
    with pytest.raises(ValueError, match=r"cma-mu=7 cannot run: .* 6 in 2 dimensions"):
        check_optimizers(parameters, [5, 2], 100)
    with pytest.raises(ValueError, match=r"cma-mu=2 cannot run\. x0 has 2"):
        run_shards(
            {"p": bb.suite("bbob", 3, 1, 1)[0]}, parameters.resolve()[0], 1, 9, 0, NO_OUTLIERS
        )


def test_a_setting_that_is_not_compiled_runs_on_the_library_and_the_log_says_so(caplog):
    parameters = study("slow: {modcma: {sigma0: 1.0, n_generations: 500}}")
    (solver,) = parameters.resolve()
    assert (solver.engine, solver.settings) == ("libraries", {"sigma0": 1, "n_generations": 500})
    with caplog.at_level(logging.INFO, "bbselect"):
        check_settings(parameters.solvers, [2])
    assert "slow runs on the library modcma" in caplog.text
    assert "lacks: n_generations." in caplog.text


@pytest.mark.parametrize(
    ("library", "argument"),
    [("modcma", "ps_factor: 1.0, sigma0: 1.0e-9, tolx: 0"), ("modde", "init_stats: false, F: 1")],
)
@pytest.mark.parametrize(("x0", "first"), [("30", [30, 30]), ("[20, 90]", [20, 90])])
def test_compiled_options_keep_their_meaning_on_the_library(library, argument, x0, first):
    pytest.importorskip(library)
    (solver,) = study(f"slow: {{{library}: {{x0: {x0}, {argument}}}}}", run_timeout=None).resolve()
    solver.try_out(2, 30)
    seen = []
    problem = bb.Problem(lambda x: seen.append(x.copy()) or x @ x, 0, 100, optimum=0, dimension=2)
    runs = bb.benchmark(problem, solver, runs=1, budget_factor=15)
    assert runs["engine"][0] == "libraries"
    assert seen[0] == pytest.approx(first)


@pytest.mark.parametrize(
    ("library", "argument"), [("modcma", "ps_factor"), ("modde", "oversampling_factor")]
)
def test_a_trial_on_the_library_finds_a_start_of_the_wrong_size(library, argument):
    pytest.importorskip(library)
    (solver,) = study(
        {"slow": {library: {"x0": [1, 2, 3], argument: 1.0}}}, run_timeout=None
    ).resolve()
    with pytest.raises(ValueError, match="x0 has 3 coordinate"):
        solver.try_out(2, 30)


def test_null_means_what_it_does_to_the_library():
    assert options(study("de: {modde: {F: null, CR: null, memory_size: null}}")) == {"de": {}}
    (random_start,) = study("cma: {modcma: {x0: null}}").resolve()
    assert (random_start.engine, random_start.settings) == ("libraries", {"x0": None})


def test_an_entrys_name_stands_for_all_its_settings():
    parameters = study(
        "cma: {modcma: {}, grid: {mu: [1, 2]}, only_on: {method: random, size: 3}}",
        algorithms=["cma", "GOMEA"],
        engines={"cma": "libraries"},
    )
    assert parameters.names == ["cma-mu=1", "cma-mu=2", "GOMEA"]
    assert list(parameters.only_on) == ["cma-mu=1", "cma-mu=2"]
    assert [it.settings for it in parameters.own_solvers()] == [{"mu": 1}, {"mu": 2}]


def test_the_table_of_settings_holds_what_differs_within_each_family():
    parameters = study(
        """
        cma: {modcma: {mu: null}, grid: {sigma0: [1, 0.5]}}
        one: {modcma: {lambda_: 9, sigma0: 1.0}}
        own: {function: "solver:solve", settings: {a: 1}, grid: {b: [true, x]}}
        """,
        algorithms=["modcma", "GOMEA"],
    )
    table = parameters.settings_table().set_index(["family", "option", "algorithm"])["value"]
    assert table["modcma"].unstack("option").to_dict("index") == {
        "cma-sigma0=1": {"sigma0": "1", "lambda_": "null"},
        "cma-sigma0=0.5": {"sigma0": "0.5", "lambda_": "null"},
        "one": {"sigma0": "1", "lambda_": "9"},
    }
    assert table.drop("modcma").to_dict() == {
        ("own", "b", "own-b"): "true",
        ("own", "b", "own-b=x"): "x",
    }


@pytest.mark.parametrize(
    ("entry", "meant"),
    [
        ("{modcma: {}, grid: {activ: [false, true]}}", "active"),
        ("{modcma: {ps_facto: 0.5}}", "ps_factor"),
        ("{modde: {lspr: true}}", "lpsr"),
    ],
)
def test_a_misspelt_option_gets_a_suggestion_and_no_warning(entry, meant, caplog):
    with pytest.raises(ValueError, match=f"mine cannot run: Unknown option .* mean '{meant}'"):
        check_settings(study(f"mine: {entry}").solvers, [2])
    assert not caplog.text


def test_the_built_in_optimizer_is_a_reference_for_single_settings_but_joins_no_grid():
    single = study("one: {modcma: {active: true}}", algorithms=["modcma"])
    assert set(single.settings_table()["algorithm"]) == {"modcma", "one"}
    grid = study("c: {modcma: {sigma0: 1.0}, grid: {active: [false, true]}}", algorithms=["modcma"])
    assert set(grid.settings_table()["option"]) == {"active"}
