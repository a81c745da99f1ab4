"""The two-layer network of a `Policy` on many rows at once, with its gradient and Adam's steps."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bbselect.arrays import Floats

_BETAS = 0.9, 0.995


@dataclass
class Network:
    first: Floats  # (inputs + 1, hidden + outputs)
    second: Floats  # (hidden, outputs)
    moments: Floats  # (2, all weights) Adam's running means of the gradient and of its square

    @classmethod
    def of(cls, first: Floats, second: Floats) -> Self:
        return cls(first.copy(), second.copy(), np.zeros((2, first.size + second.size)))

    def forward(self, inputs: np.ndarray) -> tuple[Floats, Floats]:
        """The outputs and the hidden units, in the precision of the inputs."""
        first, second = self.first.astype(inputs.dtype), self.second.astype(inputs.dtype)
        units = inputs @ first[:-1] + first[-1]
        hidden = np.maximum(units[:, : len(second)], 0)
        return units[:, len(second) :] + hidden @ second, hidden

    def descend(self, inputs: np.ndarray, hidden: Floats, slopes: Floats, rate: float) -> None:
        """One step against `slopes`, the derivative of each row's loss by its outputs."""
        slopes = slopes.astype(inputs.dtype) / len(inputs)
        by_units = np.hstack([(slopes @ self.second.T.astype(inputs.dtype)) * (hidden > 0), slopes])
        parts = inputs.T @ by_units, by_units.sum(axis=0), hidden.T @ slopes
        gradient = np.concatenate(parts, axis=None)
        if not self.moments[1].any():
            self.moments[1] = gradient**2
        for moment, beta, power in zip(self.moments, _BETAS, (1, 2), strict=True):
            moment += (1 - beta) * (gradient**power - moment)
        step = rate * self.moments[0] / (np.sqrt(self.moments[1]) + 1e-7)
        self.first -= step[: self.first.size].reshape(self.first.shape)
        self.second -= step[self.first.size :].reshape(self.second.shape)
