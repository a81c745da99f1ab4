import numpy as np
from scipy import stats

from tests.optimizers.replay import Stream


def test_uniform_is_splitmix64():
    # The generator's published first output for seed 0.
    assert Stream(0).uniform() == (0xE220A8397B1DCDAF >> 11) / 2**53


def test_normal_has_the_right_body_and_tail():
    stream = Stream(1)
    sample = np.array([stream.normal() for _ in range(400_000)])
    assert stats.kstest(sample, "norm").pvalue > 0.001
    beyond = int((np.abs(sample) > 3.7).sum())
    assert stats.binomtest(beyond, len(sample), 2 * stats.norm.sf(3.7)).pvalue > 0.001


def test_integers_are_evenly_spread():
    stream = Stream(2)
    counts = np.bincount([stream.integer(7) for _ in range(7000)])
    assert len(counts) == 7
    assert stats.chisquare(counts).pvalue > 0.001
