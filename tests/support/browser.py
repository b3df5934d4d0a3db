"""Real Chromium. It can reach loopback alone."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

AXE = Path(__file__).parents[1] / "generators/node_modules/axe-core/axe.min.js"
_OPTIONS = [
    *("--disable-gpu", "--disable-quic", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*",
]


@contextmanager
def chromium():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_OPTIONS)
        yield browser
        browser.close()


def violations(page):
    if not AXE.exists():
        pytest.skip("axe-core is not installed; run `make generators`")
    page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("axe.run({exclude: ['.text > *']}, {preload: false})")["violations"]
    return [(rule["id"], rule["nodes"][0]["html"]) for rule in found]
