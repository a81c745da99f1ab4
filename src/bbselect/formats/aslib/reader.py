"""Read an algorithm selection scenario from a folder in ASlib's format."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import pandas as pd
import yaml
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from bbselect.errors import InputError, listing, unknown
from bbselect.formats.user_tables import find_column, label_column, numeric_columns, read_user_table

_DESCRIPTION = "description.txt"
_PENALTY_FACTOR = 10
_UNKNOWN = re.compile(r""": +(\?|'\?'|"\?") *$""", re.MULTILINE)  # a bare ? is not valid YAML
_ONE_OR_MANY = BeforeValidator(lambda given: given if isinstance(given, list) else [given])


class _Description(BaseModel):
    performance_measures: Annotated[list[str], _ONE_OR_MANY, Field(min_length=1)]
    maximize: Annotated[list[bool], _ONE_OR_MANY]
    performance_type: Annotated[list[Literal["runtime", "solution_quality"]], _ONE_OR_MANY]
    algorithm_cutoff_time: Annotated[float, Field(ge=0)] | None = None


@dataclass(frozen=True)
class Results:
    """The results of a scenario in one of its performance measures."""

    scores: pd.DataFrame  # instances by algorithms, averaged over the repetitions
    measure: str
    maximize: bool


@dataclass(frozen=True)
class Scenario:
    folder: Path
    description: _Description
    feature_values: pd.DataFrame
    algorithm_runs: pd.DataFrame

    def features(self) -> pd.DataFrame:
        """Return a row of features for each instance, averaged over repetitions with a value.

        A categorical feature becomes a column of 0 and 1 for each of its categories.
        """
        table = self.feature_values
        keys = [find_column(table, name) for name in ("instance_id", "repetition")]
        columns = []
        for name in table.columns.drop(keys):
            try:
                columns.append(numeric_columns(table, [name]))
            except InputError:
                indicators = pd.get_dummies(table[name], prefix=name, dtype=float)
                columns.append(indicators.mask(table[name].isna(), axis=0))
        if not columns:
            raise InputError(f"{table.attrs['source']} has no features.")
        return pd.concat(columns, axis=1).groupby(_labels(table, "instance_id")).mean()

    def results(self, measure: str | None = None) -> Results:
        """Return the results in one measure, by default the first.

        A runtime becomes PAR10, in which a failed run counts as ten times the cut-off.
        """
        description, runs = self.description, self.algorithm_runs
        measure = measure or description.performance_measures[0]
        if measure not in description.performance_measures:
            raise unknown(f"measure of {self.folder}:", measure, description.performance_measures)
        position = description.performance_measures.index(measure)
        maximize = description.maximize[position]
        values = numeric_columns(runs, [find_column(runs, measure)]).iloc[:, 0]
        if description.performance_type[position] == "runtime" and not maximize:
            values, measure = self._penalised(values, measure)
        else:
            values = self._failures_as_worst(values, maximize)
        by_run = values.groupby([_labels(runs, "instance_id"), _labels(runs, "algorithm")])
        return Results(by_run.mean(skipna=False).unstack(), measure, maximize)

    def _failures_as_worst(self, qualities: pd.Series, maximize: bool) -> pd.Series:
        """Give each failed run the worst quality of the scenario, whatever value it was given.

        A run that timed out keeps its best solution so far, unless that beats every finished run,
        in which case it is taken for a placeholder.
        """
        status = _labels(self.algorithm_runs, "runstatus").str.casefold()
        losses = -qualities if maximize else qualities
        is_placeholder = losses.isna() | (losses < losses[status == "ok"].min())
        failed = (status != "ok") & ((status != "timeout") | is_placeholder)
        failed &= qualities.notna() | (status != "other")  # such a result is simply missing
        return qualities.mask(failed, qualities.min() if maximize else qualities.max())

    def _penalised(self, times: pd.Series, measure: str) -> tuple[pd.Series, str]:
        """Return PAR10 and its name: a failed run counts as ten times the cut-off."""
        failed = _labels(self.algorithm_runs, "runstatus").str.casefold() != "ok"
        if not (cutoff := self.description.algorithm_cutoff_time):
            if failed.any():
                raise InputError(
                    f"{self.folder} has {failed.sum():,} failed runs, and PAR10 needs a cut-off "
                    f"to score them. Set algorithm_cutoff_time in its {_DESCRIPTION}."
                )
            return times, measure
        # A measure that is penalised already may be a mean over runs, of which some failed.
        if not re.fullmatch(r"par\d+", measure.casefold()):
            failed |= times > cutoff
        return times.mask(failed, _PENALTY_FACTOR * cutoff), f"PAR{_PENALTY_FACTOR}"


def scenario_files(folder: Path) -> list[Path]:
    """Return the files of a scenario that are read."""
    return [folder / name for name in (_DESCRIPTION, "feature_values.arff", "algorithm_runs.arff")]


def read_scenario(folder: Path) -> Scenario:
    if not (folder / _DESCRIPTION).is_file():
        inside = sorted(path.parent for path in folder.glob(f"*/{_DESCRIPTION}"))
        advice = f"Name one of {listing(inside, 3)}." if inside else "Name a table's file."
        raise InputError(
            f"{folder} is a folder, but no ASlib scenario: it has no {_DESCRIPTION}. {advice}"
        )
    description, *files = scenario_files(folder)
    tables = (read_user_table(file, check_summaries=False) for file in files)
    return Scenario(folder, _read_description(description), *tables)


def _read_description(path: Path) -> _Description:
    try:
        content = yaml.safe_load(_UNKNOWN.sub(": null", path.read_text(encoding="utf-8-sig")))
        description = _Description.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        entry = first["loc"][0] if first["loc"] else "the top level"
        raise InputError(f"Cannot use {path}: {entry}: {first['msg']}.") from None
    except (OSError, UnicodeDecodeError, yaml.YAMLError) as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    count = len(description.performance_measures)
    if not count == len(description.maximize) == len(description.performance_type):
        raise InputError(f"{path} needs one maximize and one performance_type for each measure.")
    return description


def _labels(table: pd.DataFrame, name: str) -> pd.Series:
    return label_column(table, find_column(table, name), required=True)
