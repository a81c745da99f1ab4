import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import gmean

from bbselect.errors import InputError
from bbselect.formats.user_tables import find_column, label_column, numeric_columns, read_user_table

PLAIN = "id,x,y\n007,1.5,-2\nNA,0.25,3e2\n"
SPELLINGS = {
    "plain": PLAIN,
    "byte-order mark and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "semicolons": "id;x;y\n007;1,5;-2\nNA;0,25;3E2\n",
    "quoted decimal commas": 'id,x,y\n007,"1,5",-2\nNA,"0,25",300\n',
    "tabs": PLAIN.replace(",", "\t"),
    "aligned": " id    x     y\n007  1.5    -2\n NA  0.25  300 \n",
    "padded": "id , x , y,,\n007, 1.5, \N{MINUS SIGN}2,,\nNA, 0.25, 300,,\n",
    "title": "Results of May\n\n" + PLAIN,
    "padded title": "Results of May,,\n,,\n" + PLAIN,
    "blank rows": "id,x,y\n\n007,1.5,-2\n,,\n  \nNA,0.25,3e2\n\n",
    "letter case": PLAIN.replace("id,x,y", "ID,X,Y"),
}


def read(folder, text):
    (folder / "table.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_user_table(folder / "table.csv")


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_way_to_save_a_table_reads_the_same(tmp_path, spelling):
    table = read(tmp_path, SPELLINGS[spelling])
    ids, *columns = (find_column(table, name) for name in ("id", "x", "y"))
    assert table.shape == (2, 3)
    assert label_column(table, ids).tolist() == ["007", "NA"]
    assert numeric_columns(table, columns).to_numpy().tolist() == [[1.5, -2], [0.25, 300]]


@given(
    st.lists(st.tuples(st.floats(), st.floats(allow_nan=False)), min_size=1, max_size=4),
    st.sampled_from([(",", "."), (";", ","), ("\t", ",")]),
)
def test_numbers_survive_to_the_last_bit(tmp_path_factory, rows, marks):
    frame = pd.DataFrame([(0.5, 0.5), *rows], columns=["x", "y"])
    text = frame.to_csv(sep=marks[0], decimal=marks[1], index=False)
    table = read(tmp_path_factory.getbasetemp(), text)
    np.testing.assert_array_equal(numeric_columns(table), frame)


def test_a_file_without_a_header_loses_no_row(tmp_path):
    np.savetxt(tmp_path / "sample.txt", [[0.5, 2], [3, 4]])
    table = numeric_columns(read_user_table(tmp_path / "sample.txt"))
    assert table.to_dict("list") == {"1": [0.5, 3], "2": [2, 4]}


def test_a_named_parquet_index_is_a_column(tmp_path):
    pd.DataFrame({"x": [1.5]}, pd.Index([17.0], name="id")).to_parquet(tmp_path / "table.parquet")
    table = read_user_table(tmp_path / "table.parquet")
    assert label_column(table, "id").tolist() == ["17"]
    assert numeric_columns(table, ["x"])["x"].tolist() == [1.5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n3,#DIV/0!\n", "line 3, column 'y': '#DIV/0!' is not"),
        ('x,y\n"1,234",2\n', "decimal comma or thousands"),
        ("x;y\n1,5;1.234\n", "one decimal mark"),
        ("x;y\n1,5;2,5\n3;1.234\n", "line 3, column 'y': '1.234' has a point"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "line 3 has 3 cells"),
        ("x,x\n1,2\n", "more than one column named x"),
        ("x,y\n1,2\n3,5\nTotal,7\n", "line 4 sums up"),
        ("x,y\n", "no rows"),
        ("", "no rows"),
        (PLAIN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        numeric_columns(read(tmp_path, text))


@pytest.mark.parametrize("name", ["absent.csv", "absent.parquet", "book.xlsx"])
def test_a_file_that_cannot_be_opened_is_named(tmp_path, name):
    with pytest.raises(InputError, match=name):
        read_user_table(tmp_path / name)


def test_text_is_read_row_by_row_under_a_repeated_index():
    table = pd.DataFrame({"x": [1.0, 2.0], "y": ["3", "4"]}, index=[0, 0])
    assert numeric_columns(table).to_numpy().tolist() == [[1, 3], [2, 4]]


@pytest.mark.parametrize("failure", ["nan", "NaN", "", "?", "NA", "-nan"])
@pytest.mark.parametrize("point", ["0.5,-1", "0,1", "0.5"])
def test_a_failed_first_point_is_no_header(tmp_path, point, failure):
    if (point, failure) == ("0,1", ""):
        point = "1,0"  # "0,1," numbers the columns
    table = numeric_columns(read(tmp_path, f"{point},{failure}\n{point},2.5\n{point},3.5\n"))
    np.testing.assert_array_equal(table.iloc[:, -1], [np.nan, 2.5, 3.5])


def test_text_in_a_first_row_of_measurements_is_named(tmp_path):
    with pytest.raises(InputError, match="line 1, column '3': 'failed'"):
        numeric_columns(read(tmp_path, "0.5,1.5,failed\n1,2,3\n"))


@pytest.mark.parametrize("delimiter", [" ", ",", "\t", ";"])
@pytest.mark.parametrize("header", ["a b value", "a,b,value", "run 3, in May\n\na, b, value"])
def test_savetxts_comment_names_the_columns(tmp_path, header, delimiter):
    path = tmp_path / "sample.txt"
    np.savetxt(path, [[0.5, 2, 1], [3, 4, 2]], header=header, footer="done", delimiter=delimiter)
    table = numeric_columns(read_user_table(path))
    assert table.to_dict("list") == {"a": [0.5, 3], "b": [2, 4], "value": [1, 2]}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("# my run\nx,y\n1.5,2\n", ["x", "y"]),
        ("# a run in May\n1.5,2\n", ["1", "2"]),
        ("# 0.5,7\n1.5,2\n", ["1", "2"]),
        ("#,y\n1.5,2\n", ["#", "y"]),
        ("0,y\n1.5,2\n", ["0", "y"]),
    ],
)
def test_other_comments_are_skipped(tmp_path, text, names):
    table = numeric_columns(read(tmp_path, text))
    assert (list(table), table.to_numpy().tolist()) == (names, [[1.5, 2]])


def measurements(seed=0, rows=40):
    values = np.random.default_rng(seed).lognormal(2, 1, (rows, 4)).round(2)
    return pd.DataFrame(values, [f"p{n}" for n in range(rows)], list("wxyz")).rename_axis("id")


@pytest.mark.parametrize("position", [0, 17, 40])
@pytest.mark.parametrize("decimals", [2, 15])
@pytest.mark.parametrize(
    ("label", "statistic"),
    [("", "sum"), ("ø", "mean"), ("p40", "std"), ("Max", "max"), ("median:", "median")],
)
def test_a_summary_row_is_refused_anywhere(tmp_path, label, statistic, position, decimals):
    table = measurements()
    row = table.agg([statistic]).round(decimals).set_axis([label])
    with pytest.raises(InputError, match=f"line {position + 2} sums up"):
        read(tmp_path, pd.concat([table[:position], row, table[position:]]).to_csv())


def test_unnamed_summaries_do_not_hide_each_other(tmp_path):
    table = measurements()
    text = pd.concat([table, table.agg(["max", "mean", "std"])]).to_csv(index=False)
    with pytest.raises(InputError, match="line 42 sums up the other rows: it holds their max"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("label", "statistic", "kept"),
    [
        ("Total:", "sum", 20),
        ("TOTAL (40)", "sum", 39),
        ("Avg.", "mean", 39),
        ("Std. Dev.", "std", 39),
    ],
)
def test_a_labelled_summary_may_be_out_of_date(tmp_path, label, statistic, kept):
    table = measurements()
    row = table.agg([statistic]).set_axis([label])
    with pytest.raises(InputError, match=f"line {kept + 2} sums up"):
        read(tmp_path, pd.concat([table[:kept], row]).to_csv())


def test_a_subtotal_is_refused(tmp_path):
    table = measurements()
    row = table[:4].agg(["sum"]).set_axis(["Group A total"])
    with pytest.raises(InputError, match="line 6 sums up"):
        read(tmp_path, pd.concat([table[:4], row, table[4:]]).to_csv())


@pytest.mark.parametrize("position", [0, 17, 40])
@pytest.mark.parametrize(
    "statistic",
    [np.min, np.max, np.median, np.std, gmean, lambda x, axis: gmean(x + 10, axis) - 10],
)
def test_a_summary_is_refused_under_any_name(tmp_path, statistic, position):
    table = measurements()
    row = pd.DataFrame([statistic(table.to_numpy(), axis=0).round(2)], ["other"], table.columns)
    with pytest.raises(InputError, match=f"line {position + 2} sums up"):
        read(tmp_path, pd.concat([table[:position], row, table[position:]]).to_csv())


@pytest.mark.parametrize("name", ["sum", "knapsack total", "mean", "p-median"])
def test_a_problem_may_be_named_like_a_summary(tmp_path, name):
    assert len(read(tmp_path, measurements().rename({"p5": name}).to_csv())) == 40


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("last", ["# 3", "p3"])
def test_an_id_may_start_like_a_comment(tmp_path, separator, last):
    text = f"# note\nid,a\n# 1,1.5\n# checked, twice\n# 2,2.5\n# 0.5,7\n{last},4\n"
    table = read(tmp_path, text.replace(",", separator))
    assert table["id"].tolist() == ["# 1", "# 2", last]


@given(st.integers(0, 10**6), st.integers(1, 60), st.integers(0, 2), st.sampled_from([0.1, 1, 30]))
def test_ordinary_rows_are_no_summaries(tmp_path_factory, seed, rows, decimals, scale):
    table = (measurements(seed, rows) * scale).round(decimals).eval("copy = w + 1")
    table = table.rename({"p0": "Sum Squares"})
    assert len(read(tmp_path_factory.getbasetemp(), table.to_csv())) == rows


def test_the_centre_of_a_grid_and_a_problem_named_max_are_no_summaries(tmp_path):
    x, y = np.mgrid[0.1234:1:5j, 0.4321:2:5j].reshape(2, -1)
    assert len(read(tmp_path, pd.DataFrame({"x": x, "y": y, "f": x - y}).to_csv())) == 25
    assert len(read(tmp_path, measurements().rename({"p5": "max"}).to_csv())) == 40


@pytest.mark.parametrize(
    "text", ["x;y\n31.487;1\n962;2\n", "x;y\n31.487;1\n", "x\ty\n31.487\t1\n962\t2\n"]
)
def test_points_that_may_separate_thousands_are_refused(tmp_path, text):
    with pytest.raises(InputError, match=r"'31\.487' may hold a decimal point or thousands"):
        numeric_columns(read(tmp_path, text), ["x"])


@pytest.mark.parametrize(
    "text", ["x,y\n31.487,1\n962,2\n", "x;y\n31.487;0.5\n962;2\n", "x y\n31.487 1\n2.000 2\n"]
)
def test_points_that_the_file_shows_to_be_decimal_are_read(tmp_path, text):
    assert numeric_columns(read(tmp_path, text), ["x"]).iat[0, 0] == 31.487


def test_arff_is_read(tmp_path):
    head = "% note\n@relation r\n@attribute id string\n@attribute 'x 1' integer\n@data\n"
    (tmp_path / "t.arff").write_text(head + "007, 1.5\n'a, b',?\n")
    table = read_user_table(tmp_path / "t.arff")
    assert label_column(table, "id").tolist() == ["007", "a, b"]
    np.testing.assert_array_equal(numeric_columns(table, ["x 1"]), [[1.5], [np.nan]])
    (tmp_path / "t.arff").write_text(head + "a,1,2\n")
    with pytest.raises(InputError, match=r"t\.arff: .* line 6"):
        read_user_table(tmp_path / "t.arff")
