"""Read COCO's virtual bests from the folder of the installed cocopp.

cocopp is not imported, because its first import goes online.
"""

import re
import tarfile
from collections.abc import Collection, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bbselect.assessment.trajectories import hitting_times
from bbselect.assessment.virtual_bests import VIRTUAL_BESTS
from bbselect.running.targets import HITTING_TIME_COLUMNS

_DATA_FILE = re.compile(r"_f(\d+)_d(\d+)\.dat$")
_ROUNDING = 1 - 1e-14  # the files hold the targets themselves, to 16 digits


def read_virtual_bests(suites: Collection[str] | None = None) -> pd.DataFrame:
    """Return a row for each virtual best, dimension and function, of these suites or of all.

    The columns of the hitting times hold ERTs. The table is empty without cocopp.
    """
    rows = []
    if (package := find_spec("cocopp")) and package.origin:
        for archive, name in VIRTUAL_BESTS.items():
            suite = archive[archive.index("bbob") :]
            file = Path(package.origin).parent / "refalgs" / f"{archive}.tar.gz"
            if (suites is None or suite in suites) and file.is_file():
                rows += [[suite, name, *row] for row in _read_archive(file)]
    labels = ["suite", "algorithm", "function", "dimension"]
    return pd.DataFrame(rows, columns=[*labels, *HITTING_TIME_COLUMNS])


def _read_archive(file: Path) -> Iterator[list[Any]]:
    with tarfile.open(file) as archive:
        for member in archive:
            if (match := _DATA_FILE.search(member.name)) and (data := archive.extractfile(member)):
                erts, precisions = np.loadtxt(data, comments="%", usecols=(0, 1), ndmin=2).T
                yield [*map(int, match.groups()), *hitting_times(erts, precisions * _ROUNDING)]
