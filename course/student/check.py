"""Runs a saved notebook afresh, with the repair that the grader uses, and applies the visible checks."""

from contextlib import closing
from pathlib import Path

from course.checks import exercises_of
from course.engine import display
from course.engine.judge import check_visible
from course.errors import CourseError
from course.notebooks import cells
from course.notebooks.files import companions, files_in, is_clutter
from course.notebooks.recognise import recognise
from course.notebooks.released import released_lessons
from course.notebooks.repair import repair
from course.notebooks.saved import Unreadable, read_saved
from course.runner.launch import Launcher
from course.runner.walk import walk


def notebooks_under(path: Path) -> list[Path]:
    """The notebook itself, or those in a folder and in its sub-folders, but for the welcome page."""
    if not path.is_dir():
        return [path]
    if (path / "my-lessons").is_dir():
        path /= "my-lessons"
    found = sorted([*path.glob("*.ipynb"), *path.glob("*/*.ipynb")])
    found = [
        file for file in found if not is_clutter(file.relative_to(path).parts) and file.stem != "Welcome"
    ]
    if not found:
        raise CourseError(f"There is no notebook in {path.resolve()}. Name one: `svm-course check NOTEBOOK`.")
    return found


def check(path: Path) -> str:
    """A report on one saved notebook."""
    lessons = {name: cells.load(file) for name, file in released_lessons().items()}
    try:
        saved = read_saved(path.read_bytes())
    except Unreadable as error:
        raise CourseError(f"{path} {error}. JupyterLab may have a copy in .ipynb_checkpoints.") from None
    lesson = next(iter(recognise(saved, lessons)), None)
    if lesson is None:
        raise CourseError(f"{path} holds no exercise of this course. Name one of your lesson notebooks.")
    notebook, exercises = repair(saved, lessons[lesson]), exercises_of(lesson)
    beside = companions(files_in(path.parent, recursive=False), ())
    with closing(Launcher()) as launcher:
        walked = walk(
            notebook, beside, launcher, lambda student, name: check_visible(student, exercises, name)
        )

    verdicts = list(walked.verdicts.values())
    lines = [f"{path}: {display.progress(verdicts).text.splitlines()[0]}"]
    for verdict in verdicts:
        brief = verdict.outcome == "not-attempted"
        lines.append(display.headline(verdict) if brief else display.verdict_text(verdict))
    if any(part.role == "written" and not part.source for part in notebook.parts):
        lines.append("○ The written question has no answer yet.")
    if repairs := notebook.repairs + walked.repairs:
        lines.append("Damage found. The grader copes with it in the same way, and your file is unchanged:")
        lines += [f"  - {text}" for text in repairs]
    return "\n".join(lines)
