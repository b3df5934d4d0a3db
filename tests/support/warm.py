"""Starts commands warm: each is forked from a server that has imported feedloom already.

A warm command is still a process of its own, with its own environment, folder, streams and exit
status. It is spared only the imports, which are most of the time that a short command takes.
"""

import atexit
import json
import os
import selectors
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path

# These commands call `feedloom.web.set_up`, so their server must not have imported the store.
WEB_COMMANDS = {"serve"}
# These variables are read as Python or a library starts, so a fork cannot change them.
READ_AT_START = ("PYTHON", "LANG", "LC_", "LD_", "SSL_")


@cache
def _fork_server(kind, variables):
    """Return the socket of a server, which is started at first use and ends with the tests."""
    ours, theirs = socket.socketpair()
    with theirs:
        server = subprocess.Popen(
            [sys.executable, "-m", "support.fork_server", str(theirs.fileno()), kind],
            cwd=Path(__file__).parents[1],
            env=dict(variables),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
        )
    atexit.register(server.wait)
    atexit.register(ours.close)
    return ours


class WarmProcess:
    """A running command. It offers the part of `subprocess.Popen` that tests use."""

    def __init__(self, args, cwd, env):
        self.args = [str(arg) for arg in args]
        self.returncode = None
        server = _fork_server(
            "web" if WEB_COMMANDS.intersection(self.args) else "store",
            frozenset(pair for pair in env.items() if pair[0].startswith(READ_AT_START)),
        )
        self._channel, channel = socket.socketpair()
        pipes = [os.pipe(), os.pipe()]
        self.stdout, self.stderr = (os.fdopen(end, encoding="utf-8") for end, _ in pipes)
        theirs = [channel.detach(), *(end for _, end in pipes)]
        socket.send_fds(server, [b"."], theirs)
        for descriptor in theirs:
            os.close(descriptor)
        command = {"args": self.args, "cwd": cwd, "env": env}
        self._channel.sendall(json.dumps(command, default=os.fspath).encode() + b"\n")
        self.pid = self._receive_number()

    def _receive_number(self):
        data = self._channel.recv(4, socket.MSG_WAITALL)
        assert data, "the fork server died"
        return int.from_bytes(data, signed=True)

    def wait(self, timeout=None):
        if self.returncode is None:
            with selectors.DefaultSelector() as selector:
                selector.register(self._channel, selectors.EVENT_READ)
                if not selector.select(timeout):
                    raise subprocess.TimeoutExpired(self.args, timeout)
            with self._channel:
                self.returncode = self._receive_number()
        return self.returncode

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def communicate(self, timeout=None):
        """Unlike Popen's, this kills a command that outlasts the timeout."""
        with self.stdout, self.stderr, ThreadPoolExecutor() as readers:
            texts = [readers.submit(stream.read) for stream in (self.stdout, self.stderr)]
            try:
                self.wait(timeout)
            finally:
                self.kill()
        return tuple(text.result() for text in texts)

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)
