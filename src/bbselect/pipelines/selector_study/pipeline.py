from collections.abc import Callable

from kedro.pipeline import Node, Pipeline

from bbselect.pipelines import advice, feature_selection
from bbselect.pipelines.features.black_box_nodes import sample_black_box
from bbselect.pipelines.selector_study import ngopt, nodes, report_nodes
from bbselect.reports.page import Section, draw_figures
from bbselect.reports.selector_study import caveats, comparison, training_data

_STUDY, _SCORES = "params:selector_study", ["selector_scores"]
_SETTINGS = ("performance", "features", "feature_selection", "modeling", "selector_study", "advice")

# The page from top to bottom. Each function turns its inputs into a Section.
SECTIONS: dict[str, tuple[Callable[..., Section], list[str] | dict[str, str]]] = {
    "selectors": (comparison.compare_selectors, _SCORES),
    "peers": (comparison.compare_with_peers, _SCORES),
    "instances": (training_data.compare_instance_methods, _SCORES),
    "incomplete": (training_data.assess_incomplete_data, _SCORES),
    "luck": (caveats.describe_luck, ["selector_baselines"]),
    "components": (caveats.assess_unseen_components, _SCORES),
    "charged": (caveats.charge_the_sample, _SCORES),
    "advice": (
        report_nodes.assess_recommend,
        ["advice_trials", "advice_oddities", "ngopt_runs", _STUDY],
    ),
    "settings": (
        report_nodes.list_study_settings,
        {"versions": "package_versions"} | {name: f"params:{name}" for name in _SETTINGS},
    ),
}


def create_pipeline() -> Pipeline:
    sections = [f"study_{topic}_section" for topic in SECTIONS]
    steps: list[tuple[Callable[..., object], list[str], str]] = [
        (sample_black_box, ["problems", "params:features"], "black_box_features"),
        (
            nodes.hold_out_problems,
            ["problems", "selected_features", "performance", "params:modeling", _STUDY],
            "selector_splits",
        ),
        (
            nodes.run_trials,
            ["selector_splits", "features", "black_box_features", _STUDY],
            "selector_choices",
        ),
        (
            nodes.score_trials,
            ["selector_splits", "selector_choices", "params:performance", "params:features"],
            "selector_scores",
        ),
        (nodes.measure_luck, ["selector_splits"], "selector_baselines"),
        (
            ngopt.run_ngopt,
            ["problems", "params:performance", "params:advice", _STUDY, "package_versions"],
            "ngopt_runs",
        ),
        (
            report_nodes.compose_study_report,
            [_STUDY, "selector_study_figures", *sections],
            "selector_study_report",
        ),
    ]
    earlier = feature_selection.create_pipeline() + advice.create_pipeline()
    return earlier + Pipeline(
        [
            *(Node(step, inputs, output, name=step.__name__) for step, inputs, output in steps),
            Node(draw_figures, sections, "selector_study_figures", name="draw_study_figures"),
            *(
                Node(write, inputs, section, name=f"write_{section}")
                for section, (write, inputs) in zip(sections, SECTIONS.values(), strict=True)
            ),
        ]
    )
