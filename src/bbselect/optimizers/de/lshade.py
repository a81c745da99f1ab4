"""modDE set up as L-SHADE (Tanabe and Fukunaga, 2014): current-to-pbest/1/bin with an archive."""

from dataclasses import dataclass

from bbselect.optimizers.de.modular import (
    AdaptationOfCR,
    AdaptationOfF,
    Base,
    ModularDE,
    Reference,
)
from bbselect.optimizers.options import Flag


@dataclass(frozen=True, kw_only=True)
class LSHADE(ModularDE):
    """L-SHADE, which adapts F and CR and shrinks its population. It is the study's `modde-lshade`.

    It takes all options of `ModularDE`, and has other defaults for these:

    Args:
        mutation_base: "target".
        mutation_reference: "pbest".
        use_archive: True.
        adaptation_method_F: "shade".
        adaptation_method_CR: "shade".
        lpsr: True, so the population starts with 18 d individuals.

    Examples:
        >>> bowl = bb.Problem(lambda x: x @ x, -10, 10, optimum=0, dimension=2)
        >>> runs = bb.benchmark(bowl, bb.LSHADE(memory_size=6), runs=1)
        >>> runs["algorithm"][0], bool(runs["precision"][0] < 1e-6)
        ('LSHADE(memory_size=6)', True)
    """

    mutation_base: Base = "target"
    mutation_reference: Reference = "pbest"
    use_archive: Flag = True
    adaptation_method_F: AdaptationOfF = "shade"
    adaptation_method_CR: AdaptationOfCR = "shade"
    lpsr: Flag = True
