"""The look that all figures share. Classes differ by marker as well as by colour (Okabe and Ito's)."""

import base64
import io
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course.arrays import Array

BLUE, ORANGE, GREEN, PINK = "#0072b2", "#d55e00", "#009e73", "#cc79a7"
SKY, YELLOW, GREY, INK = "#56b4e9", "#e69f00", "#777777", "#222222"
DPI = 100


def panels(columns: int = 1, rows: int = 1, size: tuple[float, float] | None = None) -> tuple[Figure, Any]:
    """A figure and its axes, as from `plt.subplots`. Nothing appears until it is passed to `show`."""
    size = size or (min(9.6, 1.2 + 4.2 * columns), 3.9 if rows == 1 else 3.1 * rows)
    figure = Figure(figsize=size, dpi=DPI, layout="constrained", facecolor="white")
    axes = figure.subplots(rows, columns)
    for ax in figure.axes:
        ax.spines[["top", "right"]].set_visible(False)
    return figure, axes


def png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=DPI, metadata={"Software": None})
    return buffer.getvalue()


def as_output(figure: Figure, alt: str) -> dict[str, str]:
    """A figure in each form that a viewer may want. Only as HTML does JupyterLab keep its description."""
    image = base64.b64encode(png(figure)).decode()
    tag = f'<img src="data:image/png;base64,{image}" alt="{escape(alt)}" style="max-width:100%">'
    return {"text/html": tag, "image/png": image, "text/plain": alt}


def show(figure: Figure, alt: str) -> None:
    """Display a figure. `alt` tells a reader who cannot see it what it shows."""
    display(as_output(figure, alt), raw=True)


def scatter_classes(
    ax: Axes,
    X: Array,
    y: Array,
    names: Sequence[str] = ("y = +1", "y = −1"),
    axis_labels: Sequence[str] = ("$x_1$", "$x_2$"),
    size: float = 30,
) -> None:
    """Draw class +1 as blue discs and class −1 as orange triangles, and fix the view around them."""
    for sign, colour, marker, name in zip((1, -1), (BLUE, ORANGE), "o^", names):
        points = X[y == sign]
        style: dict[str, Any] = {"edgecolors": "white", "linewidths": size / 80, "zorder": 3}
        ax.scatter(points[:, 0], points[:, 1], s=size, c=colour, marker=marker, label=name, **style)
    low, high = X.min(axis=0), X.max(axis=0)
    pad = 0.1 * np.where(high > low, high - low, 1)
    ax.set(xlim=(low[0] - pad[0], high[0] + pad[0]), ylim=(low[1] - pad[1], high[1] + pad[1]))
    ax.set(xlabel=axis_labels[0], ylabel=axis_labels[1])


def ring(ax: Axes, points: Array, label: str | None = None) -> None:
    """Circle some points, such as the support vectors."""
    points = np.reshape(points, (-1, 2))
    ax.scatter(points[:, 0], points[:, 1], s=140, facecolors="none", edgecolors=INK, label=label, zorder=4)


def draw_line(ax: Axes, w: Array, b: float, **style: Any) -> None:
    """Draw the line w·x + b = 0 across the current view. With w = 0 there is no line."""
    if np.any(w) and np.isfinite([*w, b]).all():
        view = {"xlim": ax.get_xlim(), "ylim": ax.get_ylim()}
        centre = np.mean(list(view.values()), axis=1)
        x1, x2 = centre - (np.dot(w, centre) + b) / np.dot(w, w) * np.asarray(w)
        d1, d2 = np.array([-w[1], w[0]]) / np.hypot(*w)
        ax.axline((x1, x2), (x1 + d1, x2 + d2), **{"color": INK, "linewidth": 1.8, **style})
        ax.set(**view)


def draw_scores(ax: Axes, score: Callable[[Array], Array], margins: bool = False, steps: int = 80) -> None:
    """Tint the current view by the sign of `score`, which maps points (k, 2) to (k,), and draw its zero
    level. With `margins`, also draw the levels ±1, dashed."""
    x1, x2 = np.meshgrid(np.linspace(*ax.get_xlim(), steps), np.linspace(*ax.get_ylim(), steps))
    values = np.asarray(score(np.column_stack([x1.ravel(), x2.ravel()])), dtype=float).reshape(x1.shape)
    extent = np.abs(values).max() + 1
    ax.contourf(x1, x2, values, levels=[-extent, -1e-300, extent], colors=[ORANGE, BLUE], alpha=0.1)
    for level in (-1, 0, 1) if margins else (0,):
        if values.min() < level < values.max():
            width, dashes = (1.0, "dashed") if level else (1.8, "solid")
            ax.contour(x1, x2, values, levels=[level], colors=INK, linewidths=width, linestyles=dashes)


def legend_below(figure: Figure, columns: int = 4) -> None:
    """One legend for all panels, beneath them, where it hides no data."""
    entries = {label: mark for ax in figure.axes for mark, label in zip(*ax.get_legend_handles_labels())}
    figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=columns, frameon=False)


def draw_digit(ax: Axes, image: Array, title: str = "") -> None:
    """Draw one 16×16 image, ink on white."""
    ax.imshow(np.reshape(image, (16, 16)), cmap="gray_r", vmin=0, vmax=1)
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set(visible=True, color="#cccccc")
    ax.set_title(title, fontsize=9)
