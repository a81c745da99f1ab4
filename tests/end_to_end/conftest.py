"""The runs that these tests share. Their modules are in one xdist group, so each is made once."""

import shutil

import pytest

from tests.commands import ROOT, SCRIPTS, output_of
from tests.end_to_end.browser import chromium


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """A project folder without the developer's own settings or results."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("pyproject.toml", "README.md", ".telemetry"):
        shutil.copy(ROOT / name, folder)
    shutil.copytree(ROOT / "conf", folder / "conf", ignore=shutil.ignore_patterns("local"))
    (folder / "src").mkdir()  # Kedro wants one; the code is the installed one, with its cache
    return folder


@pytest.fixture(scope="session")
def smoke_log(checkout):
    return output_of(SCRIPTS / "kedro", "run", "--env=smoke", "--params=workers=1", cwd=checkout)


@pytest.fixture(scope="session")
def smoke_data(checkout, smoke_log):
    return checkout / "data" / "smoke"


@pytest.fixture(scope="module")
def browser():
    """Not for the session: Playwright's event loop would be in the way of Dask's and Jupyter's."""
    with chromium() as running:
        yield running
