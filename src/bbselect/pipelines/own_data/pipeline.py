from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.analysis import from_measurements_to_report
from bbselect.pipelines.own_data.nodes import import_tables
from bbselect.pipelines.wiring import PLAIN, Wiring


def create_pipeline(wiring: Wiring = PLAIN) -> Pipeline:
    return Pipeline(
        [
            Node(
                import_tables,
                ["features_file", "performance_file", "params:own_data"],
                ["problems", "features", "performance", "runtime_ecdf", "runtime_ert"],
                name="import_tables",
            ),
            from_measurements_to_report(wiring),
        ]
    )
