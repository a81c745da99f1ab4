"""Ranking a population without allocating."""

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import routine


@routine
def argsort_into(values: Floats, count: int, order: Ints) -> None:
    """Write the stable argsort of `values[:count]`, which holds no NaN, into `order[:count]`.

    A value's rank is the number of values that precede it. Counting them is quadratic, but free of
    unpredictable branches, which makes it the fastest way at the size of a population.
    """
    for i in range(count):
        value = values[i]
        rank = 0
        for j in range(count):
            rank += (values[j] < value) | ((values[j] == value) & (j < i))
        order[rank] = i
