"""Tells from its content which lesson a saved notebook belongs to."""

import re
from collections.abc import Mapping

from course.notebooks import cells
from course.notebooks.cells import Notebook
from course.notebooks.saved import Saved


def named_lessons(saved: Saved) -> set[str]:
    """The lessons that the notebook's setup code names."""
    return {name for cell in saved.cells for name in re.findall(r"""Lesson\(\s*["'](\w+)""", cell.source)}


def recognise(saved: Saved, lessons: Mapping[str, Notebook]) -> list[str]:
    """The lessons whose work the notebook holds, the likeliest first."""
    text = "\n".join(cell.source for cell in saved.cells)
    functions = set(re.findall(r"""(?:\bdef |lesson\.check\(\s*["'])(\w+)""", text))
    named = named_lessons(saved)
    evidence = {}
    for lesson, notebook in lessons.items():
        exercises = cells.points_by_exercise(notebook)
        evidence[lesson] = len(functions & set(exercises)) / max(len(exercises), 1) + (lesson in named)
    best = max(evidence.values(), default=0)
    likely = [lesson for lesson, weight in evidence.items() if weight > 0.6 or weight == best > 0]
    return sorted(likely, key=lambda lesson: -evidence[lesson])
