"""Write runs in IOHanalyzer's format. The logs are rebuilt from the runs' hitting times."""

import json
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bbselect.assessment.suite_descriptions import describe
from bbselect.assessment.trajectories import staircase
from bbselect.formats.file_names import file_stem
from bbselect.running.targets import Targets

EXPORTED = "run by bbselect"  # marks logs whose values are precisions, whatever the function
_ATTRIBUTES = ["evaluations", "raw_y"]
_LARGEST = float(np.finfo(float).max)  # JSON has no inf


def write_iohanalyzer(runs: pd.DataFrame, suite: str, folder: Path) -> None:
    """Write a folder for each optimizer. A run needs `function`, `function_name` and `instance`."""
    groups = runs.groupby(["algorithm", "function", "function_name"])
    targets = describe(suite).recorded
    for (algorithm, function, name), rows in groups:
        home, stem = folder / file_stem(algorithm), f"f{function}_{file_stem(name)}"
        (home / f"data_{stem}").mkdir(parents=True)
        index = {
            "version": metadata.version("ioh"),
            "suite": suite,
            "function_id": int(function),
            "function_name": name,
            "maximization": False,
            "algorithm": {"name": algorithm, "info": EXPORTED},
            "attributes": _ATTRIBUTES,
            "scenarios": [
                _write_scenario(
                    part, targets, home, f"data_{stem}/IOHprofiler_f{function}_DIM{d}.dat"
                )
                for d, part in rows.groupby("dimension")
            ],
        }
        (home / f"IOHprofiler_{stem}.json").write_text(json.dumps(index))


def _write_scenario(runs: pd.DataFrame, targets: Targets, home: Path, path: str) -> dict[str, Any]:
    """Write the runs of one function in one dimension, and return their entry in the index."""
    entries = []
    with (home / path).open("w") as log:
        for times, instance, evaluations, precision in zip(
            runs[targets.columns].to_numpy(),
            runs["instance"].tolist(),
            runs["evaluations"].tolist(),
            runs["precision"].clip(upper=_LARGEST).tolist(),
            strict=True,
        ):
            steps = staircase(times, evaluations, precision, targets.values)
            moments, values = (part.tolist() for part in steps)
            lines = [f"{moment} {value}\n" for moment, value in zip(moments, values, strict=True)]
            log.write(" ".join(_ATTRIBUTES) + "\n" + "".join(lines))
            best = {"evals": evaluations, "y": precision, "x": []}
            entries.append({"instance": instance, "evals": evaluations, "best": best})
    return {"dimension": int(runs["dimension"].iloc[0]), "path": path, "runs": entries}
