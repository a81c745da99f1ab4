"""What holds for every setting of the compiled CMA-ES, and for its numerical parts."""

import numba
import numpy as np
import pytest
import scipy.linalg
import scipy.special
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import bbselect as bb
from bbselect.errors import InputError
from bbselect.optimizers.bound_corrections import CMA_CORRECTIONS
from bbselect.optimizers.cma import eigen
from bbselect.optimizers.cma.modules import restarts, sampling, step_size, weights
from bbselect.optimizers.cma.modules.normal_quantile import SMALLEST_TAIL, normal_quantile
from bbselect.running.lockstep import _step_kernel
from tests.driving import drive

FLAGS = ("active", "elitist", "orthogonal", "sequential", "threshold_convergence", "sample_sigma")
SETTINGS = st.fixed_dictionaries(
    {name: st.booleans() for name in FLAGS}
    | {
        "step_size_adaptation": st.sampled_from(step_size.RULES),
        "mirrored": st.sampled_from([None, "mirrored", "mirrored pairwise"]),
        "base_sampler": st.sampled_from(sampling.BASE_SAMPLERS),
        "weights_option": st.sampled_from(weights.WEIGHTS_OPTIONS),
        "local_restart": st.sampled_from(restarts.STRATEGIES[:-1]),
        "bound_correction": st.sampled_from(CMA_CORRECTIONS),
        "lambda_": st.none() | st.integers(2, 13),
        "mu": st.none() | st.integers(1, 6),
        "sigma0": st.sampled_from([1e-12, 2, 1e3]),
    }
)
FUNCTIONS = st.sampled_from([lambda x: 1 + x @ x, lambda x: 1e300 / (1 + x @ x), lambda _: np.nan])


def possible(options, d):
    try:
        bb.ModularCMA(**options).check_dimension(d)
    except InputError:
        return False
    return True


@settings(max_examples=120, deadline=None, derandomize=True)
@given(SETTINGS, st.sampled_from([1, 2, 7]), st.sampled_from([1, 9, 400]), FUNCTIONS)
def test_a_run_spends_its_budget_on_finite_points_whatever_runs_beside_it(options, d, budget, f):
    assume(possible(options, d))
    optimizer = bb.ModularCMA(**options)
    _, alone = drive(optimizer, f, d, budget, [7])
    _, together = drive(optimizer, f, d, budget, [3, 7])
    assert (len(alone), len(together)) == (budget, 2 * budget)
    assert np.isfinite(together).all()
    assert set(map(tuple, alone)) <= set(map(tuple, together))
    if (
        options["bound_correction"] not in (None, "COTN")
        and options["step_size_adaptation"] != "tpa"
    ):
        assert np.abs(together).max() <= 5
    assert len(_step_kernel(optimizer.ask, optimizer.tell).signatures) == 1


@pytest.mark.parametrize(
    ("options", "d", "message"),
    [
        ({"active": 1}, 2, "active must be true or false"),
        ({"local_restart": "ipop"}, 2, "must be one of None .*'IPOP'"),
        ({"base_sampler": None}, 2, "must be one of 'gaussian'"),
        ({"mirrored": "mirrored pairwise", "mu": 4}, 2, "only half of lambda_, which is 6 in 2"),
        ({"step_size_adaptation": "tpa", "lambda_": 2}, 2, "must exceed 2"),
        ({"step_size_adaptation": "psr"}, 1, "at least two dimensions"),
    ],
)
def test_an_impossible_setting_is_refused(options, d, message):
    with pytest.raises(InputError, match=message):
        bb.ModularCMA(**options).check_dimension(d)


def test_minimize_takes_a_setting_and_stays_in_the_box():
    method = bb.ModularCMA(sequential=True, step_size_adaptation="tpa", bound_correction=None)
    seen = []
    result = bb.minimize(
        lambda x: seen.append(x) or x @ x, [-1, 1], [2, 3], budget=500, method=method
    )
    assert (np.clip(seen, [-1, 1], [2, 3]) == seen).all()
    assert result.fun == pytest.approx(1, abs=0.01)


def test_the_normal_quantile_is_scipys():
    tails = np.geomspace(SMALLEST_TAIL, 0.5, 500)
    shares = np.concatenate([tails, 1 - tails[1:], np.linspace(0.01, 0.99, 500)])
    ours = [*map(numba.njit(lambda p: normal_quantile(p)), [*shares, 0.0, 1.0])]
    np.testing.assert_allclose(ours[:-2], scipy.special.ndtri(shares), rtol=1e-14, atol=1e-15)
    assert ours[-1] == -ours[-2] == -ours[0]


def test_most_eigenvectors_have_lapacks_signs():
    decompose = numba.njit(lambda *arrays: eigen.decompose_like_lapack(*arrays))
    for d in (3, 10):
        values, vectors, cosines = np.empty(d), np.empty((d, d)), []
        for root in np.random.default_rng(d).normal(size=(50, d, d)):
            decompose(root @ root.T, values, vectors, eigen.workspace(d))
            cosines += [*(vectors * scipy.linalg.eigh(root @ root.T)[1].T).sum(axis=1)]
        np.testing.assert_allclose(np.abs(cosines), 1)
        assert np.mean(np.array(cosines) > 0) > 0.9
