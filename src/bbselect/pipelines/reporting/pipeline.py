from kedro.pipeline import Node, Pipeline

from bbselect.pipelines import modeling
from bbselect.pipelines.reporting import nodes
from bbselect.pipelines.wiring import PLAIN, Wiring
from bbselect.reports.page import draw_figures
from bbselect.reports.study.correlations import relate_features_to_performance
from bbselect.reports.study.explanations import describe_reasons
from bbselect.reports.study.explorer import explore_problems
from bbselect.reports.study.landscapes import describe_landscapes
from bbselect.reports.study.modules import describe_modules
from bbselect.reports.study.optimizers import compare_optimizers
from bbselect.reports.study.own_solvers import assess_own_solvers
from bbselect.reports.study.portfolios import describe_portfolios
from bbselect.reports.study.provenance import describe_feature_audit, describe_run
from bbselect.reports.study.replication import describe_replication
from bbselect.reports.study.rounds import describe_rounds
from bbselect.reports.study.runtimes import compare_runtimes
from bbselect.reports.study.standings import rank_optimizers
from bbselect.reports.study.suites import describe_suites
from bbselect.reports.study.terms import define_terms
from bbselect.reports.study.training_sets import describe_training_sets, tabulate_diversity
from bbselect.reports.study.transfer import describe_transfer
from bbselect.reports.study.trials import try_selectors
from bbselect.selection.portfolios.tables import search_portfolios

# The report from top to bottom: the answers, their evidence, and then how it was all made.
_SECTIONS = [
    "answers_section",
    "terms_section",
    "solvers_section",
    "own_solvers_section",
    "wins_section",
    "explorer_section",
    "selectors_section",
    "training_sets_section",
    "portfolios_section",
    "modules_section",
    "runtimes_section",
    "landscapes_section",
    "correlations_section",
    "replication_section",
    "feature_audit_section",
    "run_section",
    "settings_section",
]


