from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from bbselect.assessment.agreement import ROUNDING_REGION
from bbselect.datasets.given import PublishedDataset
from bbselect.landscape.ela.features import FEATURE_NAMES
from bbselect.pipelines.validation import nodes
from bbselect.pipelines.validation.nodes import compare_functions
from bbselect.pipelines.validation.parameters import ValidationParameters
from bbselect.pipelines.validation.report_nodes import describe_agreement
from bbselect.reports.style import render
from bbselect.reports.validation.page import write_page
from tests.shards import computed

PARAMETERS = ValidationParameters(
    problems={
        "dimensions": [2],
        "with_few_components": 3,
        "with_many_components": 1,
        "bbob_instances": 0,
        "seed": 1,
    },
    function_dimensions=[3],
    feature_problems=1,
    points_factor=100,
    algorithms=["modde"],
    library_runs=1,
    compiled_runs=32,
    budget_factor=500,
    cobyla_python=None,
    detuned={"modde": {"lambda_per_dimension": 30}},
    seed=0,
)


@pytest.fixture(scope="module")
def placed():
    problems = nodes.choose_problems(PARAMETERS, None)
    library = computed(nodes.run_libraries(problems, PARAMETERS))
    compiled = computed(nodes.run_compiled(problems, PARAMETERS))
    return nodes.place_library_runs(library, compiled, PARAMETERS)


def test_the_library_agrees_and_its_detuned_twin_is_caught(placed):
    verdicts = nodes.judge_against_libraries(placed).set_index("algorithm")
    assert verdicts["agrees"].to_dict() == {"modde": True, "modde (detuned)": False}
    quantiles = placed.groupby("algorithm")["quantile"].mean()
    assert quantiles["modde (detuned)"] < 0.3 < quantiles["modde"] < 0.7


def with_solvers(**solvers):
    return ValidationParameters(**PARAMETERS.model_dump() | {"solvers": solvers, "detuned": {}})


def test_each_configured_setting_is_compared_with_its_library():
    parameters = with_solvers(de={"modde": {}, "grid": {"crossover": ["bin", "exp"]}})
    parameters = parameters.model_copy(update={"budget_factor": 30})
    problems = nodes.choose_problems(parameters, None)[:3]
    library = computed(nodes.run_libraries(problems, parameters))
    compiled = computed(nodes.run_compiled(problems, parameters))
    assert ({*library["engine"]}, {*compiled["engine"]}) == ({"libraries"}, {"compiled"})
    placed = nodes.place_library_runs(library, compiled, parameters)
    assert {*placed["algorithm"]} == {"modde", "de-defaults", "de-exp"}


@pytest.mark.parametrize(("entry", "library"), [("cma", "modcma"), ("de", "modde")])
def test_the_environment_modules_validates_each_value_of_each_module(entry, library):
    declared = pytest.importorskip(f"{library}.parameters").Parameters
    text = (Path(__file__).parents[2] / "conf" / "modules" / "parameters.yml").read_text()
    solver = with_solvers(**yaml.safe_load(text)["validation"]["solvers"]).solvers[entry]
    for module in declared.__modules__:
        values = {*getattr(vars(declared)[module], "options", (False, True))} - {"STOP"}
        assert {getattr(it.compiled, module) for it in solver.expansion.settings} == values


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"scipy": "Powell"}, "only one engine"),
        ({"modcma": {"ps_factor": 2.0}}, "lacks ps_factor"),
        ({"optimizer": "RCobyla", "settings": {"sigma0": 2}}, "nevergrad cannot set sigma0"),
    ],
)
def test_a_setting_that_one_engine_lacks_is_refused(entry, message):
    with pytest.raises(ValueError, match=message):
        with_solvers(mine=entry)


@pytest.mark.parametrize(
    ("distort", "agrees"),
    [(lambda a: a + 0.015, True), (lambda a: a + 0.025, False), (lambda a: a[::-1], False)],
)
def test_published_agreement_needs_the_mean_and_the_correlation(placed, distort, agrees):
    runs = placed[placed["algorithm"] == "modde"]
    paired = runs.assign(aocc=distort(runs["compiled"].to_numpy())).drop(columns="quantile")
    (verdict,) = nodes.judge_against_published(paired, placed).itertuples()
    assert verdict.agrees == agrees
    assert verdict.library_bias == pytest.approx(runs["aocc"].mean() - paired["aocc"].mean())


def test_a_feature_that_is_off_or_undefined_on_one_side_disagrees():
    table = pd.DataFrame(1.0, range(2), FEATURE_NAMES)
    table = table.assign(dimension=2, problem="p", engine=["compiled", "libraries"])
    table[list(FEATURE_NAMES[:3])] = [[1.00001, np.nan, np.nan], [1.0, 1.0, np.inf]]
    errors = nodes.compare_features(table, pd.DataFrame(), None)
    assert errors.loc[errors["agreeing"] == 0, "feature"].tolist() == list(FEATURE_NAMES[:2])


def test_the_page_states_each_verdict(placed):
    functions = compare_functions(PARAMETERS)
    assert functions.loc[functions["region"] != ROUNDING_REGION, "error"].max() < 1e-6
    problems = nodes.choose_problems(PARAMETERS, None)
    sampled = computed(nodes.sample_on_both_engines(problems, PARAMETERS))
    paired = nodes.pair_with_published(pd.DataFrame(), None)
    sections, drawings = describe_agreement(
        functions,
        nodes.compare_features(sampled, pd.DataFrame(), None),
        placed,
        nodes.judge_against_libraries(placed),
        paired,
        nodes.judge_against_published(paired, placed),
        PARAMETERS,
        {},
    )
    page = write_page(sections, {n: render(draw) for n, draw in drawings.items()})
    assert "1 of 1 pairs of optimizer and dimension agree" in page
    assert "catches a detuned optimizer in 1 of 1" in page
    assert "no published_folder was given" in page


def test_published_tables_get_our_names(tmp_path):
    for name, row in (("weights", [0.5] * 24), ("iids", [1] * 24), ("opt_locs", [0.5, 1.5])):
        pd.DataFrame([row]).to_csv(tmp_path / f"{name}.csv")
    (tmp_path / "auc_performance.csv").write_text(
        ",ID,auc,funcId,kind,fid,iid,dim\n0,modde,0.5,0.0,Affine,0,0,2\n1,RCobyla,0.1,,BBOB,9,5,2\n"
    )
    (tmp_path / "full_ela_5ids.csv").write_text(
        ",ic.m0,dim,fid\n0,0.3,2,17_2D\n0,0.4,5,F10_I1_5D\n"
    )
    published = PublishedDataset(str(tmp_path)).load()
    assert published.performance.to_numpy().tolist() == [
        [2, "0", "modde-lshade", 0.5],
        [2, "f09-i5", "RCobyla", 0.1],
    ]
    assert published.features["problem"].tolist() == ["17", "f10-i1"]
