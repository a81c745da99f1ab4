"""Particle swarm optimization as in nevergrad's `ConfPSO`: one global best, and no restart.

Particles move one at a time, because each follows the best point of all evaluations before it.
A particle that bounces off a bound keeps its speed, which still points outward.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline
from bbselect.jit.streams import Streams, normal, uniform
from bbselect.optimizers.nevergrad_space import bounce, clip_loss
from bbselect.optimizers.options import number, whole_number
from bbselect.optimizers.protocol import PopulationOptimizer
from bbselect.problems.box import LOWER, UPPER


class Swarm(NamedTuple):
    streams: Streams
    omega: float
    phip: float
    phig: float
    given: int  # how many particles start where the user put them
    particle: Ints  # (runs,) the one whose turn it is
    positions: Floats  # (runs, particles, d)
    speeds: Floats  # (runs, particles, d)
    own_best: Floats  # (runs, particles, d)
    own_best_loss: Floats  # (runs, particles) inf until the particle's first evaluation
    swarm_best: Floats  # (runs, d)
    swarm_best_loss: Floats  # (runs,)


@inline
def _ask(swarm: Swarm, run: int, points: Floats) -> int:
    particle = swarm.particle[run]
    x, speed = swarm.positions[run, particle], swarm.speeds[run, particle]
    dimension = len(x)
    if swarm.own_best_loss[run, particle] == math.inf:
        for j in range(dimension):
            if particle >= swarm.given:
                x[j] = LOWER + (UPPER - LOWER) * uniform(swarm.streams, run)
            points[0, j] = x[j]
        for j in range(dimension):
            speed[j] = normal(swarm.streams, run)
        return 1
    for j in range(dimension):
        pull = swarm.phip * uniform(swarm.streams, run)
        speed[j] = swarm.omega * speed[j] + pull * (swarm.own_best[run, particle, j] - x[j])
    for j in range(dimension):
        pull = swarm.phig * uniform(swarm.streams, run)
        speed[j] += pull * (swarm.swarm_best[run, j] - x[j])
        x[j] = points[0, j] = bounce(x[j] + speed[j])
    return 1


@inline
def _tell(swarm: Swarm, run: int, values: Floats) -> None:
    particle = swarm.particle[run]
    swarm.particle[run] = particle + 1 if particle + 1 < swarm.positions.shape[1] else 0
    x, loss = swarm.positions[run, particle], clip_loss(values[0])
    # A tie moves the particle's own best, but not the swarm's.
    if loss <= swarm.own_best_loss[run, particle]:
        swarm.own_best_loss[run, particle] = loss
        for j in range(len(x)):
            swarm.own_best[run, particle, j] = x[j]
    if loss < swarm.swarm_best_loss[run]:
        swarm.swarm_best_loss[run] = loss
        for j in range(len(x)):
            swarm.swarm_best[run, j] = x[j]


@dataclass(frozen=True, kw_only=True)
class ParticleSwarm(PopulationOptimizer):
    """Particle swarm optimization, with the options of nevergrad's `ConfPSO`.

    With its defaults, this is the study's `ConfiguredPSO`.

    Args:
        popsize: The number of particles. The default is 40.
        omega: The inertia, which is the share of its speed that a particle keeps.
        phip: How strongly a particle is drawn to its own best point.
        phig: How strongly a particle is drawn to the swarm's best point.
        x0: A point of the first population, in the problem's own coordinates.
        population: The whole first population (n, d), in the problem's own coordinates.
        name: The name in results. By default it shows the options that were changed.

    Examples:
        >>> bowl = bb.Problem(lambda x: x @ x, -10, 10, optimum=0, dimension=2)
        >>> runs = bb.benchmark(bowl, bb.ParticleSwarm(popsize=20), runs=1)
        >>> runs["algorithm"][0], bool(runs["precision"][0] < 1e-6)
        ('ParticleSwarm(popsize=20)', True)
    """

    popsize: Annotated[int | None, whole_number(2)] = None
    omega: Annotated[float, number(0, 1)] = 0.5 / math.log(2.0)
    phip: Annotated[float, number(0, 4)] = 0.5 + math.log(2.0)
    phig: Annotated[float, number(0, 4)] = 0.5 + math.log(2.0)

    ask = staticmethod(_ask)
    tell = staticmethod(_tell)
    size_option = "popsize"
    compiled_only = ("x0", "population")

    def default_size(self, dimension: int) -> int:
        return 40

    def largest_batch(self, dimension: int, budget: int) -> int:
        return 1

    def library_settings(self) -> dict[str, Any]:
        return {"options": self.changed_options}

    def start(self, streams: Streams, dimension: int, budget: int) -> Swarm:
        runs, size, given = len(streams), self.size(dimension), self.given_points(dimension)
        positions = np.empty((runs, size, dimension))
        positions[:, : len(given)] = given
        return Swarm(
            streams=streams,
            omega=self.omega,
            phip=self.phip,
            phig=self.phig,
            given=len(given),
            particle=np.zeros(runs, np.int64),
            positions=positions,
            speeds=np.empty((runs, size, dimension)),
            own_best=np.empty((runs, size, dimension)),
            own_best_loss=np.full((runs, size), np.inf),
            swarm_best=np.empty((runs, dimension)),
            swarm_best_loss=np.full(runs, np.inf),
        )
