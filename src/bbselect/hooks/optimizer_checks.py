"""Check that each optimizer of a run can run, and say in the log what the configuration spans."""

import logging
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from inspect import getfullargspec, signature
from itertools import product

from bbselect.errors import InputError, listing, unknown
from bbselect.optimizers.registry import LibraryAlgorithm, compiled_class
from bbselect.pipelines.solver_parameters import AlgorithmParameters, SolverParameters
from bbselect.running.own_solver import OwnSolver
from bbselect.subprocesses import run_in_subprocess

_log = logging.getLogger(__name__)


def check_optimizers(
    parameters: AlgorithmParameters, dimensions: Collection[int], budget_factor: int
) -> None:
    """Check that each optimizer's library is installed, and try each own solver briefly."""
    check_settings(parameters.solvers, dimensions)
    dimension = min(dimensions)
    for algorithm in parameters.resolve():
        _ = algorithm.version  # raises an InputError if the library is missing
        if isinstance(algorithm, OwnSolver):
            with _naming(algorithm.name):
                trial = partial(algorithm.try_out, dimension, budget_factor * dimension)
                run_in_subprocess(trial, algorithm.owner)


def check_settings(solvers: Mapping[str, SolverParameters], dimensions: Collection[int]) -> None:
    """Log what each entry spans, and refuse a setting that does not suit one of the dimensions."""
    for entry, solver in solvers.items():
        with _naming(entry):
            _check_library_has_options(solver)
        _describe(entry, solver)
        for (name, setting), dimension in product(solver.named(entry).items(), dimensions):
            if setting.compiled:
                with _naming(name):
                    setting.compiled.check_dimension(dimension)


def _check_library_has_options(solver: SolverParameters) -> None:
    """Refuse an option of modcma or modde that neither the compiled engine nor the library has."""
    if not ((library := solver.built_in) and solver.space.not_compiled):
        return
    adapter = LibraryAlgorithm(f"The option {solver.space.not_compiled[0]}", library)
    _ = adapter.version  # raises an InputError if the library is missing
    added = getfullargspec(import_module(adapter.module).solve).kwonlyargs
    arguments = signature(import_module(f"{library}.parameters").Parameters).parameters
    known = [*compiled_class(library).defaults(), *added, *arguments]
    for option in solver.space.not_compiled:
        if option not in known:
            raise unknown(f"option of {library}:", option, dict.fromkeys(known))


def _describe(entry: str, solver: SolverParameters) -> None:
    settings, left_out = solver.expansion.settings, solver.expansion.left_out
    if solver.grid:
        _log.info("%s runs %d of its grid's %d settings.", entry, len(settings), solver.space.size)
    if left_out:
        _log.info(
            "%s leaves out %d impossible combinations. For example: %s",
            entry,
            len(left_out),
            left_out[0],
        )
    if solver.not_compiled:
        _log.warning(
            "%s runs on the library %s, which is far slower, since the compiled engine lacks: %s.",
            entry,
            solver.built_in,
            listing(solver.not_compiled),
        )


@contextmanager
def _naming(optimizer: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{optimizer} cannot run: {error}") from None
