import numpy as np
import pandas as pd
import pytest

from bbselect.errors import InputError
from bbselect.formats.problem_folder import read_problem_folder

_random = np.random.default_rng(0)
TABLES = {
    "weights": pd.DataFrame(_random.random((3, 24))),
    "iids": pd.DataFrame(_random.integers(1, 100, (3, 24))),
    "opt_locs": pd.DataFrame(_random.uniform(-5, 5, (3, 2))),
}


def read(folder, tables=TABLES, **options):
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", **options)
    return read_problem_folder(folder)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sep": ";", "decimal": ",", "encoding": "utf-8-sig"},
        {"index_label": "problem"},
        {"index": False},
        {"index": False, "header": False},
    ],
)
def test_each_way_to_save_a_folder_reads_the_same(tmp_path, options):
    found = read(tmp_path, **options)
    for table, given in zip(vars(found).values(), TABLES.values(), strict=True):
        assert list(table.index) == ["0", "1", "2"]
        np.testing.assert_array_equal(table, given)


def test_rows_go_by_name_and_columns_by_number(tmp_path):
    found = read(tmp_path, TABLES | {"iids": TABLES["iids"].iloc[::-1, ::-1].add_prefix("I")})
    np.testing.assert_array_equal(found.instances, TABLES["iids"])


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"iids": TABLES["iids"].drop(1)}, "iids.csv lacks problems of weights.csv: 1"),
        ({"weights": TABLES["weights"].drop(2)}, "weights.csv lacks problems of iids.csv: 2"),
        ({"iids": TABLES["iids"].rename({2: 0})}, "duplicate ids: 0"),
        ({"weights": TABLES["weights"].iloc[:, :23]}, "23 columns"),
        ({"opt_locs": TABLES["opt_locs"].shift(1, axis=1)}, "line 2 has an empty"),
        ({"opt_locs": TABLES["opt_locs"].shift(1, fill_value=5.5)}, "line 2: .* is 5.5, outside"),
        ({"opt_locs": TABLES["opt_locs"].assign(seed=1)}, "Delete seed"),
        (
            {"opt_locs": TABLES["opt_locs"].set_axis(["x1", "x3"], axis=1)},
            "skip or repeat a number",
        ),
    ],
)
def test_what_does_not_fit_is_named(tmp_path, changed, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, TABLES | changed)


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("lacks_a_column", [False, True])
def test_row_numbers_without_a_header_are_not_read_as_data(tmp_path, name, first, lacks_a_column):
    read(tmp_path)
    table = TABLES[name].iloc[:, int(lacks_a_column) :]
    table.set_axis(table.index + first).to_csv(tmp_path / f"{name}.csv", header=False)
    with pytest.raises(InputError, match=f"{name}.csv seems to number the rows"):
        read_problem_folder(tmp_path)


def test_data_that_counts_up_is_read_where_it_is_no_index(tmp_path):
    instances = pd.DataFrame(np.repeat([[1], [2], [3]], 24, axis=1))
    optima = pd.DataFrame({"x1": [0, 1, 2], "x2": [0.5, -5, 5]})
    found = read(tmp_path, TABLES | {"iids": instances, "opt_locs": optima}, index=False)
    np.testing.assert_array_equal(found.instances, instances)
    np.testing.assert_array_equal(found.optima, optima)
