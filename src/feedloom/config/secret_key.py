"""The key that signs a site's log-ins and links. It is made when it is first needed."""

import secrets

from filelock import FileLock

from feedloom.config.site import Site


def secret_key(site: Site) -> str:
    path = site.state_folder / "secret-key"
    with FileLock(path.with_suffix(".lock")):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
