"""What each solved lesson costs a student. Run as `python -m benchmarks.lessons`."""

import io
import itertools
import sys
import time
from collections.abc import Callable
from contextlib import chdir, redirect_stdout
from datetime import datetime
from typing import Any
from unittest.mock import patch

import nbformat
from nbclient import NotebookClient

from benchmarks.measure import measure
from course.checks import exercises_of, topic
from course.notebooks import cells, code
from course.plots.style import png
from tests.answers import COURSE
from tests.judging import student_with, visible


def run_solved(lesson: str) -> None:
    """Run the lesson in a kernel as a student would, and print its slowest cell's seconds."""
    notebook = nbformat.read(COURSE.lessons[lesson], 4)
    for cell in notebook.cells:
        cell.source = code.without_hidden_tests(cell.source)
    NotebookClient(notebook, resources={"metadata": {"path": COURSE.lessons[lesson].parent}}).execute()
    stamps = [cell.metadata.execution for cell in notebook.cells if cell.cell_type == "code"]
    times = [
        [datetime.fromisoformat(stamp[f"iopub.status.{key}"]) for key in ("busy", "idle")] for stamp in stamps
    ]
    spans = [end - start for start, end in times]
    print(max(spans).total_seconds())


def seconds(work: Callable[..., Any], *args: Any) -> float:
    start = time.perf_counter()
    work(*args)
    return time.perf_counter() - start


def slowest_redraw(lesson: str) -> float:
    """Over every combination of each slider's first, middle and last position."""
    variables: dict[str, Any] = {}
    with (
        patch(f"course.explorers.{topic(lesson)}.explore") as explore,
        redirect_stdout(io.StringIO()),
        chdir(COURSE.lessons[lesson].parent),
    ):
        for cell in COURSE.master(lesson)["cells"]:
            if cell["cell_type"] == "code" and not cells.is_test(cell) and not explore.called:
                exec(cell["source"], variables)
    (draw,), controls = explore.call_args
    positions = [[c.options[i][1] for i in (0, len(c.options) // 2, -1)] for c in controls.values()]

    def redraw(values: tuple[Any, ...]) -> None:
        png(draw(**dict(zip(controls, values)))[0])

    return max(seconds(redraw, values) for values in itertools.product(*positions))


def main() -> None:
    print(
        "| Lesson | Whole run (s) | Slowest cell (s) | Peak memory (MB) | Slowest check (s) | Slowest redraw (s) |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    for lesson in COURSE.lessons:
        cost = measure([sys.executable, "-m", "benchmarks.lessons", lesson], COURSE.root)
        student = student_with(lesson)
        check = max(seconds(visible, student, lesson, name) for name in exercises_of(lesson))
        figures = (
            f"{cost.wall:.1f} | {float(cost.output.split()[-1]):.1f} | {cost.megabytes:.0f} | {check:.2f}"
        )
        print(f"| `{lesson}` | {figures} | {slowest_redraw(lesson):.2f} |", flush=True)


if __name__ == "__main__":
    run_solved(sys.argv[1]) if sys.argv[1:] else main()
