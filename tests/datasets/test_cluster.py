import platform
import socket
import sys

import pytest
from llvmlite.binding import get_host_cpu_features

from bbselect.errors import InputError
from bbselect.jit.arithmetic import arithmetic_fingerprint
from bbselect.workflow import cluster
from tests.commands import output_of


def test_a_silent_address_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(InputError, match=f"No Dask scheduler answers at {address}"):
            list(cluster.run_on(address, [("job", int)]))


@pytest.mark.parametrize("package", ["bbselect", "scipy"])
def test_a_worker_with_other_code_computes_nothing(package):
    ours = cluster._installation()
    assert cluster._if_installed_alike(ours, lambda: "result") == "result"
    with pytest.raises(InputError, match=f"a worker has {package}"):
        cluster._if_installed_alike(ours | {package: "0.1"}, pytest.fail)


def test_a_worker_that_rounds_differently_computes_nothing():
    with pytest.raises(InputError, match="rounds differently"):
        cluster._if_installed_alike(cluster._installation() | {"arithmetic": "other"}, pytest.fail)


@pytest.mark.skipif(
    not get_host_cpu_features().get("fma") or platform.libc_ver()[0] != "glibc",
    reason="only glibc on a processor with FMA can pretend to have none",
)
@pytest.mark.parametrize(
    ("variables", "is_alike"),
    [
        ({"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}, True),
        ({"NUMBA_CPU_NAME": "sandybridge", "NUMBA_CPU_FEATURES": ""}, False),
        ({"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA"}, False),
    ],
    ids=["narrower vectors", "no FMA in Numba", "no FMA in glibc"],
)
def test_the_arithmetic_of_another_processor_is_recognised(tmp_path, variables, is_alike):
    script = "from bbselect.jit.arithmetic import *; print(arithmetic_fingerprint())"
    variables = variables | {"NUMBA_CACHE_DIR": str(tmp_path)}
    theirs = output_of(sys.executable, "-c", script, cwd=tmp_path, **variables).strip()
    assert len(theirs) == 16
    assert (theirs == arithmetic_fingerprint()) == is_alike
