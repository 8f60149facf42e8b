"""The released lessons that came with this installation."""

from pathlib import Path

from course.errors import CourseError
from course.notebooks.cells import lessons_in


def released_lessons() -> dict[str, Path]:
    """A wheel holds them inside the package; a checkout or a bundle holds them beside it."""
    package = Path(__file__).parents[1]
    lessons = lessons_in(package / "released") or lessons_in(package.parent / "release")
    if not lessons:
        raise CourseError("This installation holds no lessons. Run `svm-course build`, or install it again.")
    return lessons
