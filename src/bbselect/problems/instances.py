"""Derives a BBOB instance's optimum, optimal value and rotations from its seed."""

import math
from dataclasses import dataclass

import numpy as np

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.jit.decorators import kernel

FUNCTIONS = 24
MIN_DIMENSION = 2
MAX_DIMENSION = 40
MAX_INSTANCE = 200_000  # the seeds of much later ones overflow 32 bits

# Park and Miller's generator, behind a Bays-Durham shuffle.
MODULUS = 2**31 - 1
MULTIPLIER = 16807
WARM_UP = 40
SHUFFLE_SLOTS = 32
SLOT_WIDTH = 67_108_865
INSTEAD_OF_ZERO = 1e-99

SCHWEFEL_OPTIMUM = 4.2096874637
LUNACEK_OPTIMUM = 2.5
_SECOND_SEED = 1_000_000


@kernel
def uniform(count: int, seed: int) -> Floats:
    """Return the uniform numbers of BBOB's generator for a positive seed."""
    slots = np.empty(WARM_UP, np.int64)
    state = seed
    for slot in range(WARM_UP - 1, -1, -1):
        state = state * MULTIPLIER % MODULUS
        slots[slot] = state
    drawn = state
    numbers = np.empty(count)
    for i in range(count):
        state = state * MULTIPLIER % MODULUS
        slot = drawn // SLOT_WIDTH
        drawn, slots[slot] = slots[slot], state
        numbers[i] = drawn / MODULUS
    return numbers


@kernel
def _normal(count: int, seed: int) -> Floats:
    numbers = uniform(2 * count, seed)
    for i in range(count):
        radius = math.sqrt(-2 * math.log(numbers[i]))
        numbers[i] = radius * math.cos(2 * math.pi * numbers[count + i])
    return numbers[:count]


@kernel
def _orthonormalize(rows: Floats) -> None:
    """Apply Gram-Schmidt in place. LAPACK's last bits would depend on the processor."""
    d = len(rows)
    for i in range(d):
        for j in range(i + 1):
            product = 0.0
            for k in range(d):
                product += rows[i, k] * rows[j, k]
            for k in range(d):
                if j < i:
                    rows[i, k] -= product * rows[j, k]
                else:
                    rows[i, k] /= math.sqrt(product)


@dataclass(frozen=True)
class Instance:
    """One of the 24 functions, with the symbols of Hansen et al. (2009), INRIA RR-6829."""

    function: int
    number: int
    dimension: int

    @property
    def seed(self) -> int:
        twin = {4: 3, 18: 17}.get(self.function, self.function)
        return twin + 10_000 * self.number

    @property
    def R(self) -> Floats:
        return self._rotation(self.seed + _SECOND_SEED)

    @property
    def Q(self) -> Floats:
        return self._rotation(self.seed)

    @property
    def ramp(self) -> Floats:
        """Evenly spaced numbers, from 0 at the first coordinate to 1 at the last."""
        return np.arange(self.dimension) / (self.dimension - 1)

    def powers(self, base: float) -> Floats:
        """Return base^ramp. It uses libm, which varies less between processors than NumPy."""
        return np.array([math.pow(base, exponent) for exponent in self.ramp])

    def stretched(self, condition: float) -> Floats:
        """Return the matrix Λ^condition Q."""
        return self.powers(math.sqrt(condition))[:, None] * self.Q

    def conditioned(self, condition: float) -> Floats:
        """Return R Λ^condition Q. It avoids BLAS, whose last bits depend on the processor."""
        return (self.R[:, :, None] * self.stretched(condition)).sum(axis=1)

    def peaks(self) -> Floats:
        """Return the positions (peaks, d) of a Gallagher function's peaks, the highest first."""
        count, reach = {21: (101, 5.0), 22: (21, 4.9)}[self.function]
        peaks = 2 * reach * uniform(count * self.dimension, self.seed).reshape(count, -1) - reach
        peaks[0] *= 0.8
        return peaks

    @property
    def optimal_value(self) -> float:
        cauchy = 100 * 100 * _normal(1, self.seed)[0] / _normal(1, self.seed + 1)[0]
        return min(1000.0, max(-1000.0, math.floor(cauchy + 0.5) / 100))

    @property
    def optimum(self) -> Floats:
        d = self.dimension
        draws = uniform(d, self.seed + _SECOND_SEED * (self.function == 12))
        usual = 8 * np.floor(1e4 * draws) / 1e4 - 4
        usual[usual == 0] = -1e-5
        match self.function:
            case 4:
                usual[::2] = np.abs(usual[::2])
            case 5:
                return 5 * np.sign(usual)
            case 8:
                return 0.75 * usual
            case 9 | 19:
                return self.Q.sum(axis=0) / 2
            case 20:
                return np.where(draws < 0.5, -0.5, 0.5) * SCHWEFEL_OPTIMUM
            case 21 | 22:
                return self.peaks()[0]
            case 24:
                return np.where(_normal(d, self.seed) < 0, -0.5, 0.5) * LUNACEK_OPTIMUM
        return usual

    def _rotation(self, seed: int) -> Floats:
        columns = _normal(self.dimension**2, seed).reshape(self.dimension, -1)
        _orthonormalize(columns)
        return columns.T


def whole_number(name: str, value: float, least: int, most: int) -> int:
    """Return the value as an int, and refuse it unless it is a whole number within the limits."""
    if not (isinstance(value, int | float | np.number) and least <= value <= most) or value % 1:
        given = value.item() if isinstance(value, np.generic) else value
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {given!r}.")
    return int(value)
