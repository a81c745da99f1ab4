"""Read the user's configuration on top of the packaged defaults."""

import logging
import shutil
import weakref
from difflib import get_close_matches
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import fsspec
import yaml
from fsspec.implementations.local import LocalFileSystem
from kedro.config import MissingConfigException, OmegaConfigLoader

from bbselect.errors import InputError, unknown

_log = logging.getLogger(__name__)
_PACKAGE = Path(__file__).resolve().parent
# A wheel holds the defaults. An editable install reads them from its checkout.
DEFAULTS = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parents[1] / "conf"
_BASE, _LOCAL = "base", "local"
_ARCHIVE_PROTOCOLS = {".tar.gz": "tar", ".tgz": "tar", ".tar": "tar", ".zip": "zip"}
_CONFIG_SUFFIXES = (".yml", ".yaml", ".json")
_TYPO_SIMILARITY = 0.8


class LayeredConfigLoader(OmegaConfigLoader):
    """Reads `base`, the environment and `local`, each from the defaults and then from the user.

    Kedro's own loader has only one source, and it drops `local` when an environment is named.
    This one lets Kedro's loader read each folder, and merges the results.

    Args:
        conf_source: The user's configuration: a folder or an archive, as a path or an fsspec URL.
        env: The environment to read between `base` and `local`.
        options: The other arguments of `OmegaConfigLoader`.
    """

    def __init__(self, conf_source: str | Path, env: str | None = None, **options: Any) -> None:
        self._source_name = str(conf_source)
        self._own_folder = self._local_folder(env or _BASE)
        self._layers = _layers(self._own_folder, env or _BASE)
        self._options = options
        super().__init__(self._own_folder, env, **options)
        self._check_files_are_read()

    def __getitem__(self, key: str) -> dict[str, Any]:
        if key in self.data or key not in self.config_patterns:
            return super().__getitem__(key)
        merged: dict[str, Any] = {}
        for folder in self._layers:
            layer = self._read(folder, key)
            self._check_names(folder, key, layer, merged)
            # A dataset is replaced whole, because its arguments only make sense for its type.
            merged = merged | expand_user(layer) if key == "catalog" else _deep_merge(merged, layer)
        if key == "globals":  # every other read needs them
            self[key] = merged
        return merged

    def _local_folder(self, env: str) -> Path:
        """Return the source if it is a local folder, and otherwise a temporary copy of it."""
        source = self._source_name
        try:
            filesystem, path = fsspec.url_to_fs(_as_folder_url(source))
            if isinstance(filesystem, LocalFileSystem):
                return Path(path).resolve()
            copy = Path(mkdtemp(prefix="bbselect-conf-")).resolve()
            weakref.finalize(self, shutil.rmtree, copy, ignore_errors=True)
            _copy_config_files(filesystem, path, copy)
        except Exception as error:  # each fsspec backend has errors of its own
            raise InputError(f"Cannot read the configuration source {source}: {error}") from None
        # In an archive, such as the one from `kedro package`, the environments are inside `conf/`.
        top = list(copy.iterdir())
        is_wrapped = path == "" and len(top) == 1 and top[0].name not in (_BASE, env, _LOCAL)
        return top[0] if is_wrapped else copy

    def _read(self, folder: Path, key: str) -> dict[str, Any]:
        options: dict[str, Any] = self._options | {"config_patterns": self.config_patterns}
        options["base_env"] = options["default_run_env"] = folder.name  # read only this folder
        try:
            loader = OmegaConfigLoader(folder.parent, **options)
            if key != "globals":
                loader["globals"] = self["globals"]
            return loader[key]
        except MissingConfigException:
            return {}
        except Exception as error:  # of many kinds, from Kedro, OmegaConf and PyYAML
            self._check_syntax(folder)
            reason = getattr(error, "problem", None) or str(error).partition("\n    ")[0]
            raise InputError(f"Cannot use the {key} of {self._shown(folder)}: {reason}") from None

    def _check_names(
        self, folder: Path, key: str, layer: dict[str, Any], below: dict[str, Any]
    ) -> None:
        """Refuse a global that is misspelt or in the wrong file, since it would have no effect.

        Other new globals are allowed, because the user's own catalog entries may use them.
        """
        globals_file = self._shown(folder / "globals.yml")
        for name in layer.keys() - below.keys() - self.runtime_params.keys():
            if key == "parameters" and name in self["globals"]:
                raise InputError(f"{name} belongs in {globals_file}, not in parameters.")
            if key == "globals" and get_close_matches(str(name), below, 1, _TYPO_SIMILARITY):
                raise unknown(f"setting in {globals_file}:", name, below)

    def _check_files_are_read(self) -> None:
        """Refuse a source without any configuration, and warn of each file that is passed over."""
        patterns = [pattern for patterns in self.config_patterns.values() for pattern in patterns]
        # The default source, `conf`, need not exist: the packaged defaults are enough for a run.
        is_default = "://" not in self._source_name and Path(self._source_name).name == "conf"
        if not is_default and not any(
            any(self._own_folder.glob(f"*/{pattern}"))
            for pattern in patterns
            if "**/" not in pattern
        ):
            raise InputError(
                f"There is no configuration in {self._source_name}. A configuration source holds "
                "one folder for each environment, with files such as base/parameters.yml."
            )
        for folder in self._layers:
            for path in folder.glob("*.y*ml"):
                if not any(map(path.match, patterns)):
                    _log.warning(
                        "%s is not read. Name it parameters*.yml, catalog*.yml or globals.yml.",
                        self._shown(path),
                    )

    def _check_syntax(self, folder: Path) -> None:
        """Name a YAML error exactly. Kedro counts lines from 0 and does not say what is wrong."""
        for path in sorted(folder.rglob("*.y*ml")):
            file = self._shown(path)
            try:
                content = yaml.safe_load(path.read_text(encoding="utf-8"))
            except UnicodeDecodeError:
                raise InputError(f"{file} is not UTF-8 text.") from None
            except yaml.YAMLError as error:
                mark = getattr(error, "problem_mark", None)
                line = f", line {mark.line + 1}" if mark else ""
                problem = getattr(error, "problem", error)
                raise InputError(f"{file}{line} is not valid YAML: {problem}.") from None
            if not isinstance(content, dict | None):
                raise InputError(f"{file} must hold lines of the form `name: value`.") from None

    def _shown(self, path: Path) -> str:
        """Return a path as the user knows it, which is not that of a temporary copy."""
        if path.is_relative_to(self._own_folder):
            return f"{self._source_name}/{path.relative_to(self._own_folder).as_posix()}"
        return str(path)


