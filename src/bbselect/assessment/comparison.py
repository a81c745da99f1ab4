"""Compare several optimizers function by function, in one dimension."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.assessment.function_groups import function_name, group_of, title_of
from bbselect.assessment.runtimes import Trials, ecdf_table
from bbselect.assessment.significance import rank_sum_p_value
from bbselect.errors import InputError
from bbselect.running.targets import LOG_TARGETS, TARGETS

ALL_FUNCTIONS = "all functions"
SIGNIFICANCE_LEVEL = 0.05


def target_index(precision: float) -> int:
    """Return the position of a precision among the 51 targets."""
    (matches,) = np.isclose(TARGETS, precision, rtol=1e-3, atol=0).nonzero()
    if not len(matches):
        raise InputError(f"{precision:g} is not a target: they are 10^2, 10^1.8, ..., 10^-8.")
    return int(matches[0])


class Comparison:
    """The runtime measures of several optimizers, on the functions that all of them ran on.

    `runs` has the columns `dimension`, `function`, `algorithm`, `evaluations` and the hitting
    times. As in COCO, the runs on all instances of a function count as repetitions.
    """

    def __init__(self, runs: pd.DataFrame, suite: str = "bbob") -> None:
        if runs["dimension"].nunique() != 1:
            raise InputError("Results are never aggregated over dimension: compare one at a time.")
        self.dimension = int(runs["dimension"].iloc[0])
        self.algorithms: list[str] = sorted(runs["algorithm"].unique())
        self.trials: dict[str, dict[str, Trials]] = {}  # by the function's title, then optimizer
        self.groups: dict[str, list[str]] = {ALL_FUNCTIONS: []}
        self.left_out: list[str] = []
        for function, rows in runs.groupby("function"):
            name = rows.iloc[0].get("function_name", function_name(suite, function))
            title = title_of(function, name)
            if rows["algorithm"].nunique() < len(self.algorithms):
                self.left_out.append(title)
                continue
            self.trials[title] = {a: Trials.of(part) for a, part in rows.groupby("algorithm")}
            for group in filter(None, [ALL_FUNCTIONS, group_of(suite, function)]):
                self.groups.setdefault(group, []).append(title)

    @cached_property
    def erts(self) -> dict[str, dict[str, Floats]]:
        """The ERT of each target, by function and optimizer."""
        return {
            title: {name: trials.expected_runtimes()[0] for name, trials in by_name.items()}
            for title, by_name in self.trials.items()
        }

    @cached_property
    def success_rates(self) -> pd.DataFrame:
        """The share of the targets that a run reaches, as a table of functions by optimizers."""
        rates = {
            title: {name: np.isfinite(part.hitting_times).mean() for name, part in by_name.items()}
            for title, by_name in self.trials.items()
        }
        return pd.DataFrame(rates).T

    @cached_property
    def ecdfs(self) -> dict[str, dict[str, pd.DataFrame]]:
        """The runtime distribution as an `ecdf_table`, by function and optimizer."""
        return {
            title: {name: ecdf_table(trials, self.dimension) for name, trials in by_name.items()}
            for title, by_name in self.trials.items()
        }

    @cached_property
    def group_ecdfs(self) -> dict[str, dict[str, pd.DataFrame]]:
        """The runtime distributions by function group, in which each function weighs the same."""
        return {
            group: {name: self._mean_ecdf(titles, name) for name in self.algorithms}
            for group, titles in self.groups.items()
        }

    def _mean_ecdf(self, titles: list[str], algorithm: str) -> pd.DataFrame:
        tables = [self.ecdfs[title][algorithm] for title in titles]
        return tables[0].assign(
            reached=np.mean([table["reached"] for table in tables], axis=0),
            longest_run=max(table["longest_run"].iloc[0] for table in tables),
        )

    def at_targets(self, precisions: Sequence[float]) -> pd.DataFrame:
        """Tabulate `ert`, `successes`, `runs` and `p_value` by function, target and optimizer.

        Only the optimizer with the least ERT has a p-value. It is the largest one against any other
        optimizer, times the number of functions (Bonferroni's correction).
        """
        rows = []
        for title, by_name in self.trials.items():
            successes = {name: trials.successes()[0] for name, trials in by_name.items()}
            for target in map(target_index, precisions):
                erts = pd.Series({name: ert[target] for name, ert in self.erts[title].items()})
                best = erts.idxmin()
                rows += [
                    {
                        "function": title,
                        "log_target": LOG_TARGETS[target],
                        "algorithm": name,
                        "ert": erts[name],
                        "successes": successes[name][target],
                        "runs": len(trials.evaluations),
                        "p_value": self._p_value(title, best, target) if name == best else np.nan,
                    }
                    for name, trials in by_name.items()
                ]
        return pd.DataFrame(rows)

    def _p_value(self, title: str, best: str, target: int) -> float:
        trials = self.trials[title]
        others = [trials[name] for name in self.algorithms if name != best]
        if not others or np.isinf(self.erts[title][best][target]):
            return np.nan
        largest = max(rank_sum_p_value(trials[best], other, target) for other in others)
        return min(1.0, largest * len(self.trials))


def erts_by_dimension(
    comparisons: Iterable[Comparison], precision: float
) -> dict[str, dict[str, pd.Series]]:
    """Return the ERT of one target as a series over the dimensions, by function and optimizer."""
    target = target_index(precision)
    erts: dict[str, dict[str, dict[int, float]]] = {}
    for comparison in comparisons:
        for title, by_name in comparison.erts.items():
            for name, ert in by_name.items():
                erts.setdefault(title, {}).setdefault(name, {})[comparison.dimension] = ert[target]
    return {
        title: {name: pd.Series(ert) for name, ert in by_name.items()}
        for title, by_name in erts.items()
    }
