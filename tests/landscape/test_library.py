import sys
from importlib.util import find_spec

import numpy as np
import pytest

from bbselect.errors import InputError
from bbselect.landscape.ela.features import FEATURE_NAMES, ela_features
from bbselect.landscape.ela.library import library_features
from tests.landscape.cases import CASES, rugged, uniform

needs_pflacco = pytest.mark.skipif(not find_spec("pflacco"), reason="pflacco is not installed")


@needs_pflacco
@pytest.mark.filterwarnings("error")
def test_both_engines_agree():
    case = CASES["other_box_2d"]
    theirs, ours = library_features(*case), ela_features(*case)
    assert list(theirs.index) == list(FEATURE_NAMES)
    assert theirs.notna().all()
    # Today's scikit-learn scales covariances differently, which moves a point or two.
    level = theirs.index.str.startswith("ela_level")
    # It also drops singular values below 1e-6, which this off-centre box gives the largest model.
    exact = ~level & (theirs.index != "ela_meta.quad_w_interact.adj_r2")
    np.testing.assert_allclose(theirs[exact], ours[exact], rtol=1e-7)
    np.testing.assert_allclose(theirs, ours, rtol=0.05)


@needs_pflacco
def test_a_set_that_pflacco_fails_on_is_nan_with_a_reason():
    X = uniform(1, 40)
    result = library_features(X, rugged(X))
    assert "too few observation" in result.attrs["reasons"]["ela_level.mmce_lda_10"]
    assert set(result.attrs["reasons"]) == set(result.index[result.isna()])
    assert np.isfinite(result["nbc.nn_nb.cor"])


@needs_pflacco
def test_the_global_generator_is_left_alone():
    X = uniform(2, 40)
    before = np.random.get_state()  # noqa: NPY002
    library_features(X, rugged(X))
    np.testing.assert_equal(np.random.get_state(), before)  # noqa: NPY002


def test_a_missing_pflacco_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pflacco.classical_ela_features", None)
    with pytest.raises(InputError, match="--no-deps pflacco"):
        library_features(*CASES["few_points_2d"])
