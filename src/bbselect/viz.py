"""Keep `kedro viz run` from asking the internet for the newest version of kedro-viz."""

import sys
from contextlib import suppress
from importlib import import_module


def skip_update_check() -> None:
    """Answer the check with the installed version. kedro-viz has no setting that turns it off."""
    with suppress(ImportError):
        pypi = import_module("kedro_viz.integrations.pypi")
        installed = pypi.parse(import_module("kedro_viz").__version__)
        # The server may have imported the function before it reads the project's settings.
        for module in (pypi, sys.modules.get("kedro_viz.api.rest.responses.version")):
            if module:
                module.get_latest_version = lambda: installed  # type: ignore[attr-defined]
