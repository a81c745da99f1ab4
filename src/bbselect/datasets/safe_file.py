"""What bbselect adds to the datasets of kedro-datasets."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kedro.io import DatasetError

from bbselect.datasets.base import OwnedFiles
from bbselect.workflow.storage import DamagedFileError, replacing


class SafeFileMixin(OwnedFiles):
    """Adds atomic writing, the ownership rule and the format number to a stock dataset.

    List it before the stock class. A subclass implements `write` with a stock dataset, and
    overrides `check` if its files have a format number.
    """

    def __init__(self, filepath: str | Path, metadata: dict[str, Any] | None = None) -> None:
        self.path = Path(filepath)
        super().__init__(filepath=str(self.path), metadata=metadata)  # type: ignore[call-arg]

    def write(self, data: Any, draft: Path) -> None:
        """Write the data, with its format number, to a draft of the file."""
        raise NotImplementedError

    def check(self, loaded: Any) -> Any:
        """Refuse a file of a newer format, and return the data without its format number."""
        return loaded

    def has_format_number(self) -> bool:
        return False

    def save(self, data: Any) -> None:
        with replacing_with_stock_dataset(self.path) as draft:
            self.write(data, draft)

    def load(self) -> Any:
        try:
            loaded = super().load()  # type: ignore[misc]
        except DatasetError as error:
            cause = error.__cause__
            if isinstance(cause, OSError | ValueError) and not isinstance(cause, PermissionError):
                raise DamagedFileError(self.path) from error
            raise
        return self.check(loaded)


@contextmanager
def replacing_with_stock_dataset(path: Path) -> Iterator[Path]:
    """Write like `replacing`, and report a full disk plainly although Kedro wraps the error."""
    with replacing(path) as draft:
        try:
            yield draft
        except DatasetError as error:
            if isinstance(error.__cause__, OSError):
                raise error.__cause__ from None
            raise
