"""Grading one lesson: what `svm-course grade` and `nbgrader autograde` have in common."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from course.errors import CourseError
from course.instructor.directory import CourseDirectory
from course.instructor.grading.gradebook import LessonBook, Marks, open_gradebook
from course.instructor.grading.record import Assessment, Record
from course.instructor.grading.register import register
from course.instructor.grading.settings import Settings
from course.instructor.grading.store import EXCHANGE_FILES, write_whole
from course.instructor.pages.feedback import feedback_page
from course.notebooks import cells, code
from course.notebooks.cells import Notebook


@dataclass
class Session:
    settings: Settings
    lesson: str
    released: Notebook
    book: LessonBook
    warnings: list[str]

    def folder(self, step: str, student: str) -> Path:
        return self.settings.folder(step, student, self.lesson)

    def known_fingerprint(self, record: Record) -> str:
        """The fingerprint of a student's last result, if that result is still all there."""
        notebook = self.folder("autograded", record.student) / f"{self.lesson}.ipynb"
        whole = not record.assessment.scored or (
            self.book.has_submission(record.student) and notebook.exists()
        )
        return record.assessment.fingerprint if whole else ""

    def save(self, record: Record, result: Assessment, notebook: bytes) -> None:
        """Files first and the gradebook last, so that an interrupted save is simply done again."""
        if not result.scored:
            result.answers = {
                k: v for k, v in record.assessment.answers.items() if v
            }  # what any marks were for
        record.assessment = result
        if notebook:
            write_whole(self.folder("autograded", record.student) / f"{self.lesson}.ipynb", notebook)
            self._copy_exchange_files("autograded", record.student)
        self.book.save(record, self._timestamp(record))

    def write_feedback(self, record: Record, marks: Marks | None) -> Path:
        page = self.folder("feedback", record.student) / f"{self.lesson}.html"
        write_whole(page, feedback_page(self.released, record, marks).encode(errors="replace"))
        self._copy_exchange_files("feedback", record.student)
        return page

    def _timestamp(self, record: Record) -> datetime | None:
        file = self.folder("submitted", record.student) / "timestamp.txt"
        try:
            return parse_utc(file.read_text(encoding="utf-8").strip()) if file.is_file() else None
        except (ValueError, OverflowError):
            record.assessment.flags.append("Its timestamp.txt holds no date, so it does not count as late.")
            return None

    def _copy_exchange_files(self, step: str, student: str) -> None:
        for name in EXCHANGE_FILES:
            if (file := self.folder("submitted", student) / name).is_file() and not file.is_symlink():
                (self.folder(step, student) / name).unlink(missing_ok=True)
                shutil.copyfile(file, self.folder(step, student) / name)


def current_release(course: CourseDirectory, lesson: str) -> Notebook:
    """The released lesson, if its exercises and points are the master's."""

    def graded(notebook: Notebook) -> list[tuple[str, object, str]]:
        tests = [
            code.without_hidden_tests(c["source"]) if cells.is_test(c) else "" for c in notebook["cells"]
        ]
        return [
            (cell.get("id", ""), cells.marking(cell).get("points"), test)
            for cell, test in zip(notebook["cells"], tests)
            if cells.grade_id(cell)
        ]

    released = cells.load(course.released(lesson)) if course.released(lesson).exists() else None
    if released is None or graded(released) != graded(course.master(lesson)):
        raise CourseError(f"release/{lesson} does not match source/{lesson}. Run `svm-course build`.")
    return released


@contextmanager
def open_session(settings: Settings, lesson: str, grading: bool) -> Iterator[Session]:
    """With `grading`, the gradebook first learns the lesson as it now is."""
    released = current_release(settings.course, lesson)
    with open_gradebook(settings) as book:
        kept = register(book, lesson, settings.course.master(lesson), released) if grading else []
        warnings = [
            f"{name} has left the lesson, but its manual marks and comments still count." for name in kept
        ]
        yield Session(settings, lesson, released, LessonBook(book, settings, lesson), warnings)
