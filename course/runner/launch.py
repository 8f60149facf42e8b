"""Starts a process for a student's code, talks to it, and ends it when it oversteps a limit."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import psutil

from course.engine.watchdog import PATIENCE
from course.errors import CourseError
from course.runner import limits

NO_GUARDS = "this system cannot confine student code, which can read and write your files and use the network"

_KEPT_VARIABLES = ["PATH", "SYSTEMROOT", "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "LD_LIBRARY_PATH"]
_KEPT_VARIABLES += ["MPLCONFIGDIR", "XDG_CACHE_HOME", "PYTHONUSERBASE", "LANG"]
_START_SECONDS = 15  # for a process that must import its libraries first


class Ended(Exception):
    """The student's process is gone. The argument is the limit that it passed, if any."""


class Process:
    """One running child."""

    def __init__(
        self, pid: int, requests: IO[bytes], replies: IO[bytes], scratch: Path, end: Callable[[], Any]
    ) -> None:
        self._process, self._requests, self._replies = psutil.Process(pid), requests, replies
        self._scratch, self._end = scratch, end
        self._deadline: tuple[float, float] | None = None  # processor time and wall time
        self._overstepped = ""
        self._warm = False
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        """The child's reply. It has `seconds` to stop by itself, and is killed a little later."""
        allowance = 1.25 * seconds + (3 if self._warm else _START_SECONDS)
        try:
            self._deadline = self._processor_time() + allowance, time.monotonic() + PATIENCE * allowance
            self._requests.write(json.dumps(request).encode() + b"\n")
            self._requests.flush()
            reply = json.loads(self._replies.readline(limits.REPLY_BYTES))
        except (OSError, ValueError, RecursionError, psutil.Error):
            reply = None
        self._deadline, self._warm = None, True
        if not isinstance(reply, dict):
            raise Ended(self._overstepped)
        return reply

    def close(self) -> None:
        self._closed.set()
        self._watcher.join()
        self.kill()
        self._end()
        for pipe in (self._requests, self._replies):
            with contextlib.suppress(OSError):
                pipe.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _processor_time(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system + sum(sum(p.cpu_times()[:2]) for p in self._descendants())

    def _descendants(self) -> list[psutil.Process]:
        # On Windows a virtual environment's python.exe is itself only a parent of the interpreter.
        return self._process.children(recursive=True) if sys.platform == "win32" else []

    def _watch(self) -> None:
        while not self._closed.wait(0.2):
            with contextlib.suppress(psutil.Error):
                self._overstepped = self._limit_passed()
            if self._overstepped:
                self.kill()
                return

    def _limit_passed(self) -> str:
        deadline = self._deadline
        if deadline and (self._processor_time() > deadline[0] or time.monotonic() > deadline[1]):
            return "time"
        family = [self._process, *self._process.children(recursive=True)]
        if len(family) > limits.PROCESSES or self._process.num_threads() > limits.THREADS:
            return "threads and processes"
        if sum(member.memory_info().rss for member in family) > 1.25 * limits.MEMORY_BYTES:
            return "memory"
        size = count = 0
        for folder, folders, files in os.walk(self._scratch):
            count += len(folders) + len(files)
            with contextlib.suppress(OSError):
                size += sum(os.lstat(os.path.join(folder, name)).st_size for name in files)
            if size > limits.SCRATCH_BYTES or count > limits.SCRATCH_FILES or len(folder) > 1000:
                return "disk space"
        return ""

    def kill(self) -> None:
        with contextlib.suppress(psutil.Error):
            for member in [*self._process.children(recursive=True), self._process]:
                with contextlib.suppress(psutil.Error):
                    member.kill()


class Launcher:
    """Starts each child as a fresh interpreter, on any system. It confines nothing."""

    def __init__(self) -> None:
        self.gaps = [NO_GUARDS]
        self._latest: Process | None = None
        self.home = Path(tempfile.mkdtemp(prefix="svm-course-")).resolve()

    def start(self, files: Mapping[str, bytes]) -> Process:
        """A child whose working folder holds only these files."""
        scratch = Path(tempfile.mkdtemp(dir=self.home))
        for name, content in files.items():
            with contextlib.suppress(OSError):  # a name that this system does not allow
                (scratch / name).write_bytes(content)
        self._latest = self._start_in(scratch)
        return self._latest

    def close(self) -> None:
        if self._latest is not None:
            self._latest.kill()
        shutil.rmtree(self.home, ignore_errors=True)

    def _start_in(self, scratch: Path) -> Process:
        child = self._python("course.runner.child", cwd=scratch, stdout=subprocess.PIPE)
        assert child.stdin and child.stdout
        return Process(child.pid, child.stdin, child.stdout, scratch, child.wait)

    def _python(self, module: str, *args: str, **options: Any) -> "subprocess.Popen[bytes]":
        environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        environment |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        environment |= {
            "MPLBACKEND": "agg",
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "MALLOC_ARENA_MAX": "1",
        }
        environment |= {"PYTHONPATH": str(Path(__file__).parents[2]), "IPYTHONDIR": str(self.home)}
        command = [sys.executable, "-P", "-m", module, *args]
        return subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, **options)


class ForkingLauncher(Launcher):
    """Forks confined children from a server that has run the imports of `setup`. Linux only."""

    def __init__(self, setup: str, private: Sequence[Path]) -> None:
        super().__init__()
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            # In a session of its own it misses Ctrl-C, and so lives to clean up when the socket closes.
            options = {"pass_fds": [theirs.fileno()], "start_new_session": True, "stdout": subprocess.DEVNULL}
            self._server = self._python(
                "course.runner.server", str(theirs.fileno()), cwd=self.home, **options
            )
        assert self._server.stdin
        with self._server.stdin as stream:
            closed = [str(path.resolve()) for path in (*private, self.home)]
            stream.write(json.dumps({"setup": setup, "private": closed}).encode())
        self.gaps = json.loads(self._receive())

    def close(self) -> None:
        self._control.shutdown(socket.SHUT_RDWR)
        self._server.wait()
        self._control.close()
        super().close()

    def _start_in(self, scratch: Path) -> Process:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        socket.send_fds(self._control, [os.fsencode(scratch)], [their_requests, their_replies])
        os.close(their_requests)
        os.close(their_replies)
        pid = int(self._receive())
        return Process(pid, os.fdopen(requests, "wb"), os.fdopen(replies, "rb"), scratch, self._end_child)

    def _end_child(self) -> None:
        self._control.send(b".")
        self._receive()

    def _receive(self) -> bytes:
        if not (message := self._control.recv(65536)):
            raise CourseError("The process that runs students' code has stopped. Run the command again.")
        return message


def best_launcher(setup: str, private: Sequence[Path]) -> Launcher:
    return ForkingLauncher(setup, private) if sys.platform == "linux" else Launcher()
