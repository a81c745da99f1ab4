"""cocopp, offline, in a process of its own.

Importing cocopp fetches its archive's index into the user's cache, and using it changes global
settings, matplotlib's among them. The process has a throwaway cache and refuses connections.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bbselect.errors import InputError
from bbselect.formats.extras import require

_NETWORK_EVENTS = {"socket.connect", "socket.getaddrinfo"}


def postprocess(folders: Sequence[Path], output: Path) -> None:
    """Make cocopp's own pages for these result folders, each of which holds one algorithm."""
    require("cocopp", "Making cocopp's pages")
    with TemporaryDirectory() as scratch:
        process = subprocess.run(
            [sys.executable, "-m", __name__, "-o", output.resolve(), *map(Path.resolve, folders)],
            cwd=scratch,
            env={**os.environ, "MPLBACKEND": "agg"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    if process.returncode:
        cause = process.stderr.strip().rpartition("\n")[2]
        raise InputError(f"cocopp could not process {os.path.commonpath(folders)}: {cause}")


def import_offline() -> Any:
    """cocopp, with its cache in the working directory. This process stays offline for good."""
    import platformdirs

    def refuse_network(event: str, _: tuple[Any, ...]) -> None:
        if event in _NETWORK_EVENTS:
            raise OSError("bbselect runs cocopp offline")

    sys.addaudithook(refuse_network)
    cache = str(Path.cwd())
    platformdirs.user_cache_dir = lambda *_, **__: cache
    import cocopp

    cocopp.genericsettings.interactive_mode = False
    return cocopp


if __name__ == "__main__":
    import_offline().main(sys.argv[1:])
