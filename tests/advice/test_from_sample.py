import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import bbselect as bb
from bbselect.cli import cli
from bbselect.errors import InputError
from tests.advice.functions import valley


def table_of(points):
    return pd.DataFrame(points, columns=["a", "b"]).assign(cost=[valley(x) for x in points])


def uniform(count, reach=2.0):
    return np.random.default_rng(count).uniform(-reach, reach, (count, 2))


def command(*arguments):
    return CliRunner().invoke(cli, ["recommend", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize("style", [{}, {"index": False, "sep": ";", "decimal": ","}])
def test_the_command_agrees_with_python(tmp_path, style):
    advice = bb.recommend(valley, [-2, -1], 2)
    advice.sample.to_csv(tmp_path / "sample.csv", **style)
    printed = command(tmp_path / "sample.csv", "--lower", "-2,-1", "--upper", "2").output
    assert printed == f"100 points, to minimise 'y' over 'x1', 'x2'.\n\n{advice}\n"


def test_columns_are_found_or_named(tmp_path):
    table = table_of(uniform(100))
    expected = str(bb.recommend_from_sample(table).ranking.index[0])
    wide = table.assign(id=range(1, 101))[["id", "cost", "a", "b"]]
    assert list(bb.recommend_from_sample(wide).sample) == ["a", "b", "cost"]
    wide.assign(note="text", gain=-table["cost"]).to_csv(path := tmp_path / "wide.csv")
    printed = command(path, "-x", "A", "-x", "b", "--value", "gain", "--maximize").output
    assert "to maximise 'gain' over 'a', 'b'" in printed
    assert printed.split("uncertainty\n")[1].startswith(expected)
    refused = command(path)
    assert refused.exit_code == 1
    assert "'note' holds no numbers" in refused.output


@pytest.mark.parametrize(
    ("points", "words"),
    [
        (uniform(40), "40 distinct points are too few: 2d needs 60"),
        (np.tile(uniform(40), (3, 1)), "40 distinct points"),
        (uniform(500, reach=1.0), "do not fill the box"),
        (np.vstack([uniform(20), 1 + uniform(80, reach=0.01)]), "do not fill the box"),
    ],
)
def test_unfit_points_abstain(points, words):
    advice = bb.recommend_from_sample(table_of(points), -2, 2)
    assert advice.abstained
    assert words in advice.reason


def test_an_even_sample_is_found_among_an_optimizers_points():
    even = bb.recommend(valley, [-2, -2], 2)
    points = np.vstack([1 + uniform(2000, reach=0.01), even.sample[["x1", "x2"]]])
    advice = bb.recommend_from_sample(table_of(points), -2, 2)
    assert re.search(r"Of 2,093 points, 9\d that fill the box", advice.reason)
    assert advice.algorithm == even.algorithm
    shift = (advice.ranking - even.ranking)["expected_aocc"].abs()
    assert (shift / even.ranking["uncertainty"]).max() < 1


def test_of_very_many_points_ten_samples_are_used():
    assert "Of 12,000 points, 990 " in bb.recommend_from_sample(table_of(uniform(12_000))).reason


@pytest.mark.parametrize(
    ("table", "bounds", "cause"),
    [
        (table_of(uniform(80)), (-1, 1), "outside -1 to 1"),
        (table_of(uniform(80)), ([0, 0, 0], 1), "3 by lower"),
        (table_of(uniform(80)).assign(a=1), (), "same 'a'"),
        (
            table_of(uniform(80)).assign(b=[np.nan, *[0.5] * 79]),
            (),
            "row 0 has no finite 'b'",
        ),
        (table_of(uniform(80))[["cost"]], (), "a column for each coordinate"),
        (table_of(uniform(0)), (), "no rows"),
        (uniform(80), (), "DataFrame or a file"),
    ],
)
def test_bad_samples_are_refused(table, bounds, cause):
    with pytest.raises(InputError, match=cause):
        bb.recommend_from_sample(table, *bounds)


def test_an_answer_imports_nothing_slow(tmp_path):
    script = (
        "import sys, bbselect; from bbselect.cli import cli\n"
        "bbselect.recommend(sum, [0, 0], 1).sample.to_csv('sample.csv')\n"
        "cli(['recommend', 'sample.csv'], standalone_mode=False)\n"
        "assert not {'kedro', 'matplotlib', 'numba', 'scipy', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
