"""Linux's fork server. It imports the libraries once, and forks a confined child for each notebook.

It starts as a fresh interpreter, so it has never held an answer, a hidden check, the seed or another
student's code. Its control socket carries one request at a time: start a child, or end it.
"""

import contextlib
import gc
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import Any, NoReturn

from course.runner import child
from course.runner.confine import Guards, die_with_parent


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    settings = json.loads(sys.stdin.read())
    home = os.getcwd()
    try:
        shell = child.prepare()
        with contextlib.suppress(Exception):  # the child runs the setup cell too, and reports its errors
            exec(settings["setup"], {})
        guards = Guards([Path(path) for path in settings["private"]])
        gc.freeze()  # keeps a child's collector from copying the pages it shares
        control.send(json.dumps(guards.gaps).encode())
        while True:
            scratch, channels, _, _ = socket.recv_fds(control, 4096, 2)
            if not scratch:
                return
            server = os.getpid()
            if (pid := os.fork()) == 0:
                control.close()
                _become_child(server, shell, guards, Path(os.fsdecode(scratch)), channels)
            for channel in channels:
                os.close(channel)
            try:
                control.send(str(pid).encode())
                control.recv(1)  # a request to end it, or the end of the grader
            finally:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
            control.send(b"ended")
    except OSError:
        pass  # the grader has gone
    finally:
        shutil.rmtree(home, ignore_errors=True)
        os._exit(0)


def _become_child(server: int, shell: Any, guards: Guards, scratch: Path, channels: list[int]) -> NoReturn:
    try:
        die_with_parent(server)
        child.silence()
        os.chdir(scratch)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
        sys.modules["numpy"].random.seed(0)  # so that a regrade repeats
        guards.apply(scratch)
        child.Child(shell).serve(os.fdopen(channels[0], "rb"), os.fdopen(channels[1], "wb"))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
