"""Runs git, with no token in its arguments and no change to anyone's settings."""

import base64
import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from feedloom.domain.errors import FeedloomError
from feedloom.domain.secrets import without_credentials
from feedloom.domain.text import one_line

_TOKEN = "FEEDLOOM_GIT_TOKEN"
_SECONDS = 900
# Inside a git hook, these would lead to the user's own repository.
_LOCATIONS = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_COMMON_DIR",
)
_IDENTITY = {"user.name": "feedloom", "user.email": "feedloom@feedloom.invalid"}


class GitError(FeedloomError):
    pass


class PushRejected(GitError):
    """The branch has a commit that ours does not follow."""


def check_remote(url: str) -> None:
    if re.match(r"https?://[^/]*@", url):
        raise FeedloomError(
            f"give {without_credentials(url)} without a user or token, which every process could "
            f"read; put the token in {_TOKEN}"
        )


class Git:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._settings: dict[str, str] = {}

    def log_in(self, url: str, secrets: Mapping[str, str]) -> None:
        """Have git send the token to this address only, passing it through the environment."""
        if (token := secrets.get(_TOKEN)) and re.match("https?://", url):
            pair = base64.b64encode(f"x-access-token:{token}".encode()).decode()
            self._settings[f"http.{url}.extraHeader"] = f"Authorization: Basic {pair}"

    def set_default_identity(self) -> None:
        for key, value in _IDENTITY.items():
            if not self.run("config", "--default", "", "--get", key):
                self._settings[key] = value

    def run(self, *args: str, given: str = "") -> str:
        environment = {k: v for k, v in os.environ.items() if k not in _LOCATIONS}
        inherited = int(environment.get("GIT_CONFIG_COUNT") or 0)
        for number, (key, value) in enumerate(self._settings.items(), start=inherited):
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        environment |= {
            "GIT_CONFIG_COUNT": str(inherited + len(self._settings)),
            "GIT_LITERAL_PATHSPECS": "1",
            "GIT_TERMINAL_PROMPT": "0",
        }
        try:
            result = subprocess.run(
                ["git", *args],
                cwd=self._folder,
                env=environment,
                input=given.encode(errors="surrogateescape"),
                capture_output=True,
                timeout=_SECONDS,
            )
        except FileNotFoundError:
            raise FeedloomError("this needs git, which is not installed") from None
        except subprocess.TimeoutExpired:
            raise GitError(f"git {args[0]} gave no answer in {_SECONDS // 60} minutes") from None
        if result.returncode:
            said = (result.stdout + result.stderr).decode(errors="replace")
            said = re.sub(r"(?m)^hint:.*|(?<=://)[^/\s]*@", "", said)
            rejected = args[0] == "push" and re.search(
                r"\[rejected\]|failed to update ref|incorrect old", said
            )
            raise (PushRejected if rejected else GitError)(
                f"git {args[0]} failed: {one_line(said, 600)}"
            )
        return result.stdout.decode(errors="surrogateescape").removesuffix("\n")

    def push(self, remote: str, commit: str, branch: str) -> None:
        """Push a commit to a branch, never by force."""
        try:
            self.run("push", "--porcelain", "--", remote, f"{commit}:refs/heads/{branch}")
        except PushRejected:
            raise PushRejected(
                f"someone pushed to {branch} meanwhile; nothing was overwritten"
            ) from None

    def fetch(self, remote: str, branch: str, *options: str) -> str | None:
        """Fetch a branch and return its commit, or None if there is no such branch."""
        if not self.run("ls-remote", "--", remote, f"refs/heads/{branch}"):
            return None
        self.run("fetch", "--quiet", "--no-tags", *options, "--", remote, f"refs/heads/{branch}")
        return self.run("rev-parse", "FETCH_HEAD")
