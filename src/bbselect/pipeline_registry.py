"""Register the pipelines. `kedro run` runs those of the study, and the others run on request."""

from importlib import import_module

from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.wiring import PLAIN, Wiring
from bbselect.slicing import SliceablePipeline

STUDY = (
    "generation",
    "performance",
    "features",
    "feature_selection",
    "instance_selection",
    "modeling",
    "reporting",
)
ON_REQUEST: tuple[str, ...] = (
    "advice",
    "policy",
    "selector_study",
    "validation",
    "benchmarking",
    "export",
    "shipping",
    "redraw",
    "own_data",
)
_WITH_OPTIONAL_STEPS = (
    "generation",
    "performance",
    "features",
    "instance_selection",
    "modeling",
    "reporting",
    "redraw",
    "own_data",
)
# Kedro does not allow a path that leaves a namespace and enters it again. With `only_on`, such
# paths would start at these nodes in `redraw`, so they get no namespace.
_OUTSIDE_NAMESPACES = ("restore_results", "choose_solver_problems")


def register_pipelines(wiring: Wiring = PLAIN) -> dict[str, Pipeline]:
    """Return every pipeline, with each node in the namespace of the pipeline that defines it.

    Some pipelines reuse the nodes of others. A shared node belongs to the first pipeline in the
    lists above that has it, so it has the same name wherever it runs.
    """
    pipelines: dict[str, Pipeline] = {}
    grouped: dict[Node, Node] = {}
    # `find_pipelines` would hide the pipelines that a run does not name, and the hooks need all.
    for name in (*STUDY, *ON_REQUEST):
        create = import_module(f"bbselect.pipelines.{name}").create_pipeline
        nodes = (create(wiring) if name in _WITH_OPTIONAL_STEPS else create()).nodes
        grouped |= {node: _in_group(node, name) for node in nodes if node not in grouped}
        pipelines[name] = SliceablePipeline([grouped[node] for node in nodes])
    study = dict.fromkeys(node for name in STUDY for node in pipelines[name].nodes)
    return {"__default__": SliceablePipeline(list(study)), **pipelines}


def _in_group(node: Node, name: str) -> Node:
    """Give a node the namespace and the tag `name`. Its datasets keep their names."""
    keeps_its_name = name in node.namespace_prefixes or node.name in _OUTSIDE_NAMESPACES
    namespace = None if keeps_its_name else name
    group = Pipeline([node], namespace=namespace, prefix_datasets_with_namespace=False, tags=name)
    return group.nodes[0]
