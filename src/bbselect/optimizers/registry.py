"""From an algorithm's name and engine to the code that runs it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from importlib import import_module, metadata
from typing import Any, Literal, get_args

from bbselect.code_versions import code_version
from bbselect.errors import InputError, unknown
from bbselect.fingerprints import fingerprint
from bbselect.optimizers.protocol import CompiledOptimizer, Solver

Engine = Literal["compiled", "libraries"]

_LSHADE = {
    "base_sampler": "uniform",
    "mutation_base": "target",
    "mutation_reference": "pbest",
    "bound_correction": "saturate",
    "crossover": "bin",
    "lpsr": True,
    "lambda_per_dimension": 18,
    "use_archive": True,
    "adaptation_method_F": "shade",
    "adaptation_method_CR": "shade",
}

# name: (compiled module, library, the library's settings)
BUILT_IN: dict[str, tuple[str, str, dict[str, Any]]] = {
    "ConfiguredPSO": ("particle_swarm", "nevergrad", {"name": "RealSpacePSO"}),
    "DiagonalCMA": ("cma.diagonal", "nevergrad", {"name": "DiagonalCMA"}),
    "DifferentialEvolution": ("de.current_to_best", "nevergrad", {"name": "DE"}),
    "GOMEA": ("gomea.optimizer", "gomea", {}),
    # Since nevergrad 1.0.2 its MultiBFGS holds no BFGS; RBFGS is what the study ran by that name.
    "MultiBFGS": ("local.bfgs", "nevergrad", {"name": "RBFGS"}),
    "RCobyla": ("local.cobyla", "nevergrad", {"name": "RCobyla"}),
    "modcma": ("cma.modular", "modcma", {}),
    "modde-lshade": ("de.lshade", "modde", _LSHADE),
    "modde": ("de.modular", "modde", {}),
}
PORTFOLIO = tuple(name for name in BUILT_IN if name != "modde")

# Six classics of COCO's archive, which only libraries run. name: (library, settings)
CLASSICS: dict[str, tuple[str, dict[str, Any]]] = {
    "IPOP-CMA-ES": ("pycma", {"bipop": False}),
    "BIPOP-CMA-ES": ("pycma", {"bipop": True}),
    "Nelder-Mead": ("nelder_mead", {}),
    "BFGS": ("scipy", {"method": "BFGS", "gtol": 1e-11}),  # the default stops short of 1e-8
    "GA": ("pymoo", {}),
    "OneFifth-ES": ("one_fifth", {}),
}

# The packages whose versions decide each library's results.
_PACKAGES = {
    "gomea": ("gomea",),
    "modcma": ("modcma",),
    "modde": ("modde", "scipy"),
    "nevergrad": ("nevergrad", "cma", "scipy"),
    "nelder_mead": ("scipy",),
    "one_fifth": ("nevergrad",),
    "pycma": ("cma",),
    "pymoo": ("pymoo",),
    "scipy": ("scipy",),
}


@dataclass(frozen=True)
class CompiledAlgorithm:
    name: str
    module: str
    engine: Engine = "compiled"

    @cached_property
    def version(self) -> str:
        return code_version(self.module)

    @property
    def key(self) -> str:
        return fingerprint(self.name, self.engine, self.version)

    def load(self) -> CompiledOptimizer:
        return import_module(self.module).OPTIMIZER


@dataclass(frozen=True)
class LibraryAlgorithm:
    name: str
    library: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    engine: Engine = "libraries"

    @property
    def module(self) -> str:
        return f"bbselect.optimizers.libraries.{self.library}_solver"

    @cached_property
    def version(self) -> str:
        try:
            releases = [metadata.version(package) for package in _PACKAGES[self.library]]
        except metadata.PackageNotFoundError as error:
            caveat = " It has modcma only up to Python 3.12." * (error.name == "modcma")
            raise InputError(
                f"{self.name} needs the package {error.name}: install bbselect's `libraries` "
                f"extra.{caveat}"
            ) from error
        return fingerprint(code_version(self.module), releases, dict(self.settings))

    @property
    def key(self) -> str:
        return fingerprint(self.name, self.engine, self.version)

    def load(self) -> Solver:
        return partial(import_module(self.module).solve, **self.settings)


Algorithm = CompiledAlgorithm | LibraryAlgorithm


def built_in(name: str, engine: str = "compiled") -> Algorithm:
    if name not in BUILT_IN | CLASSICS:
        raise unknown("algorithm", name, BUILT_IN | CLASSICS)
    if engine not in get_args(Engine):
        raise unknown("engine", engine, get_args(Engine))
    if name in CLASSICS:
        return LibraryAlgorithm(name, *CLASSICS[name])
    module, library, settings = BUILT_IN[name]
    if engine == "compiled":
        return CompiledAlgorithm(name, f"bbselect.optimizers.{module}")
    return LibraryAlgorithm(name, library, settings)
