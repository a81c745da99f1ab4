import os
import shutil

import pytest
from hypothesis import settings

from tests.studies import UP_TO_MODELING, Study

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def finished_study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    Study(folder).run(UP_TO_MODELING)
    return folder


@pytest.fixture
def study(finished_study, tmp_path, monkeypatch):
    """A copy of a study that has run up to `modeling`."""
    folder = shutil.copytree(finished_study, tmp_path / "study")
    monkeypatch.chdir(folder)
    return Study(folder)
