from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.instance_selection.nodes import choose_instances, measure_diversity
from bbselect.pipelines.wiring import PLAIN, Wiring
from bbselect.selection.rounds.study import as_instance_sets


def create_pipeline(wiring: Wiring = PLAIN) -> Pipeline:
    if wiring.rounds:
        choice = Node(as_instance_sets, "round_performance", "instance_sets", name="list_instances")
    else:
        choice = Node(
            choose_instances,
            inputs=[
                "problems",
                "selected_features",
                "params:instance_selection",
                "performance",
            ],
            outputs="instance_sets",
            name="choose_instances",
        )
    return Pipeline(
        [
            choice,
            Node(
                measure_diversity,
                inputs=["instance_sets", "selected_features"],
                outputs="set_diversity",
                name="measure_diversity",
            ),
        ]
    )
