"""A course directory: the masters, the answers, and nbgrader's folders."""

from dataclasses import dataclass
from pathlib import Path

from course.errors import CourseError
from course.notebooks import cells

SOLUTIONS, HIDDEN_CHECKS = "solutions", "autograde_tests"


@dataclass(frozen=True)
class CourseDirectory:
    root: Path

    @classmethod
    def at(cls, path: Path) -> "CourseDirectory":
        for folder in ("source", SOLUTIONS, HIDDEN_CHECKS):
            if not (path / folder).is_dir():
                raise CourseError(
                    f"{path.resolve()} is not a course directory: it has no {folder}/. "
                    "Run this in your clone of the course, or pass --course DIR."
                )
        return cls(path.resolve())

    @property
    def lessons(self) -> dict[str, Path]:
        """The master notebooks."""
        return cells.lessons_in(self.root / "source")

    def lesson(self, given: str) -> str:
        """A lesson's full name, from that name, its number, its topic or its folder."""
        given = Path(given).stem
        for name in self.lessons:
            if given in (name, *name.split("_", 1)):
                return name
        raise CourseError(f"There is no lesson {given!r}. Choose from {', '.join(self.lessons)}.")

    def master(self, lesson: str) -> cells.Notebook:
        return cells.load(self.lessons[lesson])

    def released(self, lesson: str) -> Path:
        return self.root / "release" / lesson / f"{lesson}.ipynb"
