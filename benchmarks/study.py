"""The study through `kedro run`, start-up included: two workers against one.

Run as `python -m benchmarks.study [options of kedro run]`, it times any run instead.
"""

import resource
import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from benchmarks.comparison import Comparison

TARGET = 1.8
_PART_OF_THE_PAPER = "generation.with_few_components=300,generation.with_many_components=30"
_POLL_SECONDS = 0.5


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int  # of all processes together


def cost_of_run(*options: str) -> Cost:
    start, cpu_before, peak = time.perf_counter(), _children_cpu_seconds(), 0
    run = psutil.Popen([sys.executable, "-m", "kedro", "run", *options], stdout=sys.stderr)
    while run.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(p.memory_info().rss for p in (run, *run.children(recursive=True))))
        time.sleep(_POLL_SECONDS)
    if run.returncode:
        raise subprocess.CalledProcessError(run.returncode, run.args)
    return Cost(time.perf_counter() - start, _children_cpu_seconds() - cpu_before, peak)


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure() -> list[Comparison]:
    def wall_seconds(workers: int, settings: str, *options: str) -> float:
        with TemporaryDirectory() as folder:
            settings = f"data_dir={folder},workers={workers},{settings}"
            return cost_of_run("--params", settings, *options).wall_seconds

    wall_seconds(1, "", "--env", "smoke")  # compiles
    part = (_PART_OF_THE_PAPER, "--env", "paper", "--pipelines", "generation,performance,features")
    job = "15% of the paper's runs and features, two workers"
    return [Comparison(job, "one worker", wall_seconds(2, *part), wall_seconds(1, *part), TARGET)]


if __name__ == "__main__":
    wall, cpu, peak = cost_of_run(*sys.argv[1:])
    print(f"{wall:.0f} s on the clock, {cpu:.0f} CPU-seconds, at most {peak / 1e9:.2f} GB")
