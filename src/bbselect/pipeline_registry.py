"""The pipelines by name. `kedro run` runs the study."""

from importlib import import_module

from kedro.pipeline import Pipeline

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
    "selector_study",
    "validation",
    "benchmarking",
    "export",
    "shipping",
    "redraw",
    "own_data",
)


def register_pipelines() -> dict[str, Pipeline]:
    # Not `find_pipelines`: it hides those that a run does not name, and the hooks look at all.
    pipelines = {
        name: import_module(f"bbselect.pipelines.{name}").create_pipeline()
        for name in (*STUDY, *ON_REQUEST)
    }
    return {"__default__": Pipeline([pipelines[name] for name in STUDY]), **pipelines}
