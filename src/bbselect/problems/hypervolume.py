"""COCO's quality indicator for two objectives, which is updated point by point."""

import math
from bisect import bisect_left


class HypervolumeIndicator:
    """The area that all points so far dominate, up to the nadir point (1, 1).

    The objectives must be scaled so that the ideal point is (0, 0). Until a point dominates the
    nadir, `value` is minus the least distance of a point to the unit square.
    """

    def __init__(self) -> None:
        self.value = -math.inf
        # The non-dominated points, by their first objective. Two corners close the staircase.
        self._first, self._second = [-math.inf, 1.0], [1.0, -math.inf]

    def add(self, first: float, second: float) -> None:
        if not (first < 1 and second < 1):
            distance = math.hypot(max(first - 1, 0.0), max(second - 1, 0.0))
            if math.isfinite(distance):
                self.value = max(self.value, -distance)
            return
        start = end = bisect_left(self._first, first)
        ceiling = self._second[start - 1]
        if ceiling <= second or (self._first[start] == first and self._second[start] <= second):
            return
        # The point gains a strip below each step that it dominates, and one before the next step.
        gain, left = 0.0, first
        while self._second[end] >= second:
            gain += (self._first[end] - left) * (ceiling - second)
            left, ceiling = self._first[end], self._second[end]
            end += 1
        gain += (self._first[end] - left) * (ceiling - second)
        self._first[start:end], self._second[start:end] = [first], [second]
        self.value = max(self.value, 0.0) + gain
