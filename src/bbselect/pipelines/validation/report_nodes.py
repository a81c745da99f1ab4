"""The node that passes the validation's tables and parameters on to its report."""

from collections.abc import Mapping

import pandas as pd

from bbselect.pipelines.validation.parameters import ValidationParameters
from bbselect.reports.page import Section, drawings, settings_section
from bbselect.reports.style import Drawing
from bbselect.reports.validation import page


def describe_agreement(
    functions: pd.DataFrame,
    features: pd.DataFrame,
    placed: pd.DataFrame,
    against_libraries: pd.DataFrame,
    paired: pd.DataFrame,
    against_published: pd.DataFrame,
    parameters: ValidationParameters,
    versions: Mapping[str, str],
) -> tuple[list[Section], dict[str, Drawing]]:
    """Return the sections of the page, and their figures."""
    uses_installed_cobyla = "RCobyla" in parameters.algorithms and not parameters.cobyla_python
    sections = [
        page.describe_functions(functions),
        page.describe_features(features),
        page.describe_library_runs(placed, against_libraries, uses_installed_cobyla),
        page.describe_published_runs(paired, against_published),
        settings_section(parameters.model_dump(), versions),
    ]
    return sections, drawings(sections)
