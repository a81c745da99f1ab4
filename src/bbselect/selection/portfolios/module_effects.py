"""Estimate how much each value of an option adds to the mean score of an optimizer's settings."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import special

_COLUMNS = [
    *("dimension", "family", "option", "value", "reference", "settings", "aocc"),
    *("effect", "effect_low", "effect_high"),
]
_ROUNDING = 1e-8


def module_effects(
    performance: pd.DataFrame, settings: pd.DataFrame, defaults: Mapping[tuple[str, str], str]
) -> pd.DataFrame:
    """Return a row for each value of each option that varies within a family of optimizers.

    Args:
        performance: The study's table. Only optimizers that ran on every problem count.
        settings: The columns `algorithm`, `family`, `option` and `value`.
        defaults: The default value of each family and option, where it is known.
    """
    tables = []
    for dimension, rows in performance.dropna(subset="aocc").groupby("dimension"):
        results = rows.groupby("algorithm")["aocc"].agg(["mean", "size"])
        means = results.loc[results["size"] == rows["problem"].nunique(), "mean"]
        for family, part in settings[settings["algorithm"].isin(means.index)].groupby("family"):
            values = part.pivot(index="algorithm", columns="option", values="value")
            varied = [option for option in part["option"].unique() if values[option].nunique() > 1]
            references = {it: _reference(values[it], defaults.get((family, it))) for it in varied}
            if references:
                table = _fit(values, means[values.index], references)
                tables.append(table.assign(dimension=dimension, family=family))
    return (
        pd.concat(tables, ignore_index=True)[_COLUMNS] if tables else pd.DataFrame(columns=_COLUMNS)
    )


def _reference(values: pd.Series, default: str | None) -> str:
    """Choose the value that the others are compared with: the default, unless it is rare."""
    counts = values.value_counts()
    is_common = default is not None and 3 * counts.get(default, 0) >= counts.max()
    return str(default if is_common else counts.idxmax())


def _fit(values: pd.DataFrame, means: pd.Series, references: Mapping[str, str]) -> pd.DataFrame:
    """Fit the settings' means as a sum of one effect for each option, by least squares.

    In a sample of a grid, a value meets good values of other options more or less often by chance.
    The fit takes that out, unlike the plain mean of the settings that have the value.
    """
    table = pd.DataFrame(
        {"option": option, "value": value, "reference": reference}
        | {"settings": len(part), "aocc": part.mean()}
        for option, reference in references.items()
        for value, part in means.groupby(values[option])
    )
    others = table[table["value"] != table["reference"]]
    indicators = values[others["option"]].to_numpy() == others["value"].to_numpy()
    design = np.column_stack([np.ones(len(values)), indicators])
    inverse = np.linalg.pinv(design, rcond=_ROUNDING)
    effects = inverse @ means.to_numpy()
    projection = np.einsum("ij,ji->i", inverse, design)
    freedom = len(values) - round(projection.sum())
    variance = ((means - design @ effects) ** 2).sum() / freedom if freedom else np.nan
    margins = special.stdtrit(freedom, 0.975) * np.sqrt(variance * (inverse**2).sum(axis=1))
    # Values that only ever occur together have no effects of their own.
    effects[projection < 1 - _ROUNDING] = np.nan
    table["effect"] = pd.Series(effects[1:], others.index).reindex(table.index, fill_value=0.0)
    margin = pd.Series(margins[1:], others.index)
    return table.assign(effect_low=table["effect"] - margin, effect_high=table["effect"] + margin)
