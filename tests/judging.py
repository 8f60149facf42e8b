"""Checks answer cells in this process, as a notebook would."""

import linecache

from course.checks import exercises_of, topic
from course.engine.calling import Namespace
from course.engine.hidden import load_hidden
from course.engine.judge import check_hidden, check_visible
from course.notebooks import cells
from tests.answers import COURSE, reference_cells


def student_with(lesson, **answers):
    """A student whose notebook holds the reference, but for the given answer cells."""
    variables = {"__name__": "__main__"}
    setup = next(c["source"] for c in COURSE.master(lesson)["cells"] if cells.grade_id(c) == "setup")
    for name, source in {"setup": setup, **reference_cells(lesson), **answers}.items():
        file = f"<cell {name}>"
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        exec(compile(source, file, "exec"), variables)
    return Namespace(variables)


def visible(student, lesson, exercise):
    return check_visible(student, exercises_of(lesson), exercise)


def hidden(student, lesson, exercise, seed=0, visible=None):
    criteria, _ = load_hidden("autograde_tests", topic(lesson), COURSE.root)
    return check_hidden(student, exercises_of(lesson), exercise, criteria[exercise], str(seed), visible)
