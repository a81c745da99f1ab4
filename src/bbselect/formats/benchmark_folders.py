"""Write the table of benchmark runs as the folders that COCO, IOHanalyzer and ASlib read."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pandas as pd

from bbselect.assessment.function_groups import group_of
from bbselect.formats.aslib import write_aslib
from bbselect.formats.cocopp import postprocess
from bbselect.formats.file_names import file_stem
from bbselect.formats.iohanalyzer import write_iohanalyzer
from bbselect.formats.packed_logs import PACKED_LOG
from bbselect.problems.coco import SUITES


def name_at_level(algorithm: str, level: float) -> str:
    """Add the outlier level to an optimizer's name, because these formats have no place for it."""
    return algorithm + f"_outliers_{level:g}".replace(".", "p") if level > 0 else algorithm


def unpack_coco_logs(shards: pd.DataFrame, folder: Path) -> None:
    """Unpack COCO's logs into a folder for each outlier level, and in it one for each optimizer.

    If the runs are on several of COCO's suites, the name of a level's folder ends in its suite.
    """
    logs = shards[shards[PACKED_LOG].fillna(b"") != b""]
    has_several = len(SUITES.keys() & set(shards["suite"])) > 1
    for suite, level, packed in logs[["suite", "outlier_level", PACKED_LOG]].to_numpy():
        with ZipFile(BytesIO(packed)) as archive:
            archive.extractall(folder / (f"level_{level:g}" + f"_{suite}" * has_several))


def write_cocopp_pages(logs: Path, folder: Path) -> None:
    """Let cocopp compare the optimizers at each level that `unpack_coco_logs` wrote."""
    for level in sorted(logs.glob("level_*")):
        postprocess(sorted(level.iterdir()), folder / level.name)


def export_runs(runs: pd.DataFrame, folder: Path) -> None:
    """Write all runs for IOHanalyzer, and those with an AOCC as ASlib scenarios by dimension."""
    names = list(map(name_at_level, runs["algorithm"], runs["outlier_level"]))
    for suite, rows in runs.assign(algorithm=names).groupby("suite"):
        write_iohanalyzer(rows, suite, folder / "iohanalyzer" / file_stem(suite))
    for (suite, d), rows in runs.dropna(subset="aocc").groupby(["suite", "dimension"]):
        write_aslib(f"{file_stem(suite)}_{d}d", *_scenario(rows, suite), folder / "aslib")


def _scenario(runs: pd.DataFrame, suite: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the features and the mean AOCCs of a scenario.

    Benchmarking samples no landscapes, so the features are the outlier level and the function's
    group.
    """
    runs = runs.assign(
        problem="f" + runs["function"].astype(str) + "-i" + runs["instance"].astype(str)
    )
    keys = ["problem", "outlier_level"]
    functions = runs.groupby(keys)["function"].first()
    groups = functions.map(lambda function: group_of(suite, function).replace(",", ""))
    features = pd.get_dummies(groups.str.replace(" ", "_"), prefix="group", dtype=float)
    features["outlier_level"] = features.index.get_level_values("outlier_level")
    return features, runs.pivot_table("aocc", keys, "algorithm")
