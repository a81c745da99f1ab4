import json
import math
import os
import subprocess
import sys
from pathlib import Path

import ioh
import numpy as np
import pytest
from scipy.stats import ks_2samp

from bbselect.optimizers.gomea.optimizer import GOMEA
from bbselect.optimizers.libraries import gomea_solver
from bbselect.optimizers.protocol import RunOver
from bbselect.running.recorders import hitting_times_of
from tests.driving import drive
from tests.optimizers.replay import visited

ROUNDING = 1e-12  # we sum the selection in another order
SIGNIFICANCE = 1e-3


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the package has other C++ libraries")
def test_visits_the_very_points_of_the_package():
    flat, slope, plateaus, rugged, peaks = 0, 5, 7, 15, 21
    cases = [
        (flat, 2, 6000),
        (slope, 2, 2000),
        (plateaus, 5, 4000),
        (rugged, 4, 4000),
        (peaks, 2, 8000),
        (rugged, 320, 1000),
        (rugged, 3, 1500, 6, -4.0, 2.0),
        (peaks, 2, 1500, 23, 3.0, 3.5),
    ]
    output = subprocess.check_output(
        [sys.executable, Path(__file__).with_name("gomea_replay.py"), *map(json.dumps, cases)],
        env={**os.environ, "NUMBA_DISABLE_JIT": "1"},
        timeout=300,
    )
    np.testing.assert_array_less(json.loads(output), np.full(len(cases), ROUNDING))


def package_aocc(function, dimension, budget, runs):
    whole, values = np.full((runs, budget), np.inf), []

    def objective(point):
        values.append(function(point))
        if len(values) == budget:
            raise RunOver
        return values[-1]

    for run in range(runs):
        values.clear()
        with pytest.raises(RunOver):
            gomea_solver.solve(objective, dimension, budget, run + 1)
        whole[run, : len(values)] = values
    return hitting_times_of(whole).aocc


@pytest.mark.parametrize(("number", "dimension"), [(1, 5), (3, 2), (8, 2)])
def test_aocc_is_distributed_like_that_of_the_package(number, dimension):
    problem, budget, runs = ioh.get_problem(number, 1, dimension), 800, 80
    least = problem.optimum.y

    def precision(point):
        return problem(point) - least

    ours = drive(GOMEA(), precision, dimension, budget, range(runs))[0].aocc
    assert ks_2samp(ours, package_aocc(precision, dimension, budget, runs)).pvalue > SIGNIFICANCE


@pytest.mark.parametrize("value", [1.0, math.inf, math.nan])
def test_stays_in_the_box_while_it_spreads_over_a_plateau(value):
    points = visited(GOMEA(), lambda _: value, 2, 50_000, seed=0)
    assert points.shape == (50_000, 2)
    assert np.all(np.abs(points) <= 5)
