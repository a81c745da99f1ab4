"""Run modcma on the random numbers of a compiled run."""

import math
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from unittest import mock

import ioh
import numpy as np
import scipy.linalg
from modcma import parameters, sampling
from scipy.stats import qmc

from bbselect.optimizers.cma.modular import ModularCMA
from bbselect.optimizers.cma.modules.halton import BINARY_PLACES
from bbselect.optimizers.cma.modules.sobol import DIGITS
from bbselect.optimizers.libraries import modcma_solver
from bbselect.optimizers.protocol import RunOver
from tests.optimizers.replay import Stream, visited

SEED = 5
TOLERANCE = 1e-7  # on a coordinate: eigenvectors magnify rounding errors
_SOBOL, _CRITERIA = qmc.Sobol, parameters.Parameters.calculate_termination_criteria


def bbob(function_id, d):
    """With a least value of 1, so that no run ends early."""
    problem = ioh.get_problem(function_id, 1, d)
    return lambda x: problem(x) - problem.optimum.y + 1


def eigh_with_first_entries_positive(matrix):
    values, vectors = scipy.linalg.eigh(matrix)
    return values, vectors if len(matrix) == 2 else vectors * np.copysign(1, vectors[0])


def eigh_with_largest_entries_positive(matrix):
    """The entries are those in the basis that makes the matrix tridiagonal."""
    values, vectors = scipy.linalg.eigh(matrix)
    entries = scipy.linalg.hessenberg(matrix, calc_q=True)[1].T @ vectors
    signs = np.sign(entries[np.abs(entries).argmax(axis=0), range(len(matrix))])
    return values, vectors if len(matrix) == 2 else vectors * signs


class ScrambledSobol:
    """SciPy's plain sequence, whose bits are multiplied by a triangular matrix and shifted."""

    def __init__(self, d, stream):
        self._plain, self._shifts = _SOBOL(d, scramble=False), np.zeros(d, int)
        self._columns = np.zeros((d, DIGITS), int)
        for j in range(d):
            self._shifts[j] = stream.integer(2**DIGITS)
            self._columns[j] = [2**digit + stream.integer(2**digit) for digit in range(DIGITS)]
        self.fast_forward = self._plain.fast_forward

    def random(self, n):
        bits = (self._plain.random(n).T * 2**DIGITS).astype(int) >> np.arange(DIGITS) & 1
        return (np.bitwise_xor.reduce(self._columns * bits, axis=1) ^ self._shifts) / 2**DIGITS


class ScrambledHalton:
    """The radical inverse by its definition, with a permutation for each digit."""

    def __init__(self, d, stream):
        self._index, self._coordinates = 0, []
        for base in (2, 3, 5, 7, 11)[:d]:
            permutations = [[] for _ in range(math.ceil(BINARY_PLACES / math.log2(base)))]
            for permutation in permutations:
                for digit in range(base):
                    permutation.append(digit)
                    other = stream.integer(digit + 1)
                    permutation[digit], permutation[other] = permutation[other], digit
            self._coordinates.append((base, permutations, stream.uniform()))

    def fast_forward(self, n):
        self._index += n

    def random(self, _):
        point = [
            sum(it[self._index // base**k % base] / base ** (k + 1) for k, it in enumerate(digits))
            + tail / base ** len(digits)
            for base, digits, tail in self._coordinates
        ]
        self._index += 1
        return np.array(point)


def library_run(function, d, budget, **options):
    """The points that modcma visits, its restarts, and the criteria and sizes of those."""
    stream, run = Stream(SEED), SimpleNamespace(points=[], restarts=0, criteria=[], sizes=[])

    def many(draw, shape):
        return np.reshape([draw() for _ in range(np.prod(shape, dtype=int))], shape)

    def normal(mean=0, deviation=1, size=()):
        return mean + deviation * many(stream.normal, size)

    def uniform(low=0, high=1, size=None):
        run.restarts += size is not None
        return low + (high - low) * many(stream.uniform, size or np.shape(low))

    def noting_criteria(self):
        _CRITERIA(self)
        run.sizes += [self.lambda_] * (run.sizes[-1:] != [self.lambda_])
        if met := [name for name, is_met in self.termination_criteria.items() if is_met]:
            run.criteria.append(met)

    def objective(x):
        if len(run.points) == budget:
            raise RunOver
        run.points.append(x.copy())
        return function(x)

    is_plain = ModularCMA(**options)._is_plain
    eigh = eigh_with_first_entries_positive if is_plain else eigh_with_largest_entries_positive
    with (
        mock.patch.multiple(
            np.random,
            normal=normal,
            uniform=uniform,
            lognormal=lambda *given, size: np.exp(normal(*given, size)),
        ),
        mock.patch.object(np, "argsort", partial(np.argsort, kind="stable")),  # for ties
        mock.patch.object(parameters, "linalg", SimpleNamespace(eigh=eigh)),
        mock.patch.multiple(
            sampling.stats.qmc,
            Sobol=lambda d, seed: ScrambledSobol(d, stream),
            Halton=lambda d, seed: ScrambledHalton(d, stream),
        ),
        mock.patch.object(parameters.Parameters, "calculate_termination_criteria", noting_criteria),
        mock.patch.object(parameters.BIPOPParameters, "sigma", math.nan),  # drawn, but never used
        suppress(RunOver),
    ):
        modcma_solver.solve(objective, d, budget, SEED, **options)
    return run


def assert_same_points(function, d, budget, **options):
    """`function` may also be an array, which holds the value of each evaluation in turn."""

    def fresh():
        values = None if callable(function) else iter(function)
        return function if values is None else lambda _: next(values)

    run = library_run(fresh(), d, budget, **options)
    points = visited(ModularCMA(**options), fresh(), d, budget, SEED)
    np.testing.assert_allclose(points, run.points, rtol=0, atol=TOLERANCE)
    return run
