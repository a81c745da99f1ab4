"""bbselect replaces or deletes a file only if it wrote that file, with that very content.

Each folder that it writes to has a hidden list of checksums, in the layout of `sha256sum`. A file
is listed before it takes its place, so even a killed run leaves none that the next would disown.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

from bbselect.errors import InputError, listing
from bbselect.fingerprints import file_digest

LEDGER = ".written"


class ForeignFileError(InputError):
    """A run would replace or delete what is not its own."""

    def __init__(self, files: Iterable[Path]) -> None:
        super().__init__(
            f"This run would replace or delete {listing(files, 4)}, which bbselect did not write, "
            "or which changed since. Move that elsewhere, or choose another data_dir."
        )


def claim(folder: Path, sources: Mapping[Path, Path]) -> None:
    """List places in or below a folder as ours, each with the content of its source file."""
    lines = {_line(folder, place, source) for place, source in sources.items()} - _lines(folder)
    if lines:
        with (folder / LEDGER).open("a", encoding="utf-8") as ledger:
            ledger.write("".join(f"\n{line}" for line in sorted(lines)))


def foreign_among(folder: Path, places: Iterable[Path]) -> list[Path]:
    """Those of these places in or below a folder that hold something which we did not put there."""
    ours = _lines(folder)
    return [
        place
        for place in places
        if place.is_symlink()
        or (place.exists() and not (place.is_file() and _line(folder, place, place) in ours))
    ]


def check_is_ours(folder: Path, places: Iterable[Path]) -> None:
    if foreign := foreign_among(folder, places):
        raise ForeignFileError(foreign)


def _line(folder: Path, place: Path, source: Path) -> str:
    return f"{file_digest(source)}  {place.relative_to(folder).as_posix()}"


def _lines(folder: Path) -> set[str]:
    ledger = folder / LEDGER
    return set(ledger.read_text("utf-8", "replace").split("\n")) if ledger.is_file() else set()
