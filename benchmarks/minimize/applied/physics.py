"""A molecule, an antenna and two optical designs."""

import math

import numpy as np
from numba import njit

import bbselect as bb
from bbselect.arrays import Floats

_SIDE_LOBE_SINES = np.linspace(math.sin(math.radians(8)), 1, 100)


@njit(cache=True)
def antenna_array(gaps: Floats) -> float:
    """The highest side lobe in dB of a symmetric line of 20 elements, by gaps in wavelengths."""
    positions = np.cumsum(gaps) - gaps[0] / 2
    highest = 0.0
    for sine in _SIDE_LOBE_SINES:
        field = 0.0
        for position in positions:
            field += math.cos(math.tau * position * sine)
        highest = max(highest, abs(field))
    return 20 * math.log10(highest / len(gaps))


_WAVELENGTHS_NM = np.linspace(400, 750, 24)


@njit(cache=True)
def antireflection_coating(thicknesses: Floats) -> float:
    """The mean reflectance in % of glass under alternate layers of TiO₂ and MgF₂, in nm."""
    total = 0.0
    for wavelength in _WAVELENGTHS_NM:
        electric, magnetic = 1 + 0j, 1.52 + 0j
        for layer, thickness in enumerate(thicknesses):
            index = 1.38 if layer % 2 else 2.35
            phase = math.tau * index * thickness / wavelength
            cosine, sine = math.cos(phase), 1j * math.sin(phase)
            electric, magnetic = (
                cosine * electric + sine / index * magnetic,
                sine * index * electric + cosine * magnetic,
            )
        total += abs((electric - magnetic) / (electric + magnetic)) ** 2
    return 100 * total / len(_WAVELENGTHS_NM)


# The refractive indices of a crown and a flint glass, for blue, yellow and red light.
_GLASSES = np.array([(1.5224, 1.6321), (1.5168, 1.6200), (1.5143, 1.6150)])


@njit(cache=True)
def _image_height(x: Floats, height: float, crown: float, flint: float) -> float:
    """Trace a ray that enters parallel to the axis, to the image plane 95 mm behind the lens."""
    y, z, dy, dz, index = height, 0.0, 0.0, 1.0, 1.0
    following, spacings = (crown, 1.0, flint, 1.0), (5.0, x[4], 3.0, 95.0)
    for surface in range(4):
        curvature, ratio = x[surface], index / following[surface]
        offset, slope = curvature * (y * y + z * z) - 2 * z, dz - curvature * (y * dy + z * dz)
        incidence_squared = slope**2 - curvature * offset
        refraction_squared = 1 - ratio**2 * (1 - incidence_squared)
        if min(incidence_squared, refraction_squared, slope) <= 0:
            return 100.0  # the ray misses the surface or is reflected
        path = offset / (slope + math.sqrt(incidence_squared))
        y, z = y + path * dy, z + path * dz
        bend = math.sqrt(refraction_squared) - ratio * math.sqrt(incidence_squared)
        dy, dz = ratio * dy - bend * curvature * y, ratio * dz + bend * (1 - curvature * z)
        z, index = z - spacings[surface], following[surface]
    return y - z * dy / dz


@njit(cache=True)
def achromatic_doublet(x: Floats) -> float:
    """The RMS spot radius in µm of an f/4 lens, by four curvatures in 1/mm and an air gap."""
    total = 0.0
    for crown, flint in _GLASSES:
        for ring in range(1, 6):
            total += _image_height(x, 12.5 * math.sqrt(ring / 5), crown, flint) ** 2
    return 1000 * math.sqrt(total / 15)


PROBLEMS = [
    bb.Problem(antenna_array, 0.25, 1, dimension=10),
    bb.Problem(antireflection_coating, 0, 200, dimension=8),
    bb.Problem(achromatic_doublet, [-0.04] * 4 + [0.5], [0.04] * 4 + [10]),
]
