import os
import threading

import pyarrow as pa
from joblib import cpu_count
from threadpoolctl import threadpool_info, threadpool_limits

from bbselect.pipelines.modeling import nodes


def test_one_worker_trains_on_one_core(study, monkeypatch):
    fit, threads, pool_sizes = nodes.fit_selector, set(), set()

    def watched(*arguments, **options):
        threads.add(threading.get_ident())
        pool_sizes.update([pa.cpu_count(), *(pool["num_threads"] for pool in threadpool_info())])
        return fit(*arguments, **options)

    monkeypatch.setattr(nodes, "fit_selector", watched)
    with threadpool_limits(2):
        study.run("modeling")
    assert len(threads) == 1
    assert pool_sizes == {1}


def test_far_more_workers_than_cores_are_refused(study):
    most = 4 * cpu_count()
    assert f"from 1 to {most} " in study.run("modeling", f"workers={most + 1}", status=1)


def test_a_run_leaves_the_environment_as_it_was(study, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "7")
    monkeypatch.delenv("OPENBLAS_NUM_THREADS")
    study.run("generation")
    assert os.environ["OMP_NUM_THREADS"] == "7"
    assert "OPENBLAS_NUM_THREADS" not in os.environ
