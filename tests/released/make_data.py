"""Make `data.tar.xz`, a small data folder as release 0.1.0 writes it.

Run this with the code of that release, commit b2ca717:

    PYTHONPATH=<checkout of b2ca717>/src python tests/released/make_data.py
"""

import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from bbselect.cli import cli
from bbselect.datasets.figures import FiguresDataset

HERE = Path(__file__).resolve().parent
RUNS = [
    "--pipelines=generation,performance,features,feature_selection,instance_selection,modeling",
    "--pipelines=reporting --to-outputs=figures",
    "--pipelines=export,shipping",
]


class OneFigure(FiguresDataset):
    """All figures together would take megabytes."""

    def save(self, data):
        super().save({name: data[name] for name in data if name.startswith("runtime_ecdf")})


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        (conf := Path("conf/local")).mkdir(parents=True)
        shutil.copy(HERE / "parameters.yml", conf)
        (conf / "catalog.yml").write_text(
            "figures: {type: __main__.OneFigure, filepath: data/08_reporting/figures}"
        )
        for options in RUNS:
            cli(["run", "--params=workers=1", *options.split()], standalone_mode=False)
        shutil.make_archive(str(HERE / "data"), "xztar", base_dir="data")
