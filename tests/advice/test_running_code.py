import re

import numpy as np
import pytest

import bbselect as bb
from bbselect.advice.samples import sample_table
from bbselect.advice.solving import solve
from bbselect.optimizers.registry import BUILT_IN, PORTFOLIO, built_in
from bbselect.problems.box import Box
from bbselect.running.driver import run
from tests.advice.functions import Counted
from tests.driving import Watched
from tests.libraries import needs_modcma

BOX = Box.of([100, -0.002], [300, 0.001])
BUDGET = 60


def bowl(x):
    return float(np.square(BOX.to_standard(x) - 1).sum()) - 1000


def followed(advice, f, budget):
    scope = {"f": f}
    exec(re.sub(r"budget=\d+", f"budget={budget}", advice.code), scope)
    return scope


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("budget", [1, 300])
def test_the_code_goes_on_from_the_sample(sign, budget):
    advice = bb.recommend(lambda x: sign * bowl(x), BOX.lower, BOX.upper, maximize=sign < 0)
    f = Counted(lambda x: sign * bowl(x))
    scope = followed(advice, f, budget)
    assert len(f.points) == budget
    assert sign * scope["best_y"] == bowl(scope["best_x"]) <= (sign * advice.sample["y"]).min()
    assert budget == 1 or bowl(scope["best_x"]) == pytest.approx(-1000, abs=1e-3)


@pytest.mark.parametrize("dimension", [1, 7, 41, 201])
def test_the_code_runs_in_every_dimension(dimension):
    points = np.random.default_rng(0).uniform(0, 1, (20, dimension))
    sample = sample_table(points, points.sum(axis=1))
    scope = followed(bb.recommend_from_sample(sample, 0, 1), np.sum, budget=50)
    assert scope["result"].nfev == 50
    assert scope["best_y"] <= sample["y"].min()
    assert followed(bb.recommend(np.sum, 0, 1, dimension=dimension), np.sum, 5)["result"].nfev == 5


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=needs_modcma if name == "modcma" else ()) for name in PORTFOLIO],
)
def test_a_program_printed_by_the_first_release_makes_the_studys_run(name):
    _, library, settings = BUILT_IN[name]
    code = (
        "from bbselect.advice.solving import LibraryAlgorithm, solve\n"
        f"solver = LibraryAlgorithm({name!r}, {library!r}, {settings})\n"
        f"best_x, best_y = solve(f, solver, lower={BOX.lower.tolist()}, upper={BOX.upper.tolist()},"
        f" budget={BUDGET}, seed=3, maximize=True)"
    )
    scope = {"f": Counted(lambda x: -bowl(x))}
    exec(code, scope)

    study = Watched(lambda z: bowl(BOX.from_standard(z)), 2)
    run(study, built_in(name, "libraries").load(), BUDGET, [3])
    points = np.array(scope["f"].points)
    assert len(points) == BUDGET
    assert np.array_equal(points, BOX.from_standard(np.array(study.points)))
    assert scope["best_y"] == -bowl(scope["best_x"]) == -min(map(bowl, points))


@needs_modcma
def test_a_run_passes_over_values_that_are_not_finite():
    f = Counted(lambda x: np.nan if x[0] < 190 else bowl(x))
    _, best = solve(f, built_in("modcma", "libraries"), BOX.lower, BOX.upper, budget=400)
    assert min(x[0] for x in f.points) < 190
    assert best == pytest.approx(-1000, abs=1e-3)


def test_a_failed_run_tells_its_best_point():
    f = Counted(bowl, lambda call: 1 / 0 if call > 5 else ...)
    with pytest.raises(ZeroDivisionError) as caught:
        solve(f, built_in("DiagonalCMA", "libraries"), BOX.lower, BOX.upper, budget=100)
    assert repr(min(map(bowl, f.points[:5]))) in caught.value.__notes__[0]
