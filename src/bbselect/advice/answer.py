"""What `recommend` returns."""

import textwrap
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bbselect.advice.samples import split
from bbselect.arrays import Floats
from bbselect.optimizers.names import LARGEST_AUTO_DIMENSION, METHOD_BEYOND_AUTO
from bbselect.problems.box import Box

_LINE_WIDTH = 88
_NUMBERS_SHOWN = 30  # about this many coordinates of the sample's best points go into the code
_MOST_POINTS_SHOWN = 5


@dataclass(frozen=True, eq=False, repr=False)
class Advice:
    """The optimizer to use, and the reasons for it. Print it for a readable summary.

    Attributes:
        algorithm: The best optimizer of the portfolio, or the single best solver after an
            abstention. In a dimension that has no selector it is `auto`.
        abstained: Whether the sample could not justify a choice.
        reason: Why this optimizer was chosen, or why none could be.
        ranking: `expected_aocc` and its typical error, `uncertainty`, by algorithm, the best first.
        evaluations: How often this call evaluated the function.
        sample: All points and values, the value last. NaN marks a failure.
        code: Lines that run `minimize` on a function named `f`, from the sample's best points, and
            set `best_x` and `best_y`.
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
        ranking = self.ranking.dropna().to_string(float_format="{:.3f}".format, index_names=False)
        return f"{title} {self.algorithm}.\n{reason}\n\n{ranking}\n\n{self.code}"


def running_code(sample: pd.DataFrame, box: Box, budget: int, maximize: bool, seed: int) -> str:
    """Write a program that needs only `f`, so it holds the sample's best points as numbers."""
    points, values = _best_rows(sample, box, maximize)
    arguments = [
        *("f", f"lower={_literal(box.lower)}", f"upper={_literal(box.upper)}"),
        *(f"budget={budget}", f"seed={seed}", *["maximize=True"] * maximize),
        *[f"method={METHOD_BEYOND_AUTO!r}"] * (box.dimension > LARGEST_AUTO_DIMENSION),
    ]
    lines = ["import bbselect as bb\n"]
    if len(values):
        arguments.append("sample=(points, values)")
        lines += [
            "# `minimize` starts from the sample's best points, and changes optimizer as it goes.",
            _call("points = [", list(map(repr, points.tolist())), "]"),
            _call("values = [", list(map(repr, values.tolist())), "]"),
        ]
    lines.append(_call("result = bb.minimize(", arguments, ")"))
    return "\n".join([*lines, "best_x, best_y = result.x, result.fun"])


def _best_rows(sample: pd.DataFrame, box: Box, maximize: bool) -> tuple[Floats, Floats]:
    """Return a few of the best points. Of close ones, such as a probe's, only the best counts."""
    points, values = split(sample[np.isfinite(split(sample)[1])])
    order = np.argsort(-values if maximize else values, kind="stable")
    is_repeat = pd.DataFrame(box.to_standard(points[order]).round(1)).duplicated().to_numpy()
    best = order[~is_repeat][: np.clip(_NUMBERS_SHOWN // box.dimension, 1, _MOST_POINTS_SHOWN)]
    return points[best], values[best]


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
