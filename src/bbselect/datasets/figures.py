"""A folder of figures, each as PNG and as PDF."""

import base64
import json
from collections.abc import Iterable, Mapping

from matplotlib.figure import Figure

from bbselect.datasets.base import ImagePreview, LocalDataset
from bbselect.datasets.storage import replacing
from bbselect.reports.style import Drawing, file_stem, render

_MANIFEST = ".figures.json"


class FiguresDataset(LocalDataset[Mapping[str, Figure | Drawing], dict[str, bytes]]):
    """Saves `{name: figure, or what draws it}`, and loads `{name: PNG}`.

    A manifest lists the figures, so that those of an earlier run can be removed and other files
    in the folder stay. Give each dataset a folder of its own.
    """

    def save(self, data: Mapping[str, Figure | Drawing]) -> None:
        stale = [name for name in self._names() if name not in data]
        self._record([*data, *stale])  # first, so that an interrupted run leaves no orphan
        for name, figure in data.items():
            for kind, content in render(figure).items():
                with replacing(self.path / f"{file_stem(name)}.{kind}") as draft:
                    draft.write_bytes(content)
        for name in stale:
            for kind in ("png", "pdf"):
                (self.path / f"{file_stem(name)}.{kind}").unlink(missing_ok=True)
        self._record(data)

    def load(self) -> dict[str, bytes]:
        return {name: self._png(name) for name in self._names()}

    def preview(self) -> ImagePreview:
        """The first figure."""
        first = b"".join(map(self._png, self._names()[:1]))
        return ImagePreview(base64.b64encode(first).decode())

    def _exists(self) -> bool:
        return (self.path / _MANIFEST).exists()

    def _png(self, name: str) -> bytes:
        return (self.path / f"{file_stem(name)}.png").read_bytes()

    def _names(self) -> list[str]:
        return json.loads((self.path / _MANIFEST).read_bytes()) if self._exists() else []

    def _record(self, names: Iterable[str]) -> None:
        with replacing(self.path / _MANIFEST) as draft:
            draft.write_text(json.dumps(list(names)))
