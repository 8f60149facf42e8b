"""Copies the lessons to a student's folder, and opens JupyterLab there."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from course.errors import CourseError
from course.notebooks import cells
from course.notebooks.released import released_lessons

WELCOME = "Welcome.ipynb"

_INSTRUCTOR_PANELS = ("formgrader", "create-assignment", "course-list", "assignment-list", "menu")
_INSTRUCTOR_SERVERS = ("formgrader", "course_list", "assignment_list")


def copy_lessons(folder: Path) -> tuple[list[str], list[str]]:
    """Returns the lessons that were copied, and those that were there already."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder for your lessons.")
    lessons = released_lessons()
    new = [name for name, path in lessons.items() if _create(folder / name / path.name, path.read_bytes())]
    _create(folder / WELCOME, _welcome(lessons))
    return new, [name for name in lessons if name not in new]


def _create(path: Path, content: bytes) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    return True


def _welcome(lessons: dict[str, Path]) -> bytes:
    rows = []
    for name, path in lessons.items():
        notebook = cells.load(path)
        exercises = len(cells.points_by_exercise(notebook))
        rows.append(
            f"| [{cells.title(notebook)}]({name}/{path.name}) | {cells.duration(notebook)} | {exercises} |"
        )
    text = (
        Path(__file__).with_name("welcome.md").read_text(encoding="utf-8").replace("LESSONS", "\n".join(rows))
    )
    page = {"cell_type": "markdown", "id": "welcome", "metadata": {"editable": False}, "source": text}
    kernel = notebook["metadata"]["kernelspec"]
    content = {"cells": [page], "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(content, indent=1).encode()


def launch(folder: Path, options: Sequence[str] = ()) -> int:
    """Run JupyterLab until it is shut down, with Validate but none of nbgrader's other panels."""
    with tempfile.TemporaryDirectory(prefix="svm-course-") as settings:
        hidden = {f"@jupyter/nbgrader:{panel}": True for panel in _INSTRUCTOR_PANELS}
        hidden["@jupyterlab/apputils-extension:announcements"] = True
        servers = {f"nbgrader.server_extensions.{name}": False for name in _INSTRUCTOR_SERVERS}
        for name, content in {
            "labconfig/page_config.json": {"disabledExtensions": hidden},
            "jupyter_server_config.d/svm-course.json": {"ServerApp": {"jpserver_extensions": servers}},
        }.items():
            _create(Path(settings, name), json.dumps(content).encode())
        search = os.pathsep.join(filter(None, [settings, os.environ.get("JUPYTER_CONFIG_PATH")]))
        command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{WELCOME}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--allow-root")
        environment = {**os.environ, "JUPYTER_CONFIG_PATH": search}
        lab = subprocess.Popen([*command, *options], cwd=folder, env=environment)
        while True:
            try:
                return lab.wait()
            except KeyboardInterrupt:
                continue  # JupyterLab gets the same Ctrl-C, and asks whether to shut down
