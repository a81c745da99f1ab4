import numpy as np
import pytest
from cocoex.noiser import Noisifier
from hypothesis import given, settings
from hypothesis import strategies as st

from bbselect.problems.outliers import Outliers, disturb


def noisy(outliers, points, value=0.0):
    observed = np.empty(len(points))
    disturb(outliers, np.array(points), np.full(len(points), value), observed)
    return observed


def assert_like_coco(outliers, points):
    p_subtract = outliers.level * outliers.good_share
    coco = Noisifier(outliers.level - p_subtract, p_subtract).noisify(lambda x: 1.0)
    np.testing.assert_allclose(noisy(outliers, points, 1.0), list(map(coco, points)), rtol=1e-14)


@pytest.mark.parametrize("level", [0.02, 0.4, 1.0])
@pytest.mark.parametrize("good_share", [0.0, 0.3, 1.0])
def test_the_noise_is_cocos(level, good_share):
    points = np.random.default_rng(0).uniform(-5, 5, (500, 3))
    assert_like_coco(Outliers(level, good_share), points)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.floats(-1e25, 1e25)] * 2), min_size=1, max_size=20))
def test_the_noise_is_cocos_at_any_scale(points):
    assert_like_coco(Outliers(1.0, 0.5), points)


@pytest.mark.filterwarnings("ignore:seed")
def test_the_noise_is_cocos_where_the_seed_degenerates():
    assert_like_coco(Outliers(1.0, 0.5), [(-1 / 1.23468, 0.0), (np.nan, 0.0)])


def test_an_infinite_point_is_seeded_like_nan():
    infinite, undefined = noisy(Outliers(1.0, 0.0), [(np.inf, 0.0), (np.nan, 0.0)])
    assert infinite == undefined


def test_level_zero_copies():
    assert noisy(Outliers(), np.ones((20, 2)), value=3.0).tolist() == [3.0] * 20
