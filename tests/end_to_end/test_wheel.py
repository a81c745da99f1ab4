import shutil
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from tests.commands import ROOT, output_of, write_conf

pytestmark = pytest.mark.xdist_group("end_to_end")


@pytest.fixture(scope="module")
def wheel(checkout, tmp_path_factory):
    """Built in a checkout that has private settings and results."""
    ignored = shutil.ignore_patterns("__pycache__", "build", "data")
    source = shutil.copytree(checkout, tmp_path_factory.mktemp("wheel") / "source", ignore=ignored)
    shutil.copytree(ROOT / "src", source / "src", ignore=ignored, dirs_exist_ok=True)
    write_conf(source, "local", parameters={"performance": {"runs": 1}})
    (source / "data").mkdir()
    (source / "data" / "results.csv").touch()
    output_of(sys.executable, "-m", "hatchling", "build", "--target=wheel", cwd=source)
    (built,) = source.glob("dist/*.whl")
    return built


@pytest.fixture(scope="module")
def installed(wheel, smoke_data):
    """Calls the wheel's own `bbselect`, and holds it to loopback."""
    target = wheel.parent / "target"
    pip = (sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile")
    output_of(*pip, f"--target={target}", wheel, cwd=wheel.parent)
    shutil.copy(Path(__file__).with_name("plain_install.py"), target / "sitecustomize.py")
    _lend_compiled_code(ROOT / "src", target)

    def bbselect(*arguments, cwd):
        printed = output_of(target / "bin/bbselect", *arguments, cwd=cwd, PYTHONPATH=str(target))
        assert "PHONED" not in printed
        return printed

    where = (sys.executable, "-c", "from bbselect.configuration import DEFAULTS; print(DEFAULTS)")
    assert output_of(*where, cwd=wheel.parent, PYTHONPATH=str(target)).startswith(str(target))
    return bbselect


def _lend_compiled_code(source, target):
    """Numba trusts its cache for a file of the same size and date."""
    for cached in source.rglob("*.nb[ic]"):
        (target / cached.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(cached, target / cached.relative_to(source))
    for module in target.glob("bbselect/**/*.py"):
        shutil.copystat(source / module.relative_to(target), module)


def test_the_wheel_has_the_defaults_and_nothing_private(wheel):
    with ZipFile(wheel) as archive:
        names = archive.namelist()
    assert "bbselect/conf/smoke/parameters.yml" in names
    private = ("/conf/local/", "/data/", "/tests/")
    assert not [name for name in names if any(folder in f"/{name}" for folder in private)]


def test_the_smoke_study_runs_anywhere_under_the_users_yaml(installed, tmp_path):
    mine = {"performance": {"algorithms": ["GOMEA", "RCobyla"], "runs": 2}}
    write_conf(tmp_path, "local", parameters=mine, globals={"workers": 1})
    printed = installed("run", "--env", "smoke", cwd=tmp_path)
    assert printed.strip().endswith(str(tmp_path / "data/smoke/08_reporting/report.html"))
    performance = pd.read_parquet(tmp_path / "data/smoke/03_primary/performance.parquet")
    assert set(performance["algorithm"]) == {"GOMEA", "RCobyla"}
    assert set(performance["runs"]) == {2, 3}  # on BBOB as smoke says
    assert {path.name for path in tmp_path.iterdir()} == {"conf", "data"}


def test_recommend_answers_from_the_shipped_selectors(installed, tmp_path):
    sample = pd.DataFrame(np.random.default_rng(0).random((150, 3)), columns=["a", "b", "c"])
    sample.assign(cost=(sample - 0.3).pow(2).sum(axis=1)).to_csv(tmp_path / "sample.csv")
    printed = installed("recommend", "sample.csv", cwd=tmp_path)
    assert "is expected to" in printed.replace("also ", "")
    assert "budget=6000" in printed.split("bb.minimize(")[1]


def test_minimize_needs_no_extra(installed, wheel):
    program = "import bbselect as bb; print(bb.minimize(lambda x: (x[0] - 1) ** 2, [-2], [3]).x)"
    target = str(wheel.parent / "target")
    assert "[1.]" in output_of(sys.executable, "-c", program, cwd=wheel.parent, PYTHONPATH=target)
