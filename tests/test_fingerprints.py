import numpy as np

from bbselect.fingerprints import fingerprint


def test_the_same_in_every_release():
    # Seeds are made from it: a change would change every result.
    assert fingerprint(0, "modcma", {"b": 1.5, "a": None}) == "873a9891aafbf199"


def test_arrays_count_by_value_type_and_shape():
    variants = [np.zeros(4), np.zeros((2, 2)), np.zeros(4, np.int64), np.ones(4)]
    assert len({fingerprint(array) for array in variants}) == 4
