import html
import re

import ioh
import numpy as np
import pandas as pd
import pytest

import bbselect as bb
from bbselect.assessment.suite_results import MOST_SHOWN
from bbselect.problems.foreign import as_problems
from bbselect.problems.labels import GIVEN_PROBLEMS, problem_labels
from bbselect.reports import rendering
from tests.assessment.made_up_runs import descents
from tests.pages import BLANK_FIGURE


def made_up(paces, **settings):
    return descents(np.random.default_rng(0), paces, **{"suite": "ma-bbob"} | settings)


@pytest.fixture
def no_drawing(monkeypatch):
    monkeypatch.setattr(rendering, "render", lambda _: BLANK_FIGURE)


@pytest.fixture(scope="module")
def runs():
    problems = bb.suite("bbob", dimensions=2, functions=[1, 12], instances=[1, 2])
    return bb.benchmark(problems, ["modcma", "RCobyla"], 3, 100, history=True)


def test_the_runs_name_their_suite_and_functions(runs):
    table = bb.compare(runs).at_targets(1)
    assert table["function"].unique().tolist() == ["f1 Sphere", "f12 BentCigar"]
    assert (table["runs"] == 6).all()
    assert "ert / best 2009" in table
    ranking = bb.compare(runs).ranking.set_index("algorithm")
    assert ranking["aocc"].to_dict() == pytest.approx(
        runs.groupby("algorithm")["aocc"].mean().to_dict()
    )


def test_joined_calls_keep_their_own_functions_apart():
    def bowl(x):
        return x @ x

    def cone(x):
        return abs(x).sum()

    problems = [bb.Problem(f, -1, 1, optimum=0, dimension=2) for f in (bowl, cone)]
    apart = pd.concat(bb.benchmark(it, "RCobyla", 2, 20) for it in problems)
    table = bb.compare(apart).at_targets(0.1)
    assert table["function"].tolist() == ["bowl", "cone"]
    assert table.equals(bb.compare(bb.benchmark(problems, "RCobyla", 2, 20)).at_targets(0.1))


def test_the_budget_is_the_stated_one_however_early_the_runs_end():
    def one_guess(objective, dimension, budget, seed):
        objective(np.ones(dimension))

    sphere = bb.suite("bbob", 2, 1, 1)
    runs = bb.benchmark(sphere, ["RCobyla", bb.OwnSolver("guess", one_guess, {}, False, True)], 2)
    assert runs["evaluations"].max() < 1000
    report = bb.compare(runs)
    assert "within 4,000 evaluations? RCobyla is best" in str(report).replace("\n", " ")
    assert report.ranking["aocc"][0] == pytest.approx(runs["aocc"][:2].mean())


def test_equal_runs_tie_whatever_the_budgets_and_outliers_of_joined_calls():
    sphere = bb.suite("bbob", 2, 1, 1)
    calls = [
        bb.benchmark(sphere, "RCobyla", 2, factor, outliers=(level, 0)).assign(algorithm=name)
        for level in (0, 0.4)
        for name, factor in {"brief": 100, "patient": 2000}.items()
    ]
    assert calls[0]["aocc"].mean() < calls[1]["aocc"].mean() - 0.05
    assert bb.compare(pd.concat(calls)).versus["lead"].item() == 0
    with pytest.raises(ValueError, match="in 2d, brief has no runs at the outlier level 0\\."):
        bb.compare(pd.concat(calls[1:]))


def test_a_smaller_budget_gives_the_speedup_of_runs_with_that_budget(runs):
    problems = bb.suite("bbob", dimensions=2, functions=[1, 12], instances=[1, 2])
    short = bb.benchmark(problems, ["modcma", "RCobyla"], 3, 20)
    cut, real = (bb.compare(it, focus="modcma", budget_factor=20).versus for it in (runs, short))
    pd.testing.assert_frame_equal(
        cut.filter(regex="speedup|reached"), real.filter(regex="speedup|reached")
    )

    joined = bb.compare(pd.concat([runs, short[short["algorithm"] == "modcma"]]))
    names = {"RCobyla", "modcma (budget 100d)", "modcma (budget 20d)"}
    assert set(joined.ranking["algorithm"]) == names
    with pytest.raises(ValueError, match="some runs had only 20 evaluations per dimension"):
        bb.compare(short, budget_factor=21)


