from kedro.pipeline import Node, Pipeline

from bbselect.pipelines import (
    feature_selection,
    instance_selection,
    modeling,
    performance,
    reporting,
)
from bbselect.pipelines.own_data.nodes import import_tables


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            Node(
                import_tables,
                ["features_file", "performance_file", "params:own_data"],
                ["problems", "features", "performance", "runtime_ecdf", "runtime_ert"],
                name="import_tables",
            ),
            performance.create_pipeline().only_nodes("compare_portfolios"),
            *(
                later.create_pipeline()
                for later in (feature_selection, instance_selection, modeling, reporting)
            ),
        ]
    )
