"""Visible checks and hints: a module for each lesson, named after its topic."""

import importlib
import re

from course.engine import Exercises
from course.errors import CourseError


def topic(lesson: str) -> str:
    """The name of a lesson's modules: `perceptron` for `01_perceptron`."""
    return re.sub(r"^\d+_", "", lesson)


def exercises_of(lesson: str) -> Exercises:
    """A lesson's exercises, in the order in which it sets them."""
    name = f"{__name__}.{topic(lesson)}"
    try:
        return importlib.import_module(name).exercises
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise CourseError(
            f"The installed course has no checks for a lesson called {lesson!r}. "
            "Install the version of the course that this lesson came with."
        ) from None
