"""The values that each module of modDE takes, and the codes by which the kernels know them."""

from typing import NamedTuple

SAMPLERS = ("uniform", "gaussian", "sobol", "halton", "LHC")

# A value's code is its position.
BASES = ("rand", "best", "target")
RANDOM_BASE, BEST_BASE, TARGET_BASE = range(len(BASES))

REFERENCES = (None, "pbest", "best", "rand")
NO_REFERENCE, PBEST_REFERENCE, BEST_REFERENCE, RANDOM_REFERENCE = range(len(REFERENCES))

CROSSOVERS = ("bin", "exp")
BINOMIAL, EXPONENTIAL = range(len(CROSSOVERS))

CR_ADAPTATIONS = (None, "shade", "jDE")
F_ADAPTATIONS = (*CR_ADAPTATIONS, "shade_modified")
FIXED, SHADE, JDE, MODIFIED_SHADE = range(len(F_ADAPTATIONS))


class Mutation(NamedTuple):
    base: int
    reference: int
    largest_share: float  # of the individuals that can be a p-best one; 0 for SHADE's own range
    differences: int  # between two individuals, not counting the one with the archive
    uses_archive: bool
    weights_factor: bool


class Adaptation(NamedTuple):
    scale_factor: int
    crossover_rate: int
    uses_memory: bool
    uses_caps: bool


class Modules(NamedTuple):
    """A setting of modDE. It is part of the state, so another one needs no compilation."""

    mutation: Mutation
    crossover: int
    rotates: bool  # whether the crossover takes place in the population's eigenbasis
    correction: int
    adaptation: Adaptation
    growth: float  # of the population, in individuals per evaluation; negative or 0
