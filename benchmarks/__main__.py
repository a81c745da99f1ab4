"""`python -m benchmarks [part ...]` prints each part's speed as a ratio to its peer."""

import os
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

from benchmarks.comparison import Comparison

PARTS = (
    "functions",
    "optimizers",
    "modular_cma",
    "modular_de",
    "features",
    "portfolio",
    "coco",
    "study",
)
_RUSAGE_BYTES = 1 if sys.platform == "darwin" else 1024


def _measure(part: str) -> tuple[list[Comparison], float]:
    """The comparisons, and the peak memory in MB of the largest process, peers included."""
    comparisons = import_module(f"benchmarks.{part}").measure()
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return comparisons, max(usage.ru_maxrss for usage in usages) * _RUSAGE_BYTES / 1e6


def main(parts: list[str]) -> None:
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"No benchmark {', '.join(unknown)}. Choose among {', '.join(PARTS)}.")
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    print("| job | peer | ours (s) | peer (s) | ratio | target | peak MB |\n" + "|---" * 7 + "|")
    for part in parts or PARTS:
        with ProcessPoolExecutor(1) as fresh_process:
            comparisons, peak = fresh_process.submit(_measure, part).result()
        for c in comparisons:
            target = f"{c.target:g}{' MISSED' if c.ratio < c.target else ''}" if c.target else ""
            times = f"{c.our_seconds:.3g} | {c.peer_seconds:.3g} | {c.ratio:,.1f}"
            print(f"| {c.job} | {c.peer} | {times} | {target} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
