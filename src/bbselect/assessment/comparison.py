"""Compare several optimizers function by function, on one suite in one dimension."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Literal

import numpy as np
import pandas as pd

from bbselect.arrays import Floats, Ints
from bbselect.assessment.fixed_budget import is_exact_at, precision_scores, precisions_at
from bbselect.assessment.function_groups import function_name, title_of
from bbselect.assessment.measures import Measure
from bbselect.assessment.runtimes import Trials, ecdf_table, order_statistic
from bbselect.assessment.scores import Scores
from bbselect.assessment.significance import runtime_p_values
from bbselect.assessment.speedups import Speedup, ert_ratio
from bbselect.assessment.suite_descriptions import describe
from bbselect.errors import InputError
from bbselect.problems.labels import GIVEN_PROBLEMS
from bbselect.running.targets import USUAL_TARGETS

ALL_FUNCTIONS = "all functions"
RankedBy = Literal["aocc", "precision"]

_OVERSHOOT = 1.02  # logged runs often finish their last generation beyond the budget
_MOST_WITHOUT_TARGET = 0.25  # AOCC cannot tell runs apart that reach no target
_SHARES_OF_BUDGET = (0.01, 0.1, 1)


@dataclass(frozen=True)
class Options:
    """What a user may choose of a comparison. `bb.compare` describes the fields."""

    focus: str | None = None
    measure: RankedBy | None = None
    budget_factor: int | None = None


class Comparison:
    """The results of several optimizers, on the functions that all of them ran on.

    As in COCO, the runs on all instances of a function count as repetitions. Arrays by function and
    optimizer follow the order of `functions` and `algorithms`.

    Args:
        runs: The columns `dimension`, `function`, `algorithm`, `evaluations`, `precision` and the
            hitting times.
        suite: The suite's name, which decides its targets and function groups.
        options: The user's choices.
        virtual_bests: The ERTs of COCO's virtual bests, in the place of hitting times.
    """

    def __init__(
        self,
        runs: pd.DataFrame,
        suite: str = "bbob",
        options: Options | None = None,
        virtual_bests: pd.DataFrame | None = None,
    ) -> None:
        if runs["dimension"].nunique() != 1:
            raise InputError("Results are never aggregated over dimension: compare one at a time.")
        self.suite, self.description, self.options = suite, describe(suite), options or Options()
        self.targets = self.description.targets
        self.dimension = int(runs["dimension"].iloc[0])
        self.algorithms: list[str] = sorted(runs["algorithm"].unique())
        titles = _titles(runs, suite)
        is_shared = runs.groupby("function")["algorithm"].nunique() == len(self.algorithms)
        self.functions: dict[int, str] = titles[is_shared].to_dict()  # the titles by number
        self.left_out: list[str] = titles[~is_shared].tolist()
        self.runs = runs[runs["function"].isin(self.functions)].sort_values(
            ["function", "algorithm"], kind="stable", ignore_index=True
        )
        self._virtual_bests = virtual_bests
        if (
            factor := self.options.budget_factor or 0
        ) * self.dimension > self._stated_budgets.min():
            raise InputError(
                f"budget_factor is {factor:,}, but some runs had only "
                f"{self.runs['budget_factor'].min():,.0f} evaluations per dimension."
            )

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """The titles of the functions in each group that has any."""
        groups = {ALL_FUNCTIONS: self.functions, **self.description.groups}
        titles = {
            group: [title for number, title in self.functions.items() if number in members]
            for group, members in groups.items()
        }
        return {group: members for group, members in titles.items() if members}

    @cached_property
    def _pooled(self) -> Trials:
        cells = self.runs.groupby(["function", "algorithm"]).ngroup().to_numpy()
        return Trials.of(self.runs.assign(cell=cells), "cell", self.targets)

    def by_cell(self, values: Floats | Ints) -> Floats:
        """Arrange a value of each of `runs` as (functions, optimizers, runs), padded with NaN."""
        sizes = self._pooled.sizes
        cells = np.full((len(sizes), sizes.max(), *values.shape[1:]), np.nan)
        cells[np.arange(sizes.max()) < sizes[:, None]] = values
        return self._unpooled(cells)

    def _unpooled(self, by_pool: np.ndarray) -> np.ndarray:
        return by_pool.reshape(len(self.functions), len(self.algorithms), *by_pool.shape[1:])

    @cached_property
    def trials(self) -> dict[str, dict[str, Trials]]:
        """The runs by the function's title, and then by optimizer."""
        pools = self._pooled.pools()
        return {
            title: {name: next(pools) for name in self.algorithms}
            for title in self.functions.values()
        }

    @cached_property
    def references(self) -> dict[str, dict[str, Floats]]:
        """The ERT of each target, by virtual best and title. Each has all of the functions."""
        references = {}
        if self._virtual_bests is not None:
            for name, rows in self._virtual_bests.groupby("algorithm", sort=False):
                by_number = rows.drop_duplicates("function").set_index("function")
                if self.functions.keys() <= set(by_number.index):
                    erts = by_number.loc[list(self.functions), self.targets.columns].to_numpy(float)
                    references[name] = dict(zip(self.functions.values(), erts, strict=True))
        return references

    @cached_property
    def budget(self) -> int:
        """The evaluations that count for scores. By default, as many as every optimizer had."""
        if self.options.budget_factor:
            return self.options.budget_factor * self.dimension
        evaluations, names = self.runs["evaluations"], self.runs["algorithm"]
        # Logs state no budget, so there the longest failed run stands for it.
        failed = evaluations.where(self.runs["precision"] > self.targets.solved)
        shortest = self._stated_budgets.fillna(failed.groupby(names).transform("max")).min()
        longest = np.fmax(evaluations.max(), shortest)
        return int(shortest if longest > _OVERSHOOT * shortest else longest)

    @property
    def _stated_budgets(self) -> pd.Series:
        """The budget of each of `runs`, which is NaN where the table does not give it."""
        return self.runs.get("budget_factor", pd.Series(np.nan, self.runs.index)) * self.dimension

    @property
    def is_cut(self) -> bool:
        """Whether some runs went on beyond the budget."""
        return bool(self.runs["evaluations"].max() > self.budget)

    @cached_property
    def measure(self) -> RankedBy:
        """What the optimizers are ranked by: AOCC, unless too many runs have one of zero."""
        without_target = (self._pooled.hitting_times[:, 0] > self.budget).mean()
        is_blind = without_target > _MOST_WITHOUT_TARGET and is_exact_at(self.runs, self.budget)
        return self.options.measure or ("precision" if is_blind else "aocc")

    @cached_property
    def scores(self) -> Scores:
        return self.aocc if self.measure == "aocc" else self.scores_at(self.budget)

    @cached_property
    def aocc(self) -> Scores:
        """The stored AOCCs. If any is missing or has another budget, all are from hitting times."""
        if self.targets is not USUAL_TARGETS:
            scores = self.targets.aocc(self.runs[self.targets.columns].to_numpy(), self.budget)
            return Scores(self.by_cell(scores), self.algorithms)
        is_stored = "aocc" in self.runs and self.runs["aocc"].notna().all()
        has_other_budget = (self._stated_budgets.dropna() != self.budget).any()
        is_cut = self.is_cut or self.options.budget_factor is not None
        is_redone = not is_stored or has_other_budget or is_cut
        measure = Measure("aocc", ceil(self.budget / self.dimension), is_redone)
        return Scores(self.by_cell(measure.terms(self.runs)["score"].to_numpy()), self.algorithms)

    @property
    def budgets(self) -> list[int]:
        """The numbers of evaluations at which the fixed-budget tables are read."""
        return sorted({ceil(share * self.budget) for share in _SHARES_OF_BUDGET})

    def precisions_at(self, budget: int) -> Floats:
        """Return the precision of each of `runs` after this many evaluations."""
        return precisions_at(self.runs, np.array([budget]), self.targets)[:, 0]

    @cached_property
    def final_precisions(self) -> Floats:
        """The precisions at the budget, arranged `by_cell`."""
        return self.by_cell(self.precisions_at(self.budget))

    def scores_at(self, budget: int) -> Scores:
        """Score each run by its precision after this many evaluations."""
        scores = precision_scores(self.precisions_at(budget), self.targets)
        return Scores(self.by_cell(scores), self.algorithms)

    @cached_property
    def erts(self) -> Floats:
        """The expected runtimes, as an array (functions, optimizers, targets)."""
        return self._unpooled(self._pooled.expected_runtimes())

    @property
    def has_successes(self) -> bool:
        """Whether any run reached any target."""
        return bool(np.isfinite(self.erts).any())

    @cached_property
    def _ecdfs(self) -> dict[tuple[str, str], pd.DataFrame]:
        return {}

    def ecdf(self, titles: Sequence[str], name: str) -> pd.DataFrame:
        """Return an optimizer's or virtual best's `ecdf_table`. Each function weighs the same."""
        tables = [self._function_ecdf(title, name) for title in titles]
        return tables[0].assign(
            reached=np.mean([table["reached"] for table in tables], axis=0),
            longest_run=max(table["longest_run"].iloc[0] for table in tables),
        )

    def overall_ecdf(self, name: str) -> pd.DataFrame:
        """Do as `ecdf` does for all functions. It is quicker, unless each one's is needed too."""
        runs = self.runs[self.runs["algorithm"] == name]
        return ecdf_table(Trials.of(runs, "function", self.targets), self.dimension)

    def _function_ecdf(self, title: str, name: str) -> pd.DataFrame:
        if (title, name) not in self._ecdfs:
            if name in self.references:  # As in COCO, each ERT counts as the runtime of one run.
                trials = Trials(self.references[name][title][None], np.full(1, np.nan), np.r_[1])
            else:
                trials = self.trials[title][name]
            self._ecdfs[title, name] = ecdf_table(trials, self.dimension)
        return self._ecdfs[title, name]

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """A row for each optimizer, from the highest score down. See docs/comparing.md."""
        rates = self._unpooled(self._pooled.successes() / self._pooled.sizes[:, None])
        solved = rates[..., self.targets.index(self.targets.solved)]
        columns = {
            "is_best_or_tied": np.isin(self.algorithms, self.scores.leaders),
            "measure": self.measure,
            "aocc": self.aocc.means,
            "precision": 10 ** -self.scores_at(self.budget).means,
            "mean_rank": self.scores.mean_ranks,
            "targets_reached": rates.mean(axis=(0, 2)),
            "targets_reached_by_any_run": (rates > 0).mean(axis=(0, 2)),
            "runs_solved": solved.mean(axis=0),
            "functions_solved": (solved > 0).sum(axis=0),
            "longest_run": self.runs.groupby("algorithm")["evaluations"].max(),
        }
        for name, reference in self._reference_erts.items():
            ratios = [ert_ratio(erts, reference) for erts in self.erts.swapaxes(0, 1)]
            columns[ratio_column(name)] = ratios
        table = pd.DataFrame(columns, self.algorithms).loc[self.scores.means.index]
        return table.reset_index(names="algorithm")

    @property
    def _reference_erts(self) -> dict[str, Floats]:
        return {name: np.array(list(erts.values())) for name, erts in self.references.items()}

    @property
    def focus(self) -> str | None:
        """The optimizer that the user chose, if it ran here."""
        return self.options.focus if self.options.focus in self.algorithms else None

    @cached_property
    def versus(self) -> pd.DataFrame:
        """One optimizer against each other one, with the fields of `Speedup` as further columns."""
        if len(self.algorithms) < 2:
            return pd.DataFrame()
        table = self.scores.versus(self.focus)
        pairs = zip(table["algorithm"], table["rival"], strict=True)
        return table.join(pd.DataFrame([self.speedup(*pair) for pair in pairs]))

    def speedup(self, first: str, second: str) -> Speedup:
        """Compare the runtimes within the budget, as the scores do."""
        ours, theirs = (
            [it[name].within(self.budget) for it in self.trials.values()]
            for name in (first, second)
        )
        return Speedup.of(ours, theirs, self.scores.over_functions)

    def at_targets(self, precisions: Sequence[float]) -> pd.DataFrame:
        """Tabulate `ert`, `successes`, `runs` and `p_value` by target, function and optimizer.

        Only the optimizer with the least ERT has a p-value. It is the largest one against any other
        optimizer, times the number of functions (Bonferroni's correction).
        """
        times = self.by_cell(self._pooled.hitting_times)
        lengths, successes = self.by_cell(self._pooled.evaluations), self._pooled.successes()
        tables = {}
        for target in map(self.targets.index, self.targets.within(precisions)):
            erts = self.erts[..., target]
            p_values = np.full(erts.shape, np.nan)
            for place, best in enumerate(erts.argmin(axis=1)):
                if len(self.algorithms) > 1 and np.isfinite(erts[place, best]):
                    each = runtime_p_values(times[place, ..., : target + 1], lengths[place], best)
                    p_values[place, best] = min(1, np.delete(each, best).max() * len(erts))
            columns = {
                "ert": erts,
                "successes": successes[:, target],
                "runs": self._pooled.sizes,
                "p_value": p_values,
            }
            for name, reference in self._reference_erts.items():
                known = np.where(np.isinf(reference), np.nan, reference)
                columns[ratio_column(name)] = erts / known[:, [target]]
            tables[self.targets.values[target]] = self._cell_table(columns)
        return pd.concat(tables, names=["target"]).reset_index()

    def at_budgets(self, budgets: Sequence[int]) -> pd.DataFrame:
        """Tabulate the median `precision` by budget, function and optimizer.

        Unless it `is_exact`, it is rounded up to a target, and is inf above the first.
        """
        tables = {}
        for budget in budgets:
            by_cell = np.split(self.precisions_at(budget), self._pooled.starts[1:])
            medians = np.array([order_statistic(values, 0.5) for values in by_cell])
            table = self._cell_table({"precision": medians})
            tables[budget] = table.assign(is_exact=is_exact_at(self.runs, budget))
        return pd.concat(tables, names=["evaluations"]).reset_index()

    def _cell_table(self, columns: Mapping[str, np.ndarray]) -> pd.DataFrame:
        labels = [list(self.functions.values()), self.algorithms]
        index = pd.MultiIndex.from_product(labels, names=["function", "algorithm"])
        return pd.DataFrame({name: values.ravel() for name, values in columns.items()}, index)


def ratio_column(virtual_best: str) -> str:
    return f"ert / {virtual_best}"


def _titles(runs: pd.DataFrame, suite: str) -> pd.Series:
    """Return the title of each function by its number, in order."""
    firsts = runs.drop_duplicates("function").set_index("function").sort_index()
    names = firsts.get("function_name", pd.Series("", firsts.index)).fillna("")
    if suite == GIVEN_PROBLEMS:  # their numbers mean nothing to the user
        return names
    return pd.Series({f: title_of(f, name or function_name(suite, f)) for f, name in names.items()})
