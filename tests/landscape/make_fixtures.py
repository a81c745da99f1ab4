"""Write pflacco's features of the cases to pflacco_values.csv.

Run it from the repository's root, in a Python 3.11 environment that holds only pflacco 1.2.2
and the versions that it pins:

    python tests/landscape/make_fixtures.py
"""

import contextlib
import warnings
from pathlib import Path

import pandas as pd
import sklearn
from cases import CASES
from pflacco import classical_ela_features as pflacco


def features(X, y, bounds, ic_start):
    calls = [
        (pflacco.calculate_ela_meta, {}),
        (pflacco.calculate_ela_distribution, {}),
        (pflacco.calculate_ela_level, {}),
        (pflacco.calculate_pca, {}),
        (pflacco.calculate_limo, {"lower_bound": bounds[0], "upper_bound": bounds[1]}),
        (pflacco.calculate_nbc, {"dist_tie_breaker": "first"}),
        (pflacco.calculate_dispersion, {}),
        (pflacco.calculate_information_content, {"ic_nn_start": ic_start}),
    ]
    found = {}
    for calculate, settings in calls:
        if calculate is pflacco.calculate_limo and X.shape[1] == 1:
            continue  # it would never return
        with contextlib.suppress(Exception):  # a set that pflacco refuses stays empty
            found.update(calculate(X, y, **settings))
    return {name: value for name, value in found.items() if not name.endswith("costs_runtime")}


if __name__ == "__main__":
    if not sklearn.__version__.startswith("1.2."):
        raise SystemExit("This needs pflacco's pinned versions.")
    warnings.simplefilter("ignore")
    table = pd.DataFrame({name: features(*case) for name, case in CASES.items()}, dtype=float)
    table.to_csv(Path(__file__).with_name("pflacco_values.csv"), float_format="%.12g")
