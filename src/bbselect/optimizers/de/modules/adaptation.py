"""The adaptation of the scale factors F and the crossover rates CR.

Where modDE departs from the papers:

- SHADE's memory holds arithmetic means for F as well as for CR.
- jDE keeps a value with a chance of 0.1 and not 0.9, whether or not the value has succeeded.
- jSO's limits on CR are upper limits, not lower ones.
"""

import math
from typing import NamedTuple

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, routine
from bbselect.jit.streams import Streams, integer, normal, uniform
from bbselect.optimizers.de.modules.choices import JDE, MODIFIED_SHADE, SHADE, Adaptation
from bbselect.optimizers.de.modules.population import Population

_SPREAD = 0.1  # of F and CR around a remembered pair
_JDE_CHANCE_TO_KEEP = 0.1


class Memory(NamedTuple):
    """The values that succeeded in each of the last generations (Tanabe and Fukunaga, 2013)."""

    scale_factors: Floats  # (runs, slots)
    crossover_rates: Floats  # (runs, slots)
    oldest: Ints  # (runs,)


@inline
def remember(
    memory: Memory, population: Population, run: int, values: Floats, improved: Ints
) -> None:
    """Store the mean F and CR of the trials that beat their parents, weighted by how much."""
    total_gain = 0.0
    for i in improved:
        total_gain += population.values[run, i] - values[i]
    # After an infinite gain, modDE would remember NaN, and go on to ask for NaN points.
    if not 0.0 < total_gain < math.inf:
        return
    factor = rate = 0.0
    for i in improved:
        weight = (population.values[run, i] - values[i]) / total_gain
        factor += weight * population.scale_factors[run, i]
        rate += weight * population.crossover_rates[run, i]
    slot = memory.oldest[run]
    memory.scale_factors[run, slot] = factor
    memory.crossover_rates[run, slot] = rate
    memory.oldest[run] = (slot + 1) % memory.scale_factors.shape[1]


@routine
def adapt(
    adaptation: Adaptation, memory: Memory, population: Population, run: int, slots: Ints
) -> None:
    """Draw each individual's F and CR for the next generation. `slots` is scratch."""
    streams, size, scratch = population.streams, population.size[run], population.order
    factors, rates = population.scale_factors[run, :size], population.crossover_rates[run, :size]
    if adaptation.uses_memory:
        for i in range(size):
            slots[i] = integer(streams, run, memory.scale_factors.shape[1])
    if adaptation.crossover_rate == SHADE:
        for i in range(size):
            rate = memory.crossover_rates[run, slots[i]] + _SPREAD * normal(streams, run)
            rates[i] = min(max(rate, 0.0), 1.0)
    around_mean = adaptation.scale_factor == MODIFIED_SHADE
    if adaptation.scale_factor == SHADE or around_mean:
        remembered = memory.scale_factors[run]
        _draw_cauchy(streams, run, remembered, around_mean, slots, scratch, factors)
    if adaptation.scale_factor == JDE:
        _draw_anew(streams, run, 0.1, 0.9, scratch, factors)
    if adaptation.crossover_rate == JDE:
        _draw_anew(streams, run, 0.0, 1.0, scratch, rates)


@inline
def apply_caps(population: Population, run: int, spent: int, budget: int) -> None:
    """Limit F and CR early in a run, as in jSO (Brest et al., 2017)."""
    factors, rates = population.scale_factors[run], population.crossover_rates[run]
    for i in range(population.size[run]):
        if spent < 0.5 * budget:
            rates[i] = min(rates[i], 0.6)
        if spent < 0.6 * budget:
            factors[i] = min(factors[i], 0.7)


@inline
def _draw_cauchy(
    streams: Streams,
    run: int,
    remembered: Floats,
    around_mean: bool,
    slots: Ints,
    pending: Ints,
    factors: Floats,
) -> None:
    """Draw each F around its slot, or around the mean of all slots, until it is positive."""
    total = 0.0
    if around_mean:
        for factor in remembered:
            total += factor
    count, mean = len(factors), total / len(remembered)
    for i in range(count):
        pending[i] = i
    while count > 0:
        failures = 0
        for k in range(count):
            cauchy = normal(streams, run) / normal(streams, run)
            factor = (mean if around_mean else remembered[slots[k]]) + _SPREAD * cauchy
            factors[pending[k]] = min(factor, 1.0)
            pending[failures] = pending[k]
            failures += not factor > 0.0
        count = failures
        for k in range(count):
            slots[k] = integer(streams, run, len(remembered))


@routine
def _draw_anew(
    streams: Streams, run: int, low: float, width: float, renewed: Ints, values: Floats
) -> None:
    """Replace some values by uniform ones, as in jDE (Brest et al., 2006)."""
    count = 0
    for i in range(len(values)):
        renewed[count] = i
        count += uniform(streams, run) > _JDE_CHANCE_TO_KEEP
    for i in renewed[:count]:
        values[i] = low + width * uniform(streams, run)
