import numpy as np
import pytest
from scipy.stats import qmc

from bbselect.advice.design import shifted, to_cells, unevenness
from bbselect.advice.doubts import least_signal, structure
from bbselect.landscape.sampling import sobol_points

CELLS = to_cells(sobol_points(3, 128, seed=0))


@pytest.mark.parametrize("seed", range(3))
def test_a_shifted_design_is_as_even_as_scipys(seed):
    unit = (shifted(CELLS, seed) + 5) / 10
    assert (np.sort(np.floor(unit * 128), axis=0) == np.arange(128)[:, None]).all()
    assert qmc.discrepancy(unit) < 1.5 * qmc.discrepancy(qmc.Sobol(3, seed=seed).random(128))


def test_uniform_points_have_an_unevenness_of_one():
    samples = np.random.default_rng(0).uniform(-5, 5, (100, 100, 3))
    scores = [unevenness(points, shifted(CELLS, 0)) for points in samples]
    assert np.mean(scores) == pytest.approx(1, abs=0.3)


def test_the_structure_of_noise_is_standard_normal():
    points = shifted(CELLS, 0)
    scores = structure(points, np.random.default_rng(0).standard_cauchy((2000, 128)))
    assert (scores.mean(), scores.std()) == pytest.approx((0, 1), abs=0.2)
    assert structure(points, points.T).min() > 10


def test_the_least_signal_is_where_gains_begin():
    random = np.random.default_rng(0)
    signals, noise = random.uniform(0, 1, 2000), random.normal(0, 0.1, 2000)
    alone = np.arange(2000)
    assert least_signal(signals, signals - 0.4 + noise, alone) == pytest.approx(0.4, abs=0.05)
    assert least_signal(signals, signals + 0.2 + noise, alone) < 0.01
    assert least_signal(signals, noise - noise.mean() - 0.05, alone) == np.inf
    assert least_signal(signals[:0], noise[:0], alone[:0]) == np.inf


def test_many_instances_of_one_function_are_no_evidence_of_a_gain():
    signals, gains = np.linspace(0.1, 1, 60), np.full(60, 0.2)
    assert least_signal(signals, gains, np.zeros(60)) == np.inf
    assert least_signal(signals, gains, np.arange(60) % 10) == 0


def test_losses_at_weak_signals_do_not_hide_gains_at_strong_ones():
    signals = np.linspace(0.01, 1, 100)
    gains = np.where(signals > 0.805, 0.1, -0.1)
    assert least_signal(signals, gains, np.arange(100)) == pytest.approx(0.8)
