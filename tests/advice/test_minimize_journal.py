import os
import signal

import numpy as np
import pandas as pd
import psutil
import pytest
from scipy.optimize import rosen

import bbselect as bb
from bbselect.errors import InputError
from tests.advice.functions import Counted, bumpy, valley
from tests.processes import has_ended, started, wait_until

BOX = ([-2, -1], [2, 3])
BUDGET, CHECKS = 200, 3


@pytest.fixture
def journal(tmp_path):
    bb.minimize(valley, *BOX, BUDGET, journal=tmp_path / "run.csv")
    return tmp_path / "run.csv"


def keep_rows(path, count, extra_bytes=0):
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[: count + 1]) + lines[count + 1][:extra_bytes])


def searched(table):
    return table[table["solver"] != "check"][["x1", "x2", "y"]].to_numpy()


def stored(path):
    return pd.read_csv(path, converters=dict.fromkeys(["x1", "x2", "y"], float))


def test_a_journal_holds_the_history_and_changes_nothing(journal):
    history = bb.minimize(valley, *BOX, BUDGET).history
    assert np.array_equal(searched(stored(journal)), searched(history))


@pytest.mark.parametrize("extra_bytes", [0, 1, 30, -1])
@pytest.mark.parametrize("rows", [0, 1, 17, 120, BUDGET - 1])
def test_a_run_resumes_from_any_byte(journal, rows, extra_bytes):
    whole, f = searched(stored(journal)), Counted()
    keep_rows(journal, rows, extra_bytes)
    result = bb.minimize(f, *BOX, BUDGET, journal=journal)
    assert len(f.points) == BUDGET - rows
    assert result.nfev == len(stored(journal)) == BUDGET
    assert len(resumed := searched(result.history)) >= BUDGET - CHECKS
    assert np.array_equal(resumed, whole[: len(resumed)])


@pytest.mark.parametrize("method", ["auto", "modcma"])
def test_a_run_with_every_option_resumes_again_and_again(tmp_path, method):
    def hill(x):
        return np.nan if x[0] > 2 else -valley(x)

    path, box = tmp_path / "run.csv", ([0.1, 0.1], [3, 3])
    sample = np.array([[0.5, 0.5], [1.5, 0.2]])
    options = {"log": True, "maximize": True, "x0": [1.5, 2], "method": method, "journal": path}
    options["sample"] = sample, list(map(hill, sample))
    whole = searched(bb.minimize(hill, *box, BUDGET, **options).history)
    for rows in 30, 90, 150:
        keep_rows(path, rows)
        resumed = searched(bb.minimize(hill, *box, BUDGET, **options).history)
        assert np.array_equal(resumed, whole[: len(resumed)], equal_nan=True)
    assert len(resumed) == len(whole) - 3 * CHECKS


def test_a_finished_journal_is_checked_and_left_alone(journal):
    before, f = journal.read_bytes(), Counted()
    result = bb.minimize(f, *BOX, BUDGET, journal=journal)
    assert (result.nfev, result.fun) == (BUDGET, stored(journal)["y"].min())
    assert (len(f.points), journal.read_bytes()) == (CHECKS, before)


@pytest.mark.parametrize("change", [{"seed": 1}, {"budget": 400}, {"x0": [0, 0]}])
def test_a_journal_of_other_settings_serves_as_earlier_evaluations(journal, change):
    keep_rows(journal, 100)
    before, f, options = journal.read_bytes(), Counted(), {"budget": BUDGET} | change
    least = stored(journal)["y"].min()
    result = bb.minimize(f, *BOX, journal=journal, **options)
    assert len(f.points) == options["budget"] - 100
    assert journal.read_bytes().startswith(before)
    assert result.fun <= least
    keep_rows(journal, 150)
    resumed = searched(bb.minimize(valley, *BOX, journal=journal, **options).history)
    assert np.array_equal(resumed, searched(result.history)[:-CHECKS])


