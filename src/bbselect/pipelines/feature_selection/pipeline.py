from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.feature_selection.nodes import normalise_features, prune_features


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            Node(
                prune_features,
                ["features", "params:feature_selection"],
                "feature_audit",
                name="prune_features",
            ),
            Node(
                normalise_features,
                ["features", "feature_audit"],
                "selected_features",
                name="normalise_features",
            ),
        ]
    )
