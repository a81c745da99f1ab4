import numpy as np
import pytest
from scipy.stats import qmc

from bbselect.landscape.sampling import normalise, sobol_points

pytestmark = pytest.mark.filterwarnings("error")


def test_sobol_points_are_scipys_in_the_box():
    expected = qmc.Sobol(3, seed=4).random(128)[:100] * 10 - 5
    np.testing.assert_array_equal(sobol_points(3, 100, seed=4), expected)


def test_each_sample_is_normalised_alone():
    samples = [[2, 4, 10], [7, 7, 7], [-1.7e308, 0, 1.7e308], [1, 1 + 2**-52, 1]]
    expected = [[0, 0.25, 1], [0, 0, 0], [0, 0.5, 1], [0, 1, 0]]
    np.testing.assert_array_equal(normalise(samples), expected)
    np.testing.assert_array_equal(normalise(samples[0]), expected[0])
