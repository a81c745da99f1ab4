"""Stores advisors in files such as `5d.npz`, which hold plain arrays and no pickle."""

from pathlib import Path
from typing import BinaryIO
from zipfile import BadZipFile

import numpy as np

from bbselect.advice.advisor import Advisor
from bbselect.errors import InputError

SHIPPED = Path(__file__).parent / "selectors"
TRAINABLE = range(2, 41)

_PROBE_TOLERANCE = 1e-4  # of AOCC: far above another machine's rounding


def file_name(dimension: int) -> str:
    return f"{dimension}d.npz"


def stored(folder: Path) -> dict[int, Path]:
    """The files in a folder, by dimension."""
    paths = {dimension: folder / file_name(dimension) for dimension in TRAINABLE}
    return {dimension: path for dimension, path in paths.items() if path.is_file()}


def available(selectors: Path | str | None) -> dict[int, Path]:
    """The shipped files, overlaid by those of the user's folder."""
    if selectors is None:
        return stored(SHIPPED)
    if not (own := stored(Path(selectors).expanduser())):
        raise InputError(f"{selectors} is not a folder with a selector such as {file_name(7)}.")
    return stored(SHIPPED) | own


def write_advisor(advisor: Advisor, file: BinaryIO) -> None:
    arrays = advisor.to_arrays()
    np.savez_compressed(
        file, allow_pickle=False, probe=Advisor.from_arrays(arrays).probe(), **arrays
    )


def read_advisor(path: Path) -> Advisor:
    """Load an advisor, and refuse it if it now predicts otherwise than when it was trained."""
    try:
        with path.open("rb") as file:
            arrays = dict(np.load(file, allow_pickle=False))
        advisor = Advisor.from_arrays(arrays)
        if np.allclose(advisor.probe(), arrays["probe"], rtol=0, atol=_PROBE_TOLERANCE):
            return advisor
    except (OSError, EOFError, BadZipFile, KeyError, TypeError, ValueError):
        pass
    raise InputError(
        f"{path} is damaged, or was trained by another version of bbselect. "
        "Train it again with the `advice` pipeline."
    )


def training_advice(dimension: int) -> str:
    if dimension not in TRAINABLE:
        return f"One can be trained for {TRAINABLE[0]} to {TRAINABLE[-1]} dimensions only."
    folder = f"data/{dimension}d"
    return (
        "To train one, run\n"
        "  bbselect run --pipelines generation,performance,advice "
        f"--params generation.dimensions={dimension},data_dir={folder}\n"
        f"and give the folder {folder}/06_models/advice as `selectors`."
    )
