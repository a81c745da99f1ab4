"""Write an algorithm selection scenario in ASlib's format."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

import arff
import numpy as np
import pandas as pd
import yaml
from sklearn.model_selection import KFold

_FOLDS = 10
_RUN_STATUSES = ["ok", "timeout", "memout", "not_applicable", "crash", "other"]
_STEP_STATUSES = ["ok", "timeout", "memout", "presolved", "crash", "other", "unknown"]
_README = """\
{name}

This scenario of {instances:,} instances was exported by bbselect {version}.

{origin}

Algorithms: {algorithms}

No time limit is known, so algorithm_cutoff_time is a placeholder. A result that is missing has the
run status "other": the algorithm was not run on that instance.

A feature is missing where it is undefined or infinite on an instance. Features that are missing on
the same instances form one feature step, which has the status "other" there. The features' costs
were not recorded.
"""
_MEASURED = """\
The instances are continuous black-box minimisation problems. Performance is the area over the
convergence curve (AOCC), averaged over an algorithm's runs. It lies between 0 and 1, and higher is
better. bbselect's documentation describes the algorithms and the features."""
_OTHER_MEASURE = "The column aocc holds the {}; higher is better."


def write_aslib(
    name: str,
    features: pd.DataFrame,
    scores: pd.DataFrame,
    folder: Path,
    measure: str | None = None,
) -> None:
    """Write the scenario `folder / name`. Both tables have one row for each instance.

    `features` may have a second index level, for rows that are variants of one problem. These stay
    in one fold. `scores` holds AOCC, unless `measure` names another measure.
    """
    problems, variants = pd.factorize(features.index.get_level_values(0))
    names = features.index.map(lambda key: "@".join(map(str, key)) if type(key) is tuple else key)
    keys = pd.DataFrame({"instance_id": names, "repetition": 1})
    scores = scores.reindex(features.index).reset_index(drop=True)
    finite = features.where(np.isfinite(features)).reset_index(drop=True)
    runs = pd.concat(
        keys.assign(algorithm=algorithm, aocc=aocc, runstatus=_status(aocc, _RUN_STATUSES))
        for algorithm, aocc in scores.items()
    )
    steps = _feature_steps(finite)
    statuses = {step: _status(finite[first], _STEP_STATUSES) for step, (first, *_) in steps.items()}
    tables = {
        "algorithm_runs": runs,
        "feature_values": pd.concat([keys, finite], axis=1),
        "feature_runstatus": pd.concat([keys, pd.DataFrame(statuses)], axis=1),
        "cv": keys.assign(fold=_folds(len(variants))[problems]),
    }
    home = folder / name
    home.mkdir(parents=True)
    for kind, table in tables.items():
        _write_arff(table, f"{kind.upper()}_{name}", home / f"{kind}.arff")
    description = _description(name, steps, scores)
    (home / "description.txt").write_text(yaml.safe_dump(description, sort_keys=False))
    readme = _README.format(
        name=name,
        origin=_OTHER_MEASURE.format(measure) if measure else _MEASURED,
        version=version("bbselect"),
        instances=len(keys),
        algorithms=", ".join(scores),
    )
    (home / "readme.txt").write_text(readme, encoding="utf-8")


def _status(values: pd.Series, statuses: list[str]) -> pd.Categorical:
    return pd.Categorical(np.where(values.isna(), "other", "ok"), statuses)


def _feature_steps(features: pd.DataFrame) -> dict[str, list[str]]:
    """Group the features that are missing together, since readers discard a failed step whole."""
    groups: dict[bytes, list[str]] = {}
    for name, column in features.items():
        groups.setdefault(column.isna().to_numpy().tobytes(), []).append(name)
    return {f"step_{number}": names for number, names in enumerate(groups.values(), 1)}


def _folds(count: int) -> np.ndarray:
    folds = np.ones(count, int)
    if count > 1:
        splits = KFold(min(_FOLDS, count), shuffle=True, random_state=0).split(folds)
        for fold, (_, members) in enumerate(splits, 1):
            folds[members] = fold
    return folds


def _write_arff(table: pd.DataFrame, relation: str, path: Path) -> None:
    def kind(column: pd.Series) -> str | list[str]:
        if isinstance(column.dtype, pd.CategoricalDtype):
            return list(column.cat.categories)
        return "NUMERIC" if pd.api.types.is_numeric_dtype(column) else "STRING"

    content = {
        "relation": relation,
        "attributes": [(name, kind(column)) for name, column in table.items()],
        "data": table.to_numpy(object).tolist(),
    }
    path.write_text(arff.dumps(content), encoding="utf-8")


def _description(name: str, steps: dict[str, list[str]], scores: pd.DataFrame) -> dict[str, Any]:
    # ASlib wants a time limit, and readers take scores above it for timeouts.
    cutoff = int(np.ceil(np.nanmax(scores.to_numpy(float), initial=1)))
    return {
        "scenario_id": name,
        "performance_measures": ["aocc"],
        "maximize": [True],
        "performance_type": ["solution_quality"],
        "algorithm_cutoff_time": cutoff,
        "algorithm_cutoff_memory": "?",
        "features_cutoff_time": "?",
        "features_cutoff_memory": "?",
        "features_deterministic": [feature for names in steps.values() for feature in names],
        "features_stochastic": None,
        "metainfo_algorithms": {
            algorithm: {"configuration": "", "deterministic": False} for algorithm in scores
        },
        "number_of_feature_steps": len(steps),
        "feature_steps": {step: {"provides": names} for step, names in steps.items()},
        "default_steps": list(steps),
    }
