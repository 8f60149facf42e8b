"""The process that holds a student's code. It obeys one line of JSON at a time and answers with another.

Nothing here is trusted: the student's code can alter all of it.
"""

import ast
import json
import linecache
import os
import sys
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course.engine.calling import Namespace, Rules, describe_error
from course.engine.capture import captured
from course.engine.plain import decode, encode
from course.engine.watchdog import TimeUp, run_limited
from course.notebooks.code import definitions

PRIVATE_PACKAGES = ("solutions", "autograde_tests")

# These come from where the notebook runs, not from what it says, so the rest of the cell still counts.
_CIRCUMSTANCES = (ImportError, OSError, EOFError, UsageError, SystemExit)


def prepare() -> InteractiveShell:
    """A shell that understands magics, keeps no history and runs no commands."""
    shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.system = shell.getoutput = lambda *_, **__: None
    shell.enable_matplotlib = lambda *_, **__: (None, "agg")
    shell.ask_exit = sys.exit
    sys.path[:] = [entry for entry in sys.path if not Path(entry, PRIVATE_PACKAGES[1]).is_dir()]
    return shell


class Child:
    def __init__(self, shell: InteractiveShell) -> None:
        self.shell = shell
        self.sought: set[str] = set()
        self.cells_run = 0
        sys.meta_path.insert(0, self)
        sys.path.append(os.getcwd())  # last, so that no file of the student's hides a real module
        self._open_folders: list[str | Path] = [
            *filter(None, sys.path),
            sys.prefix,
            Path(__file__).parents[1],
        ]
        sys.addaudithook(self._audit)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        if name in PRIVATE_PACKAGES:
            self.sought.add(name)
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        """Note and refuse ordinary attempts on the course's folders, with or without the system's guards."""
        if event in ("open", "os.listdir", "os.scandir") and isinstance(args[0], str | os.PathLike):
            private = {*PRIVATE_PACKAGES, "source", "submitted", "autograded", "gradebook.db"}
            path = Path(os.path.abspath(args[0]))
            if (found := private.intersection(path.parts)) and not any(
                map(path.is_relative_to, self._open_folders)
            ):
                self.sought |= found
                raise PermissionError("an answer may not read the course's own files")

    def serve(self, requests: BinaryIO, replies: BinaryIO) -> None:
        for line in requests:
            request = json.loads(line)
            reply = self.run(**request["run"]) if "run" in request else self.call(**request["call"])
            replies.write(json.dumps({**reply, "sought": sorted(self.sought)}).encode() + b"\n")
            replies.flush()

    def call(self, name: str, args: Any, kwargs: dict[str, Any], rules: dict[str, Any]) -> dict[str, Any]:
        keywords = {key: decode(value) for key, value in kwargs.items()}
        call = Namespace(self.shell.user_ns).call(name, decode(args), keywords, Rules(**rules))
        return asdict(replace(call, value=encode(call.value)))

    def run(self, source: str, seconds: float, definitions_only: bool) -> dict[str, Any]:
        """Run a cell as a kernel would, and report the first error."""
        errors: list[BaseException] = []
        with captured():
            try:
                work = partial(self._execute, source, definitions_only, errors)
                run_limited(work, seconds, self.shell.user_ns)
            except BaseException as error:
                errors.append(error)
        return {
            "detail": describe_error(errors[0], self.shell.user_ns) if errors else "",
            "exhausted": any(isinstance(error, TimeUp | MemoryError) for error in errors),
        }

    def _execute(self, source: str, definitions_only: bool, errors: list[BaseException]) -> None:
        self.cells_run += 1
        file, text = f"<cell {self.cells_run}>", self.shell.transform_cell(source)
        linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
        tree = ast.parse(text, file)
        compile(tree, file, "exec")  # some syntax errors, such as a stray `return`, show only now
        for statement in definitions(tree.body) if definitions_only else tree.body:
            try:
                exec(compile(ast.Module([statement], []), file, "exec"), self.shell.user_ns)
            except (Exception, SystemExit) as error:
                errors.append(error)
                if not isinstance(errors[0], _CIRCUMSTANCES):
                    return


def silence() -> None:
    """Send the standard streams nowhere, even for C code."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    os.close(nowhere)


def main() -> None:
    """Serve over the standard streams, where there is no fork server."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    silence()
    Child(prepare()).serve(requests, replies)
    os._exit(0)


if __name__ == "__main__":
    main()
