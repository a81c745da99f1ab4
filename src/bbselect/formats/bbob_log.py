"""Write runs on the compiled `bbob` suite in the files that COCO's observer would write."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.running.recorders import Evaluations

# COCO logs a run at 20 targets a decade in the .dat file, and at 20 budgets a decade in the .tdat.
_TARGETS = np.array([10.0 ** (step / 20) for step in range(-160, 2000)])
_BUDGETS = np.unique((10 ** (np.arange(160) / 20)).astype(np.int64))
_LARGEST_DIMENSION_WITH_POINTS = 21
_HEADER = (
    "% f evaluations | g evaluations | best noise-free fitness - Fopt ({:.12e}) + sum g_i+ | "
    "measured fitness | best measured fitness or single-digit g-values | x1 | x2...\n"
)


class InstanceRuns(NamedTuple):
    """The runs of one optimizer on one instance."""

    instance: int
    optimal_value: float
    improvements: Evaluations  # with their points, sorted by run
    evaluations: Ints  # (runs,)


def bbob_log(
    algorithm_id: str, function: int, dimension: int, instances: Sequence[InstanceRuns]
) -> dict[str, str]:
    """Return the text of each file by its path. Every line shows the best point so far."""
    stem = f"data_f{function}/bbobexp_f{function}_DIM{dimension}"
    runs = [run for instance in instances for run in _runs(instance, dimension)]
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


def _runs(runs: InstanceRuns, dimension: int) -> Iterator[tuple[str, str, str]]:
    """Yield each run's entry in the index, and its parts of the .dat and the .tdat file."""
    found, header = runs.improvements, _HEADER.format(runs.optimal_value)
    precisions = np.maximum(found.values - runs.optimal_value, 0.0)
    points = found.points[:, : dimension * (dimension <= _LARGEST_DIMENSION_WITH_POINTS)]
    rows = np.column_stack([precisions, found.values, found.values, points])
    levels = np.searchsorted(_TARGETS, precisions)
    own_budgets = np.outer([1, 2, 5], dimension * 10 ** np.arange(8))
    budgets = np.union1d(_BUDGETS, own_budgets)
    ends = np.searchsorted(found.runs, np.arange(len(runs.evaluations) + 1))
    for run, spent in enumerate(runs.evaluations.tolist()):
        own = slice(ends[run], ends[run + 1])
        entry = f"{runs.instance}:{spent}|{precisions[own][-1]:.1e}"
        parts = _data(found.numbers[own], levels[own], rows[own], spent, budgets[budgets < spent])
        yield entry, header + parts[0], header + parts[1]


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
