"""Spreads a large build over the cores."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from feedloom.domain.errors import FeedloomError

T = TypeVar("T")
R = TypeVar("R")

_MOST_PROCESSES = 4


def can_fork() -> bool:
    """Another thread's locks would stay locked in the child."""
    return sys.platform == "linux" and threading.active_count() == 1 and _processes() > 1


def _processes() -> int:
    return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES)


def forked(work: Callable[[T], R], jobs: Sequence[T]) -> Iterator[R]:
    """The results, in any order. Unlike a pool's, these processes end when their parent dies."""
    context = multiprocessing.get_context("fork")
    next_job = context.Value("i", 0)
    readers: list[Any] = []

    def serve(results: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        for reader in readers:
            reader.close()
        while True:
            with next_job.get_lock():
                number, next_job.value = next_job.value, next_job.value + 1
            if number >= len(jobs):
                return None
            try:
                results.send(work(jobs[number]))
            except (FeedloomError, OSError) as error:
                return results.send(error)

    gc.freeze()  # or each child's collector would touch, and so copy, all of the memory
    processes = []
    done = 0
    try:
        for _ in range(_processes()):
            reader, writer = context.Pipe(duplex=False)
            readers.append(reader)
            processes.append(context.Process(target=serve, args=(writer,)))
            processes[-1].start()
            writer.close()
        while readers:
            ready: Any
            for ready in wait(readers):
                try:
                    result = ready.recv()
                except EOFError:
                    readers.remove(ready)
                    continue
                if isinstance(result, Exception):
                    raise result
                done += 1
                yield result
    finally:
        gc.unfreeze()
        for process in processes:
            process.kill()
            process.join()
    if done < len(jobs):
        raise FeedloomError("a process that was building died; the next build finishes its work")
