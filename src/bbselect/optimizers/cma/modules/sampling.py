"""The vectors z: from a base sampler, then made orthogonal, then mirrored."""

from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine, spliced
from bbselect.jit.records import Records, record_type
from bbselect.jit.streams import Streams, normal
from bbselect.optimizers.cma.modules import halton, sobol
from bbselect.optimizers.cma.modules.normal_quantile import normal_quantile
from bbselect.optimizers.cma.modules.orthogonal import orthogonalise

BASE_SAMPLERS = ("gaussian", "sobol", "halton")
_GAUSSIAN, _SOBOL, _HALTON = range(len(BASE_SAMPLERS))

# A generation can end in the middle of a mirrored pair or of an orthogonal block.
_CURSOR = record_type(
    owes_mirror_image=bool,
    block_size=int,  # how many rows of a block are handed out
    next_row=int,
    leftovers=int,  # the rows that are not, and which modcma puts into the next block
)


class Base(NamedTuple):
    kind: int
    streams: Streams
    sobol: sobol.Sobol
    halton: halton.Halton


class Sampler(NamedTuple):
    base: Base
    is_mirrored: bool
    is_orthogonal: bool
    cursors: Records  # (runs,)
    last: Floats  # (runs, d) the sample whose mirror image is owed
    blocks: Floats  # (runs, n, d)
    lengths: Floats  # (n,) scratch
    taus: Floats  # (d,) scratch


def new_sampler(
    streams: Streams,
    d: int,
    base: str,
    is_mirrored: bool,
    is_orthogonal: bool,
    largest_lambda: int,
    most_samples: int,
) -> Sampler:
    runs, kind = len(streams), BASE_SAMPLERS.index(base)
    rows = max(largest_lambda, d) * is_orthogonal
    return Sampler(
        Base(
            kind,
            streams,
            sobol.new_sobol(runs, d, 2 * (most_samples + rows) * (kind == _SOBOL)),
            halton.new_halton(runs, d * (kind == _HALTON)),
        ),
        is_mirrored,
        is_orthogonal,
        cursors=np.zeros(runs, _CURSOR),
        last=np.zeros((runs, d)),
        blocks=np.empty((runs, rows, d)),
        lengths=np.empty(rows),
        taus=np.empty(d),
    )


@inline
def scramble(base: Base, run: int) -> None:
    """Give the run its own quasi-random sequence, which goes on over restarts."""
    if base.kind == _SOBOL:
        sobol.scramble(base.sobol, base.streams, run)
    elif base.kind == _HALTON:
        halton.scramble(base.halton, base.streams, run)


@inline
def restart(sampler: Sampler, run: int, lam: int) -> None:
    cursor = sampler.cursors[run]
    cursor.owes_mirror_image, cursor.leftovers = False, 0
    cursor.block_size = cursor.next_row = lam // 2 if sampler.is_mirrored else lam


@spliced
def draw(sampler: Sampler, run: int, z: Floats) -> None:
    """Fill the rows of z."""
    owed = int(sampler.cursors[run].owes_mirror_image)
    fresh = (len(z) - owed + 1) // 2 if sampler.is_mirrored else len(z)
    if sampler.is_orthogonal:
        _draw_orthogonal(sampler, run, z[:fresh])
    else:
        _draw_independent(sampler.base, run, z[:fresh])
    if sampler.is_mirrored:
        _add_mirror_images(z, owed, sampler.last[run])
        sampler.cursors[run].owes_mirror_image = (len(z) - owed) % 2 == 1


@routine
def _draw_independent(base: Base, run: int, z: Floats) -> None:
    for k in range(len(z)):
        if base.kind == _GAUSSIAN:
            for j in range(z.shape[1]):
                z[k, j] = normal(base.streams, run)
            continue
        # modcma skips every other point. So one coordinate keeps its sign for the whole run.
        if base.kind == _SOBOL:
            sobol.read(base.sobol, run, z[k])
            for _ in range(2):
                sobol.advance(base.sobol, run)
        else:
            halton.read(base.halton, run, z[k])
            for _ in range(2):
                halton.advance(base.halton, run)
        for j in range(z.shape[1]):
            z[k, j] = normal_quantile(z[k, j])


@spliced
def _draw_orthogonal(sampler: Sampler, run: int, z: Floats) -> None:
    cursor, d = sampler.cursors[run], z.shape[1]
    block = sampler.blocks[run, : max(cursor.block_size, d)]
    for k in range(len(z)):
        if cursor.next_row == cursor.block_size:
            if cursor.leftovers:
                _reverse_rows(block)
            _draw_independent(sampler.base, run, block[cursor.leftovers :])
            orthogonalise(block, sampler.lengths, sampler.taus)
            cursor.next_row, cursor.leftovers = 0, len(block) - cursor.block_size
        for j in range(d):
            z[k, j] = block[cursor.next_row, j]
        cursor.next_row += 1


@inline
def _reverse_rows(block: Floats) -> None:
    for k in range(len(block) // 2):
        for j in range(block.shape[1]):
            block[k, j], block[-1 - k, j] = block[-1 - k, j], block[k, j]


@inline
def _add_mirror_images(z: Floats, owed: int, last: Floats) -> None:
    """Spread the first rows over z, each followed by its image. An owed image comes first."""
    for j in range(z.shape[1]):
        owed_image = -last[j]
        for k in range(len(z) - owed - 1, -1, -1):
            z[owed + k, j] = -z[k // 2, j] if k % 2 else z[k // 2, j]
        if owed:
            z[0, j] = owed_image
        last[j] = z[-1, j]
