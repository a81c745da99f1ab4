"""Records hold the single numbers of a run, so that a state needs no array for each of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Records = NDArray[np.record]


def record_type(**fields: type) -> np.dtype[Any]:
    """Return the type of an array whose entries have these fields as attributes."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))
