"""A built site on a plain static host, under a sub-path."""

import mimetypes
from urllib.parse import quote

from support.hosts import Reply


def publish(site, host, prefix="/some/where/"):
    for name, data in site.files("public").items():
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        path = prefix + quote(name.removeprefix("public/"))
        for spelling in {path, path.removesuffix("index.html")}:
            host.serve(spelling, Reply(data, headers={"Content-Type": kind}))
    routes = host.routes
    host.routes = _WithoutQuery(routes)
    return host.base + prefix


class _WithoutQuery(dict):
    def get(self, path, default=None):
        return super().get(path.partition("?")[0], default)
