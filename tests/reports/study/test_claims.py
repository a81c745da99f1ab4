import numpy as np
import pandas as pd
import pytest

from bbselect.optimizers.registry import PORTFOLIO
from bbselect.pipelines.reporting.nodes import check_claims
from bbselect.reports.study import claims
from tests.pipelines.reporting.made_up_study import ma_bbob_problems, made_up_study


def by_name(found):
    return {claim.claim: claim for claim in found}


def test_solver_claims_are_computed_from_the_table():
    aocc = pd.DataFrame(0.2, range(1000), list(PORTFOLIO)).assign(modcma=0.5)
    aocc.loc[:99, "RCobyla"] = 0.93  # ahead by 0.43 on a tenth
    found = by_name(claims.about_optimizers(aocc, aocc.index.to_series() < 200, 2))
    assert found["Gap with all eight optimizers, 2d"][2::2] == ("0.043", "agrees")
    assert found["Gap without modcma, 2d"][2::2] == ("0.000", "differs")
    assert found["modcma is best, 2d"][2::2] == ("90.0%", "differs")
    assert found["RCobyla beats modcma, BBOB, 2d"][2::2] == ("50.0%", "agrees")


def test_a_number_outside_the_interval_is_close_or_differs():
    rows = [(2, "greedy", 24, 7.0 + e) for e in (-0.01, 0, 0.01)] + [(2, "random", 24, 6.0)]
    table = pd.DataFrame(rows, columns=["dimension", "method", "size", "mean_distance"])
    assert [claim[2:] for claim in claims.about_diversity(table)] == [
        ("7.00", "6.98 to 7.02", "close"),
        ("6.00", "", "differs"),
    ]


def test_a_wide_interval_alone_is_no_agreement():
    table = pd.DataFrame({"dimension": 2, "method": "greedy", "size": 24, "mean_distance": [1, 3]})
    assert [claim.verdict for claim in claims.about_diversity(table)] == ["undecided"]


def test_a_selector_is_not_judged_on_its_own_training_set():
    sets = [(method, 24, number) for method in ("random", "greedy") for number in (1, 2, 3)]
    closed = {"random": 0.3, "greedy": 0.1}
    rows = [
        (2, *train, *test, 100.0 if train == test else closed[train[0]] + train[2] / 100)
        for train in sets
        for test in [*sets, ("unseen", 500, 1)]
    ]
    labels = [
        f"{role}_{part}" for role in ("train", "test") for part in ("method", "size", "repetition")
    ]
    table = pd.DataFrame(rows, columns=["dimension", *labels, "gap_closed_without_overlap"])
    found = list(claims.about_selectors(table.assign(gap_closed=1.0)))
    assert np.array(found)[:, 2::2].tolist() == [
        ["32.0%", "differs"],
        ["20.0%", "agrees"],
        ["−20.0%", "differs"],
    ]


@pytest.mark.parametrize(
    ("change", "is_judged"),
    [({}, True), ({"outlier_level": 0.1}, False), ({"budget_factor": 20}, False)],
)
def test_the_paper_is_judged_only_by_runs_like_its_own(change, is_judged):
    study = made_up_study(ma_bbob_problems(), algorithms=PORTFOLIO)
    tables = (
        "problems",
        "performance",
        "portfolios",
        "feature_audit",
        "set_diversity",
        "gap_closed",
    )
    crowded = pd.DataFrame(columns=["dimension", "method", "size"])
    parameters = study["params:performance"].model_copy(update=change)
    inputs, used = [*(study[name] for name in tables), crowded], study["portfolio_aocc"]
    table = check_claims(*inputs, used, parameters)
    assert table.empty != is_judged
    others = check_claims(*inputs, used.drop(columns="GOMEA"), parameters)
    on_selectors = [it["claim"].str.contains("unseen").any() for it in (table, others)]
    assert on_selectors == [is_judged, False]
