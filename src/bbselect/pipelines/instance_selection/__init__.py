"""Choose the sets of problems to train and test on."""

from bbselect.pipelines.instance_selection.parameters import InstanceSelectionParameters
from bbselect.pipelines.instance_selection.pipeline import create_pipeline

__all__ = ["InstanceSelectionParameters", "create_pipeline"]
