"""The sections that compare optimizers, which the pipeline's report and `bb.compare` share."""

from collections.abc import Sequence

from bbselect.assessment.comparison import Comparison
from bbselect.assessment.suite_results import SuiteResults
from bbselect.errors import listing
from bbselect.reports.benchmarking import views
from bbselect.reports.benchmarking.answers import answers_section
from bbselect.reports.benchmarking.budget_blocks import budget_blocks
from bbselect.reports.benchmarking.function_section import function_section
from bbselect.reports.benchmarking.outlier_section import outlier_section
from bbselect.reports.benchmarking.ranking_blocks import ranking_blocks
from bbselect.reports.benchmarking.target_blocks import scaling_section, target_blocks
from bbselect.reports.page import Block, Section

TITLE = "Optimizers compared"


def comparison_sections(
    suites: Sequence[SuiteResults],
    targets: Sequence[float],
    scaling_target: float,
    by_function: bool = True,
) -> list[Section]:
    """Write the answers and their evidence. Most of the drawing is in the views `by_function`."""
    sections = [answers_section(suites)]
    for suite in suites:
        sections += [
            _dimension_section(suite, comparison, targets, by_function)
            for comparison in suite.by_dimension.values()
        ]
        sections.append(outlier_section(suite, is_alone=len(suites) == 1))
        if by_function:
            sections += [
                scaling_section(suite, scaling_target),
                function_section(suite, scaling_target),
            ]
    return sections


def _dimension_section(
    suite: SuiteResults, comparison: Comparison, targets: Sequence[float], by_function: bool
) -> Section:
    blocks: list[Block] = []
    if comparison.left_out:
        blocks.append(
            f"Not every optimizer ran on these functions, so they are left out: "
            f"{listing(comparison.left_out)}."
        )
    if comparison.functions:
        blocks += ranking_blocks(suite, comparison)
        blocks += target_blocks(suite, comparison, targets, by_function)
        blocks += budget_blocks(suite, comparison, by_function)
    return Section(views.dimension_title(suite, comparison), blocks)
