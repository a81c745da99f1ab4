"""The study's later half, for the pipelines that get their measurements another way."""

from kedro.pipeline import Pipeline

from bbselect.pipelines import (
    feature_selection,
    instance_selection,
    modeling,
    performance,
    reporting,
)


def from_measurements_to_report() -> Pipeline:
    later = (feature_selection, instance_selection, modeling, reporting)
    return Pipeline(
        [
            performance.create_pipeline().only_nodes("compare_portfolios"),
            *(pipeline.create_pipeline() for pipeline in later),
        ]
    )
