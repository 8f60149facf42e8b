"""The explorer of 01_perceptron."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from course import datasets
from course.arrays import Array
from course.explorers.sliders import explore, slider
from course.plots import style


def updates(perceptron: Callable[..., tuple[Array, float]]) -> None:
    """The boundary of the student's perceptron after each number of updates."""

    def draw(count: int, separation: float) -> tuple[Figure, str]:
        X, y = datasets.blobs(20, separation, seed=0)
        X += 1
        w, b = perceptron(X, y, max_updates=count)
        wrong = y * (X @ w + b) <= 0
        figure, ax = style.panels(size=(6.2, 4.6))
        style.scatter_classes(ax, X, y, size=45)
        style.draw_scores(ax, lambda Z: Z @ w + b)
        if count > 1:
            old_w, old_b = perceptron(X, y, max_updates=count - 1)
            style.draw_line(
                ax, np.asarray(old_w), old_b, color=style.GREY, linestyle=":", label="one update ago"
            )
        style.ring(ax, X[wrong], "mistake")
        summary = f"max_updates = {count}: {wrong.sum()} of {len(y)} examples are mistakes"
        ax.set_title(summary)
        style.legend_below(figure)
        return figure, summary

    explore(
        draw,
        count=slider("updates", range(1, 41), start=2),
        separation=slider("class separation", [2, 4, 6], start=4),
    )
