"""A folder of figures, each as PNG and as PDF."""

import base64
import html
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from bbselect.datasets.base import LocalDataset
from bbselect.datasets.previews import HTMLPreview, html_preview, if_stored
from bbselect.formats.file_names import file_stem
from bbselect.reports.style import SAVE_OPTIONS, Drawing, Figures, Png, render
from bbselect.workflow.dependencies import Dependencies
from bbselect.workflow.ownership import ForeignFileError, claiming, foreign_among
from bbselect.workflow.storage import DamagedFileError, replacing

_MANIFEST = ".figures.json"


class FiguresDataset(LocalDataset[Mapping[str, Figure | Drawing], Figures]):
    """Saves `{name: figure, or a function that draws it}`, and loads `{name: PNG}`.

    A manifest lists the figures, so that they can be loaded, and so that those of an earlier run
    can be removed while other files stay. The stock `MatplotlibDataset` is not used, because it
    closes every open figure, including those of a notebook's user.

    Args:
        filepath: The folder. Give each dataset its own.
        names: Glob patterns of the figures' names. With them, a run can tell before it starts
            whether a file of the user's is in the way.
        metadata: Anything for Kedro's plugins, such as the layer for kedro-viz.
    """

    def __init__(
        self, filepath: str, names: Sequence[str] = ("*",), metadata: dict[str, Any] | None = None
    ) -> None:
        super().__init__(filepath, metadata)
        self._patterns = names

    def save(self, data: Mapping[str, Figure | Drawing]) -> None:
        obsolete = [name for name in self._names() if name not in data]
        if foreign := foreign_among(self.path, self._files([*data, *obsolete])):
            raise ForeignFileError(foreign)
        # The manifest comes first, so that an interrupted run leaves no figure unlisted.
        self._write_manifest([*data, *obsolete])
        for name, figure in data.items():
            self._write_figure(name, figure)
        with claiming(self.path, {}, deleted=self._files(obsolete)):
            for file in self._files(obsolete):
                file.unlink(missing_ok=True)
        self._write_manifest(data)

    def load(self) -> Figures:
        return {
            name: Png(self._file(name, "png").read_bytes(), self._file(name, "pdf").read_bytes())
            for name in self._names()
        }

    @if_stored
    def preview(self) -> HTMLPreview:
        """Show every figure under its name."""
        return html_preview(
            "".join(
                f"<h4>{html.escape(name)}</h4>"
                f'<img width="100%" src="data:image/png;base64,{base64.b64encode(png).decode()}">'
                for name, png in self.load().items()
            )
        )

    def dependencies(self) -> Dependencies:
        return Dependencies([self.path], self._listed_files() if self._exists() else [])

    def replaced_files(self) -> list[Path]:
        if self._exists():
            return self._listed_files()
        patterns = (f"{name}.{kind}" for name in self._patterns for kind in SAVE_OPTIONS)
        return sorted(file for pattern in patterns for file in self.path.glob(pattern))

    @property
    def _ledger_folder(self) -> Path:
        return self.path

    def _exists(self) -> bool:
        return (self.path / _MANIFEST).exists()

    def _file(self, name: str, kind: str) -> Path:
        return self.path / f"{file_stem(name)}.{kind}"

    def _files(self, names: Iterable[str]) -> list[Path]:
        return [self._file(name, kind) for name in names for kind in SAVE_OPTIONS]

    def _listed_files(self) -> list[Path]:
        return sorted([self.path / _MANIFEST, *self._files(self._names())])

    def _names(self) -> list[str]:
        if not self._exists():
            return []
        try:
            names = json.loads((self.path / _MANIFEST).read_bytes())
        except ValueError:
            names = None
        if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
            raise DamagedFileError(self.path / _MANIFEST)
        return names

    def _write_manifest(self, names: Iterable[str]) -> None:
        with replacing(self.path / _MANIFEST) as draft:
            draft.write_text(json.dumps(list(names)))

    def _write_figure(self, name: str, figure: Figure | Drawing) -> None:
        png = render(figure)
        for kind, content in (("png", png), ("pdf", png.pdf)):
            with replacing(self._file(name, kind)) as draft:
                draft.write_bytes(content)
