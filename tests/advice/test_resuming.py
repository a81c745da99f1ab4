import numpy as np
import pandas as pd
import pytest

import bbselect as bb
from bbselect.advice.design import shifted
from bbselect.advice.samples import sample_table
from bbselect.advice.store import SHIPPED, read_advisor
from bbselect.errors import InputError
from bbselect.problems.box import Box
from tests.advice.functions import Counted, valley

BOX = ([-2, -2], [2, 2])


@pytest.fixture
def journal(tmp_path):
    bb.recommend(valley, *BOX, journal=tmp_path / "journal.csv")
    return tmp_path / "journal.csv"


def keep_rows(path, count):
    path.write_text("".join(path.read_text().splitlines(keepends=True)[: count + 1]))


def table_of(points):
    return sample_table(points, np.array([valley(x) for x in points]))


@pytest.mark.parametrize("argument", ["journal", "sample"])
@pytest.mark.parametrize("rows", [1, 40, 100])
@pytest.mark.parametrize(
    "other",
    [
        lambda x: x @ x,
        lambda x: -valley(x),
        lambda x: valley(x) + 1e-3,
        lambda x: round(valley(x), 4),
        lambda x: valley(x) + 1e3 + np.random.default_rng().normal(0, 1e-3),
        lambda x: 1 / 0,
    ],
)
def test_another_functions_values_are_refused(journal, argument, rows, other):
    keep_rows(journal, rows)
    before, f = journal.read_bytes(), Counted(other)
    with pytest.raises(InputError, match=r"journal\.csv, line .* another function"):
        bb.recommend(f, *BOX, **{argument: journal})
    assert journal.read_bytes() == before
    assert len(f.points) <= 15


@pytest.mark.parametrize("box", [(-4, 4), (-2, 6), (-1, 1), (-1, 3), (-6, 6), (-2, [2, 2.001])])
def test_a_journal_of_another_box_is_refused(journal, box):
    before, f = journal.read_bytes(), Counted()
    with pytest.raises(InputError, match="not a journal of this box"):
        bb.recommend(f, *box, dimension=2, journal=journal)
    assert (journal.read_bytes(), f.points) == (before, [])


def test_a_users_table_with_a_journals_header_is_left_alone(tmp_path):
    path = tmp_path / "mine.csv"
    table_of(np.random.default_rng(0).uniform(-2, 2, (20, 2))).to_csv(path, index=False)
    before = path.read_bytes()
    with pytest.raises(InputError, match="pass the file as `sample=`"):
        bb.recommend(valley, *BOX, journal=path)
    assert path.read_bytes() == before


def test_the_other_direction_gets_its_own_answer(journal):
    for maximize in True, False:
        fresh = bb.recommend(valley, *BOX, maximize=maximize)
        resumed = bb.recommend(valley, *BOX, maximize=maximize, journal=journal)
        assert resumed.algorithm == fresh.algorithm
        pd.testing.assert_frame_equal(resumed.ranking, fresh.ranking)


@pytest.mark.parametrize("rows", [93, 94, 96, 99])
def test_an_interrupted_probe_is_finished(journal, tmp_path, rows):
    keep_rows(journal, rows)
    for _ in range(2):
        advice = bb.recommend(valley, *BOX, sample=journal, journal=tmp_path / "second.csv")
        assert advice.algorithm == "MultiBFGS"


def test_a_journal_of_the_first_release_resumes(tmp_path):
    """It has a whole design, its first point again, and no probe."""
    design = Box.of(*BOX).from_standard(shifted(read_advisor(SHIPPED / "2d.npz").cells, seed=0))
    table_of(np.vstack([design, design[:1]])).to_csv(path := tmp_path / "old.csv", index=False)
    before = path.read_bytes()
    advice = bb.recommend(valley, *BOX, journal=path)
    assert (advice.algorithm, advice.evaluations) == ("MultiBFGS", 3 + 7)
    assert path.read_bytes().startswith(before)


@pytest.mark.parametrize("seed", range(5))
def test_a_noisy_function_resumes(seed):
    random = np.random.default_rng(seed)

    def f(x):
        return valley(x) * random.lognormal(0, 0.1) + random.normal()

    advice = bb.recommend(f, *BOX, sample=bb.recommend(f, *BOX).sample[:50])
    assert "noisy" in advice.reason


@pytest.mark.parametrize("digits", ["%.3f", "%.6g", "%.15g"])
def test_a_sample_saved_with_fewer_digits_is_the_same_function(tmp_path, digits):
    table = table_of(np.random.default_rng(0).uniform(-2, 2, (30, 2)))
    table.to_csv(tmp_path / "sample.csv", index=False, float_format=digits)
    f = Counted()
    advice = bb.recommend(f, *BOX, sample=tmp_path / "sample.csv")
    assert advice.algorithm == "MultiBFGS"
    assert advice.evaluations == len(f.points) == 100


@pytest.mark.parametrize(
    "save",
    [
        lambda table: table.round({"y": 6}),
        lambda table: table.round({"y": 0}),
        lambda table: table.round({"x1": 4, "x2": 4}),
        lambda table: table.astype(np.float32),
    ],
)
def test_the_tolerance_follows_the_digits_of_points_and_values(save):
    sample = save(table_of(np.random.default_rng(0).uniform(-2, 2, (30, 2))))
    resumed = bb.recommend(valley, *BOX, sample=sample)
    assert resumed.algorithm == "MultiBFGS"
    assert bb.recommend(valley, *BOX, sample=resumed.sample).algorithm == "MultiBFGS"


def test_rounded_points_do_not_hide_a_small_change_of_the_function():
    sample = table_of(np.random.default_rng(0).uniform(-2, 2, (30, 2))).round(4)
    with pytest.raises(InputError, match="another function"):
        bb.recommend(lambda x: valley(x) + 0.1 * np.sin(40 * x[0]), *BOX, sample=sample)