def test_a_journal_that_stops_replaying_loses_nothing(journal):
    keep_rows(journal, 100)
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(lines[:1] + lines[2:]))
    least, f = stored(journal)["y"].min(), Counted()
    assert bb.minimize(f, *BOX, BUDGET, journal=journal).fun <= least
    assert len(f.points) == BUDGET - 99


@pytest.mark.parametrize("rows", [1, 100, BUDGET - 1, BUDGET])
@pytest.mark.parametrize("other", [lambda x: valley(x) + 1e-6, lambda x: 1 / 0])
def test_a_journal_of_another_function_is_refused(journal, rows, other):
    if rows < BUDGET:
        keep_rows(journal, rows, extra_bytes=9)
    before, f = journal.read_bytes(), Counted(other)
    with pytest.raises(InputError, match=r"run\.csv, line .* another function"):
        bb.minimize(f, *BOX, BUDGET, journal=journal)
    assert journal.read_bytes() == before
    assert len(f.points) <= (BUDGET - rows or 8)


def with_one_outlier(path, value):
    """Leave the journal of an exact function that returned this value once."""
    calls = iter(range(BUDGET))
    bb.minimize(lambda x: value if next(calls) == 30 else valley(x), *BOX, BUDGET, journal=path)
    keep_rows(path, 100)
    return path


def test_an_outlier_of_an_exact_function_does_not_stop_a_run_from_resuming(tmp_path):
    result = bb.minimize(valley, *BOX, BUDGET, journal=with_one_outlier(tmp_path / "run.csv", 1e9))
    assert (result.nfev, result.history["y"].max()) == (BUDGET, 1e9)


def test_an_outlier_never_becomes_the_result_of_a_later_call(tmp_path):
    journal = with_one_outlier(tmp_path / "run.csv", -1e9)
    with pytest.raises(InputError, match=r"line 32 .* outlier.* `sample=`"):
        bb.minimize(valley, *BOX, BUDGET, journal=journal)
    result = bb.minimize(valley, *BOX, 1000, sample=journal)
    assert result.fun == valley(result.x) < 1e-6


def test_another_outlier_during_the_check_does_not_pass_for_noise(tmp_path):
    journal, calls = with_one_outlier(tmp_path / "run.csv", -1e9), iter(range(BUDGET))
    with pytest.raises(InputError, match="outlier"):
        bb.minimize(lambda x: 1e9 if next(calls) == 2 else valley(x), *BOX, BUDGET, journal=journal)


@pytest.mark.parametrize("maximize", [False, True])
def test_outliers_in_a_sample_do_not_hide_its_best_true_value(maximize):
    def needle(x):
        return (1 - 2 * maximize) * (valley(x) - 1e3 * (x == points[50]).all())

    points = np.random.default_rng(0).uniform(*BOX, (200, 2))
    values = np.array([needle(x) for x in points])
    values[:3] = values[50] * np.array([10, 20, 30])
    result = bb.minimize(needle, *BOX, 100, sample=(points, values), maximize=maximize)
    assert result.fun == values[50]


@pytest.mark.parametrize("argument", ["journal", "sample"])
def test_a_change_near_the_best_point_alone_is_no_outlier(journal, argument):
    best = stored(journal).nsmallest(1, "y")[["x1", "x2"]].to_numpy()

    def changed(x):
        return valley(x) + (np.abs(x - best).max() < 0.05)

    with pytest.raises(InputError, match="another function"):
        bb.minimize(changed, *BOX, 2 * BUDGET, **{argument: journal})


@pytest.mark.parametrize(
    ("edit", "upper", "cause"),
    [
        (lambda text: text, [2, 4], "another box"),
        (lambda text: "x1,x2,y\n0,0,1\n", BOX[1], "not a journal"),
        (lambda text: "my notes", BOX[1], "not a journal"),
        (lambda text: text + "1,2\n", BOX[1], "line 202 is damaged"),
    ],
)
def test_another_file_is_left_alone(journal, edit, upper, cause):
    journal.write_text(text := edit(journal.read_text()))
    f = Counted()
    with pytest.raises(InputError, match=cause):
        bb.minimize(f, BOX[0], upper, journal=journal)
    assert (journal.read_text(), f.points) == (text, [])


