"""`bb.Optimizer`: the search of `minimize`, for a caller who evaluates the points."""

import math
import pickle
from collections import OrderedDict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bbselect.advice.auto_run import START
from bbselect.advice.history import History, Result
from bbselect.advice.settings import (
    check_auto_dimension,
    check_budget,
    check_flag,
    check_seed,
    dimension_of,
    start_point,
)
from bbselect.advice.space import Space
from bbselect.advice.stepped_run import SteppedRun
from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.optimizers.names import AUTO
from bbselect.optimizers.registry import built_in
from bbselect.problems.protocol import as_numbers

_GIVEN, _SURPLUS = "given", "surplus"
_ROUNDING = 1e-3  # a told point this share of the box's width from an asked one stands for it
_WIDEST = 1024
_ROUNDS_UNTIL_LOST = 4  # a point that later ones have overtaken this often keeps no worker busy


class _Asked(NamedTuple):
    """A point that waits for its value."""

    standard: Floats
    solver: str
    batch: int  # the number of its batch, or -1 for a surplus point
    row: int
    number: int  # counts all points in the order in which they were given out


class Optimizer:
    """The optimizer of `minimize`, as an object that you ask for points and tell their values.

    Values may be told in any order and in parts, and more points may be asked for meanwhile. The
    object can be pickled at any time.

    Args:
        lower: The lower bounds: one for each coordinate, or one number for all.
        upper: The upper bounds, likewise. Equal bounds fix a coordinate.
        budget: How many points `ask` gives out in all. The search is planned for this many.
        seed: Seeds the search. The same calls give the same points.
        x0: The first point to give out, and to search from.
        log: Whether to search on a log scale: one flag, or one for each coordinate.
        maximize: Whether higher values are better.

    Examples:
        >>> optimizer = bb.Optimizer(lower=[0, 0], upper=[10, 10], budget=400)
        >>> while not optimizer.done:
        ...     X = optimizer.ask(4)
        ...     optimizer.tell(X, ((X - [3, 7]) ** 2).sum(axis=1))
        >>> optimizer.result.x.round(2), optimizer.result.nfev
        (array([3., 7.]), 400)
    """

    def __init__(
        self,
        lower: ArrayLike,
        upper: ArrayLike,
        budget: int = 2000,
        seed: int = 0,
        *,
        x0: ArrayLike | None = None,
        log: ArrayLike = False,
        maximize: bool = False,
    ) -> None:
        self._left, self._seed = check_budget("budget", budget), check_seed("seed", seed)
        self._space = Space.of(lower, upper, log, dimension_of(x0))
        check_auto_dimension(self._space)
        if not self._space.searched.dimension:
            raise InputError("There is nothing to search: lower equals upper in every coordinate.")
        self._x0 = start_point(x0, self._space)
        self._history = History(self._space.dimension, check_flag("maximize", maximize))
        self._run: SteppedRun | None = None
        self._batch = 0
        self._pending: dict[bytes, list[_Asked]] = {}
        self._busy: OrderedDict[int, None] = OrderedDict()  # the numbers of points being evaluated
        self._given_out = self._asks = 0
        self._log_demand = 0.0  # summed over the calls of `ask`: how many points were out at once

    @property
    def done(self) -> bool:
        """Whether `ask` has given out the whole budget. Values may still be told."""
        return not self._left

    @property
    def result(self) -> Result:
        """The result so far, as `minimize` returns it. `x` and `fun` are NaN before any value."""
        message = "The budget is spent." if self.done else f"{self._left:,} evaluations are left."
        return self._history.result(message=message, success=self._history.best_loss < math.inf)

    def ask(self, n: int = 1) -> Floats:
        """Return n points to evaluate, as an array (n, d). There are fewer if the budget ends."""
        count = min(check_budget("n", n), self._left)
        if not count:
            return np.empty((0, self._space.dimension))
        self._asks += 1
        self._log_demand += math.log(len(self._busy) + count)
        run = self._ready_run()
        rows = run.hand_out(count)
        numbers = range(self._given_out, self._given_out + count)
        entries = [(run.points[row].copy(), run.solver, self._batch, row) for row in rows]
        entries += [(point, _SURPLUS, -1, 0) for point in run.surplus(count - len(rows))]
        asked = [_Asked(*entry, number) for entry, number in zip(entries, numbers, strict=True)]
        points = self._space.from_standard(np.array([it.standard for it in asked]))
        if asked[0].solver == START and self._x0 is not None:
            points[0] = self._x0  # the way to the standard box and back may have rounded it
        self._x0 = None
        for point, entry in zip(points, asked, strict=True):
            self._pending.setdefault(point.tobytes(), []).append(entry)
        self._left -= count
        self._given_out += count
        self._busy.update(dict.fromkeys(numbers))
        return points

    def tell(self, X: ArrayLike, y: ArrayLike) -> None:
        """Report the values of points (n, d), or of one point. NaN or None marks a failure.

        Points that were not asked for are used too, and do not count against the budget.
        """
        values = as_numbers("y", y).ravel()
        if not len(values) and not np.size(X):
            return
        if self._space.dimension == 1 and np.ndim(X) == 1:
            X = np.reshape(X, (-1, 1))
        points = self._space.inside("X", X, _ROUNDING)
        if len(points) != len(values):
            raise InputError(f"X has {len(points)} point(s), but y has {len(values)} value(s).")
        values[np.isinf(values)] = np.nan
        # Exact matches go first, so that a point close to an asked one does not take its place.
        exact = [self._take(point.tobytes()) for point in points]
        for point, value, match in zip(points, values.tolist(), exact, strict=True):
            asked = match or self._take_nearest(point)
            self._history.add(point[None], [value], asked.solver if asked else _GIVEN)
            if self._run is None:
                continue
            loss = self._history.sign * value
            if asked and asked.batch == self._batch:
                self._run.fill(asked.row, loss)
            else:
                self._run.take_in(self._space.to_standard(point), loss, was_asked=bool(asked))

    def __getstate__(self) -> dict[str, Any]:
        # The run is kept as bytes, which a version with another kind of state need not unpickle.
        return vars(self) | {"_version": built_in(AUTO).version, "_run": pickle.dumps(self._run)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Compiled code cannot go on from another version's state, so it restarts from the history.
        is_current = state.pop("_version") == built_in(AUTO).version
        vars(self).update(state, _run=pickle.loads(state["_run"]) if is_current else None)

    def _ready_run(self) -> SteppedRun:
        """Return the run, with a new batch if the last one is finished.

        Its batches suit the number of points that are usually out at once. If that number changes
        by a factor of two, a new run starts from the evaluations so far.
        """
        run = self._run
        if run and not run.is_batch_over:
            return run
        width = min(round(math.exp(self._log_demand / self._asks)), _WIDEST)
        if run is None or not run.width / 2 < width < run.width * 2:
            space, (points, values) = self._space, self._history.arrays(self._history.count)
            x0 = None if self._x0 is None else space.to_standard(self._x0)
            seed = (self._seed + self._batch * 2**32) % 2**64
            budget = self._left + len(self._busy)
            run = self._run = SteppedRun(space.searched.dimension, budget, seed, width, x0)
            run.auto.absorb(space.to_standard(points), self._history.sign * values)
        run.next_batch()
        self._batch += 1
        return run

    def _take(self, key: bytes) -> _Asked | None:
        if key not in self._pending:
            return None
        asked = self._pending[key].pop(0)
        if not self._pending[key]:
            del self._pending[key]
        self._busy.pop(asked.number, None)
        oldest = asked.number - _ROUNDS_UNTIL_LOST * (self._run.width if self._run else _WIDEST)
        while self._busy and next(iter(self._busy)) < oldest:
            self._busy.popitem(last=False)
        return asked

    def _take_nearest(self, point: Floats) -> _Asked | None:
        """Match a point that was rounded on its way, as by a file or by single precision."""
        if not self._pending:
            return None
        space, waiting = self._space, np.array([np.frombuffer(key) for key in self._pending])
        slack = _ROUNDING * space.upper - _ROUNDING * space.lower
        close = waiting[(np.abs(waiting - point) <= slack).all(axis=1)]
        if not len(close):
            return None
        apart = np.abs(space.to_standard(close) - space.to_standard(point)).max(axis=1)
        return self._take(close[apart.argmin()].tobytes())
