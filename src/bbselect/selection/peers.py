"""Three selectors of the `asf` package with its default random forests, to measure ours against."""

from typing import Any

import numpy as np
import pandas as pd

PEERS: dict[str, dict[str, Any]] = {
    "PairwiseClassifier": {},
    "MultiClassClassifier": {},
    "PerformanceModel": {"use_multi_target": True},
}


def peer_choices(
    name: str, features: pd.DataFrame, aocc: pd.DataFrame, asked: pd.DataFrame, seed: int
) -> pd.Series:
    """Train on `features` and `aocc`, and choose an optimizer for each row of `asked`."""
    from asf import selectors

    peer = getattr(selectors, name)(maximize=True, random_state=seed, **PEERS[name])
    peer.fit(features, aocc)
    schedules = peer.predict(asked)
    return pd.Series(np.array([schedules[row][0][0] for row in asked.index]), asked.index)
