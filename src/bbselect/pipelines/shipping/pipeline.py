from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.shipping.nodes import describe_method, halve_precision, keep

# Problems keep every bit, since their content seeds the runs.
TABLES = {
    "problems": keep,
    "features": halve_precision,
    "performance": halve_precision,
    "runtime_ecdf": keep,
    "runtime_ert": keep,
}
SETTINGS = ["params:generation", "params:performance", "params:features"]


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            *(
                Node(pack, name, f"shipped_{name}", name=f"ship_{name}")
                for name, pack in TABLES.items()
            ),
            Node(describe_method, SETTINGS, "shipped_method", name="describe_method"),
        ]
    )
