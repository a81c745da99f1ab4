"""Records the data files and modules that a user's solver reads while it runs.

Reading the source cannot reveal them all, so the solver's process records them through Python's
audit events. The runs are stored with these records, and are out of date once such a file changes.
"""

import ast
import glob
import os
import re
import shutil
import site
import sys
import sysconfig
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import Any

from bbselect.code_versions import imported_names, without_docstrings
from bbselect.fingerprints import file_digest, fingerprint

FileStates = dict[str, str | None]
"""A fingerprint of each file by its path, relative if possible. None marks an absent file."""

INSTALLED = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
_IGNORED_FOLDERS = (*INSTALLED, str(Path(__file__).parents[1]), "/dev", "/etc", "/proc", "/sys")
_NUMBA_CACHE = (".nbi", ".nbc")
_LIKE_A_FILE_NAME = re.compile(r"[^\n{}%]{1,200}\.[A-Za-z]\w{0,7}")


def file_state(path: str) -> str | None:
    """Return a fingerprint of a file's content, or None if the file is absent.

    For a folder or a glob pattern, it covers the names of the files. For Python source, it covers
    only the statements and the versions of the packages that they import.
    """
    file = Path(path)
    try:
        if "*" in path:
            return fingerprint(sorted(glob.glob(path, recursive=True)))  # noqa: PTH207
        if file.is_dir():
            return fingerprint(sorted(entry.name for entry in file.iterdir()))
        if not file.is_file():
            return None
        if file.suffix == ".py":
            with suppress(SyntaxError, ValueError):
                tree = without_docstrings(ast.parse(file.read_bytes()))
                return fingerprint(ast.unparse(tree), releases(imported_names(tree, "")))
        return file_digest(file)
    except OSError:
        return None


def changed_files(states: Mapping[str, str | None]) -> list[str]:
    return [path for path, state in states.items() if file_state(path) != state]


def releases(modules: Iterable[str]) -> dict[str, str]:
    """Return the version of each installed distribution that provides one of these modules."""
    names = (name for module in modules for name in _distributions().get(module, ()))
    return {name: metadata.version(name) for name in names}


_distributions = cache(metadata.packages_distributions)


class _Watcher:
    """Records each file's state when it is first read, except for files that the solver writes."""

    def __init__(self) -> None:
        self.states: FileStates = {}
        self.writable: set[str] = set()  # The solver read these files, but may also change them.
        self._seen: set[Path] = set()
        self._start: float | None = None

    def start(self) -> None:
        if self._start is None:
            self._start, self._folder = time.time(), Path.cwd()
            # Python would trust bytecode over an edit of the same size in the same second.
            sys.dont_write_bytecode = True
            sys.path.append(str(self._folder))  # for modules that no import statement names
            sys.addaudithook(self._on_audit_event)

    def expect(self, texts: Iterable[object]) -> None:
        """Watch every text that looks like a file name, since C code raises no audit events."""
        for text in texts:
            if isinstance(text, str) and _LIKE_A_FILE_NAME.fullmatch(text) and "\0" not in text:
                self._note(text, is_writable=True)

    def _on_audit_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            path, _, flags = arguments
            is_written = bool(flags & (os.O_WRONLY | os.O_APPEND | os.O_TRUNC))
            self._note(path, is_written, is_writable=bool(flags & os.O_RDWR))
        elif event == "sqlite3.connect":
            self._note(arguments[0], is_writable=True)
        elif event in ("os.listdir", "os.scandir"):
            if self._is_data_folder(arguments[0]):
                self._note(arguments[0], is_writable=True)
        elif event == "os.rename":
            self._note(arguments[1], is_written=True)
        elif event == "import":  # the second argument names a compiled extension
            self._note(arguments[1])
        elif event == "ctypes.dlopen":
            self._note(arguments[0])
        elif event == "subprocess.Popen":
            program, words, folder, _ = arguments
            for word in (shutil.which(program), *(() if isinstance(words, str) else words)):
                # A word of the command may name a script or its input.
                if word and os.path.isfile(path := Path(folder or "", os.fsdecode(word))):  # noqa: PTH113
                    self._note(path)

    def _is_data_folder(self, given: Any) -> bool:
        """Tell whether a listed folder is an input of the solver.

        A folder that an import lists is not. Nor is the working directory, which every run changes.
        """
        if sys._getframe(2).f_code.co_filename.startswith("<frozen importlib"):
            return False
        is_path = isinstance(given, str | os.PathLike)
        return is_path and Path(given).absolute() not in (self._folder, *map(Path, sys.path))

    def _note(self, given: object, is_written: bool = False, is_writable: bool = False) -> None:
        if not isinstance(given, str | bytes | os.PathLike):
            return
        file = Path(os.path.normpath(Path(os.fsdecode(given)).absolute()))
        if file.suffix == ".pyc":
            with suppress(ValueError):
                file = Path(util.source_from_cache(str(file)))
        if file in self._seen and not is_written:
            return
        self._seen.add(file)
        name = str(file.relative_to(self._folder) if file.is_relative_to(self._folder) else file)
        if is_written:
            self.states.pop(name, None)
            self.states.pop(str(Path(name).parent), None)
        elif self._is_an_input(file):
            self.states[name] = file_state(str(file))
            self.writable.update([name] if is_writable else [])

    def _is_an_input(self, file: Path) -> bool:
        if file.suffix in _NUMBA_CACHE or any(map(file.is_relative_to, _IGNORED_FOLDERS)):
            return False
        caches = (Path.home() / name for name in (".cache", ".matplotlib", "Library"))
        if any(file.is_relative_to(it) and not self._folder.is_relative_to(it) for it in caches):
            return False
        try:
            # A file that changed since the start was written by a program that the solver calls.
            return not (self._start or 0) <= file.stat().st_mtime <= time.time()
        except OSError:
            return True


_WATCHER = _Watcher()


def watch_files(named: Iterable[object]) -> None:
    """Record the files that this process reads from now on, and any that `named` may name."""
    _WATCHER.start()
    _WATCHER.expect(named)


def files_read() -> FileStates:
    """Return the files that the solver has read so far, except those that it also changed."""
    states = _WATCHER.states
    for path in changed_files({path: states[path] for path in _WATCHER.writable & states.keys()}):
        del states[path]
    return dict(states)
