"""The options of modDE. The code of its modules is in `modules/`."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.jit.streams import Streams
from bbselect.optimizers.bound_corrections import DE_CORRECTIONS
from bbselect.optimizers.de.modules import choices, generation
from bbselect.optimizers.de.modules.adaptation import Memory
from bbselect.optimizers.de.modules.crossover import NO_ROTATION, new_rotation
from bbselect.optimizers.de.modules.population import Population, new_archive
from bbselect.optimizers.de.modules.samplers import draw_sample
from bbselect.optimizers.options import (
    Flag,
    none_means,
    number,
    number_for_each,
    one_of,
    whole_number,
)
from bbselect.optimizers.protocol import PopulationOptimizer

Base = Annotated[str, one_of(*choices.BASES)]
Reference = Annotated[str | None, one_of(*choices.REFERENCES)]
AdaptationOfF = Annotated[str | None, one_of(*choices.F_ADAPTATIONS)]
AdaptationOfCR = Annotated[str | None, one_of(*choices.CR_ADAPTATIONS)]


@dataclass(frozen=True, kw_only=True)
class ModularDE(PopulationOptimizer):
    """The modular differential evolution, under the argument names of modde's `ModularDE`.

    With its defaults, this is DE/rand/1/bin with saturated bounds, the optimizer named `modde`.

    Args:
        lambda_: The number of individuals at the start. The default is 10 d, or 18 d with `lpsr`.
        F: The first scale factor. Give one number, or one for each individual.
        CR: The first crossover rate. Give one number, or one for each individual.
        base_sampler: How the first population is drawn: "uniform", "gaussian", "sobol", "halton"
            or "LHC", a Latin hypercube.
        oppositional_initialization: Whether half of the first population mirrors the other half.
            As in modde, a given `x0` or `population` switches this off.
        mutation_base: Where a mutant starts: at a "rand" individual, the "best" or its "target".
        mutation_reference: What a mutant is drawn towards: None, "pbest", "best" or "rand".
        pbest_value: The largest share of the population among which "pbest" chooses. By default
            the share lies between two individuals and a fifth.
        mutation_n_comps: The number of differences in a mutant, 1 or 2.
        mutation_use_weighted_F: Whether F is scaled down early in a run and up later, as in jSO.
        use_archive: Whether the first difference subtracts a former member of the population.
        crossover: "bin" for the binomial crossover, or "exp" for the exponential one.
        eigenvalue_crossover: Whether to cross in a basis made of the population's eigenvectors.
        bound_correction: What happens to a coordinate outside the box: None, "saturate",
            "unif_resample", "COTN", "toroidal", "mirror", "hvb", "expc_target", "expc_center" or
            "exps".
        adaptation_method_F: How F changes: None, "shade", "shade_modified" or "jDE".
        adaptation_method_CR: How CR changes: None, "shade" or "jDE".
        memory_size: For how many generations SHADE remembers successful values of F and CR.
        use_jso_caps: Whether F and CR have upper limits early in a run.
        lpsr: Whether the population shrinks linearly over the budget.
        x0: A point of the first population, in the problem's own coordinates.
        population: The whole first population (n, d), in the problem's own coordinates.
        name: The name in results. By default it shows the options that were changed.

    Examples:
        >>> bowl = bb.Problem(lambda x: x @ x, -10, 10, optimum=0, dimension=2)
        >>> runs = bb.benchmark(bowl, bb.ModularDE(F=0.7, crossover="exp"), runs=1)
        >>> runs["algorithm"][0], bool(runs["precision"][0] < 1e-6)
        ("ModularDE(F=0.7, crossover='exp')", True)
    """

    lambda_: Annotated[int | None, whole_number(3)] = None
    F: Annotated[ArrayLike, none_means(0.5), number_for_each(0, 2)] = 0.5
    CR: Annotated[ArrayLike, none_means(0.5), number_for_each(0, 1)] = 0.5
    base_sampler: Annotated[str, one_of(*choices.SAMPLERS)] = "uniform"
    oppositional_initialization: Flag = False
    mutation_base: Base = "rand"
    mutation_reference: Reference = None
    pbest_value: Annotated[float | None, number(0, 1)] = None
    mutation_n_comps: Annotated[int, whole_number(1, 2)] = 1
    mutation_use_weighted_F: Flag = False
    use_archive: Flag = False
    crossover: Annotated[str, one_of(*choices.CROSSOVERS)] = "bin"
    eigenvalue_crossover: Flag = False
    bound_correction: Annotated[str | None, one_of(*DE_CORRECTIONS)] = "saturate"
    adaptation_method_F: AdaptationOfF = None
    adaptation_method_CR: AdaptationOfCR = None
    memory_size: Annotated[int, none_means(100), whole_number(1)] = 100
    use_jso_caps: Flag = False
    lpsr: Flag = False

    size_option = "lambda_"
    ask = staticmethod(generation.ask)
    tell = staticmethod(generation.tell)
    yaml_entry = "modde"

    def default_size(self, dimension: int) -> int:
        return (18 if self.lpsr else 10) * dimension

    def largest_batch(self, dimension: int, budget: int) -> int:
        return self.size(dimension)

    def check_dimension(self, dimension: int) -> None:
        size = self.size(dimension)
        for name, value in (("F", self.F), ("CR", self.CR)):
            if np.size(value) not in (1, size):
                raise InputError(
                    f"{name} has {np.size(value)} values, but the population has {size} "
                    "individuals. Give one value, or one for each individual."
                )
        if self.lpsr and size < self._last_size:
            raise InputError(
                f"With lpsr and this mutation, the population shrinks to {self._last_size} "
                f"individuals, but it starts with {size}. Raise lambda_, or switch lpsr off."
            )

    def start(self, streams: Streams, dimension: int, budget: int) -> generation.State:
        runs, size = len(streams), self.size(dimension)
        is_mirrored = self.oppositional_initialization and not len(self.given_points(dimension))
        originals = (size + 1) // 2 if is_mirrored else size
        known = self._known_points(streams, originals, dimension)
        population = Population(
            streams=streams,
            size=np.zeros(runs, np.int64),
            points=np.empty((runs, size, dimension)),
            values=np.empty((runs, size)),
            trials=np.empty((runs, size, dimension)),
            scale_factors=np.full((runs, size), self.F, np.float64),
            crossover_rates=np.full((runs, size), self.CR, np.float64),
            order=np.empty(size, np.int64),
        )
        population.trials[:, : known.shape[-2]] = known
        return generation.State(
            modules=self._modules(growth=(self._last_size - size) / budget if self.lpsr else 0.0),
            population=population,
            archive=new_archive(runs, size if self.use_archive else 0, dimension),
            memory=Memory(
                np.full((runs, self.memory_size), population.scale_factors[0].mean()),
                np.full((runs, self.memory_size), population.crossover_rates[0].mean()),
                oldest=np.zeros(runs, np.int64),
            ),
            rotation=new_rotation(size, dimension) if self.eigenvalue_crossover else NO_ROTATION,
            given=known.shape[-2],
            originals=originals,
            budget=int(budget),
            spent=np.zeros(runs, np.int64),
            picks=np.empty(size, np.int64),
        )

    @property
    def _last_size(self) -> int:
        """The size towards which `lpsr` shrinks: modde's count of the donors of a mutant."""
        random_donors = [self.mutation_base, self.mutation_reference].count("rand")
        return 2 * self.mutation_n_comps + random_donors + self.use_archive

    def _known_points(self, streams: Streams, count: int, dimension: int) -> Floats:
        """Return the first points that the kernel does not draw, as (n, d) or (runs, n, d)."""
        given = self.given_points(dimension)
        if self.base_sampler == "uniform" or len(given) == count:
            return given
        drawn = (
            draw_sample(self.base_sampler, count - len(given), dimension, seed)
            for seed in streams.tolist()
        )
        return np.array([np.vstack([given, points]) for points in drawn])

    def _modules(self, growth: float) -> choices.Modules:
        methods = {self.adaptation_method_F, self.adaptation_method_CR}
        return choices.Modules(
            mutation=choices.Mutation(
                base=choices.BASES.index(self.mutation_base),
                reference=choices.REFERENCES.index(self.mutation_reference),
                largest_share=self.pbest_value or 0.0,
                differences=self.mutation_n_comps - self.use_archive,
                uses_archive=self.use_archive,
                weights_factor=self.mutation_use_weighted_F,
            ),
            crossover=choices.CROSSOVERS.index(self.crossover),
            rotates=self.eigenvalue_crossover,
            correction=DE_CORRECTIONS.index(self.bound_correction),
            adaptation=choices.Adaptation(
                scale_factor=choices.F_ADAPTATIONS.index(self.adaptation_method_F),
                crossover_rate=choices.CR_ADAPTATIONS.index(self.adaptation_method_CR),
                uses_memory=bool(methods & {"shade", "shade_modified"}),
                uses_caps=self.use_jso_caps,
            ),
            growth=growth,
        )
