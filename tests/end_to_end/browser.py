"""Open pages in headless Chromium, which can reach loopback only."""

import html
import json
import os
import re
import shutil
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from tempfile import TemporaryDirectory
from threading import Thread

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="no chromium on PATH")

_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *("--virtual-time-budget=30000", "--window-size=1200,900", "--dump-dom"),
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]
# A report runs no script, so a page around it does the measuring.
_INSPECTOR = """<iframe src="%s" width="900" onload="
  const page = this.contentDocument, root = page.documentElement;
  document.querySelector('pre').textContent = JSON.stringify({
    text: page.body.innerText,
    images: Array.from(page.images, image => image.naturalWidth),
    scripts: page.scripts.length,
    overflow: root.scrollWidth - root.clientWidth,
  })"></iframe><pre></pre>"""


def rendered(folder, page=""):
    """The document once its scripts have run."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, TemporaryDirectory() as profile:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/{page}"
        try:
            command = [CHROMIUM, *_FLAGS, f"--user-data-dir={profile}", url]
            return subprocess.check_output(command, encoding="utf-8", timeout=180)
        finally:
            server.shutdown()


def inspected(report):
    """Its `text`, the widths of its `images`, its `scripts`, and any sideways `overflow`."""
    report.with_name("inspector.html").write_text(_INSPECTOR % report.name)
    document = rendered(report.parent, "inspector.html")
    return json.loads(html.unescape(re.search("<pre>(.*)</pre>", document, re.DOTALL)[1]))