def create_pipeline(wiring: Wiring = PLAIN) -> Pipeline:
    on_suites = []
    if wiring.suites:
        inputs = ["problems", "performance", "runs", *["round_runs"] * wiring.rounds]
        on_suites.append(Node(describe_suites, inputs, "suites_section", name="describe_suites"))
    if wiring.transfer:
        inputs = ["transfer_scores", "transfer_choices", "performance"]
        on_suites.append(
            Node(describe_transfer, inputs, "transfer_section", name="describe_transfer")
        )
    sections = list(_SECTIONS)
    further = ["own_solvers_section", "modules_section"]
    if wiring.suites:
        sections.insert(sections.index("wins_section"), "suites_section")
    if wiring.transfer:
        sections.insert(sections.index("training_sets_section"), "transfer_section")
        further.append("transfer_section")
    on_reasons = []
    if wiring.explanations:
        inputs = ["feature_importances", "explanations"]
        on_reasons.append(
            Node(describe_reasons, inputs, "reasons_section", name="describe_reasons")
        )
        sections.insert(sections.index("training_sets_section"), "reasons_section")
    on_rounds = []
    if wiring.rounds:
        inputs = ["problems", "round_performance", "performance"]
        on_rounds.append(Node(describe_rounds, inputs, "rounds_section", name="describe_rounds"))
        sections.insert(sections.index("solvers_section"), "rounds_section")
    reserved = [] if wiring.rounds else ["reserved_problems"]
    return Pipeline(
        [
            # These tables of `modeling` are not stored, and `try_selectors` needs them again.
            modeling.create_pipeline(wiring).only_nodes_with_outputs(
                "selector_features", *reserved
            ),
            *on_rounds,
            *on_reasons,
            *on_suites,
            Node(
                search_portfolios,
                ["performance", "problems"],
                ["best_portfolios", "portfolio_members"],
                name="search_portfolios",
            ),
            Node(
                nodes.estimate_module_effects,
                ["performance", "params:performance"],
                "module_effects",
                name="estimate_module_effects",
            ),
            Node(
                nodes.shortlist_optimizers,
                ["performance", "portfolio_members", "params:performance"],
                "shortlist",
                name="shortlist_optimizers",
            ),
            Node(
                nodes.find_crowded_sets,
                ["instance_sets", "selected_features", "params:instance_selection"],
                "crowded_sets",
                name="find_crowded_sets",
            ),
            Node(
                rank_optimizers,
                ["problems", "performance", "portfolio_aocc", "shortlist"],
                "standings",
                name="rank_optimizers",
            ),
            Node(
                try_selectors,
                [
                    "standings",
                    "selectors",
                    "instance_sets",
                    "selector_features",
                    "portfolio_aocc",
                    "gap_closed",
                    "crowded_sets",
                    *reserved,
                ],
                "selector_trials",
                name="try_selectors",
            ),
            Node(
                nodes.answer_questions,
                [
                    "standings",
                    "selector_trials",
                    "performance",
                    "best_portfolios",
                    "shortlist",
                    "params:modeling",
                    "params:instance_selection",
                    *further,
                ],
                "answers_section",
                name="answer_questions",
            ),
            Node(
                define_terms,
                ["standings", "problems", "instance_sets"],
                "terms_section",
                name="define_terms",
            ),
            Node(
                nodes.describe_wins,
                [
                    "standings",
                    "problems",
                    "performance",
                    "selected_features",
                    "shortlist",
                    "params:features",
                ],
                "wins_section",
                name="describe_wins",
            ),
            Node(
                explore_problems,
                [
                    "problems",
                    "selected_features",
                    "performance",
                    "instance_sets",
                    "crowded_sets",
                    "standings",
                    "shortlist",
                ],
                "explorer_section",
                name="explore_problems",
            ),
            Node(
                tabulate_diversity,
                ["set_diversity", "crowded_sets"],
                "diversity_table",
                name="tabulate_diversity",
            ),
            Node(
                nodes.check_claims,
                [
                    "problems",
                    "performance",
                    "portfolios",
                    "feature_audit",
                    "set_diversity",
                    "gap_closed",
                    "crowded_sets",
                    "portfolio_aocc",
                    "params:performance",
                ],
                "replication",
                name="check_claims",
            ),
            Node(
                describe_landscapes,
                ["problems", "selected_features"],
                "landscapes_section",
                name="describe_landscapes",
            ),
            Node(
                describe_training_sets,
                [
                    "problems",
                    "selected_features",
                    "instance_sets",
                    "diversity_table",
                    "crowded_sets",
                ],
                "training_sets_section",
                name="describe_training_sets",
            ),
            Node(
                compare_optimizers,
                ["standings", "performance", "portfolios", "shortlist"],
                "solvers_section",
                name="compare_solvers",
            ),
            Node(
                describe_portfolios,
                ["best_portfolios", "portfolio_members", "performance", "shortlist"],
                "portfolios_section",
                name="describe_portfolios",
            ),
            Node(
                describe_modules,
                ["module_effects", "performance"],
                "modules_section",
                name="describe_modules",
            ),
            Node(
                assess_own_solvers,
                ["problems", "performance", "shortlist"],
                "own_solvers_section",
                name="assess_own_solvers",
            ),
            Node(
                compare_runtimes,
                ["runtime_ecdf", "runtime_ert", "shortlist"],
                "runtimes_section",
                name="compare_runtimes",
            ),
            Node(
                relate_features_to_performance,
                ["selected_features", "performance", "shortlist"],
                "correlations_section",
                name="relate_features_to_performance",
            ),
            Node(
                nodes.compare_selectors,
                [
                    "gap_closed",
                    "crowded_sets",
                    "standings",
                    "selector_trials",
                    "params:modeling",
                    "params:instance_selection",
                ],
                "selectors_section",
                name="compare_selectors",
            ),
            Node(
                describe_replication,
                ["replication", "problems"],
                "replication_section",
                name="describe_replication",
            ),
            Node(
                describe_feature_audit,
                "feature_audit",
                "feature_audit_section",
                name="describe_feature_audit",
            ),
            Node(describe_run, ["performance", "features"], "run_section", name="describe_run"),
            Node(
                nodes.list_settings,
                {
                    "results": "performance",
                    "versions": "package_versions",
                    "generation": "params:generation",
                    "performance": "params:performance",
                    "measure": "params:measure",
                    "features": "params:features",
                    "feature_selection": "params:feature_selection",
                    "instance_selection": "params:instance_selection",
                    "modeling": "params:modeling",
                    "transfer": "params:transfer",
                },
                "settings_section",
                name="list_settings",
            ),
            Node(draw_figures, sections, "figures", name="draw_figures"),
            Node(
                nodes.compose_report,
                [
                    "problems",
                    "performance",
                    "params:performance",
                    "params:measure",
                    "figures",
                    *sections,
                ],
                "report",
                name="compose_report",
            ),
        ]
    )
