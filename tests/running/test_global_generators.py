import random
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pandas as pd

import bbselect as bb
from bbselect.jit.global_generators import seeded_generators

PROBLEM = bb.ManyAffine(np.eye(24)[7], np.ones(24, int), [1.0, 2.0])


def seed_both(seed):
    np.random.seed(seed)  # noqa: NPY002
    random.seed(seed)


def draw_both():
    # Normal numbers come in pairs, so that one is left waiting in each generator.
    return np.random.randn(), random.gauss(0.0, 1.0)  # noqa: NPY002


seed_numba, draw_numba = numba.njit(seed_both), numba.njit(draw_both)


def draw():
    return [*draw_both(), *draw_numba()]


def drawn_in_a_run(seed):
    with seeded_generators(seed):
        return draw()


def test_the_seed_decides_every_generator_and_none_repeats_another():
    assert drawn_in_a_run(1) == drawn_in_a_run(1)
    assert len({*drawn_in_a_run(1), *drawn_in_a_run(2)}) == 8


def test_the_caller_draws_on_as_if_there_had_been_no_run():
    def around(interruption):
        seed_both(5)
        seed_numba(6)
        draw()
        interruption()
        return draw(), draw()

    assert around(lambda: drawn_in_a_run(1)) == around(lambda: None)


def test_benchmarks_in_several_threads_give_the_runs_of_one():
    def wanderer(objective, dimension, budget, seed):
        for _ in range(budget):
            objective(np.add(draw_both(), draw_numba()))

    def runs(seed):
        algorithms = [wanderer, "IPOP-CMA-ES"]
        return bb.benchmark(PROBLEM, algorithms, runs=2, budget_factor=150, seed=seed)

    with ThreadPoolExecutor(3) as pool:
        together = pd.concat(pool.map(runs, range(3)))
    pd.testing.assert_frame_equal(together, pd.concat(map(runs, range(3))))
