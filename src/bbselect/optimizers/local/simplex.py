"""COBYLA's simplex: d + 1 evaluated points, and the linear model through them.

Sums run in the order of Powell's code. Edges of equal length are common, so rounding decides ties,
and only the same rounding visits the same points.
"""

import math
from typing import NamedTuple

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline


class Simplex(NamedTuple):
    """The best point is the base. Vertex j is `base + edges[j]`."""

    base: Floats  # (d,)
    edges: Floats  # (d, d)
    normals: Floats  # (d, d) normals[i]·edges[j] is 1 if i = j, else 0
    values: Floats  # (d + 1,) the base's comes last
    lengths: Floats  # (d,) η: of the edges
    heights: Floats  # (d,) σ: from each vertex to the face opposite it
    downhill: Floats  # (d,) minus the model's gradient
    step: Floats  # (d,) from the base to a new point
    weights: Floats  # (d,) the step as a combination of the edges


@inline
def align_with_axes(simplex: Simplex, d: int, length: float) -> None:
    """Put one edge of this length along each axis."""
    for j in range(d):
        for i in range(d):
            simplex.edges[j, i] = (i == j) * length
            simplex.normals[j, i] = (i == j) / length


@inline
def rebase(simplex: Simplex, d: int, vertices: int) -> None:
    """Make the best of the base and the first `vertices` vertices the base."""
    base, edges, normals, values = simplex.base, simplex.edges, simplex.normals, simplex.values
    best, least = d, values[d]
    for j in range(vertices):
        if values[j] < least:
            best, least = j, values[j]
    if best == d:
        return
    values[best], values[d] = values[d], values[best]
    for i in range(d):
        shift, normal = edges[best, i], 0.0
        base[i] += shift
        edges[best, i] = 0.0
        for j in range(vertices):
            edges[j, i] -= shift
            normal -= normals[j, i]
        normals[best, i] = normal


@inline
def measure(simplex: Simplex, d: int) -> None:
    """Bring `lengths`, `heights` and `downhill` up to date."""
    edges, normals, values = simplex.edges, simplex.normals, simplex.values
    for j in range(d):
        squared_edge = squared_normal = slope = 0.0
        for i in range(d):
            squared_edge += edges[j, i] ** 2
            squared_normal += normals[j, i] ** 2
            slope += (values[i] - values[d]) * normals[i, j]
        simplex.lengths[j] = math.sqrt(squared_edge)
        simplex.heights[j] = 1.0 / math.sqrt(squared_normal)
        simplex.downhill[j] = -slope


@inline
def weigh_step(simplex: Simplex, d: int) -> None:
    """Bring `weights` up to date."""
    for j in range(d):
        weight = 0.0
        for i in range(d):
            weight += simplex.normals[j, i] * simplex.step[i]
        simplex.weights[j] = weight


@inline
def replace(simplex: Simplex, d: int, vertex: int, value: float) -> None:
    """Move a vertex to the end of the step. `weigh_step` must have been called."""
    normals, weights = simplex.normals, simplex.weights
    simplex.values[vertex] = value
    for i in range(d):
        simplex.edges[vertex, i] = simplex.step[i]
        normal = normals[vertex, i] / weights[vertex]
        for j in range(d):
            normals[j, i] -= weights[j] * normal
        normals[vertex, i] = normal


@inline
def descend(simplex: Simplex, d: int, radius: float) -> bool:
    """Set the step to the model's minimum within the radius. Return False if it is flat."""
    step = simplex.step
    # Powell normalises the gradient by Givens rotations, from the last coordinate to the first.
    norm = 0.0
    for k in range(d - 1, -1, -1):
        slope = simplex.downhill[k]
        if norm == 0.0:
            norm, cosine, sine = slope, 1.0, 0.0
        else:
            hypotenuse = math.sqrt(slope * slope + norm * norm)
            norm, cosine, sine = hypotenuse, slope / hypotenuse, norm / hypotenuse
        step[k] = cosine
        for i in range(k + 1, d):
            step[i] *= sine
    if norm == 0.0:
        return False
    squared_length = 0.0
    for i in range(d):
        step[i] *= 1.0 / norm
        squared_length += step[i] ** 2
    scale = radius**2 / math.sqrt(squared_length * radius**2)
    for i in range(d):
        step[i] *= scale
    return True


@inline
def raise_vertex(simplex: Simplex, d: int, vertex: int, height: float) -> None:
    """Set the step at right angles to the face opposite a vertex, to its downhill side."""
    scale = height * simplex.heights[vertex]
    for i in range(d):
        simplex.step[i] = scale * simplex.normals[vertex, i]
    if predicted_gain(simplex, d) < 0.0:
        for i in range(d):
            simplex.step[i] = -simplex.step[i]


@inline
def predicted_gain(simplex: Simplex, d: int) -> float:
    gain = 0.0
    for i in range(d):
        gain += simplex.downhill[i] * simplex.step[i]
    return gain


@inline
def distance_from_step(simplex: Simplex, d: int, vertex: int) -> float:
    squared = 0.0
    for i in range(d):
        squared += (simplex.step[i] - simplex.edges[vertex, i]) ** 2
    return math.sqrt(squared)
