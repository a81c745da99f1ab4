import numba
import numpy as np

from bbselect.jit import elementary
from bbselect.jit.lanes import WIDTH
from bbselect.jit.memory import after, as_table, cells, gather, stack_block

TOLERANCE = 1e-15
UNIT = np.linspace(-1, 1, 4001)
TURNS = np.concatenate([UNIT, 1e6 * UNIT + 0.3, [1e300]])
ANGLES = 2 * np.pi * (TURNS - np.rint(TURNS))


def on_arrays(function):
    @numba.njit
    def apply(x):
        result, block = np.empty(len(x)), stack_block(1)
        for first in range(0, len(x), WIDTH):
            count = min(WIDTH, len(x) - first)
            block[0] = function(gather(after(as_table(x), first), 1, count))
            for lane in range(count):
                result[first + lane] = cells(block)[lane]
        return result

    return apply


def test_exp2_is_libms_and_saturates():
    exp2, x = on_arrays(elementary.exp2), np.concatenate([UNIT, 1020.3 * UNIT])
    np.testing.assert_allclose(exp2(x), np.exp2(x), rtol=TOLERANCE)
    assert exp2(np.array([-np.inf, 0, np.inf])).tolist() == [2.0**-1022, 1, 2.0**1023]


def test_small_exp2_is_libms():
    x = elementary.SMALL_EXPONENT * UNIT
    np.testing.assert_allclose(on_arrays(elementary.small_exp2)(x), np.exp2(x), rtol=TOLERANCE)


def test_log2_is_libms_and_always_finite():
    log2, x = on_arrays(elementary.log2), np.concatenate([2**UNIT, -(10 ** (300 * UNIT))])
    np.testing.assert_allclose(log2(x), np.log2(np.abs(x)), rtol=TOLERANCE, atol=TOLERANCE)
    assert np.isfinite(log2(np.array([0, np.inf, np.nan]))).all()


def test_sine_is_libms():
    sine = on_arrays(elementary.sine)
    np.testing.assert_allclose(sine(TURNS[:-1]), np.sin(ANGLES[:-1]), rtol=0, atol=2 * TOLERANCE)


def test_haversine_keeps_its_relative_accuracy_at_whole_turns():
    haversine = on_arrays(elementary.haversine)
    np.testing.assert_allclose(haversine(TURNS), np.sin(ANGLES / 2) ** 2, rtol=2 * TOLERANCE)
    np.testing.assert_allclose(haversine(np.array([1e-30])), (np.pi * 1e-30) ** 2, rtol=TOLERANCE)
