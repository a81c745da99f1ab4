"""Find the code that runs an optimizer, from its name or its options, and the engine.

An optimizer's module is imported only when it is used. So editing one optimizer does not change the
keys under which the results of the others are stored.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from importlib import import_module, metadata
from pathlib import Path
from typing import Any, Literal, get_args

from bbselect.code_versions import code_version
from bbselect.errors import InputError, unknown
from bbselect.fingerprints import file_digest, fingerprint
from bbselect.optimizers.capabilities import ONLY_CONTINUOUS, Kinds
from bbselect.optimizers.names import AUTO
from bbselect.optimizers.protocol import START_OPTIONS, CompiledOptimizer, Solver, SolverWithStart
from bbselect.problems.kinds import BI_OBJECTIVE, CONSTRAINED, CONTINUOUS, MIXED_INTEGER, Kind

Engine = Literal["compiled", "libraries"]

_LSHADE = {
    "base_sampler": "uniform",
    "mutation_base": "target",
    "mutation_reference": "pbest",
    "bound_correction": "saturate",
    "crossover": "bin",
    "lpsr": True,
    "use_archive": True,
    "adaptation_method_F": "shade",
    "adaptation_method_CR": "shade",
}

# Each name stands for a compiled class with its default options, and for the library and the
# settings that do the same.
BUILT_IN: dict[str, tuple[str, str, dict[str, Any]]] = {
    "ConfiguredPSO": ("particle_swarm.ParticleSwarm", "nevergrad", {"name": "RealSpacePSO"}),
    "DiagonalCMA": ("cma.diagonal.DiagonalCMA", "nevergrad", {"name": "DiagonalCMA"}),
    "DifferentialEvolution": (
        "de.current_to_best.DifferentialEvolution",
        "nevergrad",
        {"name": "DE"},
    ),
    "GOMEA": ("gomea.optimizer.GOMEA", "gomea", {}),
    # Since nevergrad 1.0.2 its MultiBFGS holds no BFGS; RBFGS is what the study ran by that name.
    "MultiBFGS": ("local.bfgs.RestartedBFGS", "nevergrad", {"name": "RBFGS"}),
    "RCobyla": ("local.cobyla.RestartedCOBYLA", "nevergrad", {"name": "RCobyla"}),
    "modcma": ("cma.modular.ModularCMA", "modcma", {}),
    "modde-lshade": ("de.lshade.LSHADE", "modde", _LSHADE),
    "modde": ("de.modular.ModularDE", "modde", {}),
}
PORTFOLIO = tuple(name for name in BUILT_IN if name != "modde")

# Six well-known optimizers of COCO's archive, each with the library and settings that run it.
CLASSICS: dict[str, tuple[str, dict[str, Any]]] = {
    "IPOP-CMA-ES": ("pycma", {"bipop": False}),
    "BIPOP-CMA-ES": ("pycma", {"bipop": True}),
    "Nelder-Mead": ("nelder_mead", {}),
    "BFGS": ("scipy", {"method": "BFGS", "gtol": 1e-11}),  # the default stops short of 1e-8
    "GA": ("pymoo", {}),
    "OneFifth-ES": ("one_fifth", {}),
}

# The usual baselines on each kind of problem. Each handles the kind that it is listed under.
BASELINES: dict[Kind, dict[str, tuple[str, dict[str, Any]]]] = {
    CONTINUOUS: CLASSICS,
    MIXED_INTEGER: {
        "Integer-CMA-ES": ("pycma_integer", {}),
        "Integer-DE": ("scipy_de", {}),
        "Integer-GA": ("pymoo_real", {"name": "GA"}),
    },
    CONSTRAINED: {
        "AL-CMA-ES": ("pycma_constrained", {}),
        "SLSQP": ("scipy", {"method": "SLSQP", "ftol": 1e-11}),  # the default is 1e-6
        "ISRES": ("pymoo_real", {"name": "ISRES"}),
    },
    BI_OBJECTIVE: {
        "NSGA-II": ("pymoo_real", {"name": "NSGA-II"}),
        "SMS-EMOA": ("pymoo_real", {"name": "SMS-EMOA"}),
        "SPEA2": ("pymoo_real", {"name": "SPEA2"}),
    },
}
_BASELINE_KINDS = {name: kind for kind, baselines in BASELINES.items() for name in baselines}
_CONSTRAINED_METHODS = ("cobyla", "cobyqa", "slsqp", "trust-constr")

# The optimizer behind `minimize`. No library has it, so it is compiled on either engine.
_AUTO_CLASS = "bbselect.optimizers.auto.optimizer.Auto"
_POLICY_FILE = Path(__file__).parent / "auto" / "policy.npz"

NAMES = (*BUILT_IN, AUTO, *CLASSICS)
"""The names that no solver of a user may have. One may take the place of any other baseline."""

# The packages whose versions decide each library's results.
_PACKAGES = {
    "gomea": ("gomea",),
    "modcma": ("modcma",),
    "modde": ("modde", "scipy"),
    "nevergrad": ("nevergrad", "cma", "scipy"),
    "nelder_mead": ("scipy",),
    "one_fifth": ("nevergrad",),
    "pycma": ("cma",),
    "pycma_constrained": ("cma",),
    "pycma_integer": ("cma",),
    "pymoo": ("pymoo",),
    "pymoo_real": ("pymoo",),
    "scipy": ("scipy",),
    "scipy_de": ("scipy",),
}


@dataclass(frozen=True)
class CompiledAlgorithm:
    """A compiled optimizer under its name in the results."""

    name: str
    class_path: str
    configured: CompiledOptimizer | None = None  # None stands for the class with its defaults
    engine: Engine = "compiled"
    handles: Kinds = ONLY_CONTINUOUS

    @property
    def module(self) -> str:
        return self.class_path.rpartition(".")[0]

    @cached_property
    def version(self) -> str:
        options = self.configured.changed_options if self.configured else {}
        policy = [file_digest(_POLICY_FILE)] if self.class_path == _AUTO_CLASS else []
        return fingerprint(code_version(self.module), self.class_path, options, *policy)

    @property
    def key(self) -> str:
        return fingerprint(self.name, self.engine, self.version)

    def load(self) -> CompiledOptimizer:
        return self.configured or _with_defaults(self.class_path)


@dataclass(frozen=True)
class LibraryAlgorithm:
    """A library's optimizer under its name in the results."""

    name: str
    library: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    engine: Engine = "libraries"
    start: Mapping[str, Any] = field(default_factory=dict)  # in the problem's own coordinates
    handles: Kinds = ONLY_CONTINUOUS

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
        return fingerprint(code_version(self.module), releases, {**self.settings}, {**self.start})

    @property
    def key(self) -> str:
        return fingerprint(self.name, self.engine, self.version)

    def load(self) -> Solver:
        solve = partial(import_module(self.module).solve, **self.settings)
        return SolverWithStart(solve, self.start) if self.start else solve


