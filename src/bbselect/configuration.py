"""The user's YAML on top of the defaults, in a checkout or anywhere else."""

import logging
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from kedro.config import OmegaConfigLoader

from bbselect.errors import InputError, unknown

_log = logging.getLogger(__name__)
_PACKAGE = Path(__file__).resolve().parent
# A wheel holds the defaults; an editable install reads them from its checkout.
DEFAULTS = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parents[1] / "conf"
_LOCAL = "local"
_TYPO_LIKENESS = 0.8


class LayeredConfigLoader(OmegaConfigLoader):
    """Reads `base`, then the environment, then `local`, each from the defaults and the user's conf.

    Kedro's own loader has one source, and drops `local` when an environment is named.
    """

    def __init__(self, conf_source: str | Path, env: str | None = None, **options: Any) -> None:
        self._layers = _layers(Path(conf_source).resolve(), env or "base")
        super().__init__(DEFAULTS, env, **options)
        for path in self._unread_files():
            _log.warning(
                "%s is not read. Name it parameters*.yml, catalog*.yml or globals.yml.", path
            )

    def __getitem__(self, key: str) -> dict[str, Any]:
        if key in self.data or key not in self.config_patterns:
            return super().__getitem__(key)
        self._register_runtime_params_resolver()
        merged: dict[str, Any] = {}
        for folder in self._layers:
            layer = self._read(folder, key)
            self._check_names(folder, key, layer, merged)
            # A dataset is replaced whole, since its arguments belong to its type.
            merged = merged | _at_home(layer) if key == "catalog" else _overlaid(merged, layer)
        return merged

    def _read(self, folder: Path, key: str) -> dict[str, Any]:
        files: set[Path] = set()
        try:
            return self.load_and_merge_dir_config(
                str(folder), self.config_patterns[key], key, files, key == "credentials"
            )
        except Exception as error:  # of many kinds, from Kedro, OmegaConf and PyYAML
            _check_syntax(folder)
            reason = getattr(error, "problem", None) or str(error).partition("\n    ")[0]
            raise InputError(f"Cannot use the {key} of {folder}: {reason}") from None

    def _check_names(
        self, folder: Path, key: str, layer: dict[str, Any], below: dict[str, Any]
    ) -> None:
        """Refuse what would otherwise be ignored. Other new globals are for the user's catalog."""
        for name in layer.keys() - below.keys() - (self.runtime_params or {}).keys():
            if key == "parameters" and name in self._globals:
                raise InputError(f"{name} belongs in {folder / 'globals.yml'}, not in parameters.")
            if key == "globals" and get_close_matches(str(name), below, 1, _TYPO_LIKENESS):
                raise unknown(f"setting in {folder / 'globals.yml'}:", name, below)

    def _unread_files(self) -> Iterator[Path]:
        patterns = [pattern for patterns in self.config_patterns.values() for pattern in patterns]
        for folder in self._layers:
            yield from (
                path for path in folder.glob("*.y*ml") if not any(map(path.match, patterns))
            )


def _layers(own: Path, env: str) -> list[Path]:
    """The folders to read, the strongest last."""
    if own.is_file():
        raise InputError(f"The configuration source must be a folder, and {own} is a file.")
    folders = [root / name for name in ("base", env) for root in (DEFAULTS, own) if name != _LOCAL]
    known = {path.name for root in (DEFAULTS, own) for path in root.glob("*") if path.is_dir()}
    if env not in known | {_LOCAL}:
        raise unknown("environment", env, sorted(known))
    return [folder for folder in dict.fromkeys([*folders, own / _LOCAL]) if folder.is_dir()]


def _overlaid(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    return below | {
        name: _overlaid(below[name], value)
        if isinstance(value, dict) and isinstance(below.get(name), dict)
        else value
        for name, value in above.items()
    }


def _at_home(catalog: dict[str, Any]) -> dict[str, Any]:
    """Expand `~`, which Kedro would take for a folder in the project."""
    for entry in catalog.values():
        for key in ("path", "filepath"):
            if isinstance(entry, dict) and str(entry.get(key)).startswith("~/"):
                entry[key] = str(Path(entry[key]).expanduser())
    return catalog


def _check_syntax(folder: Path) -> None:
    """Kedro's message counts lines from 0, and drops what is wrong with them."""
    for path in sorted(folder.rglob("*.y*ml")):
        try:
            content = yaml.safe_load(path.read_text(encoding="utf-8"))
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text.") from None
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            line = f", line {mark.line + 1}" if mark else ""
            problem = getattr(error, "problem", error)
            raise InputError(f"{path}{line} is not valid YAML: {problem}.") from None
        if not isinstance(content, dict | None):
            raise InputError(f"{path} must hold lines of the form `name: value`.") from None
