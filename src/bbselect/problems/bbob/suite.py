"""Looks up each function and its table by BBOB's number."""

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline
from bbselect.jit.lanes import Lanes
from bbselect.jit.memory import Block, Table
from bbselect.problems.bbob import (
    ill_conditioned,
    moderate,
    multimodal,
    separable,
    weakly_structured,
)
from bbselect.problems.instances import Instance

_TABLES = {
    2: separable.ellipsoid_table,
    3: separable.rastrigin_table,
    4: separable.bueche_rastrigin_table,
    5: separable.linear_slope_table,
    6: moderate.attractive_sector_table,
    7: moderate.step_ellipsoid_table,
    9: moderate.rotated_rosenbrock_table,
    10: ill_conditioned.rotated_ellipsoid_table,
    11: ill_conditioned.discus_table,
    12: ill_conditioned.rotation_table,
    13: ill_conditioned.sharp_ridge_table,
    14: ill_conditioned.rotation_table,
    15: multimodal.rotated_rastrigin_table,
    16: multimodal.weierstrass_table,
    17: multimodal.schaffers_table,
    18: multimodal.schaffers_table,
    19: moderate.rotated_rosenbrock_table,
    20: weakly_structured.schwefel_table,
    21: weakly_structured.gallagher_table,
    22: weakly_structured.gallagher_table,
    23: weakly_structured.katsuura_table,
    24: weakly_structured.lunacek_table,
}


def function_table(instance: Instance) -> list[Floats]:
    """Return the parts of the table that `function_value` needs for an instance."""
    return _TABLES[instance.function](instance) if instance.function in _TABLES else []


def penalty_factor(instance: Instance) -> float:
    """Return the weight of the penalty on the squared distance to the box."""
    factors = {
        4: 100,
        7: 1,
        16: 10 / instance.dimension,
        17: 10,
        18: 10,
        21: 1,
        22: 1,
        23: 1,
        24: 1e4,
    }
    return factors.get(instance.function, 0)


@inline
def function_value(function: int, x: Block, spare: Block, table: Table, d: int) -> Lanes:
    if function == 1:
        return separable.sphere(x, spare, table, d)
    if function == 2:
        return separable.ellipsoid(x, spare, table, d)
    if function == 3:
        return separable.rastrigin(x, spare, table, d)
    if function == 4:
        return separable.bueche_rastrigin(x, spare, table, d)
    if function == 5:
        return separable.linear_slope(x, spare, table, d)
    if function == 6:
        return moderate.attractive_sector(x, spare, table, d)
    if function == 7:
        return moderate.step_ellipsoid(x, spare, table, d)
    if function == 8:
        return moderate.rosenbrock(x, spare, table, d)
    if function == 9:
        return moderate.rotated_rosenbrock(x, spare, table, d)
    if function == 10 or function == 11:
        return ill_conditioned.rotated_ellipsoid(x, spare, table, d)
    if function == 12:
        return ill_conditioned.bent_cigar(x, spare, table, d)
    if function == 13:
        return ill_conditioned.sharp_ridge(x, spare, table, d)
    if function == 14:
        return ill_conditioned.different_powers(x, spare, table, d)
    if function == 15:
        return multimodal.rotated_rastrigin(x, spare, table, d)
    if function == 16:
        return multimodal.weierstrass(x, spare, table, d)
    if function == 17 or function == 18:
        return multimodal.schaffers(x, spare, table, d)
    if function == 19:
        return multimodal.griewank_rosenbrock(x, spare, table, d)
    if function == 20:
        return weakly_structured.schwefel(x, spare, table, d)
    if function == 21 or function == 22:
        return weakly_structured.gallagher(x, spare, table, d, 101 if function == 21 else 21)
    if function == 23:
        return weakly_structured.katsuura(x, spare, table, d)
    return weakly_structured.lunacek(x, spare, table, d)
