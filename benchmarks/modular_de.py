"""A seeded sample of modDE's settings on both engines, per evaluation, objective included."""

from functools import partial

import bbselect as bb
from bbselect.optimizers.bound_corrections import DE_CORRECTIONS
from bbselect.optimizers.de.modules import choices
from bbselect.optimizers.grids import Grid
from benchmarks.comparison import Comparison, cpu_seconds
from benchmarks.problems import paper_mix

TARGET = 30
SETTINGS = 30
RUNS = 5  # as in the base study; the library does one, since its runs cost the same each
DIMENSIONS = (2, 5, 10)

_FLAGS = (
    *("oppositional_initialization", "mutation_use_weighted_F", "use_archive"),
    *("eigenvalue_crossover", "use_jso_caps", "lpsr"),
)
MODULES = {
    "base_sampler": choices.SAMPLERS,
    "mutation_base": choices.BASES,
    "mutation_reference": choices.REFERENCES,
    "mutation_n_comps": (1, 2),
    "crossover": choices.CROSSOVERS,
    "bound_correction": DE_CORRECTIONS,
    "adaptation_method_F": choices.F_ADAPTATIONS,
    "adaptation_method_CR": choices.CR_ADAPTATIONS,
    **dict.fromkeys(_FLAGS, (False, True)),
}


def _seconds_per_evaluation(job: partial, repeats: int) -> float:
    counts = []
    return cpu_seconds(lambda: counts.append(job()["evaluations"].sum()), repeats) / counts[0]


def measure() -> list[Comparison]:
    sample = Grid({}, MODULES, bb.ModularDE).sample(SETTINGS, seed=0)
    bb.benchmark(paper_mix(2, 1), "modde", runs=1, budget_factor=20, engine="libraries")
    comparisons = []
    for dimension in DIMENSIONS:
        pairs = []
        for problem, setting in zip(paper_mix(dimension, SETTINGS), sample.settings, strict=True):
            job = partial(bb.benchmark, problem, setting.compiled)
            ours = _seconds_per_evaluation(partial(job, runs=RUNS), repeats=2)
            peer = _seconds_per_evaluation(partial(job, runs=1, engine="libraries"), repeats=1)
            pairs.append((ours, peer))
        job_name = f"{SETTINGS} settings of modDE, {dimension}d, per evaluation"
        means = (sum(times) / SETTINGS for times in zip(*pairs, strict=True))
        worst = min(pairs, key=lambda pair: pair[1] / pair[0])
        comparisons += [
            Comparison(job_name, "modde on ioh", *means, target=TARGET),
            Comparison("the setting with the lowest ratio", "modde on ioh", *worst),
        ]
    return comparisons
