"""The line search of SciPy's BFGS: Moré and Thuente's and, if that fails, Nocedal and Wright's."""

from bbselect.jit.decorators import inline
from bbselect.optimizers.local import more_thuente, zoom_search
from bbselect.optimizers.local.line_samples import FAILED, Search

_OVERSHOOT = 1.01  # so that the full step is tried once the estimate comes close to it


@inline
def begin(search: Search, value: float, slope: float, previous_value: float) -> None:
    """Start at step 0. `search.request` then says what is needed at `search.trial.step`."""
    search.origin.step, search.origin.value, search.origin.slope = 0.0, value, slope
    # Expect as much decrease as in the last iteration: Nocedal and Wright's (3.60).
    estimate = _OVERSHOOT * 2.0 * (value - previous_value) / slope
    search.first_step = estimate if 0.0 <= estimate < 1.0 else 1.0
    search.fell_back = False
    _follow(search, more_thuente.begin(search))


@inline
def advance(search: Search) -> None:
    """Continue the search, now that `search.trial` holds what was requested."""
    if search.fell_back:
        search.request = zoom_search.advance(search)
    else:
        _follow(search, more_thuente.advance(search))


@inline
def _follow(search: Search, request: int) -> None:
    search.fell_back = request == FAILED
    search.request = zoom_search.begin(search) if search.fell_back else request
