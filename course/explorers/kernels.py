"""The explorer of 05_kernels."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from course.arrays import Array
from course.explorers.sliders import explore, slider
from course.plots import style
from course.plots.kernels import wave
from course.toolbox import fit_svm


def width_and_cost(rbf_kernel: Callable[..., Array], kernel_decision: Callable[..., Array]) -> None:
    """An RBF SVM built from the student's kernel and decision function, as gamma and C move."""
    (X, y), (X_test, y_test) = wave(80), wave(500, seed=2)

    def draw(gamma: float, C: float) -> tuple[Figure, str]:
        alpha, b = fit_svm(np.asarray(rbf_kernel(X, X, gamma)), y, C)
        support = alpha > 0

        def score(Z: Array) -> Array:
            K = np.asarray(rbf_kernel(X[support], Z, gamma))
            return np.asarray(kernel_decision(K, y[support], alpha[support], b))

        figure, ax = style.panels(size=(6.4, 4.8))
        style.scatter_classes(ax, X, y)
        style.draw_scores(ax, score, margins=True, steps=70)
        style.ring(ax, X[support], "support vector")
        training, test = np.mean(y * score(X) <= 0), np.mean(y_test * score(X_test) <= 0)
        summary = f"training error {training:.0%}, test error {test:.0%}, {support.sum()} support vectors"
        ax.set_title(summary, fontsize=11)
        style.legend_below(figure)
        return figure, f"An RBF SVM with γ = {gamma:g} and C = {C:g}: {summary}."

    explore(
        draw,
        gamma=slider("γ", [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100], start=1),
        C=slider("C", [0.1, 1, 10, 100, 1000], start=10),
    )
