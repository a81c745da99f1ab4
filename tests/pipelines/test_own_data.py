import numpy as np
import pandas as pd
import pytest

from bbselect.configuration import LayeredConfigLoader
from bbselect.errors import InputError
from bbselect.formats.user_tables import read_user_table
from bbselect.pipelines.feature_selection.nodes import normalise_features, prune_features
from bbselect.pipelines.feature_selection.parameters import FeatureSelectionParameters
from bbselect.pipelines.modeling.nodes import tabulate_portfolio
from bbselect.pipelines.modeling.parameters import ModelingParameters
from bbselect.pipelines.own_data.nodes import import_tables
from bbselect.pipelines.own_data.parameters import OwnDataParameters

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
        loader = LayeredConfigLoader(tmp_path / "conf", runtime_params=typed)
        given = loader["parameters"]["own_data"]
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


_random = np.random.default_rng(0)
IDS = pd.Index([f"p{n:02}" for n in range(60)], name="problem")
TRUE = pd.DataFrame(_random.random((60, 3)).round(3) * [1000, 1, 1], IDS, ["size", "u", "v"])
TIMES = pd.DataFrame(_random.uniform(5, 50, (60, 3)).round(2), IDS, ["sa", "tabu", "ga"])
ALL = {"columns": list(TIMES)}
LEAKS = {
    "renamed": TIMES["sa"],
    "negated": -TIMES["sa"],
    "logged and rounded": np.log10(TIMES["sa"]).round(2),
    "in other units": TIMES["sa"] * 1000,
    "standardised": (TIMES["sa"] - 20) / 7,
    "ranked": TIMES["sa"].rank(),
    "partly edited": TIMES["sa"].mask(TIMES["sa"] > 46, 1),
    "with gaps": TIMES["sa"].mask(TRUE["u"] > 0.8),
    "best": TIMES.min(axis=1),
    "total": TIMES.sum(axis=1).round(1),
    "speed-up": (TIMES["tabu"] / TIMES["sa"]).round(2),
    "lead": (TIMES["ga"] - TIMES["tabu"]).round(2),
    "regret": TIMES["sa"] - TIMES.min(axis=1),
    "winner": TIMES.idxmin(axis=1).map({"sa": 7, "tabu": 1, "ga": 3}),
    "won": (TIMES.idxmin(axis=1) == "ga").astype(int),
    "place": TIMES.rank(axis=1)["tabu"],
}


def long(table):
    return table.reset_index().melt("problem", var_name="solver", value_name="time")


def feature_names(tables):
    return set(tables[1]) - {"dimension", "problem", "engine"}


@pytest.mark.parametrize("layout", ["two files", "one file", "long"])
def test_what_follows_from_performance_is_no_feature(imported, caplog, layout):
    features = TRUE.assign(**LEAKS).reset_index()
    tables, performance = {
        "two files": ((features, TIMES.reset_index()), {}),
        "one file": ((features.join(TIMES, "problem"), None), ALL),
        "long": ((features.merge(long(TIMES)), None), LONG),
    }[layout]
    assert feature_names(imported(*tables, performance=performance)) == set(TRUE)
    assert all(f"{name} is not used as a feature" in caplog.text for name in LEAKS)


BOTH = TRUE.join(TIMES).reset_index()
WINNER = {"winner": TIMES.idxmin(axis=1).to_numpy()}


@pytest.mark.parametrize(
    ("features", "scores", "settings"),
    [
        (BOTH, TIMES.reset_index(), {}),
        (BOTH, TIMES.reset_index(), {"performance": {"columns": ["sa", "tabu"]}}),
        (BOTH.rename(columns={"ga": "x"}), TIMES.reset_index(), {"performance": {"ignore": "ga"}}),
        (BOTH, long(TIMES), {"performance": LONG | {"ignore": "ga"}}),
        (
            BOTH.melt("problem"),
            TIMES.reset_index(),
            {"features": {"name": "variable", "value": "value"}},
        ),
        (BOTH.assign(**WINNER), TIMES.assign(**WINNER).reset_index(), {"performance": ALL}),
        (BOTH, None, {"performance": ALL | {"ignore": "ga"}}),
        (BOTH, None, {"performance": {"columns": ["sa", "tabu"]}}),
        (BOTH, None, {"performance": {"columns": ["sa", "ga"]}}),
        (BOTH, None, {"performance": {"columns": ["tabu", "ga"]}}),
        (long(TIMES).assign(steps=range(180)).join(TRUE, "problem"), None, {"performance": LONG}),
    ],
)
def test_no_column_of_results_is_a_feature(imported, features, scores, settings):
    assert feature_names(imported(features, scores, **settings)) == set(TRUE)


def test_names_in_a_long_table_can_be_ignored(imported):
    *_, performance = imported(BOTH, long(TIMES), performance=LONG | {"ignore": "g*"})
    assert set(performance["algorithm"]) == {"sa", "tabu"}


def test_listing_a_feature_vouches_for_it_unless_it_is_a_copy(imported):
    def run(leak):
        features = TRUE.assign(extra=LEAKS[leak]).reset_index()
        return imported(features, TIMES.reset_index(), features={"columns": ["*", "extra"]})

    assert "extra" in feature_names(run("won"))
    assert "extra" in feature_names(run("in other units"))  # such as a size that decides a cost
    with pytest.raises(InputError, match=r"extra cannot be both .* copy of sa"):
        run("renamed")


NEAR_COPIES = {
    "wall": TIMES["sa"] * _random.normal(1, 0.02, 60) + 0.3,
    "share": TIMES["ga"] / TIMES.sum(axis=1),
    "sa_solved": (TIMES["sa"] < 30).astype(int),
    "tabuPerSize": TIMES["tabu"] / TRUE["size"],
}


