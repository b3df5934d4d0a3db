"""Build a demo site from five fictional blogs, or from the blogs that you name."""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from blog_files import Blog
from sample_blogs import HOST, serve_blogs

MARKER = ".feedloom-demo"

OWN_SETTINGS = 'title = "My planet"\n'
SAMPLE_SETTINGS = f"""\
title = "Planet Sampler"
description = "Five fictional blogs on code, gardens, night trams and paper."

[fetch]
allow_networks = ["{HOST}/32"]  # the sample blogs are served from this machine

[community]
signup = "open"
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urls", nargs="*", metavar="URL", help="a blog's home page or feed")
    parser.add_argument("--dir", type=Path, default="demo", help="the site's folder (default demo)")
    args = parser.parse_args()
    try:
        code = run(args.dir, OWN_SETTINGS, args.urls) if args.urls else run_samples(args.dir)
    except OSError as error:
        print(error, file=sys.stderr)
        return 1
    if code == 0:
        print(f"\nTo view the site, run:\n\n    {command(args.dir, 'serve', '--preview')}\n")
        print(f"To be its organiser:\n\n    {command(args.dir, 'invite', '--organiser')}\n")
    return code


def run_samples(site: Path) -> int:
    with serve_blogs() as blogs:
        return run(site, SAMPLE_SETTINGS + "".join(map(tables, blogs)), [])


def tables(blog: Blog) -> str:
    # A mix shows that a home page is enough: feedloom finds the feed.
    url = blog.feed_url if blog.format == "rss" else blog.url
    member = json.dumps(blog.author, ensure_ascii=False)
    joined = (datetime.now(UTC) - timedelta(weeks=5)).date()
    return (
        f'\n[[source]]\nurl = "{url}"\nmember = {member}\ncollections = ["{blog.collection}"]\n'
        f'\n[[member]]\nname = {member}\nbio = "{blog.bio}"\njoined = {joined}\n'
    )


def run(site: Path, settings: str, urls: list[str]) -> int:
    start_afresh(site)
    (site / "feedloom.toml").write_text(settings, encoding="utf-8")
    return subprocess.call([sys.executable, "-m", "feedloom", "--site", str(site), "run", *urls])


def start_afresh(site: Path) -> None:
    if (site / MARKER).is_file():
        shutil.rmtree(site)
    elif site.exists():
        raise FileExistsError(
            f"The demo did not make {site}, so it will not replace it. "
            "Move it, or name another folder with --dir."
        )
    site.mkdir(parents=True)
    (site / MARKER).write_text("The demo made this folder, and deletes it on its next run.\n")


def command(site: Path, *arguments: str) -> str:
    feedloom = os.path.relpath(Path(sys.executable).with_name("feedloom"))
    return shlex.join([feedloom, "--site", str(site), *arguments])


if __name__ == "__main__":
    sys.exit(main())
