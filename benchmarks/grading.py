"""`svm-course grade` beside stock `nbgrader autograde`, and at ten times the class size.

Run as `python -m benchmarks.grading`, in an activated environment.
"""

import argparse
import os
import random
import tempfile
from pathlib import Path
from typing import Any
from unittest.mock import patch

import nbformat
from nbclient import NotebookClient
from nbgrader.api import Gradebook

from benchmarks.measure import Cost, measure
from course.checks import exercises_of
from course.notebooks import cells
from tests.answers import COURSE, reference_cells, samples_of, unaided, with_body
from tests.courses import Submission, copy_course, write_files
from tests.judging import student_with, visible

LESSON = "06_smo"


def submissions(count: int) -> list[bytes]:
    """Distinct notebooks of model-written answers: 75% right, 20% known mistakes, 5% blank.

    Each has a scratch cell, a written answer, and the saved outputs of a solved run. The first of every 48
    has an `smo` that never ends, and no other hangs on the visible check.
    """
    solved = nbformat.read(COURSE.lessons[LESSON], 4)
    solved.cells = [cell for cell in solved.cells if not cells.is_test(cell)]
    NotebookClient(solved, resources={"metadata": {"path": COURSE.lessons[LESSON].parent}}).execute()
    outputs = {cell.id: cell.outputs for cell in solved.cells if cell.cell_type == "code"}
    right = {name: [reference_cells(LESSON)[name], unaided(LESSON)[name]] for name in exercises_of(LESSON)}
    wrong: dict[str, list[str]] = {name: [] for name in right}
    for sample in samples_of(LESSON):
        (wrong if sample.mistake else right)[sample.exercise].append(sample.source)

    rng = random.Random(0)
    notebooks: dict[tuple[str, ...], bytes] = {}
    while len(notebooks) < count:
        answers = {}
        for name in right:
            blank = [with_body(LESSON, name, "raise NotImplementedError()")]
            answers[name] = rng.choice(rng.choices([right[name], wrong[name], blank], [75, 20, 5])[0])
        student = student_with(LESSON, **answers)
        if visible(student, LESSON, "smo").timed_out != (len(notebooks) % 48 == 0):
            continue
        work = Submission(LESSON).solve(**answers).add(f"print(np.eye(3) * {len(notebooks)})")
        for cell in work.cells:
            if cell["id"] in outputs:
                cell["outputs"] = outputs[cell["id"]]
            if cell["id"].startswith("written-"):
                cell["source"] = f"Model-written answer {len(notebooks)}."
        notebooks[tuple(answers.values())] = bytes(work)
    return list(notebooks.values())


def graded(notebooks: list[bytes], *options: str, stock: bool = False) -> tuple[Cost, dict[Any, float]]:
    """The cost of grading in a fresh course directory, and every exercise's score."""
    with tempfile.TemporaryDirectory() as scratch:
        root = copy_course(Path(scratch, "course"), COURSE.lessons)
        files = {f"s{number:03}/{LESSON}/{LESSON}.ipynb": content for number, content in enumerate(notebooks)}
        if stock:
            (root / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'svm-course'")
            write_files(root / "submitted", files)
            measure(["nbgrader", "generate_assignment", LESSON, "--force"], root)
            cost = measure(["nbgrader", "autograde", LESSON], root, PYTHONPATH=str(root))
        else:
            folder = write_files(Path(scratch, "class"), files)
            cost = measure(["svm-course", "grade", LESSON, folder, *options], root)
        with Gradebook(f"sqlite:///{root}/gradebook.db", "svm-course") as book:
            found = book.notebook_submissions(LESSON, LESSON)
            scores = {(n.student.id, grade.name): grade.auto_score for n in found for grade in n.grades}
    return cost, scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=48)
    parser.add_argument("--ours-only", action="store_true", help="leave out the two slow runs")
    arguments = parser.parse_args()
    size = arguments.size
    with patch.dict(os.environ, SVM_COURSE_TIME_SCALE="0.05"):  # to spot the endless loops quickly
        notebooks = submissions(10 * size)
    print("| Grader | Submissions | Wall (s) | CPU (s) | Wall each (s) | CPU each (s) | Peak memory (MB) |")
    print("|---|--:|--:|--:|--:|--:|--:|")

    def row(name: str, count: int, *options: str, stock: bool = False) -> tuple[Cost, dict[Any, float]]:
        cost, scores = graded(notebooks[:count], *options, stock=stock)
        each = f"{cost.wall / count:.2f} | {cost.cpu / count:.2f}"
        print(
            f"| {name} | {count} | {cost.wall:.1f} | {cost.cpu:.1f} | {each} | {cost.megabytes:.0f} |",
            flush=True,
        )
        return cost, scores

    ours, scores = row("`svm-course grade`", size)
    row("`svm-course grade`", 10 * size)
    if not arguments.ours_only:
        _, with_all_cells = row("`svm-course grade --all-cells`", size, "--all-cells")
        stock, stock_scores = row("stock `nbgrader autograde`", size, stock=True)
        differing = [key for key in scores if not scores[key] == with_all_cells[key] == stock_scores.get(key)]
        print(
            f"\nScores that differ among the three runs: {len(differing)} of {len(scores)} {differing or ''}"
        )
        print(
            f"Stock over ours: {stock.cpu / ours.cpu:.1f}× the CPU, {stock.wall / ours.wall:.1f}× the wall time."
        )


if __name__ == "__main__":
    main()
