"""Each measure, against its definition on the whole trajectory of every run."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bbselect.assessment.averages import average_runs
from bbselect.assessment.measures import Measure
from bbselect.running.recorders import hitting_times_of
from bbselect.running.targets import HITTING_TIME_COLUMNS

DIMENSION, FACTOR, RUNS = 2, 30, 5
seeds, factors = st.integers(0, 1000), st.integers(1, FACTOR)


def descents(seed):
    random = np.random.default_rng(seed)
    steps = random.exponential(random.uniform(0.01, 0.4), (RUNS, DIMENSION * FACTOR))
    return 10 ** (2 - steps.cumsum(axis=1))


def measured(precisions, name, factor=FACTOR, **target):
    hits = hitting_times_of(precisions)
    runs = pd.DataFrame(hits.times, columns=HITTING_TIME_COLUMNS).assign(
        **{"dimension": DIMENSION, "problem": "p", "algorithm": "a", "engine": "compiled"},
        **{"aocc": hits.aocc, "precision": hits.precision, "evaluations": precisions.shape[1]},
        run=range(len(precisions)),
    )
    return average_runs(runs, Measure(name, factor, factor < FACTOR, **target)).iloc[0]


@given(seeds, factors)
def test_aocc_is_exact_at_the_end_and_within_half_a_target_before(seed, factor):
    logs = np.log10(descents(seed))[:, : DIMENSION * factor].clip(-8, 2)
    areas, row = ((2 - logs) / 10).mean(axis=1), measured(descents(seed), "aocc", factor)
    assert row[["aocc", "aocc_even_runs", "aocc_odd_runs"]].tolist() == pytest.approx(
        [areas.mean(), areas[::2].mean(), areas[1::2].mean()], abs=0.01 * (factor < FACTOR) + 1e-12
    )
    assert row.get("measure") == (f"AOCC at {factor}d" if factor < FACTOR else None)


def test_the_reading_between_targets_is_not_biased():
    precisions = np.vstack([descents(seed) for seed in range(100)])
    logs = np.log10(precisions[:, : DIMENSION * 20]).clip(-8, 2)
    assert measured(precisions, "aocc", 20)["aocc"] == pytest.approx(
        (2 - logs.mean()) / 10, abs=1e-3
    )
    assert measured(precisions, "precision", 20)["aocc"] == pytest.approx(
        -logs[:, -1].mean(), abs=0.01
    )


@given(seeds, factors)
def test_precision_is_exact_at_the_end_and_within_half_a_target_before(seed, factor):
    logs = np.log10(descents(seed)[:, DIMENSION * factor - 1]).clip(min=-8)
    row = measured(descents(seed), "precision", factor)
    assert row["aocc"] == pytest.approx(-logs.mean(), abs=0.1 * (factor < FACTOR) + 1e-12)
    assert row["precision"] == pytest.approx(10 ** -row["aocc"])


@pytest.mark.parametrize("factor", [1, FACTOR])
def test_runs_that_reach_no_target_still_differ_in_precision(factor):
    stuck = np.full((RUNS, DIMENSION * FACTOR), 1e5)
    assert measured(stuck, "precision", factor)["aocc"] == -5


@given(seeds, factors, st.sampled_from([10.0, 1e-2, 1e-8]))
def test_ert_is_the_evaluations_spent_per_success(seed, factor, target):
    is_reached = descents(seed)[:, : DIMENSION * factor] <= target
    successes = is_reached.any(axis=1).sum()
    row = measured(descents(seed), "ert", factor, target=target)
    if successes:
        ert = ((~is_reached).sum() + successes) / successes
        assert [row["ert"], row["aocc"]] == pytest.approx([ert, -np.log10(ert)])
    else:
        assert row["ert"] == np.inf
        assert row["aocc"] == pytest.approx(-np.log10(10 * RUNS * DIMENSION * factor))


def test_one_success_at_the_last_evaluation_beats_none():
    never = np.ones((RUNS, DIMENSION * FACTOR))
    once = never.copy()
    once[0, -1] = 0
    assert measured(once, "ert")["aocc"] == pytest.approx(measured(never, "ert")["aocc"] + 1)
    assert measured(once, "ert")["aocc_odd_runs"] == measured(never, "ert")["aocc"]
