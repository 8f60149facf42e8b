"""Times a command together with all the processes that it starts. Linux only."""

import ctypes
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float  # the peak of the summed proportional set sizes, sampled twice a second
    output: str


def measure(command: Sequence[object], cwd: Path, **variables: str) -> Cost:
    def cpu_of_children() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # adopt orphans, so that their time counts
    with tempfile.TemporaryFile("w+") as log:
        wall, cpu, peak = time.perf_counter(), cpu_of_children(), 0
        arguments, environment = list(map(str, command)), os.environ | variables
        process = subprocess.Popen(arguments, cwd=cwd, env=environment, stdout=log, stderr=log)
        while process.returncode is None:
            with suppress(psutil.Error):
                family = [top := psutil.Process(process.pid), *top.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
        wall = time.perf_counter() - wall
        psutil.wait_procs(psutil.Process().children(), timeout=5)
        log.seek(0)
        if process.returncode:
            raise SystemExit(f"{' '.join(arguments)} failed:\n{log.read()[-3000:]}")
        return Cost(wall, cpu_of_children() - cpu, peak / 2**20, log.read())