@pytest.mark.parametrize("name", NEAR_COPIES)
def test_a_feature_that_tracks_one_algorithm_is_asked_about(imported, name):
    tables = TRUE.assign(**{name: NEAR_COPIES[name]}).reset_index(), TIMES.reset_index()
    with pytest.raises(InputError, match=f"The feature {name} .*tracks"):
        imported(*tables)
    assert feature_names(imported(*tables, features={"columns": ["*", name]})) == {*TRUE, name}
    assert feature_names(imported(*tables, features={"ignore": name})) == set(TRUE)


def test_features_that_predict_well_are_kept(imported):
    opposed = TIMES.assign(sa=1 + TRUE["u"], tabu=2 - TRUE["u"])
    growing = (TIMES + 100).mul(TRUE["size"], axis=0)
    for times in opposed, growing:
        assert feature_names(imported(TRUE.reset_index(), times.reset_index())) == set(TRUE)


@pytest.mark.parametrize("layout", ["wide", "long"])
@pytest.mark.parametrize("decimals", [1, 15])
@pytest.mark.parametrize("statistics", ["std", "median", "max", "mean", "mean std", "min mean"])
def test_a_statistic_of_the_algorithms_is_no_algorithm(imported, statistics, decimals, layout):
    extra = TIMES.agg(statistics.split(), axis=1).round(decimals)
    extra.columns = [f"extra{n}" for n in range(extra.shape[1])]
    times = TIMES.join(extra)
    scores, settings = (times.reset_index(), {}) if layout == "wide" else (long(times), LONG)
    with pytest.raises(InputError, match=".*".join([r"csv: extra0 is the", *extra.columns[1:]])):
        imported(TRUE.reset_index(), scores, performance=settings)
    listed = settings | {"columns": list(times)}
    *_, performance = imported(TRUE.reset_index(), scores, performance=listed)
    assert set(performance["algorithm"]) == set(times)


@pytest.mark.parametrize("code", [-1, -999])
def test_a_failure_code_is_asked_about_before_runs_are_averaged(imported, code):
    runs = pd.concat([long(TIMES).assign(seed=seed) for seed in (0, 1)], ignore_index=True)
    runs.loc[3, "time"] = code
    settings = {"better": "lower", "performance": LONG | {"run": "seed"}}
    with pytest.raises(InputError, match=f"has {code} in time"):
        imported(TRUE.reset_index(), runs, **settings)
    *_, performance = imported(TRUE.reset_index(), runs, allow_negative=True, **settings)
    assert len(performance) == TIMES.size


@pytest.mark.parametrize(
    ("features", "scores", "settings", "message"),
    [
        (TRUE, TIMES.assign(vbs=TIMES.max(axis=1)), {}, "vbs is the maximum of"),
        (TRUE, TIMES.assign(m=TIMES.mean(axis=1).round(2)), {}, "m is the mean of"),
        (TRUE, TIMES.assign(n=np.delete(range(61), 7)), {}, "n numbers the rows"),
        (TRUE, TIMES.assign(ga=np.nan), {}, "ga has no performance at all"),
        (TIMES.add_prefix("x"), TIMES, {}, "No feature is left"),
        (
            TRUE,
            long(pd.concat([TIMES, TIMES.agg(["mean"]).set_axis(["all"])]).rename_axis("problem")),
            {"performance": LONG},
            "all sums up the other problems",
        ),
    ],
)
def test_what_is_no_algorithm_or_problem_is_named(imported, features, scores, settings, message):
    with pytest.raises(InputError, match=message):
        imported(features.reset_index(), scores.reset_index(), **settings)


def test_gaps_in_features_cost_only_the_problems_that_have_none(imported, caplog):
    features = TRUE.assign(rare=TRUE["u"].where(TRUE["u"] < 0.3))
    features.loc["p03"] = features.loc["p04", "u"] = np.nan
    problems, values, performance = imported(features.reset_index(), TIMES.reset_index())
    assert set(problems["problem"]) == set(performance["problem"]) == set(IDS) - {"p03"}
    assert "without any feature value (1): p03" in caplog.text

    pruning = {"correlation_threshold": 0.9, "absolute_correlation": True, "drop_constant": True}
    audit = prune_features(values, FeatureSelectionParameters(**pruning))
    assert audit["status"].tolist() == ["non-finite", "kept", "kept", "kept"]
    assert audit["reason"][2] == "missing on 1 of 59 problems, which take the median"
    scaled = normalise_features(values, audit).set_index("problem")["u"]
    assert scaled["p04"] == pytest.approx(scaled.drop("p04").median())


def test_a_missing_result_is_named_and_drops_no_algorithm(imported):
    times = TIMES.copy()
    times.loc["p03", "sa"] = np.nan
    *_, performance = imported(TRUE.reset_index(), times.reset_index())
    settings = {"portfolio": None, "ties": "first", "seed": 0}
    with pytest.raises(InputError, match="Missing: sa on p03"):
        tabulate_portfolio(performance, ModelingParameters(**settings))
    assert "sa" in tabulate_portfolio(
        performance, ModelingParameters(selector="regression", **settings)
    )


@pytest.mark.filterwarnings("error::pandas.errors.PerformanceWarning")
def test_hundreds_of_features_raise_no_warning(imported):
    wide = pd.DataFrame(np.random.default_rng(1).integers(0, 10, (60, 300)), IDS).add_prefix("x")
    tables = imported(wide.copy().join(TIMES).reset_index(), None, performance=ALL)
    assert feature_names(tables) == set(wide)
