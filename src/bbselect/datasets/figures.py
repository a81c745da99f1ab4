"""A folder of figures, each as PNG and as PDF."""

import base64
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from bbselect.datasets.base import ImagePreview, LocalDataset
from bbselect.formats.file_names import file_stem
from bbselect.reports.style import Drawing, render
from bbselect.workflow.ownership import check_is_ours
from bbselect.workflow.storage import replacing

_MANIFEST = ".figures.json"
_KINDS = ("png", "pdf")


class FiguresDataset(LocalDataset[Mapping[str, Figure | Drawing], dict[str, bytes]]):
    """Saves `{name: figure, or what draws it}`, and loads `{name: PNG}`.

    A manifest lists the figures, so that those of an earlier run can be removed and other files
    in the folder stay. Give each dataset a folder of its own. `names` are patterns of the
    figures' names, by which a run can tell beforehand that a folder of the user's is in the way.
    """

    def __init__(
        self, filepath: str, names: Sequence[str] = ("*",), metadata: dict[str, Any] | None = None
    ) -> None:
        super().__init__(filepath, metadata)
        self._patterns = names

    def save(self, data: Mapping[str, Figure | Drawing]) -> None:
        stale = [name for name in self._names() if name not in data]
        check_is_ours(self.path, self._files([*data, *stale]))
        self._record([*data, *stale])  # first, so that an interrupted run leaves no orphan
        for name, figure in data.items():
            for kind, content in render(figure).items():
                with replacing(self.path / f"{file_stem(name)}.{kind}") as draft:
                    draft.write_bytes(content)
        for file in self._files(stale):
            file.unlink(missing_ok=True)
        self._record(data)

    def load(self) -> dict[str, bytes]:
        return {name: self._png(name) for name in self._names()}

    def preview(self) -> ImagePreview:
        """The first figure."""
        first = b"".join(map(self._png, self._names()[:1]))
        return ImagePreview(base64.b64encode(first).decode())

    def replaced_files(self) -> list[Path]:
        if self._exists():
            return [self.path / _MANIFEST, *self._files(self._names())]
        patterns = (f"{name}.{kind}" for name in self._patterns for kind in _KINDS)
        return sorted(file for pattern in patterns for file in self.path.glob(pattern))

    @property
    def _ledger_folder(self) -> Path:
        return self.path

    def _files(self, names: Iterable[str]) -> list[Path]:
        return [self.path / f"{file_stem(name)}.{kind}" for name in names for kind in _KINDS]

    def _exists(self) -> bool:
        return (self.path / _MANIFEST).exists()

    def _png(self, name: str) -> bytes:
        return (self.path / f"{file_stem(name)}.png").read_bytes()

    def _names(self) -> list[str]:
        return json.loads((self.path / _MANIFEST).read_bytes()) if self._exists() else []

    def _record(self, names: Iterable[str]) -> None:
        with replacing(self.path / _MANIFEST) as draft:
            draft.write_text(json.dumps(list(names)))
