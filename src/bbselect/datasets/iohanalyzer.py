"""IOHanalyzer's folders: written from hitting times, and read by iohinspector."""

import json
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bbselect.assessment.function_groups import FUNCTION_NAMES
from bbselect.assessment.targets import HITTING_TIME_COLUMNS
from bbselect.assessment.trajectories import hitting_times, staircase
from bbselect.datasets.extras import require
from bbselect.errors import InputError
from bbselect.reports.style import file_stem

_ATTRIBUTES = ["evaluations", "raw_y"]
_LARGEST = float(np.finfo(float).max)  # JSON has no inf


def write_iohanalyzer(runs: pd.DataFrame, suite: str, folder: Path) -> None:
    """A folder an algorithm. Each run has a `function`, its `function_name`, and an `instance`."""
    groups = runs.groupby(["algorithm", "function", "function_name"])
    for (algorithm, function, name), rows in groups:
        home, stem = folder / file_stem(algorithm), f"f{function}_{file_stem(name)}"
        (home / f"data_{stem}").mkdir(parents=True)
        index = {
            "version": metadata.version("ioh"),
            "suite": suite,
            "function_id": int(function),
            "function_name": name,
            "maximization": False,
            "algorithm": {"name": algorithm, "info": "run by bbselect"},
            "attributes": _ATTRIBUTES,
            "scenarios": [
                _write_scenario(part, home, f"data_{stem}/IOHprofiler_f{function}_DIM{d}.dat")
                for d, part in rows.groupby("dimension")
            ],
        }
        (home / f"IOHprofiler_{stem}.json").write_text(json.dumps(index))


def _write_scenario(runs: pd.DataFrame, home: Path, path: str) -> dict[str, Any]:
    """Write the runs of one function in one dimension, and return their entry in the index."""
    entries = []
    with (home / path).open("w") as log:
        for times, instance, evaluations, precision in zip(
            runs[HITTING_TIME_COLUMNS].to_numpy(),
            runs["instance"].tolist(),
            runs["evaluations"].tolist(),
            runs["precision"].clip(upper=_LARGEST).tolist(),
            strict=True,
        ):
            moments, values = (part.tolist() for part in staircase(times, evaluations, precision))
            lines = [f"{moment} {value}\n" for moment, value in zip(moments, values, strict=True)]
            log.write(" ".join(_ATTRIBUTES) + "\n" + "".join(lines))
            best = {"evals": evaluations, "y": precision, "x": []}
            entries.append({"instance": instance, "evals": evaluations, "best": best})
    return {"dimension": int(runs["dimension"].iloc[0]), "path": path, "runs": entries}


def read_iohanalyzer_runs(index_files: Sequence[Path]) -> pd.DataFrame:
    """A row for each run that these JSON files list. `raw_y` is taken as the precision."""
    require("iohinspector", "Reading IOHanalyzer's results")
    # Not its DataManager, which passes a file's attributes to `eval`.
    from iohinspector.data import Dataset

    labels, times = [], []
    for file in index_files:
        data = Dataset.from_json(str(file))
        if data is None:
            raise InputError(f"iohinspector could not read {file}, or a data file that it lists.")
        if data.function.maximization:
            raise InputError(f"{file} is of a maximised function; targets here are precisions.")
        for scenario in data.scenarios:
            logs = scenario.load().partition_by("run_id", as_dict=True)
            if len(logs) != len(scenario.runs):
                raise InputError(f"{scenario.data_file} does not hold the runs that {file} lists.")
            for run in scenario.runs:
                moments, values = (logs[run.id,][name].to_numpy() for name in _ATTRIBUTES)
                times.append(hitting_times(moments, values))
                labels.append(
                    {
                        "suite": _suite(data),
                        "algorithm": data.algorithm.name,
                        "dimension": scenario.dimension,
                        "function": data.function.id,
                        "function_name": data.function.name,
                        "instance": run.instance,
                        "evaluations": run.evals,
                        "precision": values.min(),
                    }
                )
    return pd.DataFrame(labels).join(pd.DataFrame(times, columns=HITTING_TIME_COLUMNS))


def _suite(data: Any) -> str:
    """ioh does not log the suite of a problem that was run on its own."""
    is_bbob = FUNCTION_NAMES.get(data.function.id) == data.function.name
    return "bbob" if is_bbob and data.suite in ("unknown_suite", "None") else data.suite.lower()
