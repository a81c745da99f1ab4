from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.feature_selection.nodes import normalise_features, prune_features


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            Node(
                prune_features,
                inputs=["features", "params:feature_selection"],
                outputs="feature_audit",
                name="prune_features",
            ),
            Node(
                normalise_features,
                inputs=["features", "feature_audit"],
                outputs="selected_features",
                name="normalise_features",
            ),
        ]
    )
