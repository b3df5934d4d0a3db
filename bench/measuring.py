"""Times a command, with the memory of all its processes."""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_SAMPLE_SECONDS = 0.5


@dataclass(frozen=True)
class Measure:
    seconds: float
    megabytes: int = 0


def measure(*command: object, memory: bool = False) -> Measure:
    """Sampling the memory takes a little time, so it is done only when asked for."""
    peak, done = 0, threading.Event()

    def sample() -> None:
        nonlocal peak
        while not done.wait(_SAMPLE_SECONDS):
            peak = max(peak, sum(map(_kilobytes, _family(process.pid))))

    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    if memory:
        threading.Thread(target=sample, daemon=True).start()
    _, errors = process.communicate()
    seconds = time.perf_counter() - start
    done.set()
    if process.returncode:
        sys.exit(f"{command} failed:\n{errors}")
    return Measure(seconds, peak // 1024)


def median_of_three(*command: object) -> float:
    return sorted(measure(*command).seconds for _ in range(3))[1]


def _family(pid: int) -> Iterator[int]:
    yield pid
    with suppress(OSError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            for child in (thread / "children").read_text().split():
                yield from _family(int(child))


def _kilobytes(pid: int) -> int:
    """Proportional set size: what processes share is counted once."""
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
    return 0
