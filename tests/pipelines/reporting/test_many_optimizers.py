"""A study with a grid of 200 settings, from its table of performance to the report's sections."""

import numpy as np
import pandas as pd
import pytest

from bbselect.errors import InputError
from bbselect.optimizers.registry import PORTFOLIO
from bbselect.pipelines.modeling.nodes import (
    evaluate_selectors,
    reserve_problems,
    tabulate_portfolio,
)
from bbselect.pipelines.modeling.parameters import ModelingParameters
from bbselect.pipelines.performance.parameters import PerformanceParameters
from bbselect.pipelines.reporting.nodes import answer_questions
from bbselect.problems.table import IMPORTED, KEY
from bbselect.reports.page import Definitions, Heading, Plot, Table
from bbselect.reports.study.shortlist import EVERYONE
from bbselect.reports.study.standings import rank_optimizers
from tests.pipelines.reporting.made_up_study import ma_bbob_problems, made_up_study, run_reporting

GRID = {
    "crossover": ["bin", "exp"],
    "mutation_use_weighted_F": [False, True],
    "lambda_": list(range(10, 60)),
}
PARAMETERS = PerformanceParameters(
    algorithms=PORTFOLIO,
    solvers={"de": {"modde": {}, "grid": GRID}, "mine": {"function": "mine:solve"}},
    engine="compiled",
    runs=2,
    bbob_runs=2,
    budget_factor=100,
    seed=0,
)
SPECIALISTS = sorted(f"de-lambda_={size}-mutation_use_weighted_F" for size in range(10, 15))


def modeling(**given):
    return ModelingParameters(**{"portfolio": None, "ties": "first", "seed": 0} | given)


def tabulate(problems, performance, **given):
    reserved = reserve_problems(problems, performance, modeling(**given))
    return tabulate_portfolio(performance, modeling(**given), reserved)


@pytest.fixture(scope="module")
def study():
    """`exp` adds 0.1 everywhere, and five settings each excel on a fifth of the problems."""
    problems = ma_bbob_problems(mixtures=26, instances=1)
    truth = pd.DataFrame(0.3, problems["problem"], pd.Index(PARAMETERS.names, name="algorithm"))
    truth.loc[:, truth.columns.str.contains("-exp")] += 0.1
    truth[SPECIALISTS] = np.tile(np.eye(5) + 0.1, (10, 1))
    rows = truth.stack().reset_index(name="aocc").assign(dimension=2, engine="compiled", runs=2)
    noise = np.random.default_rng(0).normal(0, 0.01, (2, len(rows)))
    even, odd = rows["aocc"].to_numpy() + noise
    performance = rows.assign(aocc=(even + odd) / 2, aocc_even_runs=even, aocc_odd_runs=odd)
    study = made_up_study(problems, methods=["random"], sizes=[12], performance=performance)
    return study | {"params:performance": PARAMETERS}


@pytest.fixture(scope="module")
def sections(study):
    catalog = run_reporting(study)
    return {name: catalog.load(name) for name in catalog.filter("_section$")}


def blocks_of(kind, *sections):
    return [block for section in sections for block in section.blocks if isinstance(block, kind)]


def test_the_selectors_choose_among_the_best_portfolio(study):
    def portfolio(performance, **given):
        return list(tabulate(study["problems"], performance, **given).columns.drop(KEY))

    performance = study["performance"]
    assert portfolio(performance) == SPECIALISTS
    assert len(portfolio(performance, portfolio_size=3)) == 3
    assert portfolio(performance, portfolio=["GOMEA", "mine"]) == ["GOMEA", "mine"]
    assert len(portfolio(performance.assign(engine=IMPORTED))) == len(PARAMETERS.names) - 1


def test_an_impossible_portfolio_size_is_refused(study):
    with pytest.raises(InputError, match="portfolio_size is 9, but only 8 optimizers run"):
        modeling(portfolio_size=9).portfolio_among(PORTFOLIO)
    with pytest.raises(ValueError, match="not both"):
        modeling(portfolio_size=2, portfolio=PORTFOLIO)
    with pytest.raises(InputError, match="only 1 optimizers have a result on every problem"):
        tabulate(
            study["problems"], study["performance"][: len(PARAMETERS.names) + 1], portfolio_size=2
        )
    with pytest.raises(InputError, match="too few functions"):
        tabulate(study["problems"][:1], study["performance"])


def test_the_report_names_the_best_five_and_the_module_that_matters(sections):
    (members,) = [it for it in blocks_of(Table, sections["portfolios_section"]) if not it.folded]
    assert sorted(members.rows["full name"]) == SPECIALISTS
    assert members.rows["used on"].tolist() == [0.2] * 5
    (finding,) = sections["portfolios_section"].findings
    assert "a portfolio of 5 among 209 optimizers" in finding
    assert "includes 0" not in finding
    assert (
        "most with crossover exp in place of bin (+0.100)"
        in sections["modules_section"].findings[0]
    )


def test_the_answers_name_the_searched_portfolio_and_skip_the_problems_that_chose_it(study):
    catalog = run_reporting(study, "answers_section")
    *_, portfolio, _, _, _ = catalog.load("answers_section").blocks
    assert "A portfolio of 5 optimizers. A search chose modde #" in portfolio.text
    assert "paper" not in portfolio.text
    stored = study["gap_closed"].query("test_method == 'unseen'")["gap_closed"]
    np.testing.assert_allclose(catalog.load("selector_trials")[2].results["closed"], stored)


def test_the_answers_claim_no_search_after_rounds(study):
    sets = study["params:instance_selection"].model_copy(update={"rounds": object()})
    standings = rank_optimizers(study["problems"], study["performance"], study["portfolio_aocc"])
    searched = pd.DataFrame(columns=["dimension", "held_out"])
    inputs = (standings, {}, study["performance"], searched, EVERYONE, modeling(), sets)
    assert "A portfolio of 5 optimizers. It lacks " in answer_questions(*inputs).blocks[3].text


def test_stored_scores_that_count_the_problems_of_the_search_are_refused(study):
    tables = ("selectors", "problems", "instance_sets", "selected_features", "portfolio_aocc")
    leaky = evaluate_selectors(*(study[name] for name in tables), modeling())
    with pytest.raises(InputError, match="--pipelines modeling,reporting"):
        run_reporting(study | {"gap_closed": leaky}, "selector_trials")


def test_nothing_on_the_page_has_a_part_for_each_optimizer(sections):
    assert [it.text for it in blocks_of(Heading, sections["own_solvers_section"])] == ["mine"]
    assert max(len(it.rows) for it in blocks_of(Table, *sections.values()) if not it.folded) <= 10
    assert max(len(text) for it in sections.values() for text in it.findings) < 500
    assert max(len(it.terms) for it in blocks_of(Definitions, sections["wins_section"])) <= 8
    assert max(len(it.text) for it in sections["answers_section"].blocks) < 500
    plots = {plot.name: plot for plot in blocks_of(Plot, *sections.values())}
    assert len(plots) == 13
    assert len(plots["fig4_solvers_against_sbs_2d"].draw().axes) <= 8
    assert len(plots["fig6_correlations_2d"].draw().axes[0].get_yticks()) <= 3 + 8
    assert len(plots["modules_modde_2d"].draw().axes[0].get_yticks()) == 50
