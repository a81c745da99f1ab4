import socket

import pytest

from bbselect.datasets import cluster
from bbselect.errors import InputError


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
