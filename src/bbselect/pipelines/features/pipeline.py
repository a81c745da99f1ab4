from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.features.nodes import collect_features, sample_landscapes
from bbselect.pipelines.wiring import PLAIN, Wiring


def create_pipeline(wiring: Wiring = PLAIN) -> Pipeline:
    return Pipeline(
        [
            Node(
                sample_landscapes,
                inputs=["problems", "params:features"],
                outputs="feature_shards",
                name="sample_landscapes",
            ),
            Node(
                collect_features,
                inputs=["feature_shards", "problems"] if wiring.suites else "feature_shards",
                outputs="features",
                name="collect_features",
            ),
        ]
    )
