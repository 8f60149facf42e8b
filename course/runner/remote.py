"""Stands in for a student whose code runs in another process, and distrusts all that comes back."""

import re
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from course.engine.calling import Call, Rules, Status
from course.engine.plain import decode, encode, to_plain
from course.engine.watchdog import scaled
from course.errors import CourseError
from course.notebooks import code
from course.runner import limits
from course.runner.launch import Ended, Launcher, Process


class CannotFinish(CourseError):
    """The notebook as a whole is past a limit."""


class RemoteStudent:
    """If the process dies, a new one replays the cells so far, and so a crash costs one call or cell."""

    def __init__(self, launcher: Launcher, files: Mapping[str, bytes]) -> None:
        self._launcher, self._files = launcher, files
        self._process: Process | None = None
        self._history: list[dict[str, Any]] = []
        self._failed_cells: list[tuple[str, str]] = []  # source and error
        self._starts = 0
        self._deadline = time.monotonic() + scaled(limits.SUBMISSION_SECONDS)
        folders = {
            launcher.home,
            Path(__file__).parents[2],
            Path(sys.prefix),
            Path(sys.base_prefix),
            Path.home(),
        }
        names = sorted((str(folder) for folder in folders if len(folder.parts) > 1), key=len, reverse=True)
        self._own_paths = re.compile("|".join(map(re.escape, names)))
        self.sought: set[str] = set()  # private files and packages that the code tried to reach

    def run(self, source: str) -> str:
        """Run a cell. If it has to be stopped, keep only its definitions, and return the reason."""
        reason = ""
        for definitions_only in (False, True):
            request = {
                "source": source,
                "seconds": scaled(limits.CELL_SECONDS),
                "definitions_only": definitions_only,
            }
            try:
                reply = self._ask({"run": request}, scaled(limits.CELL_SECONDS))
                if not reply.get("exhausted"):
                    self._history.append(request)
                    if detail := self._text(reply.get("detail")):
                        self._failed_cells.append((source, detail))
                    break
                reason = "ran out of time or memory"
            except Ended as end:
                reason = f"passed the limit on {end}" if str(end) else "ended its process"
            self.close()
        return reason

    def call(self, name: str, args: Sequence[Any], kwargs: dict[str, Any], rules: Rules) -> Call:
        keywords = {key: encode(value) for key, value in kwargs.items()}
        request = {"name": name, "args": encode(list(args)), "kwargs": keywords, "rules": asdict(rules)}
        try:
            call = self._as_call(self._ask({"call": request}, rules.seconds))
        except Ended as end:
            self.close()
            detail = f"It passed the limit on {end}." if str(end) not in ("", "time") else ""
            return Call("timeout" if str(end) == "time" else "died", detail=detail)
        if "MemoryError" in call.error:
            self.close()  # whatever filled the memory may still be there
        if call.status == "missing":
            call.detail = next((error for cell, error in self._failed_cells if code.defines(cell, name)), "")
        return call

    def close(self) -> None:
        if self._process is not None:
            self._process.close()
            self._process = None

    def _ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        if time.monotonic() > self._deadline:
            raise CannotFinish(f"It was still running after {scaled(limits.SUBMISSION_SECONDS):g} seconds.")
        if self._process is None:
            self._starts += 1
            if self._starts > limits.RESTARTS:
                raise CannotFinish(f"Its code ended the process that ran it {limits.RESTARTS} times.")
            self._process = self._launcher.start(self._files)
            for earlier in self._history:
                self._process.ask({"run": earlier}, earlier["seconds"])
        reply = self._process.ask(request, seconds)
        self.sought.update(self._names(reply.get("sought"))[: 10 - min(10, len(self.sought))])
        return reply

    def _as_call(self, reply: dict[str, Any]) -> Call:
        try:
            if reply["status"] not in get_args(Status):
                raise Ended
            value = to_plain(decode(reply["value"]))
        except (KeyError, TypeError, ValueError, RecursionError, OverflowError):
            raise Ended from None
        error, detail, printed = (self._text(reply.get(key)) for key in ("error", "detail", "printed"))
        parameters, changed, used = (self._names(reply.get(key)) for key in ("parameters", "changed", "used"))
        return Call(reply["status"], value, error[:80], detail, printed, parameters, changed, used)

    def _text(self, value: Any) -> str:
        text = value[:4000].encode(errors="replace").decode() if isinstance(value, str) else ""
        return self._own_paths.sub("…", re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text))

    def _names(self, value: Any) -> list[str]:
        return [self._text(item)[:60] for item in value[:200]] if isinstance(value, list) else []
