import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.optimizers.auto.policy import Policy
from bbselect.pipelines.policy.parameters import InstanceSets, PolicyParameters
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.table import KEY, from_table
from bbselect.selection.policy.checkpoint import Checkpoint
from bbselect.selection.policy.tasks import Curriculum
from bbselect.selection.policy.training import Training


def plan_training(
    problems: pd.DataFrame, instance_sets: pd.DataFrame, parameters: PolicyParameters
) -> Training:
    """Plan the training. The dataset that stores it carries the plan out."""
    mixtures = []
    if parameters.uses_instance_sets:
        mixtures = _members(problems, instance_sets, parameters.instance_sets)
    curriculum = Curriculum(parameters.shares, mixtures)
    return Training(curriculum, parameters.rounds, parameters.tasks_per_round, parameters.seed)


def extract_policy(finished: Checkpoint) -> Policy:
    """Keep what `auto` needs, without the critic and the state of the gradient descent."""
    return finished.learner.policy


def tabulate_rewards(finished: Checkpoint) -> pd.DataFrame:
    """List the mean reward of the runs in each round."""
    rounds = range(1, len(finished.rewards) + 1)
    return pd.DataFrame({"round": rounds, "mean_reward": finished.rewards})


def _members(problems: pd.DataFrame, sets: pd.DataFrame, wanted: InstanceSets) -> list[ManyAffine]:
    """Build the problems of the wanted sets, from all dimensions and repetitions."""
    members = sets[(sets["method"] == wanted.method) & (sets["size"] == wanted.size)]
    if members.empty:
        drawn = (f"{method} {size}" for (method, size), _ in sets.groupby(["method", "size"]))
        raise InputError(
            f"policy.instance_sets cannot be met. There is no instance set {wanted.method} "
            f"{wanted.size}. instance_selection has drawn {listing(drawn, 20)}."
        )
    dimensions = problems.merge(members[KEY]).groupby("dimension")
    return [problem for _, rows in dimensions for problem in from_table(rows).values()]
