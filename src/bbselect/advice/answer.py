"""What `recommend` returns."""

import textwrap
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bbselect.advice.advisor import Advisor
from bbselect.arrays import Floats
from bbselect.problems.box import Box

_LINE_WIDTH = 88
_CAVEATS = {
    "RCobyla": "Measured with SciPy 1.15's COBYLA. From SciPy 1.16 on, it is another algorithm."
}


@dataclass(frozen=True, eq=False, repr=False)
class Advice:
    """The optimizer to use, and the reasons for it. Print it for a readable summary.

    Attributes:
        algorithm: The optimizer to run. After an abstention it is the single best solver.
        abstained: Whether the sample could not justify a choice.
        reason: Why this optimizer was chosen, or why none could be.
        ranking: `expected_aocc` and its typical error, `uncertainty`, by algorithm, the best first.
        evaluations: How often this call evaluated the function.
        sample: All points and values, the value last. NaN marks a failure.
        code: Lines that run `algorithm` on a function named `f`, and set `best_x` and `best_y`.
        error: The first exception that the function raised.
    """

    algorithm: str
    abstained: bool
    reason: str
    ranking: pd.DataFrame
    evaluations: int
    sample: pd.DataFrame
    code: str
    error: Exception | None = None

    def __repr__(self) -> str:
        title = "No advice; the single best solver is" if self.abstained else "Use"
        reason = "\n".join(
            line if line.startswith(" ") else textwrap.fill(line, _LINE_WIDTH)
            for line in self.reason.splitlines()
        )
        ranking = self.ranking.to_string(float_format="{:.3f}".format, index_names=False)
        return f"{title} {self.algorithm}.\n{reason}\n\n{ranking}\n\n{self.code}"


def running_code(advisor: Advisor, name: str, box: Box, maximize: bool, seed: int) -> str:
    if name not in advisor.measurement.recipes:
        return f"# {name!r} is your own solver: run it as you did for training."
    library, measured = advisor.measurement.recipes[name]
    settings = [f"{key!r}: {value!r}" for key, value in measured.items()]
    budget = advisor.measurement.budget // advisor.dimension * box.dimension
    arguments = [
        *("f", "solver", f"lower={_literal(box.lower)}", f"upper={_literal(box.upper)}"),
        *(f"budget={budget}", f"seed={seed}", *["maximize=True"] * maximize),
    ]
    lines = [
        "from bbselect.advice.solving import LibraryAlgorithm, solve\n",
        *([f"# {_CAVEATS[name]}"] if name in _CAVEATS else []),
        _call(f"solver = LibraryAlgorithm({name!r}, {library!r}, {{", settings, "})"),
        _call("best_x, best_y = solve(", arguments, ")"),
    ]
    return "\n".join(lines)


def _literal(bound: Floats) -> str:
    is_long_and_even = len(bound) > 2 and not np.ptp(bound)
    return f"[{bound.item(0)!r}] * {len(bound)}" if is_long_and_even else repr(bound.tolist())


def _call(opening: str, items: list[str], closing: str) -> str:
    line = opening + ", ".join(items) + closing
    if len(line) <= _LINE_WIDTH:
        return line
    rows = [""]
    for item in items:
        if rows[-1] and len(rows[-1]) + len(item) + len("     ,") > _LINE_WIDTH:
            rows.append("")
        rows[-1] += f" {item},"
    return "\n".join([opening, *(f"   {row}" for row in rows), closing])