def test_a_run_that_two_joined_tables_hold_counts_once(runs):
    pd.testing.assert_frame_equal(bb.compare(pd.concat([runs] * 3)).versus, bb.compare(runs).versus)


def test_a_rounded_precision_is_the_next_target_above_the_exact_one(runs):
    exact, rounded = (
        bb.compare(table).at_budgets([3, 30, 90, 200])
        for table in (runs, runs.drop(columns="history"))
    )
    first = runs.query("problem < 2 and algorithm == 'RCobyla'")
    by_hand = [it.loc[:3].min() for it in first["history"]] - first["reference_value"]
    assert exact["precision"][0] == sorted(by_hand)[2]
    assert exact["is_exact"].all()
    assert rounded["is_exact"].equals(rounded["evaluations"] == 200)
    is_unknown = np.isinf(rounded["precision"])
    assert is_unknown.any()
    assert is_unknown.equals((exact["precision"] > 100) & ~rounded["is_exact"])
    assert (rounded["precision"] / exact["precision"])[~is_unknown].between(1, 10**0.2).all()


def test_instances_are_told_from_functions_that_only_share_a_name():
    own = [bb.Problem(lambda x, k=k: k * x[0], 0, 1, dimension=2) for k in (1, 2)]
    cec = [ioh.get_problem(1001, 1, d, ioh.ProblemClass.CEC2022) for d in (2, 10)]
    mixed = [*own, *bb.suite("bbob", 2, 3, [1, 2]), ioh.get_problem(3, 7, 2), *cec]
    labels = problem_labels(as_problems(mixed))
    assert set(labels["suite"]) == {GIVEN_PROBLEMS}
    assert labels["function"].tolist() == [1, 2, 3, 3, 3, 4, 4]
    assert labels["function_name"][:3].tolist() == ["<lambda> #1", "<lambda> #2", "bbob f3"]
    for suite in "ma-bbob", "bbob-boxed":
        labels = problem_labels(bb.suite(suite, 2, [5, 9], 4))
        assert labels.to_numpy().tolist() == [[suite, 5, "", 4], [suite, 9, "", 4]]


def test_the_answers_call_only_a_clear_lead_best():
    clear = str(bb.compare(made_up({"a": 2, "b": 6, "c": 7})))
    assert "a is best" in clear
    factor = re.search(
        r"a needs (\S+) times fewer .* than b \(95% interval (\S+) to (\S+)\)", clear
    )
    assert float(factor[2]) < float(factor[1]) < float(factor[3])
    assert float(factor[1]) == pytest.approx(3, rel=0.15)
    tied = str(bb.compare(made_up({"a": 2, "b": 2, "c": 7})))
    assert re.search("Undecided between [ab] and [ab].*may be chance", tied)
    assert " is best:" not in tied


def test_the_answer_says_that_functions_are_left_out():
    runs = made_up({"a": 2, "b": 6})
    assert "leaves out" not in str(bb.compare(runs))
    assert "leaves out 1 function" in str(bb.compare(runs.query("function < 3 or algorithm < 'b'")))


def test_the_focus_is_set_against_each_other_optimizer():
    report = bb.compare(made_up({"a": 2, "b": 4, "c": 7}), focus="b")
    assert report.versus[["algorithm", "rival"]].to_numpy().tolist() == [["b", "a"], ["b", "c"]]
    assert "beats 1 of 2 rivals and loses to 1" in str(report)
    assert report.friedman["statistic"].item() == 6


def test_one_optimizer_on_two_engines_counts_as_two():
    runs = pd.concat(made_up({"a": 2}, engine=engine) for engine in ("compiled", "libraries"))
    assert set(bb.compare(runs).ranking["algorithm"]) == {"a (compiled)", "a (libraries)"}


