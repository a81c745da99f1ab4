"""COCO's virtual bests, which have for each function and target the least ERT of many optimizers.

No optimizer achieves all of these at once, so they are references and never competitors.
"""

import pandas as pd

VIRTUAL_BESTS = {
    "best2009-bbob": "best 2009",
    "best09-16-bbob": "best 2009-16",
    "best2009-bbob-noisy": "best 2009",
    "best09-16-bbob-noisy": "best 2009-16",
    "best2019-bbob-largescale": "best 2019",
}
"""The usual name of each one that cocopp ships, by the name of its archive."""

VIRTUAL_INSTANCE = -2
"""Marks a loaded virtual best. Its log says instance 0, but in ioh that is a real instance."""


def is_virtual_best(runs: pd.DataFrame) -> pd.Series:
    return runs["instance"] == VIRTUAL_INSTANCE


def split_off_virtual_bests(
    runs: pd.DataFrame, known: pd.DataFrame | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the real runs, and the virtual bests that are `known` or were loaded as results."""
    is_virtual = is_virtual_best(runs)
    loaded = runs[is_virtual].replace({"algorithm": VIRTUAL_BESTS})
    real, bests = runs[~is_virtual], pd.concat([known, loaded], ignore_index=True)
    namesakes = set(bests["algorithm"]) & set(real["algorithm"].unique())
    return real, bests.replace({"algorithm": {name: f"{name} (virtual)" for name in namesakes}})
