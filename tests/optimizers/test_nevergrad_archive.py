import nevergrad as ng
import numba
import numpy as np
import pytest

from bbselect.optimizers.de.archive import empty_archive, remember

_remember = numba.njit(lambda archive, point, loss: remember(archive, 0, point, loss))


@pytest.mark.parametrize(
    "draw_loss",
    [
        pytest.param(lambda rng, point: 100.0 * point @ point, id="exact"),
        pytest.param(lambda rng, point: point[0] + 300.0 * rng.standard_cauchy(), id="noisy"),
        pytest.param(lambda rng, point: float(point[0] > 0.8), id="tied"),
        pytest.param(lambda rng, point: 1e11 * point[0], id="huge"),
    ],
)
def test_keeps_the_entries_and_the_best_of_nevergrad(draw_loss):
    rng = np.random.default_rng(0)
    pool = rng.uniform(-1.0, 1.0, (4000, 2))
    archive, library = empty_archive(1, 2), ng.optimization.base.Optimizer(2)
    best = pool[0]
    for _ in range(2800):
        point = best if rng.random() < 0.03 else pool[rng.integers(len(pool))]
        loss = draw_loss(rng, point)
        _remember(archive, point, loss)
        library.tell(library.parametrization.spawn_child(new_value=point), loss)
        best = library.current_bests["pessimistic"].x
        assert archive.best_point[0].tolist() == best.tolist()
        assert archive.status[0]["length"] == len(library.archive)
    assert library.pruning._num_prunings >= 2
    kept = np.array(list(library.archive.keys_as_arrays()))
    np.testing.assert_array_equal(archive.points[0, : len(kept)], kept)
