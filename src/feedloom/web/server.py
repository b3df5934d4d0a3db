"""Serves the built site."""

import os
import threading
from collections.abc import Iterable
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.server import create_server
from whitenoise import WhiteNoise

from feedloom.domain.errors import FeedloomError


def static_site(folder: Path) -> WSGIApplication:
    def not_found(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        page = folder / "404.html"
        start_response("404 Not Found", [("Content-Type", "text/html; charset=utf-8")])
        return [page.read_bytes() if page.is_file() else b"Not found"]

    files: WSGIApplication = WhiteNoise(
        not_found,
        root=folder,
        autorefresh=True,  # builds go on while it serves
        index_file=True,
        max_age=0,
        allow_all_origins=False,
    )

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ["PATH_INFO"]
        private = "/." in path.removeprefix("/.well-known") or "\0" in path
        return (not_found if private else files)(environ, start_response)

    return application


def serve_in_background(folder: Path, host: str, port: int) -> str:
    """Until the process ends. Returns the site's address."""
    try:
        server = create_server(static_site(folder), host=host, port=port, ident="feedloom")
    except (OSError, ValueError) as error:
        why = (
            os.strerror(error.errno).lower()
            if isinstance(error, OSError) and error.errno
            else error
        )
        raise FeedloomError(f"cannot listen on {host}, port {port} ({why}); try --port") from None
    port = getattr(server, "effective_port", port)
    threading.Thread(target=server.run, daemon=True).start()
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"
