"""An algorithm selection scenario in ASlib's format."""

from pathlib import Path
from typing import Any

import arff
import numpy as np
import pandas as pd
import yaml
from sklearn.model_selection import KFold

_FOLDS = 10
_STEP = "all"
_CUTOFF = 1  # ASlib wants a time limit, and readers take scores above it for timeouts


def write_aslib(name: str, features: pd.DataFrame, scores: pd.DataFrame, folder: Path) -> None:
    """The scenario `folder / name`. Both tables have a row an instance; `scores` is of AOCC.

    `features` may have a second index level, for rows that are variants of one problem. These stay
    in one fold.
    """
    problems, variants = pd.factorize(features.index.get_level_values(0))
    names = features.index.map(lambda key: "@".join(map(str, key)) if type(key) is tuple else key)
    keys = pd.DataFrame({"instance_id": names, "repetition": 1})
    scores = scores.reindex(features.index).reset_index(drop=True)
    finite = features.where(np.isfinite(features)).reset_index(drop=True)
    runs = pd.concat(
        keys.assign(algorithm=algorithm, aocc=aocc, runstatus=np.where(aocc.isna(), "other", "ok"))
        for algorithm, aocc in scores.items()
    )
    tables = {
        "algorithm_runs": runs,
        "feature_values": pd.concat([keys, finite], axis=1),
        "feature_runstatus": keys.assign(**{_STEP: "ok"}),
        "cv": keys.assign(fold=_folds(len(variants))[problems]),
    }
    home = folder / name
    home.mkdir(parents=True)
    for relation, table in tables.items():
        _write_arff(table, relation, home)
    description = _description(name, list(features), list(scores))
    (home / "description.txt").write_text(yaml.safe_dump(description, sort_keys=False))


def _folds(count: int) -> np.ndarray:
    folds = np.ones(count, int)
    if count > 1:
        splits = KFold(min(_FOLDS, count), shuffle=True, random_state=0).split(folds)
        for fold, (_, members) in enumerate(splits, 1):
            folds[members] = fold
    return folds


def _write_arff(table: pd.DataFrame, relation: str, home: Path) -> None:
    statuses = ["ok", "timeout", "memout", "not_applicable", "crash", "other"]
    steps = ["ok", "timeout", "memout", "presolved", "crash", "other", "unknown"]
    kinds = {"instance_id": "STRING", "algorithm": "STRING", "runstatus": statuses, _STEP: steps}
    content = {
        "relation": relation,
        "attributes": [(column, kinds.get(column, "NUMERIC")) for column in table],
        "data": table.to_numpy(object).tolist(),
    }
    (home / f"{relation}.arff").write_text(arff.dumps(content), encoding="utf-8")


def _description(name: str, features: list[str], algorithms: list[str]) -> dict[str, Any]:
    return {
        "scenario_id": name,
        "performance_measures": ["aocc"],
        "maximize": [True],
        "performance_type": ["solution_quality"],
        "algorithm_cutoff_time": _CUTOFF,
        "algorithm_cutoff_memory": "?",
        "features_cutoff_time": "?",
        "features_cutoff_memory": "?",
        "features_deterministic": features,
        "features_stochastic": None,
        "metainfo_algorithms": {
            algorithm: {"configuration": "", "deterministic": False} for algorithm in algorithms
        },
        "number_of_feature_steps": 1,
        "feature_steps": {_STEP: {"provides": list(features)}},
        "default_steps": [_STEP],
    }
