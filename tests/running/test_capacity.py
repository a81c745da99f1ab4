from types import SimpleNamespace

import numpy as np
import pytest

import bbselect as bb


@pytest.mark.parametrize(
    ("problems", "dimension", "algorithm", "runs"),
    [
        (1, 2, "modcma", 10**9),
        (1, 2, "BFGS", np.int64(2**62)),
        (10_000, 2, "modcma", 1000),  # too many rows
        (1, 40, "DifferentialEvolution", 100_000),  # too many populations at once
    ],
)
def test_runs_that_cannot_fit_in_memory_are_refused(
    monkeypatch, problems, dimension, algorithm, runs
):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=8 * 10**9))
    problem = bb.ManyAffine(np.eye(24)[0], np.ones(24, int), np.ones(dimension))
    with pytest.raises(ValueError, match=r"[\d,]+ runs would need .* has 8 GB"):
        bb.benchmark([problem] * problems, algorithm, runs=runs)
