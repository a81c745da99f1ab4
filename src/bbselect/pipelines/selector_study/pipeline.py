from collections.abc import Callable

from kedro.pipeline import Node, Pipeline

from bbselect.pipelines import advice, feature_selection, modeling
from bbselect.pipelines.selector_study import nodes, report_nodes
from bbselect.pipelines.wiring import Wiring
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
    sampling = modeling.create_pipeline(Wiring(black_box_features=True))
    return Pipeline(
        [
            feature_selection.create_pipeline(),
            advice.create_pipeline(),
            sampling.only_nodes_with_outputs("selector_feature_shards"),
            Node(
                nodes.hold_out_problems,
                inputs=[
                    "problems",
                    "selected_features",
                    "performance",
                    "params:modeling",
                    "params:selector_study",
                ],
                outputs="selector_splits",
                name="hold_out_problems",
            ),
            Node(
                nodes.run_trials,
                inputs=[
                    "selector_splits",
                    "features",
                    "selector_feature_shards",
                    "params:selector_study",
                ],
                outputs="selector_choices",
                name="run_trials",
            ),
            Node(
                nodes.score_trials,
                inputs=[
                    "selector_splits",
                    "selector_choices",
                    "params:performance",
                    "params:features",
                ],
                outputs="selector_scores",
                name="score_trials",
            ),
            Node(
                nodes.measure_luck,
                inputs="selector_splits",
                outputs="selector_baselines",
                name="measure_luck",
            ),
            Node(
                nodes.run_ngopt,
                inputs=["problems", "params:performance", "params:advice", "params:selector_study"],
                outputs="ngopt_runs",
                name="run_ngopt",
            ),
            *(
                Node(write, inputs=inputs, outputs=section, name=f"write_{section}")
                for section, (write, inputs) in zip(sections, SECTIONS.values(), strict=True)
            ),
            Node(
                draw_figures,
                inputs=sections,
                outputs="selector_study_figures",
                name="draw_study_figures",
            ),
            Node(
                report_nodes.compose_study_report,
                inputs=[_STUDY, "selector_study_figures", *sections],
                outputs="selector_study_report",
                name="compose_study_report",
            ),
        ]
    )
