"""What the training problems earn: the same training on other sources and instance sets.

Each training runs through the pipeline, and resumes if it was stopped. They are shorter than that
of the shipped policy, so the first one is what the others are compared with.
"""

import subprocess
import sys
from pathlib import Path

from bbselect.datasets.policies import PolicyDataset
from bbselect.optimizers.auto.policy import Policy

ROUNDS, TASKS_PER_ROUND = 20, 200
_PIPELINES = "generation,performance,features,feature_selection,instance_selection,policy"
_SMALL_SETS = (
    "policy.shares=ma-bbob,policy.instance_sets.size=24,"
    "instance_selection.sizes=[24],instance_selection.repetitions=[1]"
)
VARIANTS = {
    "all sources": "policy.seed=0",
    "all sources, another seed": "policy.seed=1",
    "BBOB alone": "policy.shares=bbob",
    "MA-BBOB alone": "policy.shares=ma-bbob",
    "MA-BBOB alone, random sets of 24": f"{_SMALL_SETS},policy.instance_sets.method=random",
    "MA-BBOB alone, diverse sets of 24": f"{_SMALL_SETS},policy.instance_sets.method=greedy",
}


def trained(settings: str, folder: Path) -> Policy:
    length = f"policy.rounds={ROUNDS},policy.tasks_per_round={TASKS_PER_ROUND}"
    settings = f"data_dir={folder},{length},{settings}"
    options = ["--env", "policy", "--pipelines", _PIPELINES, "--params", settings]
    subprocess.run([sys.executable, "-m", "kedro", "run", *options], stdout=sys.stderr, check=True)
    return PolicyDataset(str(folder / "06_models/policy.npz")).load()
