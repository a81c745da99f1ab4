"""As `sitecustomize`, makes each Python process see no extras, and no network beyond loopback."""

import os
import socket
import sys

# Not kedro-viz: Kedro loads it through its entry point, as long as that is installed.
EXTRAS = """asf cma cocoex cocopp gomea iohinspector minionpy modcma modde nevergrad
nlopt numdifftools orivex pflacco pymoo SALib"""
_LOOPBACK = (None, "127.0.0.1", "::1", "localhost")


def refuse_other_hosts(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and arguments[0].type == socket.SOCK_STREAM:
        host = arguments[1][0] if isinstance(arguments[1], tuple) else None
    else:
        return
    if host not in _LOOPBACK:
        os.write(2, f"PHONED {host}\n".encode())
        raise OSError(f"No network for {host}")


sys.modules.update(dict.fromkeys(EXTRAS.split()))
sys.addaudithook(refuse_other_hosts)
