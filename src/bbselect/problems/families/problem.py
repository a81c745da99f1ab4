"""Draw a problem of a named family."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.errors import check_whole, unknown
from bbselect.fingerprints import fingerprint
from bbselect.problems.box import LOWER, UPPER, Box
from bbselect.problems.families import kernel as k
from bbselect.problems.families.kernel import Flaws, Landscape
from bbselect.problems.families.shapes import BOWL, MULTIMODAL, UNIMODAL
from bbselect.problems.protocol import Kernel, ProblemLike, evaluate_with

_Part = tuple[list[float], Floats, Floats]  # its row in `parts`, its centre and its matrix


def _decades(random: Generator, low: float, high: float) -> float:
    return float(10 ** random.uniform(low, high))


def _part(random: Generator, d: int, axes: Any, shapes: tuple[int, ...], rotated: float) -> _Part:
    """A shape on some of the coordinates, which is rotated with the chance `rotated`."""
    shape, size = int(random.choice(shapes)), len(axes)
    stretch = _decades(random, 0, 3 if shape == BOWL else 1) ** random.uniform(-0.3, 0.7, size)
    is_rotated = random.random() < rotated
    rotation = np.linalg.qr(random.normal(size=(size, size)))[0] if is_rotated else np.eye(size)
    matrix = np.zeros((d, d))
    matrix[:size, axes] = stretch[:, None] * rotation
    row = [shape, size, _decades(random, -1, 1.5), 0.0, _decades(random, -0.6, 0.2)]
    return row, np.zeros(d), matrix


def _assembled(random: Generator, structure: int, parts: list[_Part]) -> Landscape:
    rows, centres, matrices = (np.array(column, np.float64) for column in zip(*parts, strict=True))
    d = centres.shape[1]
    optimum = 0.9 * random.uniform(LOWER, UPPER, (d,))
    no_flaws = Flaws(0.0, 0.0, 0.0, 0.0, 0.0)
    axes, table = np.zeros((4, d)), np.zeros((0, 0))
    return Landscape(structure, 0, 0.0, optimum, axes, rows, centres, matrices, table, no_flaws)


def _blocks(random: Generator, d: int) -> Landscape:
    """A sum over groups of coordinates: separable, partly so, or not at all."""
    groups = np.array_split(random.permutation(d), min(d, random.choice([1, 1, 2, 3, 5])))
    shapes = UNIMODAL + MULTIMODAL * int(random.choice([0, 1, 4]))
    rotated = random.choice([0.0, 0.7, 1.0, 1.0])
    parts = [_part(random, d, axes, shapes, rotated) for axes in groups]
    for row, _, _ in parts:
        row[k.WEIGHT] *= _decades(random, 1, 5) if random.random() < 0.15 else 1
    if random.random() < 0.4:  # the groups are turned against the axes as a whole
        rotation = np.linalg.qr(random.normal(size=(d, d)))[0]
        parts = [(row, centre, matrix @ rotation) for row, centre, matrix in parts]
    return _assembled(random, k.SUM, parts)


def _few_effective(random: Generator, d: int) -> Landscape:
    """Only some coordinates, or some directions, matter."""
    landscape = _blocks(random, d)
    landscape.matrices[:, :, random.permutation(d)[max(1, d // 3) :]] *= random.choice([0, 0.003])
    return landscape


def _on_bounds(random: Generator, d: int) -> Landscape:
    landscape = _blocks(random, d)
    for j in random.permutation(d)[: random.integers(1, d, endpoint=True)]:
        landscape.optimum[j] = random.choice([LOWER, UPPER])
        landscape.axes[k.PUSH, j] = _decades(random, -1, 1.5)
    return landscape


def _funnels(random: Generator, d: int) -> Landscape:
    """The least of several unrelated landscapes. The best of them need not be the widest."""
    count = random.choice([2, 3, 5, 8])
    parts = [_part(random, d, np.arange(d), UNIMODAL + MULTIMODAL, 0.8) for _ in range(count)]
    landscape = _assembled(random, k.FUNNELS, parts)
    landscape.centres[1:] = random.uniform(-4, 4, (count - 1, d)) - landscape.optimum
    landscape.parts[:, k.WEIGHT] = 1.0
    for part in range(count):  # so that no funnel lies wholly above another
        alone = landscape._replace(
            **{name: getattr(landscape, name)[[part]] for name in ("parts", "centres", "matrices")}
        )
        values = np.empty(8)
        k.evaluate(alone, random.uniform(LOWER, UPPER, (8, d)), values)
        landscape.parts[part, k.WEIGHT] = 100 * _decades(random, -0.25, 0.25) / np.median(values)
    landscape.parts[1:, k.BIAS] = random.uniform(1, 30, count - 1)
    return landscape


def _penalised(random: Generator, d: int) -> Landscape:
    shapes = (BOWL,) * 20 + UNIMODAL + MULTIMODAL
    landscape = _assembled(random, k.CONSTRAINED, [_part(random, d, np.arange(d), shapes, 0.5)])
    landscape.parts[0, k.WEIGHT] = _decades(random, -4, -0.5)
    count = random.integers(1, min(d, 8), endpoint=True)
    normals = random.normal(size=(count, d)) * (random.random((count, d)) < 3 / d + 0.1)
    bends = random.random((count, d)) * (normals != 0) * _decades(random, -2.5, -0.5)
    table = np.column_stack([normals, bends, 10 ** random.uniform(-1, 1, count)])
    variant = int(random.choice([k.LINEAR, k.QUADRATIC, k.CLIFF]))
    strength = _decades(random, 0.5, 20 if variant == k.CLIFF else 6)
    return landscape._replace(variant=variant, strength=strength, table=table)


def _fit(random: Generator, d: int) -> Landscape:
    landscape = _assembled(random, k.FIT, [_part(random, d, [0], (BOWL,), 0)])
    variant, times = int(random.integers(k.DYNAMICS + 1)), np.linspace(0, 1, 16 + 2 * d)
    table = np.array([times, k.observations(variant, landscape.optimum, times)])
    scatter = random.choice([0, 0.01, 0.1])
    table[1] += scatter * table[1].std() * random.normal(size=len(times))
    return landscape._replace(variant=variant, strength=float(scatter), table=table)


def _pairs(random: Generator, d: int) -> Landscape:
    landscape = _assembled(random, k.PAIRS, [_part(random, d, [0], (BOWL,), 0)])
    variant = int(random.integers(k.COULOMB + 1))
    return landscape._replace(variant=variant, strength=random.uniform(0.25, 0.7))


def _any_clean(random: Generator, d: int) -> Landscape:
    return (_blocks, _blocks, _on_bounds, _penalised, _fit)[random.integers(5)](random, d)


def _rounded(random: Generator, d: int) -> Landscape:
    """Plateaus: rounded values, or coordinates that only take whole steps."""
    landscape, how = _any_clean(random, d), random.integers(3)
    if how == 0:
        landscape.axes[k.GRID] = (random.random(d) < random.random()) * _decades(random, -3, -0.3)
        return landscape
    flaw = (
        {"quantum": _decades(random, -6, 0)}
        if how == 1
        else {"relative_quantum": _decades(random, -7, -1.5)}
    )
    return landscape._replace(flaws=landscape.flaws._replace(**flaw))


def _noisy(random: Generator, d: int) -> Landscape:
    landscape = _any_clean(random, d)
    return landscape._replace(flaws=landscape.flaws._replace(noise=_decades(random, -7, -0.5)))


def _failing(random: Generator, d: int) -> Landscape:
    landscape, direction = _any_clean(random, d), random.normal(size=d)
    landscape.axes[k.FAILING] = direction / np.linalg.norm(direction)
    flaws = landscape.flaws._replace(failing_beyond=_decades(random, -2, 0.5))
    return landscape._replace(flaws=flaws)


FAMILIES: dict[str, Callable[[Generator, int], Landscape]] = {
    "blocks": _blocks,
    "few effective": _few_effective,
    "on bounds": _on_bounds,
    "funnels": _funnels,
    "penalised": _penalised,
    "fit": _fit,
    "pairs": _pairs,
    "rounded": _rounded,
    "noisy": _noisy,
    "failing": _failing,
}


class FamilyProblem(ProblemLike):
    """The problem with this number in a family. Some have warped coordinates or values on top."""

    def __init__(self, family: str, dimension: int, number: int) -> None:
        if family not in FAMILIES:
            raise unknown("family", family, FAMILIES)
        check_whole("dimension", dimension, least=1)
        self.family, self.number, self._dimension = family, number, int(dimension)

    @property
    def box(self) -> Box:
        return Box.standard(self._dimension)

    @cached_property
    def key(self) -> str:
        return fingerprint(self.family, self._dimension, self.number)

    @property
    def has_hard_bounds(self) -> bool:
        return True

    @cached_property
    def least_value(self) -> float | None:
        it = self.kernel.data
        is_soft = it.structure == k.CONSTRAINED and it.variant == k.QUADRATIC
        is_scattered = it.structure == k.FIT and it.strength > 0
        return None if is_soft or is_scattered or it.structure == k.PAIRS else 0.0

    @cached_property
    def kernel(self) -> Kernel:
        random = np.random.default_rng(int(self.key, 16))
        landscape = FAMILIES[self.family](random, self._dimension)
        if random.random() < 0.3:
            landscape.axes[k.WARP] = random.normal(0, 0.25, self._dimension)
        if random.random() < 0.2:
            landscape = landscape._replace(
                flaws=landscape.flaws._replace(power=random.uniform(-0.5, 0.5))
            )
        return Kernel(k.evaluate, landscape)

    def __call__(self, X: ArrayLike) -> Any:
        return evaluate_with(self.kernel, X, self._dimension)

    def __repr__(self) -> str:
        return f"<problem {self.number} of the family {self.family!r} in {self._dimension}d>"
