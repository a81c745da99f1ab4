"""What a run holds: the lock on its folder, and its worker processes."""

from collections.abc import Generator
from contextlib import ExitStack
from typing import Any

from kedro.framework.context import KedroContext
from kedro.framework.hooks import hook_impl

from bbselect.datasets.cluster import close_clusters
from bbselect.datasets.storage import exclusive
from bbselect.errors import InputError
from bbselect.hooks.configured import run_settings
from bbselect.interpreters import end_processes


class ResourceHooks:
    def __init__(self) -> None:
        self._held = ExitStack()

    @hook_impl
    def after_context_created(self, context: KedroContext) -> None:
        self._context = context

    @hook_impl(wrapper=True)
    def before_pipeline_run(self, run_params: dict[str, Any]) -> Generator[None, Any, Any]:
        """Around the other hooks, so that what they check cannot change under them."""
        self._held.close()  # Kedro calls no hook when a run is interrupted, as in a notebook
        if "ParallelRunner" in run_params["runner"]:
            raise InputError("Shards run in parallel anyway: set `workers`, not ParallelRunner.")
        with ExitStack() as held:
            held.enter_context(exclusive(run_settings(self._context, run_params).data_dir))
            held.callback(end_processes)
            held.callback(close_clusters)
            results = yield
            self._held = held.pop_all()
        return results

    @hook_impl
    def after_pipeline_run(self) -> None:
        self._held.close()

    @hook_impl
    def on_pipeline_error(self) -> None:
        self._held.close()
