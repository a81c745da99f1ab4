"""Start `kedro viz run` on 127.0.0.1, and print its answers and the hosts that it asked for.

Its requests go to a proxy here, which notes them and passes none on.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.request import ProxyHandler, build_opener

asked = []


class RefusingProxy(BaseHTTPRequestHandler):
    def do_GET(self):
        asked.append(self.path)
        self.send_error(403)

    do_CONNECT = do_POST = do_GET


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def get(port, path):
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/api/{path}") as response:
        return json.load(response)


def wait_for_graph(server, port):
    for _ in range(600):
        assert server.poll() is None, "kedro viz has ended"
        try:
            return get(port, "main")
        except OSError:
            time.sleep(0.2)
    raise TimeoutError("kedro viz does not answer")


if __name__ == "__main__":
    proxy = ThreadingHTTPServer(("127.0.0.1", 0), RefusingProxy)
    Thread(target=proxy.serve_forever, daemon=True).start()
    address, port = f"http://127.0.0.1:{proxy.server_port}", free_port()
    proxies = {"http_proxy": address, "https_proxy": address, "no_proxy": "127.0.0.1"}
    server = subprocess.Popen(
        [sys.argv[1], "viz", "run", "--no-browser", "--host=127.0.0.1", f"--port={port}"],
        env=os.environ | proxies,
        start_new_session=True,
    )
    try:
        graph = wait_for_graph(server, port)
        nodes = (node for node in graph["nodes"] if node["type"] == "data")
        datasets = {node["name"]: get(port, f"nodes/{node['id']}") for node in nodes}
        version = get(port, "version")
    finally:
        os.killpg(server.pid, signal.SIGKILL)
    print(json.dumps({"graph": graph, "datasets": datasets, "version": version, "asked": asked}))
