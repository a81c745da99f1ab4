"""Textbook designs of machine parts and structures, with penalties for broken constraints."""

import math

import numpy as np
from numba import njit

import bbselect as bb
from bbselect.arrays import Floats


@njit(cache=True)
def _excess(ratios: tuple[float, ...]) -> float:
    """By how much ratios that may be at most 1 exceed it, in total."""
    total = 0.0
    for ratio in ratios:
        total += max(ratio - 1, 0.0)
    return total


@njit(cache=True)
def coil_spring(x: Floats) -> float:
    """The weight of a spring, with limits on deflection, shear, surge frequency and diameter."""
    wire, coil, turns = x[0], x[1], x[2]
    index = max(coil / wire, 1.001)  # the wire cannot be thicker than the coil
    shear = (4 * index**2 - index) / (12566 * wire**2 * (index - 1)) + 1 / (5108 * wire**2)
    deflection = coil**3 * turns / (71785 * wire**4)
    surge = 140.45 * wire / (coil**2 * turns)
    limits = (2 - deflection, shear, 2 - surge, (wire + coil) / 1.5)
    return (turns + 2) * coil * wire**2 + 10 * _excess(limits)


@njit(cache=True)
def welded_beam(x: Floats) -> float:
    """The cost of a 14 in cantilever for 6,000 lb, with limits on stress, sag and buckling."""
    weld, seam, height, width = x[0], x[1], x[2], x[3]
    load, length, young, shear_modulus = 6000.0, 14.0, 30e6, 12e6
    radius = math.hypot(seam, weld + height) / 2
    polar_moment = 2 * math.sqrt(2) * weld * seam * (seam**2 / 12 + (weld + height) ** 2 / 4)
    direct = load / (math.sqrt(2) * weld * seam)
    torsion = load * (length + seam / 2) * radius / polar_moment
    shear = math.sqrt(direct**2 + direct * torsion * seam / radius + torsion**2)
    bending = 6 * load * length / (width * height**2)
    sag = 4 * load * length**3 / (young * height**3 * width)
    buckling = 4.013 * young * height * width**3 / (6 * length**2)
    buckling *= 1 - height / (2 * length) * math.sqrt(young / (4 * shear_modulus))
    limits = (shear / 13600, bending / 30000, sag / 0.25, load / buckling, weld / width)
    cost = 1.10471 * weld**2 * seam + 0.04811 * height * width * (length + seam)
    return cost + 100 * _excess(limits)


@njit(cache=True)
def pressure_vessel(x: Floats) -> float:
    """The cost of a tank of 750 ft³, whose plates come in sixteenths of an inch."""
    shell, head, radius, length = np.rint(16 * x[0]) / 16, np.rint(16 * x[1]) / 16, x[2], x[3]
    volume = math.pi * radius**2 * (length + 4 / 3 * radius)
    material = 0.6224 * shell * radius * length + 1.7781 * head * radius**2
    welding = shell**2 * (3.1661 * length + 19.84 * radius)
    limits = (0.0193 * radius / shell, 0.00954 * radius / head, 1296000 / volume)
    return material + welding + 1e5 * _excess(limits)


@njit(cache=True)
def speed_reducer(x: Floats) -> float:
    """The weight of Golinski's gearbox, with limits on its teeth and its two shafts."""
    face, module, teeth = x[0], x[1], np.rint(x[2])
    length1, length2, shaft1, shaft2 = x[3], x[4], x[5], x[6]
    pitch = module * teeth
    weight = (
        0.7854 * face * module**2 * (3.3333 * teeth**2 + 14.9334 * teeth - 43.0934)
        - 1.508 * face * (shaft1**2 + shaft2**2)
        + 7.4777 * (shaft1**3 + shaft2**3)
        + 0.7854 * (length1 * shaft1**2 + length2 * shaft2**2)
    )
    limits = (
        27 / (face * module * pitch),
        397.5 / (face * pitch**2),
        1.93 * length1**3 / (pitch * shaft1**4),
        1.93 * length2**3 / (pitch * shaft2**4),
        math.sqrt((745 * length1 / pitch) ** 2 + 16.9e6) / (110 * shaft1**3),
        math.sqrt((745 * length2 / pitch) ** 2 + 157.5e6) / (85 * shaft2**3),
        pitch / 40,
        5 * module / face,
        face / (12 * module),
        (1.5 * shaft1 + 1.9) / length1,
        (1.1 * shaft2 + 1.9) / length2,
    )
    return weight + 1e5 * _excess(limits)


def _truss_geometry() -> tuple[Floats, Floats]:
    """The bars' lengths, and how much each is stretched by a move of the four free joints."""
    joints = 360.0 * np.array([(2, 1), (2, 0), (1, 1), (1, 0), (0, 1), (0, 0)])
    bars = np.array(
        [(4, 2), (2, 0), (5, 3), (3, 1), (2, 3), (0, 1), (4, 3), (5, 2), (2, 1), (3, 0)]
    )
    incidence = np.eye(6)[bars[:, 1]] - np.eye(6)[bars[:, 0]]
    spans = incidence @ joints
    lengths = np.linalg.norm(spans, axis=1)
    stretch = incidence[:, :4, None] * (spans / lengths[:, None])[:, None, :]
    return lengths, stretch.reshape(10, 8)


_BAR_LENGTHS, _STRETCH = _truss_geometry()
_LOADS_KIP = np.array([0, 0, 0, -100.0, 0, 0, 0, -100.0])


@njit(cache=True)
def ten_bar_truss(areas: Floats) -> float:
    """The weight in lb of an aluminium truss, with at most 25 ksi of stress and 2 in of sag."""
    young = 1e4
    stiffness = (_STRETCH.T * (young * areas / _BAR_LENGTHS)) @ _STRETCH
    moves = np.linalg.solve(stiffness, _LOADS_KIP)
    stresses = young * (_STRETCH @ moves) / _BAR_LENGTHS
    limits = (np.abs(stresses).max() / 25, np.abs(moves).max() / 2)
    return 0.1 * np.sum(areas * _BAR_LENGTHS) + 1e5 * _excess(limits)


PROBLEMS = [
    bb.Problem(coil_spring, [0.05, 0.25, 2], [2, 1.3, 15]),
    bb.Problem(welded_beam, 0.1, [2, 10, 10, 2]),
    bb.Problem(pressure_vessel, [0.0625, 0.0625, 10, 10], [6.1875, 6.1875, 200, 200]),
    bb.Problem(speed_reducer, [2.6, 0.7, 17, 7.3, 7.3, 2.9, 5], [3.6, 0.8, 28, 8.3, 8.3, 3.9, 5.5]),
    bb.Problem(ten_bar_truss, 0.1, 35, dimension=10),
]
