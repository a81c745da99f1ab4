from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.features.nodes import collect_features, sample_landscapes


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            Node(
                sample_landscapes,
                ["problems", "params:features"],
                "feature_shards",
                name="sample_landscapes",
            ),
            Node(collect_features, "feature_shards", "features", name="collect_features"),
        ]
    )