def _as_folder_url(source: str) -> str:
    """Return the fsspec URL that shows an archive as a folder. Other sources stay as they are."""
    for suffix, protocol in _ARCHIVE_PROTOCOLS.items():
        if source.endswith(suffix):
            return f"{protocol}://::{source}"
    return source


def _copy_config_files(filesystem: fsspec.AbstractFileSystem, root: str, target: Path) -> None:
    for file in filesystem.find(root):
        parts = [part for part in file.removeprefix(root).split("/") if part not in ("", ".")]
        if file.endswith(_CONFIG_SUFFIXES) and not any(part.startswith(".") for part in parts):
            copy = target.joinpath(*parts)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(filesystem.cat_file(file))


def _layers(own: Path, env: str) -> list[Path]:
    """Return the folders to read. Each one overrides those before it."""
    folders = [root / name for name in (_BASE, env) for root in (DEFAULTS, own) if name != _LOCAL]
    known = {path.name for root in (DEFAULTS, own) for path in root.glob("*") if path.is_dir()}
    if env not in known | {_LOCAL}:
        raise unknown("environment", env, sorted(known))
    return [folder for folder in dict.fromkeys([*folders, own / _LOCAL]) if folder.is_dir()]


def _deep_merge(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    return below | {
        name: _deep_merge(below[name], value)
        if isinstance(value, dict) and isinstance(below.get(name), dict)
        else value
        for name, value in above.items()
    }


def expand_user(catalog: dict[str, Any]) -> dict[str, Any]:
    """Expand `~` in the catalog's paths, which Kedro would take for a folder in the project."""
    for entry in catalog.values():
        for key in ("path", "filepath"):
            if isinstance(entry, dict) and str(entry.get(key)).startswith("~/"):
                entry[key] = str(Path(entry[key]).expanduser())
    return catalog
