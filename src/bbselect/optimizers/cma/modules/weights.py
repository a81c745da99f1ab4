"""The recombination weights. A restart changes the population, so the kernel computes them."""

import math

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine
from bbselect.optimizers.cma.distribution import Rates

WEIGHTS_OPTIONS = ("default", "equal", "1/2^lambda")
_LOGARITHMIC, _EQUAL, _HALVING = range(len(WEIGHTS_OPTIONS))


@routine
def set_weights(option: int, mu: int, weights: Floats) -> float:
    """Write all λ weights, with those of the μ best summing to 1. Return their μ_eff."""
    lam, total = len(weights), 0.0
    for k in range(lam):
        if option == _LOGARITHMIC:
            weights[k] = math.log((lam + 1) / 2) - math.log(k + 1)  # (49)
        elif option == _EQUAL:
            weights[k] = 1.0 if k < mu else -1.0
        elif k < mu:
            weights[k] = mu * 0.5 ** (k + 1) + 0.5**mu / mu
        else:
            weights[k] = -(0.5 ** (lam - k) + 0.5 ** (lam - mu) / (lam - mu))
        total += weights[k] if k < mu else 0.0
    for k in range(mu):
        weights[k] /= total
    return _selection_mass(weights[:mu])


@routine
def scale_other_weights(others: Floats, mu: int, mu_eff: float, rates: Rates, d: int) -> None:
    """Scale the weights of those that are not parents, which the active update uses."""
    size = 0.0
    for weight in others:
        size += abs(weight)
    limit = min(
        1 + rates.c_1 / mu,  # (50) has c_μ where modcma has μ
        1 + 2 * _selection_mass(others) / (mu_eff + 2),  # (51)
        (1 - rates.c_1 - rates.c_mu) / (d * rates.c_mu),  # (52)
    )
    for k in range(len(others)):
        others[k] *= limit / size


@inline
def _selection_mass(weights: Floats) -> float:
    total, squares = 0.0, 0.0
    for weight in weights:
        total, squares = total + weight, squares + weight * weight
    return total * total / squares  # (8)
