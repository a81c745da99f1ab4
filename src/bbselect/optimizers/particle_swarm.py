"""nevergrad's `ConfPSO()`: a swarm of 40 with one global best, and no restart.

Particles move one at a time, because each follows the best point of all evaluations before it.
A particle that bounces off a bound keeps its speed, which still points outward.
"""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline
from bbselect.jit.streams import Streams, normal, uniform
from bbselect.optimizers.nevergrad_space import bounce, clip_loss
from bbselect.optimizers.protocol import CompiledOptimizer
from bbselect.problems.box import LOWER, UPPER

PARTICLES = 40
INERTIA = 0.5 / math.log(2.0)  # ω
ATTRACTION = 0.5 + math.log(2.0)  # φ, of a particle's own best and of the swarm's alike


class Swarm(NamedTuple):
    streams: Streams
    told: Ints  # (runs,)
    positions: Floats  # (runs, particles, d)
    speeds: Floats  # (runs, particles, d)
    own_best: Floats  # (runs, particles, d)
    own_best_loss: Floats  # (runs, particles)
    swarm_best: Floats  # (runs, d)
    swarm_best_loss: Floats  # (runs,)


def start(streams: Streams, dimension: int, budget: int) -> Swarm:
    runs = len(streams)
    return Swarm(
        streams=streams,
        told=np.zeros(runs, np.int64),
        positions=np.empty((runs, PARTICLES, dimension)),
        speeds=np.empty((runs, PARTICLES, dimension)),
        own_best=np.empty((runs, PARTICLES, dimension)),
        own_best_loss=np.full((runs, PARTICLES), np.inf),
        swarm_best=np.empty((runs, dimension)),
        swarm_best_loss=np.full(runs, np.inf),
    )


@inline
def ask(swarm: Swarm, run: int, points: Floats) -> int:
    particle = swarm.told[run] % PARTICLES
    x, speed = swarm.positions[run, particle], swarm.speeds[run, particle]
    dimension = len(x)
    if swarm.told[run] < PARTICLES:
        for j in range(dimension):
            x[j] = points[0, j] = LOWER + (UPPER - LOWER) * uniform(swarm.streams, run)
        for j in range(dimension):
            speed[j] = normal(swarm.streams, run)
        return 1
    for j in range(dimension):
        pull = ATTRACTION * uniform(swarm.streams, run)
        speed[j] = INERTIA * speed[j] + pull * (swarm.own_best[run, particle, j] - x[j])
    for j in range(dimension):
        pull = ATTRACTION * uniform(swarm.streams, run)
        speed[j] += pull * (swarm.swarm_best[run, j] - x[j])
        x[j] = points[0, j] = bounce(x[j] + speed[j])
    return 1


@inline
def tell(swarm: Swarm, run: int, values: Floats) -> None:
    particle = swarm.told[run] % PARTICLES
    swarm.told[run] += 1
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


OPTIMIZER = CompiledOptimizer(start, ask, tell, largest_batch=lambda dimension, budget: 1)
