"""The second half of the study, for the pipelines that get their measurements elsewhere."""

from kedro.pipeline import Pipeline

from bbselect.pipelines import (
    feature_selection,
    instance_selection,
    modeling,
    performance,
    reporting,
)
from bbselect.pipelines.wiring import Wiring


def from_measurements_to_report(wiring: Wiring) -> Pipeline:
    return (
        performance.create_pipeline().only_nodes_with_outputs("portfolios")
        + feature_selection.create_pipeline()
        + instance_selection.create_pipeline(wiring)
        + modeling.create_pipeline(wiring)
        + reporting.create_pipeline(wiring)
    )
