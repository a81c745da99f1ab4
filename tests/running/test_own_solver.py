import sys
from contextlib import suppress

import numpy as np
import pytest

import bbselect as bb
from bbselect.pipelines.solver_parameters import SolverParameters
from bbselect.running.own_code import OwnCode
from tests.libraries import needs_modcma

PROBLEM = bb.ManyAffine(np.eye(24)[0], np.ones(24, int), [1.0, 2.0])
POINT = np.array([1.1, 2.0])


def repeats(count, point=POINT):
    def solve(objective, dimension, budget, seed):
        for _ in range(count):
            with suppress(BaseException):
                objective(point)

    return solve


def score(solver):
    return bb.benchmark(PROBLEM, solver, runs=1, budget_factor=5).iloc[0]


def test_a_function_is_scored_under_its_name():
    run = score(repeats(10))
    assert (run["algorithm"], run["evaluations"]) == ("solve", 10)
    assert run["aocc"] == pytest.approx((2 - np.log10(PROBLEM(POINT))) / 10)


@pytest.mark.parametrize("count", [1, 10, 11])
def test_the_last_target_ends_a_run_whatever_the_solver_does_next(count):
    run = score(repeats(count, PROBLEM.optimum))
    assert (run["aocc"], run["evaluations"]) == (1, 1)


@pytest.mark.parametrize(
    ("solver", "cause"),
    [
        (repeats(9), "it returned after 9 of its 10"),
        (repeats(11), "it asked for more than its 10"),
        (repeats(10, [np.nan, np.nan]), "it evaluated no point that has a finite value"),
        (lambda objective, *_: objective([1, 2, 3]), "ValueError: the objective takes a point"),
        (lambda *_: sys.exit(0), "SystemExit"),
    ],
)
def test_a_failure_is_an_error_and_no_score(solver, cause):
    with pytest.raises(ValueError, match=f"mine failed: {cause}"):
        score(bb.OwnSolver("mine", solver))


def test_a_failure_shows_the_calls_of_the_solver_and_none_of_ours():
    def step(objective):
        objective([1, 2, 3])

    with pytest.raises(ValueError, match=r"(?s)in <lambda>.*in step\s+objective\(") as raised:
        score(lambda objective, *_: step(objective))
    assert str(raised.value).count('File "') == 2


@pytest.mark.parametrize(("count", "leave"), [(3, "may_return_early"), (30, "may_overshoot")])
def test_with_leave_a_run_is_scored_on_its_budget(count, leave):
    run = score(bb.OwnSolver("mine", repeats(count), **{leave: True}))
    assert run["evaluations"] == min(count, 10)
    assert run["aocc"] == score(repeats(10))["aocc"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"nevergrad": "OnePlusOn"}, "Did you mean 'OnePlusOne'"),
        pytest.param({"modcma": {"activ": True}}, "activ", marks=needs_modcma),
        ({"modde": {"crossover": "uniform"}}, "crossover"),
        ({"scipy": "Powel"}, "Unknown solver Powel"),
        ({"scipy": "Powell", "settings": {"xtoll": 1}}, "xtoll"),
        ({"function": "math:hypt"}, "cannot be loaded: AttributeError"),
        ({"function": "json:loads"}, r"must take \(objective, dimension, budget, seed\)"),
    ],
)
def test_a_trial_finds_a_bad_entry(entry, message):
    def try_out(solver):
        solver.resolve("mine", solver.expansion.settings[0], "compiled").try_out(2, 400)

    with pytest.raises(ValueError, match=message):
        try_out(SolverParameters(**entry))


def test_the_version_follows_the_local_modules_that_are_imported(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "tools/__init__.py": "",
        "tools/main.py": "import numpy\nfrom . import steps\ndef solve():\n    import lazily",
        "tools/steps.py": "from .deep.rules import A",
        "tools/deep/rules.py": "import tools.main\nA = 1",
        "lazily.py": "",
        "tools/unrelated.py": "",
    }
    (tmp_path / "tools/deep").mkdir(parents=True)
    for name, source in files.items():
        (tmp_path / name).write_text(source)
    for name, source in files.items():
        before = OwnCode("tools.main:solve").version
        (tmp_path / name).write_text(f'"""Words."""\n{source}\n# more words')
        assert OwnCode("tools.main:solve").version == before
        (tmp_path / name).write_text(f"{source}\nB = 2")
        assert (OwnCode("tools.main:solve").version == before) == ("unrelated" in name)
    (tmp_path / "lazily.py").write_text("\ndef")
    with pytest.raises(ValueError, match=r"lazily\.py, line 2"):
        _ = OwnCode("tools.main:solve").version
