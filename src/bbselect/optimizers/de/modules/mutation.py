"""The mutation: a base, a step towards a reference, and differences between individuals.

Where modDE departs from the textbook:

- The donors must differ from the target, but may equal one another.
- With an archive, the subtracted donor of the first difference always comes from it.
- Without an archive, a second difference repeats the first, and so doubles it.
- The share p of the p-best individuals is drawn anew for each trial.
"""

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine
from bbselect.jit.memory import as_table
from bbselect.jit.streams import Streams, integer, uniform
from bbselect.optimizers.de.modules.choices import (
    BEST_BASE,
    BEST_REFERENCE,
    NO_REFERENCE,
    PBEST_REFERENCE,
    RANDOM_BASE,
    RANDOM_REFERENCE,
    Mutation,
)
from bbselect.optimizers.de.modules.population import Archive, Population
from bbselect.optimizers.ranking import argsort_into

_FEWEST_LEADERS = 2  # In SHADE, p is uniform between this many individuals...
_LARGEST_SHARE = 0.2  # ...and this share of them.


@routine
def mutate(
    mutation: Mutation,
    population: Population,
    archive: Archive,
    run: int,
    weight: float,
    mutants: Floats,
) -> None:
    """Write a mutant for each individual. `weight` multiplies every scale factor."""
    streams, size, d = population.streams, population.size[run], mutants.shape[1]
    parents, former = as_table(population.points[run]), as_table(archive.points[run])
    factors, written = as_table(population.scale_factors[run]), as_table(mutants)
    best = 0
    if mutation.base == BEST_BASE or mutation.reference == BEST_REFERENCE:
        best = _first_least(population.values[run], size)
    if mutation.reference == PBEST_REFERENCE:
        argsort_into(population.values[run], size, population.order)
    low = 0.0 if mutation.largest_share else _FEWEST_LEADERS / size
    high = mutation.largest_share or _LARGEST_SHARE

    for i in range(size):
        base = best if mutation.base == BEST_BASE else i
        reference, partner, plus, minus, archived = best, 0, 0, 0, 0
        if mutation.base == RANDOM_BASE:
            base = _draw_other(streams, run, size, i)
        if mutation.reference == RANDOM_REFERENCE:
            reference = _draw_other(streams, run, size, i)
        if mutation.uses_archive:
            partner = _draw_other(streams, run, size, i)
        if mutation.differences:
            plus = _draw_other(streams, run, size, i)
            minus = _draw_other(streams, run, size, i)
        if mutation.reference == PBEST_REFERENCE:
            share = low + (high - low) * uniform(streams, run)
            reference = population.order[integer(streams, run, max(int(size * share), 1))]
        if mutation.uses_archive:
            archived = integer(streams, run, archive.size[run])

        factor = factors[i] * weight
        for j in range(d):
            x = parents[base * d + j]
            if mutation.reference != NO_REFERENCE:
                x += factor * (parents[reference * d + j] - parents[i * d + j])
            if mutation.uses_archive:
                x += factor * (parents[partner * d + j] - former[archived * d + j])
            if mutation.differences:
                difference = factor * (parents[plus * d + j] - parents[minus * d + j])
                x += difference
                if mutation.differences == 2:
                    x += difference
            written[i * d + j] = x


@inline
def jso_weight(spent: int, budget: int) -> float:
    """Return the weight of the scale factor at this stage of a run (Brest et al., 2017)."""
    if spent < 0.2 * budget:
        return 0.7
    return 0.8 if spent < 0.4 * budget else 1.2


@inline
def _draw_other(streams: Streams, run: int, size: int, target: int) -> int:
    """Draw any individual except the target."""
    other = target + 1 + integer(streams, run, size - 1)
    return other - size if other >= size else other


@inline
def _first_least(values: Floats, count: int) -> int:
    least = 0
    for i in range(count):
        if values[i] < values[least]:
            least = i
    return least
