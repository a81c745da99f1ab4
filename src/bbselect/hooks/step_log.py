"""Log one short line for each node of a run, in place of Kedro's several."""

import logging
from itertools import count

from kedro.framework.hooks import hook_impl
from kedro.pipeline import Node, Pipeline

_log = logging.getLogger(__name__)


class StepLogHooks:
    def __init__(self) -> None:
        self._steps, self._total = count(1), 0

    @hook_impl
    def before_pipeline_run(self, pipeline: Pipeline) -> None:
        self._steps, self._total = count(1), len(pipeline.nodes)

    @hook_impl
    def before_node_run(self, node: Node) -> None:
        _log.info("[%d/%d] %s", next(self._steps), self._total, node.name)
