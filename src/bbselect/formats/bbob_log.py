"""Write runs on the compiled `bbob` suite in the files that COCO's observer would write."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.problems.bbob.problem import BBOB
from bbselect.running.recorders import Evaluations

# COCO logs a run at 20 targets a decade in the .dat file, and at 20 budgets a decade in the .tdat.
_TARGETS = np.array([10.0 ** (step / 20) for step in range(-160, 2000)])
_BUDGETS = np.unique((10 ** (np.arange(160) / 20)).astype(np.int64))
_LARGEST_DIMENSION_WITH_POINTS = 21
_HEADER = (
    "% f evaluations | g evaluations | best noise-free fitness - Fopt ({:.12e}) + sum g_i+ | "
    "measured fitness | best measured fitness or single-digit g-values | x1 | x2...\n"
)


class RunLog(NamedTuple):
    """One run's part of each file."""

    entry: str  # of the .info file
    by_target: str  # of the .dat file
    by_budget: str  # of the .tdat file


def bbob_log(
    algorithm_id: str, function: int, dimension: int, runs: Sequence[RunLog]
) -> dict[str, str]:
    """Return the text of each of one function's files, by its path."""
    stem = f"data_f{function}/bbobexp_f{function}_DIM{dimension}"
    entries, by_target, by_budget = zip(*runs, strict=True)
    index = (
        f"suite = 'bbob', funcId = {function}, DIM = {dimension}, Precision = 1.000e-08, "
        f"algId = '{algorithm_id}', logger = 'bbob', data_format = 'bbob-new2'\n"
        f"% run by bbselect\n{stem}.dat, {', '.join(entries)}"
    )
    return {
        f"bbobexp_f{function}.info": index,
        f"{stem}.dat": "".join(by_target),
        f"{stem}.tdat": "".join(by_budget),
    }


def logged_runs(problems: Sequence[BBOB], found: Evaluations, spent: Ints) -> Iterator[RunLog]:
    """Write the lines of several runs. Every line shows the best point so far.

    Args:
        problems: The problem of each run.
        found: The improvements, sorted by run, with their points and with precisions as values.
        spent: The evaluations that each run made.
    """
    dimension, optima = problems[0].dimension, np.array([it.least_value for it in problems])
    precisions, values = np.maximum(found.values, 0.0), found.values + optima[found.runs]
    points = found.points[:, : dimension * (dimension <= _LARGEST_DIMENSION_WITH_POINTS)]
    rows = np.column_stack([precisions, values, values, points])
    levels = np.searchsorted(_TARGETS, precisions)
    budgets = np.union1d(_BUDGETS, np.outer([1, 2, 5], dimension * 10 ** np.arange(8)))
    ends = np.searchsorted(found.runs, np.arange(len(problems) + 1))
    for run, (problem, last) in enumerate(zip(problems, spent.tolist(), strict=True)):
        own, header = slice(ends[run], ends[run + 1]), _HEADER.format(problem.least_value)
        entry = f"{problem.instance}:{last}|{precisions[own][-1]:.1e}"
        parts = _data(found.numbers[own], levels[own], rows[own], last, budgets[budgets < last])
        yield RunLog(entry, header + parts[0], header + parts[1])


def _data(numbers: Ints, levels: Ints, rows: Floats, spent: int, budgets: Ints) -> tuple[str, str]:
    """Return one run's lines for each new target, and for each budget, from its improvements."""
    (reaching,) = np.append(True, levels[1:] < levels[:-1]).nonzero()
    by_target = dict(zip(numbers[reaching].tolist(), reaching.tolist(), strict=True))
    budgets = budgets[budgets >= numbers[0]]
    best = np.searchsorted(numbers, budgets, side="right") - 1
    by_budget = dict(zip(budgets.tolist(), best.tolist(), strict=True))
    by_target[spent] = by_budget[spent] = len(numbers) - 1
    # Formatting numbers takes most of the time, so each row is formatted once for both files.
    shown = list({*by_target.values(), *by_budget.values()})
    template = " 0" + " %+.9e" * 3 + " %+.4e" * (rows.shape[1] - 3) + "\n"
    texts = {row: template % tuple(it) for row, it in zip(shown, rows[shown].tolist(), strict=True)}
    first, second = (
        "".join([f"{number}{texts[row]}" for number, row in lines.items()])
        for lines in (by_target, by_budget)
    )
    return first, second
