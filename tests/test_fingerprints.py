import numpy as np
import pytest

from bbselect import fingerprints
from bbselect.fingerprints import code_version, fingerprint


def test_the_same_in_every_release():
    # Seeds are made from it: a change would change every result.
    assert fingerprint(0, "modcma", {"b": 1.5, "a": None}) == "873a9891aafbf199"


def test_arrays_count_by_value_type_and_shape():
    variants = [np.zeros(4), np.zeros((2, 2)), np.zeros(4, np.int64), np.ones(4)]
    assert len({fingerprint(array) for array in variants}) == 4


@pytest.fixture
def version_of(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "_SOURCE_ROOT", tmp_path)
    (tmp_path / "bbselect").mkdir()
    (tmp_path / "bbselect/top.py").write_text("from bbselect.part import f")

    def version(imported_source):
        (tmp_path / "bbselect/part.py").write_text(imported_source)
        fingerprints._parse.cache_clear()
        return code_version.__wrapped__("bbselect.top")

    return version


def test_a_version_follows_imported_code_but_not_its_comments(version_of):
    original = version_of("def f():\n    return 1")
    assert version_of('def f():\n    """One."""\n    return (1)  # always') == original
    assert version_of("def f():\n    return 2") != original
