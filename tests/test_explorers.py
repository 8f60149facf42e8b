"""Each explorer draws at both ends of every slider, in every combination."""

import itertools

import pytest
from matplotlib.figure import Figure

from course.checks import topic
from course.notebooks import cells
from tests.answers import COURSE, LESSONS


@pytest.mark.parametrize("lesson", LESSONS)
def test_explorer_at_its_extremes(lesson, monkeypatch):
    explorers = []
    monkeypatch.setattr(
        f"course.explorers.{topic(lesson)}.explore", lambda draw, **c: explorers.append((draw, c))
    )
    monkeypatch.setattr("course.plots.style.png", lambda figure: b"")
    monkeypatch.chdir(COURSE.lessons[lesson].parent)
    variables = {}
    for cell in COURSE.master(lesson)["cells"]:
        if cell["cell_type"] == "code" and not cells.is_test(cell) and not explorers:
            exec(cell["source"], variables)
    ((draw, controls),) = explorers
    ends = [(control.options[0][1], control.options[-1][1]) for control in controls.values()]
    descriptions = set()
    for values in itertools.product(*ends):
        figure, description = draw(**dict(zip(controls, values)))
        assert isinstance(figure, Figure)
        descriptions.add(description)
    assert len(descriptions) > 1
