"""The explorer of 11_digits."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from course.arrays import Array
from course.explorers.sliders import explore, slider
from course.plots import style
from course.plots.digits import draw_regions, three_clouds
from course.toolbox import gram


def settings(
    fit: Callable[..., tuple[Array, Array, Array]],
    predict: Callable[..., Array],
    cross_validate: Callable[..., float],
) -> None:
    """The student's one-vs-rest classifier on three clouds, with three measures of its error."""
    points, classes = three_clouds(1.25, n=2060)
    X, labels, folds = points[:60], classes[:60], np.arange(60) // 20

    def draw(gamma: float, C: float) -> tuple[Figure, str]:
        K = gram(X, X, gamma=gamma)
        model = [np.asarray(part) for part in fit(K, labels, C)]

        def rule(Z: Array) -> Array:
            return np.asarray(predict(gram(X, Z, gamma=gamma), *model))

        errors = {
            "training": np.mean(rule(X) != labels),
            "cross-\nvalidation": cross_validate(K, labels, folds, C),
            "2,000 new\npoints": np.mean(rule(points[60:]) != classes[60:]),
        }
        figure, (left, right) = style.panels(2, size=(8.2, 4.2))
        draw_regions(left, X, labels, rule)
        bars = right.bar(list(errors), [100 * error for error in errors.values()], color=style.GREY)
        right.bar_label(bars, fmt="%.0f%%")
        right.set(ylabel="error (%)", ylim=(0, 75))
        style.legend_below(figure)
        training, validation, new = errors.values()
        return figure, (
            f"With γ = {gamma:g} and C = {C:g}, the error is {training:.0%} in training, {validation:.0%} by "
            f"cross-validation and {new:.0%} on new points."
        )

    explore(
        draw,
        gamma=slider("γ", [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100], start=3),
        C=slider("C", [0.1, 1, 10, 100, 1000], start=10),
    )
