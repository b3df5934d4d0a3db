"""A page as real Chromium has it once its scripts have run. It can reach loopback alone."""

import shutil
import subprocess

import pytest
from selectolax.lexbor import LexborHTMLParser


def rendered(url, profile):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    options = (
        "--headless --no-sandbox --disable-gpu --disable-quic --no-first-run --no-proxy-server "
        "--disable-background-networking --disable-component-update --disable-sync --dump-dom"
    )
    command = [
        *(chromium, *options.split(), f"--user-data-dir={profile}"),
        *("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*", url),
    ]
    return LexborHTMLParser(subprocess.run(command, capture_output=True, timeout=120).stdout)
