import numpy as np
import pandas as pd
import pytest

from bbselect.advice.samples import read_sample
from bbselect.errors import InputError

RANDOM = np.random.default_rng(0)
ROWS = 100
COUNT = np.arange(ROWS)
A, B, UNRELATED = RANDOM.random((3, ROWS))
VALUES = np.exp(3 * A) * np.exp(3 * B)
TIMES = RANDOM.lognormal(0, 0.3, ROWS)


def table_of(header, *columns):
    return pd.DataFrame(dict(zip(header.split(), columns, strict=True)))


@pytest.mark.parametrize(
    ("table", "read"),
    [
        (table_of("x y z", A, B, VALUES), "x y z"),
        (table_of("x y height", A, B, A), "x y height"),
        (table_of("F CR loss", A, B, VALUES), "F CR loss"),
        (table_of("x1 x10 x2 y", A, B, UNRELATED, VALUES), "x1 x2 x10 y"),
        (table_of("y x1 x2", VALUES, A, B), "x1 x2 y"),
        (table_of("loss rate decay", VALUES, A, B), "rate decay loss"),
        (table_of("time heat taste", A, B, VALUES), "time heat taste"),
        (table_of("a b height k", A, B, VALUES, COUNT), "a b height"),
        (table_of("id a b y", RANDOM.permutation(ROWS), A, B, VALUES), "a b y"),
        (table_of("x1 x2 y", COUNT, B, VALUES), "x1 x2 y"),
        (table_of("layers rate y", np.ceil(8 * A), B, VALUES), "layers rate y"),
        (table_of("a b y", A, B, VALUES).sort_values("y"), "a b y"),
        (table_of("a b y", A, B, VALUES).sort_values("a"), "a b y"),
    ],
)
def test_layouts_that_the_data_bear_out_are_read(table, read):
    assert list(read_sample(table)) == read.split()


@pytest.mark.parametrize(
    ("table", "doubt"),
    [
        (table_of("F CR gap", A, B, VALUES), "'gap' .* not spread evenly"),
        (table_of("alpha beta drag t_s", A, B, VALUES, TIMES), "'drag' .* not spread evenly"),
        (table_of("a b energy memory", A, B, VALUES, UNRELATED), "'energy' .* not spread evenly"),
        (table_of("energy a b", VALUES, A, B), "'energy' .* not spread evenly"),
        (table_of("energy a b", A + 0.01 * B, A, B), "'energy' .* correlated with 'a'"),
        (table_of("a b spent y", A, B, TIMES, VALUES), "'spent' .* not spread evenly"),
        (table_of("x1 x2 x3", A, B, UNRELATED), "'x3' may not be the value"),
        (table_of("x1 x2 seconds", A, B, TIMES), "'seconds' may not be the value"),
        (table_of("a b t y", A, B, UNRELATED, VALUES), "'t' .* named like a timing"),
        (table_of("a b value memory", A, B, VALUES, UNRELATED), "'memory' .* after the value"),
        (table_of("x1 x2 memory y", A, B, UNRELATED, VALUES), "'memory' .* not numbered"),
        (table_of("worker a b y", np.ceil(8 * UNRELATED), A, B, VALUES), "'worker' .* whole"),
        (table_of("k a b y", RANDOM.permutation(ROWS), A, B, VALUES), "'k' .* number the rows"),
        (table_of("clock a b y", TIMES.cumsum(), A, B, VALUES), "'clock' .* is in order"),
    ],
)
def test_an_unclear_layout_is_asked_about_and_can_be_named(table, doubt):
    with pytest.raises(InputError, match=f"{doubt}.*--value"):
        read_sample(table)
    *coordinates, value = table.columns
    assert read_sample(table, value, coordinates).equals(table.astype(float))


def test_naming_one_role_can_settle_the_other():
    table = table_of("F CR gap", A, B, VALUES)
    assert list(read_sample(table, value="gap")) == ["F", "CR", "gap"]
    assert list(read_sample(table, coordinates=["F", "CR"])) == ["F", "CR", "gap"]
