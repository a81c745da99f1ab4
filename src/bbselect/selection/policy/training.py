"""Rounds of training. Each tries the policy on new tasks, and learns from how the runs went."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from bbselect.arrays import Floats
from bbselect.optimizers.auto.policy import Policy
from bbselect.selection.policy.experience import Experience, joined, try_policies
from bbselect.selection.policy.learning import Learner
from bbselect.selection.policy.tasks import Curriculum

_RUNS_PER_TASK = 4
_CRITIC_ONLY_ROUNDS = 3
_FIRST_RATE = 1.5e-3
_FIRST_CURIOSITY = 0.02
_TUNING_SPREAD = 0.3
_TUNING_RATE = 1.5


@dataclass(frozen=True)
class Training:
    """A round depends only on the learner and its number, so a training can stop and go on."""

    curriculum: Curriculum
    rounds: int
    tasks_per_round: int
    seed: int

    def do_round(self, learner: Learner, number: int, pool: Executor) -> float:
        """Improve the learner in place, and return the mean reward of the round's runs."""
        tasks = range(self.tasks_per_round)
        results = pool.map(partial(self._try, learner.policy, number), tasks)
        experiences, rewards, nudges = zip(*results, strict=True)
        left = 1 - number / self.rounds
        rate = _FIRST_RATE * left * (number >= _CRITIC_ONLY_ROUNDS)
        random = np.random.default_rng([self.seed, number])
        learner.learn(joined(experiences), rate, _FIRST_CURIOSITY * left, random)
        # The searches' constants follow the nudges of the runs that did best on their tasks.
        leads = rewards - np.mean(rewards, axis=1, keepdims=True)
        slope = np.tensordot(leads, nudges) / (leads.size * leads.std() + 1e-300)
        learner.tuning = learner.tuning + _TUNING_RATE * left * slope
        return float(np.mean(rewards))

    def _try(self, policy: Policy, number: int, index: int) -> tuple[Experience, Floats, Floats]:
        random = np.random.default_rng([self.seed, number, index])
        task = self.curriculum.draw(random)
        nudges = random.normal(size=(_RUNS_PER_TASK // 2, len(policy.tuning)))
        nudges = np.vstack([nudges, -nudges])
        policies = [policy._replace(tuning=policy.tuning + _TUNING_SPREAD * it) for it in nudges]
        seeds = random.integers(2**63, size=_RUNS_PER_TASK).tolist()
        return *try_policies(policies, task, seeds), nudges
