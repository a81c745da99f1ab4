"""Run cocopp, COCO's post-processing, offline and in a subprocess.

Importing cocopp downloads the index of its archive into the user's cache, and using it changes
global settings such as matplotlib's. So the subprocess has a temporary cache, refuses network
connections, and is used only once.
"""

import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bbselect.errors import InputError
from bbselect.formats.extras import require
from bbselect.subprocesses import run_in_subprocess

_NETWORK_EVENTS = {"socket.connect", "socket.getaddrinfo"}


def postprocess(folders: Sequence[Path], output: Path) -> None:
    """Make cocopp's own pages for these result folders, each of which holds one optimizer."""
    require("cocopp", "Making cocopp's pages")
    arguments = ["-o", *(str(path.resolve()) for path in (output, *folders))]
    with TemporaryDirectory() as scratch:
        try:
            run_in_subprocess(partial(_run_cocopp, arguments, scratch), "cocopp", reuse=False)
        except InputError as error:
            place = os.path.commonpath(folders)
            raise InputError(f"cocopp could not process {place}: {error}") from None


def _run_cocopp(arguments: list[str], scratch: str) -> None:
    os.chdir(scratch)
    os.environ["MPLBACKEND"] = "agg"
    try:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            import_offline().main(arguments)
    except (Exception, SystemExit) as error:
        raise InputError(f"{type(error).__name__}: {error}") from None


def import_offline() -> Any:
    """Import cocopp with its cache in the working folder. This process stays offline afterwards."""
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
