"""Lock the data folder and limit threads during a run, and end its processes afterwards."""

import os
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import pyarrow as pa
from kedro.framework.context import KedroContext
from kedro.framework.hooks import hook_impl
from threadpoolctl import threadpool_limits

from bbselect.errors import InputError
from bbselect.hooks.configured import run_settings
from bbselect.subprocesses import ONE_THREAD, end_processes
from bbselect.workflow.cluster import close_clusters
from bbselect.workflow.storage import exclusive


class ResourceHooks:
    def __init__(self) -> None:
        self._held = ExitStack()

    @hook_impl
    def after_context_created(self, context: KedroContext) -> None:
        self._context = context

    @hook_impl(wrapper=True)
    def before_pipeline_run(self, run_params: dict[str, Any]) -> Generator[None, Any, Any]:
        """Take the lock before the other hooks run, so that what they check cannot change."""
        # Kedro calls no hook after Ctrl-C, so a notebook may still hold the last run's lock.
        self._held.close()
        if "ParallelRunner" in run_params["runner"]:
            raise InputError(
                "ParallelRunner is not supported, because the long steps already run in parallel. "
                "Leave it out, and set the number of processes with --params workers=N."
            )
        with ExitStack() as held:
            settings = run_settings(self._context, run_params)
            held.enter_context(exclusive(settings.data_dir))
            held.enter_context(_library_threads_limited(settings.workers))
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


@contextmanager
def _library_threads_limited(workers: int | None) -> Iterator[None]:
    """Keep BLAS, OpenMP and Arrow from each starting a thread for every core."""
    with ExitStack() as restore:
        # The variables reach the libraries that are only loaded later in the run.
        for name in ONE_THREAD:
            if name in os.environ:
                restore.callback(os.environ.update, {name: os.environ[name]})
            else:
                restore.callback(os.environ.pop, name, None)
        os.environ.update(ONE_THREAD)
        restore.enter_context(threadpool_limits(1))
        arrow_threads = pa.cpu_count()
        restore.callback(pa.set_cpu_count, arrow_threads)
        pa.set_cpu_count(min(arrow_threads, workers or arrow_threads))
        yield
