"""The setting `workers`, for a node that runs threads of its own."""

from typing import Any

from joblib import cpu_count
from kedro.io import MemoryDataset


class WorkerCountDataset(MemoryDataset):
    """Loads how many cores a node may use. It is no parameter, so it outdates no stored result."""

    def __init__(self, workers: int | None, metadata: dict[str, Any] | None = None) -> None:
        super().__init__(workers or cpu_count(), metadata=metadata)