Algorithm = CompiledAlgorithm | LibraryAlgorithm


def built_in(name: str, engine: str = "compiled") -> Algorithm:
    """Look up one of the named optimizers. The baselines always run on their libraries."""
    if name not in (known := dict.fromkeys([*NAMES, *_BASELINE_KINDS])):
        raise unknown("algorithm", name, known)
    _check_engine(engine)
    if name == AUTO:
        return CompiledAlgorithm(name, _AUTO_CLASS)
    if kind := _BASELINE_KINDS.get(name):
        library, settings = BASELINES[kind][name]
        handles = handled_by_scipy(settings["method"]) if library == "scipy" else (kind,)
        return LibraryAlgorithm(name, library, settings, handles=handles)
    path, library, settings = BUILT_IN[name]
    if engine == "compiled":
        return CompiledAlgorithm(name, f"bbselect.optimizers.{path}")
    return LibraryAlgorithm(name, library, settings)


def handled_by_scipy(method: str) -> Kinds:
    """Return the kinds of problem that a method of `scipy.optimize.minimize` handles."""
    return (CONTINUOUS, CONSTRAINED) if method.lower() in _CONSTRAINED_METHODS else ONLY_CONTINUOUS


def compiled_class(name: str) -> type[CompiledOptimizer]:
    """Return the class whose default options a built-in name stands for."""
    if name not in BUILT_IN:
        raise unknown("optimizer with options", name, BUILT_IN)
    return type(_with_defaults(f"bbselect.optimizers.{BUILT_IN[name][0]}"))


def on_engine(
    optimizer: CompiledOptimizer, engine: str = "compiled", name: str | None = None
) -> Algorithm:
    """Return what runs an optimizer with its options on this engine, by default under its label."""
    _check_engine(engine)
    label = name or optimizer.label
    class_path = f"{type(optimizer).__module__}.{type(optimizer).__qualname__}"
    if engine == "compiled" or class_path == _AUTO_CLASS:
        return CompiledAlgorithm(label, class_path, optimizer)
    libraries = {f"bbselect.optimizers.{row[0]}": row[1:] for row in BUILT_IN.values()}
    if class_path not in libraries:
        raise InputError(f'No library runs {label}. Use engine="compiled".')
    library, defaults = libraries[class_path]
    if refused := [name for name in optimizer.changed_options if name in optimizer.compiled_only]:
        raise InputError(
            f"{library} cannot set {' or '.join(refused)} of {type(optimizer).__name__}. "
            'Leave that out, or use engine="compiled".'
        )
    settings = defaults | optimizer.library_settings()
    start = {name: settings.pop(name) for name in START_OPTIONS if name in settings}
    return LibraryAlgorithm(label, library, settings, start=start)


@cache
def _with_defaults(class_path: str) -> CompiledOptimizer:
    module, _, name = class_path.rpartition(".")
    return getattr(import_module(module), name)()


def _check_engine(engine: str) -> None:
    if engine not in get_args(Engine):
        raise unknown("engine", engine, get_args(Engine))
