"""What is needed both to write the community in tests/formats and to check it afterwards."""

import errno
import time

from support.hosts import Host, Reply

WEEKS = ("2025-03-02", "2025-03-09", "2025-03-16")


class KnownHost(Host):
    """The host of the stored community's blogs, whose port is part of their addresses."""

    def __init__(self):
        """Waits for its turn, since tests that run side by side all need this one port."""
        deadline = time.monotonic() + 120
        while True:
            try:
                super().__init__()
                return
            except OSError as error:
                if error.errno != errno.EADDRINUSE or time.monotonic() > deadline:
                    raise
                time.sleep(0.1)

    def server_bind(self):
        self.server_address = ("127.0.0.1", 18471)
        super().server_bind()

    def break_two_blogs(self):
        self.serve("/failing", Reply(status=500))
        self.serve("/gone", Reply(status=410))


def listings(site, readers=True):
    """What the listing commands print, by command, less the values that depend on today's date."""
    found = {
        "posts --all": _by("id", site.json("posts", "--all")),
        "feeds": _by("url", site.json("feeds"), "next_fetch_at"),
        "members": _by("name", site.json("members"), "active", "streak"),
        "approve": _by("url", site.json("approve")),
    }
    for day in WEEKS:
        found[f"week {day}"] = _by("name", site.json("week", day)["members"])
    if readers:
        found["users"] = _by("name", site.json("users"))
        found |= _reading(site, "by default")
        site.run("login", "kim")
        found |= _reading(site, "as kim")
        site.run("logout")
    return found


def _reading(site, who):
    posts = site.json("browse", 99)
    return {
        f"following {who}": _by("url", site.json("following")),
        f"browse {who}": {post["id"]: {k: post[k] for k in ("title", "read")} for post in posts},
    }


def _by(key, rows, *left_out):
    keyed = {row[key]: {k: v for k, v in row.items() if k not in left_out} for row in rows}
    assert len(keyed) == len(rows)
    return keyed
