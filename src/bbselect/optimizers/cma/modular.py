"""The options of modcma's `ModularCMAES`, and the compiled runs that they describe."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from bbselect.errors import InputError
from bbselect.jit.streams import Streams
from bbselect.optimizers.bound_corrections import CMA_CORRECTIONS
from bbselect.optimizers.cma import plain
from bbselect.optimizers.cma.distribution import Rates, new_distribution
from bbselect.optimizers.cma.modules import generation, restarts, stopping
from bbselect.optimizers.cma.modules.sampling import BASE_SAMPLERS, new_sampler
from bbselect.optimizers.cma.modules.selection import new_population
from bbselect.optimizers.cma.modules.state import RUN, Modules, State
from bbselect.optimizers.cma.modules.step_size import RULES
from bbselect.optimizers.cma.modules.weights import WEIGHTS_OPTIONS
from bbselect.optimizers.cma.recombination import default_population_size
from bbselect.optimizers.options import Flag, StepSize, number, one_of, whole_number
from bbselect.optimizers.protocol import CompiledOptimizer
from bbselect.problems.box import LOWER, UPPER

_PAIRWISE = "mirrored pairwise"
_PLAIN_OPTIONS = {"x0", "sigma0", "lambda_", "mu"}

_Rate = Annotated[float | None, number(1e-9, 1)]


@dataclass(frozen=True, kw_only=True)
class ModularCMA(CompiledOptimizer):
    """The modular CMA-ES, with the argument names and values of modcma's `ModularCMAES`.

    With its defaults, this is the study's `modcma`. Those are modcma's own, except that it starts
    at the centre of the box and saturates at the bounds.

    Args:
        x0: The first mean, in the problem's own coordinates. A restart begins at a random point.
        active: Also learn from the worst candidates, with negative weights.
        elitist: Let the parents compete with their offspring.
        orthogonal: Make the samples of a generation orthogonal.
        sequential: End a generation early when a candidate improves on the best value.
        threshold_convergence: Keep samples longer than a threshold that falls over the budget.
        sample_sigma: Draw a step size for each candidate.
        step_size_adaptation: `csa`, `tpa`, `msr`, `xnes`, `m-xnes`, `lp-xnes` or `psr`.
        mirrored: None, `mirrored`, or `mirrored pairwise`, which selects the better of each pair.
        base_sampler: `gaussian`, `sobol` or `halton`.
        weights_option: `default`, `equal` or `1/2^lambda`.
        local_restart: What follows when a stopping criterion is met: `restart`, `IPOP`, `BIPOP` or
            `STOP`. With None, the criteria are not checked.
        bound_correction: None, `saturate`, `unif_resample`, `COTN`, `toroidal` or `mirror`.
        sigma0: The first step size, in tenths of the box's width.
        lambda_: The number of candidates in a generation. The default is 4 + ⌊3 ln d⌋.
        mu: The number of candidates that become parents. The default is half of `lambda_`.
        cs: The learning rate of the step size. By default it follows from `mu` and the dimension.
        cc: Likewise for the evolution path of the covariance matrix.
        c1: Likewise for the rank-one update.
        cmu: Likewise for the rank-μ update.
        a_tpa: How strongly `tpa` changes the step size.
        b_tpa: What `tpa` adds to that when it raises the step size.
        seq_cutoff_factor: A `sequential` generation has at least `mu` times this many candidates.
        init_threshold: The first threshold, as a share of the box's diagonal.
        decay_factor: The threshold follows the share of the budget that is left, to this power.
        ipop_factor: The factor by which `IPOP` enlarges the population.
        tolx: The stopping criterion on small steps.
        tolup_sigma: The stopping criterion on the growth of the step size.
        condition_cov: The stopping criterion on the condition of the covariance matrix.
        name: The name in results. By default it shows the options that were changed.

    Examples:
        >>> bowl = bb.Problem(lambda x: x @ x, -10, 10, optimum=0, dimension=2)
        >>> runs = bb.benchmark(bowl, bb.ModularCMA(active=True, local_restart="IPOP"), runs=1)
        >>> runs["algorithm"][0], bool(runs["precision"][0] < 1e-6)
        ("ModularCMA(active=True, local_restart='IPOP')", True)
    """

    active: Flag = False
    elitist: Flag = False
    orthogonal: Flag = False
    sequential: Flag = False
    threshold_convergence: Flag = False
    sample_sigma: Flag = False
    step_size_adaptation: Annotated[str, one_of(*RULES)] = "csa"
    mirrored: Annotated[str | None, one_of(None, "mirrored", _PAIRWISE)] = None
    base_sampler: Annotated[str, one_of(*BASE_SAMPLERS)] = "gaussian"
    weights_option: Annotated[str, one_of(*WEIGHTS_OPTIONS)] = "default"
    local_restart: Annotated[str | None, one_of(*restarts.STRATEGIES)] = None
    bound_correction: Annotated[str | None, one_of(*CMA_CORRECTIONS)] = "saturate"
    sigma0: StepSize = 2.0
    lambda_: Annotated[int | None, whole_number(2)] = None
    mu: Annotated[int | None, whole_number(1)] = None
    cs: _Rate = None
    cc: _Rate = None
    c1: _Rate = None
    cmu: _Rate = None
    a_tpa: Annotated[float, number(0, 10)] = 0.5
    b_tpa: Annotated[float, number(-10, 10)] = 0.0
    seq_cutoff_factor: Annotated[int, whole_number(1)] = 1
    init_threshold: Annotated[float, number(0, 10)] = 0.1
    decay_factor: Annotated[float, number(0, 100)] = 0.995
    ipop_factor: Annotated[int, whole_number(1, 100)] = 2
    tolx: Annotated[float, number(0, math.inf)] = 1e-12
    tolup_sigma: Annotated[float, number(0, math.inf)] = 1e20
    condition_cov: Annotated[float, number(1, math.inf)] = 1e14

    yaml_entry = "modcma"

    @property
    def ask(self) -> Callable[..., int]:  # type: ignore[override]
        return plain.ask if self._is_plain else generation.ask

    @property
    def tell(self) -> Callable[..., None]:  # type: ignore[override]
        return plain.tell if self._is_plain else generation.tell

    def check_dimension(self, dimension: int) -> None:
        lam, mu = self._sizes(dimension)
        size = f"lambda_, which is {lam}" + f" in {dimension} dimensions" * (not self.lambda_)
        if mu > lam:
            raise InputError(
                f"mu is {mu}, but it cannot exceed {size}. Lower mu, or raise lambda_."
            )
        if self.mirrored == _PAIRWISE and mu > lam // 2:
            raise InputError(
                f"mu is {mu}, but pairwise selection leaves only half of {size}. Lower mu, or "
                "raise lambda_."
            )
        if self.step_size_adaptation == "tpa" and lam < 3:
            raise InputError("tpa takes two candidates of a generation, so lambda_ must exceed 2.")
        if self.step_size_adaptation in ("msr", "psr") and dimension == 1:
            raise InputError(f"{self.step_size_adaptation} needs at least two dimensions.")

    def largest_batch(self, dimension: int, budget: int) -> int:
        lam, mu = self._sizes(dimension)
        samples = self._most_samples(dimension, budget)
        return restarts.largest_lambda(
            dimension, self.local_restart, lam, mu, self.ipop_factor, samples
        )

    def start(self, streams: Streams, dimension: int, budget: int) -> plain.State | State:
        runs, d, (lam, mu) = len(streams), dimension, self._sizes(dimension)
        search = new_distribution(runs, self.first_point(d), self.sigma0)
        if self._is_plain:
            return plain.start(streams, search, lam, mu)
        largest, samples = self.largest_batch(d, budget), self._most_samples(d, budget)
        return State(
            streams=streams,
            modules=self._modules(d, budget),
            runs=np.zeros(runs, RUN),
            weights=np.empty((runs, largest)),
            last_mean=np.zeros((runs, d)),
            search=search,
            sampler=new_sampler(
                streams,
                d,
                self.base_sampler,
                bool(self.mirrored),
                self.orthogonal,
                largest,
                samples + largest,
            ),
            population=new_population(runs, d, largest, self.mirrored == _PAIRWISE, self.elitist),
            restarts=restarts.new_restarts(
                runs, d, self.local_restart, lam, mu, self.ipop_factor, largest
            ),
            history=stopping.new_history(runs, d, lam, budget if self.local_restart else 0),
        )

    @cached_property
    def _is_plain(self) -> bool:
        return self.changed_options.keys() <= _PLAIN_OPTIONS

    def _sizes(self, dimension: int) -> tuple[int, int]:
        """Return the first λ and μ. Pairwise selection makes λ even."""
        lam = self.lambda_ or default_population_size(dimension)
        lam += lam % 2 * (self.mirrored == _PAIRWISE)
        return lam, self.mu or lam // 2

    def _most_samples(self, dimension: int, budget: int) -> int:
        """Bound the samples of a run's finished generations. `sequential` evaluates only some."""
        lam, mu = self._sizes(dimension)
        return budget * (math.ceil(lam / mu) if self.sequential else 1)

    def _modules(self, d: int, budget: int) -> Modules:
        has_own_sigmas = self.sample_sigma or self.step_size_adaptation == "lp-xnes"
        least_cutoff_factor = 2 if self.mirrored == _PAIRWISE else 1
        diagonal = (UPPER - LOWER) * math.sqrt(d)
        return Modules(
            budget=int(budget),
            is_active=self.active,
            weights_option=WEIGHTS_OPTIONS.index(self.weights_option),
            bound_correction=CMA_CORRECTIONS.index(self.bound_correction),
            rule=RULES.index(self.step_size_adaptation),
            a_tpa=self.a_tpa,
            b_tpa=self.b_tpa,
            sigma_spread=math.log(2) / max(math.sqrt(d) * math.log(d), 1) * has_own_sigmas,
            cutoff_factor=max(self.seq_cutoff_factor, least_cutoff_factor) * self.sequential,
            first_threshold=self.init_threshold * diagonal * self.threshold_convergence,
            threshold_decay=self.decay_factor,
            rates=Rates(self.cs or 0.0, self.cc or 0.0, self.c1 or 0.0, self.cmu or 0.0),
            tolerances=stopping.Tolerances(self.tolx, self.tolup_sigma, self.condition_cov),
        )
