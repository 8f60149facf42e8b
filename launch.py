#!/usr/bin/env python3
"""Sets the course up in a private environment, .venv, and runs it. Needs nothing but Python.

python3 launch.py            open the lessons in JupyterLab
python3 launch.py test       run the tests (in the instructor's repository)
python3 launch.py COMMAND    run `svm-course COMMAND`
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")


def install(extra: str) -> None:
    """Install the course with an optional extra, unless that was done for these same requirements."""
    requirements = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    version = hashlib.sha256(requirements + os.fsencode(ROOT)).hexdigest()[:16]
    if any((VENV / f"installed-{version}-{done}").exists() for done in (extra, "dev")):
        return
    print("Setting up the course in .venv. This happens once, and takes a minute or two.", flush=True)
    if not any(PROGRAMS.glob("pip*")) and subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
        sys.exit("Python could not make an environment. On Debian or Ubuntu, install python3-venv first.")
    package = f".[{extra}]" if extra else "."
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--constraint", "constraints.txt", "--editable", package], cwd=ROOT):
        sys.exit("The packages could not be installed; pip's message is above. Mend that and run this again.")
    (VENV / f"installed-{version}-{extra}").touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The course needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    command, *rest = arguments or ["start", str(ROOT / "my-lessons")]
    if command == "test" and not (ROOT / "tests").is_dir():
        sys.exit("The tests are in the instructor's repository. To check your work: python3 launch.py check")
    install({"test": "dev", "site": "site"}.get(command, ""))
    os.environ["PATH"] = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    if command == "test":
        everything = ["-n", "auto", "--dist", "loadgroup", "--nbval-lax", "tests", "release", "source"]
        process = subprocess.Popen([PYTHON, "-m", "pytest", *(rest or everything)], cwd=ROOT)
    else:
        process = subprocess.Popen([PYTHON, "-m", "course", command, *rest])
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # the command gets the same Ctrl-C, and ends in its own way


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
