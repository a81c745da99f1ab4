from collections.abc import Callable

from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.validation import features, functions, optimizers, report_nodes
from bbselect.reports.validation.page import write_page

_PARAMETERS = "params:validation"
_STEPS: list[tuple[Callable[..., object], list[str], str | list[str]]] = [
    (optimizers.choose_problems, [_PARAMETERS, "published"], "problems"),
    (optimizers.list_published_problems, [_PARAMETERS, "published"], "published_problems"),
    (functions.compare_functions, [_PARAMETERS], "function_errors"),
    (features.sample_on_both_engines, ["problems", _PARAMETERS], "feature_shards"),
    (features.sample_as_published, ["published_problems"], "published_feature_shards"),
    (
        features.compare_features,
        ["feature_shards", "published_feature_shards", "published"],
        "feature_errors",
    ),
    (optimizers.run_libraries, ["problems", _PARAMETERS], "library_runs"),
    (optimizers.run_compiled, ["problems", _PARAMETERS], "compiled_runs"),
    (optimizers.place_library_runs, ["library_runs", "compiled_runs", _PARAMETERS], "placements"),
    (optimizers.judge_against_libraries, ["placements"], "library_agreement"),
    (
        optimizers.run_as_published,
        ["published_problems", "published", _PARAMETERS],
        "published_runs",
    ),
    (optimizers.pair_with_published, ["published_runs", "published"], "published_pairs"),
    (optimizers.judge_against_published, ["published_pairs", "placements"], "published_agreement"),
    (
        report_nodes.describe_agreement,
        [
            *("function_errors", "feature_errors", "placements", "library_agreement"),
            *("published_pairs", "published_agreement", _PARAMETERS, "package_versions"),
        ],
        ["sections", "figures"],
    ),
    (write_page, ["sections", "figures"], "report"),
]


def create_pipeline() -> Pipeline:
    nodes = [Node(step, inputs, outputs, name=step.__name__) for step, inputs, outputs in _STEPS]
    return Pipeline(
        nodes, namespace="validation", inputs={"package_versions"}, parameters={_PARAMETERS}
    )
