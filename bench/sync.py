"""Times feedloom's sync beside the `reader` package, on the same fake blogs. Needs Linux."""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reader import make_reader

PORT = 8900
READER_SYNC = "import reader, sys; reader.make_reader(sys.argv[1]).update_feeds(scheduled=False)"


@contextmanager
def blogs(count: int, folder: Path) -> Iterator[list[str]]:
    urls = folder / "urls.txt"
    command = [sys.executable, Path(__file__).with_name("blog_server.py")]
    command += ["--feeds", str(count), "--port", str(PORT), "--urls", urls]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            if not server.stdout.readline():
                sys.exit("The blog server did not start.")
            yield urls.read_text().split()
        finally:
            server.terminate()


def seconds(command: list[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def compare(folder: Path, urls: list[str]) -> None:
    sources = "".join(f'[[source]]\nurl = "{url}"\n' for url in urls)
    (folder / "feedloom.toml").write_text(f'[fetch]\nallow_networks = ["127.0.0.0/8"]\n{sources}')
    feedloom = [sys.executable, "-m", "feedloom", "--site", folder]
    database = folder / "reader.sqlite"
    with make_reader(str(database)) as peer:
        for url in urls:
            peer.add_feed(url)

    print(f"{'Work':<34}{'feedloom':>10}{'reader':>10}{'Ratio':>8}")
    rounds = {"Cold sync": 0, "Nothing changed": 0, "50 feeds with a new post": 50}
    for work, changed in rounds.items():
        urllib.request.urlopen(f"http://127.0.0.1:{PORT}/_advance?feeds={changed}").close()
        ours = seconds([*feedloom, "sync", "--force"])
        theirs = seconds([sys.executable, "-c", READER_SYNC, database])
        print(f"{work:<34}{ours:>8.2f} s{theirs:>8.2f} s{theirs / ours:>7.1f}×", flush=True)

    listed = json.loads(subprocess.check_output([*feedloom, "posts", "--json"]))
    with make_reader(str(database)) as peer:
        expected = sorted((entry.link, entry.title) for entry in peer.get_entries())
    if sorted((post["url"], post["title"]) for post in listed) != expected:
        sys.exit("The two did not store the same posts.")
    print(f"Both hold the same {len(listed):,} posts. {os.cpu_count()} {platform.machine()} cores.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--feeds", type=int, default=1000)
    feeds = parser.parse_args().feeds
    with tempfile.TemporaryDirectory() as scratch, blogs(feeds, Path(scratch)) as urls:
        compare(Path(scratch), urls)


if __name__ == "__main__":
    main()
