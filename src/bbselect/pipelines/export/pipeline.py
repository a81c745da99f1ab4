from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.export.nodes import export_aslib, export_iohanalyzer


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            Node(
                export_iohanalyzer,
                inputs=["runs", "problems"],
                outputs="ioh_export",
                name="export_iohanalyzer",
            ),
            Node(
                export_aslib,
                inputs=["features", "performance"],
                outputs="aslib_export",
                name="export_aslib",
            ),
        ]
    )
