"""Serve the fictional blogs on this machine, one port each."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from hashlib import sha256
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Thread

from blog_files import FOLDER, Blog, read_blog
from blog_pages import render

# Blogs differ by port because macOS answers on no other loopback address.
HOST = "127.0.0.1"
# Fixed, so that a second run finds the same sources.
FIRST_PORT = 8741


@contextmanager
def serve_blogs() -> Iterator[list[Blog]]:
    """Serve every sample blog until the block ends. Raise OSError if a port is taken."""
    now = datetime.now(UTC).replace(second=0, microsecond=0)
    blogs = []
    with ExitStack() as stack:
        for port, path in enumerate(sorted(FOLDER.glob("*.toml")), FIRST_PORT):
            blog = read_blog(path, f"http://{HOST}:{port}/", now)
            server = stack.enter_context(_Server(blog, port))
            # Stopping takes one poll, and the default is half a second for each blog.
            Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
            stack.callback(server.shutdown)
            blogs.append(blog)
        yield blogs


# Not http.server's HTTPServer: it looks up the host's name, which can stall for seconds.
class _Server(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True

    def __init__(self, blog: Blog, port: int) -> None:
        self.origin = blog.url.removesuffix("/")
        self.pages = render(blog)
        try:
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            raise OSError(
                f"Cannot serve a sample blog on {HOST}:{port}: {error.strerror}. "
                "Free that port and try again."
            ) from error


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        page = self.server.pages.get(self.server.origin + self.path.partition("?")[0])
        if page is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        body = page.text.encode()
        etag = f'"{sha256(body).hexdigest()[:16]}"'
        unchanged = etag in self.headers.get("If-None-Match", "")
        self.send_response(HTTPStatus.NOT_MODIFIED if unchanged else HTTPStatus.OK)
        self.send_header("ETag", etag)
        self.send_header("Content-Type", f"{page.media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if not unchanged:
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Stay quiet, because request lines would bury feedloom's own output."""
