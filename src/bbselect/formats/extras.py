"""Check that an optional package is installed before it is needed."""

from importlib.util import find_spec

from bbselect.errors import InputError


def require(module: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise InputError(f"{purpose} needs the module {module}: install bbselect's `coco` extra.")
