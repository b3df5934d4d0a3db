"""Times feedloom beside its peers, and at ten times the size. Needs Linux."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from contestants import Feedloom, Hugo, Reader, blogs, publish_on
from measuring import Measure, median_of_three


def compare(work: str, ours: float, theirs: float, goal: float) -> None:
    print(
        f"| {work} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f}× | {goal:g}× |", flush=True
    )


def report(work: str, *measures: Measure) -> None:
    cells = (
        f"{m.seconds:.2f} s" + (f", {m.megabytes} MB" if m.megabytes else "") for m in measures
    )
    print(f"| {work} | {' | '.join(cells)} |", flush=True)


def settled() -> None:
    """So that one contestant does not wait for the disk to take in what the last one wrote."""
    os.sync()


def peers(folder: Path, feeds: int) -> None:
    print("| Work | feedloom | Peer | Ratio | Goal |")
    with blogs(folder, feeds) as urls:
        ours, peer = Feedloom(folder / "ours", urls), Reader(folder / "reader.sqlite", urls)
        cold, peer_cold = ours.run("sync").seconds, peer.sync()
        compare("Cold sync", cold, peer_cold, 8)
        searched = cold + ours.run("search python").seconds
        compare("Cold sync, then first search", searched, peer_cold + peer.search("python"), 9)
        settled()
        unchanged = median_of_three(*ours.command, "sync", "--force")
        compare("Sync, nothing changed", unchanged, sorted(peer.sync() for _ in range(3))[1], 1.5)

        rival = Hugo(folder / "hugo", ours.posts())
        settled()
        clean = ours.run("build site").seconds
        settled()
        compare("Clean `build site`", clean, rival.build().seconds, 2)
        settled()
        again = rival.build().seconds
        times = []
        for _ in range(3):
            publish_on(1)
            ours.run("sync --force")
            settled()
            times.append(ours.run("build site").seconds)
        compare("`build site` after one new post", sorted(times)[1], again, 8)

        peer.sync()
        publish_on(50)
        compare(
            "Sync, 50 feeds with a new post", ours.run("sync --force").seconds, peer.sync(), 2.5
        )
        peer.check_it_holds(ours.posts())
    with blogs(folder, feeds, "--latency-ms", 100):
        ours.run("sync --force"), peer.sync(workers=16)  # the blogs are back at their first posts
        compare(
            "Nothing changed, 100 ms latency", ours.run("sync --force").seconds, peer.sync(16), 3
        )


def whole_runs(folder: Path, feeds: int) -> None:
    with blogs(folder, feeds) as urls:
        ours = Feedloom(folder / "ours", urls)
        report("A whole `run`, cold", ours.run("run"))
        settled()
        report("A whole `run`, nothing new", ours.run("run --force"))
        ours.configure(search=True)
        ours.run("build site")
        shutil.rmtree(ours.folder / "public/pagefind")
        report("Pagefind, with a build that has nothing else to do", ours.run("build site", True))


def growth(folder: Path, feeds: int) -> None:
    results: dict[str, list[Measure]] = {}
    for count in (feeds, feeds * 10):
        with blogs(folder, count) as urls:
            ours = Feedloom(folder / str(count), urls)
            for work, arguments, news, memory in (
                ("Cold sync", "sync", 0, True),
                ("Clean `build site`", "build site", 0, True),
                ("Clean `build markdown`", "build markdown", 0, True),
                ("Clean `build archive`", "build archive", 0, True),
                ("Sync, one new post", "sync --force", 1, False),
                ("All three outputs, one new post", "build site markdown archive", 0, True),
                ("First `search`", "search python", 0, True),
                ("`search`", "search python thread", 0, False),
                ("`browse`", "browse", 0, False),
                ("`--help`", "--help", 0, False),
            ):
                publish_on(news)
                settled()
                results.setdefault(work, []).append(ours.run(arguments, memory))
            size = (ours.folder / ".feedloom/feedloom.sqlite3").stat().st_size
            print(f"The database of {count:,} feeds holds {size // 2**20:,} MB.", flush=True)
            shutil.rmtree(ours.folder)
    print(f"| Work | {feeds:,} feeds | {feeds * 10:,} feeds |")
    for work, measures in results.items():
        report(work, *measures)


def workers(folder: Path, feeds: int) -> None:
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    import psycopg

    from support.postgres import Postgres, find_programs

    server = Postgres(find_programs())
    try:
        with blogs(folder, feeds, "--latency-ms", 3000, "--posts", 2) as urls:
            for count in (1, 2):
                os.environ["FEEDLOOM_DATABASE_URL"] = url = server.new_database()
                ours = Feedloom(folder / f"workers{count}", urls)
                ours.run("feeds")
                start = time.perf_counter()
                command = [*ours.command, "worker"]
                running = [
                    subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(count)
                ]
                with psycopg.connect(url, autocommit=True) as database:
                    shown = "SELECT count(*) FROM store_post WHERE state = 'shown'"
                    while database.execute(shown).fetchone()[0] < 2 * feeds:
                        time.sleep(0.2)
                report(f"Workers: {count}", Measure(time.perf_counter() - start))
                for process in running:
                    process.terminate()
                    process.wait()
    finally:
        del os.environ["FEEDLOOM_DATABASE_URL"]
        server.close()


def main() -> None:
    parts = {part.__name__: part for part in (peers, whole_runs, growth, workers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(parts)}")
    parser.add_argument("--feeds", type=int, default=1000)
    options = parser.parse_args()
    print(f"{os.cpu_count()} {platform.machine()} cores, Python {platform.python_version()}")
    for name in options.parts or ("peers", "whole_runs"):
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch), options.feeds)


if __name__ == "__main__":
    main()
