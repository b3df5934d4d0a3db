"""Spreads a large build over the cores."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from typing import TypeVar

from feedloom.domain.errors import FeedloomError

T = TypeVar("T")
R = TypeVar("R")

_MOST_PROCESSES = 4


def can_fork() -> bool:
    """Whether forking is safe and useful. Another thread's locks would stay locked in a child."""
    return sys.platform == "linux" and threading.active_count() == 1 and _processes() > 1


def _processes() -> int:
    return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES)


def shared_out(work: Callable[[T], R], jobs: Sequence[T]) -> list[R]:
    """Do the jobs in this process and in forked children, and return the results in any order.

    The children stop if this process dies.
    """
    context = multiprocessing.get_context("fork")
    next_job = context.Value("i", 0)
    parent = os.getpid()

    def take_jobs() -> list[R]:
        results = []
        while parent in (os.getpid(), os.getppid()):
            with next_job.get_lock():
                number, next_job.value = next_job.value, next_job.value + 1
            if number >= len(jobs):
                break
            results.append(work(jobs[number]))
        return results

    def help_out(reader: Connection, writer: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        reader.close()
        try:
            writer.send(take_jobs())
        except (FeedloomError, OSError) as error:
            writer.send(error)

    gc.freeze()  # Otherwise each child's collector would touch, and so copy, all of the memory.
    helpers = []
    try:
        for _ in range(_processes() - 1):
            reader, writer = context.Pipe(duplex=False)
            helpers.append((context.Process(target=help_out, args=(reader, writer)), reader))
            helpers[-1][0].start()
            writer.close()
        results = take_jobs()
        for _, reader in helpers:
            if isinstance(theirs := reader.recv(), Exception):
                raise theirs
            results += theirs
        return results
    except EOFError:
        raise FeedloomError("a process that was building died; build again") from None
    finally:
        for process, _ in helpers:
            if process.pid:
                process.kill()
                process.join()
        gc.unfreeze()
