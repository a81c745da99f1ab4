"""What bbselect adds to the datasets of kedro-datasets."""

from pathlib import Path
from typing import Any

from kedro.io import DatasetError

from bbselect.datasets.base import OwnedFiles, local_path
from bbselect.errors import InputError
from bbselect.workflow.storage import DamagedFileError, replacing


class SafeFileMixin(OwnedFiles):
    """Adds atomic writing, the ownership rule and the format number to a stock dataset.

    List it before the stock class. A subclass implements `write`, and overrides `check` if its
    files have a format number. Options such as `load_args` and `save_args` go to the stock class.
    """

    def __init__(self, filepath: str | Path, **options: Any) -> None:
        self.path = local_path(filepath)
        if options.get("version"):
            raise InputError(
                f"{type(self).__name__} keeps one version of {self.path}. For `versioned: true`, "
                "give the catalog entry a type of kedro-datasets."
            )
        super().__init__(filepath=str(self.path), **options)  # type: ignore[call-arg]

    def write(self, data: Any, draft: Path) -> None:
        """Write the data, with its format number, to a draft of the file."""
        raise NotImplementedError

    def check(self, loaded: Any) -> Any:
        """Refuse a file of a newer format, and return the data without its format number."""
        return loaded

    def has_format_number(self) -> bool:
        return False

    def save(self, data: Any) -> None:
        with replacing(self.path) as draft:
            try:
                self.write(data, draft)
            except DatasetError as error:
                # Kedro wraps the error of a full disk, which `replacing` reports plainly.
                if isinstance(error.__cause__, OSError):
                    raise error.__cause__ from None
                raise

    def load(self) -> Any:
        try:
            loaded = super().load()  # type: ignore[misc]
        except DatasetError as error:
            cause = error.__cause__
            if isinstance(cause, OSError | ValueError) and not isinstance(cause, PermissionError):
                raise DamagedFileError(self.path) from error
            raise
        return self.check(loaded)
