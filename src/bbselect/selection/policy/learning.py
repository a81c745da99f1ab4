"""One round of proximal policy optimization (Schulman et al., 2017, arXiv:1707.06347)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bbselect.arrays import Bools, Floats
from bbselect.jit.decorators import kernel
from bbselect.optimizers.auto.observation import OBSERVATIONS
from bbselect.optimizers.auto.policy import GO_ON, Policy, untrained_policy
from bbselect.selection.policy.experience import HINTS, Experience
from bbselect.selection.policy.network import Network

_CRITIC_UNITS = 96
_CRITIC_RATE = 1e-3
_MEMORY = 0.9  # λ of the generalised advantage estimate
_CLIP = 0.2
_EPOCHS = 3
_BATCHES = 12


@dataclass
class Learner:
    """The actor is the policy. The critic estimates the reward that is still to come."""

    actor: Network
    critic: Network
    tuning: Floats

    @classmethod
    def untrained(cls, seed: int) -> Self:
        first = np.zeros((OBSERVATIONS + HINTS + 1, _CRITIC_UNITS + 1))
        first[:, :-1] = np.random.default_rng([seed, 1]).normal(0, 0.2, first[:, :-1].shape)
        critic = Network.of(first, np.zeros((_CRITIC_UNITS, 1)))
        policy = untrained_policy(seed=seed)
        return cls(Network.of(policy.first, policy.second), critic, policy.tuning)

    @property
    def policy(self) -> Policy:
        return Policy(self.actor.first.copy(), self.actor.second.copy(), self.tuning.copy())

    def learn(
        self, experience: Experience, rate: float, curiosity: float, random: np.random.Generator
    ) -> None:
        """`rate` is the actor's step size, and `curiosity` the weight of its entropy."""
        known = np.hstack([experience.observations, experience.hints])
        expected = self.critic.forward(known)[0][:, 0].astype(np.float64)
        advantages = _advantages(experience.rewards, expected, experience.is_last)
        returns = expected + advantages
        advantages /= advantages.std()
        rows = np.arange(len(known))
        before = self._chances(experience, rows)[0][rows, experience.decisions]
        for _ in range(_EPOCHS):
            for batch in np.array_split(random.permutation(rows), _BATCHES):
                estimates, hidden = self.critic.forward(known[batch])
                errors = estimates - returns[batch, None]
                self.critic.descend(known[batch], hidden, errors, _CRITIC_RATE)
                if rate:
                    self._improve(
                        experience, batch, before[batch], advantages[batch], rate, curiosity
                    )

    def _chances(self, experience: Experience, rows: np.ndarray) -> tuple[Floats, Floats]:
        logits, hidden = self.actor.forward(experience.observations[rows])
        logits = np.where(experience.allowed[rows], logits, -np.inf)
        chances = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -40))
        return chances / chances.sum(axis=1, keepdims=True), hidden

    def _improve(
        self,
        experience: Experience,
        rows: np.ndarray,
        before: Floats,
        advantages: Floats,
        rate: float,
        curiosity: float,
    ) -> None:
        chances, hidden = self._chances(experience, rows)
        taken = np.arange(len(rows)), experience.decisions[rows]
        ratios = chances[taken] / before
        is_clipped = np.where(advantages > 0, ratios > 1 + _CLIP, ratios < 1 - _CLIP)
        pull = np.where(is_clipped, 0.0, np.minimum(ratios, 3.0) * advantages)
        slopes = chances * pull[:, None].astype(np.float32)
        slopes[taken] -= pull
        # Only the choice among new episodes is kept varied. Whether to go on may become certain.
        starting = chances[:, :GO_ON]
        logs = np.log(starting / starting.sum(axis=1, keepdims=True))
        mean_log = (np.exp(logs) * logs).sum(axis=1, keepdims=True)
        slopes[:, :GO_ON] += curiosity * starting * (logs - mean_log)
        self.actor.descend(experience.observations[rows], hidden, slopes, rate)


@kernel
def _advantages(rewards: Floats, expected: Floats, is_last: Bools) -> Floats:
    advantages, later, next_expected = np.empty(len(rewards)), 0.0, 0.0
    for row in range(len(rewards) - 1, -1, -1):
        if is_last[row]:
            later = next_expected = 0.0
        advantages[row] = later = rewards[row] + next_expected - expected[row] + _MEMORY * later
        next_expected = expected[row]
    return advantages
