from kedro.pipeline import Node, Pipeline

from bbselect.assessment.run_table import gather_runs, tabulate_ert
from bbselect.pipelines.benchmarking import nodes
from bbselect.reports.page import drawings
from bbselect.running.suite_table import with_best_found


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            Node(
                nodes.list_problems,
                "params:benchmarking",
                "benchmark_problems",
                name="list_problems",
            ),
            Node(
                nodes.search_benchmark,
                ["benchmark_problems", "params:benchmarking"],
                "benchmark_searches",
                name="search_benchmark",
            ),
            Node(
                with_best_found,
                ["benchmark_problems", "benchmark_searches"],
                "benchmark_listing",
                name="fill_least_values",
            ),
            Node(
                nodes.plan_runs,
                ["params:benchmarking", "result_folders", "benchmark_listing"],
                "benchmark_shards",
                name="plan_runs",
            ),
            Node(
                gather_runs,
                ["benchmark_shards", "result_folders", "benchmark_listing"],
                "benchmark_runs",
                name="gather_runs",
            ),
            Node(tabulate_ert, "benchmark_runs", "benchmark_ert", name="tabulate_ert"),
            Node(
                nodes.write_sections,
                [
                    "benchmark_runs",
                    "params:benchmarking",
                    "package_versions",
                    "benchmark_listing",
                    "virtual_bests",
                ],
                "benchmark_sections",
                name="write_sections",
            ),
            Node(
                drawings, "benchmark_sections", "benchmark_figures", name="draw_benchmark_figures"
            ),
            Node(
                nodes.compose_page,
                ["benchmark_sections", "benchmark_figures", "params:benchmarking"],
                "benchmark_report",
                name="compose_page",
            ),
            Node(
                nodes.unpack_coco_folders,
                "benchmark_shards",
                "coco_folders",
                name="unpack_coco_folders",
            ),
            Node(
                nodes.run_cocopp,
                ["coco_folders", "params:benchmarking"],
                "cocopp_pages",
                name="run_cocopp",
            ),
            Node(
                nodes.export_benchmark,
                ["benchmark_runs", "params:benchmarking"],
                "benchmark_export",
                name="export_benchmark",
            ),
        ]
    )
