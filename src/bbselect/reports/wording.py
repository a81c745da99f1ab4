"""The terms that all reports explain, and how they put numbers and names into sentences."""

from collections.abc import Callable, Iterable, Sequence
from math import isinf, isnan

from bbselect.assessment.leaders import Mean
from bbselect.problems.table import NO_DIMENSION
from bbselect.reports.page import Composite, show

PERCENT_FORMAT = "z.1%"
AOCC_FORMAT = "z.3f"
NEVER = "never"  # stands for an infinite runtime

_MOST_NAMED = 3
_ROUNDING = 1e-12

AOCC_DEFINITION = "AOCC is the area over the convergence curve, from 0 to 1; higher is better."
GAP_DEFINITION = (
    "The single best solver (SBS) is the optimizer with the best mean, and the virtual best solver "
    "(VBS) uses the best optimizer on each problem. A selector picks an optimizer from a "
    "problem's features, and is scored by the share of the gap from SBS to VBS that it closes."
)
RUNTIME_DEFINITION = (
    "A runtime is the number of evaluations that a run needs to reach a target precision. There "
    "are 51 targets, from 1e2 to 1e-8. The expected runtime (ERT) is the number of evaluations "
    "that all runs spent on the way to a target, divided by the number of runs that reached it."
)


def dimension_name(dimension: int) -> str:
    """Name a dimension so that it can follow "in". A user's tables need not have one."""
    return "the given tables" if dimension == NO_DIMENSION else f"{dimension}d"


def dimension_suffix(dimension: int) -> str:
    """Return the text that follows the number of a figure or table, such as " (2d)"."""
    return "" if dimension == NO_DIMENSION else f" ({dimension}d)"


def display_name(label: str) -> str:
    """Write a kind of problem, or a method of choosing instances, as it appears in a sentence."""
    return "BBOB" if label == "bbob" else label


def percent(share: float) -> str:
    return show(share, PERCENT_FORMAT)


def amount(score: float) -> str:
    """Write a score, or a difference of scores, with three decimals or at least two digits."""
    return format(score, ".2g" if _ROUNDING < abs(score) < 0.001 else AOCC_FORMAT)


def with_interval(
    value: float, low: float, high: float, write: Callable[[float], str] = amount
) -> str:
    """Write a value as "0.5 (0.4 to 0.6)", or alone if it has no interval."""
    return write(value) + ("" if isnan(low) else f" ({write(low)} to {write(high)})")


def interval_cell(
    value: float, low: float, high: float, write: Callable[[float], str] = amount
) -> Composite:
    """Do as `with_interval` does in a table's cell, which keeps the full values for the CSV."""
    return Composite(with_interval(value, low, high, write), value, {"low": low, "high": high})


def span_cell(low: float, high: float, write: Callable[[float], str]) -> Composite | None:
    """Make a table's cell of an interval alone, such as "0.4 to 0.6", if there is one."""
    if isnan(low):
        return None
    return Composite(f"{write(low)} to {write(high)}", None, {"low": low, "high": high})


def runtime_cell(evaluations: float, remark: str = "", **others: float) -> Composite:
    """Make a table's cell of a runtime. The `remark` after it shows the `others`."""
    return Composite(f"{runtime(evaluations)}{remark}", evaluations, others)


def lead_text(lead: Mean) -> str:
    """Write a lead as "0.5 (0.4 to 0.6) higher", or as so much "lower"."""
    size, side = (lead, "higher") if lead.value >= 0 else (-lead, "lower")
    return f"{with_interval(size.value, size.low, size.high)} {side}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def runtime(evaluations: float) -> str:
    """Write a runtime as a whole number, or as "never" if it is infinite."""
    return NEVER if isinf(evaluations) else f"{evaluations:,.0f}"


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, such as "1 run" or "1,200 runs"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_of(names: Sequence[str]) -> str:
    """Join names, and count those beyond the first few."""
    if len(names) <= _MOST_NAMED + 1:
        return joined(names)
    return joined([*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED:,} others"])


def joined(items: Iterable[str], conjunction: str = "and") -> str:
    """Join one or more items as "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last