def test_a_journal_is_a_sample_for_a_larger_box(journal):
    assert bb.minimize(valley, -9, 9, 5, sample=journal).fun <= stored(journal)["y"].min()


def test_a_function_that_never_worked_starts_afresh_once_mended(journal, tmp_path):
    with pytest.raises(ZeroDivisionError):
        bb.minimize(lambda x: 1 / 0, *BOX, BUDGET, journal=tmp_path / "new.csv")
    bb.minimize(valley, *BOX, BUDGET, journal=tmp_path / "new.csv")
    assert (tmp_path / "new.csv").read_bytes() == journal.read_bytes()


def test_a_noisy_function_resumes(tmp_path):
    random, path = np.random.default_rng(0), tmp_path / "run.csv"
    f = Counted(lambda x: valley(x) + random.normal())
    bb.minimize(f, *BOX, BUDGET, journal=path)
    keep_rows(path, 100)
    assert bb.minimize(f, *BOX, BUDGET, journal=path).nfev == BUDGET
    assert len(f.points) == BUDGET + 100


def test_a_run_killed_inside_a_parallel_batch_resumes(tmp_path):
    path, options = tmp_path / "run.csv", {"method": "modcma", "workers": 2}
    whole = searched(bb.minimize(rosen, *BOX, 40, **options).history)
    script = (
        "import time, bbselect as bb; from scipy.optimize import rosen\n"
        f"f = lambda x: time.sleep(999 * (x.tolist() == {whole[7, :2].tolist()})) or rosen(x)\n"
        f"bb.minimize(f, *{BOX}, 40, journal={str(path)!r}, **{options})"
    )
    with started("-c", script, cwd=tmp_path) as process:
        # Two generations of six, but for the one point that hangs.
        wait_until(lambda: path.exists() and path.read_bytes().count(b"\n") == 1 + 11)
        workers = psutil.Process(process.pid).children()
        os.kill(process.pid, signal.SIGKILL)
        wait_until(lambda: all(map(has_ended, workers)))
    resumed = searched(bb.minimize(rosen, *BOX, 40, journal=path, **options).history)
    assert sorted(resumed.tolist()) == sorted(whole[:-CHECKS].tolist())


def test_auto_resumes_a_batch_that_has_gaps(tmp_path):
    path = tmp_path / "run.csv"
    f = Counted(lambda X: np.array(list(map(valley, X))))
    whole = searched(bb.minimize(f, *BOX, BUDGET, vectorized=True, journal=path).history)
    ends = np.cumsum(list(map(len, f.points)))
    end = ends[(np.diff(ends, prepend=0) >= 4) & (ends > 50)][0]
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join([*lines[: end - 3], lines[end], lines[end - 2]]))
    resumed = searched(bb.minimize(f, *BOX, BUDGET, vectorized=True, journal=path).history)
    assert sorted(resumed.tolist()) == sorted(whole[:-CHECKS].tolist())


def test_an_outage_leaves_the_rest_of_the_budget_to_the_next_call(tmp_path):
    calls = iter(range(20))

    def licensed(x):
        if next(calls, None) is None:
            raise ConnectionError("no licence")
        return bumpy(x)

    first = bb.minimize(licensed, *BOX, journal=tmp_path / "run.csv")
    assert (first.success, first.status) == (False, 2)
    assert first.nfev < 200
    second = bb.minimize(bumpy, *BOX, journal=tmp_path / "run.csv")
    assert (second.success, second.nfev) == (True, 2000)
    assert second.fun < first.fun


def test_a_journal_resumes_after_an_editor_added_a_mark_and_a_blank_line(tmp_path):
    journal = tmp_path / "run.csv"
    bb.minimize(bumpy, *BOX, budget=50, journal=journal)
    journal.write_text(journal.read_text() + "\n", encoding="utf-8-sig")
    for _ in range(2):
        assert bb.minimize(bumpy, *BOX, budget=90, journal=journal).nfev == 90
