"""`python -m bbselect` runs the study and takes `kedro run`'s options, like any Kedro package."""

import sys
from collections.abc import Sequence
from typing import Any

from bbselect.cli import COMMANDS, cli


def main(args: Sequence[str] | None = None, **options: Any) -> Any:
    """Run the study, or the `bbselect` command that the first argument names.

    Args:
        args: The command-line arguments. The default is `sys.argv[1:]`.
        options: Passed to click. With `standalone_mode=False`, the call returns and does not exit.
    """
    arguments = list(sys.argv[1:] if args is None else args)
    if not arguments or arguments[0] not in COMMANDS:
        arguments.insert(0, "run")
    is_interactive = hasattr(sys, "ps1")
    options.setdefault("standalone_mode", not is_interactive)
    return cli(arguments, **options)


if __name__ == "__main__":
    main()