def test_each_function_is_one_click_from_the_contents(tmp_path, no_drawing):
    levels = [made_up({"a": pace, "b": 4}, outlier_level=it) for it, pace in {0: 2, 0.4: 7}.items()]
    report = bb.compare(pd.concat(levels))
    report.save(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    anchor = re.search(r'<nav.*href="#([^"]+)">f2<', page, re.DOTALL)[1]
    part = page.split(f'id="{anchor}">f2 Ellipsoid')[1].split("f3 Rastrigin")[0]
    assert "no outliers? In 2d: a." in part
    assert "outlier level 0.4? In 2d: b." in part
    titles = [panel.get_title() for panel in report.figure("ma-bbob_f2").axes]
    assert titles == ["2d, no outliers", "2d, outlier level 0.4"]


def test_of_many_optimizers_the_first_and_the_chosen_are_drawn_and_all_are_ranked():
    report = bb.compare(made_up({f"o{n:02}": 1.2**n for n in range(30)}), focus="o29")
    drawn = [it.get_text() for it in report.figure("ma-bbob_ecdf_groups_2d").legends[0].texts]
    assert drawn == [*(f"o{n:02}" for n in range(MOST_SHOWN - 1)), "o29"]
    assert len(report.ranking) == 30


@pytest.mark.parametrize(
    "runs",
    [
        made_up({"a": 2}, functions=1, runs=1),
        made_up({"a": 1e6, "b": 1e6, "c": 1e6}, runs=2),
        made_up({"a": 1e6, "b": 1e6}, functions=1, runs=2, precision=np.inf),
        made_up({"function": 2, "$x_{ <b>": 3, "best 2009": 4}, functions=1, suite="bbob"),
    ],
    ids=["one run", "no target", "every point fails", "awkward names"],
)
@pytest.mark.filterwarnings("error")
def test_a_notebook_shows_odd_results(runs, no_drawing):
    report = bb.compare(runs)
    page = html.unescape(report._repr_html_())
    assert "Which optimizer is best" in page
    assert not re.search(r"<b>|\bnan\b", page)
    for name in filter(re.compile("precision|convergence|ranks").search, report.figure_names):
        assert report.figure(name).axes


def test_without_any_success_only_the_fixed_budget_views_are_drawn():
    runs = made_up({"a": 1e9, "b": 1e9}, functions=1, precision=np.arange(1, 17) * 1e5)
    assert bb.compare(runs).figure_names == ["ma-bbob_precision_2d"]
    assert re.search("a is best: .* final precision.*unknown", str(bb.compare(runs)), re.DOTALL)


RUNS = made_up({"a": 2, "b": 3}, functions=2, runs=2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bb.compare("runs.parquet"), "not a str"),
        (lambda: bb.compare(RUNS[:0]), "no runs"),
        (lambda: bb.compare(RUNS.drop(columns="hit_-1.0")), "lacks the columns hit_-1.0"),
        (lambda: bb.compare(RUNS.replace(np.inf, np.nan).assign(precision=np.nan)), "missing"),
        (lambda: bb.compare(RUNS.astype({"evaluations": str})), "evaluations .* hold numbers"),
        (lambda: bb.compare(RUNS, focus="c"), "Unknown optimizer to focus on 'c'"),
        (lambda: bb.compare(RUNS, measure="AOC"), "Unknown measure"),
        (lambda: bb.compare(RUNS, budget_factor=0), "budget_factor must be"),
        (lambda: bb.compare(RUNS.iloc[2:6]), "no function that all"),
        (lambda: bb.compare(RUNS.drop(columns="suite")), "lacks the columns suite"),
        (lambda: bb.compare(RUNS.assign(reference_value=range(8))), "in one call"),
        (lambda: bb.compare(RUNS).at_targets(0.5), "0.5 is not a target"),
        (lambda: bb.compare(RUNS).at_budgets(-1), "positive numbers"),
        (lambda: bb.compare(RUNS).figure("ma-bbob_ert"), "Did you mean 'ma-bbob_ert_2d'"),
        (lambda: bb.compare(RUNS).save("runs.parquet"), "must be an .html file"),
    ],
)
def test_bad_input_is_refused_by_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
