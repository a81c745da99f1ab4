"""Reads a user's code as source text, so that the same bytes are hashed, sent and run."""

import ast
import pkgutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import abc, util
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, NamedTuple

from bbselect.code_versions import code_version, imported_names, with_parents, without_docstrings
from bbselect.errors import InputError
from bbselect.failures import describe_error
from bbselect.fingerprints import fingerprint
from bbselect.running.own_files import INSTALLED, releases, watch_files


@dataclass(frozen=True)
class _Module:
    path: Path  # This is a folder for a package without `__init__.py`.
    source: bytes
    is_package: bool


class _Source(NamedTuple):
    modules: Mapping[str, _Module]
    version: str
    bbselect_imports: list[str]  # the names that it imports from bbselect
    texts: list[str]  # its string literals, some of which may name files


@dataclass(frozen=True)
class OwnCode:
    """A function named as `module:function`, with the local modules that it imports.

    The modules are read when the version is first needed. From then on they are part of this
    object, and are sent to the workers with it.
    """

    reference: str

    @property
    def version(self) -> str:
        """A fingerprint of the code, which ignores comments, docstrings and layout."""
        return self._source.version

    @property
    def module(self) -> str:
        return self.reference.partition(":")[0]

    @property
    def is_found(self) -> bool:
        """Whether the module's package is installed, on the path or in the working directory."""
        package = self.module.partition(".")[0]
        return _local_root(package) is not None or _is_installed(package)

    @cached_property
    def _source(self) -> _Source:
        reference, first = self.reference, self.module
        modules, statements, installed = {}, {}, set()
        texts: list[str] = []
        pending = list(with_parents(first))
        while pending:
            name = pending.pop()
            package = name.partition(".")[0]
            if name in modules:
                continue
            if (root := _local_root(package)) is None:
                installed.add(name)
            elif module := _read_module(root, name):
                tree = _parse(module)
                modules[name], statements[name] = module, ast.unparse(tree)
                literals = (it.value for it in ast.walk(tree) if isinstance(it, ast.Constant))
                texts += (value for value in literals if isinstance(value, str))
                parent = name if module.is_package else name.rpartition(".")[0]
                pending += imported_names(tree, parent)
        if first not in modules and not _is_installed(first.partition(".")[0]):
            hint = " Leave out the .py." * first.endswith(".py")
            raise InputError(f"There is no module {first}, installed or in {Path.cwd()}.{hint}")
        version = fingerprint(reference, statements, releases(installed))
        bbselect_imports = sorted(name for name in installed if name.startswith("bbselect."))
        return _Source(modules, version, bbselect_imports, texts)

    @property
    def key(self) -> str:
        """A fingerprint of the code and of the parts of bbselect that it imports."""
        return fingerprint(self.version, list(map(code_version, self._source.bbselect_imports)))

    def load(self, settings: Iterable[object] = ()) -> Callable[..., Any]:
        """Import the function, and start recording which files it reads.

        Call this only in a subprocess, because the modules replace any others of the same names.
        """
        watch_files([*self._source.texts, *settings])
        _IMPORTER.serve(self._source.modules)
        return pkgutil.resolve_name(self.reference)

    def import_here(self) -> Any:
        """Import the function or class from the source that `version` stands for.

        This is for code that has to run in the present process. The files that it reads are not
        recorded, because they could not be told from those that bbselect reads.
        """
        # A notebook may have imported these modules itself, before they were edited.
        for name in self._source.modules.keys() - _IMPORTER.served:
            sys.modules.pop(name, None)
        _IMPORTER.serve(self._source.modules)
        return pkgutil.resolve_name(self.reference)


def is_reference(name: str) -> bool:
    """Tell whether a name has the form `module:function` or `module:Class`."""
    module, _, attribute = name.partition(":")
    return all(map(str.isidentifier, f"{module}.{attribute}".split(".")))


def imported(reference: str) -> Any:
    """Return what a reference names. Its source is read only if it is not imported yet."""
    if reference.partition(":")[0] in sys.modules:
        return pkgutil.resolve_name(reference)
    return OwnCode(reference).import_here()


@contextmanager
def naming_the_users_errors(subject: str) -> Iterator[None]:
    """Turn whatever the user's code raises in this block into a message about `subject`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise InputError(f"{subject} failed: {describe_error(error)}") from error


def _local_root(package: str) -> Path | None:
    """Return the folder that holds a top-level module, or None if it is installed or unknown."""
    here = Path.cwd()
    if package == "bbselect" or package in sys.stdlib_module_names:
        return None
    if (here / f"{package}.py").is_file() or (here / package / "__init__.py").is_file():
        return here
    if (spec := util.find_spec(package)) is None:
        return here if (here / package).is_dir() else None
    place = Path(next(iter(spec.submodule_search_locations or [spec.origin or ""])))
    return None if any(map(place.is_relative_to, INSTALLED)) else place.parent


def _is_installed(package: str) -> bool:
    return _local_root(package) is None and util.find_spec(package) is not None


def _read_module(root: Path, name: str) -> _Module | None:
    stem = root.joinpath(*name.split("."))
    for path, is_package in ((stem / "__init__.py", True), (stem.with_suffix(".py"), False)):
        if path.is_file():
            return _Module(path, path.read_bytes(), is_package)
    return _Module(stem, b"", True) if stem.is_dir() else None


def _parse(module: _Module) -> ast.Module:
    try:
        return without_docstrings(ast.parse(module.source))
    except SyntaxError as error:
        raise InputError(f"{module.path}, line {error.lineno}: {error.msg}.") from None


class _Importer(abc.MetaPathFinder, abc.SourceLoader):  # type: ignore[misc]
    """Imports the user's modules from their captured source, and not from the disk."""

    def __init__(self) -> None:
        self._modules: Mapping[str, _Module] = {}

    @property
    def served(self) -> set[str]:
        return set(self._modules)

    def serve(self, modules: Mapping[str, _Module]) -> None:
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        changed = (self._modules.get(name, module) != module for name, module in modules.items())
        if any(changed):  # Unchanged modules may still refer to the old version of a changed one.
            for name in self._modules:
                sys.modules.pop(name, None)
        self._modules = {**self._modules, **modules}

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> Any:
        if (module := self._modules.get(name)) is None:
            return None
        spec = ModuleSpec(name, self, origin=str(module.path), is_package=module.is_package)
        spec.has_location = True
        if module.is_package:  # Its compiled extensions are not captured, and load from the disk.
            folder = module.path.parent if module.path.suffix else module.path
            spec.submodule_search_locations = [str(folder)]
        return spec

    def get_filename(self, fullname: str) -> str:
        return str(self._modules[fullname].path)

    def get_data(self, path: str) -> bytes:
        sources = {str(module.path): module.source for module in self._modules.values()}
        return sources[path] if path in sources else Path(path).read_bytes()


_IMPORTER = _Importer()
