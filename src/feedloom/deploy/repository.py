"""Commits and pushes an archive."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from feedloom.deploy.git import Git, GitError, check_remote
from feedloom.domain.errors import FeedloomError


def is_remote(root: str) -> bool:
    """Tell whether this is a git URL, or the path of a bare repository."""
    if (path := Path(root)).is_dir():
        return (path / "HEAD").is_file() and (path / "objects").is_dir()
    return bool(re.match(r"\w[\w+]*://|[\w.-]+@[\w.-]+:", root))


class Checkout:
    def __init__(self, folder: Path, secrets: Mapping[str, str]) -> None:
        self.folder = folder
        self._git = git = Git(folder)
        self._theirs: str | None = None
        try:
            own = git.run("symbolic-ref", "--short", "HEAD")
            self._remote = git.run("config", "--default", "origin", "--get", f"branch.{own}.remote")
            upstream = git.run("config", "--default", own, "--get", f"branch.{own}.merge")
            git.log_in(git.run("remote", "get-url", self._remote), secrets)
        except GitError as error:
            raise FeedloomError(
                f"--push needs a git branch with a remote in {folder} ({error})"
            ) from None
        self._branch = upstream.removeprefix("refs/heads/")
        git.set_default_identity()

    @classmethod
    def clone(cls, url: str, folder: Path, secrets: Mapping[str, str]) -> Self:
        check_remote(url)
        git = Git(Path())
        git.log_in(url, secrets)
        git.run("clone", "--quiet", "--depth=1", "--", url, str(folder))
        return cls(folder, secrets)

    def catch_up(self) -> None:
        self._theirs = self._git.fetch(self._remote, self._branch)
        try:
            if self._theirs:
                self._git.run("merge", "--quiet", "--ff-only", self._theirs)
        except GitError as error:
            raise FeedloomError(
                f"{self.folder} cannot catch up with {self._remote}/{self._branch}, so nothing was "
                f"changed. Merge or reset it first ({error})"
            ) from None

    def commit(self, paths: Sequence[str], message: str) -> None:
        """Commit these paths alone. Whatever else the user has staged stays staged."""
        self._git.run("add", "--all", "--", *paths)
        if self._git.run("diff", "--cached", "--name-only", "--", *paths):
            self._git.run("commit", "--quiet", "--message", message, "--", *paths)

    def push(self) -> bool:
        """Push the branch. Return False if there was nothing to push."""
        if (ours := self._git.run("rev-parse", "HEAD")) == self._theirs:
            return False
        self._git.push(self._remote, ours, self._branch)
        return True
