import numpy as np
import pandas as pd
import pytest

from bbselect.configuration import LayeredConfigLoader
from bbselect.errors import InputError
from bbselect.pipelines.own_data.nodes import import_tables
from bbselect.pipelines.own_data.parameters import OwnDataParameters
from bbselect.user_tables import read_user_table

FEATURES = pd.DataFrame({"problem": ["a", "b", "c"], "size": [1.0, 2, 3], "skew": [6.0, 5, 4]})
SCORES = pd.DataFrame({"problem": ["a", "b", "c"], "A": [1.0, 10, 100], "B": [10.0, 1, 1000]})
LONG_SCORES = SCORES.melt("problem", var_name="solver", value_name="time")
LONG = {"name": "solver", "value": "time"}


@pytest.fixture
def imported(tmp_path):
    def read(table, name):
        if table is None:
            return None
        table.to_csv(tmp_path / name, index=False)
        return read_user_table(tmp_path / name)

    def run(feature_table, score_table, **settings):
        typed = {"own_data": {"better": "higher", **settings}}
        given = LayeredConfigLoader(tmp_path, runtime_params=typed)["parameters"]["own_data"]
        tables = read(feature_table, "features.csv"), read(score_table, "scores.csv")
        return import_tables(*tables, OwnDataParameters(**given))[:3]

    return run


@pytest.mark.parametrize(
    ("features", "scores", "settings"),
    [
        (FEATURES, SCORES[::-1], {}),
        (FEATURES, LONG_SCORES, {"performance": LONG}),
        (FEATURES.melt("problem"), SCORES, {"features": {"name": "variable", "value": "value"}}),
        (FEATURES.merge(SCORES), None, {"performance": {"columns": ["a", "b"]}}),
        (FEATURES.merge(LONG_SCORES), None, {"performance": LONG}),
        (FEATURES.assign(note_1="text"), SCORES, {"features": {"ignore": "note_*"}}),
        (
            FEATURES,
            pd.concat(LONG_SCORES.eval(f"time = time + {n}").assign(seed=n) for n in (-1, 1)),
            {"performance": LONG | {"run": "seed"}},
        ),
    ],
)
def test_every_layout_gives_the_same_tables(imported, features, scores, settings):
    problems, values, performance = imported(features, scores, **settings)
    assert problems["problem"].tolist() == ["a", "b", "c"]
    assert values.drop(columns=["dimension", "engine"]).to_dict() == FEATURES.to_dict()
    table = performance.pivot(index="problem", columns="algorithm", values="aocc")
    assert table.to_dict() == SCORES.set_index("problem").to_dict()


def test_templates_join_ids_that_are_spelt_differently(imported):
    features = FEATURES.assign(problem=["17_2D", "17_5D", "F3_2D"], dim=[2, 5, 2])
    parts = {"mix": [17, 17, np.nan], "fid": [0, 0, 3], "dim": [2, 5, 2]}
    problems, _, _ = imported(
        features,
        SCORES.drop(columns="problem").assign(**parts, family=["mix", "mix", "BBOB"]),
        features={"dimension": "dim"},
        performance={"id": ["{mix}_{dim}D", "F{fid}_{dim}D"]},
        kind="family",
        bbob_function="fid",
    )
    assert problems.to_numpy().tolist() == [
        [2, "17_2D", "mix", 0],
        [2, "F3_2D", "bbob", 3],
        [5, "17_5D", "mix", 0],
    ]


def test_lower_is_better_is_turned_round_and_says_so(imported):
    *_, performance = imported(FEATURES, SCORES, better="lower", logarithm=True, measure="time")
    assert performance["aocc"].tolist() == [0, -1, -1, 0, -2, -3]
    assert set(performance["measure"]) == {"negated log10 time"}


def test_ids_that_are_left_out_on_request_are_named(imported, caplog):
    problems, _, _ = imported(FEATURES, SCORES[:2], drop_unmatched=True)
    assert problems["problem"].tolist() == ["a", "b"]
    assert "no performance (1): c" in caplog.text


@pytest.mark.parametrize(
    ("features", "scores", "settings", "message"),
    [
        (FEATURES, SCORES[:2], {}, r"no performance \(1\): c"),
        (FEATURES[1:], SCORES, {}, r"no features \(1\): a"),
        (FEATURES.iloc[[0, 1, 2, 1]], SCORES, {}, "duplicate ids: b. The first is in lines 3, 5"),
        (FEATURES, SCORES, {"better": None}, "higher or lower"),
        (FEATURES, SCORES, {"features": {"id": "problme"}}, "Did you mean 'problem'"),
        (FEATURES, SCORES, {"features": {"columns": "ela_*"}}, r"'ela_\*'"),
        (FEATURES, SCORES.replace("b", ""), {}, "line 3 has no id"),
        (FEATURES, SCORES.replace(100, np.inf), {}, "A has an infinite performance on c"),
        (FEATURES, SCORES.replace(100, 0), {"logarithm": True}, "no logarithm on c"),
        (FEATURES, SCORES.assign(a=1), {}, "A, a differ only in letter case"),
        (FEATURES, SCORES.assign(d=2.5), {"performance": {"dimension": "d"}}, "not a whole number"),
        (FEATURES.assign(dimension=2), SCORES, {}, "can be named dimension"),
        (FEATURES.merge(SCORES), None, {}, "share a file"),
        (
            FEATURES.merge(SCORES),
            None,
            {"features": {"columns": ["size", "A"]}, "performance": {"columns": ["A", "B"]}},
            "A cannot be both",
        ),
    ],
)
def test_what_does_not_fit_is_named(imported, features, scores, settings, message):
    with pytest.raises(InputError, match=message):
        imported(features, scores, **settings)
