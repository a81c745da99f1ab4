"""Find entries of COCO's data archive by name, and keep a checked copy of each.

This is the only code that reaches the network for results. It does not use `cocopp.archiving`,
which goes online when it is imported, takes any mistyped folder for a name, and downloads straight
into its cache.
"""

import ast
import hashlib
import logging
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatch
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from platformdirs import user_cache_path

from bbselect.errors import InputError
from bbselect.fingerprints import file_digest, fingerprint
from bbselect.workflow.storage import atomically

_log = logging.getLogger(__name__)
_INDEX = "coco_archive_definition.txt"
_TIMEOUT_SECONDS = 30  # without any answer
_MOST_MATCHES = 100  # of one name; an entry has about 10 MB
_MOST_LISTED = 20
_FIRST, _ALL = "!", "*"
_YEAR = r"20\d\d(-[a-z]+)?"  # the archive also has folders such as 2015-CEC
_SUITE = r"bbob(-[a-z-]+)?|noisy|biobj|boxed|constrained|largescale|mixint"
_DATED_NAME = re.compile(rf"(({_SUITE})/)?{_YEAR}/.+", re.IGNORECASE)
_EXPLICIT_PATH = re.compile(r"[/\\~]|\.\.?[/\\]|\w+:")
_SHELL_STAR = re.compile(r"(?<!\.)\*(?!$)")  # In a name, * ends it or follows a dot.
_TYPO_SIMILARITY = 0.8
_ENTRY_NAME = re.compile(r"([^./\\:][^/\\:]*/)*[^./\\:][^/\\:]*")  # stays inside the cache


def names_entries(name: str) -> bool:
    """Tell whether an item of `result_folders` stands for entries, without asking the archive.

    Whatever could be a mistyped path is not a name, so that it never causes a download.
    """
    if _EXPLICIT_PATH.match(name) or name in (_FIRST, _ALL) or Path(name).exists():
        return False
    if name.endswith(_FIRST):
        return True
    first, slash, _ = name.partition("/")
    here = [path.name for path in Path().iterdir()]
    if any(fnmatch(other.lower(), first.lower()) for other in here):
        return False
    if _is_year(first) and any(map(_is_year, here)):
        return False  # The user's own folders are named by year, and this may be the wrong year.
    if _SHELL_STAR.search(name):
        return False
    if slash:
        return bool(_DATED_NAME.fullmatch(name) or (_ALL in name and re.fullmatch(_SUITE, first)))
    return _ALL in name and not get_close_matches(name.rstrip(_ALL), here, cutoff=_TYPO_SIMILARITY)


def _is_year(name: str) -> bool:
    return bool(re.fullmatch(_YEAR, name, re.IGNORECASE))


@dataclass(frozen=True)
class CocoArchive:
    """The archive at an address, and its copy in the user's cache."""

    url: str

    @property
    def cache(self) -> Path:
        return user_cache_path("bbselect") / "coco_archive" / fingerprint(self.url.rstrip("/"))

    def fetch(self, names: Iterable[str]) -> dict[str, Path]:
        """Return the file of each entry that the names stand for. Download those that are new."""
        if not (self.cache / _INDEX).is_file():
            index = self._download(_INDEX)
            _checksums(index, f"{self._address(_INDEX)} is not the index of a COCO archive.")
            self._store(_INDEX, index)
        checksums = self._index()
        files = self._files(names, checksums)
        for entry, file in files.items():
            if not file.is_file() or file_digest(file) != checksums[entry]:
                content = self._download(entry)
                if hashlib.sha256(content).hexdigest() != checksums[entry]:
                    raise InputError(
                        f"The download of {self._address(entry)} has the wrong checksum, and was "
                        f"not kept. Try again. {self._how_to_update}"
                    )
                self._store(entry, content)
        return files

    def files(self, names: Collection[str]) -> dict[str, Path]:
        """Return the files that `fetch` would, without the network. They need not exist."""
        try:
            return self._files(names, self._index())
        except (InputError, OSError):
            return {name: Path(name) for name in names}

    def _index(self) -> dict[str, str]:
        file = self.cache / _INDEX
        return _checksums(file.read_bytes(), f"{file} is damaged. Delete it.")

    def _files(self, names: Iterable[str], index: Iterable[str]) -> dict[str, Path]:
        entries = (entry for name in names for entry in self._find(name, list(index)))
        return {entry: self.cache / entry for entry in entries}

    def _find(self, name: str, entries: list[str]) -> list[str]:
        """Follow cocopp's conventions: a name is a part of an entry's, or a regular expression."""
        text = name[:-1] if name.endswith((_FIRST, _ALL)) else name
        found = [text] if text in entries else [it for it in entries if _matches(text, it)]
        if not found:
            raise InputError(
                f"{name} in result_folders is neither a folder here, nor does it match an entry "
                f"of COCO's archive. {self._how_to_update}"
            )
        if name.endswith(_FIRST):
            return found[:1]
        if len(found) > (_MOST_MATCHES if _ALL in name else 1):
            advice = "Give more of the name, or end it in ! for the first or in * for all."
            if _ALL in name:
                advice = f"One name may stand for at most {_MOST_MATCHES}."
            rest = [f"and {len(found) - _MOST_LISTED} more"] * (len(found) > _MOST_LISTED)
            raise InputError(
                f"{name} in result_folders matches {len(found)} entries of COCO's archive. {advice}"
                + "".join(f"\n  {line}" for line in [*found[:_MOST_LISTED], *rest])
            )
        return found

    @property
    def _how_to_update(self) -> str:
        return f"The list of entries is {self.cache / _INDEX}. Delete it to get today's list."

    def _address(self, name: str) -> str:
        return f"{self.url.rstrip('/')}/{quote(name)}"

    def _download(self, name: str) -> bytes:
        _log.info("Downloading %s", address := self._address(name))
        try:
            with urlopen(address, timeout=_TIMEOUT_SECONDS) as response:
                return response.read()
        except (OSError, HTTPException, ValueError) as error:
            raise InputError(
                f"Cannot download {address}: {getattr(error, 'reason', error)}. result_folders "
                f"names an entry of COCO's archive that is not yet in {self.cache}."
            ) from None

    def _store(self, name: str, content: bytes) -> None:
        with atomically(self.cache / name) as draft:
            draft.write_bytes(content)


def _matches(text: str, entry: str) -> bool:
    with suppress(re.error):
        if re.match(text, entry, re.IGNORECASE):
            return True
    return text.lower() in entry.lower()


def _checksums(index: bytes, complaint: str) -> dict[str, str]:
    """Read an index, which is a Python list of (name, SHA-256, size). Its order is kept."""
    with suppress(ValueError, SyntaxError, TypeError):
        rows = ast.literal_eval(index.decode().strip())
        checksums = {name: checksum for name, checksum, *_ in rows if name != "_url_"}
        if checksums and all(map(_ENTRY_NAME.fullmatch, checksums)):
            return checksums
    raise InputError(complaint)
