from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.shipping.nodes import describe_method, halve_precision, keep


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            # The problems keep every bit, because their content seeds the runs.
            Node(keep, inputs="problems", outputs="shipped_problems", name="ship_problems"),
            Node(
                halve_precision, inputs="features", outputs="shipped_features", name="ship_features"
            ),
            Node(
                halve_precision,
                inputs="performance",
                outputs="shipped_performance",
                name="ship_performance",
            ),
            Node(
                keep,
                inputs="runtime_ecdf",
                outputs="shipped_runtime_ecdf",
                name="ship_runtime_ecdf",
            ),
            Node(
                keep, inputs="runtime_ert", outputs="shipped_runtime_ert", name="ship_runtime_ert"
            ),
            Node(
                describe_method,
                inputs=[
                    "params:generation",
                    "params:performance",
                    "params:features",
                    "package_versions",
                ],
                outputs="shipped_method",
                name="describe_method",
            ),
        ]
    )
