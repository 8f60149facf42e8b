"""The explorer of 00_getting_started."""

from matplotlib.figure import Figure

from course.explorers.sliders import explore, slider
from course.plots.getting_started import broadcast_figure

SHAPES = {str(shape): shape for shape in [(3, 4), (4, 3), (3, 1), (4, 1), (1, 4), (4,), (3,), (1,)]}


def broadcasting() -> None:
    """The sum of two arrays, for each pair of shapes."""

    def draw(first: str, second: str) -> tuple[Figure, str]:
        return broadcast_figure(SHAPES[first], SHAPES[second])

    explore(
        draw,
        first=slider("shape of A", list(SHAPES), start="(3, 1)"),
        second=slider("shape of B", list(SHAPES), start="(1, 4)"),
    )
