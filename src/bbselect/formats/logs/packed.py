"""Unpack the logs in a tar or zip file, whichever system has packed them."""

import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import BufferedReader
from pathlib import Path, PureWindowsPath

from bbselect.errors import InputError
from bbselect.formats.logs.common import is_log

SUFFIXES = (".tgz", ".tar.gz", ".tar", ".tar.bz2", ".tar.xz", ".zip")

_SUFFIX = re.compile(f"({'|'.join(map(re.escape, SUFFIXES))})$", re.IGNORECASE)
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # flags of a zip file's member

_Members = Iterator[tuple[str, Callable[[], bytes]]]  # each file's name, and a way to read it


def is_packed(path: Path) -> bool:
    return bool(_SUFFIX.search(path.name)) and path.is_file()


def without_suffix(name: str) -> str:
    return _SUFFIX.sub("", name)


def unpack_logs(packed: Path, folder: Path) -> None:
    """Write the logs in a packed file to a folder. Nothing else in the file is written anywhere."""
    for name, content in _logs_in(packed):
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        except OSError as error:
            raise InputError(
                f"Cannot unpack {name} of {packed} to a temporary folder: {error.strerror}."
            ) from None


def _logs_in(packed: Path) -> Iterator[tuple[Path, bytes]]:
    members = _zip_members if packed.suffix.lower() == ".zip" else _tar_members
    try:
        for name, read in members(packed):
            # Some Windows programs separate folders by backslashes.
            path = PureWindowsPath(name)
            parts = path.relative_to(path.anchor).parts
            if not is_log(Path(path.name)):
                continue
            if ".." in parts:
                raise InputError(f"{packed} holds {name}, which lies outside it. Pack it again.")
            if not any(part.startswith(".") for part in parts):  # such as macOS's ._ files
                yield Path(*parts), read()
    except PermissionError as error:
        raise InputError(f"Cannot read {packed}: {error.strerror}.") from None
    except (*_DAMAGE, UnicodeDecodeError) as error:
        raise InputError(
            f"{packed} is damaged, cut short, or not what its name says "
            f"({str(error).splitlines()[0].rstrip(':') if str(error) else 'it ends early'}). "
            "Copy or pack it again."
        ) from None
    except NotImplementedError as error:
        raise InputError(f"Cannot unpack {packed}: {error}. List the unpacked folder.") from None


def _zip_members(packed: Path) -> _Members:
    with zipfile.ZipFile(packed) as archive:
        for member in archive.infolist():
            if member.flag_bits & _ENCRYPTED:
                raise NotImplementedError("it needs a password")
            archive.open(member).close()  # This compares the two places that hold its name.
            name = member.filename
            if not member.flag_bits & _UTF8_NAME:
                with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
                    name = name.encode("cp437").decode()
            if not member.is_dir():
                yield name, partial(archive.read, member)


def _tar_members(packed: Path) -> _Members:
    with tarfile.open(packed) as archive:
        members = archive.getmembers()
        # tarfile takes a damaged header for the end, and stops short of gzip's checksum.
        rest = archive.fileobj.read(-1)
        is_compressed = not isinstance(archive.fileobj, BufferedReader)
        if any(rest[: tarfile.BLOCKSIZE]) or not (rest or is_compressed):
            raise tarfile.ReadError("its list of files is incomplete")
        for member in members:
            if not member.isdir():
                yield member.name, partial(_read_member, archive, member)


def _read_member(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    with suppress(KeyError, RecursionError):  # A link may lead out of the file, or in a circle.
        if content := archive.extractfile(member):
            return content.read()
    raise tarfile.ReadError(f"{member.name} is a link to a file that it lacks")
