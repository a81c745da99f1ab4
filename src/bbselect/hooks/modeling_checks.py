"""Refuse the parameters of `modeling` that would fail only after the long steps."""

from functools import partial

import pandas as pd
from kedro.io import DataCatalog
from kedro.pipeline import Pipeline

from bbselect.errors import InputError
from bbselect.landscape.own_features import try_own_features
from bbselect.selection.set_explanations import check_problems_exist
from bbselect.subprocesses import run_in_subprocess


def check_own_features(catalog: DataCatalog, dimension: int) -> None:
    """Try each of the user's feature functions on one sample."""
    sampling = catalog.load("params:features")
    for code in catalog.load("params:modeling").own_features:
        trial = partial(
            try_own_features, code, dimension, sampling.points_factor, sampling.y_scaling
        )
        try:
            run_in_subprocess(trial, code.module)
        except InputError as error:
            raise InputError(f"The features {code.reference} cannot be used. {error}") from None


def check_against_problems(
    problems: pd.DataFrame, pipeline: Pipeline, catalog: DataCatalog
) -> None:
    """Make the checks that need the study's problems, as soon as those are known."""
    if "explanations" in pipeline.all_outputs():
        check_problems_exist(catalog.load("params:modeling").explain.names, problems["problem"])
