import numpy as np
import pytest

from bbselect.advice.answer import running_code
from bbselect.advice.solving import solve
from bbselect.advice.store import SHIPPED, read_advisor
from bbselect.optimizers.registry import PORTFOLIO, built_in
from bbselect.problems.box import Box
from bbselect.running.driver import run
from tests.advice.functions import Counted
from tests.driving import Watched
from tests.libraries import needs_modcma

BOX = Box.of([100, -0.002], [300, 0.001])
BUDGET = 60


def bowl(x):
    return float(np.square(BOX.to_standard(x) - 1).sum()) - 1000


@pytest.fixture(scope="module")
def advisor():
    return read_advisor(SHIPPED / "2d.npz")


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=needs_modcma if name == "modcma" else ()) for name in PORTFOLIO],
)
def test_the_code_makes_the_studys_run_on_the_users_box(advisor, name):
    code = running_code(advisor, name, BOX, maximize=True, seed=3)
    assert ("SciPy 1.15" in code) == (name == "RCobyla")
    scope = {"f": Counted(lambda x: -bowl(x))}
    exec(code.replace("budget=4000", f"budget={BUDGET}"), scope)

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
