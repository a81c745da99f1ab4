import numpy as np
import pytest

from bbselect.advice import advisor as advisor_module
from bbselect.advice.store import SHIPPED, read_advisor, stored
from bbselect.errors import InputError
from bbselect.landscape.black_box import black_box_features
from bbselect.optimizers.registry import PORTFOLIO


@pytest.mark.parametrize("dimension", [2, 3, 5, 10])
def test_the_shipped_selectors_fit_the_code(dimension):
    """If not, rebuild them: `make selectors`."""
    advisor = read_advisor(stored(SHIPPED)[dimension])
    assert advisor.dimension == dimension
    assert (advisor.budget, set(advisor.overall.index)) == (2000 * dimension, set(PORTFOLIO))


def test_they_stay_small():
    assert sum(path.stat().st_size for path in stored(SHIPPED).values()) < 4e6


@pytest.mark.parametrize("change", [lambda column: column * 1.05, lambda column: None])
def test_a_change_to_one_feature_is_noticed(monkeypatch, change):
    selector = read_advisor(SHIPPED / "2d.npz").selector

    def changed(points, values):
        features = black_box_features(points, values)
        name = selector.features[selector.stretch.argmax()]
        return features.assign(**{name: change(features[name])}).dropna(axis=1)

    monkeypatch.setattr(advisor_module, "black_box_features", changed)
    with pytest.raises(InputError, match="another version"):
        read_advisor(SHIPPED / "2d.npz")


def test_damaged_and_pickled_files_are_refused(tmp_path):
    (tmp_path / "cut.npz").write_bytes((SHIPPED / "2d.npz").read_bytes()[:5000])
    (tmp_path / "empty.npz").touch()
    with np.load(SHIPPED / "2d.npz") as arrays:
        np.savez(tmp_path / "pickled.npz", **arrays, extra=np.array([{}]))
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="damaged"):
            read_advisor(path)
