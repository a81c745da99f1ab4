from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.validation import nodes, report_nodes
from bbselect.reports.validation.page import write_page


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            Node(
                nodes.choose_problems,
                inputs=["params:validation", "published"],
                outputs="problems",
                name="choose_problems",
            ),
            Node(
                nodes.list_published_problems,
                inputs=["params:validation", "published"],
                outputs="published_problems",
                name="list_published_problems",
            ),
            Node(
                nodes.compare_functions,
                inputs="params:validation",
                outputs="function_errors",
                name="compare_functions",
            ),
            Node(
                nodes.sample_on_both_engines,
                inputs=["problems", "params:validation"],
                outputs="feature_shards",
                name="sample_on_both_engines",
            ),
            Node(
                nodes.sample_as_published,
                inputs="published_problems",
                outputs="published_feature_shards",
                name="sample_as_published",
            ),
            Node(
                nodes.compare_features,
                inputs=["feature_shards", "published_feature_shards", "published"],
                outputs="feature_errors",
                name="compare_features",
            ),
            Node(
                nodes.run_libraries,
                inputs=["problems", "params:validation"],
                outputs="library_runs",
                name="run_libraries",
            ),
            Node(
                nodes.run_compiled,
                inputs=["problems", "params:validation"],
                outputs="compiled_runs",
                name="run_compiled",
            ),
            Node(
                nodes.place_library_runs,
                inputs=["library_runs", "compiled_runs", "params:validation"],
                outputs="placements",
                name="place_library_runs",
            ),
            Node(
                nodes.judge_against_libraries,
                inputs="placements",
                outputs="library_agreement",
                name="judge_against_libraries",
            ),
            Node(
                nodes.run_as_published,
                inputs=["published_problems", "published", "params:validation"],
                outputs="published_runs",
                name="run_as_published",
            ),
            Node(
                nodes.pair_with_published,
                inputs=["published_runs", "published"],
                outputs="published_pairs",
                name="pair_with_published",
            ),
            Node(
                nodes.judge_against_published,
                inputs=["published_pairs", "placements"],
                outputs="published_agreement",
                name="judge_against_published",
            ),
            Node(
                report_nodes.describe_agreement,
                inputs=[
                    "function_errors",
                    "feature_errors",
                    "placements",
                    "library_agreement",
                    "published_pairs",
                    "published_agreement",
                    "params:validation",
                    "package_versions",
                ],
                outputs=["sections", "figures"],
                name="describe_agreement",
            ),
            Node(write_page, inputs=["sections", "figures"], outputs="report", name="write_page"),
        ],
        namespace="validation",
        inputs={"package_versions"},
        parameters={"params:validation"},
    )
