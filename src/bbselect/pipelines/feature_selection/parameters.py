from typing import Annotated

from pydantic import Field

from bbselect.pipelines.parameters import Parameters


class FeatureSelectionParameters(Parameters):
    correlation_threshold: Annotated[float, Field(gt=0, le=1)]
    absolute_correlation: bool
    drop_constant: bool
