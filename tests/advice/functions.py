import numpy as np


def valley(x):
    """Smooth and ill-conditioned, with its least value, 0, at (1, 1, ...)."""
    return float(np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2))


class Counted:
    """`mishap(call)` may raise, or return something in place of the value."""

    def __init__(self, function=valley, mishap=lambda call: ...):
        self._function, self._mishap, self.points = function, mishap, []

    def __call__(self, x):
        self.points.append(x.copy())
        outcome = self._mishap(len(self.points))
        return self._function(x) if outcome is ... else outcome


def bumpy(x):
    return float(np.sum((x - 0.3) ** 2 + np.sin(5 * x) ** 2))
