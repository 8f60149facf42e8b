"""Turns a function that draws a figure into an explorer."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from matplotlib.figure import Figure

from course.plots.style import as_output


def slider(label: str, values: Sequence[Any], start: Any = None) -> widgets.SelectionSlider:
    """A slider over a list of values. A finite list means that every position can be tested."""
    return widgets.SelectionSlider(
        options=[(value if isinstance(value, str) else f"{value:g}", value) for value in values],
        value=values[0] if start is None else start,
        description=label,
        continuous_update=False,
        style={"description_width": "9em"},
        layout={"width": "36em", "max_width": "95%"},
    )


def explore(draw: Callable[..., tuple[Figure, str]], **controls: widgets.SelectionSlider) -> None:
    """Show sliders above the figure that `draw` returns, with its description, for their values.

    The first figure is drawn before any widget appears, so unfinished answers stop the cell in the usual
    way. It is also what shows where widgets do not, as in Formgrader and the book.
    """

    def render() -> dict[str, str]:
        return as_output(*draw(**{name: control.value for name, control in controls.items()}))

    def redraw(change: Any) -> None:
        try:
            picture.value = render()["text/html"]
        except Exception as error:  # a widget's callback has no cell in which to show a traceback
            cause = escape(f"{type(error).__name__}: {error}")
            picture.value = f"<b>No figure for these settings.</b> {cause}"

    first = render()
    picture = widgets.HTML(first["text/html"])
    for control in controls.values():
        control.observe(redraw, names="value")
    display({**widgets.VBox([*controls.values(), picture])._repr_mimebundle_(), **first}, raw=True)
