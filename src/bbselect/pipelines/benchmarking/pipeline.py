from kedro.pipeline import Node, Pipeline

from bbselect.pipelines.benchmarking.coco_shards import run_cocopp, unpack_coco_folders
from bbselect.pipelines.benchmarking.experiment import gather_runs, plan_runs
from bbselect.pipelines.benchmarking.nodes import (
    compose_page,
    export_benchmark,
    tabulate_ert,
    write_sections,
)
from bbselect.reports.page import drawings


def create_pipeline() -> Pipeline:
    settings, shards, runs = "params:benchmarking", "benchmark_shards", "benchmark_runs"
    sections, figures = "benchmark_sections", "benchmark_figures"
    return Pipeline(
        [
            Node(plan_runs, [settings, "result_folders"], shards, name="plan_runs"),
            Node(gather_runs, [shards, "result_folders"], runs, name="gather_runs"),
            Node(tabulate_ert, runs, "benchmark_ert", name="tabulate_ert"),
            Node(write_sections, [runs, settings], sections, name="write_sections"),
            Node(drawings, sections, figures, name="draw_benchmark_figures"),
            Node(
                compose_page, [sections, figures, settings], "benchmark_report", name="compose_page"
            ),
            Node(unpack_coco_folders, shards, "coco_folders", name="unpack_coco_folders"),
            Node(run_cocopp, ["coco_folders", settings], "cocopp_pages", name="run_cocopp"),
            Node(export_benchmark, [runs, settings], "benchmark_export", name="export_benchmark"),
        ]
    )
