import base64
from copy import deepcopy

import matplotlib.pyplot as plt
import pytest
from matplotlib.figure import Figure

from bbselect.datasets.figures import FiguresDataset


def blank():
    return Figure((0.2, 0.2))


def files(folder):
    return {path.name for path in folder.iterdir()} - {".figures.json", ".written"}


def test_saves_both_formats_and_loads_the_png(tmp_path):
    dataset = FiguresDataset(tmp_path)
    assert not dataset.exists()
    dataset.save({"a": blank(), "b": blank})
    assert files(tmp_path) == {"a.png", "a.pdf", "b.png", "b.pdf"}
    loaded = deepcopy(dataset.load())  # as Kedro's datasets in memory do
    assert loaded == {name: (tmp_path / f"{name}.png").read_bytes() for name in "ab"}
    assert loaded["a"].pdf == (tmp_path / "a.pdf").read_bytes()
    assert all(base64.b64encode(png).decode() in dataset.preview() for png in loaded.values())


def test_removes_only_its_own_earlier_figures_even_after_a_failure(tmp_path):
    (tmp_path / "mine.png").touch()
    dataset = FiguresDataset(tmp_path)
    dataset.save({"a": blank})
    with pytest.raises(Exception, match="division by zero"):
        dataset.save({"b": blank, "c": lambda: 1 / 0})
    dataset.save({"d": blank})
    assert files(tmp_path) == {"mine.png", "d.png", "d.pdf"}


def test_a_name_cannot_leave_the_folder(tmp_path):
    dataset = FiguresDataset(tmp_path / "figures")
    dataset.save({"../x": blank})
    assert files(tmp_path) == {"figures"}
    assert list(dataset.load()) == ["../x"]


def test_saving_leaves_the_users_own_figures_open(tmp_path):
    mine = plt.figure()
    FiguresDataset(tmp_path).save({"a": blank})
    assert plt.fignum_exists(mine.number)
    plt.close(mine)
