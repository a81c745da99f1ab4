"""Problems from science and engineering, in their natural units.

They are test problems, and must decide nothing. They share no code with the training problems,
though those include fits of peaks and decays too.
Every function is finite throughout its box, so that no peer is judged by how it treats NaN.
"""

from benchmarks.minimize.applied import control, fits, mechanics, operations, physics

PROBLEMS = [
    problem
    for field in (fits, mechanics, control, physics, operations)
    for problem in field.PROBLEMS
]
