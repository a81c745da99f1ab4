"""Time `bb.compare` on bbob in 2d, as in `python -m benchmarks.compare 8 300` (optimizers)."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import bbselect as bb
from benchmarks.comparison import cpu_seconds


def time_steps(optimizers: int, folder: Path) -> dict[str, float]:
    """Return the CPU seconds of each use of a report, each from a new call of `compare`."""
    problems = bb.suite("bbob", dimensions=2, instances=1)
    settings = [
        bb.ModularDE(F=float(F), name=f"F={F:.3f}") for F in np.linspace(0.2, 1, optimizers)
    ]
    runs = bb.benchmark(problems, settings, runs=15, budget_factor=500)
    uses = {
        "print": str,
        "tables": lambda it: (it.ranking, it.versus, it.friedman, it.at_targets(), it.at_budgets()),
        "notebook": lambda it: it._repr_html_(),
        "save": lambda it: it.save(folder / "report.html"),
    }
    return {
        name: cpu_seconds(lambda use=use: use(bb.compare(runs)), repeats=1)
        for name, use in uses.items()
    }


if __name__ == "__main__":
    print(f"import: {cpu_seconds(lambda: bb.compare, repeats=1):.1f} s")
    with TemporaryDirectory() as scratch:
        for count in map(int, sys.argv[1:] or ["8"]):
            steps = time_steps(count, Path(scratch))
            print(f"{count} optimizers:", ", ".join(f"{it} {t:.1f} s" for it, t in steps.items()))
