import numpy as np
import pandas as pd
import pytest

from bbselect.advice.samples import read_sample
from bbselect.errors import InputError

RANDOM = np.random.default_rng(0)
ROWS = 40
COUNT = np.arange(ROWS)


def table_of(header, **special):
    return pd.DataFrame({name: special.get(name, RANDOM.random(ROWS)) for name in header.split()})


@pytest.mark.parametrize(
    ("table", "read"),
    [
        (table_of("x y z"), "x y z"),
        (table_of("x y f"), "x y f"),
        (table_of("x1 x10 x2 y"), "x1 x2 x10 y"),
        (table_of("y x1 x2"), "x1 x2 y"),
        (table_of("x1 x2 seconds"), "x1 x2 seconds"),
        (table_of("loss rate decay"), "rate decay loss"),
        (table_of("a b height k", k=COUNT), "a b height"),
        (table_of("id a b y", id=RANDOM.permutation(ROWS)), "a b y"),
        (table_of("id a b y", id=np.delete(np.arange(ROWS + 1), 7)), "a b y"),
        (table_of("x1 x2 y", x1=COUNT), "x1 x2 y"),
        (table_of("layers rate y", layers=RANDOM.integers(1, 30, ROWS)), "layers rate y"),
        (table_of("a b y").sort_values("y"), "a b y"),
    ],
)
def test_plain_layouts_are_read(table, read):
    assert list(read_sample(table)) == read.split()


@pytest.mark.parametrize(
    ("table", "doubt"),
    [
        (table_of("F CR loss"), "'F' or 'loss'"),
        (table_of("x1 x2 x3"), "the value may be missing"),
        (table_of("F CR gap"), "'F' or 'gap'"),
        (table_of("a b gap wall_time"), "'gap' or 'wall_time'"),
        (table_of("cost gamma accuracy"), "'accuracy' .* may be a result"),
        (table_of("x1 x2 value seconds"), "'seconds' .* may be a timing"),
        (table_of("a b cpuTime y"), "'cpuTime' .* may be a timing"),
        (table_of("a b value memory"), "'memory' .* comes after the value"),
        (table_of("x1 x2 memory y"), "'memory' .* not numbered"),
        (table_of("k a b y", k=RANDOM.permutation(ROWS)), "'k' .* may be a counter"),
        (table_of("k a b y", k=COUNT * 10), "'k' .* may be a counter"),
        (table_of("k a b y", k=COUNT // 8), "'k' .* may be a counter"),
        (table_of("t a b y", t=RANDOM.random(ROWS).cumsum()), "'t' .* may be a counter"),
        (table_of("seed a b y", seed=RANDOM.integers(2**31, size=ROWS)), "'seed' .* counter"),
    ],
)
def test_an_unclear_layout_is_asked_about_and_can_be_named(table, doubt):
    with pytest.raises(InputError, match=f"{doubt}.*--value"):
        read_sample(table)
    *coordinates, value = table.columns
    assert read_sample(table, value, coordinates).equals(table.astype(float))


def test_naming_one_role_can_settle_the_other():
    table = table_of("F CR loss")
    assert list(read_sample(table, value="loss")) == ["F", "CR", "loss"]
    assert list(read_sample(table, coordinates=["F", "CR"])) == ["F", "CR", "loss"]
