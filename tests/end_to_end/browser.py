"""Open pages in headless Chromium, which can reach loopback only."""

import os
import shutil
import subprocess
from contextlib import closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from tempfile import TemporaryDirectory
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)  # a busy machine is slow, but no fault

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="no chromium on PATH")

_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]
_DUMP = ("--virtual-time-budget=30000", "--window-size=1200,900", "--dump-dom")
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


def rendered(folder, page=""):
    """The document once its scripts have run."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, TemporaryDirectory() as profile:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/{page}"
        try:
            command = [CHROMIUM, *_FLAGS, *_DUMP, f"--user-data-dir={profile}", url]
            return subprocess.check_output(command, encoding="utf-8", timeout=180)
        finally:
            server.shutdown()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)
        with closing(browser):
            yield browser


@contextmanager
def opened(browser, report, device=LAPTOP):
    """A report as a reader opens it. It must raise no error, and ask for nothing but itself."""
    faults = []
    with browser.new_context(**device) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda sent: sent.url != report.as_uri() and faults.append(sent.url))
        page.goto(report.as_uri())
        yield page
    assert not faults


def overflow(page):
    """By how many pixels the page is wider than the screen."""
    return page.evaluate("document.documentElement.scrollWidth") - page.viewport_size["width"]


def inspected(report):
    """On a phone: its `text`, the widths of its `images`, and any sideways `overflow`."""
    with chromium() as browser, opened(browser, report, PHONE) as page:
        return {
            "text": page.inner_text("body"),
            "images": page.evaluate("Array.from(document.images, image => image.naturalWidth)"),
            "overflow": overflow(page),
        }
