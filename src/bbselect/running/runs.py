"""What identifies a run, and its row in a table of runs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bbselect.fingerprints import fingerprint
from bbselect.running.recorders import Progress
from bbselect.running.targets import HITTING_TIME_COLUMNS


def run_seeds(seed: int, problem_key: str, algorithm: str, runs: int) -> list[int]:
    """A seed for each run. Asking for more runs leaves the first ones as they were."""
    entropy = int(fingerprint(seed, problem_key, algorithm), 16)
    return np.random.SeedSequence(entropy).generate_state(runs, np.uint64).tolist()


def runs_table(labels: pd.DataFrame, results: Sequence[Progress]) -> pd.DataFrame:
    """One row a run, from one row of labels for each result."""
    counts = [len(result.evaluations) for result in results]
    table = labels.loc[labels.index.repeat(counts)].reset_index(drop=True)
    table["run"] = np.concatenate([np.arange(count) for count in counts])
    for measure in ("aocc", "precision", "evaluations"):
        table[measure] = np.concatenate([getattr(result, measure) for result in results])
    times = np.concatenate([result.hitting_times for result in results], dtype=np.float32)
    return table.join(pd.DataFrame(times, columns=HITTING_TIME_COLUMNS))
