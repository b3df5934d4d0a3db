"""The main loop of a parser process, which answers jobs until its standard input is closed."""

import gc
import sys
from contextlib import suppress

import msgspec

from feedloom.domain import limits
from feedloom.domain.reasons import because
from feedloom.domain.text import one_line
from feedloom.ingest.feeds.jobs import Job, Reading
from feedloom.ingest.feeds.parser import read


def serve() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The process has a lower limit already.
            resource.setrlimit(resource.RLIMIT_DATA, (limits.PARSE_BYTES, limits.PARSE_BYTES))
    gc.freeze()
    gc.set_threshold(50_000)
    jobs, answers = sys.stdin.buffer, sys.stdout.buffer
    while size := int.from_bytes(jobs.read(8)):
        job = msgspec.msgpack.decode(jobs.read(size), type=Job)
        try:
            answer = msgspec.msgpack.encode(read(job))
        except MemoryError:
            answer = msgspec.msgpack.encode(Reading(problem=because("parser_out_of_memory")))
        except Exception as error:  # One bad source never fails the others.
            problem = because(
                "parser_failed", kind=type(error).__name__, detail=one_line(str(error), 100)
            )
            answer = msgspec.msgpack.encode(Reading(problem=problem))
        answers.write(len(answer).to_bytes(8) + answer)
        answers.flush()


if __name__ == "__main__":
    serve()
