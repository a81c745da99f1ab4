"""Train the policy of the optimizer `auto`."""

from bbselect.pipelines.policy.parameters import PolicyParameters
from bbselect.pipelines.policy.pipeline import create_pipeline

__all__ = ["PolicyParameters", "create_pipeline"]
