"""Everything the lessons import: checks, data, figures and explorers. It holds no answers."""

from course.lesson import Lesson

__all__ = ["Lesson"]
