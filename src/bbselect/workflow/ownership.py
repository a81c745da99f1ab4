"""The ownership rule: bbselect replaces or deletes only files that it wrote and nobody changed.

Each folder that bbselect writes to has a ledger, a hidden list of checksums in the layout of
`sha256sum`. A file is listed before it is moved into place, so that the files of a killed run are
still recognised by the next run.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from bbselect.errors import InputError, listing
from bbselect.fingerprints import file_digest

LEDGER = ".written"
_LEDGER_LOCK = Lock()  # Kedro's ThreadRunner may save two datasets of one folder at once
_UPGRADE_STEP = (
    "bbselect 0.1.0 kept no checksums of its exports or of shipped_dir. If it wrote these files "
    "and you have not edited them, delete {place} and run again. Otherwise move them elsewhere."
)


class ForeignFileError(InputError):
    """A run would replace or delete a file that is not its own."""

    def __init__(
        self,
        files: Iterable[Path],
        advice: str = "Move that elsewhere, or choose another data_dir.",
    ) -> None:
        super().__init__(
            f"This run would replace or delete {listing(files, 4)}, which bbselect did not write, "
            f"or which changed since. {advice}"
        )


def foreign_among(folder: Path, places: Iterable[Path]) -> list[Path]:
    """Return the places in or below a folder that hold something which bbselect did not write."""
    return _unlisted(folder, places, _read(folder))


def adopt(folder: Path, files: Iterable[Path]) -> None:
    """List existing files as bbselect's own, when something other than the ledger proves it."""
    _add(folder, {_line(folder, file, file) for file in files})


@contextmanager
def claiming(
    folder: Path,
    drafts: Mapping[Path, Path],
    deleted: Collection[Path] = (),
    whole: Path | None = None,
) -> Iterator[None]:
    """Apply the ownership rule to a block that moves drafts into place and deletes files.

    A foreign file that equals its draft byte for byte may be replaced, since nothing is lost. If
    the block succeeds, the ledger forgets the earlier contents of all these places.

    Args:
        folder: The folder whose ledger lists the files.
        drafts: For each place that the block fills, the file with its new content.
        deleted: The files that the block deletes.
        whole: What the user should delete to start afresh, if that is more than the foreign files.
    """
    places = sorted({*drafts, *deleted})
    new = {_line(folder, place, draft) for place, draft in drafts.items()}
    if foreign := _unlisted(folder, places, _read(folder) | new):
        if has_entry(folder, foreign[0]):
            raise ForeignFileError(foreign)
        raise ForeignFileError(foreign, _UPGRADE_STEP.format(place=whole or listing(foreign)))
    _add(folder, new)
    yield
    names = {_name(folder, place) for place in places}
    with _LEDGER_LOCK:
        _write(folder, new | {line for line in _read(folder) if _name_in(line) not in names})


def has_entry(folder: Path, place: Path) -> bool:
    """Tell whether the ledger lists this place, with whatever content."""
    return _name(folder, place) in map(_name_in, _read(folder))


def _unlisted(folder: Path, places: Iterable[Path], lines: set[str]) -> list[Path]:
    return [
        place
        for place in places
        if place.is_symlink()
        or (place.exists() and not (place.is_file() and _line(folder, place, place) in lines))
    ]


def _name(folder: Path, place: Path) -> str:
    return place.relative_to(folder).as_posix()


def _line(folder: Path, place: Path, content: Path) -> str:
    return f"{file_digest(content)}  {_name(folder, place)}"


def _name_in(line: str) -> str:
    return line.partition("  ")[2]


def _read(folder: Path) -> set[str]:
    ledger = folder / LEDGER
    text = ledger.read_text("utf-8", "replace") if ledger.is_file() else ""
    return set(text.split("\n")) - {""}


def _add(folder: Path, lines: set[str]) -> None:
    with _LEDGER_LOCK:
        _write(folder, _read(folder) | lines)


def _write(folder: Path, lines: set[str]) -> None:
    """Replace the ledger in one step, so that a killed run cannot leave half of it."""
    if lines != _read(folder):
        draft = folder / f"{LEDGER}.draft"
        draft.write_text("".join(f"{line}\n" for line in sorted(lines, key=_name_in)), "utf-8")
        draft.replace(folder / LEDGER)
