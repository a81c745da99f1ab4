from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.generation.nodes import generate_problems, list_suites, search_least_values
from bbselect.pipelines.wiring import PLAIN, Wiring


def create_pipeline(wiring: Wiring = PLAIN) -> Pipeline:
    suite_steps = []
    if wiring.suites:
        suite_steps = [
            Node(
                list_suites,
                inputs="params:generation",
                outputs="suite_problems",
                name="list_suites",
            ),
            Node(
                search_least_values,
                inputs=["suite_problems", "params:generation"],
                outputs="least_value_searches",
                name="search_least_values",
            ),
        ]
    from_suites = [name for step in suite_steps for name in step.outputs]
    return Pipeline(
        [
            *suite_steps,
            Node(
                generate_problems,
                inputs=["params:generation", "problem_folder", *from_suites],
                outputs="problems",
                name="generate_problems",
            ),
        ]
    )
