"""Real git repositories, and archives as a consumer reads them."""

import json
import os
import subprocess

_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    **{f"GIT_{role}_NAME": "Ada" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "ada@ada.example" for role in ("AUTHOR", "COMMITTER")},
}


def git(folder, *args):
    command = ["git", "-C", folder, *args]
    result = subprocess.run(command, env=os.environ | _ENVIRONMENT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def bare_repository(path):
    git(path.parent, "init", "--bare", "--initial-branch=main", path)
    return path


def clone(remote, folder):
    git(remote.parent, "clone", remote, folder)
    git(folder, "checkout", "-B", "main")
    return folder


def push_all(folder):
    """False if there was nothing to commit."""
    git(folder, "add", "--all")
    if not git(folder, "status", "--porcelain"):
        return False
    git(folder, "commit", "-m", "Update")
    git(folder, "push", "origin", "HEAD:main")
    return True


def load(path):
    return json.loads(path.read_text("utf-8"))


def timeline(feed):
    files = (feed / "data" / entry["fname"] for entry in load(feed / "index.json")["data"])
    return [item for file in files for item in load(file)["timeline"]]


def titles(feed):
    return sorted(item["title"] for item in timeline(feed))


def snapshot(folder):
    """Each file's bytes and time of modification."""
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {str(p.relative_to(folder)): (p.read_bytes(), p.stat().st_mtime_ns) for p in files}
