"""From the table of runs to measures, the report, and the field's formats."""

from pathlib import Path

import numpy as np
import pandas as pd

from bbselect.assessment.function_groups import group_of
from bbselect.assessment.runtimes import Trials
from bbselect.datasets.folders import FolderWriter, write_nothing
from bbselect.formats.aslib import write_aslib
from bbselect.formats.file_names import file_stem
from bbselect.formats.iohanalyzer import write_iohanalyzer
from bbselect.pipelines.benchmarking.coco_shards import name_at_level
from bbselect.pipelines.benchmarking.experiment import LOADED
from bbselect.pipelines.benchmarking.parameters import MA_BBOB, BenchmarkingParameters
from bbselect.reports.benchmarking.loaded_section import loaded_section
from bbselect.reports.benchmarking.outlier_section import outlier_section
from bbselect.reports.benchmarking.runtime_sections import runtime_sections
from bbselect.reports.page import Section, Table, render_page, settings_section
from bbselect.running.targets import LOG_TARGETS

_TITLE = "Optimizers by their runtimes"
_RUNTIMES = (
    "A runtime is the number of evaluations to reach a target precision. The expected runtime "
    "(ERT) is all that the runs on a function spent on the way to a target, per run that reached "
    "it. Dimensions and suites are never pooled."
)
_AOCC = (
    "AOCC is the area over the convergence curve, from 0 to 1; higher is better. The virtual "
    "best solver (VBS) is the best one on each function."
)
_PACKAGES = ("coco-experiment", "cocopp", "cma", "pymoo")
_REPORT_SETTINGS = {"targets", "scaling_target"}  # the only ones that apply to loaded results


def tabulate_ert(runs: pd.DataFrame) -> pd.DataFrame:
    """ERT and success rate for each function and each of the 51 targets."""
    labels = ["suite", "outlier_level", "dimension", "algorithm"]
    tables = []
    for _, rows in runs.groupby(labels, dropna=False):
        trials = Trials.of(rows, pool="function")
        functions = np.sort(rows["function"].unique())
        measures = {
            "function": np.repeat(functions, len(LOG_TARGETS)),
            "log_target": np.tile(LOG_TARGETS, len(functions)),
            "ert": trials.expected_runtimes().ravel(),
            "success_rate": (trials.successes() / trials.sizes[:, None]).ravel(),
        }
        tables.append(pd.DataFrame(rows[labels].iloc[0].to_dict() | measures))
    return pd.concat(tables, ignore_index=True)


def write_sections(runs: pd.DataFrame, parameters: BenchmarkingParameters) -> list[Section]:
    is_loaded = runs["engine"] == LOADED
    settings = parameters.model_dump(include=_REPORT_SETTINGS if is_loaded.all() else None)
    return [
        loaded_section(runs[is_loaded]),
        outlier_section(runs),
        *runtime_sections(runs, parameters),
        _own_runs_section(runs[~is_loaded]),
        settings_section({"benchmarking": settings}, _PACKAGES),
    ]


def _own_runs_section(runs: pd.DataFrame) -> Section:
    counts = runs.groupby(["suite", "algorithm", "engine"], as_index=False).agg(
        runs=("run", "size"), evaluations=("evaluations", "sum")
    )
    table = Table(counts, "All levels", {"runs": ",", "evaluations": ","})
    return Section("Our runs", [] if runs.empty else [table])


def compose_page(
    sections: list[Section], figures: dict[str, bytes], parameters: BenchmarkingParameters
) -> str:
    if not parameters.names:
        lead = f"These results were loaded from logs; no algorithm was run. {_RUNTIMES}"
        return render_page(_TITLE, sections, figures, lead)
    title = _TITLE
    lead = (
        f"Our runs are on {parameters.suite}, with {parameters.budget_factor:,} evaluations a "
        f"dimension; instances of a function: {len(parameters.instances)}, runs on each: "
        f"{parameters.runs}. The ranking can change with the budget."
    )
    if parameters.suite == MA_BBOB:
        lead += " MA-BBOB rescales the BBOB functions, so its targets are not those of bbob."
    lead += f" {_RUNTIMES}"
    if len(parameters.outlier_levels) > 1:
        title += ", at several levels of outliers"
        lead += f" {_AOCC}"
    return render_page(title, sections, figures, lead)


def export_benchmark(runs: pd.DataFrame, parameters: BenchmarkingParameters) -> FolderWriter:
    """IOHanalyzer folders of all runs, and an ASlib scenario a dimension of those with an AOCC."""

    def write(folder: Path) -> None:
        names = list(map(name_at_level, runs["algorithm"], runs["outlier_level"]))
        for suite, rows in runs.assign(algorithm=names).groupby("suite"):
            write_iohanalyzer(rows, suite, folder / "iohanalyzer" / file_stem(suite))
        for (suite, d), rows in runs.dropna(subset="aocc").groupby(["suite", "dimension"]):
            write_aslib(f"{suite}_{d}d", *_scenario(rows, suite), folder / "aslib")

    return write if parameters.export else write_nothing


def _scenario(runs: pd.DataFrame, suite: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """No landscape is sampled here, so the features are the level and the function's group."""
    runs = runs.assign(
        problem="f" + runs["function"].astype(str) + "-i" + runs["instance"].astype(str)
    )
    keys = ["problem", "outlier_level"]
    functions = runs.groupby(keys)["function"].first()
    groups = functions.map(lambda function: group_of(suite, function).replace(",", ""))
    features = pd.get_dummies(groups.str.replace(" ", "_"), prefix="group", dtype=float)
    features["outlier_level"] = features.index.get_level_values("outlier_level")
    return features, runs.pivot_table("aocc", keys, "algorithm")
