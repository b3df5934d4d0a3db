"""A git branch on disk, as a place to deploy to."""

import subprocess

from support.repositories import bare_repository, git


class Pages:
    """A git branch, with the face of the other two hosts."""

    url, environment = "gh-pages", {}

    def __init__(self, path):
        self.remote = bare_repository(path)
        self.settings = {"target": "git", "remote": str(path)}

    @property
    def deploys(self):
        return git(self.remote, "rev-list", "--all").split()

    def files(self):
        # One commit is read throughout, since a deploy may move the branch meanwhile.
        tip = git(self.remote, "rev-parse", "gh-pages")
        names = git(self.remote, "ls-tree", "-rz", "--name-only", tip).split("\0")
        show = ["git", "-C", self.remote, "show"]
        return {
            n: subprocess.check_output([*show, f"{tip}:{n}"]) for n in names if n and n[0] != "."
        }
